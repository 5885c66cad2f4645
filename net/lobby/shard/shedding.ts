import type { HostedRoom } from "./hosted_room.ts";
import { Tally } from "./room_cost.ts";

const PERIOD_MS = 5000;
/** With this share of a thread's time, its games are why it is behind. */
const GAMES_SHARE = 0.7;

/**
 * Closes a room when each would keep its rate alone, but together they do not. That takes two periods
 * in a row in which a room skipped time, and in which the games' own code explains that. So a thread
 * that is paused, or is short of CPU for another reason, only runs late.
 */
export class Shedding {
  readonly #skippedMs = new WeakMap<HostedRoom, number>();
  #startMs: number;
  #wasBehind = false;

  constructor(nowMs: number) {
    this.#startMs = nowMs;
  }

  /** `openRooms` gives the oldest first. */
  update(openRooms: () => HostedRoom[], nowMs: number): void {
    if (nowMs - this.#startMs < PERIOD_MS) return;
    const rooms = openRooms(), culprit = this.#culprit(rooms, nowMs - this.#startMs);
    if (this.#wasBehind) culprit?.overran(culprit.cost.period.meanMs, rooms.length - 1);
    this.#wasBehind = culprit !== undefined;
    this.#startMs = nowMs;
    for (const hosted of rooms) {
      hosted.cost.period = new Tally();
      this.#skippedMs.set(hosted, hosted.room.skippedMs);
    }
  }

  #culprit(rooms: HostedRoom[], periodMs: number): HostedRoom | undefined {
    const most = (of: (it: HostedRoom) => number): number => Math.max(0, ...rooms.map(of));
    const lostMs = most((it) => it.room.skippedMs - (this.#skippedMs.get(it) ?? 0));
    if (lostMs === 0) return undefined;
    const stallMs = most(({ cost }) => cost.period.stallMs);
    if (stallMs >= lostMs / 2) return rooms.find(({ cost }) => cost.period.stallMs === stallMs);
    const gamesMs = rooms.reduce((sum, { cost }) => sum + cost.period.sumMs, 0);
    if (gamesMs < GAMES_SHARE * periodMs) return undefined;
    // Of rooms that cost about alike, the newest has the least to lose.
    const costliestMs = most(({ cost }) => cost.period.meanMs);
    return rooms.findLast(({ cost }) => cost.period.meanMs >= 0.8 * costliestMs);
  }
}
