import type { Fixed } from "../math/fixed.ts";
import type { BodyId, JointId } from "./definitions.ts";
import { JOINT_FORM } from "./forms.ts";
import type { VectorOf } from "./fractions.ts";
import type { JointDefinition } from "./joint_definitions.ts";
import {
  addJoint,
  removeJoint,
  wakeBoth,
  writeLimit,
  writeMotor,
  writeStrength,
} from "./joints/joint_rows.ts";
import { KIND_NAMES, KINDS } from "./joints/kinds.ts";
import { COORDINATE, JointPose, wrappedAngle } from "./joints/pose.ts";
import { MAX_POSITION, WORLD_EDGE } from "./storage/limits.ts";
import { toWord } from "./storage/numbers.ts";
import type { Scene } from "./storage/scene.ts";
import { BODY, BODY_IS, HEADER, JOINT, JOINT_IS } from "./storage/tables.ts";
import { localX, localY, worldX, worldY } from "./storage/transform.ts";
import { checkFixed, checkVector } from "./storage/validation.ts";
import type { Units } from "./units.ts";

/** A joint as a drawing needs it. */
export interface JointDescription<N extends number = Fixed> {
  /** The `type` of the definition that made it. */
  type: JointDefinition["type"];
  /** The body that its position is measured from. */
  bodyA: BodyId;
  /** The body that moves against `bodyA`. */
  bodyB: BodyId;
  /** Where it holds `bodyA`, in the world. */
  anchorA: VectorOf<N>;
  /** Where it holds `bodyB`, in the world. */
  anchorB: VectorOf<N>;
}

const pose = new JointPose();

/** A world's joints. A method that is given a stale handle throws, unless it says otherwise. */
export class Joints<in out N extends number = Fixed> {
  readonly #scene: Scene;
  readonly #units: Units<N>;

  /** @ignore */
  constructor(scene: Scene, units: Units<N>) {
    this.#scene = scene;
    this.#units = units;
  }

  /** How many joints exist now. Destroying a body takes its joints with it. */
  get count(): number {
    return this.#scene.joints.live;
  }

  /** How many more fit before `create` throws. */
  get room(): number {
    return this.#scene.joints.room;
  }

  /** Makes a joint. If it breaks a limit or does not fit, throws and leaves the world as it was. */
  create(definition: JointDefinition<N>): JointId {
    const scene = this.#scene, { words, bodies } = scene;
    const joint = this.#units.definition("joints.create: ", definition, JOINT_FORM);
    const a = bodies.find(joint.bodyA), b = bodies.find(joint.bodyB);
    if (a === b || ((words[a + BODY.FLAGS] | words[b + BODY.FLAGS]) & BODY_IS.DYNAMIC) === 0) {
      throw new TypeError("A joint needs two different bodies, of which at least one is dynamic.");
    }
    return words[addJoint(scene, a, b, joint)] as JointId;
  }

