/**
 * The character mover. It finds where a kinematic body can get to in the next tick, and gives it
 * the velocity that takes it there, so that the step moves it together with everything else.
 *
 * @module
 */
import { type Fixed, fixed } from "../../math/fixed.ts";
import { set, type Vector, vector } from "../../math/vector.ts";
import { isOneWay } from "../collision/one_sided.ts";
import type { BodyId } from "../definitions.ts";
import { type Physics, sceneOf } from "../physics.ts";
import { wake } from "../solver/wake.ts";
import { MAX_EXTENT, MAX_SPEED, SPEED_CAP } from "../storage/limits.ts";
import { clamp, round, UNIT } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { BODY, BODY_IS, NONE, SHAPE, SHAPE_IS, SHAPE_KIND } from "../storage/tables.ts";
import { centerX, centerY } from "../storage/transform.ts";
import { checkFixed, checkInteger, checkVector } from "../storage/validation.ts";
import { CharacterController } from "./controller.ts";
import { ShapeCaster } from "./shape_caster.ts";

/** How a character gets about. Up is +y. */
export interface MoveOptions {
  /** The steepest slope that it can stand on, in radians, up to 1.4. 0.87 (50°) by default. */
  maxSlope?: Fixed;
  /** The highest step that it walks up, or stays on the ground going down. 0.35 m by default. */
  stepHeight?: Fixed;
  /** Whether it falls through one-way platforms in this tick. One tick is enough. */
  dropThrough?: boolean;
  /** Whether it is seen from above: there is no ground, and it slides along everything. */
  topDown?: boolean;
  /** The categories that stop it: all by default. It shoves other dynamic bodies aside. */
  mask?: number;
}

/** How a character's next tick goes. */
export interface Movement {
  /**
   * The velocity asked for, less what floors, walls and ceilings stopped. Keep it for next time.
   */
  velocity: Vector;
  /** Whether it ends on the ground. */
  grounded: boolean;
  /** The body that it ends on, or 0. */
  ground: BodyId;
  /** The direction out of the ground, or zero. */
  groundNormal: Vector;
  /** 1 if a wall stopped it going right, -1 if going left, and otherwise 0. */
  wall: number;
  /** Whether it hit its head. */
  ceiling: boolean;
}

const DEFAULT_MAX_SLOPE = /* @__PURE__ */ fixed(50 * Math.PI / 180);
/** 80°. Following the ground divides by the slope's cosine, which must stay well above 0. */
const STEEPEST_SLOPE = /* @__PURE__ */ fixed(1.4);
/** A thousandth of a radian, so that a slope of just `maxSlope` is not refused for its rounding. */
const SLOPE_TOLERANCE = UNIT >> 10;
const DEFAULT_STEP_HEIGHT = /* @__PURE__ */ fixed(0.35);
const NO_OPTIONS: MoveOptions = {};

const caster = /* @__PURE__ */ new ShapeCaster();
const controller = /* @__PURE__ */ new CharacterController(caster);
const movement: Movement = {
  velocity: /* @__PURE__ */ vector(),
  grounded: false,
  ground: 0 as BodyId,
  groundNormal: /* @__PURE__ */ vector(),
  wall: 0,
  ceiling: false,
};

/**
 * Sends a character, a kinematic body with one solid shape, as far along `velocity` as it can go in
 * the next step. It slides along walls, climbs slopes and steps, and rides platforms. Call it
 * before every step, and add gravity to `velocity` yourself. The next call uses the same result
 * again.
 *
 * @example
 * ```ts
 * import { createPhysics, fixed, moveCharacter, vector } from "@tickwire/tickwire";
 *
 * const physics = createPhysics();
 * const floor = { type: "segment", from: vector(-9, 0), to: vector(9, 0) } as const;
 * physics.bodies.create({ type: "static", shapes: [floor] });
 * const hero = physics.bodies.create({
 *   type: "kinematic",
 *   position: vector(0, 0.5),
 *   shapes: [{ type: "circle", radius: fixed(0.5) }],
 * });
 * moveCharacter(physics, hero, vector(4, -1)).grounded; // true
 * physics.step();
 * ```
 */
