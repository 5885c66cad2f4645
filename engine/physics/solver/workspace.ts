/**
 * The memory that a step works in. Nothing in it outlives the step, so all worlds share it.
 *
 * Its arrays are made once, for the largest world allowed, since a compiler makes much better code
 * for an array that it knows. The system provides a page only when it is first touched.
 *
 * @module
 */
import { MAX_BODIES, MAX_CONTACTS } from "../storage/limits.ts";
import { BODY, BODY_IS, CONTACT } from "../storage/tables.ts";

/** A waking body during a step, in fine units. The first row is the ground, and stays all zeros. */
export const MOTION = {
  VELOCITY_X: 0,
  VELOCITY_Y: 1,
  SPIN: 2,
  /** How far it has gone in this step. */
  MOVED_X: 3,
  MOVED_Y: 4,
  TURNED: 5,
  /** Its velocity less what its constraints' impulses add, from which comes the warm start. */
  BARE_X: 6,
  BARE_Y: 7,
  BARE_SPIN: 8,
  /** What gravity and forces add in a substep. */
  GAIN_X: 9,
  GAIN_Y: 10,
  GAIN_SPIN: 11,
  /** The factors that damping leaves after a substep. */
  KEEP: 12,
  KEEP_SPIN: 13,
  INVERSE_MASS: 14,
  INVERSE_INERTIA: 15,
  /** Its centre of mass at the start, in Q16. */
  CENTER_X: 16,
  CENTER_Y: 17,
  /** One of `HOLD`. */
  HOLD: 18,
  /** For the sweep: when it first hits something, and the motion that it goes on with then. */
  IMPACT_TIME: 19,
  CARRIER: 20,
  STRIDE: 21,
} as const;

const NEXT_MOTION = MOTION.STRIDE;

/** The motion of everything that is static or asleep. */
export const GROUND = 0;

/** How a body is held. */
export const HOLD = {
  FREE: 0,
  /** It has a contact or a joint. */
  CONSTRAINED: 1,
  /** It is also so deep in something static that it might be pressed through. */
  CRUSHED: 2,
} as const;

/** A contact in the solver, followed by its one or two points. The tangent is left of the normal. */
export const ROW = {
  NORMAL_X: 0,
  NORMAL_Y: 1,
  /** Inverse masses and inertias, over the sum of the two inverse masses. */
  SHARE_A: 2,
  SHARE_B: 3,
  TWIST_A: 4,
  TWIST_B: 5,
  /** The part of its impulse that it keeps in each substep. Under 1, it is a damped spring. */
  FIRMNESS: 6,
  FRICTION: 7,
  /** Both points lie on one tangent, so they share their friction. */
  SLIDE_ARM_A: 8,
  SLIDE_ARM_B: 9,
  SLIDE_MASS: 10,
  SLIDE_IMPULSE: 11,
  /** The sum of its points' impulses. */
  LOAD: 12,
  POINTS: 13,
} as const;

/** A point of a contact. An arm is r × n in metres, and a mass is impulse per unit of speed. */
export const POINT = {
  ARM_A: 0,
  ARM_B: 1,
  MASS: 2,
  IMPULSE: 3,
  GAP: 4,
  START_GAP: 5,
  STRIDE: 6,
} as const;

/** A row's turn in the solver: its two motions, and where it starts and ends. */
export const TURN = { A: 0, B: 1, START: 2, END: 3, STRIDE: 4 } as const;

/** The integers that go with a row. */
export const LINK = {
  ...TURN,
  /** Its contact's address. */
  CONTACT: 4,
  /** Whether it has one point, whose normal passes through both centres of mass. */
  HEAD_ON: 5,
  BOUNCED: 6,
  /** The size by which its strain is judged, or 0 if it is of no concern. */
  SIZE: 7,
  STRIDE: 8,
} as const;

/** A contact with restitution. */
export const BOUNCY = { LINK: 0, RESTITUTION: 1, STRIDE: 2 } as const;

class Workspace {
  readonly motions = new Float64Array(motionAt(MAX_BODIES));
  /** The indices of the bodies that are awake. */
  readonly awake = new Int32Array(MAX_BODIES);
  awakeCount = 0;
  /** The motions that the solver moves. */
  readonly constrained = new Int32Array(MAX_BODIES);
  constrainedCount = 0;
  /** For each body, a word for the use of whichever stage is running. */
  readonly marks = new Int32Array(MAX_BODIES);
  /** The contacts of the last step. */
  readonly previous = new Int32Array(MAX_CONTACTS * CONTACT.STRIDE);
  readonly rows = new Float64Array(MAX_CONTACTS * (ROW.POINTS + 2 * POINT.STRIDE));
  readonly links = new Int32Array(MAX_CONTACTS * LINK.STRIDE);
  readonly schedule = new Int32Array(MAX_CONTACTS * TURN.STRIDE);
  readonly bouncy = new Int32Array(MAX_CONTACTS * BOUNCY.STRIDE);
  /** How many words of each are in use. */
  previousEnd = 0;
  rowsEnd = 0;
  linksEnd = 0;
  scheduleEnd = 0;
  bouncyEnd = 0;
  notesEnd = 0;
  /** The rows that are head on, and the end of their part of the schedule. */
  headOnCount = 0;
  headOnEnd = 0;
  /** Fine units of this step's impulses in a unit of a stored one. */
  impulseScale = 1;
  /** The greatest impulse yet seen in this step, over the size of what bore it, in 1/s. */
  strain = 0;

  /** Forgets the rows, and all that goes with them. */
  clearRows(): void {
    this.rowsEnd =
      this.linksEnd =
      this.bouncyEnd =
      this.notesEnd =
      this.headOnCount =
        0;
  }
}

/** The one workspace. */
export const workspace = new Workspace();

/** The motion of the waking body with an index. */
export function motionAt(index: number): number {
  return (index + 1) * NEXT_MOTION;
}

/** The index of the body that a motion belongs to. */
export function bodyIndexOf(motion: number): number {
  return (motion / NEXT_MOTION | 0) - 1;
}

/** The motion of any body, given its index and its address. */
export function motionOf(words: Int32Array, index: number, body: number): number {
  return words[body + BODY.FLAGS] & BODY_IS.AWAKE ? motionAt(index) : GROUND;
}
