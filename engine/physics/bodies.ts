import type { Fixed } from "../math/fixed.ts";
import { atan2 } from "../math/trig.ts";
import { set, type Vector } from "../math/vector.ts";
import type { BodyDefinition, BodyId, BodyType, ShapeDefinition, ShapeId } from "./definitions.ts";
import { centerX, centerY, worldX, worldY } from "./storage/transform.ts";
import { detachJoints } from "./joints.ts";
import {
  checkFixed,
  checkUser,
  checkVector,
  MAX_POSITION,
  MAX_SPEED,
  ROUND_SPIN_CAP,
  SPEED_CAP,
  WORLD_EDGE,
} from "./storage/limits.ts";
import { updateMass } from "./solver/mass.ts";
import { clamp, Pose, Q30, toWord, UNIT, unpack, whole } from "./storage/numbers.ts";
import type { Scene } from "./storage/scene.ts";
import { attachShape, checkShape, detachShape, polygonRows, shapeRows } from "./shapes.ts";
import { disturb, wake } from "./solver/sleep.ts";
import { BODY, BODY_IS, MOVING, NONE, REARRANGED, SHAPE } from "./storage/tables.ts";

const NO_SHAPES: readonly ShapeDefinition[] = [];
const pose = new Pose();

/** A world's bodies. A method that is given a stale handle throws, unless it says otherwise. */
export class Bodies {
  readonly #scene: Scene;
  readonly #words: Int32Array;

  /** @ignore */
  constructor(scene: Scene) {
    this.#scene = scene;
    this.#words = scene.words;
  }

  /** How many there are. */
  get count(): number {
    return this.#scene.bodies.live;
  }

  /** Whether the tables have room for this body and its shapes. */
  hasRoomFor(definition: BodyDefinition): boolean {
    const { bodies, shapes, polygons } = this.#scene;
    return bodies.room > 0 && shapes.room >= total(definition, shapeRows) &&
      polygons.room >= total(definition, polygonRows);
  }

  /** Makes a body. If it breaks a limit or does not fit, throws and leaves the world as it was. */
  create(definition: BodyDefinition): BodyId {
    const scene = this.#scene, words = this.#words, shapes = definition.shapes ?? NO_SHAPES;
    const flags = checkBody(definition);
    for (let i = 0; i < shapes.length; i++) checkShape(shapes[i], flags);
    scene.bodies.require(1);
    scene.shapes.require(total(definition, shapeRows));
    scene.polygons.require(total(definition, polygonRows));
    const row = scene.bodies.add();
    writeBody(words, row, flags, definition);
    for (let i = 0; i < shapes.length; i++) attachShape(scene, row, shapes[i]);
    updateMass(scene, row);
    scene.stir(flags & BODY_IS.MOVABLE ? MOVING : REARRANGED);
    return words[row] as BodyId;
  }

