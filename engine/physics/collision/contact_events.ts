/**
 * Turns contacts into events. Whether a speculative contact touched is known only after the solver,
 * so each is queued by the narrow phase and reported later in the step.
 *
 * @module
 */
import { CONSTRAINT, CONSTRAINT_INFO, MOTION, POINT, workspace } from "../solver/workspace.ts";
import { LINEAR_SLOP, MAX_CONTACTS } from "../storage/limits.ts";
import { Q16_TO_Q24, round, toWord, UNIT } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import {
  CONTACT,
  CONTACT_IS,
  EVENT,
  EVENT_TYPE,
  HEADER,
  NONE,
  OVERFLOW,
} from "../storage/tables.ts";
import { manifold } from "./narrow_phase.ts";

/** What a contact that makes events keeps until the solver has decided whether it touches. */
const PENDING = {
  /** The contact's address. */
  CONTACT: 0,
  /** The address of its `CONSTRAINT_INFO`, or `NONE` for a sensor. */
  INFO: 1,
  WAS_TOUCHING: 2,
  /** These four lie as they do in `EVENT`. */
  POINT_X: 3,
  POINT_Y: 4,
  NORMAL_X: 5,
  NORMAL_Y: 6,
  /** The approach speed of each point before the solver ran. */
  SPEED_1: 7,
  SPEED_2: 8,
  STRIDE: 9,
} as const;

const pending = new Int32Array(MAX_CONTACTS * PENDING.STRIDE);

const { motions, constraints, infos } = workspace;

/** Remembers the manifold of a contact that makes events, and how fast it is closing. */
export function queueContactEvent(
  contact: number,
  info: number,
  wasTouching: boolean,
): void {
  const entry = workspace.pendingEventsEnd;
  const first = manifold.count < 2 || manifold.separation1 < manifold.separation2;
  const hasPoint = manifold.count > 0;
  pending[entry + PENDING.CONTACT] = contact;
  pending[entry + PENDING.INFO] = info;
  pending[entry + PENDING.WAS_TOUCHING] = wasTouching ? 1 : 0;
  pending[entry + PENDING.POINT_X] = hasPoint ? first ? manifold.x1 : manifold.x2 : 0;
  pending[entry + PENDING.POINT_Y] = hasPoint ? first ? manifold.y1 : manifold.y2 : 0;
  pending[entry + PENDING.NORMAL_X] = round(manifold.normalX * UNIT);
  pending[entry + PENDING.NORMAL_Y] = round(manifold.normalY * UNIT);
  pending[entry + PENDING.SPEED_1] = info === NONE ? 0 : approachSpeed(info, 0);
  pending[entry + PENDING.SPEED_2] = info === NONE ? 0 : approachSpeed(info, 1);
  workspace.pendingEventsEnd = entry + PENDING.STRIDE;
}

/** How fast a constraint's first or second point is closing, or 0 if it has no such point. */
function approachSpeed(info: number, index: number): number {
  const a = infos[info + CONSTRAINT_INFO.A], b = infos[info + CONSTRAINT_INFO.B];
  const row = infos[info + CONSTRAINT_INFO.START];
  const point = row + CONSTRAINT.POINTS + index * POINT.STRIDE;
  if (point === infos[info + CONSTRAINT_INFO.END]) return 0;
  const speed = constraints[row + CONSTRAINT.NORMAL_X] *
      (motions[a + MOTION.VELOCITY_X] - motions[b + MOTION.VELOCITY_X]) +
    constraints[row + CONSTRAINT.NORMAL_Y] *
      (motions[a + MOTION.VELOCITY_Y] - motions[b + MOTION.VELOCITY_Y]) +
    constraints[point + POINT.RN_A] * motions[a + MOTION.ANGULAR_VELOCITY] -
    constraints[point + POINT.RN_B] * motions[b + MOTION.ANGULAR_VELOCITY];
  return toWord(speed / Q16_TO_Q24);
}

