import type { Block } from "../../state/block.ts";
import { BroadPhase } from "../collision/broad_phase.ts";
import type { PhysicsLayout } from "./layout.ts";
import { Pool } from "./pool.ts";
import { BODY, HEADER, SHAPE } from "./tables.ts";
import { checkInteger } from "./validation.ts";

/** A longer tick is cut into steps, so that bodies behave alike at every tick rate. */
const MIN_STEP_RATE = 50;
/** The solver cuts a step into substeps, at least this many a second. */
const MIN_SUBSTEP_RATE = 240;

/**
 * One world's physics as the engine's own modules see it: the words, and the ways into them.
 *
 * @internal
 */
export class Scene {
  readonly block: Block;
  readonly words: Int32Array;
  /** The part of `words` that is the contacts' table. */
  readonly contactWords: Int32Array;
  readonly layout: PhysicsLayout;
  readonly bodies: Pool;
  readonly shapes: Pool;
  readonly polygons: Pool;
  readonly joints: Pool;
  readonly tickRate: number;
  readonly stepsPerTick: number;
  /** Steps in a second. */
  readonly stepRate: number;
  /** Substeps in a step that is under no heavy load. */
  readonly baseSubsteps: number;
  /** Substeps in the step that is being taken. */
  substeps = 0;
  #broadPhase: BroadPhase | undefined;

  constructor(block: Block, layout: PhysicsLayout, tickRate: number) {
    this.block = block;
    this.words = block.words;
    const { base, capacity, stride } = layout.contacts;
    this.contactWords = block.words.subarray(base, base + capacity * stride);
    this.layout = layout;
    this.bodies = new Pool(block, layout, "bodies");
    this.shapes = new Pool(block, layout, "shapes");
    this.polygons = new Pool(block, layout, "polygons");
    this.joints = new Pool(block, layout, "joints");
    this.tickRate = checkInteger("The tick rate", tickRate, 10, 120);
    this.stepsPerTick = Math.ceil(MIN_STEP_RATE / tickRate);
    this.stepRate = tickRate * this.stepsPerTick;
    this.baseSubsteps = Math.ceil(MIN_SUBSTEP_RATE / this.stepRate);
  }

  /** The world's only cache. It is made on first use, since most worlds are only copied into. */
  get broadPhase(): BroadPhase {
    return this.#broadPhase ??= new BroadPhase(this);
  }

  /** Makes the next step look at no fewer pairs than this level of `ACTIVITY` says. */
  raiseActivity(activity: number): void {
    const at = this.layout.header.base + HEADER.ACTIVITY;
    if (this.words[at] < activity) this.words[at] = activity;
  }

  /** The address of the body of the shape at an address. */
  bodyOf(shape: number): number {
    return this.layout.bodies.base + this.words[shape + SHAPE.BODY] * BODY.STRIDE;
  }

  /** The word that leads from the shape at an address back to the game's row. */
  userOf(shape: number): number {
    return this.words[shape + SHAPE.USER] || this.words[this.bodyOf(shape) + BODY.USER];
  }
}
