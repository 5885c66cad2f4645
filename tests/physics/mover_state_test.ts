// What the mover keeps and what it costs: rollbacks, repeated calls, changes in play, and garbage.
import { assert, assertEquals, assertLessOrEqual, assertThrows } from "@std/assert";
import { allocatedBytes } from "../../bench/allocation.ts";
import { fixed, moveCharacter, vector } from "../../mod.ts";
import { box, capsule, inFixed, near, segment } from "./lab.ts";
import { FIGURES, SKIN, Stage } from "./mover_hero.ts";
import { LEVEL_KINDS, playLevel } from "./mover_levels.ts";

const BUSY = LEVEL_KINDS["platforms, characters and loose bodies"];

/** A busy level after a while, and a function that moves its characters with nothing kept outside. */
function busyLevel(seed) {
  const { physics, heroes } = playLevel(seed, BUSY, 3), velocity = vector();
  const options = { mass: fixed(20), pushForce: fixed(300) };
  function move(tick) {
    for (let i = 0; i < heroes.length; i++) {
      velocity.x = ((tick >> 4) + i & 2) === 0 ? 3 << 16 : -3 << 16;
      velocity.y = (tick + 7 * i) % 24 < 4 ? 6 << 16 : -3 << 16;
      moveCharacter(physics, heroes[i].body, velocity, options);
    }
  }
  return { physics, move };
}

Deno.test("all that the mover remembers is rolled back with the world", () => {
  for (let seed = 0; seed < 3; seed++) {
    const { physics, move } = busyLevel(seed), start = physics.save();
    const [first, second] = [0, 1].map(() => {
      physics.restore(start);
      return Array.from({ length: 100 }, (_, tick) => (move(tick), physics.step(), physics.hash()));
    });
    assertEquals(second, first);
  }
});

Deno.test("moving characters makes no garbage", () => {
  const { physics, move } = busyLevel(3), saves = [], deadline = performance.now() + 30_000;
  for (let tick = 0; tick < 100; tick++) {
    saves.push(physics.save());
    move(tick);
    physics.step();
  }
  function lap() {
    for (let tick = 0; tick < saves.length; tick++) {
      physics.restore(saves[tick]);
      move(tick);
    }
  }
  // A rare path may not be compiled yet. One object in each call would be 16 bytes or more.
  const allowance = 8 * saves.length * BUSY.count;
  let least = Infinity;
  while (least > allowance && performance.now() < deadline) {
    for (let i = 0; i < 10; i++) lap();
    least = Math.min(least, allocatedBytes(lap));
  }
  assertLessOrEqual(least, allowance);
});

Deno.test("of two calls in one tick the second counts, for a character and for its rider", () => {
  const stage = new Stage({ tickRate: 60, order: "backward" });
  stage.floor();
  const [carrier, rider] = [0, 1.8 + SKIN].map((y) => stage.enter("box", [0, y]));
  stage.play(0.1);
  rider.move();
  for (const run of [6, -3]) Object.assign(carrier, { run }).move();
  stage.physics.step();
  for (const { body } of [carrier, rider]) near(stage.read(body).x, -0.05, 0.0001);
});

Deno.test("a character crouches under a beam, and is crushed if it stands up there", () => {
  const stage = new Stage({ tickRate: 60 }), hero = stage.enter("capsule", [0, 0]);
  const become = (shape) =>
    stage.physics.shapes.setGeometry(stage.bodies.shape(hero.body), inFixed(shape));
  const crouching = capsule(0.4, 0, { from: [0, 0.4], to: [0, 0.6] });
  stage.fix([segment([-9, 0], [9, 0]), box(4, 1, { center: [3, 2] })]);
  hero.run = 3;
  stage.play(0.5);
  assertEquals(hero.last.wall, 1);
  become(crouching);
  stage.play(0.7, () => assertEquals([hero.last.grounded, hero.last.wall], [true, 0]));
  hero.run = 0;
  become(FIGURES.capsule());
  stage.play(0.2, () => (assert(hero.last.crushed), hero.assertStill()));
  become(crouching);
  stage.play(0.2, () => assert(!hero.last.crushed && hero.last.grounded));
});

Deno.test("a character falls when its ground is destroyed, and waits while it is switched off", () => {
  const stage = new Stage({ tickRate: 60 }), floor = stage.floor();
  const hero = stage.enter("capsule", [0, 0]);
  stage.play(1);
  assert(!stage.bodies.isAwake(hero.body));
  stage.bodies.destroy(floor);
  stage.bodies.setEnabled(hero.body, false);
  stage.play(1, () => hero.assertStill());
  stage.bodies.setEnabled(hero.body, true);
  stage.play(1, () => assert(!hero.last.grounded));
  near(hero.y, -5.08, 0.01);
});

Deno.test("a bad option is named, and changes nothing", () => {
  const stage = new Stage({ tickRate: 60 }), { body } = stage.enter("box", [0, 0]);
  const before = stage.physics.hash();
  for (const key of ["mass", "pushForce", "stepHeight", "maxSlope", "mask"]) {
    for (const value of [-0x20000, 0.5, NaN, "1"]) {
      const move = () => moveCharacter(stage.physics, body, vector(1, 0), { [key]: value });
      assertThrows(move, Error, `A character's ${key}`);
    }
  }
  assertEquals(stage.physics.hash(), before);
});
