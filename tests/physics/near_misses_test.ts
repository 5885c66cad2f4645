import { assert } from "@std/assert";
import { fixed, vector } from "../../mod.ts";
import { box, chain, Lab, near, segment, SOLIDS, turn, wrapped } from "./lab.ts";
import { distance, outlineOf, placed, reachOf } from "./outlines.ts";
import { assume, between, directions, EITHER, RATES, scaled, sweep } from "./sweep.ts";

const OBSTACLES = { ...SOLIDS, segment: (size) => segment([0, -size / 2], [0, size / 2]) };

function assertUntouched(lab, body, [vx, vy], spin, frame = 0) {
  const after = lab.read(body, frame);
  near(after.vx, vx, 0.001, "the speed along its path");
  near(after.vy, vy, 0.001, "the speed across its path");
  near(after.spin, spin, 0.001, "its spin");
}

sweep("a box that clears another's corner by 4.8 cm flies on", {
  cases: 10,
  over: { tickRate: RATES, earlier: between(0, 0.1) },
  always: [{ tickRate: 60, earlier: 0 }],
}, ({ tickRate, earlier }) => {
  const lab = new Lab({ tickRate, gravity: [0, 0], bodies: 4 }), velocity = [5, -8.66];
  lab.fix(box(1), [-0.5, -0.5]);
  const body = lab.add(box(0.5), [-0.67 - 5 * earlier, 1.94 + 8.66 * earlier], { velocity });
  lab.run(1);
  assertUntouched(lab, body, velocity, 0);
});

/** The least distance from `obstacle` of an outline that flies along the x axis, to within 2%. */
function clearance(outline, obstacle, { speed, spin, angle }, reach) {
  const fastest = speed + Math.abs(spin) * reachOf(outline);
  const at = (t) => distance(placed(outline, [speed * t, 0], angle + spin * t), obstacle);
  let least = at(0);
  for (let t = -reach / speed; t < reach / speed;) {
    const gap = at(t);
    least = Math.min(least, gap);
    t += Math.max(gap - least, least / 3) / fastest;
  }
  return least;
}

sweep("a body that misses another by 5 mm or more is not deflected, spinning or not", {
  cases: 40,
  over: {
    tickRate: RATES,
    gap: [0.0052, 0.0052, 0.01, 0.02, 0.05],
    speed: scaled(2, 200),
    spin: [0, 0, 0, -30, -5, 2, 12],
    moment: between(1, 2),
    solid: Object.keys(SOLIDS),
    size: scaled(0.1, 1.5),
    angle: directions,
    obstacle: Object.keys(OBSTACLES),
    obstacleSize: scaled(0.2, 2),
    obstacleAngle: directions,
    type: ["static", "static", "kinematic", "dynamic"],
    bullet: EITHER,
    frame: directions,
  },
}, (scene) => {
  const { tickRate, gap, speed, spin, moment, angle, obstacleAngle, type, bullet, frame } = scene;
  const lab = new Lab({ tickRate, gravity: [0, 0], bodies: 4 });
  const body = lab.add(SOLIDS[scene.solid](scene.size), [0, 0], {
    velocity: turn([speed, 0], frame),
    angularVelocity: spin,
    bullet,
  });
  const other = lab.add(OBSTACLES[scene.obstacle](scene.obstacleSize), [0, 0], {
    type: scene.obstacle === "segment" ? "static" : type,
    angle: wrapped(frame + obstacleAngle),
  });
  const outline = outlineOf(lab, body), obstacle = outlineOf(lab, other);
  const reach = reachOf(outline) + reachOf(obstacle) + 0.1;
  // Bringing the obstacle closer by the room that is left over can never bring it too close.
  let depth = reach, room = Infinity;
  for (let tries = 0; tries < 6 && room > gap / 10; tries++) {
    room = clearance(outline, placed(obstacle, [0, -depth], obstacleAngle), scene, reach) - gap;
    depth -= 0.97 * room;
  }
  assume(room <= gap / 10);
  const lead = (Math.ceil(reach / speed * tickRate) + moment) / tickRate;
  lab.bodies.setPosition(other, vector(...turn([0, -depth], frame)));
  lab.bodies.setPosition(body, vector(...turn([-speed * lead, 0], frame)));
  lab.bodies.setAngle(body, fixed(wrapped(frame + angle - spin * lead)));
  const seconds = Math.round(2 * lead * tickRate) / tickRate;
  lab.run(seconds);
  assertUntouched(lab, body, [speed, 0], spin, frame);
  near(lab.read(body, frame).x, speed * (seconds - lead), 0.005, "its place");
  near(lab.speed(other), 0, 0, "the obstacle's speed");
});

sweep("a body falls freely down a shaft 5 mm wider on each side, and with 1 cm touches nothing", {
  cases: 10,
  over: {
    tickRate: RATES,
    solid: ["circle", "box"],
    size: scaled(0.1, 2),
    height: scaled(0.1, 30),
    walls: ["boxes", "chain"],
    gap: [0.0052, 0.0102],
  },
  always: [{
    tickRate: 60,
    solid: "box",
    size: 1.187,
    height: 0.2732,
    walls: "boxes",
    gap: 0.0052,
  }],
}, ({ tickRate, solid, size, height, walls, gap }) => {
  const lab = new Lab({ tickRate, bodies: 8 }), half = size / 2 + gap;
  for (const side of [-1, 1]) {
    const lip = [[side * (half + 3), 0], [side * half, 0], [side * half, -3]];
    if (walls === "boxes") lab.fix(box(3), [side * (half + 1.5), -1.5]);
    else lab.fix(chain(side < 0 ? lip : lip.reverse()));
  }
  const body = lab.add(SOLIDS[solid](size, { events: true }), [0, size / 2 + height]);
  lab.run(3, () => assert(gap < 0.01 || lab.physics.events.count === 0, "it made an event"));
  near(lab.read(body).x, 0, 0, "x");
  near(lab.read(body).vy, -30, 0.005, "its speed");
});
