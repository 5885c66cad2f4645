/** Spectators and unused tickets keep a room without a player open for this long, and no longer. */
export const MAX_VISIT_MS = 600_000;

/** The best reason that a room has to be open. */
export type Attendance = "players" | "visitors" | "nobody";

/** Decides when a room has been left for good. Times are the room's. */
export class Vacancy {
  /** Until this time it waits for its first person. */
  #waitsUntilMs: number;
  #keptUntilMs = -Infinity;
  /** When it last had a better reason than visitors. */
  #neededMs: number;

  constructor(nowMs: number, patienceMs: number) {
    this.#waitsUntilMs = nowMs + patienceMs;
    this.#neededMs = nowMs;
  }

  /** Waits for its first person no longer than this. */
  waitAtMost(untilMs: number): void {
    this.#waitsUntilMs = Math.min(this.#waitsUntilMs, untilMs);
  }

  /** Keeps it open until then, whoever comes and goes. */
  keepOpen(untilMs: number): void {
    this.#keptUntilMs = Math.max(this.#keptUntilMs, untilMs);
  }

  isAbandoned(attendance: Attendance, nowMs: number): boolean {
    const isNeeded = attendance === "players" ||
      nowMs < Math.max(this.#waitsUntilMs, this.#keptUntilMs);
    if (isNeeded) this.#neededMs = nowMs;
    return !isNeeded && (attendance === "nobody" || nowMs - this.#neededMs >= MAX_VISIT_MS);
  }
}
