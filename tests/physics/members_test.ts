import { assert, assertEquals, assertThrows } from "@std/assert";
import { physicsPart } from "../../engine/physics/part.ts";
import { createPhysics, fixed } from "../../mod.ts";
import { call, mapFractions, Twins } from "./styles.ts";
import { warningsOf } from "../support/warnings.ts";

const HERE = { x: 0, y: 0 }, BALL = { type: "circle", radius: 0.5 };
const BOX = { type: "box", width: 1, height: 1 };

Deno.test("an unknown member is refused in plain numbers, and warned of once in fixed point", () => {
  const twins = new Twins({ bodies: 64 });
  const bodyA = twins.do("bodies.create", { type: "kinematic", shapes: [BALL] });
  const bodyB = twins.do("bodies.create", { shapes: [BALL] }),
    shape = twins.do("bodies.shape", bodyB);
  const hinge = { type: "revolute", bodyA, bodyB, anchor: HERE },
    query = { shape: BALL, position: HERE };
  // deno-fmt-ignore
  const cases = [
    [`Did you mean "restitution"?`, "bodies.create", { shapes: [{ ...BALL, restitusion: 1 }] }],
    ["It belongs to a circle, a capsule or a polygon.", "shapes.add", bodyB, { ...BOX, radius: 1 }],
    ["It belongs to a shape.", "bodies.create", { friction: 1 }],
    [`follows from the "density"`, "bodies.hasRoomFor", { mass: 1 }],
    ["It belongs to a body.", "shapes.setGeometry", shape, { ...BALL, position: HERE }],
    ["It can have category, mask, group.", "shapes.setFilter", shape, { layer: "a" }],
    ["It belongs to a motor.", "joints.create", { ...hinge, speed: 1 }],
    [`Did you mean "dampingRatio"?`, "joints.create", { ...hinge, spring: { hertz: 1, dampingRation: 1 } }],
    [`Did you mean "sensors"?`, "physics.castRay", HERE, HERE, { sensor: true }],
    [`Did you mean "ignore"?`, "physics.castRayAll", HERE, HERE, { ignored: true }],
    [`Did you mean "mask"?`, "physics.overlapPoint", HERE, [], { masks: true }],
    ["It belongs to the query", "physics.overlap", { ...query, shape: { ...BALL, mask: 2 } }],
    ["It belongs to its shape.", "physics.castShape", { ...query, radius: 1 }, HERE],
    [`Did you mean "topDown"?`, "moveCharacter", bodyA, HERE, { topdown: true }],
  ];
  for (const [advice, name, ...args] of cases) {
    const hash = twins.plain.hash();
    assertThrows(() => call(twins.plain, name, ...args), TypeError, advice);
    assertEquals(twins.plain.hash(), hash);
    const inFixed = mapFractions(args, fixed);
    const warnings = warningsOf(() => [1, 2].forEach(() => call(twins.fixed, name, ...inFixed)));
    assertEquals(warnings.map((warning) => warning.includes(advice)), [true], name);
  }
});

Deno.test("so is an unknown option", () => {
  assertThrows(() => createPhysics({ numbers: "plain", gravty: HERE }), TypeError, `"gravity"?`);
  assertThrows(() => physicsPart({ tickRate: 30 }, "plain"), TypeError, "to the game itself");
  assert(warningsOf(() => createPhysics({ number: "plain" }))[0].includes(`"numbers"?`));
  assert(warningsOf(() => physicsPart({ body: 3, sleepin: true }))[1].includes(`"sleeping"?`));
});

Deno.test("what the physics gave, or a definition that it took, can be handed back", () => {
  const twins = new Twins({ bodies: 8 }), solid = { ...BALL, friction: 0.2, category: 2, mask: 1 };
  const warnings = warningsOf(() => {
    const points = [HERE, { x: 1, y: 0 }, { x: 0, y: 1 }];
    const body = twins.do("bodies.create", { shapes: [{ type: "polygon", points }, solid] });
    for (const shape of twins.do("bodies.shapes", body)) {
      const description = twins.do("shapes.describe", shape), hash = twins.plain.hash();
      twins.do("shapes.setGeometry", shape, description);
      twins.do("shapes.setFilter", shape, twins.do("shapes.filter", shape));
      assertEquals(twins.plain.hash(), hash);
      twins.do("shapes.add", body, { ...description, density: 2 });
      assert(twins.do("physics.overlap", { shape: description, position: HERE }) > 0);
    }
    assert(twins.do("physics.overlap", { shape: solid, position: HERE, mask: 2 }) > 0);
    twins.do("shapes.add", body, { ...solid, ...BOX, radius: undefined });
    twins.do("bodies.setPosition", body, { x: 1, y: 2, name: "an entity" });
  });
  assertEquals(warnings, []);
});

Deno.test("a described circle does not lose its centre unnoticed", () => {
  const { bodies, shapes } = createPhysics({ numbers: "plain" });
  const shape = bodies.shape(bodies.create({ shapes: [{ ...BALL, center: { x: 1, y: 0 } }] }));
  const circle = shapes.describe(shape);
  assertThrows(() => shapes.setGeometry(shape, circle), TypeError, "center: points[0]");
  shapes.setGeometry(shape, { ...circle, center: circle.points[0] });
  assertEquals(shapes.describe(shape), circle);
});

Deno.test("a slip in one of a tick's many queries is warned of, however late it comes", () => {
  const physics = createPhysics({ bodies: 1 });
  const ask = (filter) => physics.overlapPoint(HERE, undefined, filter);
  for (let i = 0; i < 12_000; i++) ask({ mask: 1 });
  const warnings = warningsOf(() => {
    for (let i = 0; i < 8 * 64; i++) ask(i % 8 === 5 ? { msk: 1 } : { mask: 1 });
  });
  assertEquals(warnings.length, 1);
});

Deno.test("what is no handle is refused in plain numbers", () => {
  const { bodies } = createPhysics({ numbers: "plain" }), body = bodies.create({});
  for (const bad of [NaN, Infinity, undefined, null, body + 0.5, `${body}`, -0]) {
    assertThrows(() => bodies.setVelocity(bad, HERE), Error, "", `${bad}`);
    assertEquals(bodies.exists(bad), false, `${bad}`);
  }
});
