import { assert, assertEquals } from "@std/assert";
import { fx, vector } from "../../mod.ts";
import { box, circle, Lab, near } from "./lab.ts";

function record(lab, seconds) {
  const events = [];
  lab.run(seconds, () => events.push(...lab.events()));
  return events;
}
const types = (events) => events.map(({ type }) => type).join(" ");

Deno.test("a landing is a begin and a hit, which lead back to the game's rows", () => {
  for (const tickRate of [10, 60, 120]) {
    const lab = new Lab({ tickRate }), floor = lab.floor(100, { user: 7 });
    const ball = lab.add(circle(0.5, { events: true }), [3, 5.5], { user: 8 });
    const events = record(lab, 3), hit = events[1];
    assertEquals(types(events), "begin hit");
    assertEquals([hit.bodyA, hit.userA, hit.bodyB, hit.userB], [ball, 8, floor, 7]);
    assertEquals(hit.normal, vector(0, -1));
    near(fx.toFloat(hit.speed), 10, 0.25);
    near(fx.toFloat(hit.point.x), 3, 0.001);
    assert(!lab.bodies.isAwake(ball), "and falling asleep is no end");
    lab.bodies.setVelocity(ball, vector(0, 5));
    assertEquals(types(record(lab, 0.3)), "end");
  }
});

Deno.test("each bounce is one begin, one hit and one end", () => {
  const lab = new Lab();
  lab.floor();
  lab.add(circle(0.5, { events: true, restitution: 1 }), [0, 1.75]);
  assertEquals(types(record(lab, 2)), "begin hit end begin hit end");
});

Deno.test("shapes make no events unless one of them asks", () => {
  const lab = new Lab();
  lab.floor();
  lab.add(box(1), [0, 2]);
  assertEquals(record(lab, 2), []);
});

Deno.test("a sensor reports what passes, and does not slow it", () => {
  const lab = new Lab(), ball = lab.add(circle(0.2), [0, 0]);
  lab.fix(box(2, 1, { sensor: true }), [0, -2]);
  const events = record(lab, 1);
  assertEquals(types(events), "begin end");
  assert(events.every(({ sensor }) => sensor));
  near(lab.read(ball).vy, -10, 0.001);
});

Deno.test("a sensor notices a sleeper that it is put on, and ends when either is destroyed", () => {
  const lab = new Lab(), crate = lab.add(box(1), [0, 0.5], { user: 5 });
  lab.floor();
  lab.run(2);
  const zone = lab.fix(circle(0.2, { sensor: true }), [0, 0.5]), shape = lab.bodies.shape(zone);
  assertEquals(types(record(lab, 2)), "begin");
  lab.bodies.destroy(zone);
  const [end, ...rest] = record(lab, 1);
  assertEquals([end.type, end.shapeA, end.bodyB, end.userB, rest], ["end", shape, crate, 5, []]);
});

Deno.test("events can be read to the end while their bodies are destroyed", () => {
  const lab = new Lab(), { events } = lab.physics, users = [];
  lab.fix(box(20, 1, { sensor: true }));
  for (let i = 1; i <= 5; i++) lab.add(circle(0.2), [i, 0], { user: i });
  lab.physics.step();
  for (let i = 0; i < events.count; i++) {
    users.push(events.at(i).userA);
    lab.bodies.destroy(events.at(i).bodyA);
  }
  assertEquals(users, [1, 2, 3, 4, 5]);
});

Deno.test("masks and groups decide what meets", () => {
  const cases = [
    [{}, {}, true],
    [{ category: 2 }, { mask: ~2 }, false],
    [{ mask: 4 }, { category: 2 }, false],
    [{ category: 0x8000 }, { mask: 0x8000 }, true],
    [{ group: 3 }, { group: 3 }, false],
    [{ group: 3 }, { group: 4 }, true],
  ];
  for (const [floor, filter, meets] of cases) {
    const lab = new Lab(), crate = lab.add(box(1, 1, filter), [0, 0.5]);
    lab.floor(10, floor);
    lab.run(1);
    assertEquals(lab.read(crate).y > 0, meets, JSON.stringify([floor, filter]));
  }
});

Deno.test("a stack sleeps, and wakes whole when it is hit or its support goes", () => {
  const disturbances = [
    (lab) => lab.add(circle(0.2), [-0.75, 2.5], { velocity: [10, 0] }),
    (lab, floor) => lab.bodies.destroy(floor),
    (lab, floor) => lab.bodies.setPosition(floor, vector(0, -3)),
    (lab, floor) => lab.physics.shapes.setFilter(lab.bodies.shape(floor), { mask: 0 }),
    (lab, _, stack) => lab.bodies.applyImpulse(stack[0], vector(1, 0)),
  ];
  for (const disturb of disturbances) {
    const lab = new Lab(), floor = lab.floor(), awake = (body) => lab.bodies.isAwake(body);
    const stack = [0, 1, 2].map((i) => lab.add(box(1), [0, i + 0.5]));
    const wakeful = lab.add(box(1), [9, 0.5], { canSleep: false });
    lab.run(2);
    assertEquals([...stack, wakeful].map(awake), [false, false, false, true]);
    disturb(lab, floor, stack);
    lab.physics.step();
    assertEquals(stack.map(awake), [true, true, true]);
  }
});
