import type { PrismaticJointDefinition } from "../joint_definitions.ts";
import { MAX_POSITION } from "../storage/limits.ts";
import { Q30, round, squareRoot } from "../storage/numbers.ts";
import { JOINT } from "../storage/tables.ts";
import { checkVector } from "../storage/validation.ts";
import { setAnchors } from "./anchors.ts";
import type { JointKind } from "./kind.ts";

/**
 * A slider: the angle and the translation across the axis are locked, and the translation along it
 * is free.
 */
export const prismatic: JointKind<PrismaticJointDefinition> = {
  range: [-MAX_POSITION, MAX_POSITION],
  define(joint, row) {
    setAnchors(row, joint.anchor, joint.anchor);
    checkVector("A prismatic joint's axis", joint.axis);
    const { x, y } = joint.axis, length = squareRoot(x * x + y * y);
    if (length === 0) {
      throw new RangeError("A prismatic joint's axis is zero: give it a direction.");
    }
    row[JOINT.AXIS_X] = round(x / length * Q30);
    row[JOINT.AXIS_Y] = round(y / length * Q30);
  },
  freeAxis(pose, out) {
    out.x = pose.axisX;
    out.y = pose.axisY;
    out.setLinearOnA(pose);
  },
  lockedAxes(pose, across, angle) {
    across.x = -pose.axisY;
    across.y = pose.axisX;
    across.setLinearOnA(pose);
    angle.setAngular(pose);
  },
};
