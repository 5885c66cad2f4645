import { assert, assertEquals } from "@std/assert";
import { fx, vector } from "../../mod.ts";
import { box, circle, inOrder, Lab, near, SOLIDS, SURFACES } from "./lab.ts";
import { EITHER, RATES, sweep } from "./sweep.ts";

const float = fx.toFloat;

sweep("a body at rest and its ground each list the other, awake and asleep", {
  cases: 40,
  over: {
    kind: ["circle", "box", "plank", "triangle", "rounded"],
    surface: Object.keys(SURFACES),
    reversed: EITHER,
    sleeping: EITHER,
    tickRate: RATES,
  },
}, ({ kind, surface, reversed, sleeping, tickRate }) => {
  const lab = new Lab({ sleeping, tickRate }), { bodies } = lab;
  const [ground, body] = inOrder(
    reversed,
    () => lab.fix(SURFACES[surface](20), [0, 0], { user: 1 }),
    () => lab.add(SOLIDS[kind](1, { density: 3 }), [4, 0.7], { user: 2 }),
  );
  assertEquals(bodies.contacts(body), []);
  lab.run(2);
  const [[below, ...more], [above]] = [bodies.contacts(body), bodies.contacts(ground)];
  assertEquals([below.body, below.user, below.sensor, more], [ground, 1, false, []]);
  assertEquals([above.body, above.user], [body, 2]);
  assertEquals([below.ownShape, above.ownShape], [above.shape, below.shape]);
  const weight = 10 * float(bodies.mass(body));
  for (const [{ point, normal, force }, up] of [[below, 1], [above, -1]]) {
    near(float(force), weight, 0.01 * weight, "the force");
    near(float(normal.y), up, 0.0001, "the normal");
    near(float(point.y), 0, 0.01, "the point's height");
    near(float(point.x), 4, 0.02, "the point");
  }
});

Deno.test("a crate that slides over tiles is only ever touched from below", () => {
  const lab = new Lab(), out = [];
  for (let x = 0; x < 12; x++) lab.fix(box(1, 1, { friction: 0 }), [x, -0.5]);
  const crate = lab.add(box(1), [0, 0.5], { velocity: [3, 0], lockRotation: true });
  lab.run(3, () => {
    assert(lab.bodies.contacts(crate, out) === out && out.length > 0);
    for (const { normal } of out) assertEquals(normal, vector(0, 1));
  });
});

Deno.test("the contacts are those that have begun and not ended", () => {
  const lab = new Lab(), { bodies } = lab, begun = new Set(), seen = new Set();
  lab.floor();
  lab.fix(box(1, 9), [4, 0]);
  lab.fix(box(2, 2, { sensor: true }), [2, 1]);
  lab.add(box(0.5), [2.5, 0.25]);
  const ball = lab.add(circle(0.4, { restitution: 0.6, events: true }), [0, 2], {
    velocity: [3, 0],
  });
  lab.run(5, () => {
    for (const { type, shapeA, shapeB, bodyA, bodyB } of lab.events()) {
      if (type !== "hit" && (bodyA === ball || bodyB === ball)) {
        begun[type === "begin" ? "add" : "delete"](bodyA === ball ? shapeB : shapeA);
      }
    }
    const contacts = bodies.contacts(ball);
    assertEquals(new Set(contacts.map(({ shape }) => shape)), begun);
    for (const { body, sensor } of contacts) seen.add(`${body} ${sensor}`);
  });
  assert(seen.size >= 3 && [...seen].some((it) => it.endsWith("true")));
});

Deno.test("a contact is no longer listed once the other is destroyed, even if its row is used again", () => {
  const lab = new Lab(), floor = lab.floor(), crate = lab.add(box(1), [0, 0.5]);
  lab.run(1);
  assertEquals(lab.bodies.contacts(crate).length, 1);
  lab.bodies.destroy(floor);
  const next = lab.floor();
  assertEquals([lab.bodies.contacts(crate), lab.bodies.contacts(next)], [[], []]);
});
