import { assert, assertEquals, assertThrows } from "@std/assert";
import { fixed, fx, vector } from "../../mod.ts";
import { box, circle, Lab, near, SURFACES, turn } from "./lab.ts";
import { assume, between, directions, EITHER, RATES, scaled, sweep } from "./sweep.ts";

/** A box of a given mass, whatever its size. */
const crate = (mass, size = 1, more = {}) =>
  box(size, size, { density: mass / size ** 2, ...more });

function forceOf(lab, joint) {
  const { x, y } = lab.physics.joints.force(joint);
  return [fx.toFloat(x), fx.toFloat(y)];
}

/** Ways to hold a body still at the origin, against a pull along y. */
const HOLDS = {
  rod: ["distance", { anchorA: [0, 2], anchorB: [0, 0] }],
  rope: ["distance", { anchorA: [0, 2], anchorB: [0, 0], limit: { lower: 0, upper: 2 } }],
  hinge: ["revolute", { anchor: [0, 0] }],
  weld: ["weld", { anchor: [0, 0] }],
  rail: ["prismatic", { anchor: [0, 0], axis: [1, 0] }],
  brake: ["prismatic", { anchor: [0, 0], axis: [0, 1], motor: { speed: 0, maxForce: 30_000 } }],
  stop: ["prismatic", { anchor: [0, 0], axis: [0, 1], limit: { lower: 0, upper: 1 } }],
  suspension: ["wheel", { anchor: [0, 0], axis: [0, 1], spring: { hertz: 3, dampingRatio: 1 } }],
  drag: ["drag", { anchor: [0, 0] }],
};

function hang(tickRate, hold, mass, more) {
  const lab = new Lab({ tickRate, bodies: 4 }), [type, definition] = HOLDS[hold];
  const body = lab.add(crate(mass), [0, 0]);
  return { lab, body, joint: lab.join(type, lab.fix([]), body, { ...definition, ...more }) };
}

const HANGING = { tickRate: RATES, hold: Object.keys(HOLDS), mass: scaled(0.1, 1000) };

sweep("a joint's force is the weight that it bears, awake or asleep", {
  cases: 15,
  over: HANGING,
}, ({ tickRate, hold, mass }) => {
  const { lab, body, joint } = hang(tickRate, hold, mass);
  for (const seconds of [0.5, 2]) {
    lab.run(seconds);
    near(forceOf(lab, joint)[0], 0, mass / 10, "its force along x");
    near(forceOf(lab, joint)[1], 10 * mass, mass / 10, "its force along y");
  }
  assert(!lab.bodies.isAwake(body), "it is awake");
});

sweep("a joint that holds out an arm has the arm's moment as its torque", {
  cases: 10,
  over: {
    tickRate: RATES,
    type: ["weld", "revolute", "prismatic"],
    mass: scaled(0.5, 100),
    arm: [-3, -0.5, 1, 4],
    reversed: EITHER,
  },
}, ({ tickRate, type, mass, arm, reversed }) => {
  const lab = new Lab({ tickRate, bodies: 4 });
  const pair = [lab.fix([]), lab.add(crate(mass, Math.abs(arm)), [arm, 0])];
  const joint = lab.join(type, ...reversed ? pair.reverse() : pair, {
    anchor: [0, 0],
    ...type === "prismatic" && { axis: [1, 0] },
    ...type !== "weld" && { limit: { lower: 0, upper: 0 } },
  });
  lab.run(2);
  const moment = (reversed ? -10 : 10) * mass * arm;
  near(fx.toFloat(lab.physics.joints.torque(joint)), moment, Math.abs(moment) / 50, "its torque");
});

sweep("a joint breaks under more than its strength, says so for one tick, and is then gone", {
  cases: 20,
  over: { ...HANGING, strength: [0.5, 0.9, 1.1, 2] },
}, ({ tickRate, hold, mass, strength }) => {
  const { lab, body, joint } = hang(tickRate, hold, mass), { joints } = lab.physics, out = [];
  lab.run(2);
  joints.setStrength(joint, fixed(10 * mass * strength));
  lab.physics.step();
  const breaks = strength < 1;
  assertEquals([joints.isBroken(joint), joints.broken(out)], [breaks, Number(breaks)]);
  if (breaks) assertEquals(out, [joint]);
  lab.physics.step();
  assertEquals([joints.exists(joint), joints.broken(out)], [!breaks, 0]);
  lab.run(1);
  if (breaks) assert(lab.read(body).vy < -9.9, `it falls at ${lab.read(body).vy} m/s`);
  else near(lab.read(body).vy, 0, 0.01, "its speed");
});

