import type { DragJointDefinition } from "../joint_definitions.ts";
import { UNIT } from "../storage/numbers.ts";
import { JOINT, JOINT_IS } from "../storage/tables.ts";
import { checkFixed } from "../storage/validation.ts";
import { setAnchors } from "./anchors.ts";
import type { JointKind } from "./kind.ts";
import { COORDINATE } from "./pose.ts";

/** A spring of no length from a point of B to a target, which is A's anchor. */
export const drag: JointKind<DragJointDefinition> = {
  range: [0, 0],
  coordinate: COORDINATE.LENGTH,
  define(joint, row) {
    setAnchors(row, joint.target ?? joint.anchor, joint.anchor);
    row[JOINT.HERTZ] = 5 * UNIT;
    row[JOINT.DAMPING_RATIO] = UNIT;
    // A is often the ground, which what is dragged should not fall through.
    if (joint.collide === undefined) row[JOINT.FLAGS] |= JOINT_IS.COLLIDING;
    if (joint.maxForce === undefined) return;
    row[JOINT.MOTOR_FORCE] = checkFixed("A drag joint's maxForce", joint.maxForce, 0);
    row[JOINT.FLAGS] |= JOINT_IS.MOTORIZED;
  },
  constrain(joint) {
    joint.softPin();
  },
};
