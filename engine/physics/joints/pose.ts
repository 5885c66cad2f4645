import type { Fixed } from "../../math/fixed.ts";
import { atan2 } from "../../math/trig.ts";
import * as numbers from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import * as tables from "../storage/tables.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { Q30, round, UNIT } = numbers;
const { BODY, JOINT } = tables;

const TURN = 2 * Math.PI * UNIT;

/** What a joint can hold, limit or drive, other than its two anchors as a whole. */
export const COORDINATE = {
  /** How far B has turned against A since the joint was made. */
  ANGLE: 0,
  /** The distance between the anchors. */
  LENGTH: 1,
  /** How far B's anchor is from A's along an axis that turns with A, and to the left of it. */
  ALONG: 2,
  ACROSS: 3,
} as const;

/** How a joint's two bodies lie, in the world's axes. */
export class JointPose {
  /** From each centre of mass to its anchor. */
  rAx = 0;
  rAy = 0;
  rBx = 0;
  rBy = 0;
  /** From A's anchor to B's. */
  dx = 0;
  dy = 0;
  /** The joint's axis, as a unit vector. */
  axisX = 0;
  axisY = 0;

  /** Reads the joint at an address, as the block has it. */
  load(scene: Scene, joint: number): void {
    const { words, bodies } = scene;
    const a = bodies.at(words[joint + JOINT.BODY_A]), b = bodies.at(words[joint + JOINT.BODY_B]);
    const cosA = words[a + BODY.COS] * (1 / Q30), sinA = words[a + BODY.SIN] * (1 / Q30);
    const cosB = words[b + BODY.COS] * (1 / Q30), sinB = words[b + BODY.SIN] * (1 / Q30);
    const ax = words[joint + JOINT.ANCHOR_A_X], ay = words[joint + JOINT.ANCHOR_A_Y];
    const bx = words[joint + JOINT.ANCHOR_B_X], by = words[joint + JOINT.ANCHOR_B_Y];
    this.dx = words[b + BODY.X] - words[a + BODY.X] + (cosB * bx - sinB * by) -
      (cosA * ax - sinA * ay);
    this.dy = words[b + BODY.Y] - words[a + BODY.Y] + (sinB * bx + cosB * by) -
      (sinA * ax + cosA * ay);
    const armAx = ax - words[a + BODY.CENTER_X], armAy = ay - words[a + BODY.CENTER_Y];
    const armBx = bx - words[b + BODY.CENTER_X], armBy = by - words[b + BODY.CENTER_Y];
    this.rAx = cosA * armAx - sinA * armAy;
    this.rAy = sinA * armAx + cosA * armAy;
    this.rBx = cosB * armBx - sinB * armBy;
    this.rBy = sinB * armBx + cosB * armBy;
    const axisX = words[joint + JOINT.AXIS_X] * (1 / Q30),
      axisY = words[joint + JOINT.AXIS_Y] * (1 / Q30);
    this.axisX = cosA * axisX - sinA * axisY;
    this.axisY = sinA * axisX + cosA * axisY;
  }
}

/** The angle of the joint at an address, in Q16, from -π to π. */
export function wrappedAngle(scene: Scene, joint: number): number {
  const { words, bodies } = scene;
  const a = bodies.at(words[joint + JOINT.BODY_A]), b = bodies.at(words[joint + JOINT.BODY_B]);
  const cosA = words[a + BODY.COS] * (1 / Q30), sinA = words[a + BODY.SIN] * (1 / Q30);
  const cosB = words[b + BODY.COS] * (1 / Q30), sinB = words[b + BODY.SIN] * (1 / Q30);
  const cos = cosA * cosB + sinA * sinB, sin = cosA * sinB - sinA * cosB;
  const referenceCos = words[joint + JOINT.REFERENCE_COS] / 2,
    referenceSin = words[joint + JOINT.REFERENCE_SIN] / 2;
  return atan2(
    (referenceCos * sin - referenceSin * cos | 0) as Fixed,
    (referenceCos * cos + referenceSin * sin | 0) as Fixed,
  );
}

/**
 * The same with whole turns counted, from where the last step left it. Taken from -π to π, a spring
 * that overshot π would be pulled on round, and a limit that gave a little would be behind it.
 */
export function unwrappedAngle(scene: Scene, joint: number): number {
  const angle = wrappedAngle(scene, joint);
  return round(angle + round((scene.words[joint + JOINT.ANGLE] - angle) * (1 / TURN)) * TURN) | 0;
}
