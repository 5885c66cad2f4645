/**
 * Between contacts and the solver's rows.
 *
 * A row measures mass in units that make its two inverse masses sum to 1. Its impulses are then
 * changes of speed, and have the same precision for a pebble as for a ship.
 *
 * @module
 */
import { NEAR } from "./limits.ts";
import { manifold } from "./manifold.ts";
import { factor, FINE, root, toWord, UNIT, whole } from "./numbers.ts";
import { CONTACT, IMPULSE_SCALE, SURFACE_ONE } from "./tables.ts";
import { BOUNCY, GROUND, HOLD, LINK, MOTION, POINT, ROW, workspace } from "./workspace.ts";

const { BARE_X, BARE_Y, BARE_SPIN, INVERSE_MASS, INVERSE_INERTIA, CENTER_X, CENTER_Y } = MOTION;
const { NORMAL_X, NORMAL_Y, SHARE_A, SHARE_B, TWIST_A, TWIST_B, POINTS } = ROW;
const { SLIDE_ARM_A, SLIDE_ARM_B, SLIDE_MASS, SLIDE_IMPULSE } = ROW;
const { ARM_A, ARM_B, MASS, IMPULSE, GAP, START_GAP, STRIDE: NEXT_POINT } = POINT;

/** The softness of a contact between two like bodies half a metre or more in inner radius. */
const SOFTNESS = 1 / 17;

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
  const { motions, rows, links, rowsEnd: row, linksEnd: link } = workspace;
  const end = row + POINTS + manifold.count * NEXT_POINT;
  links[link + LINK.A] = a;
  links[link + LINK.B] = b;
  links[link + LINK.START] = row;
  links[link + LINK.END] = end;
  links[link + LINK.CONTACT] = contact;
  links[link + LINK.BOUNCED] = 0;
  workspace.rowsEnd = end;
  workspace.linksEnd = link + LINK.STRIDE;

  const nx = manifold.normalX, ny = manifold.normalY;
  const mass = 1 / (motions[a + INVERSE_MASS] + motions[b + INVERSE_MASS]);
  const shareA = factor(motions[a + INVERSE_MASS] * mass), shareB = 1 - shareA;
  const twistA = factor(motions[a + INVERSE_INERTIA] * mass);
  const twistB = factor(motions[b + INVERSE_INERTIA] * mass);
  rows[row + NORMAL_X] = nx;
  rows[row + NORMAL_Y] = ny;
  rows[row + SHARE_A] = shareA;
  rows[row + SHARE_B] = shareB;
  rows[row + TWIST_A] = twistA;
  rows[row + TWIST_B] = twistB;
  const balance = a === GROUND || b === GROUND ? 0.25 : 1;
  rows[row + ROW.SOFTNESS] = factor(SOFTNESS * balance * Math.min(inner, UNIT / 2) * (2 / UNIT));

  const ax = motions[a + CENTER_X], ay = motions[a + CENTER_Y];
  const bx = motions[b + CENTER_X], by = motions[b + CENTER_Y];
  let push = 0, momentA = 0, momentB = 0;
  for (let i = 0, point = row + POINTS; point < end; i++, point += NEXT_POINT) {
    const x = i === 0 ? manifold.x1 : manifold.x2, y = i === 0 ? manifold.y1 : manifold.y2;
    const gap = i === 0 ? manifold.gap1 : manifold.gap2;
    const armA = metres((x - ax) * ny - (y - ay) * nx),
      armB = metres((x - bx) * ny - (y - by) * nx);
    const impulse = gap > NEAR ? 0 : words[contact + CONTACT.IMPULSE_1 + i] * IMPULSE_SCALE;
    rows[point + ARM_A] = armA;
    rows[point + ARM_B] = armB;
    rows[point + MASS] = factor(1 / (1 + twistA * armA * armA + twistB * armB * armB));
    rows[point + IMPULSE] = impulse;
    rows[point + GAP] = rows[point + START_GAP] = gap * FINE;
    push += impulse;
    momentA += impulse * armA;
    momentB += impulse * armB;
  }

  const first = manifold.count === 1 || manifold.gap1 < manifold.gap2;
  const x = first ? manifold.x1 : manifold.x2, y = first ? manifold.y1 : manifold.y2;
  const armA = metres((x - ax) * nx + (y - ay) * ny), armB = metres((x - bx) * nx + (y - by) * ny);
  const slide = push === 0 ? 0 : words[contact + CONTACT.FRICTION_IMPULSE] * IMPULSE_SCALE;
  rows[row + SLIDE_ARM_A] = armA;
  rows[row + SLIDE_ARM_B] = armB;
  rows[row + SLIDE_MASS] = factor(1 / (1 + twistA * armA * armA + twistB * armB * armB));
  rows[row + SLIDE_IMPULSE] = slide;

  const impulseX = push * nx - slide * ny, impulseY = push * ny + slide * nx;
  motions[a + BARE_X] += whole(shareA * impulseX);
  motions[a + BARE_Y] += whole(shareA * impulseY);
  motions[a + BARE_SPIN] += whole(twistA * (momentA + slide * armA));
  motions[b + BARE_X] -= whole(shareB * impulseX);
  motions[b + BARE_Y] -= whole(shareB * impulseY);
  motions[b + BARE_SPIN] -= whole(twistB * (momentB + slide * armB));
  const crushed = (a === GROUND || b === GROUND) && manifold.gap < -inner / 4;
  const hold = crushed ? HOLD.CRUSHED : HOLD.CONSTRAINED;
  if (motions[a + MOTION.HOLD] < hold) motions[a + MOTION.HOLD] = hold;
  if (motions[b + MOTION.HOLD] < hold) motions[b + MOTION.HOLD] = hold;
  return link;
}

/** A Q16 length as a factor. */
function metres(length: number): number {
  return whole(length) * (1 / UNIT);
}

/** Gives a row the friction and restitution of two shapes' surfaces. */
export function setSurface(link: number, surfaceA: number, surfaceB: number): void {
  const { rows, links, bouncy, bouncyEnd } = workspace;
  const a = surfaceA & 0xffff, b = surfaceB & 0xffff;
  rows[links[link + LINK.START] + ROW.FRICTION] = (a === b ? a : root(a * b)) * (1 / SURFACE_ONE);
  const restitution = Math.max(surfaceA >> 16, surfaceB >> 16);
  if (restitution === 0) return;
  bouncy[bouncyEnd + BOUNCY.LINK] = link;
  bouncy[bouncyEnd + BOUNCY.RESTITUTION] = restitution;
  workspace.bouncyEnd = bouncyEnd + BOUNCY.STRIDE;
}

/** Keeps each row's impulses in its contact, for the next step to start from. */
export function storeImpulses(words: Int32Array): void {
  const { rows, links, linksEnd } = workspace;
  for (let link = 0; link < linksEnd; link += LINK.STRIDE) {
    const row = links[link + LINK.START], contact = links[link + LINK.CONTACT];
    const second = row + POINTS + NEXT_POINT;
    const impulse = second < links[link + LINK.END] ? rows[second + IMPULSE] : 0;
    words[contact + CONTACT.IMPULSE_1] = toWord(rows[row + POINTS + IMPULSE] * (1 / IMPULSE_SCALE));
    words[contact + CONTACT.IMPULSE_2] = toWord(impulse * (1 / IMPULSE_SCALE));
    words[contact + CONTACT.FRICTION_IMPULSE] = toWord(
      rows[row + SLIDE_IMPULSE] * (1 / IMPULSE_SCALE),
    );
  }
}
