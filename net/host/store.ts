// How a server keeps its matches: on disk, in a fleet, or both.
//
// A room may run in a worker thread, so keeping it has two halves. A `Recorder` sits beside the
// room, does no I/O, and turns its ticks into chunks. The one `MatchStore`, in the main thread,
// takes those chunks in order, and owns every file, lock and connection.
import type { Game } from "../../engine/game/contract.ts";
import type { GameIdentity } from "../../engine/game/rules.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import type { CloseReason } from "../protocol/close.ts";
import type { JoinRefusal } from "../protocol/join.ts";
import type { Log } from "./log.ts";

/** What a server knows of a match, apart from its world. It is kept with the match. */
export interface MatchLabel {
  /** Unique, safe as a file's name, and sorted by when the match began. */
  readonly id: string;
  /** Its room's name. */
  readonly room: string;
  /** Whether a player who names no room may be put in it. */
  readonly isPublic: boolean;
}

/** How a match ended, as the game's backend is told. */
export interface MatchResult {
  /** The match's id. A result may be reported more than once, so use this to tell. */
  readonly match: string;
  /** Its room's name. */
  readonly room: string;
  /** The tick on which the game called `finish`. */
  readonly tick: number;
  /** Who held a seat then. */
  readonly players: readonly {
    readonly seat: number;
    readonly id: string;
    readonly name: string;
  }[];
  /** What the game's `result` gave, as JSON keeps it. */
  readonly result: unknown;
}

/** A stretch of one match's record. */
export interface Chunk {
  readonly bytes: Uint8Array;
  /** Whether the match can be restored from this chunk and the later ones alone. */
  readonly isCheckpoint: boolean;
}

/** Records one life of a room. Every call is on the tick's path. */
export interface Recorder {
  sealed(tick: number, frame: Uint8Array): void;
  stepped(world: Simulation, hash: number): void;
  finished(result: MatchResult): void;
  faulted(message: string, tick: number): void;
  /** The last call but for `take`. After `restarting`, the match goes on in another life. */
  closed(reason: CloseReason): void;
  /** Records a checkpoint of the world as it is now. */
  checkpoint(): void;
  /** What has been recorded since the last call. The room's thread calls it every 50 ms. */
  take(): Chunk[];
}

/** What `journal/recording.ts` exports. Each thread that runs rooms loads it. */
export interface Recording {
  /** Starts the record of a new match, whose `world` is at tick 0. */
  startRecording(label: MatchLabel, epoch: number, world: Simulation): Recorder;
  /** Rebuilds the newest world in `saved`, and goes on recording it. Throws if it cannot. */
  resumeRecording(game: Game, saved: SavedMatch): { world: Simulation; recorder: Recorder };
}

/** A match to bring back. */
export interface SavedMatch {
  readonly label: MatchLabel;
  /** The new epoch, already durable. */
  readonly epoch: number;
  /** Whatever `resumeRecording` needs. */
  readonly bytes: Uint8Array;
}

/** What a store may ask of its server. */
export interface StoreHost {
  readonly game: GameIdentity;
  /** Where clients reach this server's HTTP, such as `http://10.0.0.5:7777`. */
  readonly publicUrl: string;
  /** Where other servers reach it. */
  readonly peerUrl: string;
  readonly log: Log;
  /** How busy it is, and whether it would open another room. */
  load(): { readonly rooms: number; readonly sessions: number; readonly hasRoom: boolean };
  /** Runs a saved match here. Rejects, with the reason, if it cannot be rebuilt. */
  restore(saved: SavedMatch): Promise<void>;
  /**
   * Stops a match here, and tells its clients to join again. By the time it resolves, the store has
   * been given the last chunk and `close(match, "restarting")`.
   */
  release(match: string): Promise<void>;
  /** Asks for a chunk that is a checkpoint, soon. */
  checkpoint(match: string): void;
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
  /** Whether another server has passed it on already. If so, it is not passed on again. */
  readonly isForwarded: boolean;
}

/** Where matches are kept. No call may throw or reject for a failing disk or network: log it. */
export interface MatchStore {
  /** 32 bytes that outlive the process, to sign resume tokens where there is no secret. */
  readonly resumeKey?: Uint8Array;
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
  /** For a fleet: the `peerUrl` of the server to pass a join on to; `undefined` for this one. */
  route?(target: JoinTarget): Promise<string | JoinRefusal | undefined>;
  /** For a fleet: the `publicUrl`s of the other servers. */
  peers?(): readonly string[];
  /**
   * For a fleet: hands rooms over, or lets them finish until `deadline` aborts. The server opens no
   * rooms meanwhile. Afterwards it releases those that are left, and calls `stop`.
   */
  drain?(deadline: AbortSignal): Promise<void>;
  /** Makes everything durable, and lets go of files, locks and connections. */
  stop(): Promise<void>;
}

/** What `openStore` in `journal/open_store.ts` takes. It throws if it cannot open the store. */
export interface StoreOptions {
  readonly game: Game;
  /** A directory. */
  readonly data: string | undefined;
  /** A Redis URL. */
  readonly redis: string | undefined;
  /** Always set with `redis`. */
  readonly secret: string | undefined;
  readonly log: Log;
}
