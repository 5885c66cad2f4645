/**
 * Checks a body's definition, and writes its row.
 *
 * @module
 */
import type { BodyDefinition, BodyType } from "../definitions.ts";
import { CIRCLE_ANGULAR_SPEED_CAP, MAX_POSITION, MAX_SPEED } from "./limits.ts";
import { Q30, round, UNIT } from "./numbers.ts";
import { BODY, BODY_IS, NONE } from "./tables.ts";
import { Transform } from "./transform.ts";
import { checkBoolean, checkFixed, checkObject, checkUser, checkVector } from "./validation.ts";

const transform = new Transform();

/** Throws unless a definition is within the limits, and returns the body's flags. */
export function checkBody(body: BodyDefinition): number {
  checkObject("A body", body);
  if (body.position !== undefined) checkVector("A body's position", body.position, MAX_POSITION);
  if (body.velocity !== undefined) checkVector("A body's velocity", body.velocity, MAX_SPEED);
  checkFixed("A body's angle", body.angle ?? 0);
  checkAngularVelocity(body.angularVelocity ?? 0);
  checkDamping("A body's linearDamping", body.linearDamping ?? 0);
  checkDamping("A body's angularDamping", body.angularDamping ?? 0);
  checkGravityScale(body.gravityScale ?? 0);
  checkUser(body.user);
  const type = checkType(body.type ?? "dynamic");
  const enabled = checkBoolean("A body's enabled", body.enabled ?? true);
  return type | (enabled ? type === 0 ? 0 : BODY_IS.AWAKE : BODY_IS.DISABLED) |
    (body.bullet ? BODY_IS.BULLET : 0) | (body.lockRotation ? BODY_IS.FIXED_ROTATION : 0) |
    (body.canSleep === false ? BODY_IS.NEVER_SLEEPS : 0);
}

/** Returns a type's bits among a body's flags, and throws if there is no such type. */
export function checkType(type: BodyType): number {
  if (type === "dynamic") return BODY_IS.DYNAMIC;
  if (type === "kinematic") return BODY_IS.KINEMATIC;
  if (type === "static") return 0;
  throw new TypeError(`A body's type is "${type}", but must be static, kinematic or dynamic.`);
}

/** Returns `damping` if it is from 0 to 1,000, and throws if not. */
export function checkDamping(name: string, damping: number): number {
  return checkFixed(name, damping, 0, 1000 * UNIT);
}

/** Returns `velocity` if a game may set a body spinning so fast, and throws if not. */
export function checkAngularVelocity(velocity: number): number {
  return checkFixed(
    "A body's angularVelocity",
    velocity,
    -CIRCLE_ANGULAR_SPEED_CAP,
    CIRCLE_ANGULAR_SPEED_CAP,
  );
}

/** Returns `scale` if it is within ±100, and throws if not. */
export function checkGravityScale(scale: number): number {
  return checkFixed("A body's gravityScale", scale, -100 * UNIT, 100 * UNIT);
}

/** Fills a new row of zeros from a checked definition. Its mass waits for its shapes. */
export function writeBody(
  words: Int32Array,
  row: number,
  flags: number,
  body: BodyDefinition,
): void {
  words[row + BODY.FLAGS] = flags;
  words[row + BODY.X] = body.position?.x ?? 0;
  words[row + BODY.Y] = body.position?.y ?? 0;
  transform.setRotationQ16(body.angle ?? 0);
  words[row + BODY.COS] = round(transform.cos * Q30);
  words[row + BODY.SIN] = round(transform.sin * Q30);
  words[row + BODY.FIRST_SHAPE] = NONE;
  words[row + BODY.USER] = body.user ?? 0;
  words[row + BODY.GRAVITY_SCALE] = body.gravityScale ?? UNIT;
  words[row + BODY.LINEAR_DAMPING] = body.linearDamping ?? 0;
  words[row + BODY.ANGULAR_DAMPING] = body.angularDamping ?? 0;
  if ((flags & BODY_IS.MOVABLE) === 0) return;
  words[row + BODY.VELOCITY_X] = body.velocity?.x ?? 0;
  words[row + BODY.VELOCITY_Y] = body.velocity?.y ?? 0;
  words[row + BODY.ANGULAR_VELOCITY] = body.lockRotation ? 0 : body.angularVelocity ?? 0;
}
