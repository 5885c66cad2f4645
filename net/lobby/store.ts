// How a server keeps its matches: on disk, in a fleet, or both.
//
// A room may run in a worker thread, so keeping it has two halves. A `Recorder` sits beside the
// room, does no I/O, and turns its ticks into chunks. The one `MatchStore`, in the main thread,
// takes those chunks in order, and owns every file, lock and connection.
import type { GameIdentity } from "../../engine/game/rules.ts";
import type { CloseReason } from "../protocol/close.ts";
import type { JoinRefusal } from "../protocol/join.ts";
import type { Build } from "../record/build.ts";
import type { Chunk } from "../record/recorder.ts";
import type { Offer } from "./directory.ts";
import type { MatchLabel } from "./listing.ts";
import type { Log } from "./log.ts";

export type { Chunk, MatchLabel };

/** How a match ended, as the game's backend is told. */
export interface MatchResult {
  /** The match's id. A result may be reported more than once, so use this to tell. */
  readonly match: string;
  /** Its room's name. */
  readonly room: string;
  /** The tick on which the game called `finish`. */
  readonly tick: number;
  /** Who held a seat then, and in a game with teams on which. */
  readonly players: readonly {
    readonly seat: number;
    readonly id: string;
    readonly name: string;
    readonly team?: string;
  }[];
  /** What the game's `result` gave, as JSON keeps it. */
  readonly result: unknown;
}

/** A match to bring back. */
export interface SavedMatch {
  readonly label: MatchLabel;
  /** The new epoch, already durable. */
  readonly epoch: number;
  /** Its replay, which may have a gap before its newest checkpoint. */
  readonly bytes: Uint8Array;
}

/** What a store may ask of its server. */
export interface StoreHost {
  readonly game: GameIdentity;
  /** Whether a finished match's room is still of use to its people. */
  readonly hasRematches?: boolean;
  /** Where clients reach this server's HTTP, such as `http://10.0.0.5:7777`. */
  readonly publicUrl: string;
  /** Where other servers reach it. */
  readonly peerUrl: string;
  readonly log: Log;
  /** How busy it is. */
  load(): Offer & {
    readonly rooms: number;
    readonly sessions: number;
    /** Whether it would run another room, if the store could keep it. */
    readonly hasRoom: boolean;
  };
  /** Runs a saved match here. Rejects, with the reason, if it cannot, or is stopping. */
  restore(saved: SavedMatch): Promise<void>;
  /**
   * Stops a match here, and tells its clients to join again. By the time it resolves, the store has
   * been given the last chunk and `close(match, "restarting")`.
   */
  release(match: string): Promise<void>;
  /** Has each of its rooms close with its match, for a stop that must wait for them. */
  forgoRematches?(): void;
  /** The result that the store was given does not count: this server no longer has the match. */
  retract?(match: string): void;
  /**
   * Hands a durable result to the operator's hook, again and again until the hook succeeds. False
   * if the server stopped first.
   */
  report(result: MatchResult): Promise<boolean>;
}

/** A join, as far as it decides which server should take it. */
export interface JoinTarget {
  /** The client's game, which need not be this server's. */
  readonly game: GameIdentity;
  /** The room that it names, if any. */
  readonly room: string | undefined;
  /** The match that it returns to, if any. Such a join opens no room. */
  readonly match: string | undefined;
  /** Whether it goes on to a rematch of that, if there is one. */
  readonly follows?: boolean;
  /** The match that its admission names, which it would open. */
  readonly only?: string;
  /** False for another join that opens no room. */
  readonly create?: boolean;
  /** Whether another server has passed it on already. If so, it is not passed on again. */
  readonly isForwarded: boolean;
}

/** How a store is doing. */
export interface StoreReport {
  /** For each part that it has, whether that would refuse a new match now. */
  readonly failing: { readonly disk?: boolean; readonly redis?: boolean };
  /** How often it has logged each kind of failure or loss, by the log's event. */
  readonly mishaps: Readonly<Record<string, number>>;
  /** Results that wait for the store, or for the hook. */
  readonly waitingResults: number;
}

/** Where matches are kept. No call may throw or reject for a failing disk or network: log it. */
export interface MatchStore {
  /** 32 bytes that outlive the process, to sign resume tokens where there is no secret. */
  readonly resumeKey?: Uint8Array;
  /** Whether it brings back a match whose game has thrown, so that its players should wait. */
  readonly resumesFaults?: boolean;
  /** Why it could not keep another match now; `undefined` if it could. */
  readonly refusalToOpen?: JoinRefusal;
  /** For the metrics, once it has started. */
  report?(): StoreReport;
  /** Restores what there is to restore. The server takes no join until this resolves. */
  start(host: StoreHost): Promise<void>;
  /** Makes a place for a new match, and gives its first epoch; or why there can be none. */
  create(label: MatchLabel): Promise<number | JoinRefusal>;
  /** Takes the match's next chunk. It must not wait. */
  append(match: string, chunk: Chunk): void;
  /** Follows the chunk that holds the result. Call `host.report` once that is durable. */
  finish(result: MatchResult): void;
  /** Follows the last chunk, also of a created match whose room failed to open. */
  close(match: string, reason: CloseReason): void;
  /**
   * Gives the build that this server runs, for its replays to name, at any time. Given a promise,
   * which resolves with `undefined` if there will be none, a stop or a drain waits a while for it.
   */
  setBuild(build: Build | Promise<Build | undefined>): void;
  /** A build on this server's disk; `undefined` unless it is there and has that hash. */
  readBuild(hash: string): Promise<Build | undefined>;
  /**
   * The `peerUrl` of the server of a fleet to pass a join on to, or why the join is refused;
   * `undefined` if it is this server's to answer. Ask before refusing a client for its version.
   */
  route?(target: JoinTarget): Promise<string | JoinRefusal | undefined>;
  /**
   * What to tell someone who asks for a match that has no room: `ended`, with its outcome if it had
   * one; or that the store cannot say now. `undefined` if the store knows of no end.
   */
  recall?(match: string): Promise<JoinRefusal | undefined>;
  /** For a fleet: the `publicUrl`s of its servers, this one's first. */
  peers?(): readonly string[];
  /**
   * The part of a stop in which rooms play on. A fleet hands them over, or lets them finish until
   * `deadline` aborts. The server opens no rooms meanwhile. Afterwards it releases those that are
   * left, and calls `stop`.
   */
  drain?(deadline: AbortSignal): Promise<void>;
  /** Makes everything durable, and lets go of files, locks and connections. */
  stop(): Promise<void>;
}
