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
/** While people play, setting up gets this share of the time. */
const SHARE = 0.1;
/** How far ahead of that rooms of one kind may be, and all rooms. So a hanging kind stops no other. */
const KIND_BURST_MS = 1500;
const BURST_MS = 4000;
const ALL_KINDS = "";

/** What openings depend on. */
export interface Premises {
  judgeRoom(kind: string): Verdict;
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
  /** When each kind's work so far will have been earned. One that has been is forgotten. */
  readonly #earnedAtMs = new Map<string, number>();

  constructor(clock: Clock, premises: Premises) {
    this.#clock = clock;
    this.#premises = premises;
  }

  /** Whether setting up has had all the time that those who play can spare. */
  get isSpent(): boolean {
    return this.#isAhead(ALL_KINDS, BURST_MS);
  }

  /** Calls `open` in its turn, once a room of that kind fits. False if it did not in time. */
  open(kind: string, open: () => void): Promise<boolean> {
    const clock = this.#clock, premises = this.#premises, deadlineMs = clock.now() + MAX_WAIT_MS;
    return this.#inTurn(async () => {
      for (;; await clock.sleep(POLL_MS)) {
        const verdict = premises.judgeRoom(kind);
        if (verdict === "full" || clock.now() > deadlineMs) return false;
        if (this.isSpent || this.#isAhead(kind, KIND_BURST_MS)) return false;
        if (verdict === "fits") break;
      }
      const beforeMs = this.spentMs;
      try {
        this.#time(open);
        return true;
      } finally {
        if (premises.hasPlayers()) this.#charge(kind, this.spentMs - beforeMs);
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

  #isAhead(kind: string, burstMs: number): boolean {
    const aheadMs = ((this.#earnedAtMs.get(kind) ?? -Infinity) - this.#clock.now()) * SHARE;
    return aheadMs > burstMs && this.#premises.hasPlayers();
  }

  #charge(kind: string, spentMs: number): void {
    const earned = this.#earnedAtMs, nowMs = this.#clock.now();
    for (const [key, atMs] of earned) if (atMs <= nowMs) earned.delete(key);
    for (const key of [kind, ALL_KINDS]) {
      earned.set(key, (earned.get(key) ?? nowMs) + spentMs / SHARE);
    }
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
