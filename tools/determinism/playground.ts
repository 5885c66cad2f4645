// A random scene that reaches every feature of the physics. Its script keeps nothing outside the
// world: what it does on a tick follows from the seed, the tick and the world.
import { mix } from "../../engine/state/block.ts";
import {
  createPhysics,
  type Fixed,
  fixed,
  fx,
  moveCharacter,
  Random,
  vec,
  type Vector,
  vector,
} from "../../mod.ts";
import type { BodyId, ConvexDefinition, Hit, JointDefinition } from "../../mod.ts";
import type { ShapeId, StandalonePhysics } from "../../mod.ts";

/** User words of the bodies that stay. Others have 0. */
const TERRAIN = 1, LIFT = 2, CHARACTER = 3, RUBBLE = 4;
const TICK_RATES = [60, 10, 120, 24, 60];

/** The world of a seed with nothing in it, which can restore any of that seed's ticks. */
export function emptyPlayground(seed: number): StandalonePhysics {
  // Some seeds have tables so small that they overflow.
  const tight = seed % 7 === 6 ? { contacts: 8, events: 4 } : {};
  return createPhysics({ bodies: 48, tickRate: TICK_RATES[seed % TICK_RATES.length], ...tight });
}

/** The world of a seed at tick 0. */
export function createPlayground(seed: number): StandalonePhysics {
  const physics = emptyPlayground(seed), { bodies } = physics;
  const outline = [[-12, 3], [-8, 0], [-2, 0], [-2, 0.3], [3, 0.3], [5, 0], [12, 1], [12, 14]];
  bodies.create({
    type: "static",
    user: TERRAIN,
    shapes: [
      { type: "chain", points: [...outline, [-12, 14]].map(([x, y]) => vector(x, y)), loop: true },
      { type: "segment", from: vector(-4, 2), to: vector(0, 2), oneWay: true },
      { type: "circle", center: vector(6, 3), radius: fixed(1.5), sensor: true },
    ],
  });
  const slab = { type: "box", width: fixed(3), height: fixed(0.3) } as const;
  bodies.create({ type: "kinematic", user: LIFT, position: vector(-7, 3), shapes: [slab] });
  bodies.create({
    type: "kinematic",
    user: CHARACTER,
    position: vector(-3, 1),
    shapes: [{ type: "capsule", from: vector(0, -0.4), to: vector(0, 0.4), radius: fixed(0.3) }],
  });
  const random = new Random(seed);
  for (let i = 0; i < 16; i++) addBody(physics, random);
  return physics;
}

/** Plays one tick, and returns a digest of the world and of all that the script was told. */
export function playTick(physics: StandalonePhysics, seed: number, tick: number): number {
  const random = new Random(Math.imul(seed, 7919) + tick), all = [...physics.bodies];
  let digest = 0;
  // Every other spell is calm, so that bodies fall asleep.
  if (tick % 400 < 150) {
    if (random.int(0, 2) === 0) meddle(physics, random, all);
    digest = steer(physics, tick, all);
  } else for (const body of all.slice(1, 3)) physics.bodies.setVelocity(body, vector());
  // Not on every tick, since asking brings the cache up to date.
  if (random.int(0, 3) === 0) digest = mix(digest, ask(physics, random));
  physics.step();
  return mix(digest, physics.hash());
}

function steer(physics: StandalonePhysics, tick: number, [, lift, hero]: BodyId[]): number {
  physics.bodies.setVelocity(lift, vector(0, tick % 50 < 25 ? 1.5 : -1.5));
  const rise = tick % 75 === 40 ? fixed(7) : physics.bodies.velocity(hero, vector()).y;
  const velocity = vector(tick % 800 < 400 ? 3 : -3);
  velocity.y = fx.clamp(fx.sub(rise, fixed(0.2)), fixed(-20), fixed(7));
  const options = { dropThrough: tick % 50 === 0, topDown: tick % 400 > 140 };
  const movement = moveCharacter(physics, hero, velocity, options);
  return mix(mix(movement.velocity.y, movement.ground), movement.wall);
}

function meddle(physics: StandalonePhysics, random: Random, all: BodyId[]): void {
  const { bodies, shapes, joints } = physics;
  const loose = all.filter((body) => bodies.user(body) >= RUBBLE);
  if (loose.length < 4) return addBody(physics, random);
  const body = pick(random, loose), joint = joints.count > 0 && pick(random, [...joints]);
  const shape = bodies.shape(body), amount = between(random, -3, 3);
  pick(random, [
    () => addBody(physics, random),
    () => addBody(physics, random),
    () => addJoint(physics, random, body, pick(random, all)),
    () => addJoint(physics, random, body, pick(random, loose)),
    () => bodies.destroy(body),
    () => joint && joints.destroy(joint),
    () => joint && joints.setMotor(joint, amount, fixed(20)),
    () => shapes.room > 0 && shapes.add(body, { type: "circle", radius: fixed(0.3) }),
    () => bodies.type(body) === "static" && shapes.destroy(shape),
    () => shape && shapes.setFilter(shape, { group: random.int(0, 2) }),
    () => bodies.setPosition(body, place(random)),
    () => bodies.setAngle(body, amount),
    () => bodies.setGravityScale(body, between(random, 0, 2)),
    () => bodies.applyImpulse(body, spread(random, 2), place(random)),
    () => bodies.applyForce(body, spread(random, 50)),
    () => bodies.applyTorque(body, amount),
  ])();
}

