// What a fleet's servers share: leases, the owner and fence of each match, and its replay. A server
// talks to Redis through this, and a simulated one to a model of it. Each command is atomic.
//
// An **era** is a stretch of time in which the registry has forgotten nothing. A restart, a failover
// or a flush ends one. A match whose owner has not written it in the present era is **in doubt**: it
// may have gone on, and been reported. Unless it has its result it is then **lost**, and given to no
// server but one that has held it all along.
import type { Build } from "../../record/build.ts";
import type { Chunk } from "../../record/recorder.ts";
import type { ServerRecord } from "./placement.ts";

/** In the message of what a command rejects with if its server has no lease, or not the match. */
export const LAPSED = "LAPSED";
/** How long a match waits for a server, and how long the fence of one that moved outlives it. */
export const KEEP_MS = 24 * 3600 * 1000;
/** How long a build is kept after a server last said that it is in use: longer than a match waits. */
export const KEEP_BUILD_MS = 2 * KEEP_MS;
/** How long a room's name is held for the server that was chosen to open it. */
export const PROMISE_MS = 3000;
/** What is kept of a match's replay before its newest checkpoint, at most. */
export const MAX_ARCHIVE_BYTES = 32 * 1024 * 1024;
/** Vacant matches of one kind that a command lists, at most. */
export const MAX_LISTED = 64;
/** Dropped matches that wait for a beat to tell of them, at most. */
export const MAX_DROPPED = 4096;

/** A server that holds a lease. */
export interface Lease {
  readonly id: string;
  readonly leftMs: number;
  readonly record: ServerRecord;
}

/** A match, as the server that believes itself its owner names it. */
export interface Ownership {
  readonly match: string;
  readonly room: string;
  readonly fence: number;
  /** What the next owner must have: a game's key to run it, or only its name to see it out. */
  readonly needs: string;
}

/** Which vacant matches a server can take. */
export interface Abilities {
  /** It can run those that need this key. */
  readonly key: string;
  /** It can report and retire those of any version of this game. */
  readonly name: string;
  /** If given, it would also take those of its game that are stranded, to close them. */
  readonly stranded?: Stranded;
}

/** A match is stranded once it has been vacant for `afterMs`, and needs none of the `served` keys. */
export interface Stranded {
  readonly afterMs: number;
  readonly served: readonly string[];
}

/** A match that a server has retired. */
export interface Ended {
  readonly match: string;
  readonly fence: number;
  /** Whether another server had it before, and may think that it still does. */
  readonly hasMoved: boolean;
  readonly cause: string | undefined;
}

/** What is kept of a match that is over, for those who come late. */
export interface Epitaph {
  readonly match: string;
  /** Its outcome as JSON; empty if it had none. */
  readonly text: string;
  readonly keepMs: number;
}

/** A server as it was before it had to register again: its id, and its matches. */
export interface Former {
  readonly id: string;
  readonly owned: readonly Ownership[];
  readonly ended: readonly Ended[];
}

/** What a server learns when it registers. */
export interface Registration {
  readonly era: string;
  /**
   * For each match that it owned, the number of bytes that are stored; or -1 if there is a higher
   * fence, or if the server has retired it and missed the answer.
   */
  readonly stored: number[];
  /** Set if a primary that is demoted and promoted again would seem to be in the same era. */
  readonly missesFailbacks: boolean;
}

export interface BeatOptions extends Abilities {
  /** Whether the matches of servers whose leases have run out should go vacant. */
  readonly dismisses: boolean;
}

/** What a beat learns. */
export interface Census {
  readonly leases: Lease[];
  /** Some of the vacant matches that this server could run or report. */
  readonly vacant: string[];
  /** Some lost matches whose replays it has deleted. Each is told of once, to one server. */
  readonly dropped: Pick<Ownership, "match" | "room">[];
  /** The registry's time. */
  readonly nowMs: number;
  /** Whether it is out of memory. It refuses nothing for that: the servers hold back. */
  readonly isFull: boolean;
}

/** The room that a join is for. */
export interface RoomQuery {
  readonly room: string;
  /** The match that it returns to, if any. */
  readonly match: string | undefined;
  /** That of the client's game. */
  readonly key: string;
  /** The server that is promised the room's name, if there is no such room. */
  readonly opener: string | undefined;
}

