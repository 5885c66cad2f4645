import { assert } from "@std/assert";
import { box, capsule, circle, inOrder, Lab, near, polygon, segment, turn } from "./lab.ts";
import { assume, between, directions, EITHER, RATES, scaled, sweep } from "./sweep.ts";

/** Tiles with their tops along y = 0 from -`half` or before to `half` or beyond. */
function row(half, widths, heights = [widths[0]], top = 0) {
  const tiles = [], period = widths.reduce((sum, width) => sum + width);
  for (let left = -Math.ceil(half / period) * period, i = 0; left < half; i++) {
    const width = widths[i % widths.length], height = heights[i % heights.length];
    tiles.push({ width, height, center: [left + width / 2, top - height / 2] });
    left += width;
  }
  return tiles;
}

function lay(lab, frame, tiles, shapeOf = box, more = () => ({})) {
  tiles.forEach(({ width, height, center }, i) => {
    lab.fix(shapeOf(width, height), turn(center, frame), { angle: frame, ...more(i) });
  });
}

/** Ways to build one flat floor, turned by `frame`. Each but the first has a seam at the origin. */
const FLOORS = {
  whole: (lab, frame, half) => lay(lab, frame, [{ width: 2 * half, height: 1, center: [0, -0.5] }]),
  separate: (lab, frame, half, size) => lay(lab, frame, row(half, [size])),
  backwards: (lab, frame, half, size) => lay(lab, frame, row(half, [size]).reverse()),
  oneBody(lab, frame, half, size) {
    const shapes = row(half, [size]).map(({ center }) => box(size, size, { center }));
    lab.fix(shapes, [0, 0], { angle: frame });
  },
  twoRows: (lab, frame, half, size) =>
    lay(lab, frame, [...row(half, [size], [0.125]), ...row(half, [size], [size], -0.125)]),
  unequal: (lab, frame, half, size) =>
    lay(lab, frame, row(half, [size, size / 4, 2 * size], [size, 2 * size, 0.25, 0.5])),
  quarterTurned: (lab, frame, half, size) =>
    lay(lab, frame, row(half, [size]), box, (i) => ({ angle: frame + i % 4 * Math.PI / 2 })),
  kinematic: (lab, frame, half, size) =>
    lay(lab, frame, row(half, [size]), box, () => ({ type: "kinematic" })),
  overlapping: (lab, frame, half, size) =>
    lay(lab, frame, row(half, [size]), (width, height) => box(1.25 * width, height)),
  polygons: (lab, frame, half, size) =>
    lay(lab, frame, row(half, [size]), (width) => {
      const r = width / 2;
      return polygon([[-r, -r], [r, -r], [r, r], [-r, r]]);
    }),
  segments: (lab, frame, half, size) =>
    lay(lab, frame, row(half, [size]), (w, h) => segment([-w / 2, h / 2], [w / 2, h / 2])),
};
const floors = Object.keys(FLOORS).slice(1);

/** What slides, with its lowest point `radius` under its centre, and whether it is locked. */
const SLIDERS = {
  ball: (radius, more) => [circle(radius, more), false],
  lockedBox: (radius, more) => [box(2 * radius, 2 * radius, more), true],
  plank: (radius, more) => [box(6 * radius, 2 * radius, more), false],
  lockedCapsule: (radius, more) => [capsule(radius / 2, radius, more), true],
};

/** The state that a body comes to on a floor of tiles, and on one long box. */
function onBoth({ tickRate, floor, tile, frame, reversed }, gravity, half, seconds, make) {
  return [floor, "whole"].map((kind) => {
    const lab = new Lab({ tickRate, gravity: turn(gravity, frame), bodies: 160 });
    const [body] = inOrder(reversed, () => make(lab), () => FLOORS[kind](lab, frame, half, tile));
    lab.run(seconds);
    return lab.read(body, frame);
  });
}

const LEVEL = { tickRate: RATES, floor: floors, tile: [0.5, 1, 2], frame: directions };
const PLAIN = { tickRate: 60, floor: "separate", tile: 1, frame: 0, reversed: false };
const GLIDE = { ...PLAIN, radius: 0.5, speed: 5, start: 0.3, friction: 0, slope: 0 };

