/**
 * Everything that the physics keeps in a block. Numbers are Q16 unless they say otherwise.
 *
 * @module
 */

/** The words that belong to the whole world. */
export const HEADER = {
  /** Whether an edit since the last tick may have taken a shape from a contact. */
  EDITED: 0,
  /** Bits of `OVERFLOW`, for the last tick. */
  OVERFLOW: 1,
  /** Whether any body has ever slept. Until one has, building a level need not look for sleepers. */
  HAS_SLEPT: 2,
  /** How many joints broke in the last tick. */
  BROKEN_JOINTS: 3,
  STRIDE: 4,
} as const;

/** A bit for each table that a step can fill. */
export const OVERFLOW = { CONTACTS: 1, EVENTS: 2 } as const;

/**
 * What a `Pool` remembers: its last handle's generation, its rows in use, and the index below which
 * none is free. One for each pool follows `HEADER`.
 */
export const POOL_HEADER = { GENERATION: 0, LIVE: 1, FIRST_FREE: 2, STRIDE: 3 } as const;

/** A body's row. */
export const BODY = {
  HANDLE: 0,
  FLAGS: 1,
  /** The origin. */
  X: 2,
  Y: 3,
  /** The rotation, in Q30. */
  COS: 4,
  SIN: 5,
  /** The velocity of the centre of mass. */
  VELOCITY_X: 6,
  VELOCITY_Y: 7,
  ANGULAR_VELOCITY: 8,
  /** Awake, for how many steps it has been slow enough to sleep. */
  SLEEP_STEPS: 9,
  /** Asleep, the same word is the index of the next body in its island's ring. */
  NEXT_IN_ISLAND: 9,
  /** As `pack` gives them, in 1/kg and 1/(kg·m²). */
  INVERSE_MASS: 10,
  INVERSE_INERTIA: 11,
  /** The centre of mass, in the body's local space. */
  CENTER_X: 12,
  CENTER_Y: 13,
  /** What this tick's forces add. */
  ACCELERATION_X: 14,
  ACCELERATION_Y: 15,
  ANGULAR_ACCELERATION: 16,
  GRAVITY_SCALE: 17,
  LINEAR_DAMPING: 18,
  ANGULAR_DAMPING: 19,
  /** The index of its newest shape, or `NONE`. */
  FIRST_SHAPE: 20,
  USER: 21,
  /** Its speed when `SLEEP_STEPS` began to count. */
  SLEEP_SPEED: 22,
  /** The strain that it has lately been under, from which its island's substeps follow. */
  STRAIN: 23,
  /** In free flight, what rounding took from its velocity: x under y. It would add up over a fall. */
  REMAINDERS: 24,
  STRIDE: 25,
} as const;

/** Bits of a body's flags. A static body is neither kinematic nor dynamic, and never awake. */
export const BODY_IS = {
  KINEMATIC: 1,
  DYNAMIC: 2,
  /** Either of those. */
  MOVABLE: 3,
  AWAKE: 4,
  BULLET: 8,
  FIXED_ROTATION: 16,
  NEVER_SLEEPS: 32,
  /** One circle about its centre of mass, so that rotation changes nothing that it touches. */
  CENTERED_CIRCLE: 64,
  /** It is switched off: it meets nothing, its joints are idle, and it is never awake. */
  DISABLED: 128,
  /** `moveCharacter` moved it in this tick or the last. */
  CHARACTER: 1 << 12,
  /** A character whose velocity is that of the coming tick. The tick's end clears it. */
  PLANNED: 1 << 13,
  /** A character that is carried by a dynamic body, and so must not hold that back. */
  RIDING: 1 << 14,
} as const;

/** Whether a body with these flags could move, and is neither awake nor switched off. */
export function isAsleep(bodyFlags: number): boolean {
  return (bodyFlags & BODY_IS.MOVABLE) !== 0 &&
    (bodyFlags & (BODY_IS.AWAKE | BODY_IS.DISABLED)) === 0;
}

/** A shape's row. Its geometry is in its body's local space. */
export const SHAPE = {
  HANDLE: 0,
  /** Bits of `SHAPE_IS`, under the group in the upper half. */
  FLAGS: 1,
  /** The body's index. */
  BODY: 2,
  /** The index of the body's next shape, or `NONE`. */
  NEXT: 3,
  /** The category, under the mask in the upper half. */
  FILTER: 4,
  /** Friction, under restitution in the upper half; both in Q12. */
  MATERIAL: 5,
  /** In kg/m². */
  DENSITY: 6,
  /** A chain has no mass, and keeps here the Q14 cosine of its turn at each end of the edge. */
  ADJACENT_COSINES: 6,
  USER: 7,
  RADIUS: 8,
  /** A centre, two ends, or a box's opposite corners.  */
  X1: 9,
  Y1: 10,
  X2: 11,
  Y2: 12,
  /** A polygon has these in place of X1 and Y1: the address of its `POLYGON`, and its size. */
  POLYGON_ROW: 9,
  VERTEX_COUNT: 10,
  /** How fast its surface runs clockwise, as a conveyor's does. */
  SURFACE_SPEED: 13,
  /** The index of the body's previous shape, or `NONE`. */
  PREVIOUS: 14,
  STRIDE: 15,
} as const;

