// Seeded scenes beside Box2D. Two engines part ways within a second of chaos, so single bodies are
// compared only where statics or friction decides their fate, and heaps only in bulk.
import { assert, assertEquals, assertLessOrEqual } from "@std/assert";
import { toWorld } from "../../bench/peers/geometry.ts";
import { jointGaps } from "../../bench/peers/quality.ts";
import { bin, box, disc, room, strays, wall } from "../../bench/peers/scene.ts";
import { ragdolls } from "../../bench/peers/scenes.ts";
import { anyPolygon, anyShape } from "../../bench/peers/scenes/shapes.ts";
import { Random } from "../../mod.ts";
import { assertAsTight, assertNoGain, energies, energyGain, playBoth } from "./box2d_twins.ts";
import { near } from "./lab.ts";
import { assume, between, draw, EITHER, scaled, seeds, sweep } from "./sweep.ts";

/** Box2D is no reference below 30 Hz, where its 4 substeps are too few. */
const rate = [30, 60, 60, 120];

/** Bodies of one or two shapes, thrown into a bin. */
function heap({ seed, size, count, ...more }, shapeOf) {
  const random = new Random(seed), any = (low, high) => draw(random, between(low, high));
  const half = 4 * size, height = 60 * size;
  const bodies = Array.from({ length: count }, (_, i) => {
    const shapes = [shapeOf(random, any(0.35, 0.7) * size)];
    if (i % 4 === 0) shapes.push(box(0.8 * size, 0.3 * size, { x: 0.3 * size, y: 0 }));
    const x = (i % 5 - 2) * 1.6 * size, y = (Math.floor(i / 5) + 1) * 1.6 * size;
    return { x, y, angle: any(-3, 3), vx: any(-2, 2), spin: any(-3, 3), shapes };
  });
  const fault = (poses) =>
    strays(poses, "in the bin", ({ x, y }) => Math.abs(x) < half && y > 0 && y < height);
  return { walls: bin(half, height), bodies, fault, ...more };
}

const HEAPS = { seed: seeds, size: scaled(0.25, 2), friction: between(0.2, 0.9), rate };

sweep("a heap loses no body, gains no energy, and packs as it does in Box2D", {
  cases: 3,
  over: { ...HEAPS, count: [30, 40], restitution: [0, 0, 0.3] },
}, (values) => {
  const both = playBoth(heap(values, anyShape), 6), { ours, theirs } = both;
  assertEquals(ours.fault, undefined);
  assertNoGain(both);
  near(energies(ours).at(-1) / energies(theirs).at(-1), 1, 0.25, "the height against Box2D's");
  assertAsTight([both]);
});

sweep("a heap that falls asleep in Box2D falls asleep", {
  cases: 3,
  over: { ...HEAPS, count: [10, 20], friction: between(0.4, 0.9) },
}, (values) => {
  const { ours, theirs } = playBoth(heap({ ...values, sleeping: true }, anyPolygon), 16, 1);
  const asleep = (frame) => frame.every(({ awake }) => !awake);
  assume(asleep(theirs.frames[8]));
  assert(asleep(ours.last), "It is still awake after twice as long.");
});

