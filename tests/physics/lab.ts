// A world for tests, in ordinary numbers, whose origin can be moved to the edge of the range.
import { assert } from "@std/assert";
import { createPhysics, fixed, fx, vector } from "../../mod.ts";

const float = fx.toFloat;

/** Converts each number of a definition but the integers, and each [x, y]. */
export function inFixed(value, key = "") {
  if (/^(user|category|mask|group|body[AB]|ignore)$/.test(key)) return value;
  if (typeof value === "number") return fixed(value);
  if (Array.isArray(value)) {
    return typeof value[0] === "number" ? vector(...value) : value.map((item) => inFixed(item));
  }
  if (typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([k, v]) => [k, inFixed(v, k)]));
}

export const circle = (radius, more = {}) => ({ type: "circle", radius, ...more });
export const box = (width, height = width, more = {}) => ({ type: "box", width, height, ...more });
export const capsule = (radius, length, more = {}) => (
  { type: "capsule", radius, from: [0, -length / 2], to: [0, length / 2], ...more }
);
export const segment = (from, to, more = {}) => ({ type: "segment", from, to, ...more });
export const chain = (points, more = {}) => ({ type: "chain", points, ...more });
export const polygon = (points, more = {}) => ({ type: "polygon", points, ...more });

/** A shape of each kind that can move, about `size` across, with its centre of mass at 0. */
export const SOLIDS = {
  circle: (size, more) => circle(size / 2, more),
  box: (size, more) => box(size, size, more),
  plank: (size, more) => box(size, Math.max(size / 5, 0.05), more),
  capsule: (size, more) => capsule(Math.max(size / 4, 0.025), size / 2, more),
  triangle: (size, more) => polygon([[-size, -size / 2], [size, -size / 2], [0, size]], more),
  rounded: (size, more) => {
    const r = size / 2;
    return polygon([[-r, -r], [r, -r], [r, r], [-r, r]], { radius: size / 8, ...more });
  },
};

/** Each kind of shape that has a flat top, with that top along y = 0. */
export const SURFACES = {
  box: (width, more) => box(width, 1, { center: [0, -0.5], ...more }),
  thin: (width, more) => box(width, 0.0625, { center: [0, -0.03125], ...more }),
  polygon: (width, more) => polygon([[-width / 2, 0], [0, -2], [width / 2, 0]], more),
  capsule: (width, more) =>
    capsule(0.5, 0, { from: [-width / 2, -0.5], to: [width / 2, -0.5], ...more }),
  segment: (width, more) => segment([-width / 2, 0], [width / 2, 0], more),
  chain: (width, more) => chain([[-width / 2, 0], [0, 0], [width / 2, 0]], more),
  oneWay: (width, more) => segment([-width / 2, 0], [width / 2, 0], { oneWay: true, ...more }),
};

/** A point turned about the origin. */
export function turn([x, y], angle) {
  const cos = Math.cos(angle), sin = Math.sin(angle);
  return [x * cos - y * sin, x * sin + y * cos];
}

/** Calls the makers, from the last if `reversed`, and gives what they made in the order written. */
export function inOrder(reversed, ...makers) {
  return reversed ? makers.reverse().map((make) => make()).reverse() : makers.map((make) => make());
}

export class Lab {
  constructor({ origin = [0, 0], gravity = [0, -10], tickRate = 60, ...options } = {}) {
    this.origin = origin;
    this.tickRate = tickRate;
    this.physics = createPhysics({ bodies: 64, gravity: vector(...gravity), tickRate, ...options });
    this.bodies = this.physics.bodies;
  }

  /** A point of the lab as the world has it. */
  at([x, y]) {
    return vector(x + this.origin[0], y + this.origin[1]);
  }

  add(shapes, position, more = {}) {
    const definition = inFixed({ shapes: [shapes].flat(), ...more });
    return this.bodies.create({ ...definition, position: this.at(position) });
  }

  fix(shapes, position = [0, 0], more = {}) {
    return this.add(shapes, position, { type: "static", ...more });
  }

  /** A floor whose top is at y = 0. */
  floor(width = 100, more = {}) {
    return this.fix(box(width, 1, more), [0, -0.5]);
  }

  join(type, bodyA, bodyB, more) {
    const definition = inFixed({ type, bodyA, bodyB, ...more });
    for (const key of ["anchor", "anchorA", "anchorB"]) {
      if (more[key]) definition[key] = this.at(more[key]);
    }
    return this.physics.joints.create(definition);
  }

  /** Steps for a time, and calls `each` with the time after every tick. */
  run(seconds, each) {
    for (let i = 1; i <= Math.round(seconds * this.tickRate); i++) {
      this.physics.step();
      each?.(i / this.tickRate);
    }
  }

  /** A body's state, along axes that are turned by `frame`. */
  read(body, frame = 0) {
    const p = this.bodies.position(body, vector()), v = this.bodies.velocity(body, vector());
    const [x, y] = turn([float(p.x) - this.origin[0], float(p.y) - this.origin[1]], -frame);
    const [vx, vy] = turn([float(v.x), float(v.y)], -frame);
    // Adding 0 turns -0 into 0, which `assertEquals` tells apart.
    return {
      x: x + 0,
      y: y + 0,
      vx: vx + 0,
      vy: vy + 0,
      angle: float(this.bodies.angle(body)) - frame,
      spin: float(this.bodies.angularVelocity(body)),
    };
  }

  speed(body) {
    const { vx, vy } = this.read(body);
    return Math.hypot(vx, vy);
  }

  /** A joint's length, angle or travel. */
  travel(joint) {
    return float(this.physics.joints.position(joint));
  }

  /** Copies of the last tick's events. */
  events() {
    const { events } = this.physics;
    return Array.from({ length: events.count }, (_, i) => structuredClone(events.at(i)));
  }
}

export function near(actual, expected, tolerance, what = "") {
  assert(
    Math.abs(actual - expected) <= tolerance,
    `${what} is ${actual}, not ${expected} ± ${tolerance}`,
  );
}

/** An angle, brought within ±π. */
export function wrapped(angle) {
  return angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));
}

/** Runs `check` at every corner of the range, and says which ones failed. */
export function atEachExtreme(check, { sizes = [0.05, 1, 50], rates = [10, 60, 120] } = {}) {
  const failures = [];
  for (const size of sizes) {
    for (const tickRate of rates) {
      for (const origin of [[0, 0], [-2000, 1800]]) {
        try {
          check(size, { tickRate, origin });
        } catch (error) {
          failures.push(`${size} m, ${tickRate} Hz, at ${origin}: ${error.message}`);
        }
      }
    }
  }
  assert(failures.length === 0, failures.join("\n"));
}
