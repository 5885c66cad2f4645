import type { Fixed } from "../math/fixed.ts";
import { set, type Vector, vector } from "../math/vector.ts";
import type { BodyId, ShapeId } from "./definitions.ts";
import { checkInteger, MAX_CONTACTS, SLOP } from "./storage/limits.ts";
import { manifold } from "./collision/manifold.ts";
import { FINE, toWord, UNIT, whole } from "./storage/numbers.ts";
import type { Scene } from "./storage/scene.ts";
import { CONTACT, EVENT, EVENTS_FULL, HEADER, NONE, SENSING, TOUCHING } from "./storage/tables.ts";
import { LINK, MOTION, POINT, ROW, workspace } from "./solver/workspace.ts";

/** Something that happened between two shapes. Either may be A. */
export interface ContactEvent {
  /** They began or ceased to touch, or struck each other at over the world's `hitSpeed`. */
  type: "begin" | "end" | "hit";
  /** Whether one of them is a sensor. */
  sensor: boolean;
  /** One shape. It is stale in the `end` that follows its destruction. */
  shapeA: ShapeId;
  /** Its body, or 0 if the shape was destroyed before this tick's step. */
  bodyA: BodyId;
  /** Its user word, or else its body's. 0 if the shape was destroyed before this tick's step. */
  userA: number;
  /** The other shape. */
  shapeB: ShapeId;
  /** Its body. */
  bodyB: BodyId;
  /** Its user word. */
  userB: number;
  /** Where they met. Zero in an `end`. */
  point: Vector;
  /** The direction from A to B. Zero in an `end`. */
  normal: Vector;
  /** How fast they were closing, in m/s. Zero in an `end`, and for a sensor. */
  speed: Fixed;
}

const TYPES = ["begin", "end", "hit"] as const;
const BEGIN = 0, END = 1, HIT = 2;

/**
 * A note is what a contact that makes events keeps until the solver has decided whether it touches:
 * its address, its link or `NONE` for a sensor, and how fast each of its points was closing.
 */
const NOTED = 0, ITS_LINK = 1, WAS_TOUCHING = 2, POINT_X = 3, POINT_Y = 4, NORMAL_X = 5;
const NORMAL_Y = 6, SPEED_1 = 7, SPEED_2 = 8, NOTE = 9;
const notes = new Int32Array(MAX_CONTACTS * NOTE);
const { motions, rows, links } = workspace;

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

  /** One event, in an object that the next call uses again. */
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

/** Remembers the manifold of a contact that makes events, and how fast it is closing. */
export function noteContact(
  contact: number,
  link: number,
  wasTouching: boolean,
): void {
  const note = workspace.notesEnd;
  const first = manifold.count < 2 || manifold.gap1 < manifold.gap2, found = manifold.count > 0;
  notes[note + NOTED] = contact;
  notes[note + ITS_LINK] = link;
  notes[note + WAS_TOUCHING] = wasTouching ? 1 : 0;
  notes[note + POINT_X] = found ? first ? manifold.x1 : manifold.x2 : 0;
  notes[note + POINT_Y] = found ? first ? manifold.y1 : manifold.y2 : 0;
  notes[note + NORMAL_X] = whole(manifold.normalX * UNIT);
  notes[note + NORMAL_Y] = whole(manifold.normalY * UNIT);
  notes[note + SPEED_1] = link === NONE ? 0 : closingSpeed(link, 0);
  notes[note + SPEED_2] = link === NONE ? 0 : closingSpeed(link, 1);
  workspace.notesEnd = note + NOTE;
}

/** How fast a row's first or second point is closing, or 0 if it has no such point. */
function closingSpeed(link: number, index: number): number {
  const a = links[link + LINK.A], b = links[link + LINK.B], row = links[link + LINK.START];
  const point = row + ROW.POINTS + index * POINT.STRIDE;
  if (point === links[link + LINK.END]) return 0;
  const speed =
    rows[row + ROW.NORMAL_X] * (motions[a + MOTION.VELOCITY_X] - motions[b + MOTION.VELOCITY_X]) +
    rows[row + ROW.NORMAL_Y] * (motions[a + MOTION.VELOCITY_Y] - motions[b + MOTION.VELOCITY_Y]) +
    rows[point + POINT.ARM_A] * motions[a + MOTION.SPIN] -
    rows[point + POINT.ARM_B] * motions[b + MOTION.SPIN];
  return toWord(speed / FINE);
}

