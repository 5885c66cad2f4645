/**
 * Makes, changes and destroys bodies between steps, and wakes what that could set moving. A change
 * to what a body already is does nothing. Each function takes a body's address and checked values.
 *
 * @module
 */
import type { BodyDefinition, ShapeDefinition } from "../definitions.ts";
import { detachJoints, rewindJoints, wakeBoth } from "../joints/joint_rows.ts";
import { updateMass } from "../solver/mass.ts";
import { wake, wakeAffected } from "../solver/wake.ts";
import { checkBody, writeBody } from "../storage/body_rows.ts";
import { SPEED_CAP } from "../storage/limits.ts";
import { clamp, Q30, round, UNIT } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { checkShape, polygonRows, shapeRows } from "../storage/shape_checks.ts";
import { attachShape, detachShape, firstShape } from "../storage/shape_rows.ts";
import { BODY, BODY_IS, NONE } from "../storage/tables.ts";
import { centerX, centerY, Transform } from "../storage/transform.ts";

const NO_SHAPES: readonly ShapeDefinition[] = [];
/** The flags that a game sets, and that outlast a change of type. */
const SETTINGS = BODY_IS.BULLET | BODY_IS.FIXED_ROTATION | BODY_IS.NEVER_SLEEPS;

const rotation = new Transform();

/** Whether the tables have room for a body and its shapes. */
export function hasRoomFor(scene: Scene, { shapes = NO_SHAPES }: BodyDefinition): boolean {
  return scene.bodies.room > 0 && scene.shapes.room >= countRows(shapes, shapeRows) &&
    scene.polygons.room >= countRows(shapes, polygonRows);
}

/** Checks a definition, makes its body and returns the address. If it throws, nothing has changed. */
export function createBody(scene: Scene, definition: BodyDefinition): number {
  const flags = checkBody(definition), shapes = definition.shapes ?? NO_SHAPES;
  for (let i = 0; i < shapes.length; i++) checkShape(shapes[i], flags);
  scene.bodies.require(1);
  scene.shapes.require(countRows(shapes, shapeRows));
  scene.polygons.require(countRows(shapes, polygonRows));
  const body = scene.bodies.add();
  writeBody(scene.words, body, flags, definition);
  for (let i = 0; i < shapes.length; i++) attachShape(scene, body, shapes[i]);
  updateMass(scene, body);
  // What moves finds the sleepers that it touches by itself.
  if ((flags & BODY_IS.MOVABLE) === 0) disturb(scene, body);
  return body;
}

/** Frees a body, with its shapes and joints. */
export function destroyBody(scene: Scene, body: number): void {
  disturb(scene, body);
  detachJoints(scene, body);
  for (let shape = firstShape(scene, body); shape !== NONE; shape = firstShape(scene, body)) {
    detachShape(scene, shape);
  }
  scene.bodies.remove(body);
}

/** Puts a body's origin at (x, y). */
export function setPosition(scene: Scene, body: number, x: number, y: number): void {
  setPose(scene, body, BODY.X, x, y);
}

/** Turns a body about its origin. */
export function setAngle(scene: Scene, body: number, angle: number): void {
  rotation.setRotationQ16(angle);
  setPose(scene, body, BODY.COS, round(rotation.cos * Q30) | 0, round(rotation.sin * Q30) | 0);
  rewindJoints(scene, body);
}

/** Sets one word of a body's velocity. A game that keeps a body moving also keeps it awake. */
export function setSpeed(scene: Scene, body: number, field: number, speed: number): void {
  const words = scene.words, flags = words[body + BODY.FLAGS];
  if ((flags & BODY_IS.MOVABLE) === 0) return;
  if (field === BODY.ANGULAR_VELOCITY && flags & BODY_IS.FIXED_ROTATION) return;
  if (speed !== 0) wake(scene, body);
  if (words[body + field] === speed) return;
  scene.bodies.touch(body);
  words[body + field] = speed;
}

/** Sets a word that acts only while the body is dynamic, such as its gravity's scale. */
export function setDynamicSetting(scene: Scene, body: number, field: number, value: number): void {
  const words = scene.words;
  if (words[body + field] === value) return;
  scene.bodies.touch(body);
  words[body + field] = value;
  if (words[body + BODY.FLAGS] & BODY_IS.DYNAMIC) wake(scene, body);
}

