/**
 * The memory that a step works in. Nothing in it outlives the step, so all worlds share it.
 *
 * Its arrays are made once, for the largest world allowed, since a compiler makes much better code
 * for an array that it knows. The system provides a page only when it is first touched.
 *
 * @module
 */
import { MAX_BODIES, MAX_CONTACTS, MAX_JOINTS } from "../storage/limits.ts";
import { BODY, BODY_IS, CONTACT, STORED_IMPULSE_UNIT } from "../storage/tables.ts";

/**
 * An awake body during a step, in Q24: Box2D's body state. A velocity's three words lie together.
 */
export const MOTION = {
  VELOCITY_X: 0,
  VELOCITY_Y: 1,
  ANGULAR_VELOCITY: 2,
  /** How far it has gone in this step. */
  DELTA_X: 3,
  DELTA_Y: 4,
  DELTA_ANGLE: 5,
  /** Its velocity less what its constraints' accumulated impulses add, for the warm start. */
  FREE_VELOCITY_X: 6,
  FREE_VELOCITY_Y: 7,
  FREE_ANGULAR_VELOCITY: 8,
  /** What gravity and forces add in a substep. */
  EXTERNAL_DV_X: 9,
  EXTERNAL_DV_Y: 10,
  EXTERNAL_DW: 11,
  /** 1 / (1 + h × damping). */
  LINEAR_DAMPING_SCALE: 12,
  ANGULAR_DAMPING_SCALE: 13,
  INVERSE_MASS: 14,
  INVERSE_INERTIA: 15,
  /** Its centre of mass at the start, in Q16. */
  CENTER_X: 16,
  CENTER_Y: 17,
  /** One of `MOTION_STATUS`. */
  STATUS: 18,
  /**
   * For continuous collision: when it first hits something, and the motion that then carries it.
   */
  TIME_OF_IMPACT: 19,
  HIT_MOTION: 20,
  STRIDE: 21,
} as const;

const MOTION_STRIDE = MOTION.STRIDE;

/** The motion of everything that is static or asleep. Its velocities and deltas stay zero. */
export const STATIC_MOTION = 0;

/** Which stages move a body. */
export const MOTION_STATUS = {
  /** Nothing touches it, so it skips the solver. */
  FREE: 0,
  /** It has a contact or a joint. */
  CONSTRAINED: 1,
  /** Its contacts may not keep it out of something static, so it is swept however slow it is. */
  MUST_SWEEP: 2,
} as const;

/** A contact constraint, followed by its one or two `POINT`s. The tangent is left of the normal. */
export const CONSTRAINT = {
  NORMAL_X: 0,
  NORMAL_Y: 1,
  /** Inverse masses and inertias, over the sum of the two inverse masses. */
  INVERSE_MASS_A: 2,
  INVERSE_MASS_B: 3,
  INVERSE_INERTIA_A: 4,
  INVERSE_INERTIA_B: 5,
  /** The soft constraint's mass scale, which is 1 less its impulse scale. 1 would be rigid. */
  MASS_SCALE: 6,
  FRICTION: 7,
  /**
   * r × t for each body, in metres. Both points lie on one tangent, so they share their friction.
   */
  RT_A: 8,
  RT_B: 9,
  /** 1 / (mA + mB + iA rtA² + iB rtB²). */
  TANGENT_MASS: 10,
  TANGENT_IMPULSE: 11,
  /** The sum of its points' impulses. */
  TOTAL_NORMAL_IMPULSE: 12,
  POINTS: 13,
} as const;

/** A point of a contact constraint. */
export const POINT = {
  /** r × n for each body, in metres, where r runs from its centre of mass to the point. */
  RN_A: 0,
  RN_B: 1,
  /** The effective mass, 1 / (mA + mB + iA rnA² + iB rnB²). */
  NORMAL_MASS: 2,
  NORMAL_IMPULSE: 3,
  /** As of the last substep, and as of the step's start. Negative is overlap. */
  SEPARATION: 4,
  BASE_SEPARATION: 5,
  STRIDE: 6,
} as const;

/** A constraint's place in the schedule: its two motions, and where it starts and ends. */
export const SLOT = { A: 0, B: 1, START: 2, END: 3, STRIDE: 4 } as const;

/** The integers that go with a constraint. */
export const CONSTRAINT_INFO = {
  ...SLOT,
  /** Its contact's address. */
  CONTACT: 4,
  /** Whether it has one point, whose normal passes through both centres of mass. */
  CENTRAL: 5,
  /** Whether restitution acted on it in this step. */
  BOUNCED: 6,
  /** The size by which its load is judged, or 0 if it is of no concern. */
  LOAD_RADIUS: 7,
  STRIDE: 8,
} as const;

