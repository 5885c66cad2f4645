import type { Build } from "../../record/build.ts";

/** A replay's file, open for appending. */
export interface OpenFile {
  /** Gives how many of the bytes were written, which may be fewer than all. */
  write(bytes: Uint8Array): Promise<number>;
  close(): void;
}

/**
 * One server's data directory. Any call may be slow or reject, and none is tried again here.
 *
 * A match is marked **live** while it has to be restored, or its result has to be reported, so that
 * a start reads those few and not every replay ever kept. It is **sealed** once its end is settled,
 * whether or not its file has that end. A seal needs no space, so that a full disk can take it.
 */
export interface Disk {
  /** Where it is, for the log. */
  readonly path: string;
  /** Where a match's file is, for the log. */
  replayPath(match: string): string;
  /** The matches that are marked live, oldest first. */
  liveMatches(): Promise<string[]>;
  /** A match's file; `undefined` if it has none. */
  readReplay(match: string): Promise<Uint8Array | undefined>;
  /** Makes a live match's file, with all of `head` or not at all. An older one is set aside. */
  createReplay(match: string, head: Uint8Array, isSealed: boolean): Promise<void>;
  openReplay(match: string): Promise<OpenFile>;
  truncateReplay(match: string, length: number): Promise<void>;
  /** Makes the bytes of a match's file outlast a power cut. */
  syncBytes(match: string): Promise<void>;
  /** Does that for its name and its mark too, which takes longer. */
  sync(match: string): Promise<void>;
  /** Seals a live match, so that the seal outlasts a power cut. */
  seal(match: string): Promise<void>;
  isSealed(match: string): Promise<boolean>;
  /** Rejects unless there is space for the start of another match. It leaves nothing behind. */
  probe(): Promise<void>;
  /** Takes the marks from a match that needs nothing more. */
  retire(match: string): Promise<void>;
  /** Renames and retires the file of a match that goes on elsewhere, so that it has one replay. */
  setAside(match: string): Promise<void>;
  /** Stores a build whole and durably, in place of any other bytes under its name. */
  writeBuild(build: Build): Promise<void>;
  /** `undefined` unless the build is there and has that hash. */
  readBuild(hash: string): Promise<Build | undefined>;
  /** What a fleet's server last knew of the others; `undefined` if it never wrote that. */
  readCensus(): Promise<string | undefined>;
  /** Replaces it, whole and durably. */
  writeCensus(text: string): Promise<void>;
  /** Empties it, which needs no space. */
  voidCensus(): Promise<void>;
  /** Leaves the directory to another server. */
  close(): void;
}
