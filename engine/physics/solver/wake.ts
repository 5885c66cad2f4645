/**
 * Wakes sleeping islands.
 *
 * @module
 */
import { AABB, computeAabb } from "../collision/aabb.ts";
import { hullAt } from "../collision/hull.ts";
import { PROXY, proxyAt } from "../collision/proxy.ts";
import { SPECULATIVE_DISTANCE } from "../storage/limits.ts";
import type { Scene } from "../storage/scene.ts";
import { BODY, BODY_IS, HEADER, isAsleep, JOINT, NONE, SHAPE } from "../storage/tables.ts";

const box = new Int32Array(AABB.STRIDE);

/** Wakes the body at an address with its island, or restarts its count toward sleep. */
export function wake(scene: Scene, body: number): void {
  const words = scene.words;
  const flags = words[body + BODY.FLAGS];
  if ((flags & BODY_IS.MOVABLE) === 0 || flags & BODY_IS.DISABLED) return;
  scene.bodies.touch(body);
  let row = body;
  while ((words[row + BODY.FLAGS] & BODY_IS.AWAKE) === 0) {
    const next = words[row + BODY.NEXT_IN_ISLAND];
    scene.bodies.touch(row);
    words[row + BODY.FLAGS] |= BODY_IS.AWAKE;
    words[row + BODY.SLEEP_STEPS] = 0;
    row = scene.bodies.at(next);
  }
  words[body + BODY.SLEEP_STEPS] = 0;
}

/**
 * Wakes whatever a change to the body at an address could set moving. If the change moves it, call
 * this both before and after.
 */
export function wakeAffected(scene: Scene, body: number): void {
  const { words, shapes, bodies } = scene, index = bodies.indexAt(body);
  scene.markEdited();
  wake(scene, body);
  if (!mayHaveSleepersOn(scene, body)) return;
  for (let i = words[body + BODY.FIRST_SHAPE]; i !== NONE; i = words[shapes.at(i) + SHAPE.NEXT]) {
    wakeNear(scene, i);
  }
  for (let row = scene.firstJointOf(body); row !== NONE; row = scene.nextJointOf(body, row)) {
    wake(scene, bodies.at(words[row + JOINT.BODY_A] + words[row + JOINT.BODY_B] - index));
  }
}

/** The same for a change to the shape at an address, which leaves the rest of a level asleep. */
export function wakeAffectedByShape(scene: Scene, shape: number): void {
  const body = scene.bodyOf(shape);
  scene.markEdited();
  wake(scene, body);
  if (mayHaveSleepersOn(scene, body)) wakeNear(scene, scene.shapes.indexAt(shape));
}

/** What leans on a dynamic body is in its island. What leans on any other must be looked for. */
function mayHaveSleepersOn({ words, layout }: Scene, body: number): boolean {
  return (words[body + BODY.FLAGS] & BODY_IS.DYNAMIC) === 0 &&
    words[layout.header.base + HEADER.HAS_SLEPT] !== 0;
}

function wakeNear(scene: Scene, index: number): void {
  const { words, bodies, broadPhase } = scene, { hulls, proxies, grid } = broadPhase;
  broadPhase.refresh();
  if (proxies[proxyAt(index) + PROXY.FLAGS] === 0) return;
  computeAabb(box, 0, hulls, hullAt(index), 2 * SPECULATIVE_DISTANCE);
  for (let i = broadPhase.query(box) - 1; i >= 0; i--) {
    const other = bodies.at(proxies[proxyAt(grid.found[i]) + PROXY.BODY]);
    if (isAsleep(words[other + BODY.FLAGS])) wake(scene, other);
  }
}
