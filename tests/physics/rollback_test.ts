import { assert, assertEquals, assertThrows } from "@std/assert";
import { createPhysics, Random } from "../../mod.ts";
import { createPlayground, emptyPlayground, playTick } from "../../tools/determinism/playground.ts";
import { breadth } from "./sweep.ts";

const SEEDS = 7 * breadth.times, TICKS = 450;

Deno.test("restore then step equals step, in the same world and in a fresh one", () => {
  const seen = new Set();
  for (let seed = 0; seed < SEEDS; seed++) {
    const physics = createPlayground(seed), random = new Random(seed), saves = [], digests = [];
    for (let tick = 0; tick < TICKS; tick++) {
      if (tick % 10 === 0) saves[tick] = physics.save();
      digests.push(playTick(physics, seed, tick));
      noteFeatures(physics, seen);
    }
    for (let jump = 0; jump < 20; jump++) {
      const from = 10 * random.int(0, TICKS / 10 - 2), fresh = jump % 2 === 0;
      const world = fresh ? emptyPlayground(seed) : physics;
      world.restore(fresh ? { words: saves[from].words.slice() } : saves[from]);
      for (let tick = from; tick < from + 15; tick++) {
        const where = `seed ${seed}, tick ${tick}, restored at ${from}, fresh: ${fresh}`;
        assertEquals(playTick(world, seed, tick), digests[tick], where);
      }
    }
  }
  const features = "asleep begin broken contacts distance drag end events hit off prismatic " +
    "revolute sensor weld wheel";
  assertEquals([...seen].sort().join(" "), features);
});

function noteFeatures({ bodies, joints, events, overflowed }, seen) {
  if (overflowed) seen.add(overflowed);
  if (joints.broken([]) > 0) seen.add("broken");
  for (const joint of joints) seen.add(joints.describe(joint).type);
  for (let i = 0; i < events.count; i++) {
    seen.add(events.at(i).sensor ? "sensor" : events.at(i).type);
  }
  for (const body of bodies) {
    if (!bodies.isEnabled(body)) seen.add("off");
    else if (bodies.type(body) === "dynamic" && !bodies.isAwake(body)) seen.add("asleep");
  }
}

Deno.test("worlds that take turns do not disturb each other", () => {
  const alone = createPlayground(0), [first, second] = [0, 1].map(createPlayground);
  const digests = Array.from({ length: 200 }, (_, tick) => playTick(alone, 0, tick));
  digests.forEach((digest, tick) => {
    playTick(second, 1, tick);
    assertEquals(playTick(first, 0, tick), digest);
  });
});

Deno.test("a handle is good again once a restore brings its body back", () => {
  const physics = createPhysics(), body = physics.bodies.create({}), saved = physics.save();
  physics.bodies.destroy(body);
  const next = physics.bodies.create({});
  physics.restore(saved);
  assert(physics.bodies.exists(body) && !physics.bodies.exists(next));
});

Deno.test("a snapshot of a world with other capacities is refused", () => {
  const saved = createPhysics({ bodies: 8 }).save();
  assertThrows(() => createPhysics().restore(saved), RangeError, "other capacities");
});
