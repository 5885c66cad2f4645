import type { LocalSeat } from "../../engine/game/local_seat.ts";
import type { Random } from "../../engine/math/random.ts";
import type { RoomCounters } from "./counters.ts";
import type { RoomListener } from "./listener.ts";
import type { RoomOptions } from "./room_options.ts";
import type { RoomWorld } from "./room_world.ts";
import type { SeatGrant } from "./seat.ts";

/** What a room is opened with. */
export interface RoomSetup {
  /** The match's id. */
  readonly id: string;
  /** The room's name, which outlasts the match. By default it is the id. */
  readonly name?: string;
  readonly isPrivate?: boolean;
  /** A world at tick 0, or a restored one. The room owns it from here on. */
  readonly world: RoomWorld;
  /** Higher than that of any earlier run of this match. */
  readonly epoch: number;
  /** A generator that no client can predict. */
  readonly tokens: Random;
  /** The server's own bots. */
  readonly bots?: readonly LocalSeat[];
  /** Whether no person can have a seat, so that they wait for none. */
  readonly isForBotsAlone?: boolean;
  /** The seats of those who come from the room's last match, with the longest seated first. */
  readonly expected?: readonly SeatGrant[];
  /** The seats of a restored world's people, with the longest seated first. By default, by seat. */
  readonly seniority?: readonly number[];
  /** Whether it is to have no intermission, even if its game has `rematch`. */
  readonly isLast?: boolean;
  /** Whether it stays open until its first person comes. By default, only a new match does. */
  readonly awaitsPeople?: boolean;
  readonly options?: Partial<RoomOptions>;
  readonly listener?: RoomListener;
  readonly counters?: RoomCounters;
}
