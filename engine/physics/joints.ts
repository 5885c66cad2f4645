import type { Fixed } from "../math/fixed.ts";
import type { Vector } from "../math/vector.ts";
import type { BodyId, JointDefinition, JointDrive, JointId } from "./definitions.ts";
import { localX, localY, worldX, worldY } from "./storage/transform.ts";
import { checkFixed, MAX_POSITION, MAX_SPEED } from "./storage/limits.ts";
import { Q30, UNIT, whole } from "./storage/numbers.ts";
import type { Scene } from "./storage/scene.ts";
import { wake } from "./solver/sleep.ts";
import {
  BODY,
  BODY_IS,
  COLLIDING,
  DRIVEN,
  JOINT,
  JOINT_KIND,
  LIMITED,
  SPRUNG,
} from "./storage/tables.ts";
import { Coordinate, Frame } from "./joints/jacobian.ts";
import { KIND_NAMES, KINDS } from "./joints/kinds.ts";

/** A joint as a drawing needs it. */
export interface JointDescription {
  /** The kind of joint. */
  type: JointDefinition["type"];
  /** One body. */
  bodyA: BodyId;
  /** The other. */
  bodyB: BodyId;
  /** Where it holds `bodyA`, in the world. */
  anchorA: Vector;
  /** Where it holds `bodyB`, in the world. */
  anchorB: Vector;
}

/** A joint's row, filled and checked before any world is changed. */
const draft = new Int32Array(JOINT.STRIDE);
const frame = new Frame(), coordinate = new Coordinate();

/** A world's joints. A method that is given a stale handle throws, unless it says otherwise. */
export class Joints {
  readonly #scene: Scene;

  /** @ignore */
  constructor(scene: Scene) {
    this.#scene = scene;
  }

  /** How many there are. */
  get count(): number {
    return this.#scene.joints.live;
  }

  /** How many more fit. */
  get room(): number {
    return this.#scene.joints.room;
  }

  /** Makes a joint. If it breaks a limit or does not fit, throws and leaves the world as it was. */
  create(definition: JointDefinition): JointId {
    const scene = this.#scene, { words, bodies } = scene;
    const a = bodies.find(definition.bodyA), b = bodies.find(definition.bodyB);
    if (a === b || ((words[a + BODY.FLAGS] | words[b + BODY.FLAGS]) & BODY_IS.DYNAMIC) === 0) {
      throw new TypeError("A joint needs two different bodies, of which at least one is dynamic.");
    }
    draftJoint(definition);
    const row = scene.joints.add();
    for (let i: number = JOINT.FLAGS; i < JOINT.STRIDE; i++) words[row + i] = draft[i];
    words[row + JOINT.BODY_A] = bodies.indexAt(a);
    words[row + JOINT.BODY_B] = bodies.indexAt(b);
    fasten(words, row, a, b);
    wakeBoth(scene, row);
    return words[row] as JointId;
  }

