import { assert, assertAlmostEquals, assertEquals, assertThrows } from "@std/assert";
import { carryPhysics } from "../../engine/physics/carry.ts";
import { physicsPart } from "../../engine/physics/part.ts";
import { createPhysics, fixed, moveCharacter } from "../../mod.ts";
import { drawPhysics } from "../../ui/parts/debug_draw.ts";
import { call, everyCall, mapFractions, tour, Twins } from "./styles.ts";

const OPTIONS = { bodies: 32, gravity: { x: 0.1, y: -9.81 }, bounceSpeed: 0.7, hitSpeed: 0.3 };
const ORIGIN = { x: 0, y: 0 }, BALL = { type: "circle", radius: 0.5 };
const plainWorld = (options) => createPhysics({ numbers: "plain", bodies: 8, ...options });

function seeded(seed) {
  return (low, high) => {
    seed = Math.imul(seed, 1664525) + 1013904223 >>> 0;
    return low + (high - low) * seed / 2 ** 32;
  };
}

/** A copy of `value` for each number in it, with that one replaced, and the path to it. */
function* spoilt(value, bad, path = "") {
  if (typeof value === "number") return yield [bad, path];
  if (typeof value !== "object") return;
  for (const key of Object.keys(value)) {
    const step = Array.isArray(value) ? `[${key}]` : `.${key}`;
    for (const [part, at] of spoilt(value[key], bad, path + step)) {
      yield [Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: part }), at];
    }
  }
}

Deno.test("every call gives the same answer and the same hash in both styles", () => {
  const twins = new Twins(OPTIONS);
  tour(twins, seeded(1), 20);
  const [plain, inFixed] = [twins.plain.save(), twins.fixed.save()], hash = twins.plain.hash();
  twins.do("physics.step");
  twins.plain.restore(inFixed);
  twins.fixed.restore(plain);
  assertEquals(twins.do("physics.hash"), hash);
  const called = new Set([...twins.calls, "physics.save", "physics.restore"]);
  assertEquals(everyCall().filter((name) => !called.has(name)), []);
});

Deno.test("random scenes keep one hash in both styles, at any tick rate", () => {
  for (let seed = 2; seed < 8; seed++) {
    tour(new Twins({ ...OPTIONS, tickRate: [20, 30, 60][seed % 3] }), seeded(seed), 25);
  }
});

Deno.test("a bad number anywhere is refused by name, and changes nothing", () => {
  const twins = new Twins(OPTIONS), { plain } = twins, seen = new Set();
  let refused = 0;
  twins.before = (name, args) => {
    const key = name + JSON.stringify(args, (_, v) => typeof v === "number" ? 0 : v);
    if (seen.has(key)) return;
    seen.add(key);
    const hash = plain.hash();
    for (const bad of [NaN, Infinity, -1e12, "1", null, undefined]) {
      for (const [given, path] of spoilt(args, bad)) {
        // A handle is not a quantity, and a member or a strength may be left out.
        const member = path.replace(/^\[\d\]\.?/, "");
        if (
          path === "[0]" || bad === -1e12 && /(user|mask|category|group|ignore|body.)$/.test(path)
        ) continue;
        if (bad === undefined && (/Strength/.test(name) || member && !/\b[xy]$/.test(member))) {
          continue;
        }
        if (bad === -1e12 && name === "bodies.setUser") continue;
        const { message } = assertThrows(
          () => call(plain, name, ...given),
          RangeError,
          "",
          name + path,
        );
        assert(message.includes(`${name.split(".").at(-1)}: `), `${name}${path}: ${message}`);
        assert(message.includes(`${member} holds`), `${name}${path}: ${message}`);
        refused++;
      }
    }
    assertEquals(plain.hash(), hash, name);
  };
  tour(twins, seeded(1), 20);
  assert(refused > 1000, `${refused}`);
  for (const [options, path] of spoilt({ ...OPTIONS, tickRate: 30 }, NaN)) {
    assertThrows(() => plainWorld(options), RangeError, `createPhysics: ${path.slice(1)} holds`);
  }
});

Deno.test("an error says what a place holds, and what to do about no limit", () => {
  const physics = plainWorld(),
    { bodies, joints } = physics,
    body = bodies.create({ shapes: [BALL] });
  const weld = { type: "weld", bodyA: bodies.create({}), bodyB: body, anchor: ORIGIN };
  const cases = [
    [
      () => bodies.setVelocity(body, { x: 600, y: 0 }),
      "setVelocity: velocity.x holds a number from -512 to 512, not 600.",
    ],
    [
      () => bodies.setPosition(body, [1, 2]),
      "position.x holds a number from -4096 to 4096, not undefined.",
    ],
    [() => bodies.setPosition(body), "position holds a vector"],
    [
      () => bodies.create({ shapes: [BALL, { type: "circle" }] }),
      "shapes[1].radius holds a finite number",
    ],
    [() => bodies.create({ shapes: BALL }), "shapes holds an array"],
    [
      () => bodies.create({ shapes: [{ ...BALL, sensor: 1 }] }),
      "shapes[0].sensor holds true or false",
    ],
    [
      () => bodies.create({ shapes: [{ ...BALL, radius: 0.01 }] }),
      "radius is 0.01, outside its limits of 0.025",
    ],
    [() => bodies.create({ shapes: [{ type: "ball" }] }), `type is "ball"`],
    [() => bodies.create({ user: 0.5 }), "user holds a whole number"],
    [() => bodies.create(), "the argument holds an object"],
    [() => joints.create({ ...weld, breakForce: Infinity }), "For no limit, leave it out."],
    [() => joints.create({ ...weld, spring: {} }), "spring.hertz holds"],
    [() => physics.nearest(ORIGIN, Infinity), "maxDistance holds a number from 0 to 4096"],
    [() => createPhysics({ numbers: "float" }), `must be "plain" or "fixed"`],
    [() => physicsPart({ gravity: { x: 0 } }, "plain"), "physics.gravity.y holds"],
  ];
  for (const [act, message] of cases) assertThrows(act, Error, message);
});

