import type { WeldJointDefinition } from "../joint_definitions.ts";
import { JOINT, JOINT_IS } from "../storage/tables.ts";
import { setAnchors } from "./anchors.ts";
import type { JointKind } from "./kind.ts";
import { COORDINATE } from "./pose.ts";

/**
 * A weld. With a spring it is a sprung hinge. Without, it is a slider that cannot slide, on the
 * line between the centres of mass: that way none of its three locks disturbs another.
 */
export const weld: JointKind<WeldJointDefinition> = {
  range: [0, 0],
  coordinate: COORDINATE.ANGLE,
  define(joint, row) {
    setAnchors(row, joint.anchor, joint.anchor);
    if (joint.spring === undefined) row[JOINT.FLAGS] |= JOINT_IS.RIGID | JOINT_IS.ANGLE_LOCKED;
  },
  constrain(joint, flags) {
    if (flags & JOINT_IS.RIGID) {
      joint.drive(COORDINATE.ANGLE, JOINT_IS.RIGID);
      joint.lock(COORDINATE.ALONG);
      joint.lock(COORDINATE.ACROSS);
    } else {
      joint.drive(COORDINATE.ANGLE, flags);
      joint.pin();
    }
  },
};
