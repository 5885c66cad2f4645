import type { Vector } from "../../math/vector.ts";
import { WORLD_EDGE } from "../storage/limits.ts";
import { Q30, round } from "../storage/numbers.ts";
import { JOINT } from "../storage/tables.ts";
import { checkVector } from "../storage/validation.ts";

/** Checks two anchors, and writes them to a joint's row. */
export function setAnchors(row: Int32Array, a: Readonly<Vector>, b: Readonly<Vector>): void {
  checkVector("A joint's anchor", a, WORLD_EDGE);
  checkVector("A joint's anchor", b, WORLD_EDGE);
  row[JOINT.ANCHOR_A_X] = a.x;
  row[JOINT.ANCHOR_A_Y] = a.y;
  row[JOINT.ANCHOR_B_X] = b.x;
  row[JOINT.ANCHOR_B_Y] = b.y;
}

/** Checks a direction, and writes it to a joint's row as its axis. */
export function setAxis(row: Int32Array, axis: Readonly<Vector>): void {
  checkVector("A joint's axis", axis);
  const { x, y } = axis, length = Math.sqrt(x * x + y * y);
  if (length === 0) throw new RangeError("A joint's axis is zero: give it a direction.");
  row[JOINT.AXIS_X] = round(x / length * Q30);
  row[JOINT.AXIS_Y] = round(y / length * Q30);
}
