/**
 * Continuous collision. Once the solver has said where everything is going, a body that moves far
 * for its size is swept along its path, and stopped just inside the first thing that it would hit.
 * It keeps its velocity, and the next step's contact does the rest.
 *
 * @module
 */
import { type BroadPhase, PROXY, PROXY_IS } from "./broad_phase.ts";
import { boundHull, HULL, hullAt, PROBE, setDisc, stretchBox } from "./hull.ts";
import { collideAt, NEVER, Path, PATH_END, timeOfImpact } from "./time_of_impact.ts";
import { areJoined } from "../joints/collision_filter.ts";
import { NEAR, SLOP } from "../storage/limits.ts";
import { collide, manifold, NO_POINTS } from "./manifold.ts";
import { coarse, FINE, roughLength, UNIT, whole } from "../storage/numbers.ts";
import { isBehind, isOneWay, landsOn } from "./one_sided.ts";
import type { Scene } from "../storage/scene.ts";
import { shapesMeet } from "../shapes.ts";
import { BODY, BODY_IS, SHAPE, SHAPE_IS } from "../storage/tables.ts";
import { GROUND, HOLD, MOTION, motionAt, motionOf, workspace } from "../solver/workspace.ts";

const { motions } = workspace;
const { MOVED_X, MOVED_Y, TURNED, CENTER_X, CENTER_Y, IMPACT_TIME, CARRIER } = MOTION;
const { FAST } = PROXY_IS;
const path = new Path(), targetPath = new Path();

/** Shortens the movement of each body that would pass through something. */
export function sweep(scene: Scene): void {
  const broadPhase = scene.broadPhase;
  if (!markFastShapes(scene, broadPhase)) return;
  let end = findSweptPairs(scene, broadPhase);
  sweepPairs(scene, broadPhase, end, false);
  if (!sweepPairs(scene, broadPhase, end, true)) return;
  // A bullet that was carried off by its target has a new path, which may lead into a wall.
  markFastShapes(scene, broadPhase);
  end = findSweptPairs(scene, broadPhase);
  sweepPairs(scene, broadPhase, end, false);
}

function follow(out: Path, m: number): Path {
  out.dx = coarse(motions[m + MOVED_X]) | 0;
  out.dy = coarse(motions[m + MOVED_Y]) | 0;
  out.turn = motions[m + TURNED] | 0;
  out.pivotX = motions[m + CENTER_X] | 0;
  out.pivotY = motions[m + CENTER_Y] | 0;
  return out;
}

/** Marks the shapes that contacts alone might not stop, and returns whether there are any. */
function markFastShapes(scene: Scene, broadPhase: BroadPhase): boolean {
  const { words, layout } = scene, { hulls, proxies, awake, awakeCount } = broadPhase;
  let any = false;
  for (let i = 0; i < awakeCount; i++) {
    const shape = layout.shapes.base + awake[i] * SHAPE.STRIDE, hull = hullAt(awake[i]);
    const m = motionAt(words[shape + SHAPE.BODY]);
    let travel = roughLength(coarse(motions[m + MOVED_X]) | 0, coarse(motions[m + MOVED_Y]) | 0);
    if ((proxies[awake[i] * PROXY.STRIDE + PROXY.FLAGS] & PROXY_IS.PLAIN_DISC) === 0) {
      travel += follow(path, m).swing(hulls, hull);
    }
    if (2 * travel > hulls[hull + HULL.INNER] || motions[m + MOTION.HOLD] === HOLD.CRUSHED) {
      proxies[awake[i] * PROXY.STRIDE + PROXY.FLAGS] |= FAST;
      any = true;
    }
  }
  return any;
}

/** Makes each waking shape's box hold its whole path, and finds the pairs of those boxes. */
function findSweptPairs(scene: Scene, broadPhase: BroadPhase): number {
  const { words, layout } = scene, { hulls, proxies, awake, awakeCount } = broadPhase;
  for (let i = 0; i < awakeCount; i++) {
    const hull = hullAt(awake[i]), box = awake[i] * PROXY.STRIDE;
    const m = motionAt(words[layout.shapes.base + awake[i] * SHAPE.STRIDE + SHAPE.BODY]);
    follow(path, m);
    boundHull(proxies, box, hulls, hull, path.swing(hulls, hull));
    stretchBox(proxies, box, path.dx, path.dy);
    broadPhase.loosen(awake[i], path.dx, path.dy);
  }
  return broadPhase.findPairs(false);
}

/**
 * Sweeps dynamic bodies against static ones, or else bullets against all that can move. Returns
 * whether that gave any body a new direction.
 */
function sweepPairs(scene: Scene, broadPhase: BroadPhase, end: number, bullets: boolean): boolean {
  const { pairs, proxies } = broadPhase;
  let hit = false;
  for (let i = 0; i < end; i += 2) {
    const a = pairs[i], b = pairs[i + 1];
    const flagsA = proxies[a * PROXY.STRIDE + PROXY.FLAGS],
      flagsB = proxies[b * PROXY.STRIDE + PROXY.FLAGS];
    if (
      ((flagsA | flagsB) & FAST) === 0 || bullets === (((flagsA | flagsB) & PROXY_IS.STATIC) !== 0)
    ) continue;
    if ((flagsA & PROXY_IS.STILL) === 0 && sweepShape(scene, broadPhase.hulls, a, b)) hit = true;
    if ((flagsB & PROXY_IS.STILL) === 0 && sweepShape(scene, broadPhase.hulls, b, a)) hit = true;
  }
  return hit && stopAtImpacts(scene);
}

