import { MalformedError } from "../protocol/bits.ts";
import { readBuildRecord, type RecordedBuild } from "./build.ts";
import { cutBeforeMatch, damaged, type RawRecord, readFormat, readRecords } from "./container.ts";
import {
  type Checkpoint,
  FIRST_OPTIONAL_KIND,
  type FrameRun,
  type JsonRecords,
  KIND,
  readCheckpoint,
  readFrameRun,
  readJson,
} from "./records.ts";

/** Ticks whose frames a replay lacks. A checkpoint holds the world at the last of them. */
export interface Gap {
  /** The first tick that is missing. */
  readonly firstTick: number;
  /** The last one. */
  readonly lastTick: number;
}

/** A replay's records, checked and indexed by tick. It needs no game. */
export class Recording {
  readonly format: number;
  readonly match: JsonRecords["match"];
  readonly checkpoints: Checkpoint[] = [];
  readonly gaps: Gap[] = [];
  /** Each epoch in which the match ran, in order. */
  readonly epochs: number[];
  /** Each epoch but the first: the tick that it started from, and where its record is. */
  readonly restores: { epoch: number; tick: number; offset: number }[] = [];
  /** The builds that ran it, by epoch. Release 1 named none, nor does a game given as an object. */
  readonly builds: RecordedBuild[];
  lastTick = 0;
  result: JsonRecords["result"] | undefined;
  fault: JsonRecords["fault"] | undefined;
  /** Why the last epoch ended; `undefined` if nothing says so, as after a crash. */
  stopReason: string | undefined;
  /** What the last epoch said of its people's seniority, if it ended in good order. */
  seniority: JsonRecords["stop"]["seniority"];
  /** The length of the file up to the end of its last whole record. */
  readonly wholeBytes: number;
  /** Runs are unpacked only when they are played: an hour has 216,000 frames. */
  readonly #runs: { readonly tick: number; readonly payload: Uint8Array }[] = [];
  readonly #buildByEpoch = new Map<number, RecordedBuild>();
  #unpacked: FrameRun = { firstTick: 0, frames: [], hashes: [] };

  /** Throws a `ReplayError` unless all of `file` is sound, but for a last record cut short. */
  constructor(file: Uint8Array) {
    this.format = readFormat(file);
    let record: RawRecord | undefined;
    try {
      const records = readRecords(file);
      record = records.next().value ?? undefined;
      if (!record) throw cutBeforeMatch();
      if (record.kind !== KIND.match) throw new MalformedError("It is not a match record.");
      this.match = readJson("match", record.payload);
      this.epochs = [this.match.epoch];
      for (record of records) this.#add(record);
      this.wholeBytes = record.end;
      this.builds = [...this.#buildByEpoch.values()].sort((a, b) => a.epoch - b.epoch)
        .filter(({ hash }, i, sorted) => hash !== sorted[i - 1]?.hash);
    } catch (error) {
      if (!(error instanceof MalformedError)) throw error;
      throw damaged(record!.offset, `the record there makes no sense (${error.message})`);
    }
  }

  /** The tick from which it claims to be whole: 0, unless the match began under other rules. */
  get firstTick(): number {
    const tick = this.checkpoints[0]?.tick ?? 0;
    return tick === this.match.carriedAt ? tick : 0;
  }

  /** Whether the match has ended for good. */
  get isOver(): boolean {
    return this.fault !== undefined || (this.stopReason ?? "restarting") !== "restarting";
  }

  /** The hash of the build that is named for this very epoch. */
  buildOf(epoch: number): string | undefined {
    return this.#buildByEpoch.get(epoch)?.hash;
  }

  /** The frame of `tick`, and the hash of the world after it; `undefined` if there is none. */
  frameAt(tick: number): { bytes: Uint8Array; hash: number } | undefined {
    let run = this.#unpacked;
    if (!run.frames[tick - run.firstTick]) {
      const packed = lastAtOrBefore(this.#runs, tick);
      if (packed) run = this.#unpacked = readFrameRun(packed.payload);
    }
    const bytes = run.frames[tick - run.firstTick];
    return bytes && { bytes, hash: run.hashes[tick - run.firstTick] };
  }

  /** The newest checkpoint that is not after `tick`. */
  checkpointBy(tick: number): Checkpoint | undefined {
    return lastAtOrBefore(this.checkpoints, tick);
  }

  /** The first checkpoint after `tick`. */
  checkpointAfter(tick: number): Checkpoint | undefined {
    return this.checkpoints[countAtOrBefore(this.checkpoints, tick)];
  }

  #add({ kind, payload, offset }: RawRecord): void {
    const build = kind === KIND.build && readBuildRecord(payload);
    if (build) this.#buildByEpoch.set(build.epoch, build);
    if (kind >= FIRST_OPTIONAL_KIND) return;
    if (this.stopReason ? this.isOver : this.fault && kind !== KIND.stop) {
      throw new MalformedError("It follows the end of the match.");
    }
    switch (kind) {
      case KIND.frames: {
        const { firstTick, frames } = readFrameRun(payload);
        this.#expectTick(firstTick, this.lastTick + 1);
        this.#runs.push({ tick: firstTick, payload });
        this.lastTick += frames.length;
        return;
      }
      case KIND.checkpoint:
        return this.#addCheckpoint(readCheckpoint(payload, this.match));
      case KIND.epoch:
        this.epochs.push(readJson("epoch", payload).epoch);
        this.restores.push({ epoch: this.epochs.at(-1)!, tick: this.lastTick, offset });
        this.stopReason = this.seniority = undefined;
        return;
      case KIND.result:
        if (this.result) throw new MalformedError("It is a second result.");
        this.result = readJson("result", payload);
        return this.#expectTick(this.result.tick, this.lastTick);
      case KIND.fault:
        this.fault = readJson("fault", payload);
        return this.fault.frame && this.#expectTick(this.fault.tick, this.lastTick + 1);
      case KIND.stop:
        ({ reason: this.stopReason, seniority: this.seniority } = readJson("stop", payload));
        return;
      default:
        throw new MalformedError(`No record of kind ${kind} belongs there.`);
    }
  }

  #addCheckpoint(checkpoint: Checkpoint): void {
    const { tick } = checkpoint;
    if (tick < this.lastTick || tick === this.checkpoints.at(-1)?.tick) {
      throw new MalformedError(`Its tick, ${tick}, is out of order.`);
    }
    if (tick > this.lastTick) this.gaps.push({ firstTick: this.lastTick + 1, lastTick: tick });
    this.checkpoints.push(checkpoint);
    this.lastTick = tick;
  }

  #expectTick(tick: number, expected: number): void {
    if (tick !== expected) throw new MalformedError(`It has tick ${tick} in place of ${expected}.`);
  }
}

function countAtOrBefore(sorted: readonly { tick: number }[], tick: number): number {
  let low = 0, high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle].tick <= tick) low = middle + 1;
    else high = middle;
  }
  return low;
}

function lastAtOrBefore<T extends { tick: number }>(sorted: T[], tick: number): T | undefined {
  return sorted[countAtOrBefore(sorted, tick) - 1];
}
