/**
 * Checks a body's definition, and writes its row.
 *
 * @module
 */
import type { BodyDefinition } from "../definitions.ts";
import { CIRCLE_ANGULAR_SPEED_CAP, MAX_POSITION, MAX_SPEED } from "./limits.ts";
import { Q30, round, UNIT } from "./numbers.ts";
import { BODY, BODY_IS, NONE } from "./tables.ts";
import { Transform } from "./transform.ts";
import { checkFixed, checkUser, checkVector } from "./validation.ts";

const transform = new Transform();

/** Throws unless a definition is within the limits, and returns the body's flags. */
export function checkBody(body: BodyDefinition): number {
  if (body.position !== undefined) checkVector("A body's position", body.position, MAX_POSITION);
  if (body.velocity !== undefined) checkVector("A body's velocity", body.velocity, MAX_SPEED);
  checkFixed("A body's angle", body.angle ?? 0);
  checkAngularVelocity(body.angularVelocity ?? 0);
  checkFixed("A body's linearDamping", body.linearDamping ?? 0, 0, 1000 * UNIT);
  checkFixed("A body's angularDamping", body.angularDamping ?? 0, 0, 1000 * UNIT);
  checkGravityScale(body.gravityScale ?? 0);
  checkUser(body.user);
  const type = body.type ?? "dynamic";
  if (type === "static") return 0;
  if (type !== "dynamic" && type !== "kinematic") {
    throw new TypeError(`A body's type is "${type}", but must be static, kinematic or dynamic.`);
  }
  return (type === "dynamic" ? BODY_IS.DYNAMIC : BODY_IS.KINEMATIC) | BODY_IS.AWAKE |
    (body.bullet && type === "dynamic" ? BODY_IS.BULLET : 0) |
    (body.lockRotation ? BODY_IS.FIXED_ROTATION : 0) |
    (body.canSleep === false ? BODY_IS.NEVER_SLEEPS : 0);
}

/** Throws unless a game may set this angular velocity. */
export function checkAngularVelocity(velocity: number): void {
  checkFixed(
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
  writeAngle(words, row, body.angle ?? 0);
  words[row + BODY.FIRST_SHAPE] = NONE;
  words[row + BODY.USER] = body.user ?? 0;
  if ((flags & BODY_IS.MOVABLE) === 0) return;
  words[row + BODY.VELOCITY_X] = body.velocity?.x ?? 0;
  words[row + BODY.VELOCITY_Y] = body.velocity?.y ?? 0;
  words[row + BODY.ANGULAR_VELOCITY] = body.lockRotation ? 0 : body.angularVelocity ?? 0;
  if ((flags & BODY_IS.DYNAMIC) === 0) return;
  words[row + BODY.GRAVITY_SCALE] = body.gravityScale ?? UNIT;
  words[row + BODY.LINEAR_DAMPING] = body.linearDamping ?? 0;
  words[row + BODY.ANGULAR_DAMPING] = body.angularDamping ?? 0;
}

/** Stores a Q16 angle as the body's cosine and sine. */
export function writeAngle(words: Int32Array, row: number, angle: number): void {
  transform.setRotationQ16(angle);
  words[row + BODY.COS] = round(transform.cos * Q30);
  words[row + BODY.SIN] = round(transform.sin * Q30);
}
