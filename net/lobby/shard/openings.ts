import type { Slices } from "../../protocol/slices.ts";
import type { Clock } from "../clock.ts";
import type { Verdict } from "./capacity.ts";

/** A join waits no longer for its room to open. A server of a fleet waits 2 s for another. */
const MAX_WAIT_MS = 1500;
const POLL_MS = 10;
/** Setting up may hold the thread for this long at a stretch. */
const SLICE_MS = 4;
/** After that the rooms get twice as long, up to this, to catch up and to read their sockets. */
const MAX_REST_MS = 250;
/** While people play, setting up gets this share of the time, and may be this far ahead of it. */
const SHARE = 0.1;
const BURST_MS = 1500;

/** What openings depend on. */
export interface Premises {
  judgeRoom(): Verdict;
  hasPlayers(): boolean;
}

/**
 * The queue for a thread's slow work: setting rooms up and restoring them. It runs one piece at a
 * time, with the ticks in between. The lobby's limit on rooms bounds it.
 */
export class Openings {
  /** All the time that the work has had. */
  spentMs = 0;
  readonly #clock: Clock;
  readonly #premises: Premises;
  #last: Promise<unknown> = Promise.resolve();
  /** The work since the thread last rested. */
  #stretchMs = 0;
  /** When the work so far will have been earned, at {@linkcode SHARE}. */
  #earnedAtMs = -Infinity;

  constructor(clock: Clock, premises: Premises) {
    this.#clock = clock;
    this.#premises = premises;
  }

  /** Calls `open` in its turn, once the room fits. False if it did not in time. */
  open(open: () => void): Promise<boolean> {
    const clock = this.#clock, premises = this.#premises, deadlineMs = clock.now() + MAX_WAIT_MS;
    return this.#inTurn(async () => {
      for (;; await clock.sleep(POLL_MS)) {
        const verdict = premises.judgeRoom();
        if (verdict === "full" || clock.now() > deadlineMs) return false;
        const isAhead = (this.#earnedAtMs - clock.now()) * SHARE > BURST_MS;
        if (verdict === "fits" && !(isAhead && premises.hasPlayers())) break;
      }
      const beforeMs = this.spentMs;
      try {
        this.#time(open);
        return true;
      } finally {
        const spentMs = premises.hasPlayers() ? this.spentMs - beforeMs : 0;
        this.#earnedAtMs = Math.max(this.#earnedAtMs, clock.now()) + spentMs / SHARE;
      }
    });
  }

  /** Runs `work` in its turn, to its end. It yields wherever the ticks may come in between. */
  run<T>(work: Slices<T>): Promise<T> {
    return this.#inTurn(async () => {
      for (;; await this.#rest(0)) {
        const step = this.#time(() => work.next());
        if (step.done) return step.value;
      }
    });
  }

  #inTurn<T>(job: () => Promise<T>): Promise<T> {
    const outcome = this.#last.then(job),
      rest = () => this.#rest(this.#premises.hasPlayers() ? 2 : 0);
    this.#last = outcome.then(rest, rest);
    return outcome;
  }

  #time<T>(work: () => T): T {
    const startMs = this.#clock.now();
    try {
      return work();
    } finally {
      const spentMs = this.#clock.now() - startMs;
      this.spentMs += spentMs;
      this.#stretchMs += spentMs;
    }
  }

  /** If a stretch has been long enough, leaves the thread alone for `ratio` times as long. */
  async #rest(ratio: number): Promise<void> {
    if (this.#stretchMs < SLICE_MS) return;
    const restMs = Math.min(this.#stretchMs * ratio, MAX_REST_MS);
    this.#stretchMs = 0;
    await this.#clock.sleep(restMs);
  }
}
