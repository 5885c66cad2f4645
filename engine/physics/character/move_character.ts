/**
 * The character mover. It finds where a kinematic body can get to in the next tick, and gives it
 * the velocity that takes it there, so that the step moves it together with everything else.
 *
 * @module
 */
import { type Fixed, fixed, ZERO } from "../../math/fixed.ts";
import type { Vector } from "../../math/vector.ts";
import type { BodyId } from "../definitions.ts";
import { form, type KindsOf } from "../form.ts";
import type { FractionIn, VectorOf } from "../fractions.ts";
import { type AnyPhysics, sceneOf } from "../physics.ts";
import { wake } from "../solver/wake.ts";
import { MAX_EXTENT, MAX_SPEED } from "../storage/limits.ts";
import { UNIT } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { BODY, BODY_IS, NONE, SHAPE, SHAPE_IS, SHAPE_KIND } from "../storage/tables.ts";
import { checkFixed, checkInteger, checkVector } from "../storage/validation.ts";
import { type Units, unitsOf } from "../units.ts";
import { move } from "./controller.ts";
import { commit } from "./crowd.ts";
import { weigh } from "./forces.ts";
import { carrierOf, CHARACTER, CRUSHED, groundOf, isDynamic, MASK } from "./memory.ts";
import { type Movement, report, standStill } from "./movement.ts";
import { Mover } from "./mover.ts";
import { isInsideSolid } from "./recovery.ts";
import { canCarry } from "./surroundings.ts";

export type { Movement };

/** How a character gets about. Up is +y. */
export interface MoveOptions<N extends number = Fixed> {
  /** The steepest slope that it can stand on, in radians, up to 1.4. 0.87 (50°) by default. */
  maxSlope?: N;
  /** The highest step that it walks up, or stays on the ground going down. 0.35 m by default. */
  stepHeight?: N;
  /** Whether it falls through one-way platforms in this tick. One tick is enough. */
  dropThrough?: boolean;
  /** Whether it is seen from above: there is no ground, and it slides along everything. */
  topDown?: boolean;
  /** The categories that stop it: all by default. It shoves other dynamic bodies aside. */
  mask?: number;
  /** In kilograms, what it weighs on a dynamic body that it stands on. 0 by default. */
  mass?: N;
  /** In newtons, the most with which it pushes dynamic bodies that stop it. 0 by default. */
  pushForce?: N;
}

const MOVE: KindsOf<MoveOptions> = {
  maxSlope: "number",
  stepHeight: "number",
  dropThrough: "boolean",
  topDown: "boolean",
  mask: "integer",
  mass: "number",
  pushForce: "number",
};
const MOVE_FORM = /* @__PURE__ */ form<MoveOptions>("a character's options", MOVE);

const DEFAULT_MAX_SLOPE = /* @__PURE__ */ fixed(50 * Math.PI / 180);
/** 80°. Following the ground divides by the slope's cosine, which must stay well above 0. */
const STEEPEST_SLOPE = /* @__PURE__ */ fixed(1.4);
/** A thousandth of a radian, so that a slope of just `maxSlope` is not refused for its rounding. */
const SLOPE_TOLERANCE = UNIT >> 10;
const DEFAULT_STEP_HEIGHT = /* @__PURE__ */ fixed(0.35);
const NO_OPTIONS: MoveOptions = {};
/** The outcomes of a turn. */
const MOVED = 0, NO_ROOM = 1, RIDERS_STUCK = 2;

const mover = /* @__PURE__ */ new Mover();

/**
 * Sends a character, a kinematic body with one solid shape, as far along `velocity` as it can go in
 * the next step. It slides along walls, climbs slopes and steps, and rides platforms. Call it
 * before every step, and add gravity to `velocity` yourself. Unless numbers are plain, the next call
 * fills the same result.
 *
 * @example
 * ```ts
 * import { createPhysics, moveCharacter } from "@tickwire/tickwire";
 *
 * const physics = createPhysics({ numbers: "plain" });
 * const floor = { type: "segment", from: { x: -9, y: 0 }, to: { x: 9, y: 0 } } as const;
 * physics.bodies.create({ type: "static", shapes: [floor] });
 * const hero = physics.bodies.create({
 *   type: "kinematic",
 *   position: { x: 0, y: 0.5 },
 *   shapes: [{ type: "circle", radius: 0.5 }],
 * });
 * moveCharacter(physics, hero, { x: 4, y: -1 }).grounded; // true
 * physics.step();
 * ```
 */
export function moveCharacter<P extends AnyPhysics>(
  physics: P,
  character: BodyId,
  velocity: Readonly<VectorOf<FractionIn<P["numbers"]>>>,
  options?: MoveOptions<FractionIn<P["numbers"]>>,
): Readonly<Movement<FractionIn<P["numbers"]>>> {
  const scene = sceneOf(physics), units = unitsOf<FractionIn<P["numbers"]>>(physics.numbers);
  return send(
    scene,
    units,
    scene.bodies.find(character),
    units.vector("moveCharacter: velocity", velocity, MAX_SPEED),
    options === undefined ? NO_OPTIONS : units.definition("moveCharacter: ", options, MOVE_FORM),
  );
}

