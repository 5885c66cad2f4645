/**
 * The contact solver: Erin Catto's soft step. In each substep, `pushApart` acts as a stiff, heavily
 * damped spring against overlap, the bodies move, `relax` takes back the speed that the spring
 * added, and `rub` applies friction. Most of a busy step is spent in these loops.
 *
 * At a point, the speed apart is n·(vB − vA) + armB·ωB − armA·ωA.
 *
 * Each loop's body is one long chain of arithmetic, so its speed is set by how many rows the
 * processor can work on at once. That is why the loops are short, and why neighbours in the
 * schedule are far apart in the world. They call nothing, since a compiler that saw a loop idle
 * would not inline the calls: `x + W - W` is `whole(x)`, and `(x + |x|) / 2` is max(x, 0) with no
 * branch to mispredict.
 *
 * @module
 */
import { FINE, UNIT, WHOLE, whole } from "../storage/numbers.ts";
import { MOTION, POINT, ROW, TURN, workspace } from "./workspace.ts";

const W = WHOLE;
const { motions, rows, schedule } = workspace;
const { VELOCITY_X, VELOCITY_Y, SPIN, MOVED_X, MOVED_Y, TURNED } = MOTION;
const { NORMAL_X, NORMAL_Y, SHARE_A, SHARE_B, TWIST_A, TWIST_B, FIRMNESS, FRICTION, POINTS } = ROW;
const { SLIDE_ARM_A, SLIDE_ARM_B, SLIDE_MASS, SLIDE_IMPULSE, LOAD } = ROW;
const { ARM_A, ARM_B, MASS, IMPULSE, GAP, START_GAP, STRIDE: NEXT_POINT } = POINT;
const { A, B, START, END, STRIDE: NEXT_TURN } = TURN;

/** Overlap is undone at this many times its depth each second, up to 3 m/s at `DEEPEST`. */
const PUSH_RATE = 9, DEEPEST = whole(-3 * UNIT * FINE / PUSH_RATE);
/** Masking an address tells the compiler that adding an offset to it cannot overflow. */
const ADDRESS = 0xfffffff;

/**
 * Where there is a gap, Δλ = −m (speed + gap / h), which lets it close and no more. Where there is
 * overlap, λ becomes firmness · (λ − m (speed + rate · gap)). Always λ ≥ 0.
 */
export function pushApart(substepRate: number): void {
  const { headOnEnd, scheduleEnd } = workspace;
  pushHeadOn(headOnEnd, substepRate);
  for (let next = headOnEnd; next < scheduleEnd; next += NEXT_TURN) {
    const turn = next & ADDRESS, a = schedule[turn + A] & ADDRESS, b = schedule[turn + B] & ADDRESS;
    const row = schedule[turn + START] & ADDRESS, end = schedule[turn + END];
    const nx = rows[row + NORMAL_X], ny = rows[row + NORMAL_Y], firmness = rows[row + FIRMNESS];
    const twistA = rows[row + TWIST_A], twistB = rows[row + TWIST_B];
    const vax = motions[a + VELOCITY_X], vay = motions[a + VELOCITY_Y];
    const vbx = motions[b + VELOCITY_X], vby = motions[b + VELOCITY_Y];
    let spinA = motions[a + SPIN], spinB = motions[b + SPIN], push = 0;
    const apart = nx * (vbx - vax) + ny * (vby - vay);
    for (let at = row + POINTS; at < end; at += NEXT_POINT) {
      const point = at & ADDRESS, armA = rows[point + ARM_A], armB = rows[point + ARM_B];
      const gap = rows[point + GAP], old = rows[point + IMPULSE], mass = rows[point + MASS];
      const speed = apart + push + (armB * spinB - armA * spinA);
      const wanted = gap > 0
        ? old - mass * (speed + gap * substepRate)
        : firmness * (old - mass * (speed + PUSH_RATE * (gap < DEEPEST ? DEEPEST : gap)));
      const impulse = (wanted + Math.abs(wanted)) * 0.5 + W - W, change = impulse - old;
      rows[point + IMPULSE] = impulse;
      push += change;
      spinA -= twistA * armA * change;
      spinB += twistB * armB * change;
    }
    const shareA = rows[row + SHARE_A], shareB = rows[row + SHARE_B];
    motions[a + VELOCITY_X] = vax - shareA * nx * push + W - W;
    motions[a + VELOCITY_Y] = vay - shareA * ny * push + W - W;
    motions[a + SPIN] = spinA + W - W;
    motions[b + VELOCITY_X] = vbx + shareB * nx * push + W - W;
    motions[b + VELOCITY_Y] = vby + shareB * ny * push + W - W;
    motions[b + SPIN] = spinB + W - W;
  }
}