/** The greatest closing speed of which this step took more than half, so an impact counts once. */
function impactSpeed(note: number): number {
  let fastest = 0;
  for (let i = 0; i < 2; i++) {
    const speed = notes[note + SPEED_1 + i];
    if (speed > fastest && closingSpeed(notes[note + ITS_LINK], i) < speed >> 1) fastest = speed;
  }
  return fastest;
}

/** Decides which noted contacts touched in this step, and reports what has changed. */
export function reportContacts(scene: Scene): void {
  const { words, layout } = scene, { notesEnd } = workspace;
  for (let note = 0; note < notesEnd; note += NOTE) {
    const contact = notes[note + NOTED], link = notes[note + ITS_LINK];
    const wasTouching = notes[note + WAS_TOUCHING] !== 0;
    if (link === NONE || touched(link)) {
      words[contact + CONTACT.FLAGS] |= TOUCHING;
      const struck = impactSpeed(note),
        closing = Math.max(notes[note + SPEED_1], notes[note + SPEED_2], 0);
      if (!wasTouching) reportMeeting(scene, BEGIN, note, struck || closing);
      if (struck > layout.hitSpeed) reportMeeting(scene, HIT, note, struck);
    } else if (wasTouching) reportEnd(scene, words, contact);
  }
}

function touched(link: number): boolean {
  for (
    let at = links[link + LINK.START] + ROW.POINTS;
    at < links[link + LINK.END];
    at += POINT.STRIDE
  ) {
    if (rows[at + POINT.START_GAP] <= SLOP * FINE || rows[at + POINT.GAP] <= SLOP * FINE) {
      return true;
    }
  }
  return links[link + LINK.BOUNCED] !== 0;
}

/** Reports the end of the contact at an address in `contacts`. */
export function reportEnd(scene: Scene, contacts: Int32Array, contact: number): void {
  addEvent(scene, END, contacts, contact);
}

function reportMeeting(scene: Scene, type: number, note: number, speed: number): void {
  const words = scene.words;
  const row = addEvent(scene, type, words, notes[note + NOTED]);
  if (row === NONE) return;
  for (let i = 0; i <= NORMAL_Y - POINT_X; i++) {
    words[row + EVENT.POINT_X + i] = notes[note + POINT_X + i];
  }
  words[row + EVENT.SPEED] = speed;
}

/** The address of a new event, or `NONE` if the table is full. */
function addEvent(scene: Scene, type: number, contacts: Int32Array, contact: number): number {
  const { words, layout: { events, header } } = scene;
  if (words[events.countAt] === events.capacity) {
    words[header.base + HEADER.OVERFLOW] |= EVENTS_FULL;
    return NONE;
  }
  const row = events.base + words[events.countAt]++ * EVENT.STRIDE;
  words[row + EVENT.TYPE] = type;
  words[row + EVENT.SENSOR] = contacts[contact + CONTACT.FLAGS] & SENSING ? 1 : 0;
  writeParty(scene, row + EVENT.SHAPE_A, contacts[contact + CONTACT.SHAPE_A]);
  writeParty(scene, row + EVENT.SHAPE_B, contacts[contact + CONTACT.SHAPE_B]);
  for (let i: number = EVENT.POINT_X; i < EVENT.STRIDE; i++) words[row + i] = 0;
  return row;
}

/** Writes a shape, its body and its user word, from `at` on. */
function writeParty(scene: Scene, at: number, handle: number): void {
  const { words, shapes } = scene, shape = shapes.has(handle) ? shapes.find(handle) : NONE;
  words[at] = handle;
  words[at + 1] = shape === NONE ? 0 : words[scene.bodyOf(shape)];
  words[at + 2] = shape === NONE ? 0 : scene.userOf(shape);
}
