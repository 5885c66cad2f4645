import { distance as distanceBetween } from "../../math/vector.ts";
import type { DistanceJointDefinition } from "../definitions.ts";
import { checkFixed, MAX_POSITION, MIN_SIZE } from "../storage/limits.ts";
import { span } from "../storage/numbers.ts";
import { JOINT, RIGID } from "../storage/tables.ts";
import { setAnchors } from "./anchors.ts";
import type { JointKind } from "./jacobian.ts";

/** Nothing is locked, and the distance between the anchors is rigid unless something drives it. */
export const distance: JointKind<DistanceJointDefinition> = {
  range: [0, MAX_POSITION],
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
    if (rigid) row[JOINT.FLAGS] |= RIGID;
  },
  free(frame, out) {
    span.measure(frame.gapX | 0, frame.gapY | 0);
    out.x = span.x;
    out.y = span.y;
    out.separate(frame);
  },
};
