import type { PrismaticJointDefinition } from "../joint_definitions.ts";
import { MAX_POSITION } from "../storage/limits.ts";
import { JOINT, JOINT_IS } from "../storage/tables.ts";
import { setAnchors, setAxis } from "./anchors.ts";
import type { JointKind } from "./kind.ts";
import { COORDINATE } from "./pose.ts";

/** A slider: the angle and the travel across the axis are locked, and the travel along it is free. */
export const prismatic: JointKind<PrismaticJointDefinition> = {
  range: [-MAX_POSITION, MAX_POSITION],
  coordinate: COORDINATE.ALONG,
  define(joint, row) {
    setAnchors(row, joint.anchor, joint.anchor);
    setAxis(row, joint.axis);
    row[JOINT.FLAGS] |= JOINT_IS.ANGLE_LOCKED;
  },
  constrain(joint, flags) {
    joint.lock(COORDINATE.ANGLE);
    joint.drive(COORDINATE.ALONG, flags);
    joint.lock(COORDINATE.ACROSS);
  },
};
