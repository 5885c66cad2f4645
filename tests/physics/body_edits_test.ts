import { assert, assertEquals, assertThrows } from "@std/assert";
import { fixed, fx, vector } from "../../mod.ts";
import { box, chain, circle, Lab, near, polygon, segment, SOLIDS } from "./lab.ts";
import { EITHER, RATES, sweep } from "./sweep.ts";

const TYPES = ["static", "kinematic", "dynamic"];
const SETTINGS = { linearDamping: 0.5, angularDamping: 2, gravityScale: 0.5, bullet: true };

/** The types of the `begin` and `end` events of some seconds. */
function changesIn(lab, seconds) {
  const types = [];
  lab.run(seconds, () => types.push(...lab.events().map(({ type }) => type)));
  return types.filter((type) => type !== "hit");
}

sweep("a body that changes its type goes on as one that was made so", {
  cases: 60,
  over: {
    from: TYPES,
    to: TYPES,
    kind: Object.keys(SOLIDS),
    lockRotation: EITHER,
    isOff: EITHER,
    tickRate: RATES,
  },
}, ({ from, to, kind, lockRotation, isOff, tickRate }) => {
  const [changed, made] = [from, to].map((type) => {
    const lab = new Lab({ tickRate }), shapes = [SOLIDS[kind](1), circle(0.3, { center: [1, 0] })];
    lab.floor();
    const body = lab.add(shapes, [0, 2], { type, angle: 0.3, lockRotation, ...SETTINGS });
    lab.bodies.setEnabled(body, !isOff);
    lab.bodies.setType(body, to);
    lab.bodies.setEnabled(body, true);
    lab.bodies.setVelocity(body, vector(1, 1));
    lab.bodies.setAngularVelocity(body, fixed(2));
    lab.run(1);
    return { ...lab.read(body), type: lab.bodies.type(body), mass: lab.bodies.mass(body) };
  });
  assertEquals(changed, made);
  assertEquals(changed.type, to);
});

Deno.test("gravity's scale and damping wait until a body is dynamic", () => {
  const lab = new Lab(), { bodies } = lab;
  const body = lab.add(box(1), [0, 0], { type: "kinematic", velocity: [1, 0], angularVelocity: 1 });
  bodies.setGravityScale(body, fixed(2));
  bodies.setLinearDamping(body, fixed(3));
  bodies.setAngularDamping(body, fixed(1));
  lab.run(1);
  const { y, vx, spin } = lab.read(body);
  assertEquals([y, vx, spin], [0, 1, 1]);
  bodies.setType(body, "dynamic");
  lab.run(2);
  near(lab.read(body).vy, -20 / 3, 0.1, "the terminal speed");
  near(lab.read(body).spin, Math.exp(-2), 0.01, "the spin");
});

Deno.test("each point of a spinning body keeps its velocity when the centre of mass moves", () => {
  const lab = new Lab({ gravity: [0, 0] }), { bodies } = lab;
  const arm = lab.add(box(1, 1, { center: [2, 0] }), [0, 0], {
    type: "kinematic",
    angularVelocity: 3,
  });
  bodies.setType(arm, "dynamic");
  assertEquals(bodies.velocity(arm), vector(0, 6));
  bodies.setType(arm, "kinematic");
  assertEquals(bodies.velocity(arm), vector());
  bodies.setType(arm, "static");
  assertEquals([bodies.angularVelocity(arm), bodies.mass(arm), bodies.isAwake(arm)], [0, 0, false]);
});

Deno.test("a ledge that turns dynamic falls with its sleeping load, and can be frozen again", () => {
  for (const type of ["static", "kinematic"]) {
    const lab = new Lab(), ledge = lab.add(box(4, 1), [0, -0.5], { type });
    const crate = lab.add(box(1, 1, { events: true }), [0, 0.5]);
    assertEquals(changesIn(lab, 2), ["begin"]);
    assert(!lab.bodies.isAwake(crate));
    lab.bodies.setType(ledge, "dynamic");
    lab.run(0.5);
    near(lab.read(crate).y, 0.5 - 1.25, 0.05, type);
    lab.bodies.setType(ledge, "static");
    const { y } = lab.read(ledge);
    lab.run(2);
    assertEquals([lab.read(ledge).y, lab.bodies.isAwake(crate)], [y, false]);
    near(lab.read(crate).y, y + 1, 0.01, type);
  }
});

