/** What sets one kind of joint apart: its definition, and the constraints that it is made of. */
export interface JointKind<Definition> {
  /** The least and the greatest that its limit may be. */
  readonly range: readonly [number, number];
  /** The `COORDINATE` that is its position, and that its limit and spring act on. */
  readonly coordinate: number;
  /** Checks a definition, and writes its anchors and axis to `row` in world space. */
  define(definition: Definition, row: Int32Array): void;
  /** Makes its constraints for a step, given its bits of `JOINT_IS`. */
  constrain(joint: JointParts, flags: number): void;
}

/** The constraints that joints are made of. A joint has room to store the impulses of two locks. */
export interface JointParts {
  /** Holds the two anchors together. It counts as two locks. */
  pin(): void;
  /** The same as a spring, with the motor's force at most. */
  softPin(): void;
  /** Holds a coordinate at 0. */
  lock(coordinate: number): void;
  /** Puts on a coordinate those of the joint's limit, motor and spring, or rest, that `flags` has. */
  drive(coordinate: number, flags: number): void;
}
