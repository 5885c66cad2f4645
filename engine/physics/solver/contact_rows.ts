/**
 * The contact constraints of the islands that are being solved, in the order of the schedule.
 *
 * A constraint measures mass in units of the pair's reduced mass, so that mA + mB = 1. Its impulses
 * are then changes of velocity, and are stored with the same precision for a pebble as for a ship.
 *
 * @module
 */
import { MAX_CONTACTS } from "../storage/limits.ts";

/** Overlap is undone at this many times its depth each second, and this part of it in a substep. */
export const BIAS_RATE = 9, MAX_BIAS_FACTOR = 9 / 240;

/**
 * A contact constraint, followed by its one or two `POINT`s. What only friction needs comes first.
 */
export const CONSTRAINT = {
  FRICTION: 0,
  /** How fast the two surfaces run along the tangent, as a conveyor's does. */
  SURFACE_SPEED: 1,
  RT_A: 2,
  RT_B: 3,
  /** 1 / (mA + mB + iA rtA² + iB rtB²). */
  TANGENT_MASS: 4,
  TANGENT_IMPULSE: 5,
  /** The friction times the sum of its points' impulses. */
  MAX_FRICTION: 6,
  /** Inverse inertias and masses, over the sum of the two inverse masses. */
  INVERSE_INERTIA_A: 7,
  INVERSE_INERTIA_B: 8,
  INVERSE_MASS_A: 9,
  INVERSE_MASS_B: 10,
  NORMAL_X: 11,
  NORMAL_Y: 12,
  /** The soft constraint's mass scale, which is 1 less its impulse scale. 1 would be rigid. */
  MASS_SCALE: 13,
  POINTS: 14,
} as const;

/** A point of a contact constraint. */
export const POINT = {
  NORMAL_IMPULSE: 0,
  /** As of the last substep, and as of the step's start. Negative is overlap. */
  SEPARATION: 1,
  BASE_SEPARATION: 2,
  RN_A: 3,
  RN_B: 4,
  /** The effective mass, 1 / (mA + mB + iA rnA² + iB rnB²). */
  NORMAL_MASS: 5,
  STRIDE: 6,
} as const;

/** A constraint's integers: its two motions, and where it starts and ends. */
export const SLOT = { A: 0, B: 1, START: 2, END: 3, STRIDE: 4 } as const;

/** A constraint with restitution: its slot, its touch, and its restitution in Q12. */
export const ELASTIC = { SLOT: 0, TOUCH: 1, RESTITUTION: 2, STRIDE: 3 } as const;

/** The constraints, and how many words of each array are in use. */
export const contactRows = new class {
  readonly constraints = new Float64Array(MAX_CONTACTS * (CONSTRAINT.POINTS + 2 * POINT.STRIDE));
  readonly slots = new Int32Array(MAX_CONTACTS * SLOT.STRIDE);
  readonly elastic = new Int32Array(MAX_CONTACTS * ELASTIC.STRIDE);
  /** The first slots are central: one point, whose normal passes through both centres of mass. */
  centralEnd = 0;
  slotsEnd = 0;
  elasticEnd = 0;
}();