/** `pushApart` for rows whose arms are 0, and whose mass is therefore 1. */
function pushHeadOn(end: number, substepRate: number): void {
  for (let next = 0; next < end; next += NEXT_TURN) {
    const turn = next & ADDRESS, a = schedule[turn + A] & ADDRESS, b = schedule[turn + B] & ADDRESS;
    const row = schedule[turn + START] & ADDRESS;
    const nx = rows[row + NORMAL_X], ny = rows[row + NORMAL_Y];
    const gap = rows[row + POINTS + GAP], old = rows[row + POINTS + IMPULSE];
    const vax = motions[a + VELOCITY_X], vay = motions[a + VELOCITY_Y];
    const vbx = motions[b + VELOCITY_X], vby = motions[b + VELOCITY_Y];
    const speed = nx * (vbx - vax) + ny * (vby - vay);
    const wanted = gap > 0
      ? old - gap * substepRate - speed
      : rows[row + FIRMNESS] * (old - PUSH_RATE * (gap < DEEPEST ? DEEPEST : gap) - speed);
    const impulse = (wanted + Math.abs(wanted)) * 0.5 + W - W, push = impulse - old;
    const pushA = rows[row + SHARE_A] * push, pushB = rows[row + SHARE_B] * push;
    rows[row + POINTS + IMPULSE] = impulse;
    motions[a + VELOCITY_X] = vax - pushA * nx + W - W;
    motions[a + VELOCITY_Y] = vay - pushA * ny + W - W;
    motions[b + VELOCITY_X] = vbx + pushB * nx + W - W;
    motions[b + VELOCITY_Y] = vby + pushB * ny + W - W;
  }
}

/** Measures each gap again, and solves it rigidly: Δλ = −m (speed + max(gap, 0) / h). */
export function relax(substepRate: number): void {
  const { headOnEnd, scheduleEnd } = workspace;
  relaxHeadOn(headOnEnd, substepRate);
  for (let next = headOnEnd; next < scheduleEnd; next += NEXT_TURN) {
    const turn = next & ADDRESS, a = schedule[turn + A] & ADDRESS, b = schedule[turn + B] & ADDRESS;
    const row = schedule[turn + START] & ADDRESS, end = schedule[turn + END];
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
      const gap = rows[point + START_GAP] + parted + armB * turnedB - armA * turnedA + W - W;
      const old = rows[point + IMPULSE];
      rows[point + GAP] = gap;
      // A point that has not met yet keeps its speed, so that it has all of it to bounce with.
      if (old === 0 && gap > 0) continue;
      const speed = apart + (gap > 0 ? gap * substepRate : 0) + push +
        (armB * spinB - armA * spinA);
      const wanted = old - rows[point + MASS] * speed;
      const impulse = (wanted + Math.abs(wanted)) * 0.5 + W - W, change = impulse - old;
      rows[point + IMPULSE] = impulse;
      push += change;
      load += impulse;
      spinA -= twistA * armA * change;
      spinB += twistB * armB * change;
    }
    const shareA = rows[row + SHARE_A], shareB = rows[row + SHARE_B];
    rows[row + LOAD] = load;
    motions[a + VELOCITY_X] = vax - shareA * nx * push + W - W;
    motions[a + VELOCITY_Y] = vay - shareA * ny * push + W - W;
    motions[a + SPIN] = spinA + W - W;
    motions[b + VELOCITY_X] = vbx + shareB * nx * push + W - W;
    motions[b + VELOCITY_Y] = vby + shareB * ny * push + W - W;
    motions[b + SPIN] = spinB + W - W;
  }
}

