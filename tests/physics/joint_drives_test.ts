import { assert } from "@std/assert";
import { fixed } from "../../mod.ts";
import { box, circle, inOrder, Lab, near, turn, wrapped } from "./lab.ts";
import { between, directions, EITHER, RATES, scaled, sweep } from "./sweep.ts";

const ARM = { tickRate: 60, type: "revolute", hertz: 2, dampingRatio: 0.5, length: 2, from: 0 };

sweep("a spring brings an arm to rest at any angle", {
  cases: 15,
  over: {
    tickRate: RATES,
    type: ["revolute", "revolute", "weld"],
    from: [0, 0, -3, 2],
    rest: between(-3.14, 3.14),
    hertz: scaled(1.5, 20),
    dampingRatio: between(0.5, 1),
    length: scaled(0.4, 6),
    pivot: [0, 0.5],
    frame: directions,
    reversed: EITHER,
  },
  always: [0, 0.5].flatMap((pivot) =>
    [2.8, -2.8, 3.1415].map((rest) => ({ ...ARM, rest, pivot, frame: 0, reversed: false }))
  ),
}, ({ tickRate, type, from, rest, hertz, dampingRatio, length, pivot, frame, reversed }) => {
  const lab = new Lab({ tickRate, gravity: [0, 0], bodies: 4 });
  const arm = lab.add(box(length, 0.15 * length), turn([pivot * length, 0], frame), {
    angle: frame,
  });
  const pair = [lab.fix([]), arm], spring = { hertz, dampingRatio };
  const joint = lab.join(type, ...reversed ? pair.reverse() : pair, { anchor: [0, 0], spring });
  for (const angle of [from, rest]) {
    lab.physics.joints.setRest(joint, fixed(angle));
    lab.run(7);
    near(lab.read(arm).spin, 0, 0.01, "its spin");
    near(wrapped(lab.travel(joint) - angle), 0, 0.02, `its angle from ${angle}`);
  }
});

sweep("a spring brings a slider or a tether to rest at any length", {
  cases: 10,
  over: {
    tickRate: RATES,
    type: ["prismatic", "distance"],
    rest: scaled(0.5, 30),
    hertz: scaled(1, 20),
    dampingRatio: between(0.7, 1.5),
    size: scaled(0.1, 4),
    frame: directions,
  },
}, ({ tickRate, type, rest, hertz, dampingRatio, size, frame }) => {
  const lab = new Lab({ tickRate, gravity: [0, 0], bodies: 4 }), start = turn([2, 0], frame);
  const body = lab.add(box(size), start);
  const joint = lab.join(type, lab.fix([]), body, {
    ...type === "distance" ? { anchorA: [0, 0], anchorB: start } : { anchor: start, axis: start },
    spring: { hertz, dampingRatio },
  });
  lab.physics.joints.setRest(joint, fixed(rest));
  lab.run(6);
  // Nothing stops a tether from going round, so only its speed outward counts.
  const { x, y } = lab.read(body);
  near(lab.read(body, Math.atan2(y, x)).vx, 0, 0.01, "its speed");
  near(lab.travel(joint), rest, 0.02, "its length");
});

/** Runs until a joint has met the limit at `stop`, and checks that it stayed within both. */
function assertStops(lab, joint, { lower, upper }, stop, speed, slack) {
  lab.run(Math.abs(stop - lab.travel(joint)) / speed + 0.3, (t) => {
    const travel = lab.travel(joint);
    assert(travel > lower - slack && travel < upper + slack, `it is at ${travel} after ${t} s`);
  });
  near(lab.travel(joint), stop, slack, "where it ends");
}

const DISC = { tickRate: 60, speed: 300, lower: -3.09, upper: 3.09, radius: 0.5, driven: false };

sweep("a hinge stops at its limit from any speed", {
  cases: 40,
  over: {
    tickRate: RATES,
    speed: scaled(2, 2000),
    way: [-1, 1],
    lower: [-3.09, -3.09, -2, -0.3, 0],
    upper: [3.09, 3.09, 2.5, 1, 0.05],
    radius: scaled(0.05, 3),
    driven: EITHER,
    reversed: EITHER,
  },
  always: [{ ...DISC, way: 1 }, { ...DISC, way: -1 }, { ...DISC, way: -1, lower: 0, speed: 900 }],
}, ({ tickRate, speed, way, lower, upper, radius, driven, reversed }) => {
  const lab = new Lab({ tickRate, gravity: [0, 0], bodies: 4 }), limit = { lower, upper };
  const [base, disc] = inOrder(
    reversed,
    () => lab.fix([]),
    () => lab.add(circle(radius), [0, 0], { angularVelocity: way * speed }),
  );
  // A motor that could gain 100 rad/s in a second.
  const motor = { speed: way * Math.min(speed, 250), maxForce: 50 * Math.PI * radius ** 4 };
  const joint = lab.join("revolute", base, disc, { anchor: [0, 0], limit, ...driven && { motor } });
  assertStops(lab, joint, limit, way > 0 ? upper : lower, speed, 0.04);
  near(lab.read(disc).spin, 0, 0.1, "its spin");
});

sweep("a slider or a rope stops at its limit from any speed", {
  cases: 25,
  over: {
    tickRate: RATES,
    type: ["prismatic", "distance"],
    speed: scaled(2, 250),
    way: [-1, 1],
    room: scaled(0.02, 4),
    size: scaled(0.05, 4),
    frame: directions,
  },
}, ({ tickRate, type, speed, way, room, size, frame }) => {
  const lab = new Lab({ tickRate, gravity: [0, 0], bodies: 4 }), start = turn([5, 0], frame);
  const body = lab.add(box(size), start, { velocity: turn([way * speed, 0], frame) });
  const middle = type === "distance" ? 5 : 0,
    limit = { lower: middle - room, upper: middle + room };
  const joint = lab.join(type, lab.fix([]), body, {
    ...type === "distance" ? { anchorA: [0, 0], anchorB: start } : { anchor: start, axis: start },
    limit,
  });
  assertStops(lab, joint, limit, middle + way * room, speed, 0.02);
  near(lab.read(body, frame).vx, 0, 0.1, "its speed");
});
