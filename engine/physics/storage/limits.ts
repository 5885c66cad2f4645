/**
 * The engine's range and its tolerances, in Q16.
 *
 * @module
 */
import { UNIT } from "./numbers.ts";

/** How far from the origin something may be placed. */
export const MAX_POSITION = 2048 * UNIT;
/** A body that strays this far goes no further. */
export const WORLD_EDGE = 4096 * UNIT;
/** Beyond everything, yet a small integer to every engine, and twice it fits 32 bits. */
export const FAR = (1 << 30) - 1;
/**
 * The least width of a shape, and length of an edge: 0.05 m, less 7 units that rounding may take.
 */
export const MIN_SIZE = Math.round(0.05 * UNIT) - 7;
/** How far a dynamic body's shapes may reach from its origin, along each axis. */
export const MAX_EXTENT = 64 * UNIT;
/** The fastest that a definition may be, along each axis. */
export const MAX_SPEED = 256 * UNIT;
/** Collisions can exceed that, up to this. */
export const SPEED_CAP = 512 * UNIT;
/** The fastest rotation of a body with corners: under an eighth of a turn in a step. */
export const ANGULAR_SPEED_CAP = 45 * UNIT;
/** The fastest rotation of a body that is `CENTERED_CIRCLE`. */
export const CIRCLE_ANGULAR_SPEED_CAP = 2048 * UNIT;
/** The most vertices of a polygon. */
export const MAX_VERTICES = 8;
/** The greatest capacities. */
export const MAX_BODIES = 32768, MAX_SHAPES = 65536, MAX_JOINTS = 8192, MAX_CONTACTS = 65536;

/** Shapes this close are touching: 2 mm. */
export const LINEAR_SLOP = UNIT >> 9;
/** Shapes this close have a speculative contact, ready for when they touch: 2 cm. */
export const SPECULATIVE_DISTANCE = 10 * LINEAR_SLOP;