  /** Destroys a body with its shapes and joints. False if it was already gone. */
  destroy(body: BodyId): boolean {
    if (!this.exists(body)) return false;
    const scene = this.#scene, row = this.#find(body);
    disturb(scene, row);
    detachJoints(scene, row);
    while (this.#words[row + BODY.FIRST_SHAPE] !== NONE) detachShape(scene, row + BODY.FIRST_SHAPE);
    scene.bodies.remove(row);
    return true;
  }

  /** Whether a handle is still good. */
  exists(body: BodyId): boolean {
    return this.#scene.bodies.has(body);
  }

  /** Whether it is static, kinematic or dynamic. */
  type(body: BodyId): BodyType {
    const flags = this.#read(body, BODY.FLAGS);
    return flags & BODY_IS.DYNAMIC ? "dynamic" : flags & BODY_IS.KINEMATIC ? "kinematic" : "static";
  }

  /** Its user word. */
  user(body: BodyId): number {
    return this.#read(body, BODY.USER);
  }

  /** Changes its user word. */
  setUser(body: BodyId, user: number): void {
    this.#words[this.#find(body) + BODY.USER] = checkUser(user);
  }

  /** Its newest shape, which for most bodies is the only one. 0 if it has none. */
  shape(body: BodyId): ShapeId {
    const index = this.#read(body, BODY.FIRST_SHAPE);
    return (index === NONE ? 0 : this.#words[this.#scene.shapes.at(index)]) as ShapeId;
  }

  /** Its mass in kilograms, up to the greatest fixed-point number. 0 unless it is dynamic. */
  mass(body: BodyId): Fixed {
    const inverse = this.#read(body, BODY.INVERSE_MASS);
    return (inverse === 0 ? 0 : toWord(UNIT / unpack(inverse))) as Fixed;
  }

  /** Writes where its origin is to `out`. */
  position(body: BodyId, out: Vector): Vector {
    const words = this.#words, row = this.#find(body);
    return set(out, words[row + BODY.X] as Fixed, words[row + BODY.Y] as Fixed);
  }

  /** Puts its origin at `position`, without passing through what lies between. */
  setPosition(body: BodyId, position: Readonly<Vector>): void {
    const row = this.#find(body);
    checkVector("A body's position", position, WORLD_EDGE);
    this.#words[row + BODY.X] = position.x;
    this.#words[row + BODY.Y] = position.y;
    bodyMoved(this.#scene, row);
  }

  /** Its angle, from -π to π. */
  angle(body: BodyId): Fixed {
    const words = this.#words, row = this.#find(body);
    return atan2(words[row + BODY.SIN] >> 1 as Fixed, words[row + BODY.COS] >> 1 as Fixed);
  }

  /** Turns it about its origin to `angle`. */
  setAngle(body: BodyId, angle: Fixed): void {
    const row = this.#find(body);
    writeAngle(this.#words, row, checkFixed("A body's angle", angle));
    bodyMoved(this.#scene, row);
  }

  /** Writes to `out` where `point`, given in the body's frame, lies in the world. */
  worldPoint(body: BodyId, point: Readonly<Vector>, out: Vector): Vector {
    const words = this.#words, row = this.#find(body), { x, y } = point;
    return set(out, worldX(words, row, x, y) as Fixed, worldY(words, row, x, y) as Fixed);
  }

  /** Writes the velocity of its centre of mass to `out`. */
  velocity(body: BodyId, out: Vector): Vector {
    const words = this.#words, row = this.#find(body);
    return set(out, words[row + BODY.VELOCITY_X] as Fixed, words[row + BODY.VELOCITY_Y] as Fixed);
  }

  /** Sets its velocity, up to 512 m/s along each axis. A static body ignores this. */
  setVelocity(body: BodyId, velocity: Readonly<Vector>): void {
    const row = this.#find(body);
    checkVector("A body's velocity", velocity, SPEED_CAP);
    if (!this.#rouse(row, BODY_IS.MOVABLE, velocity.x | velocity.y)) return;
    this.#words[row + BODY.VELOCITY_X] = velocity.x;
    this.#words[row + BODY.VELOCITY_Y] = velocity.y;
  }

  /** How fast it turns anticlockwise, in rad/s. */
  angularVelocity(body: BodyId): Fixed {
    return this.#read(body, BODY.SPIN) as Fixed;
  }

  /** Sets how fast it turns. A static or locked body ignores this. */
  setAngularVelocity(body: BodyId, spin: Fixed): void {
    const row = this.#find(body);
    checkSpin(spin);
    if (this.#words[row + BODY.FLAGS] & BODY_IS.LOCKED) return;
    if (this.#rouse(row, BODY_IS.MOVABLE, spin)) this.#words[row + BODY.SPIN] = spin;
  }

  /** Changes how much of gravity it feels. */
  setGravityScale(body: BodyId, scale: Fixed): void {
    const row = this.#find(body), at = row + BODY.GRAVITY_SCALE;
    if (checkGravityScale(scale) !== this.#words[at]) wake(this.#scene, row);
    this.#words[at] = scale;
  }

  /** Strikes a dynamic body with an impulse in N·s, at a point in the world or at its centre. */
  applyImpulse(body: BodyId, impulse: Readonly<Vector>, point?: Readonly<Vector>): void {
    this.#push(body, impulse, point, BODY.VELOCITY_X, SPEED_CAP);
  }

  /** Pushes a dynamic body for the next tick with a force in N, at a point or at its centre. */
  applyForce(body: BodyId, force: Readonly<Vector>, point?: Readonly<Vector>): void {
    this.#push(body, force, point, BODY.ACCELERATION_X, Q30);
  }

  /** Spins a dynamic body with an angular impulse in N·m·s. */
  applyAngularImpulse(body: BodyId, impulse: Fixed): void {
    this.#twist(body, impulse, BODY.SPIN, ROUND_SPIN_CAP);
  }

  /** Twists a dynamic body for the next tick with a torque in N·m. */
  applyTorque(body: BodyId, torque: Fixed): void {
    this.#twist(body, torque, BODY.ACCELERATION_SPIN, Q30);
  }

  /** Whether a step moves it. A static body is never awake. */
  isAwake(body: BodyId): boolean {
    return (this.#read(body, BODY.FLAGS) & BODY_IS.AWAKE) !== 0;
  }

  /** Wakes it, with all that sleeps against it. Whatever moves or touches a body does so too. */
  wake(body: BodyId): void {
    wake(this.#scene, this.#find(body));
  }

  /** Every body, in a fixed order. */
  [Symbol.iterator](): Iterator<BodyId> {
    return this.#scene.bodies.handles() as Iterator<BodyId>;
  }

  #find(body: BodyId): number {
    return this.#scene.bodies.find(body);
  }

  #read(body: BodyId, field: number): number {
    return this.#words[this.#find(body) + field];
  }

  /** Whether a body is of one of these types. If so, any `amount` but 0 wakes it. */
  #rouse(row: number, types: number, amount: number): boolean {
    if ((this.#words[row + BODY.FLAGS] & types) === 0) return false;
    if (amount !== 0) wake(this.#scene, row);
    return true;
  }

  /** Adds push / mass and (r × push) / inertia to the x, y and angular words from `field`. */
  #push(
    body: BodyId,
    push: Readonly<Vector>,
    point: Readonly<Vector> | undefined,
    field: number,
    cap: number,
  ): void {
    const words = this.#words, row = this.#find(body), at = row + field;
    checkVector("A force or impulse", push);
    if (point !== undefined) checkVector("The point of a force or impulse", point, WORLD_EDGE);
    if (!this.#rouse(row, BODY_IS.DYNAMIC, push.x | push.y)) return;
    const inverseMass = unpack(words[row + BODY.INVERSE_MASS]);
    words[at] = clamp(whole(words[at] + push.x * inverseMass), -cap, cap);
    words[at + 1] = clamp(whole(words[at + 1] + push.y * inverseMass), -cap, cap);
    if (point === undefined) return;
    const moment = (point.x - centerX(words, row)) * push.y -
      (point.y - centerY(words, row)) * push.x;
    const turn = moment / UNIT * unpack(words[row + BODY.INVERSE_INERTIA]);
    words[at + 2] = clamp(whole(words[at + 2] + turn), -cap, cap);
  }

  #twist(body: BodyId, amount: Fixed, field: number, cap: number): void {
    const words = this.#words, row = this.#find(body);
    if (!this.#rouse(row, BODY_IS.DYNAMIC, checkFixed("A torque or impulse", amount))) return;
    const turn = amount * unpack(words[row + BODY.INVERSE_INERTIA]);
    words[row + field] = clamp(whole(words[row + field] + turn), -cap, cap);
  }
}

/** Does what must follow when the body at an address is put somewhere else between steps. */
function bodyMoved(scene: Scene, body: number): void {
  const { words, shapes } = scene;
  disturb(scene, body);
  for (let i = words[body + BODY.FIRST_SHAPE]; i !== NONE; i = words[shapes.at(i) + SHAPE.NEXT]) {
    scene.shapeChanged(i);
  }
}

function total(definition: BodyDefinition, rows: (shape: ShapeDefinition) => number): number {
  const shapes = definition.shapes ?? NO_SHAPES;
  let sum = 0;
  for (let i = 0; i < shapes.length; i++) sum += rows(shapes[i]);
  return sum;
}

/** Throws unless a definition is within the limits, and returns the body's flags. */
function checkBody(body: BodyDefinition): number {
  if (body.position !== undefined) checkVector("A body's position", body.position, MAX_POSITION);
  if (body.velocity !== undefined) checkVector("A body's velocity", body.velocity, MAX_SPEED);
  checkFixed("A body's angle", body.angle ?? 0);
  checkSpin(body.angularVelocity ?? 0);
  checkFixed("A body's linearDamping", body.linearDamping ?? 0, 0, 1000 * UNIT);
  checkFixed("A body's angularDamping", body.angularDamping ?? 0, 0, 1000 * UNIT);
  checkGravityScale(body.gravityScale ?? 0);
  checkUser(body.user);
  const type = body.type ?? "dynamic";
  if (type === "static") return 0;
  if (type !== "dynamic" && type !== "kinematic") {
    throw new TypeError(`A body's type is "${type}", but must be static, kinematic or dynamic.`);
  }
  return (type === "dynamic" ? BODY_IS.DYNAMIC : BODY_IS.KINEMATIC) | BODY_IS.AWAKE |
    (body.bullet && type === "dynamic" ? BODY_IS.BULLET : 0) |
    (body.lockRotation ? BODY_IS.LOCKED : 0) | (body.canSleep === false ? BODY_IS.SLEEPLESS : 0);
}

function checkSpin(spin: number): void {
  checkFixed("A body's angularVelocity", spin, -ROUND_SPIN_CAP, ROUND_SPIN_CAP);
}

function checkGravityScale(scale: number): number {
  return checkFixed("A body's gravityScale", scale, -100 * UNIT, 100 * UNIT);
}

function writeBody(words: Int32Array, row: number, flags: number, body: BodyDefinition): void {
  words[row + BODY.FLAGS] = flags;
  words[row + BODY.X] = body.position?.x ?? 0;
  words[row + BODY.Y] = body.position?.y ?? 0;
  writeAngle(words, row, body.angle ?? 0);
  words[row + BODY.FIRST_SHAPE] = NONE;
  words[row + BODY.USER] = body.user ?? 0;
  if ((flags & BODY_IS.MOVABLE) === 0) return;
  words[row + BODY.VELOCITY_X] = body.velocity?.x ?? 0;
  words[row + BODY.VELOCITY_Y] = body.velocity?.y ?? 0;
  words[row + BODY.SPIN] = body.lockRotation ? 0 : body.angularVelocity ?? 0;
  if ((flags & BODY_IS.DYNAMIC) === 0) return;
  words[row + BODY.GRAVITY_SCALE] = body.gravityScale ?? UNIT;
  words[row + BODY.LINEAR_DAMPING] = body.linearDamping ?? 0;
  words[row + BODY.ANGULAR_DAMPING] = body.angularDamping ?? 0;
}

function writeAngle(words: Int32Array, row: number, angle: number): void {
  pose.turnTo(angle);
  words[row + BODY.COS] = pose.cos * Q30;
  words[row + BODY.SIN] = pose.sin * Q30;
}
