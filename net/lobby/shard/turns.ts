import type { Clock } from "../clock.ts";
import type { HostedRoom } from "./hosted_room.ts";
import type { TimeLimit } from "./time_limit.ts";

/** Rooms share a call of the watchdog, and wait for each other to send, up to this much game time. */
const BATCH_MS = 2;
/** The share of a tick after which a room that is behind lets the others, and the sockets, go on. */
const QUANTUM = 1 / 4;

/**
 * Makes the ticks of a thread's rooms. They take turns, one tick each and the cheapest first. A room
 * that is behind gets further turns until it has used its quantum, so a cheap room catches up
 * however slow its neighbour is.
 */
export class Turns {
  /** All the time that games' code has had, also in tries that were cut off. */
  gameMs = 0;
  readonly #clock: Clock;
  readonly #limit: TimeLimit;
  /** Rooms whose tick was cut off, and waits for its second try. */
  readonly #suspects = new Set<HostedRoom>();
  #batch: HostedRoom[] = [];
  /** How many of the batch have played, and what each took. */
  #played = 0;
  readonly #costsMs: number[] = [];

  constructor(clock: Clock, limit: TimeLimit) {
    this.#clock = clock;
    this.#limit = limit;
  }

  /** Serves `rooms`, which it may change, as of `nowMs`. */
  take(rooms: HostedRoom[], nowMs: number): void {
    // One to a wake, so that the others play between the tries of several.
    const [suspect] = this.#suspects;
    const queue = suspect ? rooms.filter((it) => !this.#suspects.has(it)) : rooms;
    queue.sort(byCost);
    for (const hosted of queue) hosted.wake();
    for (let next = 0; next < queue.length;) {
      const batch: HostedRoom[] = [];
      for (let expectedMs = 0; next < queue.length; next++) {
        const hosted = queue[next];
        if ((expectedMs += hosted.cost.typicalMs) > BATCH_MS && batch.length > 0) break;
        if (hosted.draft(nowMs)) batch.push(hosted);
        else hosted.send(nowMs);
      }
      this.#play(batch, nowMs);
      for (const hosted of batch) {
        if (this.#suspects.has(hosted)) continue;
        if (hosted.room.isDue(nowMs) && hosted.awakeMs < QUANTUM * hosted.room.world.tickMs) {
          queue.push(hosted);
        } else hosted.send(nowMs);
      }
    }
    if (suspect) this.#retry(suspect, nowMs);
  }

  #play(batch: HostedRoom[], nowMs: number): void {
    this.#batch = batch;
    for (let done = this.#played = 0; done < batch.length; done = ++this.#played) {
      const startMs = this.#clock.now();
      let failure: { error: unknown } | undefined;
      try {
        this.#limit.tryBriefly(this.#playBatch);
      } catch (error) {
        failure = { error };
      }
      this.gameMs += this.#clock.now() - startMs;
      for (let i = done; i < this.#played; i++) batch[i].commit(this.#costsMs[i], nowMs);
      const stopped = batch[this.#played];
      if (failure) stopped.fail(failure.error, nowMs);
      else if (stopped) {
        stopped.undo();
        this.#suspects.add(stopped);
      }
    }
  }

  readonly #playBatch = (): void => {
    for (let startMs = this.#clock.now(); this.#played < this.#batch.length; this.#played++) {
      this.#batch[this.#played].play();
      startMs += this.#costsMs[this.#played] = this.#clock.now() - startMs;
    }
  };

  #retry(hosted: HostedRoom, nowMs: number): void {
    this.#suspects.delete(hosted);
    if (hosted.room.closedFor) return;
    const startMs = this.#clock.now();
    let failure: { error: unknown } | undefined;
    try {
      this.#limit.tryFully(() => hosted.play(), () => hosted.calling);
    } catch (error) {
      failure = { error };
    }
    const costMs = this.#clock.now() - startMs;
    this.gameMs += costMs;
    if (failure) hosted.fail(failure.error, nowMs);
    // Code that hangs only on its first try must not get that time free, tick after tick.
    else hosted.commit(Math.max(costMs, this.#limit.briefMs), nowMs);
    hosted.send(nowMs);
  }
}

function byCost(a: HostedRoom, b: HostedRoom): number {
  return a.cost.typicalMs - b.cost.typicalMs;
}
