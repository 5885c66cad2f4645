/**
 * What the kinds of joint are written in. A joint is a few coordinates of two bodies: it may lock
 * two of them at zero, and leaves one to its limit, motor and spring.
 *
 * @module
 */
import type { Fixed } from "../../math/fixed.ts";
import { atan2 } from "../../math/trig.ts";
import { centerX, centerY, worldX, worldY } from "../storage/transform.ts";
import { coarse, factor, Pose, Q30, UNIT, whole } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { BODY, JOINT } from "../storage/tables.ts";
import { MOTION } from "../solver/workspace.ts";

const pose = new Pose();

/** How a joint's two bodies lie, in the world's axes. */
export class Frame {
  /** From each centre of mass to its anchor. */
  armAX = 0;
  armAY = 0;
  armBX = 0;
  armBY = 0;
  /** From A's anchor to B's. */
  gapX = 0;
  gapY = 0;
  /** How far B has turned against A since the joint was made. */
  angle = 0;
  /** A slider's direction, as factors. */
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
    this.armAX = fromX - centerX(words, a);
    this.armAY = fromY - centerY(words, a);
    this.armBX = toX - centerX(words, b);
    this.armBY = toY - centerY(words, b);
    this.gapX = toX - fromX;
    this.gapY = toY - fromY;
    const cosA = words[a + BODY.COS] / Q30, sinA = words[a + BODY.SIN] / Q30;
    const cosB = words[b + BODY.COS] / Q30, sinB = words[b + BODY.SIN] / Q30;
    const cos = cosA * cosB + sinA * sinB, sin = cosA * sinB - sinA * cosB;
    const restCos = words[joint + JOINT.REFERENCE_COS] / 2,
      restSin = words[joint + JOINT.REFERENCE_SIN] / 2;
    this.angle = atan2(
      (restCos * sin - restSin * cos | 0) as Fixed,
      (restCos * cos + restSin * sin | 0) as Fixed,
    );
    const axisX = words[joint + JOINT.AXIS_X] / Q30, axisY = words[joint + JOINT.AXIS_Y] / Q30;
    this.axisX = factor(cosA * axisX - sinA * axisY);
    this.axisY = factor(sinA * axisX + cosA * axisY);
  }

  /** Adds how far two motions have gone in this step. */
  advance(motions: Float64Array, a: number, b: number): void {
    const { armAX, armAY, armBX, armBY, axisX, axisY } = this;
    pose.turnBy(motions[a + MOTION.TURNED] | 0);
    this.armAX = whole(pose.cos * armAX - pose.sin * armAY);
    this.armAY = whole(pose.sin * armAX + pose.cos * armAY);
    this.axisX = factor(pose.cos * axisX - pose.sin * axisY);
    this.axisY = factor(pose.sin * axisX + pose.cos * axisY);
    pose.turnBy(motions[b + MOTION.TURNED] | 0);
    this.armBX = whole(pose.cos * armBX - pose.sin * armBY);
    this.armBY = whole(pose.sin * armBX + pose.cos * armBY);
    this.gapX += coarse(motions[b + MOTION.MOVED_X] - motions[a + MOTION.MOVED_X]) + this.armBX -
      armBX - this.armAX + armAX;
    this.gapY += coarse(motions[b + MOTION.MOVED_Y] - motions[a + MOTION.MOVED_Y]) + this.armBY -
      armBY - this.armAY + armAY;
    this.angle += coarse(motions[b + MOTION.TURNED] - motions[a + MOTION.TURNED]);
  }
}

/** A length or an angle between two bodies. Its rate is (x, y)·(vB − vA) + armB·ωB − armA·ωA. */
export class Coordinate {
  value = 0;
  x = 0;
  y = 0;
  armA = 0;
  armB = 0;

  /** Becomes the angle between the bodies. */
  turn(frame: Frame): void {
    this.value = frame.angle;
    this.x = this.y = 0;
    this.armA = this.armB = 1;
  }

  /** Becomes the gap between the anchors along (x, y), which is set first. */
  separate(frame: Frame): void {
    const { x, y } = this;
    this.value = whole(x * frame.gapX + y * frame.gapY);
    this.armA = whole(frame.armAX * y - frame.armAY * x) / UNIT;
    this.armB = whole(frame.armBX * y - frame.armBY * x) / UNIT;
  }

  /** Like `separate`, for a direction that turns with body A. */
  slide(frame: Frame): void {
    this.separate(frame);
    this.armA += whole(frame.gapX * this.y - frame.gapY * this.x) / UNIT;
  }
}

/** One kind of joint. */
export interface JointKind<Definition> {
  /** The least and the greatest that its limit may be. */
  readonly range: readonly [number, number];
  /** Checks a definition, and writes its anchors and axis to `row` in the world's frame. */
  define(definition: Definition, row: Int32Array): void;
  /** Sets the coordinate that the limit, motor and spring act on. */
  free(frame: Frame, out: Coordinate): void;
  /** Sets the two coordinates that are held at zero. */
  lock?(frame: Frame, first: Coordinate, second: Coordinate): void;
}