Deno.test("a body of a sleeping pile that turns static still holds the rest, and ends its contacts with what is fixed", () => {
  const lab = new Lab();
  lab.floor(10, { events: true });
  const [low, high] = [0.5, 1.5].map((y) => lab.add(box(1), [0, y]));
  lab.run(2);
  lab.bodies.setType(low, "static");
  assertEquals(changesIn(lab, 2), ["end"]);
  near(lab.read(high).y, 1.5, 0.01);
  lab.bodies.setType(low, "dynamic");
  assertEquals(changesIn(lab, 2), ["begin"]);
});

Deno.test("a joint outlasts any types, and holds again once one of its bodies is dynamic", () => {
  for (const type of ["static", "kinematic"]) {
    const lab = new Lab(), post = lab.fix([]), bob = lab.add(circle(0.2), [2, 0]);
    const joint = lab.join("revolute", post, bob, { anchor: [0, 0] });
    lab.run(0.2);
    lab.bodies.setType(bob, type);
    lab.bodies.setVelocity(bob, vector());
    lab.bodies.setAngularVelocity(bob, 0);
    const frozen = lab.read(bob);
    lab.run(1);
    assertEquals(lab.read(bob), frozen);
    lab.bodies.setType(bob, "dynamic");
    lab.run(0.7);
    const { x, y } = lab.read(bob);
    assert(lab.physics.joints.exists(joint) && y < -1.5);
    near(Math.hypot(x, y), 2, 0.01);
  }
});

Deno.test("a body cannot turn dynamic with a shape that none could be made with", () => {
  const lab = new Lab();
  const cases = [
    [chain([[0, 0], [1, 0]]), "cannot have a chain"],
    [segment([0, 0], [1, 0], { enabled: false }), "cannot have a segment"],
    [box(200, 1), "within ±64 m of its origin, but this one has a shape that reaches 100 m"],
    [circle(65), "reaches 65 m"],
    [circle(1, { center: [0, -70] }), "reaches 70 m"],
    [polygon([[0, 0], [90, 0], [0, 1]]), "reaches 90 m"],
  ];
  for (const [shape, message] of cases) {
    const body = lab.fix([shape, box(1)]), before = lab.physics.hash();
    assertThrows(() => lab.bodies.setType(body, "dynamic"), Error, message);
    assertEquals(lab.physics.hash(), before);
  }
  for (const angle of [0, 0.7]) {
    const largest = lab.add(box(128, 128, { center: [64, -64], angle }), [0, 0]);
    const mass = lab.bodies.mass(largest);
    lab.bodies.setType(largest, "static");
    lab.bodies.setType(largest, "dynamic");
    assertEquals(lab.bodies.mass(largest), mass);
  }
});

Deno.test("a rotation lock stops a body turning, and a sleeping one topples without it", () => {
  const lab = new Lab(), { bodies } = lab;
  lab.floor();
  const pole = lab.add(box(0.2, 2), [0, 1], { angle: 0.4, angularVelocity: 5 });
  bodies.applyTorque(pole, fixed(50));
  bodies.setRotationLocked(pole, true);
  lab.run(2);
  near(lab.read(pole).angle, 0.4, 0.0001);
  assert(bodies.isRotationLocked(pole) && !bodies.isAwake(pole));
  bodies.setRotationLocked(pole, false);
  lab.run(3);
  near(lab.read(pole).angle, Math.PI / 2, 0.01);
});

Deno.test("a body that is made a bullet in play hits a thin moving one", () => {
  const lab = new Lab({ gravity: [0, 0] }), shot = lab.add(circle(0.05), [0, 0]);
  const plate = lab.add(box(0.05, 2), [5, 0]);
  lab.bodies.setBullet(shot, true);
  lab.bodies.setVelocity(shot, vector(200, 0));
  lab.run(0.1);
  assert(lab.read(plate).vx > 1);
});

Deno.test("a body that may not sleep wakes, and sleeps again once it may", () => {
  const lab = new Lab({ gravity: [0, 0] }), body = lab.add(box(1), [0, 0]);
  for (const canSleep of [true, false, true]) {
    lab.bodies.setCanSleep(body, canSleep);
    lab.run(2);
    assertEquals([lab.bodies.canSleep(body), lab.bodies.isAwake(body)], [canSleep, !canSleep]);
  }
});

