import { assert } from "@std/assert";
import { fixed, vector } from "../../mod.ts";
import { box, circle, Lab, near, SOLIDS, SURFACES, turn, wrapped } from "./lab.ts";
import { between, EITHER, RATES, scaled, sweep } from "./sweep.ts";

sweep("a slow motor keeps going", {
  cases: 15,
  over: {
    tickRate: RATES,
    type: ["revolute", "prismatic", "distance"],
    speed: scaled(0.003, 0.2),
    way: [-1, 1],
    size: scaled(0.1, 3),
    startsAsleep: EITHER,
  },
  always: [
    { tickRate: 60, type: "revolute", speed: 0.105, way: 1, size: 0.5, startsAsleep: false },
    { tickRate: 60, type: "prismatic", speed: 0.04, way: 1, size: 0.5, startsAsleep: false },
  ],
}, ({ tickRate, type, speed, way, size, startsAsleep }) => {
  const lab = new Lab({ tickRate, bodies: 4 });
  const joint = lab.join(type, lab.fix([]), lab.add(box(size), [0, 0]), {
    ...type === "distance" ? { anchorA: [0, 3], anchorB: [0, 0] } : { anchor: [0, 0] },
    ...type === "prismatic" && { axis: [1, 0] },
    motor: { speed: startsAsleep ? 0 : way * speed, maxForce: 1000 },
  });
  if (startsAsleep) lab.run(1.5);
  lab.physics.joints.setMotor(joint, fixed(way * speed), fixed(1000));
  const start = lab.travel(joint);
  lab.run(4);
  const rounding = 4 * Math.max(tickRate, 60) / 2 / 65_536;
  near(lab.travel(joint) - start, 4 * way * speed, 0.1 * speed + rounding, "its travel");
});

/** Scenes in which something gains speed at about `rate` m/s², and the body to watch. */
const CREEPS = {
  weakGravity: (lab, rate, size) => lab.add(box(size), [0, 0], { gravityScale: rate / 10 }),
  rolling(lab, rate, size) {
    lab.fix(SURFACES.box(20), [0, 0], { angle: rate / 7 });
    return lab.add(circle(size / 2), turn([0, size / 2], rate / 7));
  },
  sliding(lab, rate, size) {
    const angle = rate / 10;
    lab.fix(SURFACES.chain(20, { friction: 0 }), [0, 0], { angle });
    return lab.add(box(size), turn([0, size / 2], angle), { angle });
  },
  rail(lab, rate, size) {
    const body = lab.add(box(size), [0, 0]);
    lab.join("prismatic", lab.fix([]), body, { anchor: [0, 0], axis: [10, rate] });
    return body;
  },
  softSpring(lab, rate, size) {
    const body = lab.add(box(size), [0, 0]), hertz = 0.05;
    const spring = { anchor: [0, 0], axis: [1, 0], spring: { hertz } };
    const joint = lab.join("prismatic", lab.fix([]), body, spring);
    lab.physics.joints.setRest(joint, fixed(rate / (2 * Math.PI * hertz) ** 2));
    return body;
  },
  longPendulum(lab, rate, size) {
    const start = turn([0, -60], rate / 10), body = lab.add(circle(size / 2), start);
    lab.join("distance", lab.fix([]), body, { anchorA: [0, 0], anchorB: start });
    return body;
  },
  weakMotor(lab, rate, size) {
    const body = lab.add(box(size, size, { density: 10 / size ** 2 }), [0, 0]);
    const motor = { speed: 5, maxForce: 10 * rate };
    lab.join("prismatic", lab.fix([]), body, { anchor: [0, 0], axis: [1, 0], motor });
    return body;
  },
  platform(lab, rate, size) {
    lab.add(SURFACES.box(20), [0, 0], { type: "kinematic", velocity: [rate, 0] });
    return lab.add(box(size), [0, size / 2]);
  },
  conveyor(lab, rate, size) {
    lab.floor(20, { surfaceSpeed: rate });
    return lab.add(box(size), [0, size / 2]);
  },
  cart(lab, rate, size) {
    lab.floor();
    const frame = lab.add(box(3 * size, size / 2), [0, size]);
    for (const anchor of [[-size, size / 2], [size, size / 2]]) {
      lab.join("wheel", frame, lab.add(circle(size / 2), anchor), {
        anchor,
        axis: [0, 1],
        spring: { hertz: 8, dampingRatio: 1 },
        motor: { speed: -2 * rate / size, maxForce: 100 },
      });
    }
    return frame;
  },
  weakDrag(lab, rate, size) {
    const body = lab.add(box(size, size, { density: 10 / size ** 2 }), [0, 0], { gravityScale: 0 });
    lab.join("drag", lab.fix([]), body, { anchor: [0, 0], target: [9, 0], maxForce: 10 * rate });
    return body;
  },
  syrup: (lab, rate, size) => lab.add(box(size), [0, 0], { gravityScale: rate, linearDamping: 10 }),
  sinkingLift(lab, rate, size) {
    lab.add(SURFACES.box(20), [0, 0], { type: "kinematic", velocity: [0, -rate] });
    return lab.add(box(size), [0, size / 2]);
  },
  plough(lab, rate, size) {
    lab.floor();
    const start = [-size / 2 - 0.5 - 1.5 * rate, 0.5];
    lab.add(box(1), start, { type: "kinematic", velocity: [rate, 0] });
    return lab.add(box(size), [0, size / 2]);
  },
  crane(lab, rate, size) {
    const hook = lab.add([], [0, 3], { type: "kinematic", velocity: [0, rate] });
    const body = lab.add(box(size), [0, 0]);
    lab.join("distance", hook, body, { anchorA: [0, 3], anchorB: [0, 0] });
    return body;
  },
};

