import type { Jacobian, JointPose } from "./jacobian.ts";

/** What sets one kind of joint apart: its definition, and its constraints' Jacobians. */
export interface JointKind<Definition> {
  /** The least and the greatest that its limit may be. */
  readonly range: readonly [number, number];
  /** Checks a definition, and writes its anchors and axis to `row` in world space. */
  define(definition: Definition, row: Int32Array): void;
  /** Sets the constraint that the limit, motor and spring act on. */
  freeAxis(pose: JointPose, out: Jacobian): void;
  /** Sets the two constraints that are held at zero. */
  lockedAxes?(pose: JointPose, first: Jacobian, second: Jacobian): void;
}
