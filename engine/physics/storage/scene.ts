import type { Block } from "../../state/block.ts";
import { BroadPhase } from "../collision/broad_phase.ts";
import type { PhysicsLayout } from "./layout.ts";
import { Pool } from "./pool.ts";
import { BODY, HEADER, JOINT, NONE, SHAPE } from "./tables.ts";
import { checkInteger } from "./validation.ts";

/** A longer tick is cut into steps for what moves fast, so that it behaves alike at every rate. */
const MIN_STEP_RATE = 50;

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
  /** The steps that a hasty body takes in a tick, and in a second. */
  readonly stepsPerTick: number;
  readonly stepRate: number;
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
  }

  /** The world's only cache. It is made on first use, since most worlds are only copied into. */
  get broadPhase(): BroadPhase {
    return this.#broadPhase ??= new BroadPhase(this);
  }

  /** Makes the next tick look for contacts that have lost a shape. */
  markEdited(): void {
    this.words[this.layout.header.base + HEADER.EDITED] = 1;
  }

  /** Notes that this tick has filled a table, by its bit of `OVERFLOW`. */
  overflow(table: number): void {
    this.words[this.layout.header.base + HEADER.OVERFLOW] |= table;
  }

  /** The address of the body of the shape at an address. */
  bodyOf(shape: number): number {
    return this.layout.bodies.base + this.words[shape + SHAPE.BODY] * BODY.STRIDE;
  }

  /** The address of the first joint of the body at an address, or `NONE`. */
  firstJointOf(body: number): number {
    return this.nextJointOf(body, this.layout.joints.base - JOINT.STRIDE);
  }

  /** The same for the one after a joint's address. That joint may have been destroyed since. */
  nextJointOf(body: number, joint: number): number {
    const { words, joints } = this, index = this.bodies.indexAt(body);
    const end = joints.at(joints.length);
    for (let row = joint + JOINT.STRIDE; row < end; row += JOINT.STRIDE) {
      if (words[row + JOINT.HANDLE] === 0) continue;
      if (words[row + JOINT.BODY_A] === index || words[row + JOINT.BODY_B] === index) return row;
    }
    return NONE;
  }

  /** The word that leads from the shape at an address back to the game's row. */
  userOf(shape: number): number {
    return this.words[shape + SHAPE.USER] || this.words[this.bodyOf(shape) + BODY.USER];
  }
}