/** 1 in the friction and restitution of a `MATERIAL`. */
export const MATERIAL_ONE = 1 << 12;
/** 1 in the cosine of a chain's turn. */
export const COSINE_ONE = 1 << 14;

/** The kinds of shape, in the low bits of its flags. */
export const SHAPE_KIND = {
  CIRCLE: 0,
  CAPSULE: 1,
  SEGMENT: 2,
  /** One edge of a chain. */
  CHAIN: 3,
  /** A box along its body's axes, which needs no polygon's row. */
  ALIGNED_BOX: 4,
  POLYGON: 5,
} as const;

/** Bits of a shape's flags. */
export const SHAPE_IS = {
  /** The mask of its `SHAPE_KIND`. */
  KIND: 7,
  SENSOR: 8,
  /** Its contacts make events. */
  REPORTING: 16,
  ONE_WAY: 32,
  /** The next shape is another edge of the same chain. */
  CONTINUED: 64,
  /** It is switched off: it meets nothing, and weighs nothing. */
  DISABLED: 128,
} as const;

/** A polygon's row: x and y for each vertex, anticlockwise. */
export const POLYGON = { HANDLE: 0, VERTICES: 1, STRIDE: 17 } as const;

/** A contact's row. Rows are sorted by the index of A and then of B, and A's is the greater. */
export const CONTACT = {
  SHAPE_A: 0,
  SHAPE_B: 1,
  FLAGS: 2,
  /** Impulses for the warm start, as the relative acceleration that they make, in Q12. */
  NORMAL_IMPULSE_1: 3,
  NORMAL_IMPULSE_2: 4,
  TANGENT_IMPULSE: 5,
  STRIDE: 6,
} as const;

/** Q16 units in one Q12 unit of a stored impulse. */
export const STORED_IMPULSE_UNIT = 16;

/** Bits of a contact's flags. One that is not touching is speculative. */
export const CONTACT_IS = { TOUCHING: 1, SENSOR: 2, REPORTING: 4 } as const;

/** A joint's row. */
export const JOINT = {
  HANDLE: 0,
  FLAGS: 1,
  /** Indices. */
  BODY_A: 2,
  BODY_B: 3,
  /** In each body's local space. */
  ANCHOR_A_X: 4,
  ANCHOR_A_Y: 5,
  ANCHOR_B_X: 6,
  ANCHOR_B_Y: 7,
  /** A slider's direction in A's local space, in Q30. */
  AXIS_X: 8,
  AXIS_Y: 9,
  /** B's rotation in A's local space when the joint was made, in Q30. */
  REFERENCE_COS: 10,
  REFERENCE_SIN: 11,
  /** The length, angle or travel at rest. */
  REST: 12,
  LOWER: 13,
  UPPER: 14,
  MOTOR_SPEED: 15,
  MOTOR_FORCE: 16,
  HERTZ: 17,
  DAMPING_RATIO: 18,
  /** The force and the torque past which it breaks, or 0 for none. */
  BREAK_FORCE: 19,
  BREAK_TORQUE: 20,
  /** From here on the step writes. One impulse for each constraint, scaled like a contact's. */
  IMPULSE_LOCK_1: 21,
  IMPULSE_LOCK_2: 22,
  IMPULSE_REST: 23,
  IMPULSE_MOTOR: 24,
  IMPULSE_LIMIT: 25,
  /** Its angle with whole turns counted, if a limit or a spring acts on that. */
  ANGLE: 26,
  /** What it did to B over the last step, in newtons, and in newton-metres about the anchor. */
  FORCE_X: 27,
  FORCE_Y: 28,
  TORQUE: 29,
  STRIDE: 30,
} as const;

/** Bits of a joint's flags. */
export const JOINT_IS = {
  /** The mask of its kind's index in `KINDS`. */
  KIND: 7,
  /** Its two bodies still collide with each other. */
  COLLIDING: 8,
  LIMITED: 16,
  MOTORIZED: 32,
  SPRING: 64,
  /** Its free coordinate is held at `REST`, as in a rod or a weld. */
  RIGID: 128,
  /** It broke in the last tick, does nothing, and is destroyed by the next. */
  BROKEN: 256,
  /** Its bodies turn as one. */
  ANGLE_LOCKED: 512,
} as const;

/** An event's row. It holds copies, since a game destroys bodies as it reads. */
export const EVENT = {
  TYPE: 0,
  SENSOR: 1,
  SHAPE_A: 2,
  BODY_A: 3,
  USER_A: 4,
  SHAPE_B: 5,
  BODY_B: 6,
  USER_B: 7,
  POINT_X: 8,
  POINT_Y: 9,
  NORMAL_X: 10,
  NORMAL_Y: 11,
  SPEED: 12,
  STRIDE: 13,
} as const;

/** The values of an event's `TYPE`. */
export const EVENT_TYPE = { BEGIN: 0, END: 1, HIT: 2 } as const;

/** The index that ends a list. */
export const NONE = -1;
