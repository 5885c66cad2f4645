import { PI } from "../../math/trig.ts";
import type { RevoluteJointDefinition } from "../joint_definitions.ts";
import { setAnchors } from "./anchors.ts";
import type { JointKind } from "./kind.ts";
import { COORDINATE } from "./pose.ts";

/** Its position is told from -π to π, so a limit keeps a little short of that: 3.09 radians. */
const MAX_ANGLE = PI - (PI >> 6);

/** A hinge: the anchors are pinned, and the angle is free. */
export const revolute: JointKind<RevoluteJointDefinition> = {
  range: [-MAX_ANGLE, MAX_ANGLE],
  coordinate: COORDINATE.ANGLE,
  define(joint, row) {
    setAnchors(row, joint.anchor, joint.anchor);
  },
  constrain(joint, flags) {
    joint.drive(COORDINATE.ANGLE, flags);
    joint.pin();
  },
};
