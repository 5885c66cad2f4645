/**
 * The character mover. It finds where a kinematic body can get to in the next tick, and gives it
 * the velocity that takes it there, so that the step moves it together with everything else.
 *
 * @module
 */
import type { Fixed } from "../../math/fixed.ts";
import { set, type Vector, vector } from "../../math/vector.ts";
import type { BodyId } from "../definitions.ts";
import { centerX, centerY } from "../storage/transform.ts";
import { checkFixed, checkInteger, checkVector, MAX_SPEED, SPEED_CAP } from "../storage/limits.ts";
import { clamp, UNIT, whole } from "../storage/numbers.ts";
import { isOneWay } from "../collision/one_sided.ts";
import { type Physics, sceneOf } from "../physics.ts";
import type { Scene } from "../storage/scene.ts";
import { wake } from "../solver/sleep.ts";
import { BODY, BODY_IS, CHAIN, NONE, SEGMENT, SHAPE, SHAPE_IS } from "../storage/tables.ts";
import { Feeler } from "./shape_caster.ts";
import { Walker } from "./controller.ts";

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
  /** The velocity asked for, less what floors, walls and ceilings stopped. Keep it for next time. */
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

const USUAL_SLOPE = 57191, STEEPEST_SLOPE = 91750, USUAL_STEP_HEIGHT = 22938;
const USUAL: MoveOptions = {};

const feeler = /* @__PURE__ */ new Feeler(), walker = /* @__PURE__ */ new Walker(feeler);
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
 * the next step. It slides along walls, climbs slopes and steps, and rides platforms. Call it before
 * every step, and add gravity to `velocity` yourself. The next call uses the same result again.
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
  options: MoveOptions = USUAL,
): Readonly<Movement> {
  const scene = sceneOf(physics), { words, tickRate } = scene, body = scene.bodies.find(character);
  start(scene, body, velocity, options);
  const free = feeler.escape(velocity.y > 0), { x, y } = feeler;
  if (options.topDown) {
    walker.slide(whole(velocity.x / tickRate) | 0, whole(velocity.y / tickRate) | 0, true);
  } else {
    walker.findGround();
    if (options.dropThrough) dropThrough(scene);
    for (let i = 0; i < scene.stepsPerTick; i++) walker.travel(scene.stepRate);
  }
  // Keeping its distance from each side in turn would work it ever deeper into a narrowing crack.
  if (free && !feeler.escape(true)) walker.retreat(x, y);
  if (walker.ground !== NONE) ride(scene, scene.bodyOf(walker.ground));
  words[body + BODY.VELOCITY_X] = clamp(feeler.x * tickRate, -SPEED_CAP, SPEED_CAP);
  words[body + BODY.VELOCITY_Y] = clamp(feeler.y * tickRate, -SPEED_CAP, SPEED_CAP);
  if ((feeler.x | feeler.y) !== 0) wake(scene, body);
  return report(scene);
}

function start(scene: Scene, body: number, velocity: Readonly<Vector>, options: MoveOptions): void {
  const { maxSlope = USUAL_SLOPE, stepHeight = USUAL_STEP_HEIGHT, mask = 0xffff } = options;
  checkVector("A character's velocity", velocity, MAX_SPEED);
  // A little more than it says, so that a slope of just that angle is not refused for its rounding.
  walker.slope.turnTo(checkFixed("A character's maxSlope", maxSlope, 0, STEEPEST_SLOPE) + 64);
  walker.stepHeight = checkFixed("A character's stepHeight", stepHeight, 0, 64 * UNIT);
  walker.velocityX = velocity.x;
  walker.velocityY = velocity.y;
  walker.ground = NONE;
  walker.wall = 0;
  walker.ceiling = false;
  feeler.mask = checkInteger("A character's mask", mask, -0x10000, 0xffff);
  feeler.dropping = false;
  feeler.start(scene, solidShapeOf(scene, body));
}

/** The index of a character's one solid shape. */
function solidShapeOf(scene: Scene, body: number): number {
  const { words, shapes } = scene;
  let solids = 0, found = NONE;
  for (let i = words[body + BODY.FIRST_SHAPE]; i !== NONE; i = words[shapes.at(i) + SHAPE.NEXT]) {
    const flags = words[shapes.at(i) + SHAPE.FLAGS], kind = flags & SHAPE_IS.KIND;
    if (flags & SHAPE_IS.SENSOR) continue;
    solids++;
    if (kind !== SEGMENT && kind !== CHAIN) found = i;
  }
  if (solids === 1 && found !== NONE && words[body + BODY.FLAGS] & BODY_IS.KINEMATIC) return found;
  throw new TypeError(
    "A character is a kinematic body with one solid shape: a capsule, circle, box or polygon.",
  );
}

function dropThrough(scene: Scene): void {
  feeler.dropping = true;
  if (walker.ground === NONE || !isOneWay(scene.words, walker.ground)) return;
  walker.drop();
  walker.findGround();
}

/** Goes where the point that it stands on is about to go, unless something else is in the way. */
function ride(scene: Scene, platform: number): void {
  const { words, tickRate } = scene, spin = words[platform + BODY.SPIN] / UNIT;
  const vx = words[platform + BODY.VELOCITY_X] - spin * (walker.groundY - centerY(words, platform));
  const vy = words[platform + BODY.VELOCITY_Y] + spin * (walker.groundX - centerX(words, platform));
  if (vx === 0 && vy === 0) return;
  feeler.ignored = platform;
  walker.slide(
    whole(clamp(vx, -SPEED_CAP, SPEED_CAP) / tickRate) | 0,
    whole(clamp(vy, -SPEED_CAP, SPEED_CAP) / tickRate) | 0,
    false,
  );
}

function report(scene: Scene): Readonly<Movement> {
  const grounded = movement.grounded = walker.ground !== NONE, size = grounded ? UNIT : 0;
  set(movement.velocity, walker.velocityX as Fixed, walker.velocityY as Fixed);
  movement.ground = (grounded ? scene.words[scene.bodyOf(walker.ground)] : 0) as BodyId;
  set(
    movement.groundNormal,
    (whole(walker.groundNormalX * size) | 0) as Fixed,
    (whole(walker.groundNormalY * size) | 0) as Fixed,
  );
  movement.wall = walker.wall;
  movement.ceiling = walker.ceiling;
  return movement;
}
