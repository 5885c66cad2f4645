/**
 * The broad phase is the only cache, and differs from machine to machine with what each has rolled
 * back. These compare it with what the block alone gives.
 *
 * @module
 */
import { invariant } from "../../state/invariant.ts";
import { MAX_SHAPES } from "../storage/limits.ts";
import type { Scene } from "../storage/scene.ts";
import { BODY, BODY_IS, SHAPE, SHAPE_IS } from "../storage/tables.ts";
import { AABB, aabbsOverlap, computeAabb } from "./aabb.ts";
import { HULL, hullAt, isCircle, loadWorldHull, VERTEX } from "./hull.ts";
import { PROXY, PROXY_IS, proxyAt } from "./proxy.ts";

/** A call looks at about this many shapes, so that a large world stays quick. They take turns. */
const SAMPLE = 16;
let proxyTurn = 0, pairTurn = 0;

const hull = new Float64Array(HULL.STRIDE), box = new Int32Array(AABB.STRIDE);

/** Asserts that, just after a refresh, the proxies are those of the block's shapes. */
export function assertProxies(scene: Scene): void {
  const { words, shapes, broadPhase: { hulls, proxies, awake } } = scene;
  const stride = (shapes.length / SAMPLE | 0) + 1;
  proxyTurn = (proxyTurn + 1) % MAX_SHAPES;
  for (let i = proxyTurn % stride; i < shapes.length; i += stride) {
    const shape = shapes.at(i), body = scene.bodyOf(shape), index = words[shape + SHAPE.BODY];
    const isPresent = words[shape + SHAPE.HANDLE] !== 0 &&
      (words[shape + SHAPE.FLAGS] & SHAPE_IS.DISABLED |
          words[body + BODY.FLAGS] & BODY_IS.DISABLED) === 0;
    invariant(
      isPresent === (proxies[proxyAt(i) + PROXY.FLAGS] !== 0),
      "only a shape in play has a proxy",
    );
    if (!isPresent) continue;
    const isAwake = (words[body + BODY.FLAGS] & BODY_IS.AWAKE) !== 0;
    invariant(isAwake === ((awake[index >> 5] >> index & 1) !== 0), "the cache knows who is awake");
    loadWorldHull(hull, 0, words, shape, body);
    // A circle's one vertex has no normal.
    for (
      let at = 0;
      at < (isCircle(hull, 0) ? HULL.VERTICES + VERTEX.NORMAL_X : hull[HULL.END]);
      at++
    ) {
      invariant(hulls[hullAt(i) + at] === hull[at], "a cached hull is where the block has it");
    }
    computeAabb(box, 0, hull, 0, 1);
    for (let at = 0; at < AABB.STRIDE; at++) {
      invariant(
        proxies[proxyAt(i) + PROXY.BOUNDS + at] === box[at],
        "a tight AABB is that of its hull",
      );
    }
  }
}

/** Asserts that the `end` words that `findPairs` filled are what testing every pair would give. */
export function assertPairs(scene: Scene, end: number): void {
  const { shapes: { length }, broadPhase: { fatBoxes: { pairs }, proxies } } = scene;
  const stride = (length / SAMPLE | 0) + 1, rule = "the pairs are those whose reaches overlap";
  pairTurn = (pairTurn + 1) % MAX_SHAPES;
  for (let a = pairTurn % stride, at = 0; a < length; a += stride) {
    while (at < end && pairs[at] < a) at += 2;
    const flagsA = proxies[proxyAt(a) + PROXY.FLAGS];
    for (let b = 0; b < a && flagsA !== 0; b++) {
      const flagsB = proxies[proxyAt(b) + PROXY.FLAGS];
      if (flagsB === 0 || ((flagsA | flagsB) & PROXY_IS.MOVING) === 0) continue;
      if (!aabbsOverlap(proxies, proxyAt(a), proxies, proxyAt(b))) continue;
      invariant(at < end && pairs[at] === a && pairs[at + 1] === b, rule);
      at += 2;
    }
    invariant(at === end || pairs[at] > a, rule);
  }
}
