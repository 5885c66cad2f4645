/**
 * A 2D rigid-body engine in fixed point, whose whole state lies in a block.
 *
 * @module
 */
import type { Fixed } from "../math/fixed.ts";
import type { Numbers } from "../math/numbers.ts";
import { Block } from "../state/block.ts";
import { Layout } from "../state/layout.ts";
import { Bodies } from "./bodies.ts";
import type { PhysicsOptions, ShapeId } from "./definitions.ts";
import { Events } from "./events.ts";
import { STANDALONE_FORM } from "./forms.ts";
import type { FractionIn, NumbersOf, VectorOf } from "./fractions.ts";
import type { Hit } from "./hit.ts";
import { Joints } from "./joints.ts";
import { type Nearest, Queries } from "./queries.ts";
import type { QueryFilter, ShapeQuery } from "./query_definitions.ts";
import { Shapes } from "./shapes.ts";
import { blockOf, type PhysicsSnapshot, saveBlock } from "./snapshot.ts";
import { tick } from "./step.ts";
import { layOutPhysics, type PhysicsLayout } from "./storage/layout.ts";
import { Scene } from "./storage/scene.ts";
import { HEADER, OVERFLOW } from "./storage/tables.ts";
import { type Units, unitsOf } from "./units.ts";

export type * from "./definitions.ts";
export type * from "./joint_definitions.ts";
export type { Bodies } from "./bodies.ts";
export type { Contact } from "./body_lists.ts";
export type { ContactEvent, Events } from "./events.ts";
export type { Hit } from "./hit.ts";
export type { JointDescription, Joints } from "./joints.ts";
export type { Nearest } from "./queries.ts";
export type * from "./query_definitions.ts";
export type { ShapeDescription, Shapes } from "./shapes.ts";
export { layOutPhysics, type PhysicsLayout, type PhysicsSnapshot };

/** A world in either style, for a tool that takes both. Its `numbers` tells which. */
export type AnyPhysics = Physics | Physics<number>;

/** The way into a world for the parts that stand apart, so that a bundler can leave them out. */
export let sceneOf: (physics: AnyPhysics) => Scene;

/** A world of rigid bodies. A game's is `world.physics`, and `createPhysics` makes one alone. */
export class Physics<in out N extends number = Fixed> {
  /** The style in which it takes and gives every quantity. */
  readonly numbers: NumbersOf<N>;
  /** Makes, reads, moves, changes and destroys bodies. */
  readonly bodies: Bodies<N>;
  /** Adds shapes to bodies, changes them and destroys them. */
  readonly shapes: Shapes<N>;
  /** Makes, drives and destroys the joints between bodies. */
  readonly joints: Joints<N>;
  /** What began, ended and hit in the last step. */
  readonly events: Events<N>;
  readonly #scene: Scene;
  readonly #units: Units<N>;
  #lazyQueries: Queries<N> | undefined;

  static {
    sceneOf = (physics) => physics.#scene;
  }

  /** @ignore */
  constructor(block: Block, regions: PhysicsLayout, tickRate: number, units: Units<N>) {
    const scene = this.#scene = new Scene(block, regions, tickRate);
    this.#units = units;
    this.numbers = units.numbers;
    this.bodies = new Bodies(scene, units);
    this.shapes = new Shapes(scene, units);
    this.joints = new Joints(scene, units);
    this.events = new Events(scene, units);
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
   * starts in. Unless numbers are plain, this world's next cast fills the same object.
   */
  castRay(
    origin: Readonly<VectorOf<N>>,
    translation: Readonly<VectorOf<N>>,
    filter?: QueryFilter,
  ): Readonly<Hit<N>> | undefined {
    return this.#queries.castRay(origin, translation, filter);
  }

  /** A hit for each shape that the ray enters, nearest first. */
  castRayAll(
    origin: Readonly<VectorOf<N>>,
    translation: Readonly<VectorOf<N>>,
    filter?: QueryFilter,
  ): Hit<N>[];
  /**
   * Writes them to the start of `out` instead, and returns how many. Unless numbers are plain, it
   * fills the objects that `out` already holds.
   */
  castRayAll(
    origin: Readonly<VectorOf<N>>,
    translation: Readonly<VectorOf<N>>,
    out: Hit<N>[],
    filter?: QueryFilter,
  ): number;
  castRayAll(
    origin: Readonly<VectorOf<N>>,
    translation: Readonly<VectorOf<N>>,
    outOrFilter?: Hit<N>[] | QueryFilter,
    filter?: QueryFilter,
  ): Hit<N>[] | number {
    if (Array.isArray(outOrFilter) || filter !== undefined) {
      return this.#queries.castRayAll(origin, translation, outOrFilter as Hit<N>[], filter);
    }
    const hits: Hit<N>[] = [];
    this.#queries.castRayAll(origin, translation, hits, outOrFilter);
    return hits;
  }

  /** Like `castRay`, for a shape. One that it starts in counts only if it is going deeper. */
  castShape(
    query: ShapeQuery<N>,
    translation: Readonly<VectorOf<N>>,
  ): Readonly<Hit<N>> | undefined {
    return this.#queries.castShape(query, translation);
  }

  /** How many shapes overlap a shape. It writes them to the start of `out`. */
  overlap(query: ShapeQuery<N>, out?: ShapeId[]): number {
    return this.#queries.overlap(query, out);
  }

  /** How many shapes hold a point. It writes them to the start of `out`. */
  overlapPoint(point: Readonly<VectorOf<N>>, out?: ShapeId[], filter?: QueryFilter): number {
    return this.#queries.overlapPoint(point, out, filter);
  }

  /**
   * The shape that is nearest to a point, within `maxDistance`, or that the point lies deepest in.
   * Unless numbers are plain, this world's next search fills the same object.
   */
  nearest(
    point: Readonly<VectorOf<N>>,
    maxDistance: N,
    filter?: QueryFilter,
  ): Readonly<Nearest<N>> | undefined {
    return this.#queries.nearest(point, maxDistance, filter);
  }

  /** Made on first use, since most worlds are only copied into. */
  get #queries(): Queries<N> {
    return this.#lazyQueries ??= new Queries(this.#scene, this.#units);
  }
}

/** Physics outside any game, with a block of its own to save, restore and hash. */
export class StandalonePhysics<in out N extends number = Fixed> extends Physics<N> {
  readonly #block: Block;

  /** @ignore */
  constructor(block: Block, regions: PhysicsLayout, tickRate: number, units: Units<N>) {
    super(block, regions, tickRate, units);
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
 * import { createPhysics } from "@tickwire/tickwire";
 *
 * const physics = createPhysics({ numbers: "plain" });
 * const ball = physics.bodies.create({ shapes: [{ type: "circle", radius: 0.5 }] });
 * const start = physics.save();
 * physics.step();
 * physics.restore(start);
 * physics.bodies.position(ball); // { x: 0, y: 0 } again
 * ```
 */
export function createPhysics<Style extends Numbers = "fixed">(
  options: PhysicsOptions<FractionIn<Style>> & { numbers?: Style; tickRate?: number } = {},
): StandalonePhysics<FractionIn<Style>> {
  const units = unitsOf<FractionIn<Style>>(options.numbers), layout = new Layout();
  const settings = units.definition("createPhysics: ", options, STANDALONE_FORM);
  const regions = layOutPhysics(layout, settings);
  return new StandalonePhysics(new Block(layout), regions, options.tickRate ?? 60, units);
}
