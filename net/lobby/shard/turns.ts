import { MAX_LAG_MS } from "../../room/room.ts";
import type { Clock } from "../clock.ts";
import type { HostedRoom } from "./hosted_room.ts";
import type { Suspicion, TimeLimit } from "./time_limit.ts";

/** Rooms share a call of the watchdog, and wait for each other to send, up to this much game time. */
const BATCH_MS = 2;
/** The share of a tick after which a room that is behind lets the others, and the sockets, go on. */
const QUANTUM = 1 / 4;
/**
 * A bug that hangs one room may hang many. So for this long after a hang, a first attempt gets only
 * this share of the limit.
 */
const WARY_MS = 5000;
const WARY_SHARE = 1 / 12;

/**
 * Makes the ticks of a thread's rooms. They take turns, one tick each and the cheapest first. A room
 * that is behind gets further turns until it has used its quantum, so a cheap room catches up
 * however slow its neighbour is.
 */
export class Turns {
  /** All the time that games' code has had, also in attempts that were cut off. */
  gameMs = 0;
  readonly #clock: Clock;
  readonly #limit: TimeLimit;
  /** Rooms whose tick was cut off, and waits for its second attempt. */
  readonly #suspects = new Map<HostedRoom, Suspicion>();
  #waryUntilMs = -Infinity;
  /** After a hang the sound rooms get as long again, before the next suspect is tried. */
  #restUntilMs = -Infinity;
  #batch: HostedRoom[] = [];
  /** How many of the batch have played, and what each took. */
  #played = 0;
  readonly #costsMs: number[] = [];
  /** When the one that is playing began. */
  #startMs = 0;

  constructor(clock: Clock, limit: TimeLimit) {
    this.#clock = clock;
    this.#limit = limit;
  }

  /** Serves `rooms`, which it may change, as of `nowMs`. */
  take(rooms: HostedRoom[], nowMs: number): void {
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
    if (suspect && nowMs >= this.#restUntilMs) this.#retry(...suspect, nowMs);
    for (const { room } of this.#suspects.keys()) {
      room.wakeAtMs = Math.max(this.#restUntilMs, nowMs);
    }
  }

  /** Plays each drafted tick, and commits it, fails it or leaves it for a second attempt. */
  #play(batch: HostedRoom[], nowMs: number, retry?: Suspicion): void {
    const clock = this.#clock, limit = this.#limit;
    this.#batch = batch;
    for (let done = this.#played = 0; done < batch.length; done = ++this.#played) {
      const startMs = clock.now();
      let failure: { error: unknown } | undefined;
      try {
        limit.attempt(
          this.#playBatch,
          retry?.share ?? (startMs < this.#waryUntilMs ? WARY_SHARE : 1),
        );
      } catch (error) {
        failure = { error };
      }
      this.gameMs += clock.now() - startMs;
      const stopped = batch[this.#played];
      const verdict = stopped && !failure && (retry ? "hung" : limit.judge(this.#startMs));
      for (let i = done; i < this.#played; i++) {
        const costMs = this.#costsMs[i];
        if (costMs > MAX_LAG_MS && limit.wasBusy(costMs)) batch[i].cost.stalled(costMs);
        batch[i].commit(costMs, nowMs);
      }
      if (failure) stopped.fail(failure.error, nowMs);
      else if (verdict === "hung") this.#hung(stopped, nowMs);
      else if (verdict) {
        stopped.undo();
        this.#suspects.set(stopped, verdict);
      }
    }
  }

  readonly #playBatch = (): void => {
    for (this.#startMs = this.#clock.now(); this.#played < this.#batch.length; this.#played++) {
      this.#batch[this.#played].play();
      this.#startMs += this.#costsMs[this.#played] = this.#clock.now() - this.#startMs;
    }
  };

  #hung(hosted: HostedRoom, nowMs: number): void {
    const endMs = this.#clock.now();
    this.#waryUntilMs = endMs + WARY_MS;
    this.#restUntilMs = endMs + (endMs - this.#startMs);
    hosted.fail(this.#limit.hang(hosted.calling), nowMs);
  }

  #retry(hosted: HostedRoom, suspicion: Suspicion, nowMs: number): void {
    this.#suspects.delete(hosted);
    if (!hosted.room.closedFor) this.#play([hosted], nowMs, suspicion);
    hosted.send(nowMs);
  }
}

function byCost(a: HostedRoom, b: HostedRoom): number {
  return a.cost.typicalMs - b.cost.typicalMs;
}
