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

  /** A body's state. */
  read(body) {
    const { x, y } = this.bodies.position(body, vector()), v = this.bodies.velocity(body, vector());
    return {
      x: float(x) - this.origin[0],
      y: float(y) - this.origin[1],
      vx: float(v.x),
      vy: float(v.y),
      angle: float(this.bodies.angle(body)),
      spin: float(this.bodies.angularVelocity(body)),
    };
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