function relaxHeadOn(end: number, substepRate: number): void {
  for (let next = 0; next < end; next += NEXT_TURN) {
    const turn = next & ADDRESS, a = schedule[turn + A] & ADDRESS, b = schedule[turn + B] & ADDRESS;
    const row = schedule[turn + START] & ADDRESS;
    const nx = rows[row + NORMAL_X], ny = rows[row + NORMAL_Y], old = rows[row + POINTS + IMPULSE];
    const parted = nx * (motions[b + MOVED_X] - motions[a + MOVED_X]) +
      ny * (motions[b + MOVED_Y] - motions[a + MOVED_Y]);
    const gap = rows[row + POINTS + GAP] = rows[row + POINTS + START_GAP] + parted + W - W;
    if (old === 0 && gap > 0) {
      rows[row + LOAD] = 0;
      continue;
    }
    const vax = motions[a + VELOCITY_X], vay = motions[a + VELOCITY_Y];
    const vbx = motions[b + VELOCITY_X], vby = motions[b + VELOCITY_Y];
    const speed = nx * (vbx - vax) + ny * (vby - vay);
    const wanted = (gap > 0 ? old - gap * substepRate : old) - speed;
    const impulse = (wanted + Math.abs(wanted)) * 0.5 + W - W, push = impulse - old;
    const pushA = rows[row + SHARE_A] * push, pushB = rows[row + SHARE_B] * push;
    rows[row + POINTS + IMPULSE] = rows[row + LOAD] = impulse;
    motions[a + VELOCITY_X] = vax - pushA * nx + W - W;
    motions[a + VELOCITY_Y] = vay - pushA * ny + W - W;
    motions[b + VELOCITY_X] = vbx + pushB * nx + W - W;
    motions[b + VELOCITY_Y] = vby + pushB * ny + W - W;
  }
}

/** Friction: stops each row's sliding, with at most μ times its load. */
export function rub(): void {
  for (let next = 0, end = workspace.scheduleEnd; next < end; next += NEXT_TURN) {
    const turn = next & ADDRESS, row = schedule[turn + START] & ADDRESS;
    const old = rows[row + SLIDE_IMPULSE], most = rows[row + FRICTION] * rows[row + LOAD];
    if (most === 0 && old === 0) continue;
    const a = schedule[turn + A] & ADDRESS, b = schedule[turn + B] & ADDRESS;
    const nx = rows[row + NORMAL_X], ny = rows[row + NORMAL_Y];
    const armA = rows[row + SLIDE_ARM_A], armB = rows[row + SLIDE_ARM_B];
    const vax = motions[a + VELOCITY_X], vay = motions[a + VELOCITY_Y], spinA = motions[a + SPIN];
    const vbx = motions[b + VELOCITY_X], vby = motions[b + VELOCITY_Y], spinB = motions[b + SPIN];
    const sliding = nx * (vby - vay) - ny * (vbx - vax) + (armB * spinB - armA * spinA);
    // Kept within ±most.
    const wanted = old - rows[row + SLIDE_MASS] * sliding;
    const impulse = (Math.abs(wanted + most) - Math.abs(wanted - most)) * 0.5 + W - W;
    const slide = impulse - old;
    const slideA = rows[row + SHARE_A] * slide, slideB = rows[row + SHARE_B] * slide;
    rows[row + SLIDE_IMPULSE] = impulse;
    motions[a + VELOCITY_X] = vax + slideA * ny + W - W;
    motions[a + VELOCITY_Y] = vay - slideA * nx + W - W;
    motions[a + SPIN] = spinA - rows[row + TWIST_A] * armA * slide + W - W;
    motions[b + VELOCITY_X] = vbx - slideB * ny + W - W;
    motions[b + VELOCITY_Y] = vby + slideB * nx + W - W;
    motions[b + SPIN] = spinB + rows[row + TWIST_B] * armB * slide + W - W;
  }
}
