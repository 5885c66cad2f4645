import { assert } from "@std/assert";
import { fx, Random, vector } from "../../mod.ts";
import { box, circle, Lab, turn } from "./lab.ts";
import { between, draw, EITHER, RATES, scaled, seeds, sweep } from "./sweep.ts";

/** Jointed bodies that never collide, and that know their own energy. */
class Assembly {
  parts = [];

  constructor(tickRate, damping, gravity = 0) {
    this.lab = new Lab({ tickRate, gravity: [0, -gravity], joints: 16, bodies: 16 });
    this.damping = { linearDamping: damping, angularDamping: damping };
    this.gravity = gravity;
  }

  add(shape, position, angle = 0) {
    const body = this.lab.add({ ...shape, group: 1 }, position, { angle, ...this.damping });
    const { radius, width, height } = shape, mass = fx.toFloat(this.lab.bodies.mass(body));
    const inertia = mass * (radius ? radius ** 2 / 2 : (width ** 2 + height ** 2) / 12);
    this.parts.push({ body, mass, inertia });
    return body;
  }

  energy() {
    return this.parts.reduce((sum, { body, mass, inertia }) => {
      const { y, vx, vy, spin } = this.lab.read(body);
      return sum + mass * ((vx * vx + vy * vy) / 2 + this.gravity * y) + inertia * spin * spin / 2;
    }, 0);
  }

  /** Runs, and checks that the energy never grows by more than `allowance`. */
  run(seconds, allowance) {
    const start = this.energy();
    this.lab.run(seconds, (t) => {
      const energy = this.energy();
      assert(energy <= start + allowance, `its energy went from ${start} to ${energy} in ${t} s`);
    });
  }

  /** A soft joint on a light part may still be creeping back from a hard nudge. */
  assertAtRest(nudge = 0) {
    const fastest = Math.max(...this.parts.map(({ body }) => this.lab.speed(body)));
    assert(fastest < 0.01 + nudge / 50, `a part still has ${fastest} m/s`);
  }
}

const LINKS = {
  weld: () => ["weld", {}],
  springyWeld: () => ["weld", { spring: { hertz: 3, dampingRatio: 0.5 } }],
  hinge: () => ["revolute", {}],
  limitedHinge: () => ["revolute", { limit: { lower: -0.5, upper: 0.5 } }],
  slider: (axis) => ["prismatic", { axis, limit: { lower: -0.2, upper: 0.2 } }],
};

const FAN = { tickRate: 60, blades: 3, length: 8, width: 1, hub: 1, nudge: 1, damping: 1 };

sweep("blades that are joined to a hub gain no energy, and with damping come to rest", {
  cases: 10,
  over: {
    tickRate: RATES,
    blades: [1, 2, 3, 4, 6, 12],
    length: scaled(1, 12),
    width: scaled(0.2, 1.5),
    hub: scaled(0.2, 2),
    link: ["weld", ...Object.keys(LINKS)],
    nudge: scaled(0.3, 10),
    damping: [0, 1, 1],
    pinned: EITHER,
    atRim: EITHER,
  },
  always: [3, 4].map((blades) => ({ ...FAN, blades, link: "weld", pinned: false, atRim: true })),
}, ({ tickRate, blades, length, width, hub, link, nudge, damping, pinned, atRim }) => {
  const fan = new Assembly(tickRate, damping), { lab } = fan, middle = fan.add(circle(hub), [0, 0]);
  if (pinned) lab.join("revolute", lab.fix([]), middle, { anchor: [0, 0] });
  for (let i = 0; i < blades; i++) {
    const angle = 2 * Math.PI * i / blades;
    const blade = fan.add(box(length, width), turn([hub + length / 2, 0], angle), angle);
    const [type, more] = LINKS[link](turn([1, 0], angle));
    lab.join(type, middle, blade, { anchor: turn([atRim ? hub : 0, 0], angle), ...more });
    if (i === 0) lab.bodies.setVelocity(blade, vector(0, nudge));
  }
  fan.run(damping > 0 ? 15 : 10, fan.energy() / 8);
  // Many long blades on a tiny hub go on stirring for far longer.
  if (damping > 0 && blades * length < 200 * hub) fan.assertAtRest(nudge);
});

/** Grows a random tree of bars from the origin. Gives the first bar. */
function grow(assembly, { seed, bars, size, link }) {
  const random = new Random(seed), tips = [];
  for (let i = 0; i < bars; i++) {
    const [parent, root] = i === 0 ? [0, [0, 0]] : draw(random, tips);
    const length = size * draw(random, between(0.5, 2)), angle = draw(random, between(-3, 3));
    const axis = turn([length, 0], angle), along = (t) => root.map((p, k) => p + t * axis[k]);
    const bar = assembly.add(box(length, size / 4, { density: 10 }), along(0.5), angle);
    const [type, more] = LINKS[link === "mixed" ? draw(random, Object.keys(LINKS)) : link](axis);
    if (parent) assembly.lab.join(type, parent, bar, { anchor: root, ...more });
    tips.push([bar, along(1)]);
  }
  return tips[0][0];
}

const TREES = {
  tickRate: RATES,
  seed: seeds,
  bars: [2, 3, 5, 8],
  size: scaled(0.3, 4),
  link: [...Object.keys(LINKS), "mixed"],
};

sweep("a weightless tree of jointed bars gains no energy, and with damping comes to rest", {
  cases: 10,
  over: { ...TREES, nudge: scaled(0.3, 10), damping: [0, 1] },
}, (scene) => {
  const tree = new Assembly(scene.tickRate, scene.damping);
  tree.lab.bodies.setVelocity(grow(tree, scene), vector(0, scene.nudge));
  tree.run(8, tree.energy() / 20);
  if (scene.damping > 0) tree.assertAtRest(scene.nudge);
});

sweep("a hanging tree of jointed bars builds up no energy, and with damping comes to rest", {
  cases: 5,
  over: { ...TREES, size: scaled(0.3, 1.5), damping: [0, 2] },
}, (scene) => {
  const tree = new Assembly(scene.tickRate, scene.damping, 10), { lab } = tree;
  lab.join("revolute", lab.fix([]), grow(tree, scene), { anchor: [0, 0] });
  const weight = 10 * tree.parts.reduce((sum, { mass }) => sum + mass, 0);
  // Joints that are jerked open give back a little more than they took, but it does not build up.
  const start = tree.energy();
  tree.run(25, weight * scene.size / 4);
  assert(tree.energy() < start + weight * scene.size / 25, "it has more energy than at first");
  if (scene.damping > 0) tree.assertAtRest();
});
