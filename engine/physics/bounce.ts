/**
 * Restitution. Before each substep, a contact that is about to close fast enough is reflected by
 * one impulse, one pair at a time. Each such impact keeps momentum, and with a restitution of 1
 * energy too, however many come together.
 *
 * @module
 */
import * as numbers from "./numbers.ts";
import * as tables from "./tables.ts";
import * as space from "./workspace.ts";

const { clamp, FINE, whole } = numbers;
const { SURFACE_ONE } = tables;
const { BOUNCY, LINK, MOTION, POINT, ROW, workspace } = space;
const { motions, rows, links, bouncy } = workspace;
const { VELOCITY_X, VELOCITY_Y, SPIN, BARE_X } = MOTION;
const { NORMAL_X, NORMAL_Y, SHARE_A, SHARE_B, TWIST_A, TWIST_B } = ROW;

/** One impact can cause another. The solver takes what is left after this many rounds. */
const MAX_ROUNDS = 8;

/** Reflects every bouncy contact that would close in the next substep at over `leastSpeed`. */
export function bounce(substepRate: number, leastSpeed: number): void {
  const { bouncyEnd } = workspace;
  for (let round = 0, again = true; again && round < MAX_ROUNDS; round++) {
    again = false;
    for (let at = 0; at < bouncyEnd; at += BOUNCY.STRIDE) {
      if (
        reflect(bouncy[at + BOUNCY.LINK], bouncy[at + BOUNCY.RESTITUTION], substepRate, leastSpeed)
      ) again = true;
    }
  }
}

/** λ = −(1 + e) m · speed, at the middle of the points that close, with the friction that allows. */
function reflect(
  link: number,
  restitution: number,
  substepRate: number,
  leastSpeed: number,
): boolean {
  const a = links[link + LINK.A], b = links[link + LINK.B], row = links[link + LINK.START];
  const nx = rows[row + NORMAL_X], ny = rows[row + NORMAL_Y];
  const vx = motions[b + VELOCITY_X] - motions[a + VELOCITY_X];
  const vy = motions[b + VELOCITY_Y] - motions[a + VELOCITY_Y];
  const spinA = motions[a + SPIN], spinB = motions[b + SPIN];
  let closing = 0, armA = 0, armB = 0;
  for (let point = row + ROW.POINTS; point < links[link + LINK.END]; point += POINT.STRIDE) {
    const speed = nx * vx + ny * vy + rows[point + POINT.ARM_B] * spinB -
      rows[point + POINT.ARM_A] * spinA;
    if (speed >= -(leastSpeed + 1) * FINE || rows[point + POINT.GAP] * substepRate + speed > 0) {
      continue;
    }
    closing++;
    armA += rows[point + POINT.ARM_A];
    armB += rows[point + POINT.ARM_B];
  }
  if (closing === 0) return false;
  armA /= closing;
  armB /= closing;
  const twistA = rows[row + TWIST_A], twistB = rows[row + TWIST_B];
  const speed = nx * vx + ny * vy + armB * spinB - armA * spinA;
  const push = whole(
    -(1 + restitution / SURFACE_ONE) * speed / (1 + twistA * armA * armA + twistB * armB * armB),
  );
  const slideArmA = rows[row + ROW.SLIDE_ARM_A], slideArmB = rows[row + ROW.SLIDE_ARM_B];
  const sliding = nx * vy - ny * vx + slideArmB * (spinB + twistB * armB * push) -
    slideArmA * (spinA - twistA * armA * push);
  const most = rows[row + ROW.FRICTION] * push;
  const slide = whole(clamp(-rows[row + ROW.SLIDE_MASS] * sliding, -most, most));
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
  return true;
}
