import { assert, assertEquals, assertThrows } from "@std/assert";
import { fixed, fx, vector } from "../../mod.ts";
import { box, capsule, chain, circle, inFixed, Lab, near, SOLIDS, SURFACES } from "./lab.ts";
import { between, RATES, sweep } from "./sweep.ts";

const KINDS = Object.keys(SOLIDS);

sweep("a shape that is given another geometry goes on as one that was made with it", {
  cases: 50,
  over: { from: KINDS, to: KINDS, size: [0.5, 1, 2] },
}, ({ from, to, size }) => {
  const options = { density: 3, friction: 0.2, restitution: 0.5, user: 7, group: 9, events: true };
  const [changed, made] = [SOLIDS[from](1, options), SOLIDS[to](size, options)].map((first) => {
    const lab = new Lab({ polygons: 1 }), { shapes } = lab.physics;
    lab.floor();
    const body = lab.add(first, [0, 3], { angle: 0.3 }), shape = lab.bodies.shape(body);
    lab.physics.overlapPoint(vector());
    shapes.setGeometry(shape, inFixed(SOLIDS[to](size, { friction: 9 })));
    const hit = structuredClone(lab.physics.castRay(vector(-9, 3), vector(9, 0))), events = [];
    lab.run(1, () => events.push(...lab.events()));
    return [hit, events, lab.read(body), shapes.describe(shape), shapes.filter(shape)];
  });
  assertEquals(changed, made);
});

Deno.test("a body that crouches keeps its contact with the floor, and what slept on it drops", () => {
  const lab = new Lab(), { bodies, shapes } = lab.physics;
  const tall = (height) => capsule(0.4, 0, { from: [0, 0.4], to: [0, height - 0.4] });
  lab.floor(10, { events: true });
  const hero = lab.add(tall(1.8), [0, 0], { lockRotation: true });
  const hat = lab.add(box(0.5), [0, 2.05], { lockRotation: true });
  lab.run(2);
  assert(!bodies.isAwake(hat));
  shapes.setGeometry(bodies.shape(hero), inFixed(tall(1)));
  lab.run(2, () => assertEquals(lab.events().filter(({ type }) => type !== "hit"), []));
  near(lab.read(hat).y, 1.25, 0.01);
  near(fx.toFloat(bodies.mass(hero)), 0.8 * 0.2 + Math.PI * 0.16, 0.001);
});

Deno.test("a fixed shape that grows into a sleeping body, or is added there, pushes it out", () => {
  const grow = (shapes, _wall, shape) => shapes.setGeometry(shape, inFixed(box(3)));
  const add = (shapes, wall) => shapes.add(wall, inFixed(box(3)));
  for (const change of [grow, add]) {
    const lab = new Lab({ gravity: [0, 0] }), wall = lab.fix(box(1));
    const ball = lab.add(circle(0.5), [1.8, 0]);
    lab.run(1);
    change(lab.physics.shapes, wall, lab.bodies.shape(wall));
    lab.run(1);
    assert(lab.read(ball).x > 1.99);
  }
});

Deno.test("a chain is changed as a whole from any edge, and keeps its number of edges", () => {
  const lab = new Lab(), { bodies, shapes } = lab.physics;
  const level = (y, more) => chain([[-3, y], [-1, y], [1, y], [3, y]], more);
  const ground = lab.fix([box(1, 1, { center: [9, 0] }), level(0), level(-5)]);
  const ball = lab.add(circle(0.5), [2, 0.5]), all = bodies.shapes(ground);
  lab.run(1);
  shapes.setGeometry(all[2], inFixed(level(-1)));
  shapes.setFriction(all[3], fixed(2));
  lab.run(2);
  near(lab.read(ball).y, -0.5, 0.01);
  const which = (test) => all.flatMap((shape, i) => test(shape) ? [i] : []);
  assertEquals(which((shape) => shapes.friction(shape) === fixed(2)), [1, 2, 3]);
  shapes.setEnabled(all[1], false);
  lab.run(2);
  near(lab.read(ball).y, -4.5, 0.01);
  assertEquals(which((shape) => !shapes.isEnabled(shape)), [1, 2, 3]);
  const refusals = [
    [all[1], level(0, { loop: true }), "A chain of 3 edges can only become another chain of 3"],
    [all[1], box(1), "A chain of 3 edges"],
    [all[0], chain([[0, 0], [1, 0]]), "Only a chain can become a chain"],
  ];
  for (const [shape, to, message] of refusals) {
    assertThrows(() => shapes.setGeometry(shape, inFixed(to)), TypeError, message);
  }
  shapes.destroy(all[2]);
  assertEquals(bodies.shapes(ground), [all[0], ...all.slice(4)]);
});

