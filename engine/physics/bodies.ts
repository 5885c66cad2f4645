import type { Fixed } from "../math/fixed.ts";
import { atan2 } from "../math/trig.ts";
import { set, type Vector } from "../math/vector.ts";
import type { BodyDefinition, BodyId, BodyType, ShapeDefinition, ShapeId } from "./definitions.ts";
import { detachJoints } from "./joints/joint_rows.ts";
import { updateMass } from "./solver/mass.ts";
import { wake, wakeAffected } from "./solver/wake.ts";
import {
  checkAngularVelocity,
  checkBody,
  checkGravityScale,
  writeAngle,
  writeBody,
} from "./storage/body_rows.ts";
import { CIRCLE_ANGULAR_SPEED_CAP, SPEED_CAP, WORLD_EDGE } from "./storage/limits.ts";
import { clamp, Q30, round, toWord, UNIT } from "./storage/numbers.ts";
import { unpack } from "./storage/packed_float.ts";
import type { Scene } from "./storage/scene.ts";
import {
  attachShape,
  checkShape,
  detachShape,
  polygonRows,
  shapeRows,
} from "./storage/shape_rows.ts";
import { ACTIVITY, BODY, BODY_IS, NONE } from "./storage/tables.ts";
import { centerX, centerY, worldX, worldY } from "./storage/transform.ts";
import { checkFixed, checkUser, checkVector } from "./storage/validation.ts";

const NO_SHAPES: readonly ShapeDefinition[] = [];
/** A world's bodies. A method that is given a stale handle throws, unless it says otherwise. */
export class Bodies {
  readonly #scene: Scene;
  readonly #words: Int32Array;

  /** @ignore */
  constructor(scene: Scene) {
    this.#scene = scene;
    this.#words = scene.words;
  }

  /** How many bodies exist now, static and sleeping ones included. */
  get count(): number {
    return this.#scene.bodies.live;
  }

  /** Whether the tables have room for this body and its shapes. */
  hasRoomFor(definition: BodyDefinition): boolean {
    const { bodies, shapes, polygons } = this.#scene;
    return bodies.room > 0 && shapes.room >= countRows(definition, shapeRows) &&
      polygons.room >= countRows(definition, polygonRows);
  }

  /** Makes a body. If it breaks a limit or does not fit, throws and leaves the world as it was. */
  create(definition: BodyDefinition): BodyId {
    const scene = this.#scene, words = this.#words, shapes = definition.shapes ?? NO_SHAPES;
    const flags = checkBody(definition);
    for (let i = 0; i < shapes.length; i++) checkShape(shapes[i], flags);
    scene.bodies.require(1);
    scene.shapes.require(countRows(definition, shapeRows));
    scene.polygons.require(countRows(definition, polygonRows));
    const row = scene.bodies.add();
    writeBody(words, row, flags, definition);
    for (let i = 0; i < shapes.length; i++) attachShape(scene, row, shapes[i]);
    updateMass(scene, row);
    scene.raiseActivity(flags & BODY_IS.MOVABLE ? ACTIVITY.AWAKE : ACTIVITY.STATIC_CHANGED);
    return words[row] as BodyId;
  }

