/**
 * Forces and impulses. Each function takes a body's address, and leaves alone one that is not
 * dynamic or is switched off.
 *
 * @module
 */
import { wake } from "../solver/wake.ts";
import { CIRCLE_ANGULAR_SPEED_CAP, SPEED_CAP } from "../storage/limits.ts";
import { clamp, Q30, round, UNIT } from "../storage/numbers.ts";
import { unpack } from "../storage/packed_float.ts";
import type { Scene } from "../storage/scene.ts";
import { BODY, BODY_IS } from "../storage/tables.ts";

/** What a push adds to: a body's x, y and angular words from `field` on, each up to its cap. */
export interface Push {
  readonly field: number;
  readonly linearCap: number;
  readonly angularCap: number;
}

/** An impulse adds to the velocity. */
export const IMPULSE: Push = {
  field: BODY.VELOCITY_X,
  linearCap: SPEED_CAP,
  angularCap: CIRCLE_ANGULAR_SPEED_CAP,
};
/** A force adds to this tick's acceleration. */
export const FORCE: Push = { field: BODY.ACCELERATION_X, linearCap: Q30, angularCap: Q30 };

/** Adds (x, y) / mass and arm × (x, y) / inertia, where the arm is from the centre of mass. */
export function pushLinear(
  scene: Scene,
  body: number,
  { field, linearCap, angularCap }: Push,
  x: number,
  y: number,
  armX: number,
  armY: number,
): void {
  const words = scene.words, at = body + field;
  if ((x === 0 && y === 0) || !isPushed(words, body)) return;
  wake(scene, body);
  const inverseMass = unpack(words[body + BODY.INVERSE_MASS]);
  const angular = (armX / UNIT * y - armY / UNIT * x) * unpack(words[body + BODY.INVERSE_INERTIA]);
  words[at] = clamp(round(words[at] + x * inverseMass), -linearCap, linearCap);
  words[at + 1] = clamp(round(words[at + 1] + y * inverseMass), -linearCap, linearCap);
  words[at + 2] = clamp(round(words[at + 2] + angular), -angularCap, angularCap);
}

/** Adds amount / inertia. */
export function pushAngular(
  scene: Scene,
  body: number,
  { field, angularCap }: Push,
  amount: number,
): void {
  const words = scene.words, at = body + field + 2, inverse = words[body + BODY.INVERSE_INERTIA];
  if (amount === 0 || inverse === 0 || !isPushed(words, body)) return;
  wake(scene, body);
  words[at] = clamp(round(words[at] + amount * unpack(inverse)), -angularCap, angularCap);
}

function isPushed(words: Int32Array, body: number): boolean {
  return (words[body + BODY.FLAGS] & (BODY_IS.DYNAMIC | BODY_IS.DISABLED)) === BODY_IS.DYNAMIC;
}