sweep("a crooked tower stands or falls as it does in Box2D", {
  cases: 10,
  over: { seed: seeds, size: scaled(0.2, 3), floors: [2, 3, 4, 6], lean: between(0, 0.7), rate },
}, ({ seed, size, floors, lean, rate }) => {
  const random = new Random(seed), any = (low, high) => size * draw(random, between(low, high));
  const blocks = [];
  for (let x = 0, y = 0; blocks.length < floors; x += lean * any(-0.5, 1)) {
    const width = any(1, 2), height = any(0.4, 1);
    blocks.push({ x, y: y + height / 2, width, height, shapes: [box(width, height)] });
    y += height;
  }
  // How far inside its support the weight above each floor lies, at the least.
  const margin = Math.min(
    ...blocks.slice(1).map((block, i) => {
      const load = blocks.slice(i + 1), pair = [blocks[i], block];
      const sum = (of) => load.reduce((sum, b) => sum + b.width * b.height * of(b), 0);
      const centre = sum(({ x }) => x) / sum(() => 1);
      return Math.min(...pair.map(({ x, width }) => width / 2 - Math.abs(centre - x)));
    }),
  );
  assume(Math.abs(margin) > 0.15 * size);
  const walls = [wall(0, -0.5, 200, 1)];
  const both = playBoth({ walls, bodies: blocks, rate, sleeping: true }, 5);
  const stands = ({ last }) => last.every(({ angle }) => Math.abs(angle) < 0.1);
  assume(stands(both.theirs) === margin > 0);
  assertEquals(stands(both.ours), margin > 0, "whether it stands");
  assertNoGain(both);
  if (margin < 0) return;
  blocks.forEach((block, i) => {
    const [own, other] = [both.ours.last[i], both.theirs.last[i]];
    const moved = ({ x, y }) => Math.hypot(x - block.x, y - block.y);
    assertLessOrEqual(moved(own), 1.5 * moved(other) + size / 50, `How far block ${i} moved.`);
    assert(other.awake || !own.awake, `Block ${i} sleeps only in Box2D.`);
  });
  assertAsTight([both]);
});

sweep("on a ramp, a body holds, slides or rolls as far as it does in Box2D", {
  cases: 20,
  over: {
    round: EITHER,
    size: scaled(0.2, 3),
    slope: between(0.05, 0.9),
    friction: between(0.05, 1),
    speed: [0, 0, -3, 3],
    rate,
  },
}, ({ round, size, slope, friction, speed, rate }) => {
  // At the friction angle, the least difference decides.
  assume(round || Math.abs(Math.atan(friction) - slope) > 0.05);
  const ramp = { x: 0, y: 0, angle: -slope }, velocity = toWorld(ramp, { x: speed, y: 0 });
  const { ours, theirs } = playBoth({
    walls: [{ ...ramp, type: "static", shapes: [box(100, 1, { x: 0, y: -0.5 })] }],
    bodies: [{
      ...toWorld(ramp, { x: 0, y: size / 2 }),
      angle: -slope,
      vx: velocity.x,
      vy: velocity.y,
      shapes: [round ? disc(size / 2) : box(3 * size, size)],
    }],
    friction,
    rate,
    sleeping: true,
  }, 2);
  const [own] = ours.last, [other] = theirs.last;
  // Box2D lets nothing turn by more than an eighth of a circle in a step.
  assume(Math.abs(other.spin) < 0.99 * rate * Math.PI / 4);
  const way = Math.max(...theirs.frames.map(([{ x, y }]) => Math.hypot(x, y)));
  near(Math.hypot(own.x - other.x, own.y - other.y), 0, 0.02 + 0.03 * way, "the way from Box2D's");
  near(own.speed, other.speed, 0.05 + 0.03 * other.speed, "the speed");
  near(own.spin, other.spin, 0.05 + 0.03 * Math.abs(other.spin), "the spin");
  if (theirs.frames.at(-2)[0].awake === other.awake) assertEquals(own.awake, other.awake, "awake");
});

/** A row of planks from a fixed post, to another if it is a bridge. It sags from the start. */
function planks(count, size, bridge) {
  const post = (at) => ({ ...at, type: "static", shapes: [disc(size / 8)] });
  let end = { x: 0, y: 2 * count * size };
  const bodies = [post(end)], hinges = [];
  for (let i = 0; i < count; i++) {
    const tilt = bridge ? 0.8 * (i / (count - 1) - 0.5) : -1.2;
    const to = { x: size / 2 * Math.cos(tilt), y: size / 2 * Math.sin(tilt) };
    const shape = { type: "capsule", from: { x: -to.x, y: -to.y }, to, radius: size / 8 };
    hinges.push({ a: i, b: i + 1, anchor: end });
    bodies.push({ x: end.x + to.x, y: end.y + to.y, shapes: [shape] });
    end = { x: end.x + 2 * to.x, y: end.y + 2 * to.y };
  }
  if (bridge) hinges.push({ a: count, b: bodies.push(post(end)) - 1, anchor: end });
  return { bodies, hinges, end };
}

