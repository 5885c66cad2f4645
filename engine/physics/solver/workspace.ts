/**
 * The memory that a step works in. A step writes whatever it reads here, so all worlds share it.
 *
 * Its arrays are made once, for the largest world allowed, since a compiler makes much better code
 * for an array that it knows. The system provides a page only when it is first touched.
 *
 * @module
 */
import { MAX_BODIES, MAX_CONTACTS } from "../storage/limits.ts";
import { CONTACT } from "../storage/tables.ts";

/** A body during a step: Box2D's body state. A velocity's three words lie together. */
export const MOTION = {
  VELOCITY_X: 0,
  VELOCITY_Y: 1,
  ANGULAR_VELOCITY: 2,
  /** How far it has gone in this step. Before the solver runs, how far it would go if left alone. */
  DELTA_X: 3,
  DELTA_Y: 4,
  DELTA_ANGLE: 5,
  /**
   * Its velocity less what its constraints' accumulated impulses add, for the warm start. Before
   * the solver runs, the velocity that it would end with if left alone.
   */
  FREE_VELOCITY_X: 6,
  FREE_VELOCITY_Y: 7,
  FREE_ANGULAR_VELOCITY: 8,
  /** What gravity and forces add in a substep. */
  KICK_X: 9,
  KICK_Y: 10,
  ANGULAR_KICK: 11,
  /** The part of its velocity that damping leaves after a substep. */
  LINEAR_DECAY: 12,
  ANGULAR_DECAY: 13,
  INVERSE_MASS: 14,
  INVERSE_INERTIA: 15,
  /** Its centre of mass at the start. */
  CENTER_X: 16,
  CENTER_Y: 17,
  /** The cosine and sine of `DELTA_ANGLE`, if it has a joint. */
  DELTA_COS: 18,
  DELTA_SIN: 19,
  /** If it has a `BLOCK_TIME`, how far it has gone by then, where its path bends. */
  BEND_X: 20,
  BEND_Y: 21,
  /** How many more constraints lean on it than is safe, and how many joints. See `crowding.ts`. */
  CROWDING: 22,
  JOINT_CROWDING: 23,
  STRIDE: 24,
} as const;

/** The integers that go with a motion, at the same address in `marks`. */
export const MARK = {
  /** Bits of `MOTION_IS`. */
  FLAGS: 0,
  /** The address of its body. */
  BODY: 1,
  /** Which of `substeps.ts`'s levels its island takes. */
  LEVEL: 2,
  /** The most `STRAIN` that one of its constraints has shown. */
  STRAIN: 3,
  /** Another motion of its island, or itself if it is the root. */
  PARENT: 4,
  /** A bit for each colour of the schedule that one of its constraints has. */
  COLOURS: 5,
  /** When the first thing in its way would stop it, as a sweep's time. */
  BLOCK_TIME: 6,
  /** For continuous collision: when it first hits something, and the motion that then carries it. */
  TIME_OF_IMPACT: 7,
  HIT_MOTION: 8,
  /** When in this substep it first bounces, in the same units. */
  BOUNCE_TIME: 9,
  /** For a root, the number of bodies in its island. */
  ISLAND_SIZE: 10,
} as const;

/** Bits of a motion's flags. */
export const MOTION_IS = {
  DYNAMIC: 1,
  /** It has a contact or a joint. Any other body skips the solver. */
  CONSTRAINED: 2,
  JOINTED: 4,
  /** Its contacts may not keep it out of something static, so it is swept however slow it is. */
  MUST_SWEEP: 8,
  /** Something is driving it, however slowly, so its island may not sleep. */
  RESTLESS: 16,
  /** Its body is a `CENTERED_CIRCLE`. */
  ROUND: 32,
} as const;

const MOTION_STRIDE = MOTION.STRIDE;
/**
 * Whatever is static or asleep has one of the first few motions, which are at rest. With only one,
 * each of its contacts would have to wait for the last to write it.
 */
const STATIC_MOTIONS = 4;
/** One of them. */
export const STATIC_MOTION = 0;
/** The first motion that is a body's own. */
export const FIRST_MOTION = STATIC_MOTIONS * MOTION_STRIDE;

