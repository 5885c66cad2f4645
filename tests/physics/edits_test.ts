// What holds of every change that a game can make to a body or a shape.
import { assert, assertEquals, assertThrows } from "@std/assert";
import { fixed, Random, vector } from "../../mod.ts";
import { box, chain, circle, inFixed, Lab, SOLIDS } from "./lab.ts";
import { draw, EITHER, RATES, seeds, sweep } from "./sweep.ts";

const some = (...values) => values.map((value) => fixed(value));
/** For each part: the getter, the setter, values to set, and values that it refuses. */
const PROPERTIES = {
  bodies: [
    ["type", "setType", ["static", "kinematic", "dynamic", "dynamic"], ["fixed", undefined]],
    ["isEnabled", "setEnabled", [false, true, true], [0, undefined]],
    ["isRotationLocked", "setRotationLocked", EITHER, ["yes"]],
    ["isBullet", "setBullet", EITHER, [1]],
    ["canSleep", "setCanSleep", EITHER, [null]],
    ["gravityScale", "setGravityScale", some(0, 1, 2), [fixed(101), 0.5]],
    ["linearDamping", "setLinearDamping", some(0, 3), [-1, NaN]],
    ["angularDamping", "setAngularDamping", some(0, 3), [fixed(1001), undefined]],
    ["angle", "setAngle", some(0), [0.5]],
    ["position", "setPosition", [vector(0, 3), vector(2, 1)], [vector(5000, 0), 3]],
  ],
  shapes: [
    ["isEnabled", "setEnabled", [false, true, true], ["no"]],
    ["friction", "setFriction", some(0, 0.5, 15), [fixed(16), 0.5]],
    ["restitution", "setRestitution", some(0, 0.5, 1), [fixed(1.5)]],
    ["density", "setDensity", some(0, 1, 5), [-1]],
    ["surfaceSpeed", "setSurfaceSpeed", some(0, -2), [fixed(300), "1"]],
    [
      "filter",
      "setFilter",
      [{ category: 1, mask: 0xffff, group: 0 }, { category: 0x8000, mask: 1, group: 0xffff }],
      [{ category: 2, group: -1 }, undefined],
    ],
  ],
};
const EVERY = Object.entries(PROPERTIES).flatMap(([part, all]) => all.map((it) => [part, ...it]));

/** A heap of every kind of solid on tiles, in a sensor, with a joint. All of it makes events. */
function heap(options) {
  const lab = new Lab({ contacts: 2000, events: 2000, ...options }), events = true;
  const tiles = [-3, -1, 1, 3].map((x) => box(2, 1, { center: [x, -0.5], events }));
  const fixtures = [lab.fix(tiles), lab.fix(box(3, 3, { sensor: true }))];
  const loose = Object.values(SOLIDS).map((make, i) =>
    lab.add(make(0.8, { events }), [i * 1.2 - 3, 0.7], { angularDamping: 5, angle: i / 50 })
  );
  lab.join("distance", loose[1], loose[2], { anchorA: [-1.8, 0.7], anchorB: [-0.6, 0.7] });
  return { lab, physics: lab.physics, all: [...fixtures, ...loose] };
}

Deno.test("a call that changes nothing wakes nothing, and leaves the hash as it was", () => {
  const { lab, physics } = heap(), { bodies, shapes } = physics;
  const line = chain([[20, 0], [21, 0], [22, 1]]), tilted = box(1, 2, { angle: 1 });
  const reshaped = [line, tilted, circle(1), box(1)].map((shape) => [
    bodies.shape(lab.fix(shape, [20, 0])),
    inFixed(shape),
  ]);
  lab.run(12);
  assert([...bodies].every((body) => !bodies.isAwake(body)));
  const before = physics.hash();
  for (const [part, get, set] of [...EVERY, ["bodies", "velocity", "setVelocity"]]) {
    for (const id of physics[part]) physics[part][set](id, physics[part][get](id));
    assertEquals(physics.hash(), before, set);
  }
  for (const [shape, geometry] of reshaped) shapes.setGeometry(shape, geometry);
  for (const shape of shapes) shapes.setFilter(shape, {});
  for (const body of bodies) bodies.applyImpulse(body, vector(), vector(1, 1));
  assertEquals(physics.hash(), before);
});

