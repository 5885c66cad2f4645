/**
 * Everything that the physics keeps in a block. Numbers are Q16 unless they say otherwise.
 *
 * @module
 */
import { vector } from "../../math/vector.ts";
import type { Layout, Region } from "../../state/layout.ts";
import type { PhysicsOptions } from "../definitions.ts";
import {
  checkFixed,
  checkInteger,
  checkVector,
  MAX_BODIES,
  MAX_CONTACTS,
  MAX_CORNERS,
  MAX_JOINTS,
  MAX_SHAPES,
} from "./limits.ts";
import { root, toWord, UNIT } from "./numbers.ts";

/** The words that belong to the whole world. */
export const HEADER = {
  /** `SETTLED`, `MOVING` or `REARRANGED`. */
  ACTIVITY: 0,
  /** A bit for each table that the last tick filled. */
  OVERFLOW: 1,
  /** How many times the next step doubles its substeps. */
  DOUBLINGS: 2,
  /** For how many steps fewer would have done. */
  STEPS_AT_EASE: 3,
  STRIDE: 4,
} as const;

// How much the next step has to look at.
/** Nothing: every body is asleep or static. */
export const SETTLED = 0;
/** The pairs with a body that is awake. */
export const MOVING = 1;
/** Every pair, since something static has changed. */
export const REARRANGED = 2;

/** The tables that a step can fill. */
export const CONTACTS_FULL = 1, EVENTS_FULL = 2;

/** What a pool of handles remembers. The header has one for each pool. */
export const LEDGER = { SERIAL: 0, LIVE: 1, FIRST_FREE: 2, STRIDE: 3 } as const;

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
  SPIN: 8,
  /** Awake, the steps that it has rested for. Asleep, the index of the next body in its island. */
  REST: 9,
  /** Packed, in 1/kg and 1/(kg·m²). */
  INVERSE_MASS: 10,
  INVERSE_INERTIA: 11,
  /** The centre of mass, in the body's frame. */
  CENTER_X: 12,
  CENTER_Y: 13,
  /** What this tick's forces add. */
  ACCELERATION_X: 14,
  ACCELERATION_Y: 15,
  ACCELERATION_SPIN: 16,
  GRAVITY_SCALE: 17,
  LINEAR_DAMPING: 18,
  ANGULAR_DAMPING: 19,
  /** The index of its newest shape, or `NONE`. */
  FIRST_SHAPE: 20,
  USER: 21,
  STRIDE: 22,
} as const;

/** Bits of a body's flags. A static body is neither kinematic nor dynamic, and never awake. */
export const BODY_IS = {
  KINEMATIC: 1,
  DYNAMIC: 2,
  MOVABLE: 3,
  AWAKE: 4,
  BULLET: 8,
  LOCKED: 16,
  SLEEPLESS: 32,
  /** One disc about its centre of mass, so that turning changes nothing that it touches. */
  ROUND: 64,
} as const;

/** A shape's row. Its geometry is in its body's frame. */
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
  SURFACE: 5,
  /** A chain has no mass, and keeps here the Q14 cosines of its turns at each end of the edge. */
  DENSITY: 6,
  USER: 7,
  RADIUS: 8,
  /** A centre, two ends, or a box's opposite corners. For a polygon, its row's address and size. */
  X1: 9,
  Y1: 10,
  X2: 11,
  Y2: 12,
  STRIDE: 13,
} as const;

/** 1 in a shape's surface. */
export const SURFACE_ONE = 4096;
/** 1 in the cosine of a chain's turn. */
export const TURN_ONE = 16384;

/** The kinds of shape, in the low bits of its flags. */
export const CIRCLE = 0, CAPSULE = 1, SEGMENT = 2, CHAIN = 3, UPRIGHT_BOX = 4, CONVEX = 5;

/** Bits of a shape's flags. */
export const SHAPE_IS = {
  KIND: 7,
  SENSOR: 8,
  REPORTING: 16,
  ONE_WAY: 32,
  /** The next shape is another edge of the same chain. */
  CONTINUED: 64,
} as const;

/** A polygon's row: x and y for each corner, anticlockwise. */
export const POLYGON = { HANDLE: 0, CORNERS: 1, STRIDE: 17 } as const;

/** A contact's row. Rows are sorted by the index of A and then of B, and A's is the greater. */
export const CONTACT = {
  SHAPE_A: 0,
  SHAPE_B: 1,
  FLAGS: 2,
  /** Impulses, as the change that they make in the closing speed of two points, in Q20. */
  IMPULSE_1: 3,
  IMPULSE_2: 4,
  FRICTION_IMPULSE: 5,
  STRIDE: 6,
} as const;

/** Fine units in a unit of a stored impulse. */
export const IMPULSE_SCALE = 16;

/** Bits of the flags of a contact that makes events. */
export const TOUCHING = 1, SENSING = 2;

