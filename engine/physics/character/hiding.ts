/**
 * Makes a row of tiles one long shape to a character. The next tile lies behind the plane of the
 * one that is touched, so it cannot be reached before that plane is left, and its corner is never
 * met. That holds for floors, walls, ceilings and slopes alike, and for rows that move.
 *
 * @module
 */
import { SCRATCH_HULL } from "../collision/hull.ts";
import { type Obstacle, type ObstacleList, RANK } from "./obstacle.ts";
import { Support } from "./support.ts";
import type { Surroundings } from "./surroundings.ts";
import { FLUSH, SKIN, SKIN_TOLERANCE } from "./tolerances.ts";

/** Stopping after this many leaves a plane too many, never one too few. */
const MAX_PASSES = 4;

/** What hiding needs to know of the cast that is about to be made. */
interface Cast {
  readonly surroundings: Surroundings;
  readonly contacts: ObstacleList;
  readonly instant: boolean;
  readonly remaining: number;
}

const support = /* @__PURE__ */ new Support();

/** Sets each obstacle's `hiddenBy`, always to a contact that is not hidden itself. */
export function hideObstacles(cast: Cast): void {
  const { surroundings, contacts } = cast, { items, count } = contacts;
  for (let i = 0; i < surroundings.count; i++) surroundings.items[i].hiddenBy = undefined;
  for (let pass = 0, settled = count < 2; !settled && pass < MAX_PASSES; pass++) {
    for (let i = 0; i < count; i++) hideBehind(cast, items[i], contacts);
    settled = true;
    for (let i = 0; i < count; i++) {
      if (items[i].hiddenBy?.hiddenBy === undefined) continue;
      items[i].hiddenBy = undefined;
      settled = false;
    }
  }
  for (let i = 0; i < count; i++) hideBehind(cast, items[i], surroundings);
}

/** Hides the contacts behind a plane or, given all the obstacles, those that are not contacts. */
function hideBehind(cast: Cast, plane: Obstacle, others: ObstacleList): void {
  if (plane.hiddenBy !== undefined) return;
  const { instant, remaining, surroundings: { hulls } } = cast, { normalX, normalY } = plane;
  const touching = others === cast.contacts;
  support.directionX = -normalX;
  support.directionY = -normalY;
  support.find(hulls, SCRATCH_HULL.QUERY);
  // A passage may be too tight for the skin. But what a character is inside hides nothing.
  const least = plane.rank === RANK.STATIC ? 0 : SKIN - SKIN_TOLERANCE;
  const gap = Math.min(Math.max(plane.separation, least), SKIN);
  const limit = FLUSH - gap - support.reach;
  // A plane that may have to give way cannot answer for one that may not.
  const firmest = plane.rank === RANK.PLATFORM && !instant ? RANK.STATIC : plane.rank;
  support.directionX = normalX;
  support.directionY = normalY;
  for (let i = 0; i < others.count; i++) {
    const other = others.items[i], together = other.body === plane.body;
    if (other === plane || other.touching !== touching || other.passable) continue;
    if (other.hiddenBy !== undefined || other.rank < firmest) continue;
    // Of two that could each stand for the other, the nearer does.
    if (touching && other.separation < plane.separation - SKIN_TOLERANCE / 4) continue;
    if (other.sweep.angle !== 0 && !together) continue;
    const closing = together || instant ? 0 : Math.max(
      normalX * (other.velocityX - plane.velocityX) + normalY * (other.velocityY - plane.velocityY),
      0,
    );
    if (touching && closing > 0) continue;
    support.find(hulls, other.place(hulls));
    if (support.reach + closing * remaining <= limit) other.hiddenBy = plane;
  }
}
