import { assert, assertEquals } from "@std/assert";
import { fixed, fx } from "../../mod.ts";
import { atEachExtreme, box, circle, Lab, near } from "./lab.ts";

const position = (lab, joint) => fx.toFloat(lab.physics.joints.position(joint));

function gapOf(lab, joint) {
  const { anchorA: a, anchorB: b } = lab.physics.joints.describe(joint);
  return Math.hypot(a.x - b.x, a.y - b.y) / fx.ONE;
}

Deno.test("a chain of 20 links holds as it swings down from level", () => {
  atEachExtreme((size, where) => {
    const lab = new Lab({ ...where, joints: 20 }), length = Math.min(4 * size, 50);
    let last = lab.fix([]);
    const joints = Array.from({ length: 20 }, (_, i) => {
      const link = lab.add(box(length, length / 4), [(i + 0.5) * length, 0]);
      return lab.join("revolute", last, last = link, { anchor: [i * length, 0] });
    });
    let widest = 0;
    lab.run(8, () => widest = Math.max(widest, ...joints.map((joint) => gapOf(lab, joint))));
    near(widest, 0, length / 10, "the widest gap");
  });
});

Deno.test("a chain carries a weight 100 times a link's", () => {
  const lab = new Lab();
  let last = lab.fix([]);
  for (let i = 0; i < 10; i++) {
    const link = lab.add(box(1, 0.25, { density: i === 9 ? 100 : 1 }), [i + 0.5, 0]);
    lab.join("revolute", last, last = link, { anchor: [i, 0] });
  }
  lab.run(10, () => assert(Math.hypot(lab.read(last).x, lab.read(last).y) < 10));
});

Deno.test("a rope is slack inside its limit and taut at it", () => {
  const lab = new Lab(), weight = lab.add(circle(0.2), [0, -1]);
  const limit = { lower: 0, upper: 3 };
  const rope = lab.join("distance", lab.fix([]), weight, {
    anchorA: [0, 0],
    anchorB: [0, -1],
    limit,
  });
  lab.run(0.5);
  near(position(lab, rope), 2.25, 0.03);
  lab.run(2);
  near(position(lab, rope), 3, 0.005);
});

Deno.test("a spring rings at its frequency and sags by g/ω², whatever the mass", () => {
  for (const [type, density] of [["distance", 0.1], ["distance", 1000], ["prismatic", 1]]) {
    const lab = new Lab({ sleeping: false }), weight = lab.add(box(1, 1, { density }), [0, -2]);
    const ends = type === "distance"
      ? { anchorA: [0, 0], anchorB: [0, -2] }
      : { anchor: [0, -2], axis: [0, 1] };
    lab.join(type, lab.fix([]), weight, { ...ends, spring: { hertz: 1 } });
    const sag = 10 / (2 * Math.PI) ** 2;
    lab.run(2, (t) => near(lab.read(weight).y, -2 - sag * (1 - Math.cos(2 * Math.PI * t)), 0.045));
  }
});

Deno.test("a hinge's motor reaches its speed at the rate that its torque allows", () => {
  const lab = new Lab(), wheel = lab.add(circle(1), [0, 0]), inertia = Math.PI / 2;
  const motor = { speed: 5, maxForce: 2 * inertia };
  const hinge = lab.join("revolute", lab.fix([]), wheel, { anchor: [0, 0], motor });
  lab.run(1);
  near(lab.read(wheel).spin, 2, 0.02);
  lab.run(3);
  near(lab.read(wheel).spin, 5, 0.001);
  lab.physics.joints.setMotor(hinge, fixed(-1), fixed(1000));
  lab.run(0.1);
  near(lab.read(wheel).spin, -1, 0.001);
});

Deno.test("a hinge stops at each limit, and its spring brings it to rest", () => {
  const lab = new Lab(), ground = lab.fix([]), limit = { lower: -0.5, upper: 1 };
  const flap = lab.join("revolute", ground, lab.add(box(2, 0.2), [1, 0]), {
    anchor: [0, 0],
    limit,
  });
  const door = lab.join("revolute", ground, lab.add(box(2, 0.2), [9, 0]), {
    anchor: [9, 0],
    spring: { hertz: 2, dampingRatio: 1 },
  });
  lab.run(2);
  near(position(lab, flap), -0.5, 0.005);
  lab.physics.joints.setMotor(flap, fixed(3), fixed(50));
  lab.physics.joints.setRest(door, fixed(0.7));
  lab.run(2);
  near(position(lab, flap), 1, 0.01);
  near(position(lab, door), 0.7, 0.01);
});

Deno.test("a slider keeps to its rail, and its motor lifts only what it is strong enough for", () => {
  for (const [maxForce, end] of [[7, -1], [9, 2]]) {
    const lab = new Lab(), car = lab.add(box(1), [0, 0]);
    const rail = lab.join("prismatic", lab.fix([]), car, {
      anchor: [0.5, 0],
      axis: [3, 4],
      limit: { lower: -1, upper: 2 },
      motor: { speed: 1, maxForce },
    });
    lab.run(4);
    near(position(lab, rail), end, 0.005);
    near(lab.read(car).x, 0.6 * end, 0.005);
    near(lab.read(car).angle, 0, 0.005);
  }
});

Deno.test("a weld holds a beam level, and a sprung one lets it droop", () => {
  atEachExtreme((size, where) => {
    const lab = new Lab(where), wall = lab.fix([]), beam = lab.add(box(size), [size, 0]);
    lab.join("weld", wall, beam, { anchor: [0, 0] });
    lab.run(2);
    near(lab.read(beam).y, 0, size / 20);
  });
  const lab = new Lab(), beam = lab.add(box(2, 0.2), [1, 0]);
  lab.join("weld", lab.fix([]), beam, { anchor: [0, 0], spring: { hertz: 2, dampingRatio: 1 } });
  lab.run(3);
  assert(lab.read(beam).angle < -0.05 && lab.read(beam).angle > -0.5);
});

Deno.test("a body put far from its hinge is drawn back, not flung", () => {
  const lab = new Lab({ gravity: [0, 0] }), door = lab.add(box(1), [0, 0]);
  lab.join("revolute", lab.fix([]), door, { anchor: [0, 0] });
  lab.bodies.setPosition(door, lab.at([5, 0]));
  lab.run(0.25);
  near(lab.read(door).x, 3, 0.5);
  lab.run(1);
  near(lab.read(door).x, 0, 0.001);
});

Deno.test("joined bodies pass through each other unless the joint says otherwise", () => {
  for (const collide of [false, true]) {
    const lab = new Lab(), floor = lab.floor(), crate = lab.add(box(1), [0, 0.5]);
    lab.join("prismatic", floor, crate, { anchor: [0, 0], axis: [0, 1], collide });
    lab.run(1);
    assertEquals(lab.read(crate).y > 0, collide);
  }
});

Deno.test("a joint goes with either of its bodies, and what it held falls", () => {
  const lab = new Lab(), hook = lab.fix([]), lamp = lab.add(circle(0.5), [0, -1]);
  const joint = lab.join("revolute", hook, lamp, { anchor: [0, 0] });
  lab.run(2);
  assert(!lab.bodies.isAwake(lamp));
  lab.bodies.destroy(hook);
  assert(!lab.physics.joints.exists(joint));
  lab.run(1);
  near(lab.read(lamp).y, -6, 0.01);
});