/** The greatest approach speed of which this step took more than half, so an impact counts once. */
function impactSpeed(entry: number): number {
  let fastest = 0;
  for (let i = 0; i < 2; i++) {
    const speed = pending[entry + PENDING.SPEED_1 + i];
    if (speed > fastest && approachSpeed(pending[entry + PENDING.INFO], i) < speed >> 1) {
      fastest = speed;
    }
  }
  return fastest;
}

/** Decides which queued contacts touched in this step, and reports what has changed. */
export function reportContacts(scene: Scene): void {
  const { words, layout } = scene, { pendingEventsEnd } = workspace;
  for (let entry = 0; entry < pendingEventsEnd; entry += PENDING.STRIDE) {
    const contact = pending[entry + PENDING.CONTACT], info = pending[entry + PENDING.INFO];
    const wasTouching = pending[entry + PENDING.WAS_TOUCHING] !== 0;
    if (info === NONE || touched(info)) {
      words[contact + CONTACT.FLAGS] |= CONTACT_IS.TOUCHING;
      const impact = impactSpeed(entry);
      const approach = Math.max(
        pending[entry + PENDING.SPEED_1],
        pending[entry + PENDING.SPEED_2],
        0,
      );
      if (!wasTouching) reportTouch(scene, EVENT_TYPE.BEGIN, entry, impact || approach);
      if (impact > layout.hitSpeed) reportTouch(scene, EVENT_TYPE.HIT, entry, impact);
    } else if (wasTouching) reportEnd(scene, words, contact);
  }
}

function touched(info: number): boolean {
  for (
    let at = infos[info + CONSTRAINT_INFO.START] + CONSTRAINT.POINTS;
    at < infos[info + CONSTRAINT_INFO.END];
    at += POINT.STRIDE
  ) {
    if (
      constraints[at + POINT.BASE_SEPARATION] <= LINEAR_SLOP * Q16_TO_Q24 ||
      constraints[at + POINT.SEPARATION] <= LINEAR_SLOP * Q16_TO_Q24
    ) {
      return true;
    }
  }
  return infos[info + CONSTRAINT_INFO.BOUNCED] !== 0;
}

/** Reports the end of the contact at an address in `contacts`. */
export function reportEnd(scene: Scene, contacts: Int32Array, contact: number): void {
  addEvent(scene, EVENT_TYPE.END, contacts, contact);
}

function reportTouch(scene: Scene, type: number, entry: number, speed: number): void {
  const words = scene.words;
  const row = addEvent(scene, type, words, pending[entry + PENDING.CONTACT]);
  if (row === NONE) return;
  for (let i = 0; i <= PENDING.NORMAL_Y - PENDING.POINT_X; i++) {
    words[row + EVENT.POINT_X + i] = pending[entry + PENDING.POINT_X + i];
  }
  words[row + EVENT.SPEED] = speed;
}

/** The address of a new event, or `NONE` if the table is full. */
function addEvent(scene: Scene, type: number, contacts: Int32Array, contact: number): number {
  const { words, layout: { events, header } } = scene;
  if (words[events.countAt] === events.capacity) {
    words[header.base + HEADER.OVERFLOW] |= OVERFLOW.EVENTS;
    return NONE;
  }
  const row = events.base + words[events.countAt]++ * EVENT.STRIDE;
  words[row + EVENT.TYPE] = type;
  words[row + EVENT.SENSOR] = contacts[contact + CONTACT.FLAGS] & CONTACT_IS.SENSOR ? 1 : 0;
  writeEventShape(scene, row + EVENT.SHAPE_A, contacts[contact + CONTACT.SHAPE_A]);
  writeEventShape(scene, row + EVENT.SHAPE_B, contacts[contact + CONTACT.SHAPE_B]);
  for (let i: number = EVENT.POINT_X; i < EVENT.STRIDE; i++) words[row + i] = 0;
  return row;
}

/** Writes a shape, its body and its user word, from `at` on. */
function writeEventShape(scene: Scene, at: number, handle: number): void {
  const { words, shapes } = scene, shape = shapes.has(handle) ? shapes.find(handle) : NONE;
  words[at] = handle;
  words[at + 1] = shape === NONE ? 0 : words[scene.bodyOf(shape)];
  words[at + 2] = shape === NONE ? 0 : scene.userOf(shape);
}