  /** Destroys a joint. False if it was already gone, as it is once either body is. */
  destroy(joint: JointId): boolean {
    if (!this.exists(joint)) return false;
    removeJoint(this.#scene, this.#scene.joints.find(joint));
    return true;
  }

  /** Whether a handle is still good. */
  exists(joint: JointId): boolean {
    return this.#scene.joints.has(joint);
  }

  /** Its length, its angle from -π to π, or its travel. */
  position(joint: JointId): Fixed {
    const scene = this.#scene, row = scene.joints.find(joint);
    frame.load(scene, row);
    KINDS[scene.words[row + JOINT.FLAGS] & JOINT_KIND].free(frame, coordinate);
    return (coordinate.value | 0) as Fixed;
  }

  /** Starts or changes its motor. A `maxForce` of 0 lets it run free. A rigid joint stays rigid. */
  setMotor(joint: JointId, speed: Fixed, maxForce: Fixed): void {
    const scene = this.#scene, words = scene.words, row = scene.joints.find(joint);
    if (words[row + JOINT.MOTOR_SPEED] === speed && words[row + JOINT.MOTOR_FORCE] === maxForce) {
      return;
    }
    writeMotor(words, row, speed, maxForce);
    wakeBoth(scene, row);
  }

  /** Changes its limit. */
  setLimit(joint: JointId, lower: Fixed, upper: Fixed): void {
    const row = this.#scene.joints.find(joint);
    writeLimit(this.#scene.words, row, lower, upper);
    wakeBoth(this.#scene, row);
  }

  /** Changes the position that its spring pulls toward, or that a rod or a weld holds. */
  setRest(joint: JointId, position: Fixed): void {
    const scene = this.#scene, row = scene.joints.find(joint);
    scene.words[row + JOINT.REST] = checkFixed(
      "A joint's rest",
      position,
      -MAX_POSITION,
      MAX_POSITION,
    );
    wakeBoth(scene, row);
  }

  /** Its bodies and anchors, in a new object, for a drawing. */
  describe(joint: JointId): JointDescription {
    const { words, bodies, joints } = this.#scene, row = joints.find(joint);
    const a = bodies.at(words[row + JOINT.BODY_A]), b = bodies.at(words[row + JOINT.BODY_B]);
    const anchor = (body: number, at: number): Vector => ({
      x: worldX(words, body, words[at], words[at + 1]) as Fixed,
      y: worldY(words, body, words[at], words[at + 1]) as Fixed,
    });
    return {
      type: KIND_NAMES[words[row + JOINT.FLAGS] & JOINT_KIND],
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
}

/** Destroys the joints of the body at an address. */
export function detachJoints(scene: Scene, body: number): void {
  const { words, joints } = scene, index = scene.bodies.indexAt(body);
  for (let i = 0; i < joints.length; i++) {
    const row = joints.at(i);
    if (words[row + JOINT.HANDLE] === 0) continue;
    if (words[row + JOINT.BODY_A] === index || words[row + JOINT.BODY_B] === index) {
      removeJoint(scene, row);
    }
  }
}

function removeJoint(scene: Scene, row: number): void {
  wakeBoth(scene, row);
  scene.joints.remove(row);
}

function wakeBoth(scene: Scene, row: number): void {
  wake(scene, scene.bodies.at(scene.words[row + JOINT.BODY_A]));
  wake(scene, scene.bodies.at(scene.words[row + JOINT.BODY_B]));
}

function draftJoint(definition: JointDefinition): void {
  const kind = KIND_NAMES.indexOf(definition.type),
    { limit, motor, spring } = definition as JointDrive;
  if (kind < 0) {
    throw new TypeError(
      `A joint's type is "${definition.type}", but must be one of ${KIND_NAMES.join(", ")}.`,
    );
  }
  draft.fill(0);
  draft[JOINT.FLAGS] = kind | (definition.collide ? COLLIDING : 0);
  KINDS[kind].define(definition, draft);
  if (limit) writeLimit(draft, 0, limit.lower, limit.upper);
  if (motor) writeMotor(draft, 0, motor.speed, motor.maxForce);
  if (!spring) return;
  draft[JOINT.FLAGS] |= SPRUNG;
  draft[JOINT.HERTZ] = checkFixed("A spring's hertz", spring.hertz, UNIT / 128, 120 * UNIT);
  draft[JOINT.DAMPING_RATIO] = checkFixed(
    "A spring's dampingRatio",
    spring.dampingRatio ?? 0,
    0,
    100 * UNIT,
  );
}

function writeLimit(words: Int32Array, row: number, lower: number, upper: number): void {
  const range = KINDS[words[row + JOINT.FLAGS] & JOINT_KIND].range;
  checkFixed("A joint's lower limit", lower, range[0], range[1]);
  words[row + JOINT.UPPER] = checkFixed("A joint's upper limit", upper, lower, range[1]);
  words[row + JOINT.LOWER] = lower;
  words[row + JOINT.FLAGS] |= LIMITED;
}

function writeMotor(words: Int32Array, row: number, speed: number, maxForce: number): void {
  checkFixed("A motor's speed", speed, -MAX_SPEED, MAX_SPEED);
  words[row + JOINT.MOTOR_FORCE] = checkFixed("A motor's maxForce", maxForce, 0);
  words[row + JOINT.MOTOR_SPEED] = speed;
  words[row + JOINT.FLAGS] |= DRIVEN;
}

/** Takes a new joint's anchors and axis from the world's frame into its bodies' frames. */
function fasten(words: Int32Array, row: number, a: number, b: number): void {
  toLocal(words, a, row + JOINT.ANCHOR_A_X);
  toLocal(words, b, row + JOINT.ANCHOR_B_X);
  words[row + JOINT.REFERENCE_COS] = words[b + BODY.COS];
  words[row + JOINT.REFERENCE_SIN] = words[b + BODY.SIN];
  turnBack(words, a, row + JOINT.REFERENCE_COS);
  turnBack(words, a, row + JOINT.AXIS_X);
}

function toLocal(words: Int32Array, body: number, at: number): void {
  const x = words[at], y = words[at + 1];
  words[at] = localX(words, body, x, y);
  words[at + 1] = localY(words, body, x, y);
}

function turnBack(words: Int32Array, body: number, at: number): void {
  const x = words[at], y = words[at + 1];
  const cos = words[body + BODY.COS] / Q30, sin = words[body + BODY.SIN] / Q30;
  words[at] = whole(cos * x + sin * y);
  words[at + 1] = whole(cos * y - sin * x);
}