function send<N extends number>(
  scene: Scene,
  units: Units<N>,
  body: number,
  velocity: Readonly<Vector>,
  options: MoveOptions,
): Movement<N> {
  const { words } = scene;
  const index = solidShapeOf(scene, body), { mass = ZERO, mask = MASK } = options;
  checkVector("A character's velocity", velocity, MAX_SPEED);
  checkInteger("A character's mask", mask, -0x10000, MASK);
  checkFixed("A character's mass", mass, 0);
  configure(scene, options);
  if (words[body + BODY.FLAGS] & BODY_IS.DISABLED) return standStill(units);
  scene.broadPhase.refresh();

  const { footing, pushes } = mover, before = carrierOf(scene, body);
  // If its riders meet a ceiling, it moves again with them as one.
  let outcome = takeTurn(scene, index, velocity, options, true);
  if (outcome === RIDERS_STUCK) outcome = takeTurn(scene, index, velocity, options, false);
  remember(scene, body, index, mask & MASK | (outcome === NO_ROOM ? CRUSHED : 0));

  const ground = carrierOf(scene, body);
  pushes.apply();
  if (mass > 0 && ground !== NONE && isDynamic(words, ground)) {
    weigh(scene, body, footing, mass, ground === before ? undefined : -velocity.y);
  }
  return report(scene, units, mover, outcome === NO_ROOM);
}

function configure(scene: Scene, options: MoveOptions): void {
  const { maxSlope = DEFAULT_MAX_SLOPE, stepHeight = DEFAULT_STEP_HEIGHT } = options;
  const { pushForce = ZERO, topDown = false } = options, { footing, pushes } = mover;
  footing.maxSlope.setRotationQ16(
    checkFixed("A character's maxSlope", maxSlope, 0, STEEPEST_SLOPE) + SLOPE_TOLERANCE,
  );
  footing.stepHeight = checkFixed("A character's stepHeight", stepHeight, 0, MAX_EXTENT);
  pushes.force = checkFixed("A character's pushForce", pushForce, 0);
  pushes.scene = scene;
  mover.topDown = topDown;
}

/** Finds the character's way and gives it the velocity, unless the outcome is `RIDERS_STUCK`. */
function takeTurn(
  scene: Scene,
  index: number,
  velocity: Readonly<Vector>,
  { dropThrough = false, mask = MASK }: MoveOptions,
  carriesRiders: boolean,
): number {
  const { caster, footing, pushes, topDown } = mover, { surroundings, solver } = caster;
  const { tickRate, words } = scene;
  const dx = mover.wishX = velocity.x / tickRate;
  const dy = mover.wishY = velocity.y / tickRate;
  caster.start(scene, index, mask & MASK, topDown ? 0 : footing.stepHeight, dx | 0, dy | 0);
  caster.carriesRiders = carriesRiders;
  move(mover, dropThrough);
  pushes.velocityX = velocity.x + surroundings.carryX * tickRate;
  pushes.velocityY = (footing.shape === NONE ? velocity.y : 0) + surroundings.carryY * tickRate;

  // A sleeper keeps no plan, so others would expect it to go with its new ground.
  if (footing.shape !== groundOf(scene, surroundings.body)) wake(scene, surroundings.body);
  const wasCrushed = (words[surroundings.body + CHARACTER.STATE] & CRUSHED) !== 0;
  const inSolid = (solver.squeezed || wasCrushed) && isInsideSolid(caster);
  const mayRetry = carriesRiders && surroundings.hasRiders(), madeWay = commit(caster, mayRetry);
  if (mayRetry && !madeWay) return RIDERS_STUCK;
  return inSolid || !madeWay ? NO_ROOM : MOVED;
}

/** The index of a character's one solid shape. */
function solidShapeOf(scene: Scene, body: number): number {
  const { words, shapes } = scene;
  let solids = 0, found = NONE;
  for (let i = words[body + BODY.FIRST_SHAPE]; i !== NONE; i = words[shapes.at(i) + SHAPE.NEXT]) {
    const flags = words[shapes.at(i) + SHAPE.FLAGS], kind = flags & SHAPE_IS.KIND;
    if (flags & (SHAPE_IS.SENSOR | SHAPE_IS.DISABLED)) continue;
    solids++;
    if (kind !== SHAPE_KIND.SEGMENT && kind !== SHAPE_KIND.CHAIN) found = i;
  }
  if (solids === 1 && found !== NONE && words[body + BODY.FLAGS] & BODY_IS.KINEMATIC) return found;
  throw new TypeError(
    "A character is a kinematic body with one solid shape: a capsule, circle, box or polygon.",
  );
}

function remember(scene: Scene, body: number, index: number, state: number): void {
  const words = scene.words, shape = mover.footing.shape;
  const rides = shape !== NONE && isDynamic(words, scene.bodyOf(shape)) &&
    canCarry(scene, shape, index);
  scene.bodies.touch(body);
  words[body + BODY.FLAGS] = words[body + BODY.FLAGS] & ~BODY_IS.RIDING | BODY_IS.CHARACTER |
    (rides ? BODY_IS.RIDING : 0);
  words[body + CHARACTER.GROUND] = shape === NONE ? 0 : words[shape];
  words[body + CHARACTER.STATE] = state;
}
