import { type JoinRefusal, refusal } from "../../protocol/join.ts";
import type { Chunk } from "../../record/recorder.ts";
import type { LogEntry } from "../log.ts";
import type { MatchResult } from "../store.ts";
import type { Outcome } from "./replay_writer.ts";
import type { SavedReplay } from "./saved_replay.ts";

/**
 * What a match's life cycle needs of the place that keeps it: one server's disk, or a fleet's
 * registry. A failing store is waited for. A commit gives false only if it will never succeed.
 */
export interface ReplayStore {
  /** Takes the match's next chunk, without waiting. */
  append(match: string, chunk: Chunk): void;
  /** Adds an optional record to a replay, even that of a match which has left. */
  amend(match: string, chunk: Chunk): Promise<void>;
  /** Resolves once every chunk so far would outlast this server. */
  commit(match: string): Promise<boolean>;
  /**
   * A commit after the result, which from now on any version of the game can report. A store that
   * has no space for it may answer once it has `sealed` the match, which then can get no other.
   */
  commitResult(result: MatchResult): Promise<Outcome>;
  /** A commit after the last chunk. `cause` is for players who return to a match that was given up. */
  commitEnd(match: string, cause: string | undefined): Promise<boolean>;
  /** Lets go of a match that needs nothing more. */
  retire(match: string): Promise<void>;
  /** Lets go of a match so that it can be restored. `hasFailed` if it could not be, this time. */
  suspend(match: string, hasFailed: boolean): Promise<void>;
}

/** A match that a store has found without a server. */
export interface FoundMatch {
  readonly id: string;
  /** What the log calls it. */
  readonly name: string;
  /** The terms on which a fleet has given it to this server. A lone server needs none. */
  readonly claim?: {
    readonly room: string;
    readonly fence: number;
    /** How often it has been claimed since anything was added to it, this time included. */
    readonly claims: number;
    /** Whether it may have gone on further than this copy shows. If so, it gets no room. */
    readonly isInDoubt: boolean;
  };
  /** Reads its replay, and makes the store ready for what follows. Rejects with the reason. */
  load(): Promise<SavedReplay>;
  /** Called if the store cannot take it now, with a promise of when to try again. */
  onWait?(ready: Promise<void>): void;
}

/** What a player is told who returns to a match that was given up for this `cause`. */
export function givenUp(cause: string): JoinRefusal {
  return refusal("ended", `That match is over, as the server could not restore it: ${cause}.`);
}

/** The log's copy of a result that no store has: all that the backend would be told. */
export function unstored(result: MatchResult, why: string): LogEntry {
  const { match, room } = result;
  const message = `The result of ${match} is not stored, as ${why}: ${JSON.stringify(result)}`;
  return { level: "error", event: "result-unstored", message, fields: { room, match } };
}
