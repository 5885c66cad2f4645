import type { HostedRoom } from "./hosted_room.ts";
import { type LoadMeter, median } from "./load_meter.ts";

/** After this many ticks a room has a cost of its own. */
const PROBATION_TICKS = 3;
/** What is set aside for a room on probation. It shrinks as more new rooms pass theirs. */
const PROBATION_SHARE = 0.2;
/** By this age a room has its players, and its code has been compiled. */
const SETTLED_MS = 1000;
/** A room this old is past its countdown. So is one that is half as old as the oldest of its kind. */
const MATURE_MS = 30_000;

/** `unsure` means that rooms which have just opened must first show what they cost. */
export type Verdict = "fits" | "unsure" | "full";

/**
 * Judges whether a thread can take more, from what it has promised and not only from what it has
 * measured. A room that is new, or has not started, counts as much as a mature one of its kind, and a
 * session counts from its ticket on. So a rush of joins cannot all pass on one old measurement.
 */
export class Capacity {
  readonly #maxLoad: number;
  readonly #tickMs: number;
  readonly #meter: LoadMeter;

  /** A `maxLoad` of 1 is no limit. */
  constructor({ maxLoad, tickRate }: { maxLoad: number; tickRate: number }, meter: LoadMeter) {
    this.#maxLoad = maxLoad;
    this.#tickMs = 1000 / tickRate;
    this.#meter = meter;
  }

  /** Whether one more room fits beside `rooms`. By default it is of the newest one's kind. */
  judgeRoom(rooms: readonly HostedRoom[], nowMs: number, kind = rooms.at(-1)?.kind): Verdict {
    if (this.#maxLoad >= 1 || rooms.length === 0) return "fits";
    const { load, next } = this.#forecast(rooms, nowMs, kind);
    // A thread that shares its core never reaches the limit, and shows it by staying late. One that
    // is late and nearly idle would be no better off with fewer rooms.
    if (this.#meter.isStarved && this.#meter.load > this.#maxLoad / 2) return "full";
    const young = rooms.filter((it) => !this.#isSettled(it)), tried = young.filter(isTried).length;
    // One room at a time may always be tried. Beside others on probation, it needs a margin too.
    const untried = young.length - tried;
    const margin = untried > 0 ? (untried + 1) * PROBATION_SHARE / (1 + tried) : 0;
    if (load + next + margin <= this.#maxLoad) return "fits";
    return young.length === 0 ? "full" : "unsure";
  }

  /** Whether a newcomer to an open room would harm the others. Open rooms may fill past the limit. */
  isSaturated(rooms: readonly HostedRoom[], nowMs: number): boolean {
    if (this.#maxLoad >= 1 || rooms.length < 2) return false;
    const hasEvidence = rooms.some((it) => this.#isSettled(it));
    return hasEvidence && this.#forecast(rooms, nowMs).load > (1 + this.#maxLoad) / 2;
  }

  /** In shares of a core: all that is promised, and what the next room's game may take. */
  #forecast(
    rooms: readonly HostedRoom[],
    nowMs: number,
    nextKind?: string,
  ): { load: number; next: number } {
    let gamesMs = 0, nextMs = 0;
    for (const [kind, alike] of Map.groupBy(rooms, (it) => it.kind)) {
      const started = alike.filter((it) => this.#isSettled(it) && it.world.phase !== "lobby");
      const oldestTicks = Math.max(...started.map(({ cost }) => cost.ticks));
      const matureTicks = Math.min(oldestTicks / 2, MATURE_MS / this.#tickMs);
      const mature = new Set(started.filter(({ cost }) => cost.ticks >= matureTicks));
      const matureMs = medianCostMs([...mature]);
      const youngMs = medianCostMs(alike.filter((it) => isTried(it) && !mature.has(it)));
      const untriedMs = Math.max(matureMs, youngMs);
      for (const hosted of alike) {
        const leastMs = mature.has(hosted) ? 0 : isTried(hosted) ? matureMs : untriedMs;
        gamesMs += Math.max(hosted.cost.typicalMs, leastMs);
      }
      if (kind === nextKind) nextMs = untriedMs;
    }
    const sessions = rooms.reduce((sum, { room }) => sum + room.activeSessions(nowMs), 0);
    const load = gamesMs / this.#tickMs + this.#meter.overheadFor(sessions);
    return { load, next: nextMs / this.#tickMs };
  }

  #isSettled({ cost }: HostedRoom): boolean {
    return cost.ticks * this.#tickMs >= SETTLED_MS;
  }
}

function isTried({ cost }: HostedRoom): boolean {
  return cost.ticks >= PROBATION_TICKS;
}

function medianCostMs(rooms: readonly HostedRoom[]): number {
  return median(rooms.map(({ cost }) => cost.typicalMs));
}
