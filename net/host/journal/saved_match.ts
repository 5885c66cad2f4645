import { concatBytes, PREAMBLE, readFormat, recordEnd } from "../../record/container.ts";
import type { Chunk } from "../../record/recorder.ts";
import { Recording } from "../../record/recording.ts";
import { jsonRecord, KIND } from "../../record/records.ts";
import type { MatchLabel, MatchResult } from "../../lobby/store.ts";

/**
 * A replay as a store needs it. All its checksums are checked, but only its two ends are read: a
 * server that restores a long match has other rooms to keep on time.
 */
export class SavedReplay {
  /** The file up to the end of its last whole record. */
  readonly whole: Uint8Array;
  /** Its preamble and its match record. */
  readonly head: Uint8Array;
  /** Its newest checkpoint, and all after that. */
  readonly tail: Uint8Array;
  /** A replay of those alone, which is enough to restore the room. */
  readonly abridged: Uint8Array;
  readonly recording: Recording;

  /** Throws unless `file` is a sound replay of `match`, but for a last record cut short. */
  constructor(match: string, file: Uint8Array) {
    readFormat(file);
    const headEnd = recordEnd(file, PREAMBLE.length) ?? file.length;
    let at = headEnd, tailAt = headEnd, epoch = file.subarray(0, 0), epochBeforeTail = epoch;
    for (let end; (end = recordEnd(file, at)); at = end) {
      if (file[at] === KIND.epoch) epoch = file.subarray(at, end);
      if (file[at] === KIND.checkpoint) [tailAt, epochBeforeTail] = [at, epoch];
    }
    this.whole = file.subarray(0, at);
    this.head = file.slice(0, headEnd);
    this.tail = file.slice(tailAt, at);
    this.abridged = concatBytes([this.head, epochBeforeTail, this.tail]);
    this.recording = new Recording(this.abridged);
    if (this.label.id !== match) throw new Error("it holds another match");
  }

  get label(): MatchLabel {
    const { id, room, isPublic } = this.recording.match;
    return { id, room, isPublic };
  }

  /** That of the room's last life. */
  get epoch(): number {
    return this.recording.epochs.at(-1)!;
  }

  /** The match's result, as it was first reported. */
  get result(): MatchResult | undefined {
    const { match, result } = this.recording;
    return result && { match: match.id, room: match.room, ...result };
  }
}

/** What a match's new life starts with. */
export function epochChunk(epoch: number): Chunk {
  return { bytes: jsonRecord("epoch", { epoch }), isCheckpoint: false };
}
