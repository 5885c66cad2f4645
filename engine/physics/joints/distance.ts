import { distance as distanceBetween } from "../../math/vector.ts";
import type { DistanceJointDefinition } from "../joint_definitions.ts";
import { MAX_POSITION, MIN_SIZE } from "../storage/limits.ts";
import { JOINT, JOINT_IS } from "../storage/tables.ts";
import { checkFixed } from "../storage/validation.ts";
import { setAnchors } from "./anchors.ts";
import type { JointKind } from "./kind.ts";
import { COORDINATE } from "./pose.ts";

/** Nothing is locked, and the distance between the anchors is rigid unless something drives it. */
export const distance: JointKind<DistanceJointDefinition> = {
  range: [0, MAX_POSITION],
  coordinate: COORDINATE.LENGTH,
  define(joint, row) {
    setAnchors(row, joint.anchorA, joint.anchorB);
    const rigid = !joint.limit && !joint.motor && !joint.spring;
    const length = joint.length ?? distanceBetween(joint.anchorA, joint.anchorB);
    row[JOINT.REST] = checkFixed(
      "A distance joint's length",
      length,
      rigid ? MIN_SIZE : 0,
      MAX_POSITION,
    );
    if (rigid) row[JOINT.FLAGS] |= JOINT_IS.RIGID;
  },
  constrain(joint, flags) {
    joint.drive(COORDINATE.LENGTH, flags);
  },
};