Deno.test("a change to what is switched off wakes nothing", () => {
  const { lab, physics } = heap(), { bodies, shapes } = physics;
  const off = lab.add(box(9), [0, 0], { enabled: false });
  lab.run(12);
  for (const [part, , set, values] of EVERY.filter(([, get]) => get !== "isEnabled")) {
    for (const value of values) {
      physics[part][set](part === "bodies" ? off : bodies.shape(off), value);
    }
  }
  shapes.add(off, inFixed(circle(5)));
  bodies.destroy(off);
  lab.run(0.1, () => assert([...bodies].every((body) => !bodies.isAwake(body))));
});

Deno.test("a bad value or a stale handle gets an error, and changes nothing", () => {
  const { lab, physics, all } = heap({ polygons: 2 }), { bodies, shapes } = physics;
  const gone = lab.add(box(1), [9, 9]), stale = { bodies: gone, shapes: bodies.shape(gone) };
  const live = { bodies: all[2], shapes: bodies.shape(all[2]) };
  bodies.destroy(gone);
  const before = physics.hash();
  for (const [part, get, set, [good], refused] of EVERY) {
    assertThrows(() => physics[part][get](stale[part]), RangeError, "it was destroyed");
    assertThrows(() => physics[part][set](stale[part], good), RangeError, "it was destroyed");
    for (const value of refused) {
      const { message } = assertThrows(() => physics[part][set](live[part], value));
      assert(/^A (body's|shape's|filter) /.test(message), message);
    }
  }
  const geometries = [
    [box(0.01), "limits of 0.05 to 128"],
    [chain([[0, 0], [1, 0]]), "cannot have a chain"],
    [box(1, 1, { angle: 1 }), "physics.polygons is full"],
    [{ radius: 1 }, "must be circle"],
    [undefined, "A shape is undefined"],
  ];
  for (const [geometry, message] of geometries) {
    assertThrows(() => shapes.setGeometry(live.shapes, inFixed(geometry)), Error, message);
  }
  assertEquals(physics.hash(), before);
});

/** Makes one change, drawn by `random`, to something that is there. */
function edit({ lab, physics }, random) {
  const any = (part) => draw(random, [...physics[part]]);
  const solid = () => inFixed(draw(random, Object.values(SOLIDS))(0.8, { events: true }));
  const choice = random.int(0, 9), [part, get, set, values] = draw(random, EVERY);
  if (choice === 0) physics.shapes.setGeometry(any("shapes"), solid());
  else if (choice === 1 && physics.shapes.count < 16) physics.shapes.add(any("bodies"), solid());
  else if (choice === 1) physics.shapes.destroy(any("shapes"));
  else {
    const id = any(part), value = draw(random, values);
    physics[part][set](id, value);
    assertEquals(physics[part][get](id), value, set);
  }
  if (choice === 2) lab.run(0.7);
}

sweep("changes at random roll back, and every begin has one end", {
  cases: 8,
  over: { seed: seeds, tickRate: RATES },
}, ({ seed, tickRate }) => {
  const [straight, rolled] = [0, 1].map(() => heap({ tickRate })), touching = new Set();
  const { physics } = straight, step = physics.step.bind(physics), saved = rolled.physics.save();
  physics.step = () => {
    step();
    for (const { type, shapeA, shapeB } of straight.lab.events()) {
      const pair = [shapeA, shapeB].sort().join();
      if (type === "hit") continue;
      assertEquals(touching.has(pair), type === "end", `a second ${type}`);
      touching[type === "begin" ? "add" : "delete"](pair);
    }
  };
  for (let turn = 0; turn < 40; turn++) {
    rolled.physics.save(saved);
    edit(rolled, new Random(seed + 1000 + turn));
    if (turn % 2) rolled.physics.step();
    rolled.physics.nearest(vector(), fixed(9));
    rolled.physics.restore(saved);
    for (const world of [straight, rolled]) {
      edit(world, new Random(seed + turn));
      world.physics.step();
    }
    assertEquals(rolled.physics.hash(), physics.hash(), `the hash after turn ${turn}`);
  }
  for (const body of physics.bodies) physics.bodies.setEnabled(body, false);
  physics.step();
  assertEquals([...touching], []);
});
