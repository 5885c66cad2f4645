import type { Fixed } from "../math/fixed.ts";
import type { BodyId, ShapeId } from "./definitions.ts";
import type { VectorOf } from "./fractions.ts";
import type { Scene } from "./storage/scene.ts";
import { EVENT, HEADER, OVERFLOW } from "./storage/tables.ts";
import { checkInteger } from "./storage/validation.ts";
import type { Units } from "./units.ts";

/** Something that happened between two shapes. Either may be A. */
export interface ContactEvent<N extends number = Fixed> {
  /** They began or ceased to touch, or struck each other at over the world's `hitSpeed`. */
  type: "begin" | "end" | "hit";
  /** Whether one of them is a sensor, in which case neither was stopped. */
  sensor: boolean;
  /** One shape. It is stale in the `end` that follows its destruction. */
  shapeA: ShapeId;
  /** Its body, or 0 if the shape was destroyed before this tick's step. */
  bodyA: BodyId;
  /** Its user word, or else its body's. 0 if the shape was destroyed before this tick's step. */
  userA: number;
  /** The other shape, which may be stale as `shapeA` may. */
  shapeB: ShapeId;
  /** The body of `shapeB`, or 0 as for `bodyA`. */
  bodyB: BodyId;
  /** The user word of `shapeB`, found as `userA` is. */
  userB: number;
  /** Where they met. Zero in an `end`. */
  point: VectorOf<N>;
  /** The direction from A to B. Zero in an `end`. */
  normal: VectorOf<N>;
  /** How fast they were closing, in m/s. Zero in an `end`, and for a sensor. */
  speed: N;
}

/** In the order of `EVENT_TYPE`. */
const TYPES = ["begin", "end", "hit"] as const;

/** The events of the last step, in an order that is the same on every machine. */
export class Events<in out N extends number = Fixed> {
  readonly #scene: Scene;
  readonly #units: Units<N>;
  #event: ContactEvent<N> | undefined;

  /** @ignore */
  constructor(scene: Scene, units: Units<N>) {
    this.#scene = scene;
    this.#units = units;
  }

  /** How many there are. Destroying bodies changes neither this nor any event. */
  get count(): number {
    return this.#scene.words[this.#scene.layout.events.countAt];
  }

  /** Whether the step had more than fit, and left the last ones out. Raise `events` in the options. */
  get overflowed(): boolean {
    const { words, layout } = this.#scene;
    return (words[layout.header.base + HEADER.OVERFLOW] & OVERFLOW.EVENTS) !== 0;
  }

  /** One event. Throws past the last. Unless numbers are plain, the next call fills the same object. */
  at(index: number): Readonly<ContactEvent<N>> {
    const units = this.#units;
    return this.#read(index, units.reuses ? this.#event ??= blankEvent(units) : blankEvent(units));
  }

  /** Every event, each in an object of its own. */
  *[Symbol.iterator](): Iterator<ContactEvent<N>> {
    for (let i = 0; i < this.count; i++) yield this.#read(i, blankEvent(this.#units));
  }

  #read(index: number, event: ContactEvent<N>): ContactEvent<N> {
    const { words, layout } = this.#scene, units = this.#units;
    const row = layout.events.base +
      checkInteger("An event's index", index, 0, this.count - 1) * EVENT.STRIDE;
    event.type = TYPES[words[row + EVENT.TYPE]];
    event.sensor = words[row + EVENT.SENSOR] !== 0;
    event.shapeA = words[row + EVENT.SHAPE_A] as ShapeId;
    event.bodyA = words[row + EVENT.BODY_A] as BodyId;
    event.userA = words[row + EVENT.USER_A];
    event.shapeB = words[row + EVENT.SHAPE_B] as ShapeId;
    event.bodyB = words[row + EVENT.BODY_B] as BodyId;
    event.userB = words[row + EVENT.USER_B];
    units.showVector(words[row + EVENT.POINT_X], words[row + EVENT.POINT_Y], event.point);
    units.showVector(words[row + EVENT.NORMAL_X], words[row + EVENT.NORMAL_Y], event.normal);
    event.speed = units.show(words[row + EVENT.SPEED]);
    return event;
  }
}

function blankEvent<N extends number>(units: Units<N>): ContactEvent<N> {
  const shape = 0 as ShapeId, body = 0 as BodyId;
  return {
    type: "begin",
    sensor: false,
    shapeA: shape,
    bodyA: body,
    userA: 0,
    shapeB: shape,
    bodyB: body,
    userB: 0,
    point: units.showVector(0, 0),
    normal: units.showVector(0, 0),
    speed: 0 as N,
  };
}
