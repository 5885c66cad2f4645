/**
 * Restitution. Before each substep, a contact that is about to close fast enough is reflected by
 * one impulse, one pair at a time. Each such impact keeps momentum, and with a restitution of 1
 * energy too, however many come together.
 *
 * @module
 */
import { FINE, whole } from "../storage/numbers.ts";
import { SURFACE_ONE } from "../storage/tables.ts";
import { BOUNCY, LINK, MOTION, POINT, ROW, workspace } from "./workspace.ts";

const { motions, rows, links, bouncy } = workspace;
const { VELOCITY_X, VELOCITY_Y, SPIN, BARE_X } = MOTION;
const { NORMAL_X, NORMAL_Y, SHARE_A, SHARE_B, TWIST_A, TWIST_B, POINTS } = ROW;
const { ARM_A, ARM_B, GAP, STRIDE: NEXT_POINT } = POINT, { A, B, START, END } = LINK;

/** One impact can cause another. The solver takes what is left after this many rounds. */
const MAX_ROUNDS = 8;

/** Reflects every bouncy contact that would close in the next substep at over `leastSpeed`. */
export function bounce(substepRate: number, leastSpeed: number): void {
  const { bouncyEnd } = workspace;
  for (let round = 0, again = true; again && round < MAX_ROUNDS; round++) {
    again = false;
    for (let at = 0; at < bouncyEnd; at += BOUNCY.STRIDE) {
      const link = bouncy[at + BOUNCY.LINK], points = closingPoints(link, substepRate, leastSpeed);
      if (points === 0) continue;
      reflect(link, points, bouncy[at + BOUNCY.RESTITUTION]);
      again = true;
    }
  }
}

/** A bit for each point of a row that is about to close fast enough to bounce. */
function closingPoints(link: number, substepRate: number, leastSpeed: number): number {
  const a = links[link + A],
    b = links[link + B],
    row = links[link + START],
    end = links[link + END];
  const apart = rows[row + NORMAL_X] * (motions[b + VELOCITY_X] - motions[a + VELOCITY_X]) +
    rows[row + NORMAL_Y] * (motions[b + VELOCITY_Y] - motions[a + VELOCITY_Y]);
  let points = 0;
  for (let point = row + POINTS, bit = 1; point < end; point += NEXT_POINT, bit++) {
    const speed = apart + rows[point + ARM_B] * motions[b + SPIN] -
      rows[point + ARM_A] * motions[a + SPIN];
    if (speed < -(leastSpeed + 1) * FINE && rows[point + GAP] * substepRate + speed <= 0) {
      points |= bit;
    }
  }
  return points;
}

/** λ = −(1 + e) m · speed, midway between the points given, with the friction that allows. */
function reflect(link: number, points: number, restitution: number): void {
  const a = links[link + A], b = links[link + B], row = links[link + START];
  const first = row + POINTS + (points & 1 ? 0 : NEXT_POINT);
  const last = row + POINTS + (points & 2 ? NEXT_POINT : 0);
  const armA = (rows[first + ARM_A] + rows[last + ARM_A]) / 2;
  const armB = (rows[first + ARM_B] + rows[last + ARM_B]) / 2;
  const nx = rows[row + NORMAL_X], ny = rows[row + NORMAL_Y];
  const vx = motions[b + VELOCITY_X] - motions[a + VELOCITY_X];
  const vy = motions[b + VELOCITY_Y] - motions[a + VELOCITY_Y];
  const spinA = motions[a + SPIN], spinB = motions[b + SPIN];
  const twistA = rows[row + TWIST_A], twistB = rows[row + TWIST_B];
  const speed = nx * vx + ny * vy + armB * spinB - armA * spinA;
  const push = whole(
    -(1 + restitution / SURFACE_ONE) * speed / (1 + twistA * armA * armA + twistB * armB * armB),
  );
  const slideArmA = rows[row + ROW.SLIDE_ARM_A], slideArmB = rows[row + ROW.SLIDE_ARM_B];
  const sliding = nx * vy - ny * vx + slideArmB * (spinB + twistB * armB * push) -
    slideArmA * (spinA - twistA * armA * push);
  const most = rows[row + ROW.FRICTION] * push;
  const slide = whole(Math.min(Math.max(-rows[row + ROW.SLIDE_MASS] * sliding, -most), most));
  const x = push * nx - slide * ny, y = push * ny + slide * nx;
  // The bare velocity changes too, or the warm start would repeat the impact.
  for (let at = VELOCITY_X; at <= BARE_X; at += BARE_X - VELOCITY_X) {
    motions[a + at] -= whole(rows[row + SHARE_A] * x);
    motions[a + at + 1] -= whole(rows[row + SHARE_A] * y);
    motions[a + at + 2] -= whole(twistA * (armA * push + slideArmA * slide));
    motions[b + at] += whole(rows[row + SHARE_B] * x);
    motions[b + at + 1] += whole(rows[row + SHARE_B] * y);
    motions[b + at + 2] += whole(twistB * (armB * push + slideArmB * slide));
  }
  links[link + LINK.BOUNCED] = 1;
}
