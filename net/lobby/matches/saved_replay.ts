import { type GameIdentity, identityMismatch } from "../../../engine/game/rules.ts";
import type { CloseReason } from "../../protocol/close.ts";
import { concatBytes, PREAMBLE, readFormat, recordEnd } from "../../record/container.ts";
import type { Chunk } from "../../record/recorder.ts";
import { Recording } from "../../record/recording.ts";
import { jsonRecord, KIND } from "../../record/records.ts";
import type { MatchLabel, MatchResult } from "../store.ts";
import type { Disk } from "./disk.ts";

/**
 * A replay as a store needs it. All its checksums are checked, but only its two ends are read: a
 * server that restores a long match has other rooms to keep on time.
 */
export class SavedReplay {
  /** The file up to the end of its last whole record. */
  readonly whole: Uint8Array;
  /** Whether the file has more than that. */
  readonly isTorn: boolean;
  /** Its preamble and its match record. */
  readonly head: Uint8Array;
  /** Its newest checkpoint, and all after that. */
  readonly tail: Uint8Array;
  /** A replay of those alone, with its epoch and its builds, which is enough to restore the room. */
  readonly abridged: Uint8Array;
  readonly recording: Recording;
  /** How many epochs at its end began, and neither played a tick nor stopped in good order. */
  readonly failedRestores: number = 0;

  /** Throws unless `file` is a sound replay of `match`, but for a last record cut short. */
  constructor(match: string, file: Uint8Array) {
    readFormat(file);
    const headEnd = recordEnd(file, PREAMBLE.length) ?? file.length;
    let at = headEnd, tailAt = headEnd, epoch = file.subarray(0, 0), epochBeforeTail = epoch;
    // Each checkpoint is followed by all the builds so far, unless the file was cut just there.
    let builds: Uint8Array[] = [], buildsBeforeTail: Uint8Array[] = [];
    for (let end; (end = recordEnd(file, at)); at = end) {
      const kind = file[at];
      if (kind === KIND.frames || kind === KIND.stop) this.failedRestores = 0;
      else if (kind === KIND.build) builds.push(file.subarray(at, end));
      else if (kind === KIND.epoch) {
        epoch = file.subarray(at, end);
        this.failedRestores++;
      } else if (kind === KIND.checkpoint) {
        [tailAt, epochBeforeTail] = [at, epoch];
        if (builds.length > 0) [buildsBeforeTail, builds] = [builds, []];
      }
    }
    this.whole = file.subarray(0, at);
    this.isTorn = at < file.length;
    this.head = file.slice(0, headEnd);
    this.tail = file.slice(tailAt, at);
    this.abridged = concatBytes([this.head, epochBeforeTail, ...buildsBeforeTail, this.tail]);
    this.recording = new Recording(this.abridged);
    if (this.label.id !== match) throw new Error("it holds another match");
  }

  get label(): MatchLabel {
    const { id, room, isPublic } = this.recording.match;
    return { id, room, isPublic };
  }

  /** The last in which its room ran. */
  get epoch(): number {
    return this.recording.epochs.at(-1)!;
  }

  /** Whether it can no longer be played to a result: it has one, or is over without. */
  get hasEnded(): boolean {
    return this.recording.isOver || this.recording.result !== undefined;
  }

  /** The match's result, as it was first reported. */
  get result(): MatchResult | undefined {
    const { match, result } = this.recording;
    return result && { match: match.id, room: match.room, ...result };
  }
}

/**
 * Reads a match's file, for a server of `game`. Rejects if it is another game's: a server that was
 * given the wrong game by mistake must not report, close or change it.
 */
export async function readSavedReplay(
  disk: Disk,
  match: string,
  game: GameIdentity,
): Promise<SavedReplay> {
  const file = await disk.readReplay(match);
  if (!file) throw new Error("there is no such file");
  const saved = new SavedReplay(match, file), theirs = saved.recording.match.game;
  if (theirs.name === game.name) return saved;
  throw new Error(`it was recorded with ${identityMismatch(game, theirs)}`);
}

/** What a match ends with. */
export function stopChunk(reason: CloseReason): Chunk {
  return { bytes: jsonRecord("stop", { reason }), isCheckpoint: false };
}

/** What a restored match goes on with. */
export function epochChunk(epoch: number): Chunk {
  return { bytes: jsonRecord("epoch", { epoch }), isCheckpoint: false };
}
