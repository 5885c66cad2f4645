import { assert } from "@std/assert";
import { fixed, Random, vector } from "../../mod.ts";
import { box, capsule, chain, circle, Lab, SOLIDS } from "./lab.ts";
import { between, draw, EITHER, seeds, sweep } from "./sweep.ts";

/** Things around one place. Their user words, unlike their handles, are alike in every world. */
class Site {
  bodies = [];
  /** What is done before each tick. */
  habits = [];

  constructor(lab, x, seed, firstUser) {
    Object.assign(this, { lab, x, random: new Random(seed), firstUser });
  }

  between(low, high) {
    return between(low, high)(this.random);
  }

  add(shape, [x, y], more) {
    const user = this.firstUser + this.bodies.length;
    const body = this.lab.add({ events: true, ...shape }, [this.x + x, y], { user, ...more });
    this.bodies.push(body);
    return body;
  }

  join(type, a, b, [x, y], more) {
    return this.lab.join(type, a, b, { anchor: [this.x + x, y], ...more });
  }

  clear() {
    for (const body of this.bodies) this.lab.bodies.destroy(body);
    this.habits = [];
  }

  /** All that a game could read of it. */
  report() {
    const { lab } = this, owns = (user) => user >= this.firstUser && user < this.firstUser + 1000;
    const states = this.bodies.filter((body) => lab.bodies.exists(body))
      .map((body) => ({ ...lab.read(body), awake: lab.bodies.isAwake(body) }));
    const events = lab.events().filter(({ userA, userB }) => owns(userA) || owns(userB))
      .map(({ type, userA, userB, point, normal, speed }) => (
        { type, userA, userB, point, normal, speed }
      ));
    return [...states, ...events].map((item) => JSON.stringify(item));
  }
}

/** What a site may hold. Each yields between bodies, so that sites can be built by turns. */
const THINGS = {
  *heap(site) {
    for (let i = 0; i < 6; i++) {
      const solid = draw(site.random, Object.values(SOLIDS));
      const shape = solid(site.between(0.2, 0.8), { restitution: i % 2 / 2 });
      yield site.add(shape, [site.between(-0.5, 0.5), 1 + 1.2 * i]);
    }
  },
  *loadedStack(site) {
    yield site.add(box(0.3, 0.08), [3, 0.04]);
    yield site.add(box(1, 1, { density: 2 }), [3, 0.58]);
    yield site.add(box(0.8, 0.8, { density: 5 }), [3, 1.6]);
  },
  *sleepers(site) {
    for (let i = 0; i < 3; i++) yield site.add(box(1), [-3, i + 0.5]);
  },
  *bullets(site) {
    yield site.add(box(0.05, 8, { sensor: true }), [1.5, 4], { type: "static" });
    for (let i = 0; i < 2; i++) {
      const velocity = [site.between(-150, 150), site.between(-50, 50)];
      yield site.add(circle(0.05, { restitution: 0.9 }), [5, 2 + i], { velocity, bullet: true });
    }
  },
  *rope(site) {
    let last = site.add(circle(0.1), [-5, 6], { type: "static" });
    for (let i = 0; i < 5; i++) {
      const link = site.add(box(0.6, 0.1, { density: i === 4 ? 30 : 1 }), [-4.7 + 0.6 * i, 6]);
      yield site.join("revolute", last, link, [-5 + 0.6 * i, 6], {
        ...i % 2 && { limit: { lower: -0.7, upper: 0.7 } },
      });
      last = link;
    }
  },
  *cart(site) {
    const frame = site.add(box(1.5, 0.2), [-5.5, 0.5]);
    for (const x of [-6, -5]) {
      const wheel = site.add(circle(0.3), [x, 0.3]);
      const drive = { axis: [0, 1], spring: { hertz: 4 }, motor: { speed: -3, maxForce: 2 } };
      yield site.join("wheel", frame, wheel, [x, 0.3], drive);
    }
    yield site.join("weld", frame, site.add(capsule(0.1, 0.6), [-5.5, 1]), [-5.5, 0.6], {
      breakForce: 8,
    });
  },
  *paddle(site) {
    yield site.add(box(2, 0.1), [5, 1.2], { type: "kinematic", angularVelocity: 9 });
    yield site.add(circle(0.3), [5.5, 4]);
  },
  *terrain(site) {
    const { bodies } = site.lab, lay = (i) => site.add(box(1), [i - 2, 9], { type: "static" });
    const tiles = [];
    for (let i = 0; i < 4; i++) yield tiles.push(lay(i));
    yield site.add(box(0.7), [-0.5, 9.85]);
    site.habits.push((tick) => {
      const i = site.random.int(0, 3);
      if (tick % 3 !== 0) return;
      if (!site.makesInPlay) bodies.setAngle(tiles[i], fixed(site.between(-0.1, 0.1)));
      else if (!bodies.destroy(tiles[i])) tiles[i] = lay(i);
    });
  },
  *pokes(site) {
    const crate = site.add(box(0.6), [7, 0.3]), period = Math.round(1.3 * site.lab.tickRate);
    yield site.habits.push((tick) => {
      if (tick % period === period - 1) site.lab.bodies.applyImpulse(crate, vector(-1, 1));
    });
  },
};

