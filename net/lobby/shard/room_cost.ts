import type { Settings } from "../../../engine/game/settings.ts";
import type { Thread } from "../system.ts";

/** The typical cost is taken over one or two spans of this much play. */
const SPAN_MS = 500;
/** Time for a new room's code to be compiled, or for a heavy moment to pass. */
const GRACE_MS = 2000;
/** How long a stall is held against a room. */
export const STALL_MEMORY_MS = 10_000;

/** The same for rooms with the same settings, which are likely to cost alike. */
export function kindOf(settings: Settings): string {
  return JSON.stringify(settings);
}

/** What some ticks cost. */
class Tally {
  ticks = 0;
  sumMs = 0;
  maxMs = 0;

  add(costMs: number): void {
    this.ticks++;
    this.sumMs += costMs;
    this.maxMs = Math.max(this.maxMs, costMs);
  }
}

/** The ticks since a game last owed no time. */
interface Arrears {
  readonly tally: Tally;
  /** What the first of them cost, and the thread's clocks after it. */
  readonly firstMs: number;
  readonly sinceMs: number;
  readonly cpuSinceMs: number;
  peakDebtMs: number;
}

/** The time that one room's game takes: its `checkInput`, `step` and bots. */
export class RoomCost {
  /** Ticks since the room was opened or restored. */
  ticks = 0;
  /** The mean of the latest ticks, without the longest, which may have met a pause. */
  typicalMs = 0;
  /** Set once the game has shown that it would not keep its rate even alone: its mean cost. */
  overrunMs: number | undefined;
  readonly #tickMs: number;
  readonly #thread: Thread;
  #span = new Tally();
  #spanBefore = new Tally();
  #arrears: Arrears | undefined;
  #stalls: { readonly atMs: number; readonly costMs: number }[] = [];

  constructor(tickMs: number, thread: Thread) {
    this.#tickMs = tickMs;
    this.#thread = thread;
  }

  /** What each of its recent stalls cost. */
  get stallsMs(): number[] {
    const sinceMs = this.#thread.clock.now() - STALL_MEMORY_MS;
    this.#stalls = this.#stalls.filter(({ atMs }) => atMs > sinceMs);
    return this.#stalls.map(({ costMs }) => costMs);
  }

  /** Notes a tick so long that the thread's other rooms skipped time. */
  stalled(costMs: number): void {
    this.#stalls.push({ atMs: this.#thread.clock.now(), costMs });
  }

  add(costMs: number): void {
    this.ticks++;
    this.#updateTypical(costMs);
    if (costMs > this.#tickMs && !this.#arrears) {
      const sinceMs = this.#thread.clock.now(), cpuSinceMs = this.#thread.cpuMs();
      this.#arrears = { tally: new Tally(), firstMs: costMs, sinceMs, cpuSinceMs, peakDebtMs: 0 };
    }
    if (this.#arrears) this.#updateDebt(this.#arrears, costMs);
  }

  #updateTypical(costMs: number): void {
    if (this.#span.ticks * this.#tickMs >= SPAN_MS || this.#span.sumMs >= SPAN_MS) {
      this.#spanBefore = this.#span;
      this.#span = new Tally();
    }
    const span = this.#span, before = this.#spanBefore;
    span.add(costMs);
    const sumMs = span.sumMs + before.sumMs - Math.max(span.maxMs, before.maxMs);
    this.typicalMs = sumMs / Math.max(span.ticks + before.ticks - 1, 1);
  }

  /** One long tick is a debt that the next ones pay off. An overrun is a debt that goes on growing. */
  #updateDebt(arrears: Arrears, costMs: number): void {
    const { tally } = arrears, thread = this.#thread;
    tally.add(costMs);
    const debtMs = tally.sumMs - tally.ticks * this.#tickMs;
    if (debtMs <= 0) this.#arrears = undefined;
    if (debtMs <= arrears.peakDebtMs) return;
    arrears.peakDebtMs = debtMs;
    if (tally.sumMs < GRACE_MS || tally.ticks < 2) return;
    // A thread in arrears never sleeps, so this is how much of its core the system lets it have.
    const share = (thread.cpuMs() - arrears.cpuSinceMs) / (thread.clock.now() - arrears.sinceMs);
    const meanMs = (tally.sumMs - arrears.firstMs) / (tally.ticks - 1);
    if (meanMs * share > this.#tickMs) this.overrunMs = meanMs;
  }
}
