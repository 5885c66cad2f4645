/** Costs are summed over this long, which evens out a clock that counts whole milliseconds. */
const WINDOW_MS = 200;
/** The rate of rollbacks remembers about this many windows. */
const RATE_SPAN = 10;
const SLOW_MS = 1;

/** What one kind of step costs: the median of three windows, so that no single hitch moves it. */
class StepCost {
  ms = 0;
  /** Steps in this window. */
  steps = 0;
  #spentMs = 0;
  #recentMs = [0, 0, 0];

  add(steps: number, spentMs: number): void {
    if (steps === 0) return;
    this.steps += steps;
    this.#spentMs += spentMs;
  }

  closeWindow(): void {
    if (this.steps === 0) return;
    this.#recentMs = [...this.#recentMs.slice(1), this.#spentMs / this.steps];
    this.ms = [...this.#recentMs].sort((a, b) => a - b)[1];
    this.steps = this.#spentMs = 0;
  }
}

/** What stepping costs on this device, with the copies, hashes and listeners that go with it. */
export class StepCosts {
  readonly confirmed = new StepCost();
  /** Rollbacks for each tick shown. */
  rollbackRate = 0;
  readonly #predicted = new StepCost();
  /** A predicted step over a confirmed one. It stands through lockstep, which cannot measure it. */
  #ratio = 1;
  #advances = 0;
  #rollbacks = 0;
  #windowEndMs = -Infinity;

  /** Whether a step is long enough to make an input late. */
  get areSlow(): boolean {
    return this.confirmed.ms > SLOW_MS;
  }

  get predictedMs(): number {
    return this.confirmed.ms * this.#ratio;
  }

  /** Takes one turn of the prediction. One that shows several new ticks had time for no more. */
  addPrediction(turn: { steps: number; spentMs: number; rollbacks: number; isNew: boolean }): void {
    this.#predicted.add(turn.steps, turn.spentMs);
    this.#rollbacks += turn.rollbacks;
    if (turn.isNew) this.#advances++;
  }

  /** Gives whether there are new figures. */
  update(nowMs: number): boolean {
    const { confirmed } = this, predicted = this.#predicted, hasPredicted = predicted.steps > 0;
    if (nowMs < this.#windowEndMs || confirmed.steps === 0) return false;
    this.#windowEndMs = nowMs + WINDOW_MS;
    confirmed.closeWindow();
    predicted.closeWindow();
    if (hasPredicted && confirmed.ms > 0 && predicted.ms > 0) {
      this.#ratio = predicted.ms / confirmed.ms;
    }
    if (this.#advances > 0) {
      this.rollbackRate += (this.#rollbacks / this.#advances - this.rollbackRate) / RATE_SPAN;
      this.#advances = this.#rollbacks = 0;
    }
    return true;
  }
}
