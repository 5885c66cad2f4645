// Watches a match that is played under new rules for the first world that is not the recorded one.
import type { Simulation } from "../../engine/game/simulation.ts";
import * as field from "../../engine/state/field.ts";
import { decodeState } from "../protocol/state_codec.ts";
import type { Examiner } from "./examiner.ts";
import { digestOf, fieldAt, withHandlesOf } from "./field_digest.ts";
import { describeWorld } from "./inspect.ts";
import type { Recording } from "./recording.ts";
import type { Checkpoint } from "./records.ts";
import { type Stint, stintAt } from "./stints.ts";
import { compareTrees, type Tree, type TreeDifference } from "./tree.ts";

/** The most digests that are asked for at once. They start at one, since the first may differ. */
const MAX_BATCH = 512;

/** A stint, and what can show its worlds. */
export interface ExaminedStint extends Stint {
  readonly examiner: Examiner;
}

/** Where the two plays part. */
export interface RerunDifference {
  readonly tick: number;
  /** The tick that `fields` are of: without the recorded code, that of the next checkpoint. */
  fieldsTick: number;
  /** In real units. A side is missing where its world has no such row. */
  fields: { path: string; recorded?: Tree; rerun?: Tree }[];
}

/** Takes each world of the new play in turn. */
export class FirstDifference {
  found: RerunDifference | undefined;
  /** False if there is no recorded code, and the new rules may have another layout. */
  isComparable = true;
  /** Fields that only the new rules have, and only the old, as far as any world has shown them. */
  readonly added: string[] = [];
  readonly removed: string[] = [];
  readonly #recording: Recording;
  readonly #stints: readonly ExaminedStint[];
  #batch = { tick: 0, digests: [] as number[] };
  #awaited: Checkpoint | undefined;

  /** Without `stints` it has only the hashes and the checkpoints to go by. */
  constructor(recording: Recording, stints: readonly ExaminedStint[]) {
    this.#recording = recording;
    this.#stints = stints;
  }

  /** `hash` is that of the recorded world of the same tick. */
  async see(world: Simulation, hash: number | undefined): Promise<void> {
    const { tick } = world;
    if (!this.found && this.isComparable && world.hash() !== hash) {
      if (this.#stints.length > 0) return await this.#compareByName(world);
      this.#noteOtherHash(world);
    }
    const recorded = this.#awaited?.tick === tick && worldIn(this.#awaited, world);
    if (!recorded) return;
    const differences = compareTrees(describeWorld(recorded, field), describeWorld(world, field));
    Object.assign(this.found!, { fieldsTick: tick, fields: differences.map(named) });
  }

  /** A new field changes the hash too, so it tells something only if the layout is the same. */
  #noteOtherHash(world: Simulation): void {
    const { tick } = world, next = this.#recording.checkpointAfter(tick - 1);
    this.isComparable =
      world.match.rules.identity.checksum === this.#recording.match.game.checksum ||
      (next !== undefined && worldIn(next, world) !== undefined);
    if (!this.isComparable) return;
    this.found = { tick, fieldsTick: tick, fields: [] };
    this.#awaited = next;
  }

  async #compareByName(world: Simulation): Promise<void> {
    const { tick } = world, tree = describeWorld(world, field);
    const ignored = [...this.added, ...this.removed];
    if (digestOf(tree, new Set(ignored)) === await this.#digest(tick, ignored)) return;
    const recorded = (await stintAt(this.#stints, tick).examiner.describe(tick)).world;
    const fields = compareTrees(recorded, withHandlesOf(recorded, tree)).filter((it) =>
      !this.#isOfOneSide(it)
    ).map(named);
    if (fields.length > 0) this.found = { tick, fieldsTick: tick, fields };
    // They were worked out with fewer fields ignored.
    this.#batch = { tick, digests: [] };
  }

  /** Notes a field that only one of the rules has. A row or an item that only one world has is no such thing. */
  #isOfOneSide({ path, left, right }: TreeDifference): boolean {
    const name = fieldAt(path);
    if (name.endsWith("[]") || (left !== undefined && right !== undefined)) return false;
    // The members of a shape or a joint depend on its type, which differs too.
    if (name.startsWith("physics.")) return false;
    const list = left === undefined ? this.added : this.removed;
    if (!list.includes(name)) list.push(name);
    return true;
  }

  async #digest(tick: number, ignored: readonly string[]): Promise<number> {
    const { length } = this.#batch.digests;
    if (tick >= this.#batch.tick + length) {
      const { examiner, lastTick } = stintAt(this.#stints, tick);
      const gap = this.#recording.gaps.find(({ firstTick }) => firstTick > tick);
      const end = Math.min(tick + Math.min(2 * length, MAX_BATCH), lastTick);
      const last = Math.min(end, (gap?.firstTick ?? Infinity) - 1);
      this.#batch = { tick, digests: await examiner.digests(tick, last, ignored) };
    }
    return this.#batch.digests[tick - this.#batch.tick];
  }
}

/** The world in a checkpoint, if it is one that the rules of `like` can have. */
export function worldIn({ state }: Checkpoint, like: Simulation): Simulation | undefined {
  const world = like.match.createWorld();
  try {
    decodeState(state, world);
    return world;
  } catch {
    return undefined;
  }
}

function named({ path, left, right }: TreeDifference): RerunDifference["fields"][number] {
  return { path, recorded: left, rerun: right };
}
