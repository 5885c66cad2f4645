/**
 * Between contacts and the solver's rows.
 *
 * A row measures mass in units that make its two inverse masses sum to 1. Its impulses are then
 * changes of speed, and have the same precision for a pebble as for a ship.
 *
 * @module
 */
import { integerRoot } from "../../math/fixed.ts";
import { NEAR, SMALL } from "../storage/limits.ts";
import * as collision from "../collision/manifold.ts";
import { factor, toWord } from "../storage/numbers.ts";
import * as numbers from "../storage/numbers.ts";
import { CONTACT, SURFACE_ONE } from "../storage/tables.ts";
import { BOUNCY, POINT, ROW } from "./workspace.ts";
import * as space from "./workspace.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const FINE = numbers.FINE, UNIT = numbers.UNIT, whole = numbers.whole, GROUND = space.GROUND;
const HOLD = space.HOLD, LINK = space.LINK, MOTION = space.MOTION, workspace = space.workspace;
const manifold = collision.manifold;

const { motions, rows, links, bouncy } = workspace;
const { BARE_X, BARE_Y, BARE_SPIN, INVERSE_MASS, INVERSE_INERTIA, CENTER_X, CENTER_Y } = MOTION;
const { NORMAL_X, NORMAL_Y, SHARE_A, SHARE_B, TWIST_A, TWIST_B, FIRMNESS, POINTS } = ROW;
const { SLIDE_ARM_A, SLIDE_ARM_B, SLIDE_MASS, SLIDE_IMPULSE } = ROW;
const { ARM_A, ARM_B, MASS, IMPULSE, GAP, START_GAP, STRIDE: NEXT_POINT } = POINT;

/** A contact's softness grows with the inner radius, up to 1/16 at half a metre. */
const SOFTEST_RADIUS = UNIT / 2, SOFTNESS = 1 / 16 / SOFTEST_RADIUS;
/** What is static takes the weight of all above it, so its contacts are this much firmer. */
const GROUND_FIRMNESS = 4;
/** Shares this far from even, masses of 9 to 1, are as hard to solve as a small body is. */
const LOPSIDED = 0.4;

/**
 * Gives the solver a row for the manifold between two motions, warm with the impulses of the
 * contact at an address, and returns its link. `inner` is the lesser inner radius of what moves.
 */
