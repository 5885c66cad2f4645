/**
 * The way round what will not make way: agents that stand firm, and the physics' shapes. Each hides
 * a cone of directions. A walker turns to the edge of the cones that overlap its heading, and keeps
 * to that side until its heading is free, which takes it along a whole rank of them.
 *
 * @module
 */
import type { Surface } from "../surface.ts";
import { MAX_NEIGHBOURS, MAX_SHAPES, MOVER, work } from "./workspace.ts";

/** The unit vectors along a cone's edges. It spans at most half a turn. */
const RIGHT = 0, LEFT = 2, STRIDE = 4;
/** The cosine of the widest turn: 150°. */
const WIDEST_TURN = -0.87;
/** A direction this near to a cone's edge is outside it. */
const GRAZE = 1e-9;
/** A walker passes with this much of its radius to spare. */
export const BERTH = 0.1;

export class Detour {
  /** The argument of `cover`: a disc, from the walker's centre. As parameters they would be boxed. */
  discX = 0;
  discY = 0;
  discRadius = 0;
  /** The direction that `choose` found. */
  x = 0;
  y = 0;
  #count = 0;
  readonly cones = new Float64Array((MAX_NEIGHBOURS + MAX_SHAPES) * STRIDE);

  clear(): void {
    this.#count = 0;
  }

  /** Begins a cone that hides the disc from a mover, or widens the last one to. */
  cover(mover: number, begins: boolean): void {
    const { cones, discX, discY } = this, distance = Math.sqrt(discX * discX + discY * discY);
    const at = (begins ? this.#count++ : this.#count - 1) * STRIDE;
    const x = distance > 0 ? discX / distance : 1, y = distance > 0 ? discY / distance : 0;
    const radius = this.discRadius + (1 + BERTH) * work.movers[mover + MOVER.RADIUS];
    const sin = radius < distance ? radius / distance : 1, cos = Math.sqrt(1 - sin * sin);
    const leftX = x * cos - y * sin, leftY = y * cos + x * sin;
    const rightX = x * cos + y * sin, rightY = y * cos - x * sin;
    if (begins || cones[at + LEFT] * leftY > cones[at + LEFT + 1] * leftX) {
      cones[at + LEFT] = leftX;
      cones[at + LEFT + 1] = leftY;
    }
    if (begins || cones[at + RIGHT] * rightY < cones[at + RIGHT + 1] * rightX) {
      cones[at + RIGHT] = rightX;
      cones[at + RIGHT + 1] = rightY;
    }
  }

  /** Whether the disc keeps a mover from the end of its leg. */
  coversEnd(mover: number): boolean {
    const { movers } = work, leg = movers[mover + MOVER.LEG];
    const x = movers[mover + MOVER.HEADING_X] * leg - this.discX;
    const y = movers[mover + MOVER.HEADING_Y] * leg - this.discY;
    return Math.sqrt(x * x + y * y) < this.discRadius + (1 + BERTH) * movers[mover + MOVER.RADIUS];
  }

  /** Finds a mover's direction, and returns its side: 0 if its heading is free, else ±1. */
  choose(mover: number, lastSide: number, surface: Surface): number {
    const { movers } = work;
    const x = this.x = movers[mover + MOVER.HEADING_X],
      y = this.y = movers[mover + MOVER.HEADING_Y];
    if (this.#blocking() < 0) return 0;
    let side = lastSide;
    if (side === 0) {
      this.#turn(mover, 1);
      const left = this.x * x + this.y * y;
      this.#turn(mover, -1);
      side = left > this.x * x + this.y * y ? 1 : -1;
    }
    if (this.#turn(mover, side) && this.#hasRoom(mover, surface)) return side;
    if (this.#turn(mover, -side) && this.#hasRoom(mover, surface)) return -side;
    this.x = x;
    this.y = y;
    return side;
  }

  /** Turns from the heading, cone by cone. Returns whether it came to a free direction. */
  #turn(mover: number, side: number): boolean {
    const { movers } = work, { cones } = this, edge = side > 0 ? LEFT : RIGHT;
    const x = this.x = movers[mover + MOVER.HEADING_X],
      y = this.y = movers[mover + MOVER.HEADING_Y];
    for (let turns = 0; turns <= this.#count; turns++) {
      const at = this.#blocking();
      if (at < 0) return true;
      this.x = cones[at + edge];
      this.y = cones[at + edge + 1];
      if (this.x * x + this.y * y < WIDEST_TURN || side * (x * this.y - y * this.x) < 0) break;
    }
    this.x = -x;
    this.y = -y;
    return false;
  }

  /** The address of a cone that holds the direction, or -1. */
  #blocking(): number {
    const { cones, x, y } = this;
    for (let at = 0; at < this.#count * STRIDE; at += STRIDE) {
      const pastRight = cones[at + RIGHT] * y - cones[at + RIGHT + 1] * x;
      if (pastRight > GRAZE && x * cones[at + LEFT + 1] - y * cones[at + LEFT] > GRAZE) return at;
    }
    return -1;
  }

  #hasRoom(mover: number, surface: Surface): boolean {
    const { movers } = work, x = movers[mover + MOVER.X], y = movers[mover + MOVER.Y];
    const reach = movers[mover + MOVER.RADIUS];
    return surface.isClear(x, y, x + this.x * reach, y + this.y * reach);
  }
}
