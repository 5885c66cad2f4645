// What passes between the lobby and a shard. All of it can cross to a worker.
import type { Settings } from "../../../engine/game/settings.ts";
import type { CloseReason } from "../../protocol/close.ts";
import type { Ticket } from "../../protocol/ticket.ts";
import type { Chunk } from "../../record/container.ts";
import type { RoomCounters } from "../../room/counters.ts";
import type { Desync, Lapse, Rematch, Violation } from "../../room/listener.ts";
import type { Arrival, Refusal } from "../../room/room.ts";
import type { RoomOptions } from "../../room/room_options.ts";
import type { UnseatReason } from "../../room/roster.ts";
import type { SeatGrant } from "../../room/seat.ts";
import type { MatchLabel } from "../listing.ts";
import type { Log } from "../log.ts";
import type { Occupancy } from "../seat_map.ts";
import type { MatchResult, SavedMatch } from "../store.ts";

/** The upper bounds of the tick time's histogram. */
export const TICK_BUCKETS_MS = [0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64];

export interface ShardConfig {
  /** Its sessions' ids leave this remainder, when divided by `count`. */
  readonly index: number;
  readonly count: number;
  readonly tickRate: number;
  /** The share of a core past which it opens no rooms; 1 for no limit. */
  readonly maxLoad: number;
  /** How long one call of the game's code may take. */
  readonly maxStepMs: number;
  readonly room: RoomOptions;
  /** Whether there is a store to record for. */
  readonly records: boolean;
}

/** A new match. */
export interface Opening {
  readonly label: MatchLabel;
  readonly epoch: number;
  readonly settings: Settings;
  /** The seats of the server's own bots. */
  readonly bots: readonly number[];
  /** Whether no person can have a seat, so that the bots wait for none. */
  readonly isForBotsAlone?: boolean;
  /** Those who come from the room's last match. They keep their order, and are seated together. */
  readonly grants?: readonly SeatGrant[];
}

/** A match that is back. */
export interface Restored extends Occupancy {
  readonly tick: number;
  readonly settings: Settings;
  readonly isLocked: boolean;
  readonly isFinished: boolean;
}

/** A session that has been opened. */
export interface Admitted {
  readonly ticket: Ticket;
  readonly udpPort: number;
}

/** One entry of `/rooms`. */
export interface RoomSummary {
  readonly name: string;
  readonly match: string;
  readonly public: boolean;
  readonly worker: number;
  readonly epoch: number;
  readonly tick: number;
  readonly tickRate: number;
  readonly phase: string;
  readonly settings: Settings;
  readonly players: readonly {
    readonly seat: number;
    readonly id: string;
    readonly name: string;
    readonly connected: boolean;
    readonly bot: boolean;
  }[];
  readonly spectators: number;
}

/** How a shard is doing. */
export interface ShardReport {
  readonly counters: RoomCounters;
  /** Ticks in each of {@linkcode TICK_BUCKETS_MS}, and then those that took longer. */
  readonly tickCounts: readonly number[];
  readonly tickSumMs: number;
  readonly rooms: number;
  readonly players: number;
  readonly spectators: number;
  /** How long its most overdue room has been waiting. */
  readonly overdueMs: number;
  /** The share of a core that its thread uses. */
  readonly load: number;
  readonly isOverloaded: boolean;
}

/** What the lobby tells a shard. A call about a match that is not there does nothing. */
export interface ShardCalls {
  /** False if there is no time for another room. Rejects if the game fails while setting up. */
  open(opening: Opening): Promise<boolean>;
  /** Rejects if the match cannot be brought back. */
  restore(saved: SavedMatch): Promise<Restored>;
  /** `busy` if one more newcomer would harm those who are playing. */
  admit(match: string, arrival: Arrival): Admitted | Refusal | "busy";
  /** A session ends with its last seat. After `restarting`, its client joins again. */
  unseat(match: string, seat: number, reason: UnseatReason, detail: string): void;
  /** Lets in the session that was held with the grants of this serial. */
  release(match: string, serial: number): void;
  /** From now on, the server's bots have these seats and no others. */
  setBots(match: string, seats: readonly number[]): void;
  /** Keeps a room from closing for being empty, for this long. */
  keepOpen(match: string, forMs: number): void;
  /** Has a match close soon after it finishes, with no intermission, or none any longer. */
  forgoRematch(match: string): void;
  close(match: string, reason: CloseReason, detail: string): void;
}

/** A shard as the lobby has it, wherever it runs. */
export interface RemoteShard {
  /** Whether it is keeping time, and could take another room. */
  readonly isAvailable: boolean;
  /** Calls arrive in order, and each answer comes after all that the shard had to tell before it. */
  call<M extends keyof ShardCalls>(
    method: M,
    ...args: Parameters<ShardCalls[M]>
  ): Promise<Awaited<ReturnType<ShardCalls[M]>>>;
}

/** What a shard tells the lobby, in order. */
export interface ShardListener {
  log: Log;
  recorded(match: string, chunk: Chunk): void;
  finished(result: MatchResult): void;
  closed(match: string, reason: CloseReason): void;
  lapsed(match: string, lapse: Lapse): void;
  /** The ticket for the grants of this serial is in use. */
  arrived(match: string, serial: number): void;
  locked(match: string, isLocked: boolean): void;
  /** Open the next match, and close this one as `finished`. It is repeated every 5 s until then. */
  rematch(match: string, next: Rematch): void;
  /** A session that `admit` opened is over. */
  sessionEnded(): void;
  violated(label: MatchLabel, violation: Violation): void;
  desynced(label: MatchLabel, desync: Desync): void;
}