export function addRow(
  words: Int32Array,
  contact: number,
  a: number,
  b: number,
  inner: number,
): number {
  const link = workspace.linksEnd, row = beginRow(contact, a, b, inner, manifold.count);
  const nx = manifold.normalX, ny = manifold.normalY, scale = workspace.impulseScale;
  const twistA = rows[row + TWIST_A], twistB = rows[row + TWIST_B];
  const ax = motions[a + CENTER_X], ay = motions[a + CENTER_Y];
  const bx = motions[b + CENTER_X], by = motions[b + CENTER_Y];
  let push = 0, momentA = 0, momentB = 0;
  for (let i = 0, point = row + POINTS; i < manifold.count; i++, point += NEXT_POINT) {
    const x = i === 0 ? manifold.x1 : manifold.x2, y = i === 0 ? manifold.y1 : manifold.y2;
    const gap = i === 0 ? manifold.gap1 : manifold.gap2;
    const leverA = (x - ax) * ny - (y - ay) * nx, leverB = (x - bx) * ny - (y - by) * nx;
    // A disc has no arm, though the rounding of its point leaves a little.
    const armA = a === GROUND || Math.abs(leverA) < 1 ? 0 : metres(leverA);
    const armB = b === GROUND || Math.abs(leverB) < 1 ? 0 : metres(leverB);
    const impulse = gap > NEAR ? 0 : words[contact + CONTACT.IMPULSE_1 + i] * scale;
    rows[point + ARM_A] = armA;
    rows[point + ARM_B] = armB;
    rows[point + MASS] = factor(1 / (1 + twistA * armA * armA + twistB * armB * armB));
    rows[point + IMPULSE] = impulse;
    rows[point + GAP] = rows[point + START_GAP] = gap * FINE;
    push += impulse;
    momentA += impulse * armA;
    momentB += impulse * armB;
    if (manifold.count === 1 && armA === 0 && armB === 0) markHeadOn(link);
  }

  const first = manifold.count === 1 || manifold.gap1 < manifold.gap2;
  const x = first ? manifold.x1 : manifold.x2, y = first ? manifold.y1 : manifold.y2;
  const armA = metres((x - ax) * nx + (y - ay) * ny), armB = metres((x - bx) * nx + (y - by) * ny);
  const slide = push === 0 ? 0 : words[contact + CONTACT.FRICTION_IMPULSE] * scale;
  rows[row + SLIDE_ARM_A] = armA;
  rows[row + SLIDE_ARM_B] = armB;
  rows[row + SLIDE_MASS] = factor(1 / (1 + twistA * armA * armA + twistB * armB * armB));
  rows[row + SLIDE_IMPULSE] = slide;

  const impulseX = push * nx - slide * ny, impulseY = push * ny + slide * nx;
  const shareA = rows[row + SHARE_A], shareB = rows[row + SHARE_B];
  motions[a + BARE_X] += whole(shareA * impulseX);
  motions[a + BARE_Y] += whole(shareA * impulseY);
  motions[a + BARE_SPIN] += whole(twistA * (momentA + slide * armA));
  motions[b + BARE_X] -= whole(shareB * impulseX);
  motions[b + BARE_Y] -= whole(shareB * impulseY);
  motions[b + BARE_SPIN] -= whole(twistB * (momentB + slide * armB));
  if ((a === GROUND || b === GROUND) && 4 * manifold.gap < -inner) {
    motions[a + MOTION.HOLD] = motions[b + MOTION.HOLD] = HOLD.CRUSHED;
  }
  return link;
}

/** `addRow` for two discs about their centres of mass. It reads only the normal and the gap. */
export function addDiscRow(
  words: Int32Array,
  contact: number,
  a: number,
  b: number,
  radiusA: number,
  radiusB: number,
): number {
  const link = workspace.linksEnd, row = beginRow(contact, a, b, Math.min(radiusA, radiusB), 1);
  const { normalX: nx, normalY: ny, gap } = manifold, scale = workspace.impulseScale;
  const push = gap > NEAR ? 0 : words[contact + CONTACT.IMPULSE_1] * scale;
  const slide = push === 0 ? 0 : words[contact + CONTACT.FRICTION_IMPULSE] * scale;
  const armA = radiusA * (1 / UNIT), armB = radiusB * (-1 / UNIT);
  const turnA = rows[row + TWIST_A] * armA, turnB = rows[row + TWIST_B] * armB;
  markHeadOn(link);
  rows[row + POINTS + ARM_A] = rows[row + POINTS + ARM_B] = 0;
  rows[row + POINTS + IMPULSE] = push;
  rows[row + POINTS + GAP] = rows[row + POINTS + START_GAP] = gap * FINE;
  rows[row + SLIDE_ARM_A] = armA;
  rows[row + SLIDE_ARM_B] = armB;
  rows[row + SLIDE_MASS] = factor(1 / (1 + turnA * armA + turnB * armB));
  rows[row + SLIDE_IMPULSE] = slide;

  const impulseX = push * nx - slide * ny, impulseY = push * ny + slide * nx;
  const shareA = rows[row + SHARE_A], shareB = rows[row + SHARE_B];
  motions[a + BARE_X] += whole(shareA * impulseX);
  motions[a + BARE_Y] += whole(shareA * impulseY);
  motions[a + BARE_SPIN] += whole(turnA * slide);
  motions[b + BARE_X] -= whole(shareB * impulseX);
  motions[b + BARE_Y] -= whole(shareB * impulseY);
  motions[b + BARE_SPIN] -= whole(turnB * slide);
  return link;
}

