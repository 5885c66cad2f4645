/**
 * The broad phase is the only cache, and differs from machine to machine with what each has rolled
 * back. These compare it with what the block alone gives.
 *
 * @module
 */
import { invariant } from "../../state/invariant.ts";
import { FAR, MAX_SHAPES } from "../storage/limits.ts";
import type { Scene } from "../storage/scene.ts";
import { BODY, BODY_IS, SHAPE } from "../storage/tables.ts";
import { AABB, aabbsOverlap, computeAabb } from "./aabb.ts";
import { HULL, hullAt, loadWorldHull, VERTEX } from "./hull.ts";
import { PROXY, PROXY_IS } from "./proxy.ts";

/** A call looks at about this many shapes, so that a large world stays quick. They take turns. */
const SAMPLE = 16;
let proxyTurn = 0, pairTurn = 0;

const hull = new Float64Array(HULL.STRIDE), box = new Int32Array(AABB.STRIDE);

/** Asserts that, just after a refresh, the proxies are those of the block's shapes. */
export function assertProxies(scene: Scene): void {
  const { words, shapes, broadPhase: { hulls, proxies } } = scene;
  const stride = (shapes.length / SAMPLE | 0) + 1;
  proxyTurn = (proxyTurn + 1) % MAX_SHAPES;
  for (let i = proxyTurn % stride; i < shapes.length; i += stride) {
    const shape = shapes.at(i), proxy = i * PROXY.STRIDE;
    if (words[shape + SHAPE.HANDLE] === 0) {
      invariant(proxies[proxy + AABB.LEFT] === FAR, "a shape that is gone has no AABB");
      continue;
    }
    const body = scene.bodyOf(shape), awake = (words[body + BODY.FLAGS] & BODY_IS.AWAKE) !== 0;
    const inactive = (proxies[proxy + PROXY.FLAGS] & PROXY_IS.INACTIVE) !== 0;
    invariant(awake !== inactive, "a proxy is active while its body is awake");
    loadWorldHull(hull, 0, words, shape, body);
    // A circle's one vertex has no normal.
    const end = hull[HULL.END] | 0, circle = end === HULL.VERTICES + VERTEX.STRIDE;
    for (let at = 0; at < (circle ? HULL.VERTICES + VERTEX.NORMAL_X : end); at++) {
      invariant(hulls[hullAt(i) + at] === hull[at], "a cached hull is where the block has it");
    }
    computeAabb(box, 0, hull, 0, proxies[proxy + PROXY.MARGIN]);
    for (let at = 0; at < AABB.STRIDE; at++) {
      invariant(proxies[proxy + at] === box[at], "a tight AABB is that of its hull");
    }
  }
}

/** Asserts that the `end` words that `findPairs` filled are what testing every pair would give. */
export function assertPairs(scene: Scene, end: number, includeAsleep: boolean): void {
  const { shapes: { length }, broadPhase: { pairs, proxies } } = scene;
  const skip = includeAsleep ? PROXY_IS.STATIC : PROXY_IS.INACTIVE;
  const stride = (length / SAMPLE | 0) + 1, rule = "the pairs are those whose AABBs overlap";
  pairTurn = (pairTurn + 1) % MAX_SHAPES;
  for (let a = pairTurn % stride, at = 0; a < length; a += stride) {
    while (at < end && pairs[at] < a) at += 2;
    const proxyA = a * PROXY.STRIDE, flags = proxies[proxyA + PROXY.FLAGS] & skip;
    for (let b = 0, proxyB = 0; b < a; b++, proxyB += PROXY.STRIDE) {
      if (flags & proxies[proxyB + PROXY.FLAGS]) continue;
      if (!aabbsOverlap(proxies, proxyA, proxies, proxyB)) continue;
      invariant(at < end && pairs[at] === a && pairs[at + 1] === b, rule);
      at += 2;
    }
    invariant(at === end || pairs[at] > a, rule);
  }
}
