// Random scenes that reach every feature of the physics. Odd seeds keep to a grid. The script keeps
// nothing outside the world: what it does on a tick follows from the seed, the tick and the world.
import { mix } from "../../engine/state/block.ts";
import { createPhysics, fixed, fx, moveCharacter, vector } from "../../mod.ts";
import type { BodyId, ShapeDefinition, StandalonePhysics } from "../../mod.ts";
import { Dice, GridDice } from "./dice.ts";
import { addBody, meddle } from "./meddling.ts";
import { ask, numbersOf } from "./questions.ts";

const TICK_RATES = [60, 10, 120, 24, 60];
const UPRIGHT: ShapeDefinition = {
  type: "capsule",
  from: vector(0, -0.5),
  to: vector(0, 0.5),
  radius: fixed(0.5),
  events: true,
};

function onGrid(seed: number): boolean {
  return seed % 2 === 1;
}

function diceFor(seed: number, tick: number): Dice {
  return new (onGrid(seed) ? GridDice : Dice)(Math.imul(seed, 7919) + tick);
}

/** The world of a seed with nothing in it, which can restore any of that seed's ticks. */
export function emptyPlayground(seed: number): StandalonePhysics {
  // Some seeds have tables so small that they overflow.
  const tight = seed % 7 === 6 ? { contacts: 8, events: 4 } : {};
  const tickRate = TICK_RATES[seed % TICK_RATES.length];
  return createPhysics({ bodies: 48, shapes: 128, polygons: 128, tickRate, ...tight });
}

/** The world of a seed at tick 0. Its first four bodies stay, and have no user word. */
export function createPlayground(seed: number): StandalonePhysics {
  const physics = emptyPlayground(seed), { bodies } = physics, dice = diceFor(seed, -1);
  bodies.create({ type: "static", shapes: onGrid(seed) ? tiledRoom() : hillyRoom() });
  const slab = { type: "box", width: fixed(3), height: fixed(0.5) } as const;
  const lift = { ...slab, oneWay: dice.chance(2) };
  bodies.create({ type: "kinematic", position: vector(-4, 3.25), shapes: [lift] });
  bodies.create({ type: "kinematic", position: vector(-3, 1.5), shapes: [UPRIGHT] });
  bodies.create({ type: "kinematic", position: vector(2, 1.5), shapes: [dice.shape()] });
  for (let i = 0; i < 16; i++) addBody(physics, dice);
  return physics;
}

function hillyRoom(): ShapeDefinition[] {
  const outline = [[-12, 3], [-8, 0], [-2, 0], [-2, 0.3], [3, 0.3], [5, 0], [12, 1], [12, 14]];
  return [
    { type: "chain", points: [...outline, [-12, 14]].map(([x, y]) => vector(x, y)), loop: true },
    { type: "segment", from: vector(-4, 2), to: vector(0, 2), oneWay: true },
    { type: "circle", center: vector(6, 3), radius: fixed(1.5), sensor: true },
  ];
}

function tiledRoom(): ShapeDefinition[] {
  const tile = (x: number, y: number): ShapeDefinition => (
    { type: "box", width: fx.ONE, height: fx.ONE, center: vector(x, y) }
  );
  const outline = [[-6.5, -0.5], [6.5, -0.5], [6.5, 9.5], [-6.5, 9.5]];
  return [
    { type: "chain", points: outline.map(([x, y]) => vector(x, y)), loop: true },
    ...Array.from({ length: 13 }, (_, i) => tile(i - 6, 0)),
    ...[[6, 1], [6, 2], [5, 1], [3, 3], [4, 4], [0, 5], [1, 5]].map(([x, y]) => tile(x, y)),
    { type: "segment", from: vector(-1.5, 2.5), to: vector(1.5, 2.5), oneWay: true },
    { ...tile(4, 1), sensor: true },
  ];
}

/** Plays one tick, and returns a digest of the world and of all that the script was told. */
export function playTick(physics: StandalonePhysics, seed: number, tick: number): number {
  const dice = diceFor(seed, tick), all = [...physics.bodies], told: number[] = [];
  // Every other spell is calm, so that bodies fall asleep.
  if (tick % 400 < 150) {
    meddle(physics, dice, all, tick + seed);
    physics.bodies.setVelocity(all[1], vector(0, tick % 50 < 25 ? 1.5 : -1.5));
    told.push(...walk(physics, dice, all[2], tick), ...walk(physics, dice, all[3], tick + 400));
  } else for (const body of all.slice(1, 4)) physics.bodies.setVelocity(body, vector());
  // Not on every tick, since asking brings the cache up to date.
  if (dice.chance(4)) told.push(...ask(physics, dice, all));
  physics.step();
  return told.reduce(mix, physics.hash());
}

function walk(physics: StandalonePhysics, dice: Dice, hero: BodyId, tick: number): number[] {
  const rise = tick % 75 === 40 ? fixed(7) : physics.bodies.velocity(hero, vector()).y;
  let velocity = vector(tick % 800 < 400 ? 3 : -3);
  velocity.y = fx.clamp(fx.sub(rise, fixed(0.2)), fixed(-20), fixed(7));
  if (dice.chance(20)) {
    physics.bodies.setPosition(hero, dice.place());
    velocity = dice.spread(60);
  }
  const options = {
    dropThrough: tick % 50 === 0,
    topDown: tick % 400 > 130,
    mass: fixed(3),
    pushForce: fixed(tick % 2 === 0 ? 40 : 0),
  };
  return numbersOf(moveCharacter(physics, hero, velocity, options));
}
