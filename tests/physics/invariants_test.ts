import { assertEquals, assertThrows } from "@std/assert";
import { HULL, hullAt } from "../../engine/physics/collision/hull.ts";
import { PROXY, PROXY_IS } from "../../engine/physics/collision/proxy.ts";
import { sceneOf } from "../../engine/physics/physics.ts";
import { MOTION, STATIC_MOTION, workspace } from "../../engine/physics/solver/workspace.ts";
import * as tables from "../../engine/physics/storage/tables.ts";
import { InvariantError, withInvariants } from "../../engine/state/invariant.ts";
import { createPlayground, playTick } from "../../tools/determinism/playground.ts";
import { box, circle, Lab } from "./lab.ts";

const { ACTIVITY, BODY, CONTACT, HEADER, JOINT, NONE, POOL_HEADER, SHAPE } = tables;

/** By index: a floor, a stack of two asleep, a free row, and a ball that swings on a hinge. */
function healthy() {
  const lab = new Lab(), floor = lab.floor();
  lab.add(box(1), [0, 0.5]);
  lab.add(box(1), [0, 1.5]);
  const doomed = lab.add(box(1), [-9, 0.5]), ball = lab.add(circle(0.5), [9, 5]);
  lab.join("revolute", floor, ball, { anchor: [7, 5] });
  lab.bodies.destroy(doomed);
  lab.run(2);
  const scene = sceneOf(lab.physics);
  return { ...scene, scene, lab, header: scene.layout.header.base, cache: scene.broadPhase };
}

const BODY_POOL = HEADER.STRIDE;

const BREACHES = {
  "the size is the number of rows in use": ({ words, header }) =>
    words[header + BODY_POOL + POOL_HEADER.LIVE]++,
  "no row below firstFree is free": ({ words, header }) =>
    words[header + BODY_POOL + POOL_HEADER.FIRST_FREE]++,
  "the last row is in use": ({ words, layout }) => words[layout.bodies.countAt]++,
  "a handle names its own row": ({ words, shapes }) => words[shapes.at(1)]++,
  "a free row is zeros": ({ words, bodies }) => words[bodies.at(3) + BODY.USER] = 1,
  "a body lists its own shapes, once each": ({ words, shapes }) =>
    words[shapes.at(1) + SHAPE.NEXT] = 1,
  "every shape is on a body": ({ words, bodies }) => words[bodies.at(1) + BODY.FIRST_SHAPE] = NONE,
  "every polygon's row belongs to one shape": ({ polygons }) => polygons.add(),
  "a world with an awake body takes steps": ({ words, header }) =>
    words[header + HEADER.ACTIVITY] = ACTIVITY.ASLEEP,
  "a sleeping island holds only sleeping bodies": ({ words, bodies }) =>
    words[bodies.at(1) + BODY.NEXT_IN_ISLAND] = 4,
  "every sleeping island is a ring": ({ words, bodies }) =>
    words[bodies.at(2) + BODY.NEXT_IN_ISLAND] = 2,
  "a joint's bodies exist": ({ words, joints }) => words[joints.at(0) + JOINT.BODY_B] = 3,
  "contacts are sorted, with no pair twice": ({ contactWords }) =>
    contactWords.copyWithin(CONTACT.STRIDE, 0, CONTACT.STRIDE),
  // A restore that the cache is not told of.
  "a cached hull is where the block has it": ({ lab, block, bodies }) => {
    const saved = lab.physics.save();
    saved.words[bodies.at(1) + BODY.X]++;
    lab.physics.restore(saved);
    block.restores--;
  },
  "a tight AABB is that of its hull": ({ cache }) => cache.proxies[PROXY.STRIDE]++,
  "a shape that is gone has no AABB": ({ cache }) => cache.proxies[3 * PROXY.STRIDE] = 0,
  "a proxy is active while its body is awake": ({ cache }) =>
    cache.proxies[4 * PROXY.STRIDE + PROXY.FLAGS] = PROXY_IS.INACTIVE | PROXY_IS.STATIC,
  "the pairs are those whose AABBs overlap": ({ cache, scene }) => {
    cache.proxies[PROXY.STRIDE + PROXY.CANDIDATES] = NONE;
    scene.raiseActivity(ACTIVITY.STATIC_CHANGED);
  },
  "the static motion is at rest": () => workspace.motions[STATIC_MOTION + MOTION.DELTA_X] = 1,
  // Damping of -1 / h divides by zero.
  "a motion is finite": ({ lab, words, bodies }) => {
    lab.add(circle(1), [-9, 9]);
    words[bodies.at(3) + BODY.LINEAR_DAMPING] = -240 * 65536;
  },
};

for (const [rule, breach] of Object.entries(BREACHES)) {
  Deno.test(`a step notices unless ${rule}`, () => {
    const world = withInvariants(true, healthy), step = () => world.lab.physics.step();
    try {
      breach(world);
      assertThrows(() => withInvariants(true, step), InvariantError, rule);
    } finally {
      workspace.motions.fill(0, STATIC_MOTION, STATIC_MOTION + MOTION.STRIDE);
    }
  });
}

Deno.test("every shape of a large world has its turn to be checked", () => {
  for (const index of [0, 57, 58, 199]) {
    const lab = new Lab({ bodies: 256 });
    for (let i = 0; i < 200; i++) lab.fix(box(1), [2 * i, 0]);
    lab.add(circle(1), [0, -9]);
    lab.physics.step();
    sceneOf(lab.physics).broadPhase.hulls[hullAt(index) + HULL.RADIUS]++;
    assertThrows(() => withInvariants(true, () => lab.run(0.25)), InvariantError, "cached hull");
  }
});

Deno.test("checking the invariants changes no result", () => {
  const [on, off] = [true, false].map((enabled) =>
    withInvariants(enabled, () => {
      const physics = createPlayground(6);
      return Array.from({ length: 200 }, (_, tick) => playTick(physics, 6, tick));
    })
  );
  assertEquals(on, off);
});