Deno.test("minus zero, and what rounds to it, is zero", () => {
  const hashes = [0, -0, -1e-9].map((zero) => {
    const at = { x: zero, y: zero }, physics = plainWorld({ gravity: at }), { bodies } = physics;
    const body = bodies.create({
      position: at,
      velocity: at,
      angle: zero,
      user: -0,
      shapes: [BALL],
    });
    bodies.applyImpulse(body, at, at);
    physics.step();
    const read = [bodies.position(body), bodies.worldPoint(body, at), bodies.velocity(body)];
    for (const value of read.flatMap(Object.values)) assert(Object.is(value, 0));
    return physics.hash();
  });
  assertEquals(new Set(hashes).size, 1);
});

Deno.test("a heavy body has its true mass, and takes a push to match", () => {
  const physics = plainWorld({ gravity: ORIGIN }), { bodies } = physics;
  const barge = bodies.create({ shapes: [{ type: "box", width: 20, height: 5, density: 1000 }] });
  assertAlmostEquals(bodies.mass(barge), 100_000, 0.1);
  // 65,536 has no bits in the lower word of its steps.
  for (const impulse of [50_000, 65_536, 1e7]) {
    bodies.setVelocity(barge, ORIGIN);
    bodies.applyImpulse(barge, { x: impulse, y: 0 });
    assertAlmostEquals(bodies.velocity(barge).x, impulse / 100_000, 1e-4);
  }
  bodies.applyImpulse(barge, { x: 1e9, y: 0 }, { x: 0, y: 4000 });
  assertEquals([bodies.velocity(barge).x, bodies.angularVelocity(barge)], [512, -2048]);
});

Deno.test("no later call changes a result that a plain game has kept", () => {
  const twins = new Twins({ ...OPTIONS, joints: 12 }), kept = [], act = twins.do.bind(twins);
  twins.do = (name, ...args) => {
    const result = act(name, ...args);
    kept.push([name, result, structuredClone(result)]);
    return result;
  };
  tour(twins, seeded(3), 20);
  tour(twins, seeded(4), 20);
  for (const [name, result, copy] of kept) assertEquals(result, copy, name);
});

Deno.test("an array that a plain game lends holds this call's results and no others", () => {
  const physics = plainWorld(), hits = [], shapes = [], right = { x: 20, y: 0 };
  for (const x of [3, 6]) physics.bodies.create({ position: { x, y: 0 }, shapes: [BALL] });
  physics.castRayAll(ORIGIN, right, hits);
  const [first] = hits;
  physics.castRayAll({ x: 5, y: 0 }, right, hits);
  assertEquals([first.point.x, ...hits.map(({ point }) => point.x)], [2.5, 5.5]);
  assertEquals([physics.overlapPoint({ x: 3, y: 0 }, shapes), shapes.length], [1, 1]);
  assertEquals([physics.overlapPoint(ORIGIN, shapes), shapes.length], [0, 0]);
  const hero = physics.bodies.create({ type: "kinematic", shapes: [BALL], enabled: false });
  assert(moveCharacter(physics, hero, right) !== moveCharacter(physics, hero, right));
});

Deno.test("both styles are drawn alike, and declare the same options to a game's checksum", () => {
  const twins = new Twins(OPTIONS);
  tour(twins, seeded(5), 20);
  const [plain, inFixed] = [twins.plain, twins.fixed].map((physics) => {
    const drawn = [], get = (_, name) => name === "lineWidth" ? 1 : (...args) => drawn.push(args);
    drawPhysics(new Proxy({}, { get }), physics, { previous: twins.fixed, fraction: 0.5 });
    return drawn;
  });
  assert(plain.length > 50);
  assertEquals(plain, inFixed);
  assertEquals(
    physicsPart(OPTIONS, "plain").options,
    physicsPart(mapFractions(OPTIONS, fixed)).options,
  );
});

Deno.test("a running world is carried from fixed point to plain numbers", () => {
  const [now, start] = [0, 1].map(() => {
    const twins = new Twins(OPTIONS);
    twins.do("bodies.create", { velocity: { x: 1.1, y: 0 }, shapes: [BALL] });
    return twins;
  });
  for (let tick = 0; tick < 30; tick++) now.fixed.step();
  const worlds = { from: now.fixed, to: now.plain, oldStart: start.fixed, newStart: start.plain };
  carryPhysics({ ...worlds, user: (word) => word });
  const [body] = now.plain.bodies;
  now.do("physics.step");
  assert(now.do("bodies.position", body).y < -1);
});

Deno.test("an error says what was given, and no range that the member does not have", () => {
  const physics = createPhysics({ numbers: "plain" });
  const givens = [
    [[5], "an array"],
    [5n, "5n"],
    ["5", '"5"'],
    [{ x: 5 }, "an object"],
    [Object.create(null), "an object"],
    [() => 5, "a function"],
    [null, "null"],
    [NaN, "NaN"],
  ];
  for (const [value, words] of givens) {
    for (const [member, holds] of [["radius", "a finite number"], ["user", "a whole number"]]) {
      const shapes = [{ type: "circle", radius: 1, [member]: value }];
      const { message } = assertThrows(() => physics.bodies.create({ shapes }), RangeError);
      assertEquals(message, `bodies.create: shapes[0].${member} holds ${holds}, not ${words}.`);
    }
  }
});
