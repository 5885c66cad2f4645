import { MAX_JOINTS } from "../storage/limits.ts";

/** What all the constraints of one joint share, as of the step's start. */
export const FRAME = {
  /** Inverse masses and inertias, over the sum of the two inverse masses. */
  INVERSE_MASS_A: 0,
  INVERSE_MASS_B: 1,
  INVERSE_INERTIA_A: 2,
  INVERSE_INERTIA_B: 3,
  /** From each centre of mass to its anchor, and from A's centre to B's. */
  RA_X: 4,
  RA_Y: 5,
  RB_X: 6,
  RB_Y: 7,
  CENTERS_X: 8,
  CENTERS_Y: 9,
  AXIS_X: 10,
  AXIS_Y: 11,
  /** Its angle, if a constraint needs it, and the angle at which it is locked, if it is. */
  ANGLE: 12,
  LOCKED_ANGLE: 13,
  /** After the last substep: the sums of its impulses on B. */
  TOTAL_X: 14,
  TOTAL_Y: 15,
  TOTAL_ANGULAR: 16,
  /** The part of their effective masses that its constraints use. See `crowding.ts`. */
  RELAXATION: 17,
  /** That of its rigid constraints. */
  BIAS_RATE: 18,
  STRIDE: 19,
} as const;

/** The frames of the joints that are being solved, in the order of the schedule. */
export const jointFrames = new class {
  readonly rows = new Float64Array(MAX_JOINTS * FRAME.STRIDE);
  /** At the same addresses: each one's two motions, and then the address of its `JOINT`. */
  readonly motionsOf = new Int32Array(MAX_JOINTS * FRAME.STRIDE);
  end = 0;
}();