sweep("a body slides over tiles as over one long box, be they floor, wall or slope", {
  cases: 20,
  over: {
    ...LEVEL,
    reversed: EITHER,
    slider: Object.keys(SLIDERS),
    radius: scaled(0.05, 1),
    speed: scaled(0.5, 40),
    start: between(0, 1),
    friction: [0, 0, 0.05],
    slope: [0, 0, -0.3, 0.5],
  },
  always: [{ ...GLIDE, slider: "ball" }, { ...GLIDE, slider: "lockedBox" }],
}, (scene) => {
  const { slider, radius, speed, start, friction, slope, frame } = scene;
  const [shape, lockRotation] = SLIDERS[slider](radius, { friction });
  const seconds = Math.min(1.2, 12 / speed), velocity = turn([speed, 0], frame);
  const make = (lab) =>
    lab.add(shape, turn([start - 8, radius], frame), { velocity, lockRotation, angle: frame });
  const [tiled, whole] = onBoth(scene, turn([0, -10], slope), 15, seconds, make);
  near(tiled.vx, whole.vx, 0.01 + speed / 500, "its speed");
  near(tiled.x, whole.x, 0.02, "its travel");
  near(tiled.vy, whole.vy, 0.02, "its speed off the floor");
  near(tiled.y, whole.y, 0.003, "its height");
});

sweep("a body bounces off a seam as off one long box", {
  cases: 40,
  over: {
    ...LEVEL,
    reversed: EITHER,
    slider: ["ball", "ball", "lockedBox", "lockedCapsule"],
    radius: scaled(0.05, 1),
    speed: scaled(2, 150),
    slant: between(-1.3, 1.3),
    offset: [0, 0, -1, -0.5, -0.1, 0.02, 0.3, 1],
    moment: between(1, 2),
    restitution: [0, 0.5, 1, 1],
  },
  always: [1, 1.25, 1.5, 1.75].map((moment) => (
    { ...PLAIN, slider: "ball", radius: 0.2, speed: 56.57, slant: Math.PI / 4, moment }
  )).map((scene) => ({ ...scene, offset: 0, restitution: 1 })),
}, (scene) => {
  const { tickRate, slider, radius, speed, slant, offset, moment, restitution, frame } = scene;
  const [shape, lockRotation] = SLIDERS[slider](radius, { friction: 0, restitution });
  const [vx, vy] = turn([0, -speed], slant), time = moment / tickRate;
  assume(Math.abs(vx) * 3 / tickRate < 10);
  const start = turn([offset * radius - vx * time, radius - vy * time], frame);
  const make = (lab) =>
    lab.add(shape, start, { velocity: turn([vx, vy], frame), lockRotation, angle: frame });
  const [tiled, whole] = onBoth(scene, [0, 0], 12, 4 / tickRate, make);
  near(tiled.vx, whole.vx, speed / 200, "its speed along the floor");
  near(tiled.vy, whole.vy, speed / 200, "its speed off the floor");
});

sweep("a tile that stands proud of a floor still stops what slides into it", {
  cases: 10,
  over: { ...LEVEL, ledge: scaled(0.02, 1), radius: scaled(0.1, 1), speed: scaled(1, 40) },
}, ({ tickRate, floor, tile, frame, ledge, radius, speed }) => {
  const lab = new Lab({ tickRate, gravity: turn([0, -10], frame), bodies: 160 });
  FLOORS[floor](lab, frame, 6, tile);
  lay(lab, frame, [{ width: 1, height: 1, center: [0.5, ledge - 0.5] }]);
  const crate = lab.add(
    box(2 * radius, 2 * radius, { friction: 0 }),
    turn([-radius - 1, radius], frame),
    { velocity: turn([speed, 0], frame), lockRotation: true, angle: frame },
  );
  lab.run(1 / speed + 0.3);
  assert(lab.read(crate, frame).x < 0.01 - radius, `it is at ${lab.read(crate, frame).x}`);
});

sweep("a ball that is shot into the corner of a tiled room stays in the room", {
  cases: 15,
  over: {
    tickRate: RATES,
    radius: scaled(0.025, 0.5),
    speed: scaled(5, 200),
    aim: [0, 0, -0.3, -0.05, 0.01, 0.2],
    restitution: [0, 1],
    frame: directions,
  },
}, ({ tickRate, radius, speed, aim, restitution, frame }) => {
  const lab = new Lab({ tickRate, gravity: [0, 0] });
  for (let x = -2.5; x < 3; x++) {
    for (let y = -2.5; y < 3; y++) {
      if (Math.max(x * x, y * y) > 4) lab.fix(box(1), turn([x, y], frame), { angle: frame });
    }
  }
  const velocity = turn([speed, 0], frame + Math.PI / 4 + aim);
  const ball = lab.add(circle(radius, { restitution, friction: 0 }), [0, 0], { velocity });
  lab.run(0.6, () => {
    const { x, y } = lab.read(ball, frame);
    assert(Math.max(Math.abs(x), Math.abs(y)) < 2, `it is at ${x}, ${y}`);
  });
  if (restitution === 1) near(lab.speed(ball), speed, speed / 50, "its speed");
});
