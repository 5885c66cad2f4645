import { assert, assertEquals, assertThrows } from "@std/assert";
import { createPhysics, fixed, vector } from "../../mod.ts";
import { box, chain, circle, inFixed, Lab, near, polygon, segment } from "./lab.ts";

Deno.test("a definition outside the limits names the limit, and changes nothing", () => {
  const lab = new Lab(), before = lab.physics.hash();
  const shaped = (shape) => inFixed({ shapes: [box(1), shape] });
  const star = [0, 2, 4, 1, 3].map((i) => [Math.cos(i * 1.2566), Math.sin(i * 1.2566)]);
  const cases = [
    [shaped(polygon([[0, 0], [2, 0], [1, 0.5], [1, 2]])), "must be convex"],
    [shaped(polygon(star)), "must be convex"],
    [shaped(polygon([[0, 0], [1, 0]])), "3 to 8"],
    [shaped(polygon([[0, 0], [2, 0], [1, 0.01]])), "limit of 0.05"],
    [shaped(circle(0.02)), "limits of 0.025 to 64"],
    [shaped(box(0.04)), "limits of 0.05 to 128"],
    [shaped(box(200)), "limits of 0.05 to 128"],
    [shaped(box(1, 1, { restitution: 1.5 })), "limits of 0 to 1"],
    [shaped(box(1, 1, { density: -1 })), "density is -1"],
    [shaped(box(1, 1, { category: 65536 })), "0 to 65535"],
    [shaped(segment([0, 0], [1, 0])), "has no mass"],
    [shaped({ type: "star" }), "must be circle"],
    [{ ...shaped(chain([[0, 0], [0, 0], [1, 0]])), type: "static" }, "An edge's length is 0"],
    [{ shapes: [{ type: "circle", radius: NaN }] }, "radius is NaN"],
    [{ shapes: [{ type: "circle", radius: 0.5 }] }, "use fixed()"],
    [{ position: { x: 0, y: NaN } }, "position is NaN"],
    [{ position: vector(3000, 0) }, "limits of -2048 to 2048"],
    [{ velocity: vector(300, 0) }, "limits of -256 to 256"],
    [shaped(box(1, 1, { surfaceSpeed: 300 })), "surfaceSpeed is 300"],
    [shaped(undefined), "A shape is undefined"],
    [{ enabled: 0 }, "enabled is 0, but must be true or false"],
    [undefined, "A body is undefined"],
    [{ type: "wobbly" }, "static, kinematic or dynamic"],
  ];
  for (const [definition, message] of cases) {
    assertThrows(() => lab.bodies.create(definition), Error, message);
    assertEquals(lab.physics.hash(), before);
  }
});

Deno.test("options and joints outside the limits name the limit", () => {
  assertThrows(() => createPhysics({ tickRate: 5 }), RangeError, "from 10 to 120");
  assertThrows(() => createPhysics({ bodies: 1e6 }), RangeError, "physics.bodies is 1000000");
  assertThrows(() => createPhysics({ gravity: { x: 0, y: -9.8 } }), RangeError, "use fixed()");
  const lab = new Lab(), wall = lab.fix([]), door = lab.add(box(1), [0, 0]), anchor = [0, 0];
  const cases = [
    [() => lab.join("weld", wall, lab.fix([]), { anchor }), "at least one is dynamic"],
    [() => lab.join("prismatic", wall, door, { anchor, axis: [0, 0] }), "axis is zero"],
    [() => lab.join("revolute", wall, door, { anchor, limit: { lower: 0, upper: 4 } }), "3.09"],
    [() => lab.join("glue", wall, door, { anchor }), "distance, revolute, prismatic, weld"],
  ];
  for (const [join, message] of cases) assertThrows(join, Error, message);
  assertEquals(lab.physics.joints.count, 0);
});

Deno.test("a full table is an error that names it, and can be asked about first", () => {
  const { bodies } = createPhysics({ bodies: 2, shapes: 1 }),
    ball = inFixed({ shapes: [circle(1)] });
  bodies.create(ball);
  assert(!bodies.hasRoomFor(ball));
  assertThrows(() => bodies.create(ball), RangeError, "physics.shapes is full: its limit is 1");
  bodies.create({});
  assertThrows(() => bodies.create({}), RangeError, "physics.bodies is full: its limit is 2");
});

Deno.test("a step that runs out of contacts says so, and fixed geometry still holds", () => {
  const lab = new Lab({ contacts: 2, sleeping: false });
  lab.floor();
  const crates = [0, 2, 4].map((x) => lab.add(box(1), [x, 0.5]));
  lab.run(3);
  assertEquals(lab.physics.overflowed, "contacts");
  assert(lab.read(crates[2]).y > 0);
  lab.bodies.destroy(crates[2]);
  lab.physics.step();
  assertEquals(lab.physics.overflowed, undefined);
});

Deno.test("a step that fills both tables tells of both", () => {
  for (const [contacts, events] of [[2, 1], [2, 9], [9, 1], [9, 9]]) {
    const lab = new Lab({ contacts, events }), { physics } = lab;
    lab.floor(100, { events: true });
    for (const x of [0, 2, 4]) lab.add(box(1), [x, 0.5]);
    physics.step();
    const first = contacts === 2 ? "contacts" : events === 1 ? "events" : undefined;
    assertEquals([physics.overflowed, physics.events.overflowed], [first, events === 1]);
  }
});

Deno.test("a stale handle is noticed, even after its row has been used again", () => {
  const lab = new Lab(), { bodies, shapes } = lab.physics;
  const body = lab.add(box(1), [0, 0]), shape = bodies.shape(body);
  assert(bodies.destroy(body));
  for (let i = 0; i < 1000; i++) bodies.destroy(lab.add(box(1), [0, 0]));
  lab.add(box(1), [0, 0]);
  assertEquals([bodies.exists(body), shapes.exists(shape)], [false, false]);
  assertEquals([bodies.destroy(body), shapes.destroy(shape), bodies.count], [false, false, 1]);
  assertThrows(() => bodies.position(body, vector()), RangeError, "it was destroyed");
  assertThrows(() => bodies.position(undefined, vector()), RangeError, "never made");
});

Deno.test("shapes come and go in play, and a body's mass follows", () => {
  const lab = new Lab(), { bodies, shapes } = lab.physics, body = lab.add(box(1), [0, 0.5]);
  const ground = lab.fix(chain([[-5, 0], [0, 0], [5, 0]]));
  const wing = shapes.add(body, inFixed(box(2, 1, { center: [1.5, 0] })));
  assertEquals(bodies.mass(body), fixed(3));
  lab.run(1);
  shapes.destroy(wing);
  assertEquals(bodies.mass(body), fixed(1));
  lab.run(1);
  shapes.destroy(bodies.shape(ground));
  assertEquals(shapes.count, 1);
  lab.run(1);
  near(lab.read(body).y, -4.5, 0.01);
});

Deno.test("a huge impulse saturates, and does not wrap", () => {
  const lab = new Lab({ gravity: [0, 0] }), speck = lab.add(circle(0.025), [0, 0]);
  lab.bodies.applyImpulse(speck, vector(30000, 0));
  lab.run(1);
  near(lab.read(speck).x, 512, 0.01);
});
