import { trim } from "./time_sync.ts";

/** After a stall, play runs up to this much faster until the delay is what it was. */
const MAX_RECOVERY = 0.25;

/** Lockstep's playhead. It runs evenly, a slack behind the frames' usual time of arrival. */
export class JitterBuffer {
  /** Frame T is played when this passes T ticks. */
  playheadMs = 0;
  /** How fast it meant to run in the last update. */
  rate = 1;

  /**
   * Moves on by about `elapsedMs` toward `targetMs`, but not past `missingMs`, the time of the
   * first frame that has not arrived. Returns how long it stood still for that.
   */
  advance(targetMs: number, missingMs: number, elapsedMs: number): number {
    if (elapsedMs <= 0) return 0;
    this.rate = 1 +
      trim(targetMs - this.playheadMs - elapsedMs, elapsedMs, MAX_RECOVERY) / elapsedMs;
    const wantedMs = this.playheadMs + elapsedMs * this.rate;
    this.playheadMs = Math.max(Math.min(wantedMs, missingMs), this.playheadMs);
    return (wantedMs - this.playheadMs) / this.rate;
  }
}
