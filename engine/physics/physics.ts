/**
 * A 2D rigid-body engine in fixed point, whose whole state lies in a block.
 *
 * @module
 */
import type { Fixed } from "../math/fixed.ts";
import type { Vector } from "../math/vector.ts";
import { Block } from "../state/block.ts";
import { Layout } from "../state/layout.ts";
import { Bodies } from "./bodies.ts";
import type { PhysicsOptions, ShapeId } from "./definitions.ts";
import { Events } from "./events.ts";
import type { Hit } from "./hit.ts";
import { Joints } from "./joints.ts";
import { type Nearest, Queries, type QueryFilter, type ShapeQuery } from "./queries.ts";
import { Shapes } from "./shapes.ts";
import { blockOf, type PhysicsSnapshot, saveBlock } from "./snapshot.ts";
import { tick } from "./step.ts";
import { layOutPhysics, type PhysicsLayout } from "./storage/layout.ts";
import { Scene } from "./storage/scene.ts";
import { HEADER, OVERFLOW } from "./storage/tables.ts";

export type * from "./definitions.ts";
export type * from "./joint_definitions.ts";
export type { Bodies } from "./bodies.ts";
export type { Contact } from "./body_lists.ts";
export type { ContactEvent, Events } from "./events.ts";
export type { Hit } from "./hit.ts";
export type { JointDescription, Joints } from "./joints.ts";
export type { Nearest, QueryFilter, ShapeQuery } from "./queries.ts";
export type { ShapeDescription, Shapes } from "./shapes.ts";
export { layOutPhysics, type PhysicsLayout, type PhysicsSnapshot };

/** The way into a world for the parts that stand apart, so that a bundler can leave them out. */
export let sceneOf: (physics: Physics) => Scene;

/** A world of rigid bodies. A game's is `world.physics`, and `createPhysics` makes one alone. */
export class Physics {
  /** Makes, reads, moves, changes and destroys bodies. */
  readonly bodies: Bodies;
  /** Adds shapes to bodies, changes them and destroys them. */
  readonly shapes: Shapes;
  /** Makes, drives and destroys the joints between bodies. */
  readonly joints: Joints;
  /** What began, ended and hit in the last step. */
  readonly events: Events;
  readonly #scene: Scene;
  #lazyQueries: Queries | undefined;

  static {
    sceneOf = (physics) => physics.#scene;
  }

  /** @ignore */
  constructor(block: Block, regions: PhysicsLayout, tickRate: number) {
    const scene = this.#scene = new Scene(block, regions, tickRate);
    this.bodies = new Bodies(scene);
    this.shapes = new Shapes(scene);
    this.joints = new Joints(scene);
    this.events = new Events(scene);
  }

  /** Advances by one tick. Forces and the last tick's events are cleared. */
  step(): void {
    tick(this.#scene);
  }

  /**
   * The table that the last step filled, if any. The contacts or events that did not fit were left
   * out, the same ones on every machine. Raise that capacity in the options. If it filled both, this
   * is `"contacts"`, and `events.overflowed` tells of the other.
   */
  get overflowed(): "contacts" | "events" | undefined {
    const { words, layout } = this.#scene, bits = words[layout.header.base + HEADER.OVERFLOW];
    return bits & OVERFLOW.CONTACTS ? "contacts" : bits & OVERFLOW.EVENTS ? "events" : undefined;
  }

  /**
   * The first shape on the way from `origin` to `origin + translation`, leaving out any that it
   * starts in. This world's next cast uses the same object again.
   */
  castRay(
    origin: Readonly<Vector>,
    translation: Readonly<Vector>,
    filter?: QueryFilter,
  ): Readonly<Hit> | undefined {
    return this.#queries.castRay(origin, translation, filter);
  }

  /**
   * Writes a hit for each shape that the ray enters to the start of `out`, nearest first, and returns
   * how many. It fills the objects that `out` already holds.
   */
  castRayAll(
    origin: Readonly<Vector>,
    translation: Readonly<Vector>,
    out: Hit[],
    filter?: QueryFilter,
  ): number {
    return this.#queries.castRayAll(origin, translation, out, filter);
  }

  /** Like `castRay`, for a shape. One that it starts in counts only if it is going deeper. */
  castShape(query: ShapeQuery, translation: Readonly<Vector>): Readonly<Hit> | undefined {
    return this.#queries.castShape(query, translation);
  }

  /** How many shapes overlap a shape. It writes them to the start of `out`. */
  overlap(query: ShapeQuery, out?: ShapeId[]): number {
    return this.#queries.overlap(query, out);
  }

  /** How many shapes hold a point. It writes them to the start of `out`. */
  overlapPoint(point: Readonly<Vector>, out?: ShapeId[], filter?: QueryFilter): number {
    return this.#queries.overlapPoint(point, out, filter);
  }

  /**
   * The shape that is nearest to a point, within `maxDistance`, or that the point lies deepest in.
   * This world's next search uses the same object again.
   */
  nearest(
    point: Readonly<Vector>,
    maxDistance: Fixed,
    filter?: QueryFilter,
  ): Readonly<Nearest> | undefined {
    return this.#queries.nearest(point, maxDistance, filter);
  }

  /** Made on first use, since most worlds are only copied into. */
  get #queries(): Queries {
    return this.#lazyQueries ??= new Queries(this.#scene);
  }
}

/** Physics outside any game, with a block of its own to save, restore and hash. */
export class StandalonePhysics extends Physics {
  readonly #block: Block;

  /** @ignore */
  constructor(block: Block, regions: PhysicsLayout, tickRate: number) {
    super(block, regions, tickRate);
    this.#block = block;
  }

  /** Saves the world. Given an earlier snapshot, it fills that and allocates nothing. */
  save(into?: PhysicsSnapshot): PhysicsSnapshot {
    return saveBlock(this.#block, into);
  }

  /** Goes back to a saved world. */
  restore(snapshot: PhysicsSnapshot): void {
    this.#block.copyFrom(blockOf(snapshot, this.#block.layout));
  }

  /** A 32-bit hash of the world, which is the same on every machine. */
  hash(): number {
    return this.#block.hash();
  }
}

/**
 * Makes a world of rigid bodies that belongs to no game. It ticks 60 times a second by default.
 *
 * @example
 * ```ts
 * import { createPhysics, fixed, vector } from "@tickwire/tickwire";
 *
 * const physics = createPhysics();
 * const ball = physics.bodies.create({ shapes: [{ type: "circle", radius: fixed(0.5) }] });
 * const start = physics.save();
 * physics.step();
 * physics.restore(start);
 * physics.bodies.position(ball, vector()); // (0, 0) again
 * ```
 */
export function createPhysics(
  options: PhysicsOptions & { tickRate?: number } = {},
): StandalonePhysics {
  const layout = new Layout(), regions = layOutPhysics(layout, options);
  return new StandalonePhysics(new Block(layout), regions, options.tickRate ?? 60);
}