export function moveCharacter(
  physics: Physics,
  character: BodyId,
  velocity: Readonly<Vector>,
  options: MoveOptions = NO_OPTIONS,
): Readonly<Movement> {
  const scene = sceneOf(physics), { words, tickRate } = scene, body = scene.bodies.edit(character);
  start(scene, body, velocity, options);
  const free = caster.depenetrate(velocity.y > 0), { x, y } = caster;
  if (options.topDown) {
    controller.slide(round(velocity.x / tickRate) | 0, round(velocity.y / tickRate) | 0, true);
  } else {
    controller.findGround();
    if (options.dropThrough) dropThrough(scene);
    for (let i = 0; i < scene.stepsPerTick; i++) controller.move(scene.stepRate);
  }
  // Keeping its distance from each side in turn would work it ever deeper into a narrowing crack.
  if (free && !caster.depenetrate(true)) controller.revertTo(x, y);
  if (controller.ground !== NONE) followPlatform(scene, scene.bodyOf(controller.ground));
  words[body + BODY.VELOCITY_X] = clamp(caster.x * tickRate, -SPEED_CAP, SPEED_CAP);
  words[body + BODY.VELOCITY_Y] = clamp(caster.y * tickRate, -SPEED_CAP, SPEED_CAP);
  if ((caster.x | caster.y) !== 0) wake(scene, body);
  return report(scene);
}

function start(scene: Scene, body: number, velocity: Readonly<Vector>, options: MoveOptions): void {
  const { maxSlope = DEFAULT_MAX_SLOPE, stepHeight = DEFAULT_STEP_HEIGHT, mask = 0xffff } = options;
  checkVector("A character's velocity", velocity, MAX_SPEED);

  controller.maxSlope.setRotationQ16(
    checkFixed("A character's maxSlope", maxSlope, 0, STEEPEST_SLOPE) + SLOPE_TOLERANCE,
  );
  controller.stepHeight = checkFixed("A character's stepHeight", stepHeight, 0, MAX_EXTENT);
  controller.velocityX = velocity.x;
  controller.velocityY = velocity.y;
  controller.ground = NONE;
  controller.wall = 0;
  controller.ceiling = false;
  caster.mask = checkInteger("A character's mask", mask, -0x10000, 0xffff);
  caster.droppingThrough = false;
  caster.start(scene, solidShapeOf(scene, body));
}

/** The index of a character's one solid shape. */
function solidShapeOf(scene: Scene, body: number): number {
  const { words, shapes } = scene;
  let solids = 0, found = NONE;
  for (let i = words[body + BODY.FIRST_SHAPE]; i !== NONE; i = words[shapes.at(i) + SHAPE.NEXT]) {
    const flags = words[shapes.at(i) + SHAPE.FLAGS], kind = flags & SHAPE_IS.KIND;
    if (flags & SHAPE_IS.SENSOR) continue;
    solids++;
    if (kind !== SHAPE_KIND.SEGMENT && kind !== SHAPE_KIND.CHAIN) found = i;
  }
  if (solids === 1 && found !== NONE && words[body + BODY.FLAGS] & BODY_IS.KINEMATIC) return found;
  throw new TypeError(
    "A character is a kinematic body with one solid shape: a capsule, circle, box or polygon.",
  );
}

function dropThrough(scene: Scene): void {
  caster.droppingThrough = true;
  if (controller.ground === NONE || !isOneWay(scene.words, controller.ground)) return;
  controller.drop();
  controller.findGround();
}

/** Goes where the point that it stands on is about to go, unless something else is in the way. */
function followPlatform(scene: Scene, platform: number): void {
  const { words, tickRate } = scene, w = words[platform + BODY.ANGULAR_VELOCITY] / UNIT;
  const vx = words[platform + BODY.VELOCITY_X] -
    w * (controller.groundY - centerY(words, platform));
  const vy = words[platform + BODY.VELOCITY_Y] +
    w * (controller.groundX - centerX(words, platform));
  if (vx === 0 && vy === 0) return;
  caster.ignored = platform;
  controller.slide(
    round(clamp(vx, -SPEED_CAP, SPEED_CAP) / tickRate) | 0,
    round(clamp(vy, -SPEED_CAP, SPEED_CAP) / tickRate) | 0,
    false,
  );
}

function report(scene: Scene): Readonly<Movement> {
  const grounded = movement.grounded = controller.ground !== NONE, size = grounded ? UNIT : 0;
  set(movement.velocity, controller.velocityX as Fixed, controller.velocityY as Fixed);
  movement.ground = (grounded ? scene.words[scene.bodyOf(controller.ground)] : 0) as BodyId;
  set(
    movement.groundNormal,
    (round(controller.groundNormalX * size) | 0) as Fixed,
    (round(controller.groundNormalY * size) | 0) as Fixed,
  );
  movement.wall = controller.wall;
  movement.ceiling = controller.ceiling;
  return movement;
}
