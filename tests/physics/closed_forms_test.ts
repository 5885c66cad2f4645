import { assert } from "@std/assert";
import { fixed, fx, vector } from "../../mod.ts";
import { atEachExtreme, box, capsule, circle, Lab, near, polygon } from "./lab.ts";

Deno.test("a body falls ½gt², to a centimetre in 125 m", () => {
  atEachExtreme((size, where) => {
    const lab = new Lab(where), ball = lab.add(circle(size / 2), [0, 0]);
    lab.run(5);
    near(lab.read(ball).y, -125, 0.01, "y");
    near(lab.read(ball).vy, -50, 0.005, "vy");
  });
});

Deno.test("a projectile follows its parabola, slow or at 200 m/s", () => {
  atEachExtreme((size, where) => {
    for (const [vx, vy] of [[0.6, 0.8], [192, -56]]) {
      const lab = new Lab(where), shell = lab.add(box(size), [0, 0], { velocity: [vx, vy] });
      lab.run(4, (t) => {
        near(lab.read(shell).x, vx * t, 0.005, "x");
        near(lab.read(shell).y, vy * t - 5 * t * t, 0.005, "y");
      });
    }
  });
});

Deno.test("an elastic collision gives the textbook speeds, within 0.1%", () => {
  atEachExtreme((size, where) => {
    for (const speed of [1, 200]) {
      for (const ratio of [1, 3, 100]) {
        const lab = new Lab({ ...where, gravity: [0, 0] }), surface = { restitution: 1 };
        const a = lab.add(circle(size / 2, { ...surface, density: ratio }), [0, 0], {
          velocity: [speed, 0],
          bullet: true,
        });
        const b = lab.add(circle(size / 2, surface), [size + 0.37 * speed, 0]);
        lab.run(1);
        near(lab.read(a).vx, speed * (ratio - 1) / (ratio + 1), speed / 1000, "a");
        near(lab.read(b).vx, speed * 2 * ratio / (ratio + 1), speed / 1000, "b");
      }
    }
  });
});

/** How far a block goes down a slope in its second second, and its speed then. */
function slide(size, where, angle) {
  const lab = new Lab(where), cos = Math.cos(angle), sin = Math.sin(angle);
  lab.fix(box(4 * size + 40, 1, { friction: 0.5 }), [-sin / 2, -cos / 2], { angle: -angle });
  const height = Math.max(size / 2, 0.05), place = [sin * height / 2, cos * height / 2];
  const block = lab.add(box(size, height, { friction: 0.5 }), place, { angle: -angle });
  lab.run(1);
  const before = lab.read(block);
  lab.run(2);
  const after = lab.read(block), speed = ({ vx, vy }) => Math.hypot(vx, vy);
  return { moved: after.x - before.x, acceleration: (speed(after) - speed(before)) / 2 };
}

Deno.test("a block holds 1° under its friction angle", () => {
  atEachExtreme((size, where) => {
    near(slide(size, { ...where, sleeping: false }, Math.atan(0.5) - 0.0175).moved, 0, 0.002);
  });
});

Deno.test("a block slides 1° and 10° over its friction angle at g(sin θ − μ cos θ), within 2%", () => {
  atEachExtreme((size, where) => {
    for (const angle of [Math.atan(0.5) + 0.0175, Math.atan(0.5) + 0.175]) {
      const expected = 10 * (Math.sin(angle) - 0.5 * Math.cos(angle));
      near(slide(size, where, angle).acceleration, expected, expected / 50);
    }
  });
});

Deno.test("a pendulum has its period within 1%, on a hinge or a rod", () => {
  atEachExtreme((size, where) => {
    for (const type of ["revolute", "distance"]) {
      const lab = new Lab({ ...where, sleeping: false }), length = 4 * size, swing = 0.1;
      const start = [length * Math.sin(swing), -length * Math.cos(swing)];
      const bob = lab.add(circle(size / 2), start);
      const anchors = type === "revolute"
        ? { anchor: [0, 0] }
        : { anchorA: [0, 0], anchorB: start };
      lab.join(type, lab.fix([]), bob, anchors);
      const reach = length + (type === "revolute" ? size * size / 8 / length : 0);
      const period = 2 * Math.PI * Math.sqrt(reach / 10) * (1 + swing * swing / 16);
      const crossings = [];
      let last = start[0];
      lab.run(2.5 * period, (t) => {
        const { x } = lab.read(bob);
        if (last > 0 && x <= 0) crossings.push(t + x / (last - x) / lab.tickRate);
        last = x;
      });
      near((crossings[2] - crossings[0]) / 2, period, period / 100, type);
    }
  });
});

Deno.test("damping and gravity scale act at their stated rates", () => {
  atEachExtreme((size, where) => {
    const lab = new Lab(where), more = { velocity: [10, 0], angularVelocity: 4, gravityScale: 0 };
    const slowed = lab.add(box(size), [0, 0], { ...more, linearDamping: 1, angularDamping: 2 });
    const balloon = lab.add(box(size), [200, 0], { gravityScale: -0.5 });
    lab.run(1);
    near(lab.read(slowed).vx, 10 / Math.E, 0.02);
    near(lab.read(slowed).spin, 4 / Math.E ** 2, 0.01);
    near(lab.read(balloon).y, 2.5, 0.002);
  });
});

Deno.test("mass and inertia follow from density, for every shape", () => {
  const cases = [
    [circle(1), Math.PI, Math.PI / 2],
    [box(2, 1, { density: 3 }), 6, 2.5],
    [box(2, 1, { angle: 0.7, center: [3, 1] }), 2, 5 / 6],
    [polygon([[0, 0], [0, 3], [3, 0]]), 4.5, 4.5],
    [capsule(1, 2), 4 + Math.PI, 8 / 3 + 1.5 * Math.PI + 8 / 3],
    [[box(1, 1, { center: [-1, 0] }), box(1, 1, { center: [1, 0] })], 2, 7 / 3],
  ];
  for (const [shapes, mass, inertia] of cases) {
    const lab = new Lab(), body = lab.add(shapes, [0, 0]);
    near(fx.toFloat(lab.bodies.mass(body)), mass, 0.001);
    lab.bodies.applyAngularImpulse(body, fixed(inertia));
    near(lab.read(body).spin, 1, 0.001);
  }
});

Deno.test("a force lasts one tick, and an impulse off centre spins a body", () => {
  for (const tickRate of [10, 60]) {
    const lab = new Lab({ gravity: [0, 0], tickRate }), body = lab.add(box(2), [0, 0]);
    lab.bodies.applyForce(body, vector(4 * tickRate, 0));
    lab.bodies.applyTorque(body, fixed(8 / 3 * tickRate));
    lab.run(1);
    const { x, y, vx, spin } = lab.read(body);
    near(vx, 1, 0.001);
    near(spin, 1, 0.001);
    lab.bodies.applyImpulse(body, vector(0, 8), vector(x + 1, y));
    near(lab.read(body).vy, 2, 0.001);
    near(lab.read(body).spin, 4, 0.001);
  }
});

Deno.test("a locked body never turns, and a kinematic one is never pushed", () => {
  const lab = new Lab(), lift = lab.add(box(2, 1), [0, 0], { type: "kinematic", velocity: [0, 1] });
  const crate = lab.add(box(1, 1, { density: 1000 }), [1.3, 1], { lockRotation: true });
  lab.run(2);
  near(lab.read(lift).y, 2, 0.001);
  near(lab.read(crate).y, 3, 0.01);
  assert(lab.read(crate).angle === 0);
});