  /** Destroys a body with its shapes and joints. False if it was already gone. */
  destroy(body: BodyId): boolean {
    if (!this.exists(body)) return false;
    const scene = this.#scene, row = this.#find(body);
    wakeAffected(scene, row);
    detachJoints(scene, row);
    while (this.#words[row + BODY.FIRST_SHAPE] !== NONE) detachShape(scene, row + BODY.FIRST_SHAPE);
    scene.bodies.remove(row);
    return true;
  }

  /** Whether the body has not been destroyed. It never throws, and is false for 0. */
  exists(body: BodyId): boolean {
    return this.#scene.bodies.has(body);
  }

  /** Whether it is static, kinematic or dynamic. */
  type(body: BodyId): BodyType {
    const flags = this.#read(body, BODY.FLAGS);
    return flags & BODY_IS.DYNAMIC ? "dynamic" : flags & BODY_IS.KINEMATIC ? "kinematic" : "static";
  }

  /** The integer that the game gave it, such as its row's handle. 0 if it gave none. */
  user(body: BodyId): number {
    return this.#read(body, BODY.USER);
  }

  /** Changes the integer that events and queries report for it. Throws unless it fits 32 bits. */
  setUser(body: BodyId, user: number): void {
    this.#words[this.#scene.bodies.edit(body) + BODY.USER] = checkUser(user);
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
    this.#scene.bodies.touch(row);
    wakeAffected(this.#scene, row);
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
    this.#scene.bodies.touch(row);
    wakeAffected(this.#scene, row);
  }

  /** Writes to `out` where `point`, given in the body's local space, lies in the world. */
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
    if (!this.#wakeIfType(row, BODY_IS.MOVABLE, velocity.x | velocity.y)) return;
    this.#words[row + BODY.VELOCITY_X] = velocity.x;
    this.#words[row + BODY.VELOCITY_Y] = velocity.y;
  }

  /** How fast it turns anticlockwise, in rad/s. */
  angularVelocity(body: BodyId): Fixed {
    return this.#read(body, BODY.ANGULAR_VELOCITY) as Fixed;
  }

  /** Sets how fast it turns, in rad/s anticlockwise. A static or locked body ignores this. */
  setAngularVelocity(body: BodyId, spin: Fixed): void {
    const row = this.#find(body);
    checkAngularVelocity(spin);
    if (this.#words[row + BODY.FLAGS] & BODY_IS.FIXED_ROTATION) return;
    if (this.#wakeIfType(row, BODY_IS.MOVABLE, spin)) {
      this.#words[row + BODY.ANGULAR_VELOCITY] = spin;
    }
  }

  /** Changes how much of gravity it feels, within ±100, and wakes it if that is a change. */
  setGravityScale(body: BodyId, scale: Fixed): void {
    const row = this.#find(body), at = row + BODY.GRAVITY_SCALE;
    if (checkGravityScale(scale) !== this.#words[at]) wake(this.#scene, row);
    this.#scene.bodies.touch(row);
    this.#words[at] = scale;
  }

  /** Strikes a dynamic body with an impulse in N·s, at a point in the world or at its centre. */
  applyImpulse(body: BodyId, impulse: Readonly<Vector>, point?: Readonly<Vector>): void {
    this.#applyLinear(body, impulse, point, BODY.VELOCITY_X, SPEED_CAP);
  }

  /** Pushes a dynamic body for the next tick with a force in N, at a point or at its centre. */
  applyForce(body: BodyId, force: Readonly<Vector>, point?: Readonly<Vector>): void {
    this.#applyLinear(body, force, point, BODY.ACCELERATION_X, Q30);
  }

  /** Spins a dynamic body with an angular impulse in N·m·s. */
  applyAngularImpulse(body: BodyId, impulse: Fixed): void {
    this.#applyAngular(body, impulse, BODY.ANGULAR_VELOCITY, CIRCLE_ANGULAR_SPEED_CAP);
  }

  /** Applies a torque in N·m to a dynamic body for the next tick. */
  applyTorque(body: BodyId, torque: Fixed): void {
    this.#applyAngular(body, torque, BODY.ANGULAR_ACCELERATION, Q30);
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
  #wakeIfType(row: number, types: number, amount: number): boolean {
    if ((this.#words[row + BODY.FLAGS] & types) === 0) return false;
    this.#scene.bodies.touch(row);
    if (amount !== 0) wake(this.#scene, row);
    return true;
  }

  /** Adds push / mass and (r × push) / inertia to the x, y and angular words from `field`. */
  #applyLinear(
    body: BodyId,
    amount: Readonly<Vector>,
    point: Readonly<Vector> | undefined,
    field: number,
    cap: number,
  ): void {
    const words = this.#words, row = this.#find(body), at = row + field;
    checkVector("A force or impulse", amount);
    if (point !== undefined) checkVector("The point of a force or impulse", point, WORLD_EDGE);
    if (!this.#wakeIfType(row, BODY_IS.DYNAMIC, amount.x | amount.y)) return;
    const inverseMass = unpack(words[row + BODY.INVERSE_MASS]);
    words[at] = clamp(round(words[at] + amount.x * inverseMass), -cap, cap);
    words[at + 1] = clamp(round(words[at + 1] + amount.y * inverseMass), -cap, cap);
    if (point === undefined) return;
    const torque = (point.x - centerX(words, row)) * amount.y -
      (point.y - centerY(words, row)) * amount.x;
    const angular = torque / UNIT * unpack(words[row + BODY.INVERSE_INERTIA]);
    words[at + 2] = clamp(round(words[at + 2] + angular), -cap, cap);
  }

  #applyAngular(body: BodyId, amount: Fixed, field: number, cap: number): void {
    const words = this.#words, row = this.#find(body);
    if (!this.#wakeIfType(row, BODY_IS.DYNAMIC, checkFixed("A torque or impulse", amount))) return;
    const angular = amount * unpack(words[row + BODY.INVERSE_INERTIA]);
    words[row + field] = clamp(round(words[row + field] + angular), -cap, cap);
  }
}

function countRows(definition: BodyDefinition, rows: (shape: ShapeDefinition) => number): number {
  const shapes = definition.shapes ?? NO_SHAPES;
  let sum = 0;
  for (let i = 0; i < shapes.length; i++) sum += rows(shapes[i]);
  return sum;
}
