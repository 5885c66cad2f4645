import { assert, assertEquals, assertThrows } from "@std/assert";
import { bindings, loadExposed } from "./exposed_engine.ts";
import { Scribbler } from "./scribbler.ts";
import { breadth } from "./sweep.ts";

const api = await loadExposed("mod.ts");
const { createPlayground, emptyPlayground, playTick } = await loadExposed(
  "tools/determinism/playground.ts",
);
const scribbler = new Scribbler(bindings), sample = api.createPhysics();
const parts = Object.keys(sample).filter((key) => !key.startsWith("$") && key !== "numbers");
for (const object of [sample, ...parts.map((key) => sample[key])]) scribbler.watchClassOf(object);
for (const { name, get, set } of bindings) {
  if (set && typeof get() === "function" && Object.values(api).includes(get())) {
    set(api[get().name] = scribbler.watch(name, get()));
  }
}

/** Plays a script twice, and checks that garbage before each call changes no call's result. */
function assertCleanOfScratch(what, script) {
  const plain = scribbler.play(script, []), scribbled = scribbler.play(script, scribbler.scratch);
  const firstChange = (transcript) => plain.findIndex((call, i) => call !== transcript[i]);
  const i = firstChange(scribbled);
  if (i < 0) return;
  const read = scribbler.scratch.filter((name) => firstChange(scribbler.play(script, [name])) >= 0);
  throw new Error(
    `In ${what}, call ${i} gives\n${plain[i]}\nbut after garbage\n${scribbled[i]}\n` +
      `It depends on:\n${read.join("\n")}`,
  );
}

function playground(seed) {
  const physics = createPlayground(seed);
  let saved;
  for (let tick = 0; tick < 170; tick++) {
    if (tick % 40 === 20) saved = physics.save(saved);
    if (tick % 40 === 23) physics.restore(saved);
    playTick(physics, seed, tick);
  }
}

Deno.test("no call in a random or a grid-aligned scene depends on what scratch held", () => {
  for (let seed = 0; seed < 2 * breadth.times; seed++) {
    assertCleanOfScratch(`playground ${seed}`, () => playground(seed));
  }
  scribbler.assertConstantsKept();
  assertEquals([...scribbler.unused].join(), "", "The playground should make these calls.");
});

/** Keeps a world's state, and swaps all else that it holds for a new world's. */
function renew(physics, seed) {
  const fresh = emptyPlayground(seed);
  fresh.restore({ words: physics.save().words });
  for (const key of Object.keys(fresh)) {
    if (parts.includes(key)) Object.assign(physics[key], fresh[key]);
    else physics[key] = fresh[key];
  }
}

Deno.test("no call depends on the scratch and caches that its own world holds", () => {
  const works = /^Physics|\.set|\.apply|\.contacts|create$|destroy$|add$|Character/;
  for (let seed = 0; seed < 2 * breadth.times; seed++) {
    const [used, renewed] = [false, true].map((renewing) => {
      const physics = createPlayground(seed);
      if (renewing) scribbler.beforeEach = (name) => works.test(name) && renew(physics, seed);
      const transcript = scribbler.play(() => {
        for (let tick = 0; tick < 45; tick++) playTick(physics, seed, tick);
      }, []);
      scribbler.beforeEach = undefined;
      return transcript.slice();
    });
    used.forEach((call, i) => assertEquals(renewed[i], call));
  }
});

Deno.test("no cast or step depends on scratch where shapes meet exactly", () => {
  const { createPhysics, fixed, vector } = api, unit = fixed(1), radius = fixed(0.5);
  const shapes = [
    { type: "box", width: unit, height: unit, events: true },
    { type: "circle", radius },
    { type: "capsule", from: vector(-0.5), to: vector(0.5), radius },
    { type: "polygon", points: [vector(-0.5), vector(0, -0.5), vector(0.5), vector(0, 0.5)] },
  ];
  const edge = { type: "segment", from: vector(-0.5, -0.5), to: vector(0.5, -0.5) };
  // From afar, corner to corner, flush, half in, and coincident.
  const starts = [[-3, -3], [0, -3], [-1, -3], [-1, -1], [-1, 0], [-0.5, -0.5], [0, 0]];
  for (const target of [...shapes, edge]) {
    for (const shape of shapes) {
      assertCleanOfScratch(`a ${shape.type} against a ${target.type}`, () => {
        const physics = createPhysics({ bodies: 4, gravity: vector(), tickRate: 64 });
        physics.bodies.create({ type: "static", shapes: [target] });
        for (const position of starts.map((start) => vector(...start))) {
          physics.overlap({ shape, position }, []);
          for (const [x, y] of [[4, 4], [0, 4], [0, 0]]) {
            physics.castRay(position, vector(x, y));
            physics.castShape({ shape, position }, vector(x, y));
            for (const type of ["dynamic", "kinematic"]) {
              const velocity = vector(32 * x, 32 * y);
              const body = physics.bodies.create({ type, position, velocity, shapes: [shape] });
              if (type === "kinematic") api.moveCharacter(physics, body, velocity);
              physics.step();
              physics.hash();
              physics.bodies.destroy(body);
            }
          }
        }
      });
    }
  }
});

Deno.test("a box that is cast corner to corner at another meets it at that corner", () => {
  const { createPhysics, fixed, vector } = api, physics = createPhysics();
  const shape = { type: "box", width: fixed(1), height: fixed(1) };
  for (const [x, y] of [[1, 1], [-1, 1], [-1, -1], [1, -1]]) {
    let point;
    physics.bodies.create({ type: "static", position: vector(3 * x, 3 * y), shapes: [shape] });
    const cast = () => physics.castShape({ shape, position: vector() }, vector(4 * x, 4 * y));
    scribbler.play(() => point = cast().point, scribbler.scratch);
    const error = Math.hypot(point.x - fixed(2.5 * x), point.y - fixed(2.5 * y));
    assert(error < fixed(0.003), `the point is ${point.x}, ${point.y}`);
  }
});

Deno.test("a call that does read old scratch is found out, and the scratch is named", () => {
  const isScratch = ({ name, get }) =>
    ArrayBuffer.isView(get()) && scribbler.scratch.includes(`${name}[]`);
  const { name, get } = bindings.find(isScratch), peek = scribbler.watch("peek", () => get()[0]);
  const script = () => Array.from({ length: 9 }, () => peek());
  assertThrows(() => assertCleanOfScratch("a peek", script), Error, `depends on:\n${name}[]`);
});
