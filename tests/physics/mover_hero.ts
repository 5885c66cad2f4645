// Characters for tests, played as a game would: gravity is added, and the rest is kept.
import { assert } from "@std/assert";
import { fixed, moveCharacter, vector } from "../../mod.ts";
import { box, capsule, circle, inFixed, Lab, polygon } from "./lab.ts";

/** Each is 0.8 m wide, with its feet at its origin. `inset` makes it smaller all round. */
export const FIGURES = {
  capsule: (inset = 0) => capsule(0.4 - inset, 0, { from: [0, 0.4], to: [0, 1.4] }),
  box: (inset = 0) => box(0.8 - 2 * inset, 1.8 - 2 * inset, { center: [0, 0.9] }),
  circle: (inset = 0) => circle(0.4 - inset, { center: [0, 0.4] }),
  polygon: (inset = 0) => {
    const right = [[0.1, 0.1], [0.3, 0.3], [0.3, 1.5], [0.1, 1.7]];
    const points = [...right, ...right.map(([x, y]) => [-x, y]).reverse()];
    return polygon(points, { radius: 0.1 - inset });
  },
};
export const figures = Object.keys(FIGURES);
export const heightOf = (figure) => figure === "circle" ? 0.8 : 1.8;
export const ORIGINS = [[0, 0], [0, 0], [1990, -1990], [-777.7, 333.3]];
/** The gap that a character keeps. */
export const SKIN = 0.0015;

export class Hero {
  /** What its player holds down. `jump` and `dropThrough` last one tick. */
  run = 0;
  jump = 0;
  dropThrough = false;
  /** Seen from above, the velocity that it asks for. */
  heading;
  velocity = vector();
  /** The last `Movement`, and how far that tick took it. */
  last = { grounded: false };
  dx = 0;
  dy = 0;

  constructor(lab, figure, [x, y], { shape = {}, ...options } = {}) {
    Object.assign(this, { lab, figure, options: inFixed(options) });
    this.body = lab.add({ ...FIGURES[figure](), ...shape }, [x, y + SKIN], { type: "kinematic" });
    this.look();
  }

  move() {
    const { lab: { physics, tickRate }, velocity, heading, dropThrough } = this;
    velocity.x = fixed(heading?.[0] ?? this.run);
    velocity.y = heading
      ? fixed(heading[1])
      : this.jump
      ? fixed(this.jump)
      : velocity.y - fixed(10 / tickRate);
    this.asked = velocity.y / 65536;
    const options = { ...this.options, dropThrough, topDown: heading !== undefined };
    const movement = moveCharacter(physics, this.body, velocity, options);
    this.before = this.last;
    this.last = { ...movement };
    for (const key of ["velocity", "groundNormal", "groundVelocity"]) {
      this.last[key] = { ...movement[key] };
    }
    velocity.y = movement.velocity.y;
    this.jump = 0;
    this.dropThrough = false;
  }

  look() {
    const { x, y } = this.lab.read(this.body);
    Object.assign(this, { dx: x - (this.x ?? x), dy: y - (this.y ?? y), x, y });
  }

  assertGrounded() {
    assert(this.last.grounded, `in the air at ${this.x}, ${this.y}`);
  }

  assertStill() {
    assert(this.dx === 0 && this.dy === 0, `moved by ${this.dx}, ${this.dy} at ${this.x}`);
  }
}

/** A lab with characters in it. */
export class Stage extends Lab {
  heroes = [];

  /** `order` is that of the calls in a tick: "forward", "backward" or "alternating". */
  constructor({ tickRate, origin, order = "forward" }, more = {}) {
    super({ tickRate, origin, ...more });
    this.order = order;
    this.ticks = 0;
  }

  enter(figure, feet, options) {
    const hero = new Hero(this, figure, feet, options);
    this.heroes.push(hero);
    return hero;
  }

  tick() {
    const { order, heroes } = this;
    const backward = order === "backward" || order === "alternating" && this.ticks % 2 === 1;
    for (const hero of backward ? heroes.toReversed() : heroes) hero.move();
    this.physics.step();
    this.ticks++;
    for (const hero of heroes) hero.look();
  }

  /** Plays for a time, and calls `each` after every tick. */
  play(seconds, each) {
    for (let i = Math.max(1, Math.round(seconds * this.tickRate)); i > 0; i--) {
      this.tick();
      each?.();
    }
  }

  /** Makes a kinematic body. */
  platform(shapes, position, more) {
    return this.add(shapes, position, { type: "kinematic", ...more });
  }

  drive(body, [x, y]) {
    this.bodies.setVelocity(body, vector(x, y));
  }
}

export const ORDERS = ["forward", "backward", "alternating"];
