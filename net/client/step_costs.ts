/** Costs are summed over this long, which evens out a clock that counts whole milliseconds. */
const WINDOW_MS = 200;
/** Or until confirmed steps have taken this long. A device so slow cannot wait to be found out. */
const WINDOW_WORK_MS = 20;
/** The rate of rollbacks remembers about this many windows. */
const RATE_SPAN = 10;
/** A ratio that cannot be measured is trusted for about this many, or a bad one would stand for good. */
const RATIO_SPAN = 100;
const SLOW_MS = 1;

/** The median of the last three values, which no single hitch moves. */
class Median {
  value: number;
  #recent: number[];

  constructor(value: number) {
    this.value = value;
    this.#recent = [value, value, value];
  }

  add(value: number): void {
    this.#recent = [...this.#recent.slice(1), value];
    this.value = [...this.#recent].sort((a, b) => a - b)[1];
  }
}

/** One turn of the prediction. */
export interface PredictionTurn {
  readonly steps: number;
  readonly spentMs: number;
  readonly rollbacks: number;
  /** Whether it showed a new tick. One that showed several had time for no more rollbacks. */
  readonly isNew: boolean;
}

/** What stepping costs on this device, with the copies, hashes and listeners that go with it. */
export class StepCosts {
  /** Rollbacks for each tick shown. */
  rollbackRate = 0;
  /** What a step cost in the last turn. It may be a hitch, so nothing that lasts is decided by it. */
  latestMs = 0;
  readonly #confirmedMs = new Median(0);
  /** A predicted step over a confirmed one, by which lockstep can tell what rollback would cost. */
  readonly #ratio = new Median(1);
  #window = emptyWindow(-Infinity);

  get confirmedMs(): number {
    return this.#confirmedMs.value;
  }

  get predictedMs(): number {
    return this.confirmedMs * this.#ratio.value;
  }

  /** Whether any window has ended. */
  get areKnown(): boolean {
    return this.#window.endMs > -Infinity;
  }

  /** Whether a step is long enough to make an input late. */
  get areSlow(): boolean {
    return this.confirmedMs > SLOW_MS;
  }

  addConfirmed(steps: number, spentMs: number): void {
    if (steps > 0) this.latestMs = spentMs / steps;
    this.#window.confirmedSteps += steps;
    this.#window.confirmedMs += spentMs;
  }

  addPrediction({ steps, spentMs, rollbacks, isNew }: PredictionTurn): void {
    const sums = this.#window;
    // The very first step stands in for a window, so that the next can bear it out.
    if (!this.areKnown && sums.confirmedSteps + sums.predictedSteps === 0) {
      this.#confirmedMs.add(spentMs / steps);
    }
    this.latestMs = spentMs / steps;
    sums.predictedSteps += steps;
    sums.predictedMs += spentMs;
    sums.rollbacks += rollbacks;
    if (isNew) sums.advances++;
  }

  /** Gives whether there are new figures. */
  update(nowMs: number): boolean {
    const sums = this.#window, ratio = this.#ratio;
    const isFull = nowMs >= sums.endMs || sums.confirmedMs >= WINDOW_WORK_MS;
    if (!isFull || sums.confirmedSteps === 0) return false;
    this.#window = emptyWindow(nowMs + WINDOW_MS);
    const stepMs = sums.confirmedMs / sums.confirmedSteps;
    this.#confirmedMs.add(stepMs);
    if (sums.predictedSteps === 0) {
      ratio.add(ratio.value - Math.max(ratio.value - 1, 0) / RATIO_SPAN);
    } else if (stepMs > 0) ratio.add(sums.predictedMs / sums.predictedSteps / stepMs);
    if (sums.advances > 0) {
      this.rollbackRate += (sums.rollbacks / sums.advances - this.rollbackRate) / RATE_SPAN;
    }
    return true;
  }
}

function emptyWindow(endMs: number) {
  const steps = { confirmedSteps: 0, confirmedMs: 0, predictedSteps: 0, predictedMs: 0 };
  return { endMs, ...steps, rollbacks: 0, advances: 0 };
}