/** Notes when the shape with one index would hit another, if that is its body's earliest impact. */
function sweepShape(
  scene: Scene,
  hulls: Float64Array,
  index: number,
  targetIndex: number,
): boolean {
  const { words, layout } = scene;
  const shape = layout.shapes.base + index * SHAPE.STRIDE,
    target = layout.shapes.base + targetIndex * SHAPE.STRIDE;
  const flags = words[scene.bodyOf(shape) + BODY.FLAGS], targetBody = scene.bodyOf(target);
  const targetFlags = words[targetBody + BODY.FLAGS];
  const sensor =
    ((words[shape + SHAPE.FLAGS] | words[target + SHAPE.FLAGS]) & SHAPE_IS.SENSOR) !== 0;
  const needs = sensor || targetFlags & BODY_IS.MOVABLE ? BODY_IS.BULLET : BODY_IS.DYNAMIC;
  if ((flags & needs) === 0 || !shapesMeet(words, shape, target)) return false;
  const hull = hullAt(index), targetHull = hullAt(targetIndex);
  if (
    isBehind(hulls, targetHull, hull) ||
    areJoined(words[shape + SHAPE.BODY], words[target + SHAPE.BODY])
  ) return false;

  const m = motionAt(words[shape + SHAPE.BODY]);
  const targetMotion = motionOf(words, words[target + SHAPE.BODY], targetBody);
  follow(path, m);
  follow(targetPath, targetMotion);
  collide(hulls, hull, targetHull, NO_POINTS);
  const time = sensor
    ? timeOfJump(hulls, hull, targetHull)
    : isOneWay(words, target)
    ? timeOfLanding(scene, hulls, hull, targetHull, target)
    : timeOfHit(hulls, hull, targetHull);
  if (time >= motions[m + IMPACT_TIME]) return false;
  motions[m + IMPACT_TIME] = time;
  // Two bullets both stop. Any other target goes on, and takes the bullet with it.
  motions[m + CARRIER] = targetFlags & BODY_IS.BULLET ? GROUND : targetMotion;
  return true;
}

function timeOfEntry(hulls: Float64Array, hull: number, target: number): number {
  return timeOfImpact(hulls, hull, path, target, targetPath, -SLOP, SLOP / 2);
}

/** A shape that is near already has a contact, and must be free to slide: only its core is swept. */
function timeOfHit(hulls: Float64Array, hull: number, target: number): number {
  if (manifold.gap > NEAR) return timeOfEntry(hulls, hull, target);
  const radius = hulls[hull + HULL.INNER] >> 2;
  setDisc(hulls, PROBE, hulls[hull + HULL.MIDDLE_X], hulls[hull + HULL.MIDDLE_Y], radius);
  collide(hulls, PROBE, target, NO_POINTS);
  if (manifold.gap < -radius) return NEVER;
  return timeOfImpact(hulls, PROBE, path, target, targetPath, 0, SLOP / 2);
}

function timeOfLanding(
  scene: Scene,
  hulls: Float64Array,
  hull: number,
  target: number,
  platform: number,
): number {
  if (manifold.gap < -NEAR) return NEVER;
  const time = timeOfHit(hulls, hull, target);
  return time !== NEVER && landsOn(scene, platform, -1) ? time : NEVER;
}

/** A bullet that would jump clean over a sensor pauses in it, so that the sensor sees it. */
function timeOfJump(hulls: Float64Array, hull: number, target: number): number {
  const time = manifold.gap > 0 ? timeOfEntry(hulls, hull, target) : NEVER;
  if (time === NEVER) return NEVER;
  collideAt(hulls, hull, path, target, targetPath, PATH_END, NO_POINTS);
  return manifold.gap > -SLOP / 2 || hulls[target + HULL.SIDED] !== 0 ? time : NEVER;
}

/** Cuts each movement short at its impact. Returns whether a moving target carried any body on. */
function stopAtImpacts(scene: Scene): boolean {
  const { awake, awakeCount } = workspace;
  let carried = false;
  for (let i = 0; i < awakeCount; i++) {
    const m = motionAt(awake[i]);
    if (motions[m + IMPACT_TIME] === NEVER) continue;
    const part = motions[m + IMPACT_TIME] * (1 / PATH_END),
      rest = 1 - part,
      by = motions[m + CARRIER] | 0;
    const x = motions[m + MOVED_X] * part, y = motions[m + MOVED_Y] * part;
    const armX = (motions[m + CENTER_X] - motions[by + CENTER_X]) * FINE + x -
      motions[by + MOVED_X] * part;
    const armY = (motions[m + CENTER_Y] - motions[by + CENTER_Y]) * FINE + y -
      motions[by + MOVED_Y] * part;
    const turn = motions[by + TURNED] * (1 / (UNIT * FINE));
    motions[m + MOVED_X] = whole(x + rest * (motions[by + MOVED_X] - turn * armY));
    motions[m + MOVED_Y] = whole(y + rest * (motions[by + MOVED_Y] + turn * armX));
    motions[m + TURNED] = whole(motions[m + TURNED] * part);
    motions[m + IMPACT_TIME] = NEVER;
    if (by !== GROUND) carried = true;
    if (motions[m + MOTION.HOLD] !== HOLD.FREE) continue;
    // It has not fallen for the time that it lost, and would otherwise gain energy at each bounce.
    motions[m + MOTION.VELOCITY_X] -= whole(motions[m + MOTION.GAIN_X] * scene.substeps * rest);
    motions[m + MOTION.VELOCITY_Y] -= whole(motions[m + MOTION.GAIN_Y] * scene.substeps * rest);
  }
  return carried;
}
