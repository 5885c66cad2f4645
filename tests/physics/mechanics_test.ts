// The closed forms, between the extremes that closed_forms_test.ts holds them at.
import { fixed, fx, vector } from "../../mod.ts";
import { box, circle, inOrder, Lab, near, SOLIDS, SURFACES, turn, wrapped } from "./lab.ts";
import { assume, between, directions, EITHER, RATES, scaled, sweep } from "./sweep.ts";

const solids = Object.keys(SOLIDS), surfaces = Object.keys(SURFACES);
const origins = (random) => [random.int(-1500, 1500), random.int(-1500, 1500)];

sweep("anything that is thrown follows its parabola and keeps its spin", {
  cases: 10,
  over: {
    tickRate: RATES,
    origin: origins,
    solid: solids,
    size: scaled(0.05, 30),
    speed: scaled(0.1, 200),
    aim: directions,
    spin: [0, -40, 0.3, 7],
    gravity: scaled(0.5, 25),
    frame: directions,
    bullet: EITHER,
  },
}, ({ tickRate, origin, solid, size, speed, aim, spin, gravity, frame, bullet }) => {
  const lab = new Lab({ tickRate, origin, gravity: turn([0, -gravity], frame), bodies: 2 });
  const [vx, vy] = turn([speed, 0], aim), velocity = turn([vx, vy], frame);
  const body = lab.add(SOLIDS[solid](size), [0, 0], { velocity, angularVelocity: spin, bullet });
  lab.run(4);
  // Each step rounds the place to 1/65,536, at worst always the same way.
  const rounding = 0.0005 + Math.SQRT2 * 4 * Math.max(tickRate, 100) / 2 / 65_536;
  near(lab.read(body, frame).x, 4 * vx, rounding, "x");
  near(lab.read(body, frame).y, 4 * vy - 8 * gravity, rounding, "y");
  near(lab.read(body).spin, spin, 0.001, "its spin");
  near(wrapped(lab.read(body).angle - 4 * spin), 0, 0.01, "its angle");
});

sweep("two discs that meet head on part at the textbook speeds", {
  cases: 25,
  over: {
    tickRate: RATES,
    origin: origins,
    radius: scaled(0.025, 10),
    sizeRatio: scaled(1, 2),
    massRatio: scaled(0.01, 100),
    speed: scaled(1, 200),
    share: [1, 0.5, 1.2],
    restitution: [0, 0.5, 1, 1],
    moment: between(1, 2),
    frame: directions,
    reversed: EITHER,
  },
}, ({ tickRate, origin, radius, sizeRatio, massRatio, speed, share, restitution, ...scene }) => {
  const { moment, frame, reversed } = scene, u = share * speed, v = u - speed;
  const lab = new Lab({ tickRate, origin, gravity: [0, 0], bodies: 2, sleeping: false });
  const disc = (radius, density, x, vx) => () =>
    lab.add(circle(radius, { density, restitution, friction: 0 }), turn([x, 0], frame), {
      velocity: turn([vx, 0], frame),
      bullet: true,
    });
  const [a, b] = inOrder(
    reversed,
    disc(radius, massRatio * sizeRatio ** 2, -radius - speed * moment / tickRate, u),
    disc(radius * sizeRatio, 1, radius * sizeRatio, v),
  );
  lab.run(6 / tickRate);
  const change = (1 + restitution) * speed / (1 + massRatio);
  near(lab.read(a, frame).vx, u - change, speed / 1000, "a");
  near(lab.read(b, frame).vx, v + massRatio * change, speed / 1000, "b");
});

sweep("any two bodies that collide keep their momentum", {
  cases: 15,
  over: {
    tickRate: RATES,
    first: solids,
    second: solids,
    size: scaled(0.5, 3),
    density: scaled(0.2, 20),
    speed: scaled(1, 20),
    offset: between(-0.2, 0.2),
    angle: directions,
    restitution: [0, 0.5, 1],
  },
}, ({ tickRate, first, second, size, density, speed, offset, angle, restitution }) => {
  const lab = new Lab({ tickRate, gravity: [0, 0], bodies: 2, sleeping: false });
  const pair = [
    lab.add(SOLIDS[first](size, { density, restitution }), [-3 * size, offset * size], {
      velocity: [speed, 0],
      bullet: true,
    }),
    lab.add(SOLIDS[second](size), [0, 0], { angle }),
  ];
  const masses = pair.map((body) => fx.toFloat(lab.bodies.mass(body)));
  lab.run(3 * size / speed + 0.5);
  assume(lab.speed(pair[1]) > 0);
  const sum = (axis) => pair.reduce((sum, body, i) => sum + masses[i] * lab.read(body)[axis], 0);
  near(sum("vx") / masses[0], speed, speed / 200, "the momentum along x");
  near(sum("vy") / masses[0], 0, speed / 200, "the momentum along y");
});

const SLOPES = { tickRate: RATES, origin: origins, size: scaled(0.1, 10), surface: surfaces };

/** A body on a slope that falls to the right, and a function that reads it along the slope. */
function onSlope({ tickRate, origin, surface }, angle, friction, shape, height) {
  const lab = new Lab({ tickRate, origin, bodies: 4, sleeping: false });
  lab.fix(SURFACES[surface](200, { friction }), [0, 0], { angle: -angle });
  const body = lab.add({ ...shape, friction }, turn([-2, height], -angle), { angle: -angle });
  return { lab, body, read: () => lab.read(body, -angle) };
}

