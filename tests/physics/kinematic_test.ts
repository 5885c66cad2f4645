import { assert } from "@std/assert";
import { fixed, vector } from "../../mod.ts";
import { box, circle, inOrder, Lab, near, SOLIDS, turn, wrapped } from "./lab.ts";
import { assume, between, directions, EITHER, RATES, scaled, sweep } from "./sweep.ts";

/** All that would move a dynamic body, as a part of its definition or as a call. */
const PUSHES = {
  definedGravity: { gravityScale: 2 },
  definedDamping: { linearDamping: 3, angularDamping: 3 },
  gravity: (bodies, body) => bodies.setGravityScale(body, fixed(1)),
  lightness: (bodies, body) => bodies.setGravityScale(body, fixed(-3)),
  force: (bodies, body) => bodies.applyForce(body, vector(50, 80), vector(1, 0)),
  impulse: (bodies, body) => bodies.applyImpulse(body, vector(5, 8), vector(1, 0)),
  torque: (bodies, body) => bodies.applyTorque(body, fixed(50)),
  angularImpulse: (bodies, body) => bodies.applyAngularImpulse(body, fixed(5)),
};

sweep("only its velocity moves a kinematic body, and nothing moves a static one", {
  cases: 20,
  over: {
    tickRate: RATES,
    type: ["kinematic", "kinematic", "static"],
    push: Object.keys(PUSHES),
    speed: [0, 0.01, 3],
    loaded: EITHER,
  },
  always: [{ tickRate: 60, type: "kinematic", push: "gravity", speed: 0, loaded: false }],
}, ({ tickRate, type, push, speed, loaded }) => {
  const lab = new Lab({ tickRate, bodies: 4 }), how = PUSHES[push];
  const moving = { type, velocity: [speed, 0], angularVelocity: speed / 3 };
  const body = lab.add(box(2, 1), [0, 0], { ...moving, ...how });
  if (loaded) lab.join("revolute", body, lab.add(box(1), [2, 0]), { anchor: [1, 0] });
  lab.run(1, () => typeof how === "function" && how(lab.bodies, body));
  const { x, y, angle } = lab.read(body), travel = type === "static" ? 0 : speed;
  near(x, travel, 0.002, "x");
  near(y, 0, 0.002, "y");
  near(angle, travel / 3, 0.002, "the angle");
});

/** How long a target has lain still when a blow starts, and whether it is then woken. */
const TARGETS = {
  awake: { seconds: 0 },
  dozing: { seconds: 0.45 },
  asleep: { seconds: 1 },
  woken: { seconds: 1, wake: true },
};

function leave(lab, body, target) {
  lab.run(TARGETS[target].seconds);
  if (target === "asleep") assert(!lab.bodies.isAwake(body), "it never fell asleep");
  if (TARGETS[target].wake) lab.bodies.wake(body);
}

sweep("a fast thin paddle hits a bullet, asleep, waking or awake", {
  cases: 50,
  over: {
    tickRate: RATES,
    speed: scaled(2, 200),
    distance: scaled(1.2, 8),
    thickness: [0.05, 0.1, 0.5],
    solid: ["circle", "circle", "box", "capsule"],
    size: scaled(0.05, 1),
    target: Object.keys(TARGETS),
    type: ["kinematic", "kinematic", "dynamic"],
    frame: directions,
    reversed: EITHER,
  },
  always: [{
    tickRate: 60,
    speed: 15,
    distance: 3.2,
    thickness: 0.1,
    solid: "circle",
    size: 0.2,
    target: "asleep",
    type: "kinematic",
    frame: 0,
    reversed: false,
  }],
}, ({ tickRate, speed, distance, thickness, solid, size, target, type, frame, reversed }) => {
  const lab = new Lab({ tickRate, gravity: [0, 0], bodies: 4 });
  const blade = box(thickness, 4, { density: 20 * size * size / thickness });
  const [bullet, paddle] = inOrder(
    reversed,
    () => lab.add(SOLIDS[solid](size), [0, 0], { bullet: true, angle: frame }),
    () => lab.add(blade, turn([-distance, 0], frame), { type, angle: frame }),
  );
  leave(lab, bullet, target);
  lab.bodies.setVelocity(paddle, vector(...turn([speed, 0], frame)));
  lab.run(distance / speed + 4 / tickRate, (t) => {
    assert(lab.read(bullet, frame).x > lab.read(paddle, frame).x, `it is behind after ${t} s`);
  });
  assert(lab.read(bullet, frame).vx > 0.95 * speed, `it has ${lab.read(bullet, frame).vx} m/s`);
});

sweep("a turning flipper hits a bullet, asleep, waking or awake", {
  cases: 50,
  over: {
    tickRate: RATES,
    spin: scaled(3, 44),
    way: [-1, 1],
    lead: between(0.6, 2.5),
    reach: between(1, 2.8),
    radius: scaled(0.025, 0.3),
    target: Object.keys(TARGETS),
    frame: directions,
    reversed: EITHER,
  },
}, ({ tickRate, spin, way, lead, reach, radius, target, frame, reversed }) => {
  const lab = new Lab({ tickRate, gravity: [0, 0], bodies: 4 });
  const [ball, flipper] = inOrder(
    reversed,
    () => lab.add(circle(radius, { friction: 0 }), turn([reach, 0], frame), { bullet: true }),
    () =>
      lab.add(box(3, 0.1, { center: [1.5, 0] }), [0, 0], {
        type: "kinematic",
        angle: wrapped(frame - way * lead),
      }),
  );
  leave(lab, ball, target);
  lab.bodies.setAngularVelocity(flipper, fixed(way * spin));
  const seconds = Math.ceil((lead + 0.5) / spin * tickRate) / tickRate;
  // The flipper must not get a second try.
  assume(spin * seconds < lead + 5);
  lab.run(seconds);
  const across = way * lab.read(ball, frame).vy, expected = spin * reach;
  assert(across > 0.7 * expected, `it leaves at ${across} m/s, from a blade at ${expected}`);
  assert(lab.speed(ball) < 2 * 3 * spin, `it is flung at ${lab.speed(ball)} m/s`);
});

// It may squeeze them into each other, since nothing can stop it.
sweep("a paddle passes none of a row of sleeping bullets", {
  cases: 10,
  over: { tickRate: RATES, speed: scaled(5, 100), spacing: between(0.3, 2), reversed: EITHER },
  always: [{ tickRate: 60, speed: 18.23, spacing: 1.618, reversed: true }],
}, ({ tickRate, speed, spacing, reversed }) => {
  const lab = new Lab({ tickRate, gravity: [0, 0], bodies: 8 });
  const row = inOrder(
    reversed,
    () => lab.add(box(0.1, 4), [0, 0], { type: "kinematic" }),
    ...[1, 2, 3].map((i) => () => lab.add(circle(0.1), [i * spacing, 0], { bullet: true })),
  );
  lab.run(1);
  lab.bodies.setVelocity(row[0], vector(speed, 0));
  lab.run(3 * spacing / speed + 4 / tickRate, (t) => {
    const xs = row.map((body) => lab.read(body).x);
    assert(xs.every((x, i) => i === 0 || x > xs[0]), `they are at ${xs} after ${t} s`);
  });
});