sweep("what a slope, a spring, a weak pull or a slow platform moves goes as far as if awake", {
  cases: 20,
  over: {
    tickRate: RATES,
    scene: Object.keys(CREEPS),
    rate: scaled(0.01, 0.1),
    size: scaled(0.2, 2),
  },
}, ({ tickRate, scene, rate, size }) => {
  const [sleepy, awake] = [true, false].map((sleeping) => {
    const lab = new Lab({ tickRate, sleeping, bodies: 8 }), body = CREEPS[scene](lab, rate, size);
    const start = lab.read(body);
    lab.run(5);
    return Math.hypot(lab.read(body).x - start.x, lab.read(body).y - start.y);
  });
  assert(awake > 2 * rate, `it goes only ${awake} m with sleeping off`);
  near(sleepy, awake, awake / 10, "its travel");
});

sweep("a pole that is all but balanced falls over", {
  cases: 5,
  over: { tickRate: RATES, length: scaled(0.5, 8), lean: scaled(0.002, 0.02) },
}, ({ tickRate, length, lean }) => {
  const lab = new Lab({ tickRate, bodies: 4 });
  const pole = lab.add(box(0.1, length), turn([0, length / 2], lean), { angle: lean });
  lab.join("revolute", lab.fix([]), pole, { anchor: [0, 0] });
  let most = 0;
  lab.run(7, () => most = Math.max(most, Math.abs(wrapped(lab.read(pole).angle))));
  assert(most > 1, `it leans by ${most}`);
});

