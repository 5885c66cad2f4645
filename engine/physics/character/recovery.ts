/**
 * Takes a character out of what it overlaps: where it was put there or has grown, or where
 * something did not move as was foreseen.
 *
 * @module
 */
import { collide } from "../collision/collide.ts";
import { HULL, hullAt, SCRATCH_HULL } from "../collision/hull.ts";
import { Manifold } from "../collision/manifold.ts";
import { collideChainEdge } from "../collision/one_sided.ts";
import { Neighbours, smoothSeam } from "../collision/seams.ts";
import { FAR } from "../storage/limits.ts";
import type { Caster } from "./caster.ts";
import { isDynamic } from "./memory.ts";
import { type Obstacle, RANK } from "./obstacle.ts";
import { UNDERFOOT } from "./surroundings.ts";
import { CRUSH_DEPTH, SKIN, SKIN_TOLERANCE } from "./tolerances.ts";

const MAX_ROUNDS = 8;

const outline = /* @__PURE__ */ new Manifold(), neighbours = /* @__PURE__ */ new Neighbours();

/**
 * Steps out of static shapes at once, and out of others by at most `allowance`, so that it is never
 * flung. A one-way platform lifts it only if it is not `rising`. It ends with all measured.
 */
export function recover(caster: Caster, allowance: number, rising: boolean): void {
  const { planes, solver, x, y } = caster;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    caster.beginInstant(0, 0);
    caster.measure();
    const moved = Math.sqrt((caster.x - x) * (caster.x - x) + (caster.y - y) * (caster.y - y));
    let wanted = false, deep = false;
    const tangled = isTangled(caster);
    for (let i = 0; i < planes.count; i++) {
      const plane = planes.items[i];
      if (plane.rank === RANK.STATIC && plane.separation < -CRUSH_DEPTH) {
        deep = true;
        followOutline(caster, plane);
      }
      // Those round a heap of characters would wall it in, so they are shoved aside.
      const isBeside = plane.rank === RANK.CHARACTER && plane.body !== caster.surroundings.carrier;
      if (tangled && isBeside && plane.startSeparation >= -CRUSH_DEPTH) {
        plane.demand = -Infinity;
        continue;
      }
      if (!isTooNear(caster, plane) || plane.oneWay && rising) continue;
      // A turning obstacle strays from the straight line that it was taken to follow.
      const strayed = 2 * Math.abs(plane.sweep.angle) * caster.slice *
        caster.surroundings.outerRadius;
      const most = (plane.rank === RANK.STATIC ? FAR : allowance) + strayed - moved;
      plane.demand = Math.min(SKIN - plane.separation, Math.max(most, 0));
      wanted ||= plane.demand >= 1;
    }
    if (wanted) solver.solve();
    const moves = wanted && Math.abs(solver.x) + Math.abs(solver.y) >= 1;
    if (moves) caster.advance();
    if (deep) caster.invalidate();
    if (!moves) break;
  }
  caster.measure();
}

/** Whether it is left inside something that does not give way. */
export function isInsideSolid({ contacts }: Caster): boolean {
  for (let i = 0; i < contacts.count; i++) {
    const { rank, oneWay, separation } = contacts.items[i];
    if (rank <= RANK.PLATFORM && !oneWay && separation < -CRUSH_DEPTH) return true;
  }
  return false;
}

/** Whether it began the tick inside another character. */
function isTangled({ surroundings: { items, count } }: Caster): boolean {
  for (let i = 0; i < count; i++) {
    const { rank, passable, startSeparation } = items[i];
    if (rank === RANK.CHARACTER && !passable && startSeparation < -CRUSH_DEPTH) return true;
  }
  return false;
}

function isTooNear(caster: Caster, plane: Obstacle): boolean {
  if (plane.rank === RANK.CHARACTER) return plane.separation < SKIN / 2;
  // It is for the step to move a dynamic body out of a character, unless that is standing on it.
  const dynamic = isDynamic(caster.surroundings.scene.words, plane.body);
  if (dynamic && (plane.rank === RANK.DYNAMIC || plane.normalY <= UNDERFOOT)) return false;
  return plane.separation < SKIN - SKIN_TOLERANCE;
}

/** Deep in a tile or an edge, the shortest way out may lead into the next. This finds the open one. */
function followOutline(caster: Caster, plane: Obstacle): void {
  const { items, count, hulls } = caster.surroundings, hull = hullAt(plane.index);
  if (hulls[hull + HULL.ONE_SIDED] !== 0) {
    collideChainEdge(outline, hulls, hull, SCRATCH_HULL.QUERY, FAR);
  } else {
    neighbours.count = 0;
    for (let i = 0; i < count; i++) {
      if (items[i].rank === RANK.STATIC && !items[i].oneWay) neighbours.add(hullAt(items[i].index));
    }
    collide(outline, hulls, hull, SCRATCH_HULL.QUERY, FAR);
    if (!smoothSeam(outline, hulls, hull, SCRATCH_HULL.QUERY, FAR, neighbours)) return;
  }
  if (outline.count === 0) {
    plane.separation = SKIN;
    plane.demand = -Infinity;
    return;
  }
  plane.normalX = outline.normalX;
  plane.normalY = outline.normalY;
  plane.separation = outline.separation;
}
