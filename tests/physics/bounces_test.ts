import { assert } from "@std/assert";
import { box, capsule, circle, inOrder, Lab, near, SURFACES, turn } from "./lab.ts";
import { assume, between, directions, EITHER, RATES, scaled, sweep } from "./sweep.ts";

const surfaces = Object.keys(SURFACES);

/** Shapes that land flat, each with its lowest point `radius` under its centre. */
const FALLERS = {
  ball: (radius, more) => circle(radius, more),
  box: (radius, more) => box(2 * radius, 2 * radius, more),
  capsule: (radius, more) => capsule(radius, 0, { from: [-radius, 0], to: [radius, 0], ...more }),
};

/** The height to which a dropped body is on its way, just after its first bounce. */
function rebound({ tickRate, height, radius, restitution, faller, surface, type, reversed }) {
  const lab = new Lab({ tickRate, bodies: 4 }), fall = Math.sqrt(height / 5);
  assume(2 * restitution * fall > 3 / tickRate);
  const [body] = inOrder(
    reversed,
    () => lab.add(FALLERS[faller](radius, { restitution }), [0, radius + height]),
    () => lab.add(SURFACES[surface](20), [0, 0], { type }),
  );
  lab.run(fall + 2 / tickRate);
  const { y, vy } = lab.read(body);
  return y - radius + vy * vy / 20;
}

const DROP = {
  tickRate: 60,
  radius: 0.25,
  restitution: 1,
  faller: "ball",
  surface: "box",
  type: "static",
  reversed: false,
};

// A bounce can be lost in a band of heights under a millimetre wide, so one scene gets many.
sweep("an elastic ball bounces from every height", {
  cases: 75,
  over: { height: between(0.5, 3) },
  always: [{ height: 1.876 }],
}, ({ height }) => near(rebound({ ...DROP, height }), height, height / 50, "the rebound"));

sweep("what is dropped flat on any surface comes back to e² of its height", {
  cases: 50,
  over: {
    tickRate: RATES,
    height: scaled(0.15, 20),
    radius: scaled(0.025, 2),
    restitution: [0.3, 0.5, 0.8, 1, 1],
    faller: ["ball", "ball", "box", "capsule"],
    surface: surfaces,
    type: ["static", "kinematic"],
    reversed: EITHER,
  },
}, (drop) => {
  const { height, restitution } = drop, kept = restitution ** 2;
  // It may turn round up to 1/240 s before it lands, which shows only if the bounce loses speed.
  const early = (1 - kept) * Math.sqrt(20 * height) / 240;
  near(rebound(drop), kept * height, height / 50 + early + 0.002, "the rebound");
});

sweep("a smooth ball leaves a wall, still or moving, as its mirror image would", {
  cases: 75,
  over: {
    tickRate: RATES,
    speed: scaled(1, 170),
    slant: between(-1.3, 1.3),
    moment: between(1, 2),
    radius: scaled(0.025, 2),
    restitution: [0.5, 1],
    surface: surfaces,
    wallSpeed: [0, 0, -3, 1, 20],
    frame: directions,
    reversed: EITHER,
  },
}, ({ tickRate, speed, slant, moment, radius, restitution, surface, wallSpeed, ...scene }) => {
  const { frame, reversed } = scene, lab = new Lab({ tickRate, gravity: [0, 0], bodies: 4 });
  const [vx, vy] = turn([0, -speed], slant), time = moment / tickRate;
  const [ball] = inOrder(
    reversed,
    () =>
      lab.add(
        circle(radius, { restitution, friction: 0 }),
        turn([-vx * time, radius - vy * time], frame),
        { velocity: turn([vx, vy + wallSpeed], frame), bullet: wallSpeed !== 0 },
      ),
    () =>
      lab.add(SURFACES[surface](80), [0, 0], {
        type: wallSpeed ? "kinematic" : "static",
        angle: frame,
        velocity: turn([0, wallSpeed], frame),
      }),
  );
  lab.run(5 / tickRate);
  near(lab.read(ball, frame).vx, vx, speed / 200, "the speed along the wall");
  near(lab.read(ball, frame).vy, wallSpeed - restitution * vy, speed / 200, "the speed off it");
});

/** Shapes with a corner or a curve of `radius` about the origin, and nothing else above it. */
const POSTS = {
  disc: (radius) => [radius, circle(radius)],
  capsule: (radius) => [radius, capsule(radius, 0, { from: [0, -2], to: [0, 0] })],
  corner: () => [0, box(2, 2, { angle: Math.PI / 4, center: [0, -Math.SQRT2] })],
};

sweep("a smooth ball glances off a curve or a corner about the normal where they meet", {
  cases: 50,
  over: {
    tickRate: RATES,
    speed: scaled(1, 200),
    slant: between(-1, 1),
    moment: between(1, 2),
    radius: scaled(0.1, 1),
    post: Object.keys(POSTS),
    postRadius: scaled(0.1, 2),
    frame: directions,
    reversed: EITHER,
  },
  always: [{
    tickRate: 60,
    speed: 10.54,
    slant: 0.8613,
    moment: 1.827,
    radius: 0.1728,
    post: "corner",
    postRadius: 0.4511,
    frame: 0,
  }],
}, ({ tickRate, speed, slant, moment, radius, post, postRadius, frame, reversed }) => {
  const lab = new Lab({ tickRate, gravity: [0, 0], bodies: 4 }), time = moment / tickRate;
  const [top, shape] = POSTS[post](postRadius), [vx, vy] = turn([0, -speed], slant);
  const start = turn([-vx * time, top + radius - vy * time], frame);
  const [ball] = inOrder(
    reversed,
    () =>
      lab.add(circle(radius, { restitution: 1, friction: 0 }), start, {
        velocity: turn([vx, vy], frame),
      }),
    () => lab.fix(shape, [0, 0], { angle: frame }),
  );
  lab.run(5 / tickRate);
  const after = lab.read(ball, frame);
  near(lab.speed(ball), speed, speed / 100, "the speed");
  near(Math.atan2(after.vx, after.vy), slant, 0.1, "the direction");
});

sweep("an elastic ball neither gains nor loses height over ten bounces", {
  cases: 5,
  over: { tickRate: RATES, height: scaled(0.3, 5), radius: scaled(0.025, 1), surface: surfaces },
}, ({ tickRate, height, radius, surface }) => {
  const lab = new Lab({ tickRate, bodies: 4 });
  const ball = lab.add(circle(radius, { restitution: 1 }), [0, radius + height]);
  lab.fix(SURFACES[surface](20));
  lab.run(20 * Math.sqrt(height / 5));
  const { y, vy } = lab.read(ball);
  near(y - radius + vy * vy / 20, height, height / 20 + 0.01, "the height");
});

sweep("a ball that loses speed at each bounce ends asleep on the floor", {
  cases: 5,
  over: {
    tickRate: RATES,
    height: scaled(0.01, 3),
    radius: scaled(0.025, 1),
    restitution: between(0, 0.8),
    surface: surfaces,
  },
}, ({ tickRate, height, radius, restitution, surface }) => {
  const lab = new Lab({ tickRate, bodies: 4 });
  const ball = lab.add(circle(radius, { restitution }), [0, radius + height]);
  lab.fix(SURFACES[surface](20));
  lab.run(9);
  assert(!lab.bodies.isAwake(ball), "it is awake");
  near(lab.read(ball).y, radius, 0.005, "its height");
});
