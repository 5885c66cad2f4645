// Everything that a game can do to a world between two steps.
import { fixed, fx, vector } from "../../mod.ts";
import type { BodyId, JointDefinition, JointId, Physics } from "../../mod.ts";
import type { Dice } from "./dice.ts";

/** Makes one change to a body that has a user word. Successive turns go through every kind. */
export function meddle(physics: Physics, dice: Dice, all: readonly BodyId[], turn: number): void {
  const { bodies, shapes, joints } = physics, loose = all.filter((body) => bodies.user(body) !== 0);
  if (loose.length < 4) return addBody(physics, dice);
  const body = dice.pick(loose), joint = joints.count > 0 && dice.pick([...joints]);
  const shape = bodies.shape(body), amount = dice.between(-3, 3);
  const changes = [
    () => addBody(physics, dice),
    () => addBody(physics, dice),
    () => addJoint(physics, dice, body, dice.pick(all)),
    () => addJoint(physics, dice, body, dice.pick(loose)),
    () => bodies.destroy(body),
    () => joint && joints.destroy(joint),
    () => joint && joints.setMotor(joint, amount, fixed(20)),
    () => joint && joints.setRest(joint, fx.abs(amount)),
    () => joint && hasLimit(physics, joint) && joints.setLimit(joint, fx.ZERO, fx.abs(amount)),
    () => shapes.room > 0 && shapes.add(body, { type: "circle", radius: fixed(0.3) }),
    () => shapes.destroy(shape),
    () => shape && shapes.setFilter(shape, { group: dice.int(0, 2) }),
    () => bodies.setPosition(body, dice.place()),
    () => bodies.setAngle(body, dice.disorder(-3, 3)),
    () => bodies.setVelocity(body, dice.spread(30)),
    () => bodies.setAngularVelocity(body, dice.disorder(-9, 9)),
    () => bodies.setGravityScale(body, dice.between(0, 2)),
    () => bodies.setUser(body, dice.int(1, 99)),
    () => bodies.applyImpulse(body, dice.spread(2), dice.place()),
    () => bodies.applyAngularImpulse(body, amount),
    () => bodies.applyForce(body, dice.spread(50)),
    () => bodies.applyTorque(body, amount),
    () => bodies.wake(body),
    () => replaceRamp(physics, dice, all),
    () => joint && joints.setStrength(joint, dice.between(1, 30), dice.between(1, 30)),
    () => drag(physics, dice, all[0], body),
    () => bodies.setType(body, dice.pick(["static", "kinematic", "dynamic", "dynamic"])),
    () => bodies.setEnabled(body, !bodies.isEnabled(body)),
    () => loose.forEach((body) => bodies.setEnabled(body, true)),
    () => bodies.setLinearDamping(body, dice.between(0, 2)),
    () => bodies.setAngularDamping(body, dice.between(1, 3)),
    () => bodies.setRotationLocked(body, !bodies.isRotationLocked(body)),
    () => bodies.setBullet(body, !bodies.isBullet(body)),
    () => bodies.setCanSleep(body, dice.chance(2)),
    () => shape && shapes.setEnabled(shape, !shapes.isEnabled(shape)),
    () => shape && shapes.setGeometry(shape, dice.shape()),
    () => shape && shapes.setFriction(shape, dice.between(0, 2)),
    () => shape && shapes.setRestitution(shape, dice.between(0, 1)),
    () => shape && shapes.setDensity(shape, dice.between(0.5, 9)),
    () => shapes.setSurfaceSpeed(dice.pick(bodies.shapes(dice.pick(all.slice(0, 2)))), amount),
  ];
  changes[turn % changes.length]();
}

/** Adds a body with a user word, if there is room. */
export function addBody(physics: Physics, dice: Dice): void {
  const bullet = dice.chance(5), still = dice.chance(5);
  const definition = {
    type: still ? "static" as const : "dynamic" as const,
    user: dice.int(1, 99),
    position: dice.place(),
    angle: dice.disorder(-3, 3),
    velocity: dice.spread(bullet ? 120 : 4),
    angularVelocity: dice.disorder(-5, 5),
    linearDamping: dice.disorder(0.2, 1),
    angularDamping: dice.between(1, 3),
    gravityScale: dice.chance(4) ? fx.ZERO : fx.ONE,
    lockRotation: dice.chance(6),
    bullet,
    shapes: [{
      ...dice.shape(),
      density: dice.between(0.5, dice.chance(4) ? 50 : 2),
      friction: dice.between(0.2, 1),
      restitution: dice.between(0, dice.chance(3) ? 0.9 : 0),
      events: dice.chance(2),
      sensor: dice.chance(12),
      surfaceSpeed: dice.chance(8) ? dice.between(-3, 3) : fx.ZERO,
      oneWay: still && dice.chance(3),
      mask: dice.chance(8) ? 1 : 3,
      category: dice.chance(4) ? 2 : 1,
    }],
  };
  if (physics.bodies.hasRoomFor(definition)) physics.bodies.create(definition);
}

/** Makes a chain in rows that other shapes have had, and takes the last one away. */
function replaceRamp({ bodies }: Physics, dice: Dice, all: readonly BodyId[]): void {
  for (const body of all.slice(4)) if (bodies.user(body) === 0) bodies.destroy(body);
  const points = [vector(-3, 1), vector(-1), vector(), vector(2), vector(3, -1)];
  const ramp = {
    type: dice.pick(["static", "kinematic"] as const),
    position: dice.place(),
    velocity: dice.spread(0.5),
    shapes: [{ type: "chain", points } as const],
  };
  if (bodies.hasRoomFor(ramp)) bodies.create(ramp);
}

/** Moves the target of the one drag joint, which is first made if there is none. */
function drag({ bodies, joints }: Physics, dice: Dice, ground: BodyId, body: BodyId): void {
  let joint = [...joints].find((joint) => joints.describe(joint).type === "drag");
  if (!joint && joints.room > 0 && bodies.type(body) === "dynamic") {
    const anchor = bodies.position(body), maxForce = fixed(40);
    joint = joints.create({ type: "drag", bodyA: ground, bodyB: body, anchor, maxForce });
  }
  if (joint) joints.setTarget(joint, dice.place());
}

function addJoint({ bodies, joints }: Physics, dice: Dice, bodyA: BodyId, bodyB: BodyId): void {
  if (bodyA === bodyB || bodies.type(bodyA) !== "dynamic" || joints.room === 0) return;
  const anchor = bodies.position(bodyA, vector()), anchorB = bodies.position(bodyB, vector());
  const spring = { hertz: dice.between(1, 5), dampingRatio: fixed(0.7) };
  const drive = dice.pick([
    {},
    { spring },
    { limit: { lower: fx.ZERO, upper: fixed(2) } },
    { motor: { speed: fx.ZERO, maxForce: fixed(5) } },
  ]);
  const breakForce = dice.chance(4) ? dice.between(1, 200) : undefined;
  const common = { bodyA, bodyB, collide: dice.chance(2), breakForce };
  joints.create(dice.pick<JointDefinition>([
    { type: "distance", ...common, anchorA: anchor, anchorB, length: fixed(2), ...drive },
    { type: "revolute", ...common, anchor, ...drive },
    { type: "prismatic", ...common, anchor, axis: vector(1, 2), ...drive },
    { type: "wheel", ...common, anchor: anchorB, axis: vector(0, 1), spring, ...drive },
    { type: "weld", ...common, anchor, spring: dice.chance(2) ? spring : undefined },
  ]));
}

function hasLimit({ joints }: Physics, joint: JointId): boolean {
  return !["weld", "drag"].includes(joints.describe(joint).type);
}
