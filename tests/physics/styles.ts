// Two worlds, one in each style, that are given the same calls and must give the same answers.
import { assert, assertEquals } from "@std/assert";
import { createPhysics, fixed, moveCharacter } from "../../mod.ts";

/** The members that are never scaled. */
const WHOLE =
  /^(user[AB]?|category|mask|group|body[AB]?|shape[AB]?|ownShape|ignore|ground|wall|bodies|shapes|polygons|joints|contacts|events|tickRate)$/;
/** The calls whose arguments, or whose results, are fractions when they are bare numbers. */
const TAKES_FRACTIONS = /\.(set(?!User)|apply)|nearest/;
const GIVES_FRACTION =
  /\.(mass|angle|angularVelocity|gravityScale|\w+Damping|friction|restitution|density|surfaceSpeed|position|torque)$/;

/** A copy with `convert` applied to each fraction. */
export function mapFractions(value, convert, isFraction = false) {
  if (typeof value === "number") return isFraction ? convert(value) : value;
  if (Array.isArray(value)) return value.map((item) => mapFractions(item, convert));
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value);
  return Object.fromEntries(entries.map(([k, v]) => [k, mapFractions(v, convert, !WHOLE.test(k))]));
}

/** Makes a call by its name, as in `bodies.create`, `physics.step` or `shapes.iterator`. */
export function call(physics, name, ...args) {
  if (name === "moveCharacter") return moveCharacter(physics, ...args);
  const [part, key] = name.split("."), owner = part === "physics" ? physics : physics[part];
  if (key === "iterator") return [...owner];
  return typeof owner[key] === "function" ? owner[key](...args) : owner[key];
}

/** The name of everything that can be called or read. */
export function everyCall() {
  const physics = createPhysics(), names = ["moveCharacter"];
  for (const [part, owner] of [["physics", physics], ...Object.entries(physics)]) {
    if (typeof owner !== "object") continue;
    let prototype = Object.getPrototypeOf(owner);
    for (; prototype !== Object.prototype; prototype = Object.getPrototypeOf(prototype)) {
      const keys = Reflect.ownKeys(prototype).filter((key) => key !== "constructor");
      names.push(...keys.map((key) => `${part}.${key === Symbol.iterator ? "iterator" : key}`));
    }
  }
  return names.sort();
}

export class Twins {
  /** Each call so far, with its plain arguments. */
  calls = [];

  constructor(options) {
    this.plain = createPhysics({ ...options, numbers: "plain" });
    this.fixed = createPhysics(mapFractions(options, fixed));
  }

  /** Makes a call in both, checks that they agree to the bit, and gives the plain result. */
  do(name, ...args) {
    const inFixed = args.map((arg, i) =>
      mapFractions(arg, fixed, i > 0 && TAKES_FRACTIONS.test(name))
    );
    this.before?.(name, args);
    const result = call(this.plain, name, ...args), raw = call(this.fixed, name, ...inFixed);
    const expected = mapFractions(raw, (steps) => steps / 65536, GIVES_FRACTION.test(name));
    assertEquals(result, expected, name);
    JSON.stringify(result, (key, value) => {
      assert(!Object.is(value, -0), `${name} gives -0 as ${key}`);
      return value;
    });
    assertEquals(this.plain.hash(), this.fixed.hash(), `the hash after ${name}`);
    this.calls.push(name);
    return result;
  }
}

