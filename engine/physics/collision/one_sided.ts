/**
 * Shapes that are solid from one side only: the edges of chains, and one-way platforms.
 *
 * @module
 */
import { SPECULATIVE_DISTANCE } from "../storage/limits.ts";
import { Q30 } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { BODY, COSINE_ONE, SHAPE, SHAPE_IS } from "../storage/tables.ts";
import { collide, collideWithFace } from "./collide.ts";
import { HULL, hullAt, VERTEX } from "./hull.ts";
import type { Manifold } from "./manifold.ts";

const { X, Y, NORMAL_X, NORMAL_Y } = VERTEX;
/** A chain's open side is that of its second face, which runs from its second end to its first. */
const FRONT = HULL.VERTICES + VERTEX.STRIDE;
const COSINE_TOLERANCE = 1 / COSINE_ONE;

/** Whether `edge` belongs to a chain, and the centroid of `other` is on its closed side. */
export function isBehind(hulls: Float64Array, edge: number, other: number): boolean {
  if (hulls[edge + HULL.ONE_SIDED] === 0) return false;
  const front = edge + FRONT;
  return hulls[front + NORMAL_X] * (hulls[other + HULL.CENTROID_X] - hulls[front + X]) +
      hulls[front + NORMAL_Y] * (hulls[other + HULL.CENTROID_Y] - hulls[front + Y]) < 0;
}

/**
 * Collides a chain's edge with a hull, with no ghost collisions at its ends. A normal may lean
 * toward an end only as far as the chain turns there. Past that, the next edge has the contact, or
 * there is no vertex to meet at all.
 */
export function collideChainEdge(
  manifold: Manifold,
  hulls: Float64Array,
  edge: number,
  other: number,
  margin: number,
): void {
  manifold.count = 0;
  if (isBehind(hulls, edge, other)) return;
  collide(manifold, hulls, edge, other, margin);
  if (manifold.separation > margin) return;
  const front = edge + FRONT, nx = hulls[front + NORMAL_X], ny = hulls[front + NORMAL_Y];
  const cosine = nx * manifold.normalX + ny * manifold.normalY;
  const towardSecondEnd = ny * manifold.normalX - nx * manifold.normalY > 0;
  const adjacentCosine =
    hulls[edge + (towardSecondEnd ? HULL.ADJACENT_COS_2 : HULL.ADJACENT_COS_1)];
  if (adjacentCosine === 1) collideWithFace(manifold, hulls, edge, front, other, margin);
  else if (cosine >= adjacentCosine - COSINE_TOLERANCE) return;
  // Sunk this deep, a hull's shortest way out may suit neither edge, and it would fall through.
  else if (manifold.separation < -SPECULATIVE_DISTANCE && isOver(hulls, edge, other)) {
    collideWithFace(manifold, hulls, edge, front, other, margin);
  } else manifold.count = 0;
}

/** Whether the centroid of `other` lies between the ends of an edge. */
function isOver(hulls: Float64Array, edge: number, other: number): boolean {
  const from = edge + HULL.VERTICES, to = edge + FRONT;
  const dx = hulls[to + X] - hulls[from + X], dy = hulls[to + Y] - hulls[from + Y];
  const along = dx * (hulls[other + HULL.CENTROID_X] - hulls[from + X]) +
    dy * (hulls[other + HULL.CENTROID_Y] - hulls[from + Y]);
  return along >= 0 && along <= dx * dx + dy * dy;
}

/** Whether the shape at an address is a one-way platform. */
export function isOneWay(words: Int32Array, shape: number): boolean {
  return (words[shape + SHAPE.FLAGS] & SHAPE_IS.ONE_WAY) !== 0;
}

/** Whether the manifold's normal, times `sign`, is within 60° of up for a platform's body. */
export function isOnTop(manifold: Manifold, scene: Scene, platform: number, sign: number): boolean {
  const words = scene.words, body = scene.bodyOf(platform);
  const up = manifold.normalY * words[body + BODY.COS] - manifold.normalX * words[body + BODY.SIN];
  return sign * up > Q30 / 2;
}

/** Whether all of a hull is above the one-way platform with an index, or sunk in it by a little. */
export function isAbove(
  scene: Scene,
  hulls: Float64Array,
  hull: number,
  platform: number,
): boolean {
  const words = scene.words, body = scene.bodyOf(scene.shapes.at(platform));
  const upX = -words[body + BODY.SIN] / Q30, upY = words[body + BODY.COS] / Q30;
  const top = hullAt(platform),
    gap = hulls[hull + HULL.RADIUS] + hulls[top + HULL.RADIUS] - SPECULATIVE_DISTANCE;
  for (let p = hull + HULL.VERTICES; p < hull + hulls[hull + HULL.END]; p += VERTEX.STRIDE) {
    for (let q = top + HULL.VERTICES; q < top + hulls[top + HULL.END]; q += VERTEX.STRIDE) {
      if (upX * (hulls[p + X] - hulls[q + X]) + upY * (hulls[p + Y] - hulls[q + Y]) < gap) {
        return false;
      }
    }
  }
  return true;
}

/** Whether a one-way platform holds the other shape: from above, and not from partway through. */
export function isSupported(
  manifold: Manifold,
  scene: Scene,
  shapeA: number,
  shapeB: number,
  hadContact: boolean,
): boolean {
  if (!hadContact && manifold.separation < -SPECULATIVE_DISTANCE) return false;
  return (!isOneWay(scene.words, shapeA) || isOnTop(manifold, scene, shapeA, 1)) &&
    (!isOneWay(scene.words, shapeB) || isOnTop(manifold, scene, shapeB, -1));
}