/** Scenes that are at rest, or soon will be, though forces act in them. */
const RESTS = {
  ...Object.fromEntries(
    Object.entries(SOLIDS).map(([name, solid]) => [name, (lab, size) => {
      lab.floor();
      lab.add(solid(size), [0, size], { angle: name === "capsule" ? Math.PI / 2 : 0 });
    }]),
  ),
  stack(lab, size) {
    lab.floor();
    for (let i = 0; i < 5; i++) lab.add(box(size), [0, (i + 0.5) * size]);
  },
  heavyOnLight(lab, size) {
    lab.floor();
    [1, 30].forEach((density, i) => lab.add(box(size, size, { density }), [0, (i + 0.5) * size]));
  },
  loadedTray(lab, size) {
    lab.floor();
    lab.add(box(10 * size, size / 2), [0, size / 4]);
    for (let i = 0; i < 8; i++) {
      lab.add(box(size, size, { density: 10 }), [1.2 * (i - 3.5) * size, size]);
    }
  },
  weldedTable(lab, size) {
    lab.floor();
    const top = lab.add(box(6 * size, size / 2), [0, 2.25 * size]);
    for (const x of [-2.5, -1, 1, 2.5].map((x) => x * size)) {
      lab.join("weld", top, lab.add(box(size / 2, 2 * size), [x, size]), { anchor: [x, 2 * size] });
    }
    lab.add(box(size, size, { density: 10 }), [0, 3 * size]);
  },
  heldByFriction(lab, size) {
    lab.fix(SURFACES.box(20), [0, 0], { angle: 0.45 });
    lab.add(box(2 * size, size), turn([0, size / 2], 0.45), { angle: 0.45 });
  },
  wedged(lab, size) {
    for (const angle of [-0.6, 0.6]) lab.fix(SURFACES.segment(20), [0, 0], { angle });
    lab.add(circle(size / 2, { friction: 0 }), [0, size]);
  },
  stillPlatform(lab, size) {
    lab.add(SURFACES.box(20), [0, 0], { type: "kinematic" });
    lab.add(box(size), [0, size / 2]);
  },
  hanging(lab, size) {
    let above = lab.fix([]);
    for (let i = 0; i < 4; i++) {
      const link = lab.add(box(size / 2, size), [0, -(i + 0.5) * size]);
      lab.join("revolute", above, link, { anchor: [0, -i * size] });
      above = link;
    }
  },
  sprung: (lab, size) => onRail(lab, size, { spring: { hertz: 2, dampingRatio: 0.7 } }),
  braked: (lab, size) => onRail(lab, size, { motor: { speed: 0, maxForce: 1000 } }),
  atItsStop: (lab, size) => onRail(lab, size, { limit: { lower: -0.3, upper: 0 } }),
  drivenToItsStop: (lab, size) =>
    onRail(lab, size, {
      limit: { lower: 0, upper: 0.3 },
      motor: { speed: 1, maxForce: 30 * size * size },
    }),
};

function onRail(lab, size, drive) {
  const rail = { anchor: [0, 0], axis: [0, 1], ...drive };
  lab.join("prismatic", lab.fix([]), lab.add(box(size), [0, 0]), rail);
}

sweep("what is really at rest falls asleep", {
  cases: 20,
  over: {
    tickRate: RATES,
    scene: Object.keys(RESTS),
    size: scaled(0.1, 3),
    gravity: [3, 10, 10, 20],
    x: between(-2000, 2000),
  },
  always: [0.06, 0.1].map((size) => ({ tickRate: 60, scene: "stack", size, gravity: 10, x: 0 })),
}, ({ tickRate, scene, size, gravity, x }) => {
  const lab = new Lab({ tickRate, gravity: [0, -gravity], origin: [x, 0], bodies: 16 });
  RESTS[scene](lab, size);
  lab.run(5);
  const awake = [...lab.bodies].filter((body) => lab.bodies.isAwake(body));
  assert(awake.length === 0, `${awake.length} are awake`);
});

sweep("a sleeper wakes when what holds it is taken away or starts to move", {
  cases: 10,
  over: { tickRate: RATES, change: ["destroy", "move", "sink", "filter"], height: [1, 3] },
}, ({ tickRate, change, height }) => {
  const lab = new Lab({ tickRate, bodies: 8 }), { bodies, shapes } = lab.physics;
  const shelf = lab.add(SURFACES.box(4), [0, 0], { type: "kinematic" });
  const top = Array.from({ length: height }, (_, i) => lab.add(box(1), [0, i + 0.5])).at(-1);
  lab.run(2);
  assert(!bodies.isAwake(top), "it never fell asleep");
  const { y } = lab.read(top);
  if (change === "destroy") bodies.destroy(shelf);
  if (change === "move") bodies.setPosition(shelf, vector(30, 0));
  if (change === "sink") bodies.setVelocity(shelf, vector(0, -0.02));
  if (change === "filter") shapes.setFilter(bodies.shape(shelf), { mask: 0 });
  lab.run(2);
  const fall = change === "sink" ? 0.04 : 20;
  near(y - lab.read(top).y, fall, fall / 8, "its fall");
});
