import { assertEquals, assertThrows } from "@std/assert";
import { HULL, hullAt } from "../../engine/physics/collision/hull.ts";
import { PROXY, PROXY_IS, proxyAt } from "../../engine/physics/collision/proxy.ts";
import { sceneOf } from "../../engine/physics/physics.ts";
import { assertWorkspace } from "../../engine/physics/solver/invariants.ts";
import { MOTION, STATIC_MOTION, workspace } from "../../engine/physics/solver/workspace.ts";
import * as tables from "../../engine/physics/storage/tables.ts";
import { InvariantError, withInvariants } from "../../engine/state/invariant.ts";
import { createPlayground, playTick } from "../../tools/determinism/playground.ts";
import { box, circle, Lab } from "./lab.ts";

const { BODY, CONTACT, HEADER, JOINT, NONE, POOL_HEADER, SHAPE } = tables;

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
  "a sleeping island holds only sleeping bodies": ({ words, bodies }) =>
    words[bodies.at(1) + BODY.NEXT_IN_ISLAND] = 4,
  "every sleeping island is a ring": ({ words, bodies }) =>
    words[bodies.at(2) + BODY.NEXT_IN_ISLAND] = 2,
  "a joint's bodies exist": ({ words, joints }) => words[joints.at(0) + JOINT.BODY_B] = 3,
  "contacts are sorted, with no pair twice": ({ contactWords }) =>
    contactWords.copyWithin(CONTACT.STRIDE, 0, CONTACT.STRIDE),
  // A write that the cache is not told of.
  "a cached hull is where the block has it": ({ words, bodies }) => words[bodies.at(1) + BODY.X]++,
  "a tight AABB is that of its hull": ({ cache }) => cache.proxies[proxyAt(1) + PROXY.BOUNDS]++,
  "only a shape in play has a proxy": ({ cache }) =>
    cache.proxies[proxyAt(3) + PROXY.FLAGS] = PROXY_IS.PRESENT,
  "the cache knows who is awake": ({ cache }) => cache.awake[0] |= 1 << 1,
  "the pairs are those whose reaches overlap": ({ lab, cache }) => {
    lab.add(box(1), [-9, 0.5]);
    cache.fatBoxes.findPairs = () => 0;
  },
  "a motion is finite": ({ layout }) => layout.gravityY = NaN,
};

for (const [rule, breach] of Object.entries(BREACHES)) {
  Deno.test(`a step notices unless ${rule}`, () => {
    const world = withInvariants(true, healthy), step = () => world.lab.physics.step();
    world.cache.refresh();
    breach(world);
    assertThrows(() => withInvariants(true, step), InvariantError, rule);
  });
}

// A step clears that motion first, so the breach has to come after it.
Deno.test("the workspace's check notices unless what is static stays at rest", () => {
  healthy();
  assertWorkspace();
  workspace.motions[STATIC_MOTION + MOTION.DELTA_X] = 1;
  assertThrows(assertWorkspace, InvariantError, "what is static stays at rest");
});

Deno.test("a hash and a save notice unless a row that changes is stamped", () => {
  for (const call of ["hash", "save"]) {
    const lab = new Lab({ bodies: 1024 }), { physics } = lab, { words, bodies } = sceneOf(physics);
    for (let i = 0; i < 1000; i++) lab.fix(box(1), [i, 0]);
    const saved = physics.save(), check = () => withInvariants(true, () => physics[call](saved));
    check();
    words[bodies.at(500) + BODY.USER]++;
    assertThrows(check, InvariantError, "a row that changes is stamped");
  }
});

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
