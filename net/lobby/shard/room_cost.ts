import { MAX_LAG_MS } from "../../room/room.ts";

/** The typical cost is taken over one or two spans of this much play. */
const SPAN_MS = 500;
/** Time for a new room's code to be compiled, or for a heavy moment to pass. */
const GRACE_MS = 2000;

/** What some ticks cost. */
export class Tally {
  ticks = 0;
  sumMs = 0;
  maxMs = 0;
  /** The part of the sum that went in ticks so long that the thread's other rooms skipped time. */
  stallMs = 0;

  get meanMs(): number {
    return this.sumMs / Math.max(this.ticks, 1);
  }

  add(costMs: number): void {
    this.ticks++;
    this.sumMs += costMs;
    this.maxMs = Math.max(this.maxMs, costMs);
    if (costMs > MAX_LAG_MS) this.stallMs += costMs;
  }
}

/** The time that one room's game takes: its `checkInput`, `step` and bots. */
export class RoomCost {
  /** Ticks since the room was opened or restored. */
  ticks = 0;
  /** The mean of the latest ticks, without the longest, which may have met a pause. */
  typicalMs = 0;
  /** Set once the game has shown that it would not keep its rate even alone: its mean cost. */
  overrunMs: number | undefined;
  /** For whoever looks at longer periods, to read and to replace. */
  period = new Tally();
  readonly #tickMs: number;
  #span = new Tally();
  #spanBefore = new Tally();
  /** The ticks since the game last owed no time, and the most that it has owed since. */
  #arrears: Tally | undefined;
  #peakDebtMs = 0;

  constructor(tickMs: number) {
    this.#tickMs = tickMs;
  }

  add(costMs: number): void {
    this.ticks++;
    this.period.add(costMs);
    this.#updateTypical(costMs);
    if (costMs > this.#tickMs) this.#arrears ??= new Tally();
    if (this.#arrears) this.#updateDebt(this.#arrears, costMs);
  }

  #updateTypical(costMs: number): void {
    if (this.#span.ticks * this.#tickMs >= SPAN_MS) {
      this.#spanBefore = this.#span;
      this.#span = new Tally();
    }
    const span = this.#span, before = this.#spanBefore;
    span.add(costMs);
    const sumMs = span.sumMs + before.sumMs - Math.max(span.maxMs, before.maxMs);
    this.typicalMs = sumMs / Math.max(span.ticks + before.ticks - 1, 1);
  }

  /** One long tick is a debt that the next ones pay off. An overrun is a debt that goes on growing. */
  #updateDebt(arrears: Tally, costMs: number): void {
    arrears.add(costMs);
    const debtMs = arrears.sumMs - arrears.ticks * this.#tickMs;
    if (debtMs <= 0) {
      this.#arrears = undefined;
      this.#peakDebtMs = 0;
    } else if (debtMs > this.#peakDebtMs) {
      this.#peakDebtMs = debtMs;
      if (arrears.sumMs >= GRACE_MS && arrears.ticks > 1) this.overrunMs = arrears.meanMs;
    }
  }
}
