import type { Random } from "../../engine/math/random.ts";
import type { RoomCounters } from "./counters.ts";
import type { History } from "./history.ts";
import type { RoomListener } from "./listener.ts";
import type { RoomOptions } from "./room_options.ts";

/** What the parts of one room share. */
export interface RoomContext {
  readonly epoch: number;
  readonly options: RoomOptions;
  readonly listener: RoomListener;
  readonly counters: RoomCounters;
  readonly history: History;
  /** The source of address challenges. */
  readonly tokens: Random;
  /** A key for someone's nameplate. Each is higher than the last. */
  nextKey(): number;
}