sweep("a weld breaks by its torque alone, unless that bound is lifted", {
  cases: 10,
  over: { tickRate: RATES, mass: scaled(0.5, 100), strength: [0.5, 0.9, 2.5], lifted: EITHER },
}, ({ tickRate, mass, strength, lifted }) => {
  const lab = new Lab({ tickRate, bodies: 4 }), { joints } = lab.physics;
  const weld = { anchor: [0, 0], breakTorque: 10 * mass * strength };
  const joint = lab.join("weld", lab.fix([]), lab.add(crate(mass), [1, 0]), weld);
  if (lifted) joints.setStrength(joint);
  lab.run(1);
  assertEquals(joints.exists(joint), lifted || strength > 1);
});

sweep("a blow breaks a joint at whatever moment of a tick it lands", {
  cases: 15,
  over: { tickRate: RATES, speed: scaled(10, 60), moment: between(1, 2) },
}, ({ tickRate, speed, moment }) => {
  const { lab, joint } = hang(tickRate, "weld", 1, { breakForce: 100 });
  const start = [-1 - speed * moment / tickRate, 0], told = [];
  lab.add(circle(0.5, { density: 5 }), start, { velocity: [speed, 0], gravityScale: 0 });
  lab.run(5 / tickRate, () => lab.physics.joints.broken([]) > 0 && told.push(joint));
  assertEquals(told, [joint]);
});

sweep("a wheel keeps to its axis, turns freely, and sags as its spring says", {
  cases: 10,
  over: { tickRate: RATES, hertz: scaled(1, 8), radius: scaled(0.1, 2), tilt: between(-1, 1) },
}, ({ tickRate, hertz, radius, tilt }) => {
  const lab = new Lab({ tickRate, bodies: 4 });
  const wheel = lab.add(circle(radius), [0, 0], { angularVelocity: 7 });
  const axle = { anchor: [0, 0], axis: turn([0, 1], tilt), spring: { hertz, dampingRatio: 1 } };
  const joint = lab.join("wheel", lab.fix([]), wheel, axle);
  lab.run(3);
  const sag = 10 * Math.cos(tilt) / (2 * Math.PI * hertz) ** 2;
  near(lab.travel(joint), -sag, sag / 50 + 0.0005, "its travel");
  near(lab.read(wheel, tilt).x, 0, 0.002, "its distance from the axis");
  near(lab.read(wheel).spin, 7, 0.01, "its spin");
});

sweep("a car drives at its wheels' rim speed, on suspension that stays within its limits", {
  cases: 5,
  over: {
    tickRate: RATES,
    radius: scaled(0.2, 1),
    speed: [-8, -1, 3, 10],
    load: scaled(1, 20),
    surface: ["box", "chain"],
  },
}, ({ tickRate, radius, speed, load, surface }) => {
  const lab = new Lab({ tickRate, bodies: 8 }), mass = load * Math.PI * radius ** 2;
  lab.fix(SURFACES[surface](200, { friction: 1 }));
  const shell = box(6 * radius, radius, { density: mass / 6 / radius ** 2 });
  const car = lab.add(shell, [0, 2 * radius]), limit = { lower: -radius / 4, upper: radius / 4 };
  const axles = [[-2 * radius, radius], [2 * radius, radius]].map((anchor) =>
    lab.join("wheel", car, lab.add(circle(radius, { friction: 1 }), anchor), {
      anchor,
      axis: [0, 1],
      limit,
      spring: { hertz: 4, dampingRatio: 0.7 },
      motor: { speed: -speed / radius, maxForce: 2 * (load + 2) * Math.PI * radius ** 3 },
    })
  );
  lab.run(5, () => axles.forEach((axle) => near(lab.travel(axle), 0, radius / 4 + 0.02, "travel")));
  near(lab.read(car).vx, speed, Math.abs(speed) / 50, "its speed");
});

