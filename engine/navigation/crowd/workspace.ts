/**
 * The scratch of a step, in metres and seconds. All worlds share it, and nothing in it outlasts a
 * step. Each agent has a mover here, in the grid's order, so that neighbours lie close in memory.
 *
 * @module
 */

/** How an agent meets others in this step. */
export const STANCE = {
  /** It stands, and makes way. */
  IDLE: 0,
  WALKING: 1,
  /** A stick moves it, and it avoids nothing by itself. */
  STEERED: 2,
  /** It stands, and must be walked round. */
  FIRM: 3,
  STATIC: 4,
  /** The game is pushing it, through other agents. */
  PUSHED: 5,
} as const;

export const MOVER = {
  X: 0,
  Y: 1,
  RADIUS: 2,
  SPEED: 3,
  STANCE: 4,
  /** The direction in which it would go if it were alone, or zero. */
  HEADING_X: 5,
  HEADING_Y: 6,
  /** The speed at which it would, and how far before it turns or stops. */
  PACE: 7,
  LEG: 8,
  /** Its velocity in the last step. */
  OLD_X: 9,
  OLD_Y: 10,
  /** Its velocity in this step, so far. */
  VELOCITY_X: 11,
  VELOCITY_Y: 12,
  /** What a pass of the solver adds to that. */
  CHANGE_X: 13,
  CHANGE_Y: 14,
  /** After the solver, the same two are where it ends. */
  END_X: 13,
  END_Y: 14,
  /** How far it is from its goal, or from having its target in range, in a straight line. */
  REMAINING: 15,
  STRIDE: 16,
} as const;

export const MEETS = {
  NOTHING: 0,
  /** An agent that rests there. */
  GATHERING: 1,
  /** Something that covers it, and will not make way. */
  COVER: 2,
} as const;

/** A mover's integers. */
export const LINK = {
  /** The address of its agent. */
  ROW: 0,
  /** The index of its surface. */
  SIZE: 1,
  /** The address after its last contact. Its first follows the previous mover's last. */
  CONTACTS_END: 2,
  /** What it has met at its goal: a `MEETS`. */
  MEETS: 3,
  /** Its agent's `side`. */
  SIDE: 4,
  /** The cell of the mesh that it starts in, or -1. */
  CELL: 5,
  /** Its agent's `stuckTicks`. */
  STUCK_TICKS: 6,
  STRIDE: 7,
} as const;

/** One side of a contact: (own velocity - other's) · normal may not exceed the limit. */
export const CONTACT = {
  /** The address of the other mover, or -1 for a shape, whose velocity is in the limit. */
  OTHER: 0,
  /** Toward the other. */
  NORMAL_X: 1,
  NORMAL_Y: 2,
  LIMIT: 3,
  /** How much of any excess this side gives up. */
  SHARE: 4,
  STRIDE: 5,
} as const;

/** An agent heeds only the nearest agents and shapes, which bounds the work in any crush. */
export const MAX_NEIGHBOURS = 10, MAX_SHAPES = 6;

const FIRST_CAPACITY = 64, CONTACT_ROOM = (MAX_NEIGHBOURS + MAX_SHAPES) * CONTACT.STRIDE;

class Workspace {
  movers = new Float64Array(FIRST_CAPACITY * MOVER.STRIDE);
  links = new Int32Array(FIRST_CAPACITY * LINK.STRIDE);
  contacts = new Float64Array(FIRST_CAPACITY * CONTACT_ROOM);

  /** Grows to the greatest capacity that any game declares. */
  reserve(capacity: number): void {
    if (this.links.length >= capacity * LINK.STRIDE) return;
    this.movers = new Float64Array(capacity * MOVER.STRIDE);
    this.links = new Int32Array(capacity * LINK.STRIDE);
    this.contacts = new Float64Array(capacity * CONTACT_ROOM);
  }
}

export const work: Workspace = new Workspace();