/** Where a join's room is. With neither `match` nor `server` there is no such room. */
export interface Location {
  /** `undefined` for a room that is still to be opened. */
  readonly match?: string;
  /** `undefined` for a match that is vacant. */
  readonly server?: Lease;
  /** Why the match that was asked for has been given up, if it has. */
  readonly cause?: string;
}

/** A match that a server has just come to own. */
export interface Claim {
  readonly fence: number;
  readonly room: string;
  readonly needs: string;
  /** How often it has been claimed since anything was added to it, this time included. */
  readonly claims: number;
  /** If so, it has its result. */
  readonly isInDoubt: boolean;
  readonly replay: Uint8Array;
}

/** What the registry knows of a match. */
export interface Standing {
  /** Its newest fence; 0 if it is not known. */
  readonly fence: number;
  /** Whether it has ended under that fence. */
  readonly isRetired: boolean;
  readonly isInDoubt: boolean;
  /** Whether it holds the match up to its result, so that no server could play it to another. */
  readonly hasResult: boolean;
}

/** Bytes of a replay, which are stored only if they start `at` the end of those that are stored. */
export interface Segment extends Chunk {
  readonly of: Ownership;
  readonly at: number;
}

/** Enough of a replay to restore its room. */
export interface Snapshot {
  readonly head: Uint8Array;
  /** The newest checkpoint, and all after it. */
  readonly tail: Uint8Array;
  /** The whole replay's length. */
  readonly length: number;
}

export interface WholeReplay extends Snapshot {
  /** What lies between its head and its tail, as far as the server still has it. */
  readonly older: Uint8Array;
}

/**
 * One connection to the registry. It queues nothing and never reconnects: a command that ran late,
 * on a registry that had restarted meanwhile, could undo what its server had done since. Commands
 * may overtake each other. `me` is the caller's id. Each may hang, or reject with the cause.
 */
export interface Registry {
  connect(): Promise<void>;
  /** Takes a lease in place of `former`, asserts its matches, and retires again those it ended. */
  register(me: string, record: ServerRecord, former: Former): Promise<Registration>;
  /** Renews the lease, and looks at the fleet. */
  beat(
    me: string,
    record: ServerRecord,
    options: BeatOptions,
  ): Promise<Census>;
  /** Some stranded matches of the game with this `name`. Repeated calls find them all. */
  findStranded(name: string, stranded: Stranded): Promise<string[]>;
  locate(
    me: string,
    query: RoomQuery,
  ): Promise<Location>;
  /** Owns a match that was not known, under a fence above the one given; 0 if it or its name is taken, or it has an epitaph. */
  create(me: string, match: Ownership): Promise<number>;
  /** Owns a match again under its old fence, which must then be rewritten. False if it has gone on or ended. */
  revive(me: string, match: Ownership): Promise<boolean>;
  /**
   * Takes a vacant match under a new fence, if it can and no other server was quicker. One of which
   * nothing is stored is forgotten instead: a new fence would void its last owner's only copy.
   */
  claim(me: string, match: string, abilities: Abilities): Promise<Claim | undefined>;
  /**
   * For each segment, how many of its match's bytes are stored after it. What lies before a
   * checkpoint is dropped, unless it `archives`.
   */
  append(me: string, segments: readonly Segment[], archives: boolean): Promise<number[]>;
  /** Replaces all that is stored of a match. */
  rewrite(me: string, of: Ownership, replay: WholeReplay): Promise<void>;
  /** Leaves a match for another server. Its claims go on being counted only if it `hasFailed`. */
  vacate(me: string, of: Ownership, hasFailed: boolean): Promise<void>;
  /** Deletes a match, all but the fence of one that has moved, and the `cause` of its end. */
  retire(me: string, of: Ownership, cause: string | undefined): Promise<void>;
  standingOf(me: string, match: string): Promise<Standing>;
  /** Keeps these, but none in place of an earlier one. */
  inscribe(me: string, epitaphs: readonly Epitaph[]): Promise<void>;
  /** The text of a match's epitaph. */
  epitaphOf(match: string): Promise<string | undefined>;
  /** Gives up the lease, and with it any match that is left. */
  resign(me: string): Promise<void>;
  /** Keeps a build for longer. False if it is not there. */
  keepBuild(hash: string): Promise<boolean>;
  writeBuild(me: string, build: Build): Promise<void>;
  /** `undefined` unless the build is there and has that hash. */
  readBuild(hash: string): Promise<Build | undefined>;
  /** Rejects every command that is still waiting. */
  close(): void;
}
