import type { WeldJointDefinition } from "../joint_definitions.ts";
import { JOINT, JOINT_IS } from "../storage/tables.ts";
import { pinAnchors, setAnchors } from "./anchors.ts";
import type { JointKind } from "./kind.ts";

/** A weld: the anchors are pinned, and the angle is held, rigidly unless by a spring. */
export const weld: JointKind<WeldJointDefinition> = {
  range: [0, 0],
  define(joint, row) {
    setAnchors(row, joint.anchor, joint.anchor);
    if (joint.spring === undefined) row[JOINT.FLAGS] |= JOINT_IS.RIGID;
  },
  freeAxis(pose, out) {
    out.setAngular(pose);
  },
  lockedAxes: pinAnchors,
};