/** The motion of the awake body with an index. */
export function motionAt(index: number): number {
  return FIRST_MOTION + index * MOTION_STRIDE;
}

/** The motion of any other body. */
export function staticMotionAt(index: number): number {
  return (index & STATIC_MOTIONS - 1) * MOTION_STRIDE;
}

/** Two solid shapes that touch, or may within the step. They are in the order of the contacts. */
export const TOUCH = {
  /** The shapes' indices, and their motions. */
  SHAPE_A: 0,
  SHAPE_B: 1,
  A: 2,
  B: 3,
  /** Their contact in `previous`, or `NONE`. */
  OLD: 4,
  /** A bit for each of the manifold's two points that is near enough to matter. */
  POINTS: 5,
  /** When they would meet, as a sweep's time, and how far they would close in the whole step. */
  TIME: 6,
  CLOSING: 7,
  /** Once the solver has it, the first of those is the address of its `SLOT`. */
  SLOT: 6,
  /** From the solver: whether they touched, and their impulses as a `CONTACT` stores them. */
  TOUCHED: 8,
  NORMAL_IMPULSE_1: 9,
  NORMAL_IMPULSE_2: 10,
  TANGENT_IMPULSE: 11,
  /** If they make events: how fast each point was closing, and the speed of their impact or 0. */
  SPEED_1: 12,
  SPEED_2: 13,
  IMPACT_SPEED: 14,
  /** The lesser inner radius of those of its shapes that are dynamic. */
  RADIUS: 15,
  STRIDE: 16,
} as const;

/**
 * A touch's manifold as the solver wants it, at the same address in `geometries`. r runs from a
 * centre of mass to a point, and the tangent t is left of the normal n.
 */
export const GEOMETRY = {
  NORMAL_X: 0,
  NORMAL_Y: 1,
  /** r × t for each body. Both points lie on one tangent, so they share their friction. */
  RT_A: 2,
  RT_B: 3,
  /** For each point in turn: r × n for each body, and the separation at the step's start. */
  RN_A: 4,
  RN_B: 5,
  SEPARATION: 6,
  POINT_STRIDE: 3,
  /** Where they meet, for an event. */
  X: 10,
  Y: 11,
} as const;

class Workspace {
  readonly motions = new Float64Array(motionAt(MAX_BODIES));
  readonly marks = new Int32Array(motionAt(MAX_BODIES));
  /** A bit for each body that is awake, but sits this step out because it keeps another pace. */
  readonly waiting = new Int32Array(MAX_BODIES / 32);
  anyWaiting = false;
  /** The motions of the bodies that this step moves, by rising index. */
  readonly active = new Int32Array(MAX_BODIES);
  activeCount = 0;
  /** Those that the solver is moving now. */
  readonly solving = new Int32Array(MAX_BODIES);
  solvingCount = 0;
  /** The contacts of the last step: their count, and their rows. */
  readonly previousRegion = new Int32Array(1 + MAX_CONTACTS * CONTACT.STRIDE);
  readonly previous = this.previousRegion.subarray(1);
  previousEnd = 0;
  readonly touches = new Int32Array(MAX_CONTACTS * TOUCH.STRIDE);
  readonly geometries = new Float64Array(MAX_CONTACTS * TOUCH.STRIDE);
  touchesEnd = 0;
  /** How many steps like this one, and how many of the solver's substeps, make a second. */
  stepRate = 0;
  substepRate = 0;
  /** Whether the motions' `PARENT`s have been joined in this step. */
  hasIslands = false;
}

/** The one workspace. */
export const workspace = new Workspace();

/** Whether the body with an index sits this step out. */
export function isWaiting(index: number): boolean {
  return workspace.anyWaiting && (workspace.waiting[index >> 5] >> index & 1) !== 0;
}

/** Keeps the island of a constraint between two motions from falling asleep in this step. */
export function keepAwake(a: number, b: number): void {
  const { marks } = workspace;
  marks[(marks[a + MARK.FLAGS] & MOTION_IS.DYNAMIC ? a : b) + MARK.FLAGS] |= MOTION_IS.RESTLESS;
}
