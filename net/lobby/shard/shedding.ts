import type { HostedRoom } from "./hosted_room.ts";
import { STALL_MEMORY_MS } from "./room_cost.ts";

const CHECK_MS = 1000;
/** A thread may be asked for more than a core on this many checks in a row. */
const PATIENCE_CHECKS = 5;
/** What shedding brings the demand down to, as a share of a core. */
const RELIEVED = 0.9;
const MAX_STALLS = 2;

/**
 * Closes rooms that would keep their rate alone, but keep others from theirs: one that stalls the
 * thread again and again, or as many as do not fit when games have grown since they were admitted.
 */
export class Shedding {
  readonly #tickMs: number;
  readonly #overhead: () => number;
  #checkedMs = -Infinity;
  #checksOver = 0;

  /** `overhead` gives the share of a core that goes to all but the games. */
  constructor(tickMs: number, overhead: () => number) {
    this.#tickMs = tickMs;
    this.#overhead = overhead;
  }

  /** `openRooms` gives the oldest first. */
  update(openRooms: () => HostedRoom[], nowMs: number): void {
    if (nowMs - this.#checkedMs < CHECK_MS) return;
    this.#checkedMs = nowMs;
    for (const hosted of openRooms()) {
      const { stallsMs } = hosted.cost;
      if (stallsMs.length <= MAX_STALLS || openRooms().length === 1) continue;
      hosted.overran(
        `${stallsMs.length} ticks in ${STALL_MEMORY_MS / 1000} s held the other rooms up, and ` +
          `the longest cost ${Math.round(Math.max(...stallsMs))} ms.`,
      );
    }
    this.#checksOver = this.#isOver(openRooms(), 1) ? this.#checksOver + 1 : 0;
    if (this.#checksOver <= PATIENCE_CHECKS) return;
    this.#checksOver = 0;
    for (let rooms; this.#isOver(rooms = openRooms(), RELIEVED);) {
      // Of rooms that cost about alike, the newest has the least to lose.
      const mostMs = Math.max(...rooms.map(({ cost }) => cost.typicalMs));
      const shed = rooms.findLast(({ cost }) => cost.typicalMs >= 0.8 * mostMs)!;
      shed.overran(shed.describeCost(shed.cost.typicalMs, rooms.length - 1));
    }
  }

  /** Closing rooms is no cure for a thread whose time goes mostly to other things. */
  #isOver(rooms: HostedRoom[], limit: number): boolean {
    const games = rooms.reduce((sum, { cost }) => sum + cost.typicalMs, 0) / this.#tickMs;
    return games > limit / 2 && games + this.#overhead() > limit;
  }
}
