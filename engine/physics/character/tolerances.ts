/**
 * The distances that the mover works to, in Q16.
 *
 * @module
 */
import { LINEAR_SLOP, SPECULATIVE_DISTANCE } from "../storage/limits.ts";

/** A character keeps this far from everything: 1.5 mm, which events still count as touching. */
export const SKIN = 3 * LINEAR_SLOP / 4;
/** A gap within this of the skin is left alone, so that rounding never makes a character shiver. */
export const SKIN_TOLERANCE = SKIN / 8;
/** Surfaces that are level with each other to within this, 0.5 mm, are one surface. */
export const FLUSH = SKIN / 3;
/** Ground this far below still counts as underfoot. */
export const GROUND_DISTANCE = 4 * SKIN;
/** Feet that are deeper than this in a one-way platform, 1 cm, are on their way through it. */
export const ONE_WAY_DEPTH = SPECULATIVE_DISTANCE / 2;
/** A character that is left deeper than this in something is being crushed by it. */
export const CRUSH_DEPTH = LINEAR_SLOP;
