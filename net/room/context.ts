import type { Random } from "../../engine/math/random.ts";
import type { RoomCounters } from "./counters.ts";
import type { History } from "./history.ts";
import type { RoomListener } from "./listener.ts";
import type { PostOffice } from "./post_office.ts";
import type { RoomOptions } from "./room_options.ts";
import type { ViewFeeds } from "./views/view_feeds.ts";

/** What the parts of one room share. */
export interface RoomContext {
  readonly epoch: number;
  readonly options: RoomOptions;
  readonly listener: RoomListener;
  readonly counters: RoomCounters;
  readonly history: History;
  /** Set in a game with views. Its clients are sent these, and never the history. */
  readonly views: ViewFeeds | undefined;
  /** Set in a game with chat. */
  readonly postOffice: PostOffice | undefined;
  /** The source of address challenges. */
  readonly tokens: Random;
  /** A key for someone's nameplate. Each is higher than the last. */
  nextKey(): number;
}
