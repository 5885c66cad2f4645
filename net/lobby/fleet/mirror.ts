import type { MatchOutcome } from "../../protocol/join.ts";
import { concatBytes } from "../../record/container.ts";
import type { Chunk } from "../../record/recorder.ts";
import type { Ownership, Segment, Snapshot } from "./registry.ts";

/** What one match holds for a registry that does not take it. Past that it is written anew. */
export const MAX_UNSENT_BYTES = 256 * 1024;

/**
 * A match that this server owns, and how far the registry has got with its replay. It keeps the newest
 * checkpoint too, so that a registry that comes back empty can be given the match at once.
 */
export class Mirror implements Ownership {
  readonly match: string;
  readonly room: string;
  readonly fence: number;
  needs: string;
  /** Why it was given up, if it was. */
  cause: string | undefined;
  outcome: MatchOutcome | undefined;
  /** Set once it is leaving, when the registry may refuse a write: what only its file will get. */
  postscript: Chunk[] | undefined;
  /** Whether a write of it is on its way. */
  isSending = false;
  /** Whether it will never be written again: it has a newer owner, or this server has stopped. */
  isAbandoned = false;
  /** Whether another server had it before. */
  hasMoved = false;
  /** Whether an earlier process wrote under the same fence, so that stored bytes may be that one's. */
  isRevived = false;
  /** Whether a new era has begun since its last write. Until the next, it would die with this server. */
  isInDoubt = false;
  /** Whether this server keeps a file of it. */
  hasCopy = false;
  /** Whether its result or its last chunk has come, and whether the registry has that. */
  end: "none" | "due" | "stored" = "none";
  /** A match that another server may have taken is `held` back, and then perhaps `lost`. */
  standing: "own" | "held" | "lost" = "own";
  #head: Uint8Array | undefined;
  /** From the newest checkpoint on, or from an older chunk that is not stored yet. */
  readonly #kept: (Chunk & { readonly at: number })[] = [];
  #length = 0;
  #storedBytes = 0;
  #waiters: { readonly length: number; resolve(isStored: boolean): void }[] = [];

  constructor({ match, room, fence, needs }: Ownership) {
    this.match = match;
    this.room = room;
    this.fence = fence;
    this.needs = needs;
  }

  /** Whether its room ever opened. */
  get hasBegun(): boolean {
    return this.#head !== undefined;
  }

  /** Whether it has something to send. A head without a checkpoint is of no use to anyone. */
  get isBehind(): boolean {
    const isOwed = this.isInDoubt || this.#storedBytes < this.#length;
    return !this.isAbandoned && this.#kept.length > 0 && isOwed;
  }

  /** Whether what the registry lacks is more than what is kept here. */
  get needsRewrite(): boolean {
    return this.#storedBytes < this.#kept[0]?.at;
  }

  get isAwaited(): boolean {
    return this.#waiters.length > 0;
  }

  /** Starts from the replay of a match's earlier epochs. */
  resume({ head, tail, length }: Snapshot): void {
    this.#head = head;
    this.#length = length - tail.length;
    this.append({ bytes: tail, isCheckpoint: true });
  }

  append(chunk: Chunk): void {
    const at = this.#length, kept = this.#kept;
    this.#length += chunk.bytes.length;
    if (this.#head) kept.push({ ...chunk, at });
    else this.#head = chunk.bytes;
    if (!chunk.isCheckpoint) return;
    const isHopeless = this.needsRewrite || at - this.#storedBytes > MAX_UNSENT_BYTES;
    const keepFrom = isHopeless ? at : this.#storedBytes;
    kept.splice(0, kept.findIndex((it) => it.at >= keepFrom));
  }

  /** What the registry lacks, in as few segments as can be: each checkpoint starts one. */
  segments(): (Segment & { readonly of: Mirror })[] {
    const unsent = this.#kept.slice(this.#kept.findLastIndex((it) => it.at <= this.#storedBytes));
    const runs: (typeof unsent)[] = [];
    for (const chunk of unsent) {
      if (chunk.isCheckpoint || runs.length === 0) runs.push([]);
      runs.at(-1)!.push(chunk);
    }
    return runs.map((run) => ({ ...run[0], of: this, bytes: join(run) }));
  }

  snapshot(): Snapshot {
    const tail = join(this.#kept.slice(this.#kept.findLastIndex((it) => it.isCheckpoint)));
    return { head: this.#head!, tail, length: this.#length };
  }

  /** Takes the registry's word for how many of the replay's bytes it has got. That may be fewer than before. */
  acknowledge(storedBytes: number): void {
    this.#storedBytes = storedBytes;
    this.#waiters = this.#waiters.filter(({ length, resolve }) => {
      if (length <= storedBytes) resolve(true);
      return length > storedBytes;
    });
  }

  /** Resolves once every chunk so far is in the registry; with false if that will never be. */
  stored(): Promise<boolean> {
    if (!this.isBehind) return Promise.resolve(!this.isAbandoned);
    return new Promise((resolve) => this.#waiters.push({ length: this.#length, resolve }));
  }

  abandon(): void {
    this.isAbandoned = true;
    for (const { resolve } of this.#waiters.splice(0)) resolve(false);
  }
}

function join(chunks: readonly Chunk[]): Uint8Array {
  return concatBytes(chunks.map((chunk) => chunk.bytes));
}
