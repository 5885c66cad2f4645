import type { WeldJointDefinition } from "../definitions.ts";
import { JOINT, RIGID } from "../storage/tables.ts";
import { pinAnchors, setAnchors } from "./anchors.ts";
import type { JointKind } from "./jacobian.ts";

/** A weld: the anchors are pinned, and the angle is held, rigidly unless by a spring. */
export const weld: JointKind<WeldJointDefinition> = {
  range: [0, 0],
  define(joint, row) {
    setAnchors(row, joint.anchor, joint.anchor);
    if (joint.spring === undefined) row[JOINT.FLAGS] |= RIGID;
  },
  free(frame, out) {
    out.turn(frame);
  },
  lock: pinAnchors,
};
