import type { Fixed } from "../math/fixed.ts";
import type { Vec2 } from "../math/numbers.ts";
import { atan2 } from "../math/trig.ts";
import type { Vector } from "../math/vector.ts";
import { type Contact, listContacts, listShapes } from "./body_lists.ts";
import type { BodyDefinition, BodyId, BodyType, ShapeId } from "./definitions.ts";
import * as edits from "./editing/body_edits.ts";
import { FORCE, IMPULSE, type Push, pushAngular, pushLinear } from "./editing/forces.ts";
import { checkDynamicShapes } from "./editing/shape_edits.ts";
import { BODY_FORM } from "./forms.ts";
import type { VectorOf } from "./fractions.ts";
import { wake } from "./solver/wake.ts";
import {
  checkAngularVelocity,
  checkDamping,
  checkGravityScale,
  checkType,
} from "./storage/body_rows.ts";
import { SPEED_CAP, WORLD_EDGE } from "./storage/limits.ts";
import { round, UNIT } from "./storage/numbers.ts";
import { unpack } from "./storage/packed_float.ts";
import type { Scene } from "./storage/scene.ts";
import { firstShape } from "./storage/shape_rows.ts";
import { BODY, BODY_IS, NONE } from "./storage/tables.ts";
import { centerX, centerY, worldX, worldY } from "./storage/transform.ts";
import { checkBoolean, checkFixed, checkUser, checkVector } from "./storage/validation.ts";
import type { Units } from "./units.ts";

/**
 * A world's bodies. A method that is given a stale handle throws, unless it says otherwise. A getter
 * writes to `out` if it is given one, and then makes no garbage.
 */
export class Bodies<in out N extends number = Fixed> {
  readonly #scene: Scene;
  readonly #units: Units<N>;
  readonly #words: Int32Array;

  /** @ignore */
  constructor(scene: Scene, units: Units<N>) {
    this.#scene = scene;
    this.#units = units;
    this.#words = scene.words;
  }

  /** How many bodies exist now, static and sleeping ones included. */
  get count(): number {
    return this.#scene.bodies.live;
  }