/** Takes a link and a row, fills in what does not depend on the points, and returns the row. */
function beginRow(contact: number, a: number, b: number, inner: number, points: number): number {
  const { rowsEnd: row, linksEnd: link } = workspace;
  const inverseA = motions[a + INVERSE_MASS], inverseB = motions[b + INVERSE_MASS];
  const mass = 1 / (inverseA + inverseB), shareA = factor(inverseA * mass);
  const softness = Math.min(inner, SOFTEST_RADIUS) *
    (a === GROUND || b === GROUND ? SOFTNESS / GROUND_FIRMNESS : SOFTNESS);
  workspace.linksEnd = link + LINK.STRIDE;
  links[link + LINK.A] = a;
  links[link + LINK.B] = b;
  links[link + LINK.START] = row;
  links[link + LINK.END] = workspace.rowsEnd = row + POINTS + points * NEXT_POINT;
  links[link + LINK.CONTACT] = contact;
  links[link + LINK.HEAD_ON] = links[link + LINK.BOUNCED] = 0;
  const lopsided = Math.abs(shareA - 0.5) > LOPSIDED;
  const size = lopsided ? Math.min(inner, SMALL >> 1) : inner;
  links[link + LINK.SIZE] = size < SMALL && inverseA > 0 && inverseB > 0 ? size : 0;
  rows[row + NORMAL_X] = manifold.normalX;
  rows[row + NORMAL_Y] = manifold.normalY;
  rows[row + SHARE_A] = shareA;
  rows[row + SHARE_B] = 1 - shareA;
  rows[row + TWIST_A] = factor(motions[a + INVERSE_INERTIA] * mass);
  rows[row + TWIST_B] = factor(motions[b + INVERSE_INERTIA] * mass);
  rows[row + FIRMNESS] = factor(1 / (1 + softness));
  if (motions[a + MOTION.HOLD] === HOLD.FREE) motions[a + MOTION.HOLD] = HOLD.CONSTRAINED;
  if (motions[b + MOTION.HOLD] === HOLD.FREE) motions[b + MOTION.HOLD] = HOLD.CONSTRAINED;
  return row;
}

function markHeadOn(link: number): void {
  links[link + LINK.HEAD_ON] = 1;
  workspace.headOnCount++;
}

/** A Q16 length as a factor. */
function metres(length: number): number {
  return whole(length) / UNIT;
}

/** Gives a row the friction and restitution of two shapes' surfaces. */
export function setSurface(link: number, surfaceA: number, surfaceB: number): void {
  const a = surfaceA & 0xffff, b = surfaceB & 0xffff;
  const friction = a === b ? a : integerRoot(a * b) | 0;
  rows[links[link + LINK.START] + ROW.FRICTION] = friction * (1 / SURFACE_ONE);
  if ((surfaceA | surfaceB) >> 16 === 0) return;
  bouncy[workspace.bouncyEnd + BOUNCY.LINK] = link;
  bouncy[workspace.bouncyEnd + BOUNCY.RESTITUTION] = Math.max(surfaceA >> 16, surfaceB >> 16);
  workspace.bouncyEnd += BOUNCY.STRIDE;
}

/** Keeps each row's impulses in its contact, for the next step to start from. */
export function storeImpulses(words: Int32Array): void {
  const { linksEnd } = workspace, scale = 1 / workspace.impulseScale;
  let strain = workspace.strain;
  for (let link = 0; link < linksEnd; link += LINK.STRIDE) {
    const row = links[link + LINK.START], contact = links[link + LINK.CONTACT];
    const second = row + POINTS + NEXT_POINT, size = links[link + LINK.SIZE] * FINE;
    const impulse = second < links[link + LINK.END] ? rows[second + IMPULSE] : 0;
    words[contact + CONTACT.IMPULSE_1] = toWord(rows[row + POINTS + IMPULSE] * scale);
    words[contact + CONTACT.IMPULSE_2] = toWord(impulse * scale);
    words[contact + CONTACT.FRICTION_IMPULSE] = toWord(rows[row + SLIDE_IMPULSE] * scale);
    if (size > 0 && rows[row + ROW.LOAD] > (strain + 1) * size) {
      strain = toWord(rows[row + ROW.LOAD] / size);
    }
  }
  workspace.strain = strain;
}