function addBody(physics: StandalonePhysics, random: Random): void {
  const chance = (n: number): boolean => random.int(1, n) === 1, bullet = chance(5);
  const still = chance(6);
  const definition = {
    type: still ? "static" as const : "dynamic" as const,
    user: RUBBLE + random.int(0, 99),
    position: place(random),
    angle: between(random, -3, 3),
    velocity: spread(random, bullet ? 140 : 4),
    angularVelocity: between(random, -5, 5),
    linearDamping: between(random, 0.2, 1),
    angularDamping: between(random, 1, 3),
    lockRotation: chance(6),
    bullet,
    shapes: [{
      ...someShape(random),
      density: between(random, 0.5, chance(4) ? 50 : 2),
      friction: between(random, 0.2, 1),
      restitution: between(random, 0, chance(3) ? 0.9 : 0),
      events: chance(2),
      oneWay: still && chance(3),
      mask: chance(8) ? 1 : 3,
      category: chance(4) ? 2 : 1,
    }],
  };
  if (physics.bodies.hasRoomFor(definition)) physics.bodies.create(definition);
}

function someShape(random: Random): ConvexDefinition {
  const size = between(random, 0.06, 1.2),
    radius = fx.scale(size, 1, 2),
    tip = { x: size, y: size };
  return pick<ConvexDefinition>(random, [
    { type: "circle", radius },
    { type: "box", width: size, height: between(random, 0.06, 1.2) },
    { type: "box", width: size, height: size, angle: fixed(0.5), center: vector(0.2) },
    { type: "capsule", from: vector(), to: tip, radius },
    { type: "polygon", points: [vector(-0.5), vector(0.5), tip], radius: between(random, 0, 0.1) },
  ]);
}

function addJoint(physics: StandalonePhysics, random: Random, bodyA: BodyId, bodyB: BodyId): void {
  const { bodies, joints } = physics;
  if (bodyA === bodyB || bodies.type(bodyA) !== "dynamic" || joints.room === 0) return;
  const anchor = bodies.position(bodyA, vector()), anchorB = bodies.position(bodyB, vector());
  const spring = { hertz: between(random, 1, 5), dampingRatio: fixed(0.7) };
  const drive = pick(random, [
    {},
    { spring },
    { limit: { lower: fx.ZERO, upper: fixed(2) } },
    { motor: { speed: fx.ZERO, maxForce: fixed(5) } },
  ]);
  const common = { bodyA, bodyB, collide: random.int(0, 1) === 0 };
  joints.create(pick<JointDefinition>(random, [
    { type: "distance", ...common, anchorA: anchor, anchorB, length: fixed(2), ...drive },
    { type: "revolute", ...common, anchor, ...drive },
    { type: "prismatic", ...common, anchor, axis: vector(1, 2), ...drive },
    { type: "weld", ...common, anchor, spring: random.int(0, 1) ? spring : undefined },
  ]));
}

function ask(physics: StandalonePhysics, random: Random): number {
  const query = { shape: someShape(random), position: place(random), sensors: true };
  const found: ShapeId[] = [], held: ShapeId[] = [];
  physics.overlap(query, found);
  physics.overlapPoint(place(random), held);
  return [
    ...found,
    ...held,
    ...numbersOf(physics.castRay(place(random), spread(random, 20))),
    ...numbersOf(physics.castShape(query, spread(random, 20))),
    vec.angle(query.position),
  ].reduce(mix);
}

function numbersOf(hit: Readonly<Hit> | undefined): number[] {
  return hit ? [hit.shape, hit.fraction, hit.point.x, hit.point.y, hit.normal.x, hit.normal.y] : [];
}

function pick<T>(random: Random, choices: readonly T[]): T {
  return choices[random.int(0, choices.length - 1)];
}

function between(random: Random, low: number, high: number): Fixed {
  return random.fixed(fixed(low), fixed(high));
}

function spread(random: Random, reach: number): Vector {
  return { x: between(random, -reach, reach), y: between(random, -reach, reach) };
}

function place(random: Random): Vector {
  return { x: between(random, -9, 9), y: between(random, 2.5, 9) };
}
