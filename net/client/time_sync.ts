import { clamp } from "./clamp.ts";

/** The most by which a clock runs fast or slow to meet its target. No player notices this. */
const MAX_TRIM = 0.04;
/** A small error is gone in about this time. */
const SETTLE_MS = 250;
/** An input clock this far behind jumps, since until then every input is late. */
const JUMP_MS = 60;
/** One this far ahead waits. It cannot go back, since those ticks' inputs are sent. */
const WAIT_MS = 300;

/** The part of `errorMs` to make up in `elapsedMs`, by running a little fast or slow. */
export function trim(errorMs: number, elapsedMs: number, maxFaster = MAX_TRIM): number {
  const wantedMs = errorMs * Math.min(elapsedMs / SETTLE_MS, 1);
  return clamp(wantedMs, -MAX_TRIM * elapsedMs, maxFaster * elapsedMs);
}

/** The clock by which input is sampled: the room's time, ahead by the trip there and the slack. */
export class TimeSync {
  /** Input for tick T is sampled when this passes T ticks. */
  clockMs = 0;
  /** How fast it ran in the last update. */
  rate = 1;

  /** Sets the clock outright. */
  jumpTo(clockMs: number): void {
    this.clockMs = clockMs;
    this.rate = 1;
  }

  /** Moves the clock on by about `elapsedMs`, toward `targetMs`. */
  advance(targetMs: number, elapsedMs: number): void {
    if (elapsedMs <= 0) return;
    const errorMs = targetMs - this.clockMs - elapsedMs;
    if (errorMs > JUMP_MS) return this.jumpTo(targetMs);
    const isWaiting = errorMs < -WAIT_MS || (this.rate === 0 && errorMs < -JUMP_MS);
    this.rate = isWaiting ? 0 : 1 + trim(errorMs, elapsedMs) / elapsedMs;
    this.clockMs += elapsedMs * this.rate;
  }
}