/** Makes every call with every member, with values drawn by `between(low, high)`. */
export function tour(twins, between, ticks) {
  const act = (name, ...args) => twins.do(name, ...args);
  const near = (x, y, reach = 0.2) => ({
    x: x + between(-reach, reach),
    y: y + between(-reach, reach),
  });
  const size = () => between(0.3, 0.6), some = () => between(0.1, 0.9);
  const surface = () => ({
    ...{
      density: between(0.5, 3),
      friction: some(),
      restitution: some() / 2,
      surfaceSpeed: some(),
    },
    ...{ category: 3, mask: ~4, group: 0, user: 70_000 },
    ...{ enabled: true, sensor: false, events: true, oneWay: false },
  });
  const solids = () => [
    { type: "circle", radius: size(), center: near(0, 0) },
    { type: "box", width: size(), height: size(), center: near(0, 0), angle: some() },
    { type: "capsule", from: near(-0.3, 0), to: near(0.3, 0), radius: size() },
    { type: "polygon", points: [near(-0.6, 0), near(0.6, 0), near(0, 1)], radius: size() / 4 },
  ];

  const ground = act("bodies.create", {
    type: "static",
    shapes: [
      { type: "chain", points: [near(-40, 0), near(0, 0), near(40, 0)], loop: false, ...surface() },
      { type: "segment", from: near(-20, 0), to: near(-20, 9) },
    ],
  });
  const bodies = [...solids(), ...solids()].map((shape, i) => {
    const definition = {
      ...{ type: "dynamic", position: near(3 * i - 12, 1.5), angle: between(-9, 9) },
      ...{ velocity: near(0, -8, 2), angularVelocity: some(), gravityScale: 1 + some() },
      ...{ linearDamping: some(), angularDamping: some(), user: i, enabled: true },
      ...{
        lockRotation: false,
        bullet: i === 1,
        canSleep: true,
        shapes: [{ ...shape, ...surface() }],
      },
    };
    assert(act("bodies.hasRoomFor", definition));
    return act("bodies.create", definition);
  });
  const spring = () => ({ hertz: between(1, 5), dampingRatio: some() });
  const drive = (lower) => ({
    limit: { lower, upper: 1 + some() },
    motor: { speed: some(), maxForce: between(1, 50) },
    spring: spring(),
  });
  const joints = [
    (at) => ({
      type: "distance",
      anchorA: at,
      anchorB: near(at.x, 2),
      length: some(),
      ...drive(0),
    }),
    (anchor) => ({ type: "revolute", anchor, ...drive(-some()) }),
    (anchor) => ({ type: "prismatic", anchor, axis: near(0, 1), ...drive(-some()) }),
    (anchor) => ({ type: "weld", anchor, spring: spring() }),
    (anchor) => ({ type: "wheel", anchor, axis: near(0, 1), ...drive(-some()) }),
    (anchor) => ({ type: "drag", anchor, target: near(3, 2), spring: spring(), maxForce: 40.5 }),
  ].map((make, i) => {
    const ends = { bodyA: ground, bodyB: bodies[i], collide: true };
    const strength = { breakForce: between(9e3, 2e4), breakTorque: between(9e3, 2e4) };
    return act("joints.create", { ...make(near(3 * i - 12, 1.5)), ...ends, ...strength });
  });
  const hero = act("bodies.create", {
    type: "kinematic",
    position: near(11, 1),
    shapes: [solids()[0]],
  });
  const walk = {
    maxSlope: 0.5 + some(),
    stepHeight: some(),
    mass: 70.3,
    pushForce: 200.7,
    mask: 3,
  };

  const body = bodies[7], shape = act("shapes.add", body, { ...solids()[2], ...surface() });
  const settings = {
    bodies: [body, {
      ...{
        type: "dynamic",
        user: -5,
        position: near(9, 1.5),
        angle: some(),
        velocity: near(0, -9),
      },
      ...{ angularVelocity: some(), gravityScale: some(), linearDamping: some() },
      ...{ angularDamping: some(), isEnabled: true, isRotationLocked: false, isBullet: true },
      canSleep: false,
    }],
    shapes: [shape, {
      ...{ friction: some(), restitution: some(), density: some(), surfaceSpeed: some() },
      ...{ isEnabled: true, filter: { category: 1, mask: 7, group: 9 } },
    }],
  };
  for (const [part, [id, values]] of Object.entries(settings)) {
    for (const [getter, value] of Object.entries(values)) {
      const setter = getter.replace(/^(?:is)?(.)/, (_, first) => `set${first.toUpperCase()}`);
      act(`${part}.${setter}`, id, value);
      const hash = act("physics.hash");
      act(`${part}.${setter}`, id, act(`${part}.${getter}`, id));
      assertEquals(act("physics.hash"), hash, `${getter}, written back`);
    }
  }
  act("shapes.setGeometry", shape, solids()[3]);
  act("joints.setMotor", joints[1], some(), between(1, 9));
  act("joints.setLimit", joints[2], -some(), some());
  act("joints.setRest", joints[3], some());
  act("joints.setTarget", joints[5], near(3, 2));
  act("bodies.applyImpulse", body, near(0, -1), near(9, 1.5));
  act("bodies.applyForce", body, near(0, -1), near(9, 1.5));
  act("bodies.applyAngularImpulse", body, some() / 9);
  act("bodies.applyTorque", body, some());

  const found = { events: 0, contacts: 0 };
  for (let tick = 0; tick < ticks; tick++) {
    const options = { ...walk, dropThrough: false, topDown: false };
    if (tick === 0 || !twins.before) act("moveCharacter", hero, near(-3, -6), options);
    act("physics.step");
    if (act("events.iterator").length > 0 && found.events++ === 0) act("events.at", 0);
    found.contacts += act("bodies.contacts", body).length;
  }
  assert(found.events > 0 && found.contacts > 0, "nothing met");
  act("joints.setStrength", joints[1], 0.001 * some(), 0.001 * some());
  act("physics.step");
  assertEquals(act("joints.broken"), [joints[1]]);
  act("joints.broken", []);

  const filter = { mask: 3, ignore: hero, sensors: true }, above = near(9, 9), down = near(0, -20);
  const query = { shape: solids()[1], position: above, angle: some(), ...filter };
  const inside = act("bodies.worldPoint", body, near(0, 0.4, 0.01));
  assert(act("physics.castRay", above, down, filter));
  assert(act("physics.castRayAll", above, down, filter).length > 0);
  assert(act("physics.castRayAll", above, down, [], filter) > 0);
  assert(act("physics.castShape", query, down));
  assert(act("physics.overlap", { ...query, position: inside }, []) > 0);
  assert(act("physics.overlapPoint", inside, [], filter) > 0);
  assert(act("physics.nearest", above, 20 + some(), filter));

  const readers = {
    bodies: [body, "exists shape shapes mass isAwake wake count iterator"],
    joints: [
      joints[0],
      "exists position force torque isBroken describe count room iterator destroy",
    ],
    shapes: [shape, "exists body user describe count room iterator destroy"],
    events: [0, "count overflowed"],
    physics: [0, "overflowed"],
  };
  for (const [part, [id, names]] of Object.entries(readers)) {
    for (const name of names.split(" ")) act(`${part}.${name}`, id);
  }
  act("bodies.destroy", body);
}
