import type { WheelJointDefinition } from "../joint_definitions.ts";
import { MAX_POSITION } from "../storage/limits.ts";
import { JOINT_IS } from "../storage/tables.ts";
import { setAnchors, setAxis } from "./anchors.ts";
import type { JointKind } from "./kind.ts";
import { COORDINATE } from "./pose.ts";

/** A wheel on its suspension: the spring and the limit act along the axis, and the motor turns it. */
export const wheel: JointKind<WheelJointDefinition> = {
  range: [-MAX_POSITION, MAX_POSITION],
  coordinate: COORDINATE.ALONG,
  define(joint, row) {
    setAnchors(row, joint.anchor, joint.anchor);
    setAxis(row, joint.axis);
  },
  constrain(joint, flags) {
    joint.drive(COORDINATE.ANGLE, flags & JOINT_IS.MOTORIZED);
    joint.drive(COORDINATE.ALONG, flags & ~JOINT_IS.MOTORIZED);
    joint.lock(COORDINATE.ACROSS);
  },
};