/** A joint's row. */
export const JOINT = {
  HANDLE: 0,
  FLAGS: 1,
  /** Indices. */
  BODY_A: 2,
  BODY_B: 3,
  /** In each body's frame. */
  ANCHOR_A_X: 4,
  ANCHOR_A_Y: 5,
  ANCHOR_B_X: 6,
  ANCHOR_B_Y: 7,
  /** A slider's direction in A's frame, in Q30. */
  AXIS_X: 8,
  AXIS_Y: 9,
  /** B's rotation in A's frame when the joint was made, in Q30. */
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
  /** One impulse for each row that a joint can give the solver, scaled like a contact's. */
  IMPULSE_LOCK_1: 19,
  IMPULSE_LOCK_2: 20,
  IMPULSE_REST: 21,
  IMPULSE_MOTOR: 22,
  IMPULSE_LOWER: 23,
  IMPULSE_UPPER: 24,
  STRIDE: 25,
} as const;

/** Bits of a joint's flags. A rigid one is held at rest. */
export const JOINT_KIND = 3, COLLIDING = 4, LIMITED = 8, DRIVEN = 16, SPRUNG = 32, RIGID = 64;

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

/** The index that ends a list. */
export const NONE = -1;

/** Where one game's physics lies in its blocks, and its settings. */
export interface PhysicsLayout {
  /** The header, then a ledger for each of the next four. */
  readonly header: Region;
  /** Rows of `BODY`. */
  readonly bodies: Region;
  /** Rows of `SHAPE`. */
  readonly shapes: Region;
  /** Rows of `POLYGON`. */
  readonly polygons: Region;
  /** Rows of `JOINT`. */
  readonly joints: Region;
  /** Rows of `CONTACT`. */
  readonly contacts: Region;
  /** Rows of `EVENT`. */
  readonly events: Region;
  /** Rightward gravity. */
  readonly gravityX: number;
  /** Upward gravity. */
  readonly gravityY: number;
  /** Whether bodies may sleep. */
  readonly sleeping: boolean;
  /** The slowest impact that bounces. */
  readonly bounceSpeed: number;
  /** The slowest impact that is a hit. */
  readonly hitSpeed: number;
}

/** Adds the physics' regions to a game's layout. Throws if an option is outside its limits. */
export function layOutPhysics(layout: Layout, options: PhysicsOptions): PhysicsLayout {
  const bodies = checkInteger("physics.bodies", options.bodies ?? 256, 0, MAX_BODIES);
  const gravity = options.gravity ?? vector(0, -10);
  checkVector("physics.gravity", gravity, 1000 * UNIT);
  const bounceSpeed = options.bounceSpeed ??
    toWord(root(gravity.x * gravity.x + gravity.y * gravity.y) / 10);

  function table(name: Table, usual: number, most: number, fields: string[]): Region {
    const rows = checkInteger(`physics.${name}`, options[name] ?? Math.min(usual, most), 0, most);
    return layout.rows(`physics.${name}`, rows, fields);
  }

  const ledgers = POOLS.flatMap((pool) => namesOf(LEDGER).map((name) => `${pool}.${name}`));
  const corners = Array.from({ length: MAX_CORNERS }, (_, i) => [`x${i + 1}`, `y${i + 1}`]).flat();
  return {
    header: layout.record("physics", [...namesOf(HEADER), ...ledgers]),
    bodies: table("bodies", bodies, MAX_BODIES, namesOf(BODY)),
    shapes: table("shapes", 2 * bodies, MAX_SHAPES, namesOf(SHAPE)),
    polygons: table("polygons", bodies, MAX_SHAPES, ["handle", ...corners]),
    joints: table("joints", Math.ceil(bodies / 4), MAX_JOINTS, namesOf(JOINT)),
    contacts: table("contacts", 5 * bodies, MAX_CONTACTS, namesOf(CONTACT)),
    events: table("events", 2 * bodies, MAX_CONTACTS, namesOf(EVENT)),
    gravityX: gravity.x,
    gravityY: gravity.y,
    sleeping: options.sleeping ?? true,
    bounceSpeed: checkFixed("physics.bounceSpeed", bounceSpeed, 0),
    hitSpeed: checkFixed("physics.hitSpeed", options.hitSpeed ?? UNIT, 0),
  };
}

/** The tables whose rows have handles, in the order of their ledgers. */
export const POOLS = ["bodies", "shapes", "polygons", "joints"] as const;

type Table = typeof POOLS[number] | "contacts" | "events";

/** What a desync report calls a row's words: `velocityX` for `VELOCITY_X`. */
function namesOf(offsets: Readonly<Record<string, number>>): string[] {
  return Object.keys(offsets).filter((key) => key !== "STRIDE").map((key) =>
    key.toLowerCase().replace(/_(.)/g, (_, letter: string) => letter.toUpperCase())
  );
}