sweep("what rests on something that is switched off falls, with one end and then one begin", {
  cases: 40,
  over: { type: TYPES, part: ["bodies", "shapes"], rested: [0.2, 2], tickRate: RATES },
}, ({ type, part, rested, tickRate }) => {
  const lab = new Lab({ tickRate }), { bodies, physics } = lab;
  lab.fix(box(9, 1, { mask: 2 }), [0, -1.5]);
  const ledge = lab.add(box(4, 1, { category: 2 }), [0, -0.5], { type });
  const crate = lab.add(box(1, 1, { events: true }), [0, 0.5]);
  const switched = part === "bodies" ? ledge : bodies.shape(ledge);
  assertEquals(changesIn(lab, rested), ["begin"]);
  physics[part].setEnabled(switched, false);
  physics[part].setEnabled(switched, true);
  assertEquals(changesIn(lab, rested), []);

  physics[part].setEnabled(switched, false);
  assertEquals([physics[part].isEnabled(switched), bodies.contacts(crate)], [false, []]);
  assertEquals(physics.overlapPoint(vector(1.5, -0.5)), 0);
  physics.step();
  const [{ type: event, bodyA, bodyB }, ...others] = lab.events();
  assertEquals([event, bodyA + bodyB, others], ["end", ledge + crate, []]);
  assertEquals(changesIn(lab, 1), []);
  assert(lab.read(crate).y < -4);

  for (const [body, y] of [[ledge, -0.5], [crate, 0.5]]) {
    bodies.setPosition(body, vector(0, y));
    bodies.setVelocity(body, vector());
  }
  physics[part].setEnabled(switched, true);
  assertEquals(changesIn(lab, 1), ["begin"]);
  near(lab.read(crate).y, 0.5, 0.01);
});

sweep("a sensor and a sleeping body part and meet as either is switched off and on", {
  cases: 24,
  over: { type: TYPES, part: ["bodies", "shapes"], which: [0, 1] },
}, ({ type, part, which }) => {
  const lab = new Lab({ gravity: [0, 0] });
  const pair = [lab.add(box(2, 2, { sensor: true }), [0, 0], { type }), lab.add(box(1), [0, 0])];
  const switched = part === "bodies" ? pair[which] : lab.bodies.shape(pair[which]);
  assertEquals(changesIn(lab, 2), ["begin"]);
  for (const [enabled, event] of [[false, "end"], [true, "begin"]]) {
    lab.physics[part].setEnabled(switched, enabled);
    assertEquals([changesIn(lab, 1 / 60), changesIn(lab, 2)], [[event], []]);
  }
});

Deno.test("a body that is off stays where it is, is not pushed, and keeps its velocity", () => {
  const lab = new Lab({ gravity: [0, 0] }), { bodies } = lab;
  const shot = lab.add(circle(0.1), [0, 0], { enabled: false, velocity: [1, 0] });
  bodies.applyImpulse(shot, vector(0, 5));
  bodies.applyForce(shot, vector(0, 5));
  bodies.wake(shot);
  lab.run(1);
  assertEquals([bodies.position(shot), bodies.isAwake(shot)], [vector(), false]);
  bodies.setPosition(shot, vector(10, 0));
  bodies.setEnabled(shot, true);
  lab.run(1);
  near(lab.read(shot).x, 11, 0.001);
  assertEquals(lab.read(shot).y, 0);
});

Deno.test("the joints of a body that is off are idle, and wake what they hold when it is on", () => {
  for (const type of TYPES) {
    const lab = new Lab();
    lab.floor();
    const hook = lab.add([], [0, 1], { type, gravityScale: 0, linearDamping: 1000 });
    const load = lab.add(circle(0.1), [0, 0.5]);
    lab.join("distance", hook, load, { anchorA: [0, 1], anchorB: [0, 0.5] });
    lab.run(2);
    lab.bodies.setEnabled(hook, false);
    lab.run(2);
    near(lab.read(load).y, 0.1, 0.01, type);
    assert(!lab.bodies.isAwake(load), type);
    lab.bodies.setEnabled(hook, true);
    lab.run(1);
    near(lab.read(load).y, 0.5, 0.05, type);
  }
});

Deno.test("a getter gives what was set, in a new object unless it is given one", () => {
  const lab = new Lab(), { bodies } = lab;
  const body = lab.add(box(1), [1, 2], { velocity: [3, 4], ...SETTINGS }), out = vector();
  assertEquals(
    [bodies.position(body), bodies.velocity(body), bodies.worldPoint(body, vector(1, 1))],
    [vector(1, 2), vector(3, 4), vector(2, 3)],
  );
  assert(bodies.position(body) !== bodies.position(body) && bodies.position(body, out) === out);
  bodies.setType(body, "static");
  const numbers = ["linearDamping", "angularDamping", "gravityScale"];
  assertEquals(numbers.map((name) => fx.toFloat(bodies[name](body))), [0.5, 2, 0.5]);
  assertEquals([bodies.isBullet(body), bodies.isRotationLocked(body)], [true, false]);
});