  /** Whether the tables have room for this body and its shapes. */
  hasRoomFor(definition: BodyDefinition<N>): boolean {
    const body = this.#units.definition("hasRoomFor: ", definition, BODY_FORM);
    return edits.hasRoomFor(this.#scene, body);
  }

  /** Makes a body. If it breaks a limit or does not fit, throws and leaves the world as it was. */
  create(definition: BodyDefinition<N>): BodyId {
    const body = this.#units.definition("bodies.create: ", definition, BODY_FORM);
    return this.#words[edits.createBody(this.#scene, body)] as BodyId;
  }

  /** Destroys a body with its shapes and joints. False if it was already gone. */
  destroy(body: BodyId): boolean {
    if (!this.exists(body)) return false;
    edits.destroyBody(this.#scene, this.#find(body));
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

  /**
   * Changes its type. It keeps its handle, shapes, joints and settings, and its velocity unless it
   * becomes static. Throws if it is to be dynamic, and has a shape that a dynamic body cannot.
   */
  setType(body: BodyId, type: BodyType): void {
    const row = this.#find(body), bits = checkType(type);
    if (bits === BODY_IS.DYNAMIC) checkDynamicShapes(this.#scene, row);
    edits.setType(this.#scene, row, bits);
  }

  /** Whether it is switched on. */
  isEnabled(body: BodyId): boolean {
    return !this.#is(body, BODY_IS.DISABLED);
  }

  /**
   * Switches it on or off. While off it stays where it is and keeps its velocity for later, nothing
   * meets it or pushes it, no query sees it, and its joints are idle.
   */
  setEnabled(body: BodyId, enabled: boolean): void {
    edits.setEnabled(this.#scene, this.#find(body), checkBoolean("A body's enabled", enabled));
  }

  /** The integer that the game gave it, such as its row's handle. 0 if it gave none. */
  user(body: BodyId): number {
    return this.#read(body, BODY.USER);
  }

  /** Changes the integer that events and queries report for it. Throws unless it fits 32 bits. */
  setUser(body: BodyId, user: number): void {
    const word = checkUser(this.#units.integer("setUser: user", user));
    this.#words[this.#scene.bodies.edit(body) + BODY.USER] = word;
  }

  /** Its newest shape, which for most bodies is the only one. 0 if it has none. */
  shape(body: BodyId): ShapeId {
    const shape = firstShape(this.#scene, this.#find(body));
    return (shape === NONE ? 0 : this.#words[shape]) as ShapeId;
  }

  /** Its shapes in the order in which it was given them, with each edge of a chain as one. */
  shapes(body: BodyId, out: ShapeId[] = []): ShapeId[] {
    return listShapes(this.#scene, this.#find(body), out);
  }

  /** What it touched at the end of the last step, whether or not that makes events. */
  contacts(body: BodyId, out: Contact<N>[] = []): Contact<N>[] {
    return listContacts(this.#scene, this.#units, this.#find(body), out);
  }

  /** Its mass in kilograms. 0 unless it is dynamic. */
  mass(body: BodyId): N {
    const inverse = this.#read(body, BODY.INVERSE_MASS);
    return this.#units.showAmount(inverse === 0 ? 0 : round(UNIT / unpack(inverse)));
  }

  /** Where its origin is. */
  position(body: BodyId, out?: VectorOf<N>): VectorOf<N> {
    const words = this.#words, row = this.#find(body);
    return this.#units.showVector(words[row + BODY.X], words[row + BODY.Y], out);
  }

  /** Puts its origin at `position`, without passing through what lies between. */
  setPosition(body: BodyId, position: Readonly<VectorOf<N>>): void {
    const row = this.#find(body);
    const to = this.#units.vector("setPosition: position", position, WORLD_EDGE);
    checkVector("A body's position", to, WORLD_EDGE);
    edits.setPosition(this.#scene, row, to.x, to.y);
  }

  /** Its angle, from -π to π. */
  angle(body: BodyId): N {
    return this.#units.show(this.#angle(this.#find(body)));
  }

  /** Turns it about its origin to `angle`. */
  setAngle(body: BodyId, angle: N): void {
    const row = this.#find(body), to = this.#units.number("setAngle: angle", angle);
    // An angle that is read and written back would otherwise turn it by the rounding.
    if (checkFixed("A body's angle", to) === this.#angle(row)) return;
    edits.setAngle(this.#scene, row, to);
  }

  /** Where `point`, given in the body's local space, lies in the world. */
  worldPoint(body: BodyId, point: Readonly<VectorOf<N>>, out?: VectorOf<N>): VectorOf<N> {
    const words = this.#words, row = this.#find(body);
    const { x, y } = this.#units.vector("worldPoint: point", point, WORLD_EDGE);
    return this.#units.showVector(worldX(words, row, x, y), worldY(words, row, x, y), out);
  }

  /** The velocity of its centre of mass. */
  velocity(body: BodyId, out?: VectorOf<N>): VectorOf<N> {
    const words = this.#words, row = this.#find(body);
    return this.#units.showVector(words[row + BODY.VELOCITY_X], words[row + BODY.VELOCITY_Y], out);
  }

  /** Sets its velocity, up to 512 m/s along each axis. A static body ignores this. */
  setVelocity(body: BodyId, velocity: Readonly<VectorOf<N>>): void {
    const row = this.#find(body);
    const to = this.#units.vector("setVelocity: velocity", velocity, SPEED_CAP);
    checkVector("A body's velocity", to, SPEED_CAP);
    edits.setSpeed(this.#scene, row, BODY.VELOCITY_X, to.x);
    edits.setSpeed(this.#scene, row, BODY.VELOCITY_Y, to.y);
  }

  /** How fast it turns anticlockwise, in rad/s. */
  angularVelocity(body: BodyId): N {
    return this.#units.show(this.#read(body, BODY.ANGULAR_VELOCITY));
  }

  /** Sets how fast it turns, in rad/s anticlockwise. A static or locked body ignores this. */
  setAngularVelocity(body: BodyId, spin: N): void {
    const row = this.#find(body), to = this.#units.number("setAngularVelocity: spin", spin);
    edits.setSpeed(this.#scene, row, BODY.ANGULAR_VELOCITY, checkAngularVelocity(to));
  }

  /** How much of gravity it feels while it is dynamic. */
  gravityScale(body: BodyId): N {
    return this.#units.show(this.#read(body, BODY.GRAVITY_SCALE));
  }

  /** Changes that, within ±100. */
  setGravityScale(body: BodyId, scale: N): void {
    const to = this.#units.number("setGravityScale: scale", scale);
    this.#set(body, BODY.GRAVITY_SCALE, checkGravityScale(to));
  }

  /** The rate at which its velocity decays while it is dynamic, in 1/s. */
  linearDamping(body: BodyId): N {
    return this.#units.show(this.#read(body, BODY.LINEAR_DAMPING));
  }

  /** Changes that, from 0 to 1,000. */
  setLinearDamping(body: BodyId, damping: N): void {
    const to = this.#units.number("setLinearDamping: damping", damping);
    this.#set(body, BODY.LINEAR_DAMPING, checkDamping("A body's linearDamping", to));
  }

  /** The rate at which its spin decays while it is dynamic, in 1/s. */
  angularDamping(body: BodyId): N {
    return this.#units.show(this.#read(body, BODY.ANGULAR_DAMPING));
  }

  /** Changes that, from 0 to 1,000. */
  setAngularDamping(body: BodyId, damping: N): void {
    const to = this.#units.number("setAngularDamping: damping", damping);
    this.#set(body, BODY.ANGULAR_DAMPING, checkDamping("A body's angularDamping", to));
  }

  /** Whether it never turns. */
  isRotationLocked(body: BodyId): boolean {
    return this.#is(body, BODY_IS.FIXED_ROTATION);
  }

  /** Stops it turning, at the angle that it has, or lets it turn again. */
  setRotationLocked(body: BodyId, locked: boolean): void {
    this.#setFlag(body, BODY_IS.FIXED_ROTATION, checkBoolean("A body's rotation lock", locked));
  }

  /** Whether it is kept from passing through moving bodies while it is dynamic. */
  isBullet(body: BodyId): boolean {
    return this.#is(body, BODY_IS.BULLET);
  }

  /** Makes it a bullet, or an ordinary body. */
  setBullet(body: BodyId, bullet: boolean): void {
    this.#setFlag(body, BODY_IS.BULLET, checkBoolean("A body's bullet", bullet));
  }

  /** Whether it may fall asleep. */
  canSleep(body: BodyId): boolean {
    return !this.#is(body, BODY_IS.NEVER_SLEEPS);
  }

  /** Lets it fall asleep, or keeps it awake. */
  setCanSleep(body: BodyId, canSleep: boolean): void {
    this.#setFlag(body, BODY_IS.NEVER_SLEEPS, !checkBoolean("A body's canSleep", canSleep));
  }

  /** Strikes a dynamic body with an impulse in N·s, at a point in the world or at its centre. */
  applyImpulse(body: BodyId, impulse: Readonly<VectorOf<N>>, point?: Readonly<VectorOf<N>>): void {
    const units = this.#units, row = this.#find(body);
    const at = point === undefined ? point : units.vector("applyImpulse: point", point, WORLD_EDGE);
    this.#pushLinear(row, IMPULSE, units.amountVector("applyImpulse: impulse", impulse), at);
  }

  /** Pushes a dynamic body for the next tick with a force in N, at a point or at its centre. */
  applyForce(body: BodyId, force: Readonly<VectorOf<N>>, point?: Readonly<VectorOf<N>>): void {
    const units = this.#units, row = this.#find(body);
    const at = point === undefined ? point : units.vector("applyForce: point", point, WORLD_EDGE);
    this.#pushLinear(row, FORCE, units.amountVector("applyForce: force", force), at);
  }

  /** Spins a dynamic body with an angular impulse in N·m·s. */
  applyAngularImpulse(body: BodyId, impulse: N): void {
    const row = this.#find(body);
    const amount = this.#units.amount("applyAngularImpulse: impulse", impulse, "An impulse");
    pushAngular(this.#scene, row, IMPULSE, amount);
  }

  /** Applies a torque in N·m to a dynamic body for the next tick. */
  applyTorque(body: BodyId, torque: N): void {
    const row = this.#find(body);
    pushAngular(
      this.#scene,
      row,
      FORCE,
      this.#units.amount("applyTorque: torque", torque, "A torque"),
    );
  }

  /** Whether a step moves it. One that is static or switched off is never awake. */
  isAwake(body: BodyId): boolean {
    return this.#is(body, BODY_IS.AWAKE);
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

  #set(body: BodyId, field: number, value: number): void {
    edits.setDynamicSetting(this.#scene, this.#find(body), field, value);
  }

  #is(body: BodyId, flag: number): boolean {
    return (this.#read(body, BODY.FLAGS) & flag) !== 0;
  }

  #setFlag(body: BodyId, flag: number, on: boolean): void {
    edits.setFlag(this.#scene, this.#find(body), flag, on);
  }

  #angle(row: number): Fixed {
    const words = this.#words;
    return atan2(words[row + BODY.SIN] >> 1 as Fixed, words[row + BODY.COS] >> 1 as Fixed);
  }

  #pushLinear(row: number, push: Push, amount: Readonly<Vec2>, point?: Readonly<Vector>): void {
    const words = this.#words;
    if (point !== undefined) checkVector("The point of a force or impulse", point, WORLD_EDGE);
    const armX = point ? point.x - centerX(words, row) : 0;
    const armY = point ? point.y - centerY(words, row) : 0;
    pushLinear(this.#scene, row, push, amount.x, amount.y, armX, armY);
  }
}
