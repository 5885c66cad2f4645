import { assert, assertEquals } from "@std/assert";
import { box, capsule, circle, inOrder, Lab, near, segment, SOLIDS, turn } from "./lab.ts";
import { assume, between, directions, EITHER, RATES, scaled, sweep } from "./sweep.ts";

/** Thin shapes that lie across the x axis. */
const GATES = {
  box: (more) => box(0.05, 6, more),
  segment: (more) => segment([0, -3], [0, 3], more),
  capsule: (more) => capsule(0.025, 6, more),
  dot: (more) => circle(0.025, more),
};
const gates = Object.keys(GATES), solids = Object.keys(SOLIDS);

/** Runs a lab, and gives the types of each user's sensor events, as in "begin end". */
function watch(lab, seconds, users) {
  const seen = Array.from({ length: users }, () => []);
  lab.run(seconds, () => {
    for (const { type, sensor, userA, userB } of lab.events()) {
      if (sensor) seen[userA + userB - 1].push(type);
    }
  });
  return seen.map((types) => types.join(" "));
}

sweep("a bullet crosses a row of thin sensors at full speed, and each reports it once", {
  cases: 25,
  over: {
    tickRate: RATES,
    speed: scaled(10, 250),
    solid: solids,
    size: scaled(0.05, 0.5),
    gate: gates,
    first: between(1, 5),
    spacing: scaled(0.1, 3),
    type: ["static", "kinematic"],
    frame: directions,
    reversed: EITHER,
  },
  always: [{
    tickRate: 60,
    speed: 200,
    solid: "circle",
    size: 0.1,
    gate: "box",
    first: 2,
    spacing: 2,
    type: "static",
    frame: 0,
    reversed: false,
  }],
}, ({ tickRate, speed, solid, size, gate, first, spacing, type, frame, reversed }) => {
  const lab = new Lab({ tickRate, gravity: [0, 0], bodies: 16 });
  const [bullet] = inOrder(
    reversed,
    () => lab.add(SOLIDS[solid](size), [0, 0], { velocity: turn([speed, 0], frame), bullet: true }),
    ...Array.from({ length: 10 }, (_, i) => () => {
      const place = turn([first + i * spacing, 0], frame);
      lab.add(GATES[gate]({ sensor: true }), place, { type, angle: frame, user: i + 1 });
    }),
  );
  const seconds = (Math.ceil((first + 10 * spacing + 1) / speed * tickRate) + 2) / tickRate;
  const seen = watch(lab, seconds, 10);
  near(lab.read(bullet, frame).x, speed * seconds, 0.005, "its travel");
  assertEquals(seen.join(), Array(10).fill("begin end").join());
});

sweep("a bullet is noticed by a sensor that it grazes, and not by one that it just misses", {
  cases: 25,
  over: {
    tickRate: RATES,
    speed: scaled(5, 250),
    radius: scaled(0.025, 0.5),
    gate: ["box", "segment"],
    distance: between(1, 5),
    margin: scaled(0.01, 0.02),
    frame: directions,
  },
}, ({ tickRate, speed, radius, gate, distance, margin, frame }) => {
  const lab = new Lab({ tickRate, gravity: [0, 0], bodies: 4 });
  lab.add(circle(radius), [0, 0], { velocity: turn([speed, 0], frame), bullet: true });
  [3 + radius - margin, -3 - radius - margin].forEach((y, i) => {
    const more = { angle: frame, user: i + 1 };
    lab.fix(GATES[gate]({ sensor: true }), turn([distance, y], frame), more);
  });
  assertEquals(watch(lab, 6 / speed + 3 / tickRate, 2).join(), "begin end,");
});

sweep("a bullet that bounces is noticed along its real path, and not behind the wall", {
  cases: 40,
  over: {
    tickRate: RATES,
    speed: scaled(10, 250),
    slant: between(0.4, 1.1),
    moment: between(0, 1),
    radius: scaled(0.025, 0.1),
    distance: scaled(0.6, 3),
    frame: directions,
  },
}, ({ tickRate, speed, slant, moment, radius, distance, frame }) => {
  const lab = new Lab({ tickRate, gravity: [0, 0], bodies: 8 });
  // The ball's centre turns round at the origin.
  const along = (x, y) => turn([x * Math.sin(slant), y * Math.cos(slant)], frame);
  const run = 4 + moment * speed / tickRate;
  lab.fix(segment([-50, -radius], [50, -radius]), [0, 0], { angle: frame });
  lab.add(circle(radius, { restitution: 1, friction: 0 }), along(-run, run), {
    velocity: along(speed, -speed),
    bullet: true,
  });
  // On the way in, on the way out, straight on through the wall, and inside the bend.
  [[-1, 1], [1, 1], [1, -1], [0, 1]].forEach(([x, y], i) => {
    lab.fix(circle(0.05, { sensor: true }), along(x * distance, y * distance), { user: i + 1 });
  });
  const seen = watch(lab, (run + 4) / speed + 3 / tickRate, 4);
  assertEquals(seen.join(), "begin end,begin end,,");
});

sweep("a bullet and a sensor notice each other whichever of them moves", {
  cases: 25,
  over: {
    tickRate: RATES,
    speed: scaled(10, 120),
    share: [0, 0.5, 1, 2],
    distance: between(1, 9),
    carrier: ["kinematic", "dynamic"],
    sensorIsBullet: EITHER,
    frame: directions,
    reversed: EITHER,
  },
}, ({ tickRate, speed, share, distance, carrier, sensorIsBullet, frame, reversed }) => {
  const lab = new Lab({ tickRate, gravity: [0, 0], bodies: 4 });
  const moving = (part) => ({ velocity: turn([part * speed, 0], frame), canSleep: false });
  inOrder(
    reversed,
    () =>
      lab.add(circle(0.05, { sensor: sensorIsBullet }), [0, 0], { ...moving(share), bullet: true }),
    () =>
      lab.add(GATES.box({ sensor: !sensorIsBullet }), turn([distance, 0], frame), {
        ...moving(share - 1),
        type: carrier,
        angle: frame,
        user: 1,
      }),
  );
  assertEquals(watch(lab, 10 / speed + 3 / tickRate, 1).join(), "begin end");
});

sweep("sensors change nothing in the flight of what crosses them", {
  cases: 10,
  over: {
    tickRate: RATES,
    speed: scaled(2, 200),
    aim: directions,
    spin: [0, 10],
    solid: solids,
    size: scaled(0.05, 1),
    gate: gates,
    bullet: EITHER,
  },
}, ({ tickRate, speed, aim, spin, solid, size, gate, bullet }) => {
  const [bare, sensed] = [0, 7].map((sensors) => {
    const lab = new Lab({ tickRate, bodies: 16, events: 256 });
    const body = lab.add(SOLIDS[solid](size, { restitution: 0.7 }), [0.5, 0], {
      velocity: turn([speed, 0], aim),
      angularVelocity: spin,
      bullet,
    });
    for (let side = 0; side < 4; side++) {
      const angle = side * Math.PI / 2;
      lab.fix(box(1, 10), turn([4.5, 0], angle), { angle });
    }
    for (let i = 0; i < sensors; i++) lab.fix(GATES[gate]({ sensor: true }), [i - 3, -1]);
    let events = 0;
    lab.run(1.5, () => events += lab.physics.events.count);
    return { events, state: lab.read(body) };
  });
  assume(sensed.events > 0);
  const [without, among] = [bare, sensed].map(({ state }) => JSON.stringify(state));
  assert(without === among, `${among} among sensors, and ${without} without`);
});
