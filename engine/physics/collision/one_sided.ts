/**
 * Shapes that are solid from one side only: the edges of chains, and one-way platforms.
 *
 * @module
 */
import { CORNER, HULL } from "./hull.ts";
import { NEAR } from "../storage/limits.ts";
import { collide, collideWithFace, manifold } from "./manifold.ts";
import { Q30 } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { BODY, SHAPE, SHAPE_IS, TURN_ONE } from "../storage/tables.ts";

const { X, Y, NORMAL_X, NORMAL_Y } = CORNER;
/** A chain's open side is that of its second face, which runs from its second end to its first. */
const FRONT = HULL.FIRST + CORNER.STRIDE;
const COSINE_TOLERANCE = 1 / TURN_ONE;

/** Whether `edge` belongs to a chain, and the middle of `other` is on its closed side. */
export function isBehind(hulls: Float64Array, edge: number, other: number): boolean {
  if (hulls[edge + HULL.SIDED] === 0) return false;
  const front = edge + FRONT;
  return hulls[front + NORMAL_X] * (hulls[other + HULL.MIDDLE_X] - hulls[front + X]) +
      hulls[front + NORMAL_Y] * (hulls[other + HULL.MIDDLE_Y] - hulls[front + Y]) < 0;
}

/**
 * Collides a chain's edge with a hull. A normal may lean toward an end only as far as the chain
 * turns there. Past that, the next edge has the contact, or there is no corner to meet at all.
 */
export function collideEdge(
  hulls: Float64Array,
  edge: number,
  other: number,
  margin: number,
): void {
  manifold.count = 0;
  if (isBehind(hulls, edge, other)) return;
  collide(hulls, edge, other, margin);
  if (manifold.gap > margin) return;
  const front = edge + FRONT, nx = hulls[front + NORMAL_X], ny = hulls[front + NORMAL_Y];
  const cosine = nx * manifold.normalX + ny * manifold.normalY;
  const towardSecondEnd = ny * manifold.normalX - nx * manifold.normalY > 0;
  const turn = hulls[edge + (towardSecondEnd ? HULL.TURN_2 : HULL.TURN_1)];
  if (turn === 1) collideWithFace(hulls, edge, front, other, margin);
  else if (cosine >= turn - COSINE_TOLERANCE) return;
  // Sunk this deep, a hull's shortest way out may suit neither edge, and it would fall through.
  else if (manifold.gap < -NEAR && isOver(hulls, edge, other)) {
    collideWithFace(hulls, edge, front, other, margin);
  } else manifold.count = 0;
}

/** Whether the middle of `other` lies between the ends of an edge. */
function isOver(hulls: Float64Array, edge: number, other: number): boolean {
  const from = edge + HULL.FIRST, to = edge + FRONT;
  const dx = hulls[to + X] - hulls[from + X], dy = hulls[to + Y] - hulls[from + Y];
  const along = dx * (hulls[other + HULL.MIDDLE_X] - hulls[from + X]) +
    dy * (hulls[other + HULL.MIDDLE_Y] - hulls[from + Y]);
  return along >= 0 && along <= dx * dx + dy * dy;
}

/** Whether the shape at an address is a one-way platform. */
export function isOneWay(words: Int32Array, shape: number): boolean {
  return (words[shape + SHAPE.FLAGS] & SHAPE_IS.ONE_WAY) !== 0;
}

/** Whether the manifold's normal, times `sign`, is within 60° of up for a platform's body. */
export function landsOn(scene: Scene, platform: number, sign: number): boolean {
  const words = scene.words, body = scene.bodyOf(platform);
  const up = manifold.normalY * words[body + BODY.COS] - manifold.normalX * words[body + BODY.SIN];
  return sign * up > Q30 / 2;
}

/** Whether a one-way platform holds the other shape: from above, and not from partway through. */
export function isHeldUp(scene: Scene, shapeA: number, shapeB: number, wasHeld: boolean): boolean {
  if (!wasHeld && manifold.gap < -NEAR) return false;
  return (!isOneWay(scene.words, shapeA) || landsOn(scene, shapeA, 1)) &&
    (!isOneWay(scene.words, shapeB) || landsOn(scene, shapeB, -1));
}