sweep("a block holds under its friction angle, and over it slides at g(sin θ − μ cos θ)", {
  cases: 15,
  over: { ...SLOPES, friction: between(0.1, 1), excess: [-0.05, -0.0175, 0.0175, 0.05, 0.175] },
}, (scene) => {
  const { size, friction, excess } = scene, angle = Math.atan(friction) + excess;
  const { lab, read } = onSlope(scene, angle, friction, box(2 * size, size), size / 2);
  lab.run(1);
  const before = read(), expected = 10 * (Math.sin(angle) - friction * Math.cos(angle));
  lab.run(2);
  if (excess < 0) near(read().x - before.x, 0, 0.002, "its creep");
  else near((read().vx - before.vx) / 2, expected, expected / 50, "its acceleration");
});

sweep("a disc rolls down a slope at two thirds of g sin θ", {
  cases: 10,
  over: { ...SLOPES, angle: between(0.05, 0.9) },
}, (scene) => {
  const { size, angle } = scene, { lab, read } = onSlope(scene, angle, 0.8, circle(size), size);
  lab.run(2);
  const speed = 2 * 2 / 3 * 10 * Math.sin(angle);
  near(read().vx, speed, speed / 100, "its speed");
  near(read().spin * size, -speed, speed / 100, "its rim's speed");
});

sweep("a sliding block stops after v² / 2μg", {
  cases: 10,
  over: { ...SLOPES, friction: between(0.2, 1), speed: scaled(1, 12) },
}, (scene) => {
  const { size, friction, speed } = scene, distance = speed * speed / 20 / friction;
  const { lab, body, read } = onSlope(scene, 0, friction, box(2 * size, size), size / 2);
  lab.run(0.5);
  lab.bodies.setVelocity(body, vector(speed, 0));
  lab.run(speed / 10 / friction + 0.5);
  near(read().x + 2, distance, distance / 50 + 0.002, "its travel");
  near(read().vx, 0, 0.005, "its speed");
});

/** The time of one swing, from three falls of `value` through zero. */
function periodOf(lab, about, value) {
  const crossings = [];
  let last = value();
  lab.run(2.6 * about, (t) => {
    const now = value();
    if (last > 0 && now <= 0) crossings.push(t + now / (last - now) / lab.tickRate);
    last = now;
  });
  return (crossings[2] - crossings[0]) / 2;
}

sweep("a pendulum has its period at any length and swing", {
  cases: 5,
  over: {
    tickRate: RATES,
    origin: origins,
    type: ["revolute", "distance"],
    length: scaled(0.3, 20),
    swing: between(0.05, 1),
  },
}, ({ tickRate, origin, type, length, swing }) => {
  const lab = new Lab({ tickRate, origin, bodies: 4 }), start = turn([0, -length], swing);
  const bob = lab.add(circle(length / 10), start);
  const anchors = type === "revolute" ? { anchor: [0, 0] } : { anchorA: [0, 0], anchorB: start };
  lab.join(type, lab.fix([]), bob, anchors);
  const reach = type === "revolute" ? 1.005 * length : length;
  const period = 2 * Math.PI * Math.sqrt(reach / 10) *
    (1 + swing ** 2 / 16 + swing ** 4 * 11 / 3072);
  near(periodOf(lab, period, () => lab.read(bob).x), period, period / 100, "its period");
});

sweep("a spring rings at its stated frequency, whatever the mass", {
  cases: 5,
  over: {
    tickRate: RATES,
    type: ["revolute", "prismatic"],
    hertz: scaled(0.3, 3),
    size: scaled(0.1, 10),
    density: scaled(0.1, 100),
  },
}, ({ tickRate, type, hertz, size, density }) => {
  assume(tickRate > 8 * hertz);
  const lab = new Lab({ tickRate, gravity: [0, 0], bodies: 4 });
  const joint = lab.join(type, lab.fix([]), lab.add(box(size, size, { density }), [0, 0]), {
    anchor: [0, 0],
    ...type === "prismatic" && { axis: [1, 1] },
    spring: { hertz },
  });
  lab.physics.joints.setRest(joint, fixed(-1));
  near(1 / periodOf(lab, 1 / hertz, () => lab.travel(joint) + 1), hertz, hertz / 50, "hertz");
});

sweep("damping and steady forces act at their stated rates", {
  cases: 5,
  over: { tickRate: RATES, size: scaled(0.3, 4), damping: scaled(0.1, 3), push: scaled(0.5, 20) },
}, ({ tickRate, size, damping, push }) => {
  const lab = new Lab({ tickRate, gravity: [0, 0], bodies: 2 }), mass = size * size;
  const body = lab.add(box(size), [0, 0], { linearDamping: damping, angularDamping: damping });
  for (let tick = 0; tick < tickRate; tick++) {
    lab.bodies.applyForce(body, vector(push * mass, 0));
    lab.bodies.applyTorque(body, fixed(push * mass * mass / 6));
    lab.physics.step();
  }
  const speed = push / damping * (1 - Math.exp(-damping));
  near(lab.read(body).vx, speed, speed / 50, "its speed");
  near(lab.read(body).spin, speed, speed / 50, "its spin");
});