const PLANKS = { count: [4, 8, 16, 24], size: scaled(0.25, 2), load: scaled(0.5, 2), rate };

sweep("a weight on a chain swings as it does in Box2D, with hinges as tight", {
  cases: 4,
  over: PLANKS,
}, ({ count, size, load, rate }) => {
  const { bodies, hinges, end } = planks(count, size, false);
  hinges.push({ a: count, b: count + 1, anchor: end });
  bodies.push({ ...end, shapes: [disc(0.35 * load * size)] });
  const both = playBoth({ bodies, hinges, rate }, 3);
  both.ours.frames.forEach((frame, i) => {
    near(frame.at(-1).x, both.theirs.frames[i].at(-1).x, 0.05 * count * size, "the weight's x");
  });
  assertNoGain(both);
  assertAsTight([both], ["gap"]);
});

sweep("a bridge bears a crate as it does in Box2D, with hinges as tight", {
  cases: 4,
  over: PLANKS,
}, ({ count, size, load, rate }) => {
  const { bodies, hinges, end } = planks(count, size, true);
  const y = bodies[count / 2].y + (0.5 + load / 2) * size;
  bodies.push({ x: end.x / 2, y, shapes: [box(load * size)] });
  const both = playBoth({ bodies, hinges, rate }, 4);
  const [own, other] = [both.ours, both.theirs].map(({ last }) => last.at(-1).y);
  assert(own < y && own > other - 0.05 * count * size, `The crate is at ${own}, not ${other}.`);
  assertNoGain(both);
  assertAsTight([both]);
});

// How a heap happens to lie decides its errors, so box2d_check.ts compares them over many heaps.
sweep("ragdolls come to rest with no hinge held open, and no energy from nowhere", {
  cases: 2,
  over: { seed: seeds, size: scaled(0.7, 2), rate },
}, ({ seed, size, rate }) => {
  const { ours, theirs } = playBoth({ ...ragdolls(4, size, seed), rate }, 5);
  const [own, other] = [ours, theirs].map(({ scene, last }) => Math.max(...jointGaps(scene, last)));
  assertEquals(ours.fault, undefined);
  assertLessOrEqual(
    own,
    Math.max(1.5 * other, 0.05 * size),
    "The widest gap, over an arm's radius.",
  );
  // Limbs that are bent past their limits spring back, in Box2D with up to 4% of the energy.
  assertLessOrEqual(energyGain(ours), 0.05);
});

sweep("fast elastic bodies stay in a room, as they do in Box2D, and gain no energy", {
  cases: 4,
  over: {
    seed: seeds,
    size: scaled(0.15, 1.5),
    speed: scaled(2, 60),
    restitution: [0.5, 0.9, 1],
    friction: [0, 0.5],
    rate,
  },
}, ({ seed, size, speed, ...more }) => {
  const random = new Random(seed), any = (most) => draw(random, between(-most, most));
  const side = 12 * size;
  const bodies = Array.from({ length: 16 }, (_, i) => ({
    x: (i % 4 + 0.5) * 3 * size,
    y: (Math.floor(i / 4) + 0.5) * 3 * size,
    vx: any(speed),
    vy: any(speed),
    spin: any(5),
    shapes: [anyShape(random, size / 2)],
  }));
  const fault = (poses) =>
    strays(poses, "in the room", ({ x, y }) => Math.min(x, y) > 0 && Math.max(x, y) < side);
  const { ours, theirs } = playBoth({ walls: room(side), bodies, gravity: 0, fault, ...more }, 3);
  assume(theirs.fault === undefined);
  assertEquals(ours.fault, undefined);
  assertLessOrEqual(energyGain(ours), 0.02);
});