sweep("a drag joint brings its point to each target, also from sleep, without overshoot", {
  cases: 10,
  over: {
    tickRate: RATES,
    mass: scaled(0.1, 500),
    distance: scaled(0.02, 10),
    aim: directions,
    held: [0, 0, 0.4],
  },
}, ({ tickRate, mass, distance, aim, held }) => {
  const lab = new Lab({ tickRate, gravity: [0, 0], bodies: 4 }), { joints } = lab.physics;
  const body = lab.add(crate(mass), [-held, 0], { angularDamping: 5 });
  const joint = lab.join("drag", lab.fix([], [3, 4], { angle: 1 }), body, { anchor: [0, 0] });
  lab.run(1);
  assert(!lab.bodies.isAwake(body), "it never fell asleep");
  joints.setTarget(joint, vector(...turn([distance, 0], aim)));
  near(lab.travel(joint), distance, 0.001, "the distance left");
  lab.run(3, () => assert(held > 0 || lab.read(body, aim).x < 1.01 * distance, "it overshoots"));
  const { x, y } = lab.bodies.worldPoint(body, vector(held, 0));
  const [along, across] = turn([fx.toFloat(x), fx.toFloat(y)], -aim);
  near(Math.hypot(along - distance, across), 0, 0.005, "its distance from the target");
});

sweep("a drag joint pulls with no more than its force, and not through a wall", {
  cases: 10,
  over: { tickRate: RATES, mass: scaled(0.5, 100), pull: scaled(3, 200), aim: directions },
}, ({ tickRate, mass, pull, aim }) => {
  const lab = new Lab({ tickRate, gravity: [0, 0], bodies: 4 });
  const body = lab.add(crate(mass), [0, 0], { angle: aim });
  const wall = lab.fix(box(0.05, 9), turn([4.525, 0], aim), { angle: aim });
  const grip = { anchor: [0, 0], target: turn([50, 0], aim), maxForce: mass * pull };
  const joint = lab.join("drag", wall, body, grip);
  lab.physics.step();
  near(lab.read(body, aim).vx * tickRate, pull, pull / 50, "its acceleration");
  lab.run(3);
  near(lab.read(body, aim).x, 4, 0.05, "its place");
  near(Math.hypot(...forceOf(lab, joint)), mass * pull, mass * pull / 50, "the force");
});

Deno.test("only a drag joint has a target", () => {
  const { lab, joint } = hang(60, "hinge", 1);
  assertThrows(() => lab.physics.joints.setTarget(joint, vector()), TypeError, "revolute");
});

sweep("a conveyor brings a crate up to its speed at μg, and a disc to a third of it", {
  cases: 20,
  over: {
    tickRate: RATES,
    speed: [-6, -1.5, 2, 5],
    friction: between(0.1, 0.8),
    size: scaled(0.2, 3),
    rolls: EITHER,
    surface: Object.keys(SURFACES),
    type: ["static", "kinematic"],
    frame: directions,
  },
}, ({ tickRate, speed, friction, size, rolls, surface, type, frame }) => {
  const lab = new Lab({ tickRate, gravity: turn([0, -10], frame), bodies: 4 });
  const belt = lab.add(SURFACES[surface](200, { friction }), [0, 0], { type, angle: frame });
  const shape = rolls ? circle(size / 2, { friction }) : box(2 * size, size, { friction });
  const body = lab.add(shape, turn([0, size / 2], frame), { angle: frame });
  lab.run(2);
  assert(!lab.bodies.isAwake(body), "it never fell asleep");
  lab.physics.shapes.setSurfaceSpeed(lab.bodies.shape(belt), fixed(speed));
  const ticks = Math.floor(Math.abs(speed) / 40 / friction * tickRate);
  assume(ticks > 0);
  lab.run(ticks / tickRate);
  const early = Math.sign(speed) * 10 * friction * ticks / tickRate;
  near(lab.read(body, frame).vx, early, Math.abs(early) / 20, "its early speed");
  lab.run(Math.abs(speed) / 10 / friction + 1);
  near(lab.read(body, frame).vx, rolls ? speed / 3 : speed, Math.abs(speed) / 100, "its speed");
});
