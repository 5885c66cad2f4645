import type { PrismaticJointDefinition } from "../definitions.ts";
import { checkVector, MAX_POSITION } from "../storage/limits.ts";
import { Q30, root, whole } from "../storage/numbers.ts";
import { JOINT } from "../storage/tables.ts";
import { setAnchors } from "./anchors.ts";
import type { JointKind } from "./jacobian.ts";

/** A slider: the angle and the gap across the axis are locked, and the gap along it is free. */
export const prismatic: JointKind<PrismaticJointDefinition> = {
  range: [-MAX_POSITION, MAX_POSITION],
  define(joint, row) {
    setAnchors(row, joint.anchor, joint.anchor);
    checkVector("A prismatic joint's axis", joint.axis);
    const { x, y } = joint.axis, length = root(x * x + y * y);
    if (length === 0) {
      throw new RangeError("A prismatic joint's axis is zero: give it a direction.");
    }
    row[JOINT.AXIS_X] = whole(x / length * Q30);
    row[JOINT.AXIS_Y] = whole(y / length * Q30);
  },
  free(frame, out) {
    out.x = frame.axisX;
    out.y = frame.axisY;
    out.slide(frame);
  },
  lock(frame, across, angle) {
    across.x = -frame.axisY;
    across.y = frame.axisX;
    across.slide(frame);
    angle.turn(frame);
  },
};
