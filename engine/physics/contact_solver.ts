/**
 * The contact solver: Erin Catto's soft step. In each substep, `pushApart` acts as a stiff, heavily
 * damped spring against overlap, the bodies move, and `relax` takes back the speed that the spring
 * added. Most of a busy step is spent in these two loops.
 *
 * At a point, the speed apart is n·(vB − vA) + armB·ωB − armA·ωA.
 *
 * @module
 */
import { FINE, UNIT, whole } from "./numbers.ts";
import { LINK, MOTION, POINT, ROW, workspace } from "./workspace.ts";

const { VELOCITY_X, VELOCITY_Y, SPIN, MOVED_X, MOVED_Y, TURNED } = MOTION;
const { NORMAL_X, NORMAL_Y, SHARE_A, SHARE_B, TWIST_A, TWIST_B, SOFTNESS, FRICTION, POINTS } = ROW;
const { SLIDE_ARM_A, SLIDE_ARM_B, SLIDE_MASS, SLIDE_IMPULSE } = ROW;
const { ARM_A, ARM_B, MASS, IMPULSE, GAP, START_GAP, STRIDE: NEXT_POINT } = POINT;
const { A, B, START, END, STRIDE: NEXT_LINK } = LINK;

/** Overlap is undone at this many times its depth each second, and no faster than `MAX_PUSH`. */
const PUSH_RATE = 9;
const MAX_PUSH = 3 * UNIT * FINE;
/** Masking an address tells the compiler that adding an offset to it cannot overflow. */
const ADDRESS = 0xfffffff;

/**
 * Where there is a gap, Δλ = −m (speed + gap / h), which lets it close and no more. Where there is
 * overlap, Δλ = −m (1 − softness) (speed + rate · gap) − softness · λ. Always λ ≥ 0.
 */
export function pushApart(substepRate: number): void {
  const { motions, rows, links, linksEnd } = workspace;
  for (let next = 0; next < linksEnd; next += NEXT_LINK) {
    const link = next & ADDRESS, a = links[link + A] & ADDRESS, b = links[link + B] & ADDRESS;
    const row = links[link + START] & ADDRESS, end = links[link + END];
    const nx = rows[row + NORMAL_X], ny = rows[row + NORMAL_Y], softness = rows[row + SOFTNESS];
    const twistA = rows[row + TWIST_A], twistB = rows[row + TWIST_B];
    const vax = motions[a + VELOCITY_X], vay = motions[a + VELOCITY_Y];
    const vbx = motions[b + VELOCITY_X], vby = motions[b + VELOCITY_Y];
    let spinA = motions[a + SPIN], spinB = motions[b + SPIN], push = 0;
    const apart = nx * (vbx - vax) + ny * (vby - vay);
    for (let at = row + POINTS; at < end; at += NEXT_POINT) {
      const point = at & ADDRESS, armA = rows[point + ARM_A], armB = rows[point + ARM_B];
      const gap = rows[point + GAP], old = rows[point + IMPULSE], mass = rows[point + MASS];
      const speed = apart + push + armB * spinB - armA * spinA;
      const bias = gap * PUSH_RATE;
      const wanted = gap > 0
        ? old - mass * (speed + gap * substepRate)
        : (1 - softness) * (old - mass * (speed + (bias < -MAX_PUSH ? -MAX_PUSH : bias)));
      const impulse = whole(positive(wanted)), change = impulse - old;
      rows[point + IMPULSE] = impulse;
      push += change;
      spinA -= twistA * armA * change;
      spinB += twistB * armB * change;
    }
    const pushA = rows[row + SHARE_A] * push, pushB = rows[row + SHARE_B] * push;
    motions[a + VELOCITY_X] = whole(vax - pushA * nx);
    motions[a + VELOCITY_Y] = whole(vay - pushA * ny);
    motions[a + SPIN] = whole(spinA);
    motions[b + VELOCITY_X] = whole(vbx + pushB * nx);
    motions[b + VELOCITY_Y] = whole(vby + pushB * ny);
    motions[b + SPIN] = whole(spinB);
  }
}

