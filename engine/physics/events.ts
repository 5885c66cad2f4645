import type { Fixed } from "../math/fixed.ts";
import { set, type Vector, vector } from "../math/vector.ts";
import type { BodyId, ShapeId } from "./definitions.ts";
import type { Scene } from "./storage/scene.ts";
import { EVENT, HEADER, OVERFLOW } from "./storage/tables.ts";
import { checkInteger } from "./storage/validation.ts";

/** Something that happened between two shapes. Either may be A. */
export interface ContactEvent {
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
  point: Vector;
  /** The direction from A to B. Zero in an `end`. */
  normal: Vector;
  /** How fast they were closing, in m/s. Zero in an `end`, and for a sensor. */
  speed: Fixed;
}

/** In the order of `EVENT_TYPE`. */
const TYPES = ["begin", "end", "hit"] as const;

/** The events of the last step, in an order that is the same on every machine. */
export class Events {
  readonly #scene: Scene;
  #event: ContactEvent | undefined;

  /** @ignore */
  constructor(scene: Scene) {
    this.#scene = scene;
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

  /** One event, in an object that the next call uses again. Throws past the last. */
  at(index: number): Readonly<ContactEvent> {
    const { words, layout } = this.#scene, event = this.#event ??= blankEvent();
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
    set(event.point, words[row + EVENT.POINT_X] as Fixed, words[row + EVENT.POINT_Y] as Fixed);
    set(event.normal, words[row + EVENT.NORMAL_X] as Fixed, words[row + EVENT.NORMAL_Y] as Fixed);
    event.speed = words[row + EVENT.SPEED] as Fixed;
    return event;
  }
}

function blankEvent(): ContactEvent {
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
    point: vector(),
    normal: vector(),
    speed: 0 as Fixed,
  };
}
