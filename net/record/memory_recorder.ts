import type { Simulation } from "../../engine/game/simulation.ts";
import { oneLine } from "../protocol/one_line.ts";
import { concatBytes } from "./container.ts";
import { outcomeOf } from "./outcome.ts";
import { Recorder } from "./recorder.ts";
import { jsonRecord } from "./records.ts";

/** About 20 hours of the arena. */
const MAX_BYTES = 64 * 2 ** 20;
/** How many ticks are gathered into one record. */
const TICKS_PER_RECORD = 256;

/** Keeps the replay of a match that has no server: a simulated one, or an offline one. */
export class MemoryRecorder {
  readonly #world: Simulation;
  readonly #recorder: Recorder;
  readonly #parts: Uint8Array[] = [];
  #bytes = 0;
  #hasFaulted = false;

  /** `world` is at tick 0. Such a match has no time of day, so it starts at the Unix epoch. */
  constructor(world: Simulation, name: string) {
    const label = { id: name, room: name, isPublic: false };
    const startedAt = "1970-01-01T00:00:00.000Z";
    this.#world = world;
    this.#recorder = Recorder.begin(world, { ...label, epoch: 1, startedAt });
  }

  /** The recorder, for as long as there is anything to record. */
  get #open(): Recorder | undefined {
    return this.#hasFaulted || this.#bytes > MAX_BYTES ? undefined : this.#recorder;
  }

  sealed(tick: number, frame: Uint8Array): void {
    this.#open?.sealed(tick, frame);
  }

  stepped(hash: number): void {
    this.#open?.stepped(this.#world, hash);
    if (this.#world.tick % TICKS_PER_RECORD === 0) this.#gather();
  }

  finished(): void {
    this.#open?.finished(outcomeOf(this.#world));
  }

  faulted(error: unknown, tick: number): void {
    this.#open?.faulted(oneLine(error), tick);
    this.#hasFaulted = true;
  }

  /** A whole file of the match so far. Throws if that is too long to have been kept. */
  replay(): Uint8Array {
    this.#open?.settle();
    this.#gather();
    if (this.#bytes > MAX_BYTES) {
      throw new RangeError(
        `This match's replay has outgrown the ${MAX_BYTES >> 20} MB that are kept.`,
      );
    }
    const isFinished = this.#world.phase === "finished";
    const reason = this.#hasFaulted ? "fault" : isFinished ? "finished" : "stopped";
    return concatBytes([...this.#parts, jsonRecord("stop", { reason })]);
  }

  #gather(): void {
    for (const { bytes } of this.#recorder.take()) {
      this.#parts.push(bytes);
      this.#bytes += bytes.length;
    }
  }
}