/**
 * Measures each gap again, and solves it rigidly: Δλ = −m (speed + max(gap, 0) / h). Then friction
 * stops the sliding, with at most μ times the sum of λ.
 */
export function relax(substepRate: number): void {
  const { motions, rows, links, linksEnd } = workspace;
  for (let next = 0; next < linksEnd; next += NEXT_LINK) {
    const link = next & ADDRESS, a = links[link + A] & ADDRESS, b = links[link + B] & ADDRESS;
    const row = links[link + START] & ADDRESS, end = links[link + END];
    const nx = rows[row + NORMAL_X], ny = rows[row + NORMAL_Y];
    const twistA = rows[row + TWIST_A], twistB = rows[row + TWIST_B];
    const turnedA = motions[a + TURNED], turnedB = motions[b + TURNED];
    const parted = nx * (motions[b + MOVED_X] - motions[a + MOVED_X]) +
      ny * (motions[b + MOVED_Y] - motions[a + MOVED_Y]);
    const vax = motions[a + VELOCITY_X], vay = motions[a + VELOCITY_Y];
    const vbx = motions[b + VELOCITY_X], vby = motions[b + VELOCITY_Y];
    let spinA = motions[a + SPIN], spinB = motions[b + SPIN], push = 0, load = 0;
    const apart = nx * (vbx - vax) + ny * (vby - vay);
    for (let at = row + POINTS; at < end; at += NEXT_POINT) {
      const point = at & ADDRESS, armA = rows[point + ARM_A], armB = rows[point + ARM_B];
      const gap = whole(rows[point + START_GAP] + parted + armB * turnedB - armA * turnedA);
      const old = rows[point + IMPULSE];
      rows[point + GAP] = gap;
      // A point that has not met yet keeps its speed, so that it has all of it to bounce with.
      if (old === 0 && gap > 0) continue;
      const speed = apart + push + armB * spinB - armA * spinA;
      const impulse = whole(
        positive(old - rows[point + MASS] * (speed + positive(gap) * substepRate)),
      );
      const change = impulse - old;
      rows[point + IMPULSE] = impulse;
      push += change;
      load += impulse;
      spinA -= twistA * armA * change;
      spinB += twistB * armB * change;
    }
    const armA = rows[row + SLIDE_ARM_A], armB = rows[row + SLIDE_ARM_B];
    const old = rows[row + SLIDE_IMPULSE], most = rows[row + FRICTION] * load;
    const sliding = nx * (vby - vay) - ny * (vbx - vax) + armB * spinB - armA * spinA;
    const impulse = whole(within(old - rows[row + SLIDE_MASS] * sliding, most)),
      slide = impulse - old;
    rows[row + SLIDE_IMPULSE] = impulse;
    const x = push * nx - slide * ny, y = push * ny + slide * nx;
    const shareA = rows[row + SHARE_A], shareB = rows[row + SHARE_B];
    motions[a + VELOCITY_X] = whole(vax - shareA * x);
    motions[a + VELOCITY_Y] = whole(vay - shareA * y);
    motions[a + SPIN] = whole(spinA - twistA * armA * slide);
    motions[b + VELOCITY_X] = whole(vbx + shareB * x);
    motions[b + VELOCITY_Y] = whole(vby + shareB * y);
    motions[b + SPIN] = whole(spinB + twistB * armB * slide);
  }
}

/** max(x, 0), without a branch to mispredict. */
function positive(x: number): number {
  return (x + Math.abs(x)) * 0.5;
}

/** x, kept within ±limit, without a branch to mispredict. */
function within(x: number, limit: number): number {
  return (Math.abs(x + limit) - Math.abs(x - limit)) * 0.5;
}
