import type { Vector } from "../../math/vector.ts";
import { WORLD_EDGE } from "../storage/limits.ts";
import { JOINT } from "../storage/tables.ts";
import { checkVector } from "../storage/validation.ts";
import type { Jacobian, JointPose } from "./jacobian.ts";

/** Checks two anchors, and writes them to a joint's row. */
export function setAnchors(row: Int32Array, a: Readonly<Vector>, b: Readonly<Vector>): void {
  checkVector("A joint's anchor", a, WORLD_EDGE);
  checkVector("A joint's anchor", b, WORLD_EDGE);
  row[JOINT.ANCHOR_A_X] = a.x;
  row[JOINT.ANCHOR_A_Y] = a.y;
  row[JOINT.ANCHOR_B_X] = b.x;
  row[JOINT.ANCHOR_B_Y] = b.y;
}

/** Holds the two anchors together. */
export function pinAnchors(pose: JointPose, first: Jacobian, second: Jacobian): void {
  first.x = second.y = 1;
  first.y = second.x = 0;
  first.setLinear(pose);
  second.setLinear(pose);
}
