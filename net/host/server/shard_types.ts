// What passes between a server's main thread and a shard. All of it can cross to a worker.
import type { Settings } from "../../../engine/game/settings.ts";
import type { CloseReason } from "../../protocol/close.ts";
import type { Ticket } from "../../protocol/ticket.ts";
import type { Desync, RoomCounters, RoomOptions, Violation } from "../../room/room_options.ts";
import type { Log } from "../../lobby/log.ts";
import type { Chunk, MatchLabel, MatchResult } from "../../lobby/store.ts";

/** The upper bounds of the tick time's histogram. */
export const TICK_BUCKETS_MS = [0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64];

export interface ShardConfig {
  /** Its sessions' ids leave this remainder, when divided by `count`. */
  readonly index: number;
  readonly count: number;
  readonly tickRate: number;
  readonly room: RoomOptions;
  /** The share of a core past which it is overloaded. */
  readonly maxLoad: number;
  /** Whether there is a store to record for. */
  readonly records: boolean;
}

/** A new match. */
export interface Opening {
  readonly label: MatchLabel;
  readonly epoch: number;
  readonly settings: Settings;
  readonly bots: number;
}

/** A match that is back. */
export interface Restored {
  readonly tick: number;
  readonly settings: Settings;
  readonly bots: number;
  /** The ids of the people whose seats are being kept. */
  readonly players: readonly string[];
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
  readonly socketErrors: number;
  readonly rooms: number;
  readonly players: number;
  readonly spectators: number;
  /** The share of a core that its thread uses. */
  readonly load: number;
  readonly isOverloaded: boolean;
  /** How long its most overdue room has been waiting. */
  readonly overdueMs: number;
}

/** What a shard tells the main thread, in order. */
export interface ShardListener {
  log: Log;
  recorded(match: string, chunk: Chunk): void;
  finished(result: MatchResult): void;
  closed(match: string, reason: CloseReason): void;
  /** A person no longer holds a seat. */
  vacated(match: string, player: string): void;
  /** A session that `admit` opened is over. */
  sessionEnded(): void;
  violated(label: MatchLabel, violation: Violation): void;
  desynced(label: MatchLabel, desync: Desync): void;
  /** A datagram for a tunnel's client. */
  tunnelled(tunnel: number, datagram: Uint8Array): void;
}