/** One scalar constraint of a joint. It drives Ċ to −`BIAS`, with an impulse within its bounds. */
export const JOINT_ROW = {
  /** Its Jacobian. */
  LINEAR_X: 0,
  LINEAR_Y: 1,
  ANGULAR_A: 2,
  ANGULAR_B: 3,
  BIAS: 4,
  /** The part of its impulse that it gives up in each pass. 0 is rigid. */
  IMPULSE_SCALE: 5,
  MIN_IMPULSE: 6,
  MAX_IMPULSE: 7,
  IMPULSE: 8,
  /** One of `ROW_MODE`. */
  MODE: 9,
  STRIDE: 10,
} as const;

/** How a joint's row is solved. */
export const ROW_MODE = {
  UNUSED: 0,
  /** Its bias only corrects drift, so relaxing leaves it out. */
  RIGID: 1,
  /** A spring, a motor or a limit not yet reached, which keeps its bias when relaxing. */
  BIASED: 2,
} as const;

/** The bound of a row that has none: the most that the block can store. */
export const UNBOUNDED = 0x7fffffff * STORED_IMPULSE_UNIT;

/** The words of a `JOINT_CONSTRAINT` that come before its rows. */
const FIRST_ROW = 7;

/** An awake joint, followed by its six `JOINT_ROW`s in the order of its impulses in the block. */
export const JOINT_CONSTRAINT = {
  /** The address of its `JOINT`. */
  ADDRESS: 0,
  /** Its motions, and their masses as a `CONSTRAINT` has them. */
  A: 1,
  B: 2,
  INVERSE_MASS_A: 3,
  INVERSE_MASS_B: 4,
  INVERSE_INERTIA_A: 5,
  INVERSE_INERTIA_B: 6,
  ROWS: FIRST_ROW,
  LOCK_1: FIRST_ROW,
  LOCK_2: FIRST_ROW + JOINT_ROW.STRIDE,
  REST: FIRST_ROW + 2 * JOINT_ROW.STRIDE,
  MOTOR: FIRST_ROW + 3 * JOINT_ROW.STRIDE,
  LOWER: FIRST_ROW + 4 * JOINT_ROW.STRIDE,
  UPPER: FIRST_ROW + 5 * JOINT_ROW.STRIDE,
  STRIDE: FIRST_ROW + 6 * JOINT_ROW.STRIDE,
} as const;

/** A contact with restitution. */
export const ELASTIC = { INFO: 0, RESTITUTION: 1, STRIDE: 2 } as const;

class Workspace {
  readonly motions = new Float64Array(motionAt(MAX_BODIES));
  /** The indices of the bodies that are awake. */
  readonly awake = new Int32Array(MAX_BODIES);
  awakeCount = 0;
  /** The motions that the solver moves. */
  readonly constrained = new Int32Array(MAX_BODIES);
  constrainedCount = 0;
  /** The union-find forest of the islands, by body. */
  readonly parents = new Int32Array(MAX_BODIES);
  /** The contacts of the last step. */
  readonly previous = new Int32Array(MAX_CONTACTS * CONTACT.STRIDE);
  readonly constraints = new Float64Array(MAX_CONTACTS * (CONSTRAINT.POINTS + 2 * POINT.STRIDE));
  readonly infos = new Int32Array(MAX_CONTACTS * CONSTRAINT_INFO.STRIDE);
  readonly schedule = new Int32Array(MAX_CONTACTS * SLOT.STRIDE);
  readonly elastic = new Int32Array(MAX_CONTACTS * ELASTIC.STRIDE);
  readonly joints = new Float64Array(MAX_JOINTS * JOINT_CONSTRAINT.STRIDE);
  /** How many words of each are in use. */
  previousEnd = 0;
  constraintsEnd = 0;
  infosEnd = 0;
  scheduleEnd = 0;
  elasticEnd = 0;
  pendingEventsEnd = 0;
  jointsEnd = 0;
  /** The constraints that are central, and the end of their part of the schedule. */
  centralCount = 0;
  centralEnd = 0;
  /** Units of this step's impulses in a unit of a stored one. It halves as substeps double. */
  impulseUnit = 1;
  /** The greatest impulse yet seen in this step, over the size of what bore it, in 1/s. */
  peakLoad = 0;

  /** Forgets the contact constraints, and all that goes with them. */
  clearConstraints(): void {
    this.constraintsEnd = this.infosEnd = this.elasticEnd = 0;
    this.pendingEventsEnd = this.centralCount = 0;
  }
}

/** The one workspace. */
export const workspace = new Workspace();

/** The motion of the awake body with an index. */
export function motionAt(index: number): number {
  return (index + 1) * MOTION_STRIDE;
}

/** The index of the body that a motion belongs to. */
export function bodyIndexOf(motion: number): number {
  return (motion / MOTION_STRIDE | 0) - 1;
}

/** The motion of any body, given its index and its address. */
export function motionOf(words: Int32Array, index: number, body: number): number {
  return words[body + BODY.FLAGS] & BODY_IS.AWAKE ? motionAt(index) : STATIC_MOTION;
}
