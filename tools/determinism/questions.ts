// Everything that a game can ask of a world.
import { fixed, vec, vector } from "../../mod.ts";
import type { BodyId, Hit, JointId, Physics, ShapeId } from "../../mod.ts";
import type { Dice } from "./dice.ts";

/** Makes each kind of query, asks about one body, joint and event, and gives all the answers. */
export function ask(physics: Physics, dice: Dice, all: readonly BodyId[]): number[] {
  return [...askSpace(physics, dice), ...askAbout(physics, dice, dice.pick(all))];
}

function askSpace(physics: Physics, dice: Dice): number[] {
  const shape = dice.shape(), angle = dice.disorder(-3, 3), sensors = dice.chance(2);
  const query = { shape, position: dice.place(), angle, sensors };
  const found: ShapeId[] = [], held: ShapeId[] = [], hits: Hit[] = [];
  physics.overlap(query, found);
  physics.overlapPoint(dice.place(), held);
  physics.castRayAll(dice.place(), dice.spread(16), hits, { sensors });
  return [
    ...numbersOf(hits),
    ...numbersOf(physics.nearest(dice.place(), fixed(3))),
    ...found,
    ...held,
    ...numbersOf(physics.castRay(dice.place(), dice.spread(16))),
    ...numbersOf(physics.castShape(query, dice.spread(16))),
    vec.angle(query.position),
  ];
}

function askAbout(physics: Physics, dice: Dice, body: BodyId): number[] {
  const { bodies, shapes, joints, events } = physics;
  if (!bodies.exists(body)) return [];
  const broken: JointId[] = [];
  const shape = bodies.shape(body), joint = joints.count > 0 && dice.pick([...joints]);
  return numbersOf([
    [bodies.count, shapes.count, physics.overflowed !== undefined],
    [events.overflowed, bodies.canSleep(body), bodies.gravityScale(body)],
    [bodies.linearDamping(body), bodies.angularDamping(body)],
    [joints.broken(broken), broken],
    bodies.contacts(body),
    bodies.mass(body),
    bodies.angle(body),
    bodies.angularVelocity(body),
    bodies.isAwake(body),
    bodies.worldPoint(body, dice.spread(1), vector()),
    shapes.exists(shape) && [
      [shapes.describe(shape), shapes.user(shape), shapes.body(shape), shapes.filter(shape)],
      [shapes.friction(shape), shapes.restitution(shape)],
      [shapes.density(shape), shapes.surfaceSpeed(shape)],
    ],
    joint && joints.exists(joint) && [
      [joints.describe(joint), joints.position(joint), joints.isBroken(joint)],
      [joints.force(joint), joints.torque(joint)],
    ],
    events.count > 0 && events.at(dice.int(0, events.count - 1)),
  ]);
}

/** The numbers and flags in an answer, however deep. */
export function numbersOf(answer: unknown): number[] {
  if (typeof answer === "number" || typeof answer === "boolean") return [Number(answer)];
  return typeof answer === "object" && answer ? Object.values(answer).flatMap(numbersOf) : [];
}