/** Sets or clears one of the flags that a definition gives. */
export function setFlag(scene: Scene, body: number, flag: number, on: boolean): void {
  const words = scene.words, flags = words[body + BODY.FLAGS];
  if (((flags & flag) !== 0) === on) return;
  scene.bodies.touch(body);
  words[body + BODY.FLAGS] = flags ^ flag;
  wake(scene, body);
  if (flag !== BODY_IS.FIXED_ROTATION) return;
  words[body + BODY.ANGULAR_VELOCITY] = 0;
  if (flags & BODY_IS.DYNAMIC) words[body + BODY.ANGULAR_ACCELERATION] = 0;
  updateMass(scene, body);
}

/** Gives a body the bits of another type. Its shapes must suit that type. */
export function setType(scene: Scene, body: number, type: number): void {
  const words = scene.words, flags = words[body + BODY.FLAGS];
  if ((flags & BODY_IS.MOVABLE) === type) return;
  restart(scene, body, flags & (SETTINGS | BODY_IS.DISABLED) | type);
  if (type === 0) words.fill(0, body + BODY.VELOCITY_X, body + BODY.ANGULAR_VELOCITY + 1);
  reweigh(scene, body);
}

/** Switches a body on or off. It keeps its velocity. */
export function setEnabled(scene: Scene, body: number, enabled: boolean): void {
  const flags = scene.words[body + BODY.FLAGS];
  if (((flags & BODY_IS.DISABLED) === 0) === enabled) return;
  const kept = flags & (SETTINGS | BODY_IS.MOVABLE | BODY_IS.CENTERED_CIRCLE);
  restart(scene, body, enabled ? kept : kept | BODY_IS.DISABLED);
}

/**
 * Makes a body's mass follow its type and its shapes. Its velocity is that of its centre of mass,
 * so where that moves, the velocity becomes the one which the new centre already had: v + ω × Δc.
 */
export function reweigh(scene: Scene, body: number): void {
  const words = scene.words, x = centerX(words, body), y = centerY(words, body);
  scene.bodies.touch(body);
  words[body + BODY.INVERSE_MASS] = words[body + BODY.INVERSE_INERTIA] = 0;
  words[body + BODY.CENTER_X] = words[body + BODY.CENTER_Y] = 0;
  updateMass(scene, body);
  const spin = words[body + BODY.ANGULAR_VELOCITY] / UNIT;
  const vx = words[body + BODY.VELOCITY_X] - spin * (centerY(words, body) - y);
  const vy = words[body + BODY.VELOCITY_Y] + spin * (centerX(words, body) - x);
  words[body + BODY.VELOCITY_X] = clamp(round(vx), -SPEED_CAP, SPEED_CAP);
  words[body + BODY.VELOCITY_Y] = clamp(round(vy), -SPEED_CAP, SPEED_CAP);
}

/** Wakes whatever a change to a body could set moving, which is nothing while it is switched off. */
export function disturb(scene: Scene, body: number): void {
  if ((scene.words[body + BODY.FLAGS] & BODY_IS.DISABLED) === 0) wakeAffected(scene, body);
}

function setPose(scene: Scene, body: number, field: number, first: number, second: number): void {
  const words = scene.words, at = body + field;
  if (words[at] === first && words[at + 1] === second) return;
  disturb(scene, body);
  scene.bodies.touch(body);
  words[at] = first;
  words[at + 1] = second;
  disturb(scene, body);
}

/** Takes a body out of its island, and brings it back with other flags as if it were new. */
function restart(scene: Scene, body: number, flags: number): void {
  const { words } = scene;
  disturb(scene, body);
  scene.bodies.touch(body);
  words[body + BODY.FLAGS] = flags;
  words[body + BODY.SLEEP_STEPS] = words[body + BODY.SLEEP_SPEED] = 0;
  words[body + BODY.STRAIN] = words[body + BODY.REMAINDERS] = 0;
  words.fill(0, body + BODY.ACCELERATION_X, body + BODY.ANGULAR_ACCELERATION + 1);
  if (flags & BODY_IS.DISABLED) return;
  if (flags & BODY_IS.MOVABLE) words[body + BODY.FLAGS] |= BODY_IS.AWAKE;
  disturb(scene, body);
  // What it is joined to may have fallen asleep while the joint was idle.
  for (let row = scene.firstJointOf(body); row !== NONE; row = scene.nextJointOf(body, row)) {
    wakeBoth(scene, row);
  }
}

function countRows(
  shapes: readonly ShapeDefinition[],
  rows: (shape: ShapeDefinition) => number,
): number {
  let sum = 0;
  for (let i = 0; i < shapes.length; i++) sum += rows(shapes[i]);
  return sum;
}