  /** Destroys a joint. False if it was already gone, as it is once either body is. */
  destroy(joint: JointId): boolean {
    if (!this.exists(joint)) return false;
    removeJoint(this.#scene, this.#scene.joints.find(joint));
    return true;
  }

  /** Whether neither the joint nor one of its bodies has been destroyed. It never throws. */
  exists(joint: JointId): boolean {
    return this.#scene.joints.has(joint);
  }

  /** Its length, its angle from -π to π, or its travel. */
  position(joint: JointId): N {
    const scene = this.#scene, row = scene.joints.find(joint);
    const { coordinate } = KINDS[scene.words[row + JOINT.FLAGS] & JOINT_IS.KIND];
    if (coordinate === COORDINATE.ANGLE) return this.#units.show(wrappedAngle(scene, row));
    pose.load(scene, row);
    const { dx, dy, axisX, axisY } = pose;
    return this.#units.show(toWord(
      coordinate === COORDINATE.LENGTH ? Math.sqrt(dx * dx + dy * dy) : dx * axisX + dy * axisY,
    ));
  }

  /** The force that it put on `bodyB` over its last step, in newtons. `bodyA` had the opposite. */
  force(joint: JointId, out?: VectorOf<N>): VectorOf<N> {
    const { words, joints } = this.#scene, row = joints.find(joint);
    return this.#units.showVector(words[row + JOINT.FORCE_X], words[row + JOINT.FORCE_Y], out);
  }

  /** The torque that it put on `bodyB` about the anchor over its last step, in newton-metres. */
  torque(joint: JointId): N {
    return this.#units.show(this.#read(joint, JOINT.TORQUE));
  }

  /** Changes its `breakForce` and `breakTorque`. One that is left out is no longer a bound. */
  setStrength(joint: JointId, breakForce?: N, breakTorque?: N): void {
    const scene = this.#scene, words = scene.words, row = scene.joints.find(joint);
    const force = this.#units.bound("setStrength: breakForce", breakForce);
    const torque = this.#units.bound("setStrength: breakTorque", breakTorque);
    if (
      words[row + JOINT.BREAK_FORCE] === (force ?? 0) &&
      words[row + JOINT.BREAK_TORQUE] === (torque ?? 0)
    ) return;
    writeStrength(words, row, force, torque);
    wakeBoth(scene, row);
  }

  /** Whether it broke in the last tick. It then holds nothing, and the next step destroys it. */
  isBroken(joint: JointId): boolean {
    return (this.#read(joint, JOINT.FLAGS) & JOINT_IS.BROKEN) !== 0;
  }

  /** The joints that broke in the last tick. */
  broken(): JointId[];
  /** Writes them to the start of `out` instead, and returns how many. */
  broken(out: JointId[]): number;
  broken(out?: JointId[]): JointId[] | number {
    const { words, joints, layout } = this.#scene, list = out ?? [];
    const rows = words[layout.header.base + HEADER.BROKEN_JOINTS] === 0 ? 0 : joints.length;
    let count = 0;
    for (let i = 0; i < rows; i++) {
      const row = joints.at(i);
      if (words[row + JOINT.FLAGS] & JOINT_IS.BROKEN) list[count++] = words[row] as JointId;
    }
    return out ? this.#units.endList(out, count) : list;
  }

  /** Moves the target of a drag joint to a point in the world. Throws for any other kind. */
  setTarget(joint: JointId, target: Readonly<VectorOf<N>>): void {
    const scene = this.#scene, words = scene.words, row = scene.joints.find(joint);
    const type = KIND_NAMES[words[row + JOINT.FLAGS] & JOINT_IS.KIND];
    if (type !== "drag") {
      throw new TypeError(`Only a drag joint has a target, and this is a ${type} joint.`);
    }
    const to = this.#units.vector("setTarget: target", target, WORLD_EDGE);
    checkVector("A drag joint's target", to, WORLD_EDGE);
    const a = scene.bodies.at(words[row + JOINT.BODY_A]);
    const x = localX(words, a, to.x, to.y), y = localY(words, a, to.x, to.y);
    if (words[row + JOINT.ANCHOR_A_X] === x && words[row + JOINT.ANCHOR_A_Y] === y) return;
    words[row + JOINT.ANCHOR_A_X] = x;
    words[row + JOINT.ANCHOR_A_Y] = y;
    wakeBoth(scene, row);
  }

  /** Starts or changes its motor. A `maxForce` of 0 lets it run free. A rigid joint stays rigid. */
  setMotor(joint: JointId, speed: N, maxForce: N): void {
    const scene = this.#scene, words = scene.words, row = scene.joints.find(joint);
    const to = this.#units.number("setMotor: speed", speed);
    const force = this.#units.number("setMotor: maxForce", maxForce, 0);
    if (words[row + JOINT.MOTOR_SPEED] === to && words[row + JOINT.MOTOR_FORCE] === force) return;
    writeMotor(words, row, to, force);
    wakeBoth(scene, row);
  }

  /** Starts or changes its limit, and wakes its bodies. Throws if `upper` is under `lower`. */
  setLimit(joint: JointId, lower: N, upper: N): void {
    const row = this.#scene.joints.find(joint);
    const from = this.#units.number("setLimit: lower", lower);
    writeLimit(this.#scene.words, row, from, this.#units.number("setLimit: upper", upper));
    wakeBoth(this.#scene, row);
  }

  /** Changes the position that its spring pulls toward, or that a rod or a weld holds. */
  setRest(joint: JointId, position: N): void {
    const scene = this.#scene, row = scene.joints.find(joint);
    scene.words[row + JOINT.REST] = checkFixed(
      "A joint's rest",
      this.#units.number("setRest: position", position),
      -MAX_POSITION,
      MAX_POSITION,
    );
    wakeBoth(scene, row);
  }

  /** Its bodies and anchors, in a new object, for a drawing. */
  describe(joint: JointId): JointDescription<N> {
    const { words, bodies, joints } = this.#scene, row = joints.find(joint);
    const a = bodies.at(words[row + JOINT.BODY_A]), b = bodies.at(words[row + JOINT.BODY_B]);
    const anchor = (body: number, at: number): VectorOf<N> =>
      this.#units.showVector(
        worldX(words, body, words[at], words[at + 1]),
        worldY(words, body, words[at], words[at + 1]),
      );
    return {
      type: KIND_NAMES[words[row + JOINT.FLAGS] & JOINT_IS.KIND],
      bodyA: words[a] as BodyId,
      bodyB: words[b] as BodyId,
      anchorA: anchor(a, row + JOINT.ANCHOR_A_X),
      anchorB: anchor(b, row + JOINT.ANCHOR_B_X),
    };
  }

  /** Every joint, in a fixed order. */
  [Symbol.iterator](): Iterator<JointId> {
    return this.#scene.joints.handles() as Iterator<JointId>;
  }

  #read(joint: JointId, field: number): number {
    return this.#scene.words[this.#scene.joints.find(joint) + field];
  }
}
