/**
 * When two moving hulls first meet, by conservative advancement: step on by as long as it would
 * take to close the present gap along the present normal, which can never be too far.
 *
 * @module
 */
import { moveHull, reachOf, SPARE_A, SPARE_B } from "./hull.ts";
import { collide, manifold, NO_POINTS } from "./manifold.ts";
import { FINE, Pose, UNIT, whole } from "../storage/numbers.ts";

/** The time at the end of a path. Times are whole numbers from 0 to this. */
export const PATH_END = 1 << 28;
/** The time of an impact that does not happen. */
export const NEVER = PATH_END + 1;

const MAX_ADVANCES = 32;

/** A steady movement: a shift, and a fine turn about a pivot that goes with it. */
export class Path {
  dx = 0;
  dy = 0;
  turn = 0;
  pivotX = 0;
  pivotY = 0;

  /** How far the turn can carry a corner of a hull. */
  swing(hulls: Float64Array, hull: number): number {
    if (this.turn === 0) return 0;
    const reach = reachOf(hulls, hull, this.pivotX, this.pivotY);
    return Math.min(Math.abs(this.turn) * reach * (1 / (UNIT * FINE)), PATH_END) | 0;
  }

  /** Returns where a hull is at `time`: itself if the path is still, or else a copy at `spare`. */
  carry(hulls: Float64Array, hull: number, time: number, spare: number): number {
    const { dx, dy, turn, pivotX, pivotY } = this, part = time * (1 / PATH_END);
    if (dx === 0 && dy === 0 && turn === 0) return hull;
    pose.turnBy(whole(turn * part));
    pose.x = whole(pivotX + dx * part - (pose.cos * pivotX - pose.sin * pivotY));
    pose.y = whole(pivotY + dy * part - (pose.sin * pivotX + pose.cos * pivotY));
    moveHull(hulls, spare, hull, pose);
    return spare;
  }
}

const pose = new Pose();

/** The path of what does not move. */
export const STANDSTILL: Readonly<Path> = new Path();

/** Collides two hulls as they are at `time`. */
export function collideAt(
  hulls: Float64Array,
  a: number,
  pathA: Readonly<Path>,
  b: number,
  pathB: Readonly<Path>,
  time: number,
  margin: number,
): void {
  const movedA = pathA.carry(hulls, a, time, SPARE_A);
  collide(hulls, movedA, pathB.carry(hulls, b, time, SPARE_B), margin);
}

/**
 * The first time at which the gap is closing and is down to `target`, give or take `tolerance`.
 * The manifold must be that of the hulls at the start, and is left as that of the impact.
 */
export function timeOfImpact(
  hulls: Float64Array,
  a: number,
  pathA: Readonly<Path>,
  b: number,
  pathB: Readonly<Path>,
  target: number,
  tolerance: number,
): number {
  const swing = pathA.swing(hulls, a) + pathB.swing(hulls, b);
  const dx = pathA.dx - pathB.dx, dy = pathA.dy - pathB.dy;
  let time = 0;
  for (let i = 0; i < MAX_ADVANCES; i++) {
    const closing = whole(manifold.normalX * dx + manifold.normalY * dy) + swing;
    const room = manifold.gap - target;
    if (closing <= 0) return NEVER;
    if (room <= tolerance) break;
    const wait = room * PATH_END / closing;
    if (wait > PATH_END - time) return NEVER;
    time += wait | 0;
    collideAt(hulls, a, pathA, b, pathB, time, NO_POINTS);
  }
  return time;
}