Deno.test("a body's shapes are listed in the order given, whichever come and go", () => {
  const lab = new Lab(), { bodies, shapes } = lab.physics, out = [1, 2, 3, 4, 5, 6, 7, 8, 9];
  const body = lab.fix([box(1, 1, { user: 1 }), chain([[0, 0], [1, 0], [2, 0]], { user: 2 })]);
  const add = (user) => shapes.add(body, inFixed(circle(1, { user })));
  const users = () => bodies.shapes(body, out).map((shape) => shapes.user(shape));
  const [third, fourth] = [add(3), add(4)];
  assertEquals(users(), [1, 2, 2, 3, 4]);
  assertEquals(out.slice(1, 3).map((edge) => shapes.describe(edge).points[0].x), [0, fixed(1)]);
  for (const shape of [third, out[0], fourth]) shapes.destroy(shape);
  add(5);
  assertEquals(users(), [2, 2, 5]);
  assertEquals(bodies.shapes(lab.fix([])), []);
});

Deno.test("a crate asleep on a slope slides when either surface loses its friction", () => {
  for (const which of [0, 1]) {
    const lab = new Lab({ gravity: [3, -10] }), pair = [lab.floor(), lab.add(box(1), [0, 0.5])];
    lab.run(2);
    assert(!lab.bodies.isAwake(pair[1]));
    lab.physics.shapes.setFriction(lab.bodies.shape(pair[which]), 0);
    lab.run(1);
    near(lab.read(pair[1]).vx, 3, 0.05);
  }
});

Deno.test("a new restitution acts at the next impact, and a new density at once", () => {
  const lab = new Lab({ gravity: [0, 0] }), { bodies, shapes } = lab.physics;
  lab.floor();
  const crate = lab.add(box(1), [0, 1], { velocity: [0, -4] }), shape = bodies.shape(crate);
  shapes.setRestitution(shape, fixed(0.5));
  shapes.setDensity(shape, fixed(8));
  lab.run(0.5);
  near(lab.read(crate).vy, 2, 0.05);
  assertEquals([shapes.restitution(shape), shapes.density(shape)], [fixed(0.5), fixed(8)]);
  assertEquals(bodies.mass(crate), fixed(8));
  const wing = shapes.add(crate, inFixed(box(2, 1, { enabled: false })));
  assertEquals(bodies.mass(crate), fixed(8));
  shapes.setEnabled(wing, true);
  assertEquals(bodies.mass(crate), fixed(10));
});

sweep("a conveyor carries a crate at its speed, from the start or from when it is set", {
  cases: 20,
  over: {
    surface: Object.keys(SURFACES),
    speed: (random) => between(0.02, 3)(random) * (random.int(0, 1) ? 1 : -1),
    isSetLater: [false, true],
    tickRate: RATES,
  },
}, ({ surface, speed, isSetLater, tickRate }) => {
  const lab = new Lab({ tickRate }), { bodies, shapes } = lab.physics;
  const belt = bodies.shape(
    lab.fix(SURFACES[surface](60, isSetLater ? {} : { surfaceSpeed: speed })),
  );
  const crate = lab.add(box(1), [0, 0.5]);
  lab.run(1);
  shapes.setSurfaceSpeed(belt, fixed(speed));
  lab.run(2);
  near(lab.read(crate).vx, speed, 0.005, "the crate's speed");
  assertEquals(shapes.surfaceSpeed(belt), fixed(speed));
});

Deno.test("a change to one tile of a level wakes what rests on it, and nothing else", () => {
  const changes = [
    (shapes, tile) => shapes.destroy(tile),
    (shapes, tile) => shapes.setEnabled(tile, false),
    (shapes, tile) => shapes.setFilter(tile, { mask: 0 }),
    (shapes, tile) => shapes.setGeometry(tile, inFixed(box(1, 1, { center: [5, -30] }))),
  ];
  for (const change of changes) {
    const lab = new Lab(), { bodies, shapes } = lab.physics;
    const level = lab.fix(Array.from({ length: 20 }, (_, x) => box(1, 1, { center: [x, -0.5] })));
    const [above, beside] = [5, 12].map((x) => lab.add(box(0.5), [x, 0.25]));
    lab.run(2);
    change(shapes, bodies.shapes(level)[5]);
    shapes.add(level, inFixed(box(1, 1, { center: [30, 0] })));
    lab.run(1, () => assert(!bodies.isAwake(beside)));
    assert(lab.read(above).y < -4);
  }
});