function* build(site, kinds, ownFloor) {
  const walls = [[-8, 14], [-8, -1], [8, -1], [8, 14]];
  yield site.add(chain(walls, { loop: true }), [0, 0], { type: "static" });
  if (ownFloor) yield site.add(box(16, 1), [0, -0.5], { type: "static" });
  for (const kind of kinds) yield* THINGS[kind](site);
}

/** Throws a small body into a site now and then, and takes an old one away. */
function rain(site) {
  const { bodies, tickRate } = site.lab, drops = [];
  const make = () =>
    site.add(box(0.4), [site.between(-0.3, 0.3), 1.5], { velocity: [0, -4], enabled: false });
  const stock = site.makesInPlay ? [] : Array.from({ length: 20 }, make);
  site.habits.push((tick) => {
    if (tick % Math.ceil(tickRate / 8) !== 0) return;
    drops.push(stock.pop() ?? make());
    bodies.setEnabled(drops.at(-1), true);
    if (drops.length > 5) bodies.destroy(drops.shift());
  });
}

/** Plays a world of `count` sites, and gives the first site's report after each tick. */
function play({ tickRate, seed, near, far, order, ownFloor, leaving, rains }, count) {
  const lab = new Lab({ tickRate, bodies: 160 }), turns = new Random(seed);
  if (!ownFloor) lab.floor(1000);
  const sites = [0, -200, 40].slice(0, count)
    .map((x, i) => new Site(lab, x, seed + i, 1000 * (i + 1)));
  const builders = sites.map((site, i) => build(site, i === 0 ? near : far, ownFloor));
  while (builders.length > 0) {
    const last = builders.length - 1;
    const i = { nearFirst: 0, nearLast: last, byTurns: turns.int(0, last) }[order];
    if (builders[i].next().done) builders.splice(i, 1);
  }
  // Results follow the order of a site's own rows, and what is made in play takes any free row. So
  // the near site makes its bodies beforehand, and has them in the same order in both worlds.
  sites.forEach((site, i) => site.makesInPlay = i > 0);
  if (rains) sites.forEach(rain);
  return Array.from({ length: 2.5 * tickRate }, (_, tick) => {
    if (leaving && tick === tickRate) sites.slice(1).forEach((site) => site.clear());
    for (const site of sites) site.habits.forEach((habit) => habit(tick));
    lab.physics.step();
    assert(!lab.physics.overflowed, "a table is full");
    return sites[0].report();
  });
}

const someThings = (odds) => (random) =>
  Object.keys(THINGS).filter(() => random.int(1, odds) === 1);

sweep("leaving distant bodies out of a world changes no bit of what is near", {
  cases: 3,
  // At a slow rate, a distant fast body makes a tick take more steps, which must not reorder events.
  always: [{
    tickRate: 30,
    seed: 27805,
    near: ["loadedStack"],
    far: ["sleepers", "terrain"],
    order: "byTurns",
    ownFloor: true,
    rains: true,
  }],
  over: {
    tickRate: [10, 20, 30, 60, 120],
    seed: seeds,
    near: someThings(3),
    far: someThings(2),
    order: ["nearFirst", "nearLast", "byTurns"],
    ownFloor: EITHER,
    leaving: [false, false, true],
    rains: [false, false, true],
  },
}, (scene) => {
  const alone = play(scene, 1), among = play(scene, 3);
  alone.forEach((report, tick) => {
    for (let i = 0; i < Math.max(report.length, among[tick].length); i++) {
      const [left, right] = [report[i], among[tick][i]];
      assert(left === right, `on tick ${tick}, item ${i} is\n  ${left} alone, and\n  ${right}`);
    }
  });
});
