/**
 * What the kinds of joint are written in. A joint is up to three scalar constraints C on two
 * bodies: it may lock two at zero, and leaves one free for its limit, motor and spring.
 *
 * @module
 */
import type { Fixed } from "../../math/fixed.ts";
import { atan2 } from "../../math/trig.ts";
import { MOTION } from "../solver/workspace.ts";
import { Q30, round, roundQ30, toQ16, UNIT } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { BODY, JOINT } from "../storage/tables.ts";
import { centerX, centerY, Transform, worldX, worldY } from "../storage/transform.ts";

const rotation = new Transform();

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
  /** How far B has turned against A since the joint was made. */
  angle = 0;
  /** A slider's direction, as a unit vector. */
  axisX = 0;
  axisY = 0;

  /** Reads the joint at an address, as the block has it. */
  load(scene: Scene, joint: number): void {
    const { words, bodies } = scene;
    const a = bodies.at(words[joint + JOINT.BODY_A]), b = bodies.at(words[joint + JOINT.BODY_B]);
    const ax = words[joint + JOINT.ANCHOR_A_X], ay = words[joint + JOINT.ANCHOR_A_Y];
    const bx = words[joint + JOINT.ANCHOR_B_X], by = words[joint + JOINT.ANCHOR_B_Y];
    const fromX = worldX(words, a, ax, ay), fromY = worldY(words, a, ax, ay);
    const toX = worldX(words, b, bx, by), toY = worldY(words, b, bx, by);
    this.rAx = fromX - centerX(words, a);
    this.rAy = fromY - centerY(words, a);
    this.rBx = toX - centerX(words, b);
    this.rBy = toY - centerY(words, b);
    this.dx = toX - fromX;
    this.dy = toY - fromY;
    const cosA = words[a + BODY.COS] / Q30, sinA = words[a + BODY.SIN] / Q30;
    const cosB = words[b + BODY.COS] / Q30, sinB = words[b + BODY.SIN] / Q30;
    const cos = cosA * cosB + sinA * sinB, sin = cosA * sinB - sinA * cosB;
    const referenceCos = words[joint + JOINT.REFERENCE_COS] / 2;
    const referenceSin = words[joint + JOINT.REFERENCE_SIN] / 2;
    this.angle = atan2(
      (referenceCos * sin - referenceSin * cos | 0) as Fixed,
      (referenceCos * cos + referenceSin * sin | 0) as Fixed,
    );
    const axisX = words[joint + JOINT.AXIS_X] / Q30, axisY = words[joint + JOINT.AXIS_Y] / Q30;
    this.axisX = roundQ30(cosA * axisX - sinA * axisY);
    this.axisY = roundQ30(sinA * axisX + cosA * axisY);
  }

  /** Adds how far two motions have gone in this step. */
  addMotion(motions: Float64Array, a: number, b: number): void {
    const { rAx, rAy, rBx, rBy, axisX, axisY } = this;
    rotation.setRotationQ24(motions[a + MOTION.DELTA_ANGLE] | 0);
    this.rAx = round(rotation.cos * rAx - rotation.sin * rAy);
    this.rAy = round(rotation.sin * rAx + rotation.cos * rAy);
    this.axisX = roundQ30(rotation.cos * axisX - rotation.sin * axisY);
    this.axisY = roundQ30(rotation.sin * axisX + rotation.cos * axisY);
    rotation.setRotationQ24(motions[b + MOTION.DELTA_ANGLE] | 0);
    this.rBx = round(rotation.cos * rBx - rotation.sin * rBy);
    this.rBy = round(rotation.sin * rBx + rotation.cos * rBy);
    this.dx += toQ16(motions[b + MOTION.DELTA_X] - motions[a + MOTION.DELTA_X]) + this.rBx -
      rBx - this.rAx + rAx;
    this.dy += toQ16(motions[b + MOTION.DELTA_Y] - motions[a + MOTION.DELTA_Y]) + this.rBy -
      rBy - this.rAy + rAy;
    this.angle += toQ16(motions[b + MOTION.DELTA_ANGLE] - motions[a + MOTION.DELTA_ANGLE]);
  }
}

/**
 * A scalar constraint, which is a length or an angle, and its row of the Jacobian:
 *
 *   C = position
 *   Ċ = (x, y) · (vB − vA) + angularB wB − angularA wA
 */
export class Jacobian {
  position = 0;
  x = 0;
  y = 0;
  angularA = 0;
  angularB = 0;

  /** C is the angle between the bodies. */
  setAngular(pose: JointPose): void {
    this.position = pose.angle;
    this.x = this.y = 0;
    this.angularA = this.angularB = 1;
  }

  /** C = u · d, for the unit vector u = (x, y), which is set first. The angular terms are r × u. */
  setLinear(pose: JointPose): void {
    const { x, y } = this;
    this.position = round(x * pose.dx + y * pose.dy);
    this.angularA = round(pose.rAx * y - pose.rAy * x) / UNIT;
    this.angularB = round(pose.rBx * y - pose.rBy * x) / UNIT;
  }

  /** Like `setLinear`, where u is fixed in body A. Its angular term is then (rA + d) × u. */
  setLinearOnA(pose: JointPose): void {
    this.setLinear(pose);
    this.angularA += round(pose.dx * this.y - pose.dy * this.x) / UNIT;
  }
}
