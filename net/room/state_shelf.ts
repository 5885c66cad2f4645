import type { Slices } from "../protocol/slices.ts";

/** A world, coded. */
export interface CodedState {
  readonly tick: number;
  readonly bytes: Uint8Array;
}

/** What States are made of. */
export interface StateSource {
  readonly tick: number;
  readonly tickMs: number;
  snapshot(): Slices<Uint8Array>;
}

/** A room codes States at most this fast, whoever asks: a few hundredths of a core. */
const CODED_BYTES_PER_SECOND = 4_000_000;
/** For each further tick that a State took to code, this many pass before the next is begun. */
const REST_TICKS = 4;
/** States that are kept for clients that may return, at most. */
const MAX_HELD = 8;

/**
 * A room's States. It codes one at a time, a slice on each tick, for all who are waiting. It holds
 * those that are on their way, so that a client with a new session goes on where it was.
 */
export class StateShelf {
  readonly #world: StateSource;
  /** The one that was finished on this tick. */
  #fresh: CodedState | undefined;
  #coding: { readonly tick: number; readonly slices: Slices<Uint8Array> } | undefined;
  #restsUntilTick = 0;
  /** In the order of their last use. */
  readonly #held = new Map<CodedState, { holders: number; untilTick: number }>();

  constructor(world: StateSource) {
    this.#world = world;
  }

  /** The tick of the oldest State that is being coded or held, or else the world's. */
  get oldestTick(): number {
    let oldest = this.#coding?.tick ?? this.#world.tick;
    if (this.#held.size === 0) return oldest;
    for (const { tick } of this.#held.keys()) oldest = Math.min(oldest, tick);
    return oldest;
  }

  /** The world has taken a tick. */
  advance(): void {
    this.#fresh = undefined;
    this.#codeSlice();
    if (this.#held.size === 0) return;
    for (const [state, { untilTick }] of this.#held) {
      if (this.#world.tick > untilTick) this.#held.delete(state);
    }
  }

  /** A State of `leastTick` or later. If none is ready, ask again on every tick. */
  take(leastTick: number): CodedState | undefined {
    const { tick } = this.#world;
    if (!this.#fresh && !this.#coding && tick >= this.#restsUntilTick) {
      this.#coding = { tick, slices: this.#world.snapshot() };
      this.#codeSlice();
    }
    return this.#fresh && this.#fresh.tick >= leastTick ? this.#fresh : undefined;
  }

  /** The State of `tick`, if it is held. */
  find(tick: number): CodedState | undefined {
    for (const state of this.#held.keys()) if (state.tick === tick) return state;
  }

  /** Holds a State to `untilTick`, unless as many `release` it as have come with `isNew`. */
  hold(state: CodedState, untilTick: number, isNew: boolean): void {
    const holders = this.#held.get(state)?.holders ?? 0;
    this.#held.delete(state);
    this.#held.set(state, { holders: Math.max(holders + Number(isNew), 1), untilTick });
    if (this.#held.size > MAX_HELD) this.#held.delete(this.#held.keys().next().value!);
  }

  release(state: CodedState): void {
    const hold = this.#held.get(state);
    if (hold && --hold.holders === 0) this.#held.delete(state);
  }

  #codeSlice(): void {
    if (!this.#coding) return;
    const { tick, slices } = this.#coding, { done, value: bytes } = slices.next();
    if (!done) return;
    this.#coding = undefined;
    this.#fresh = { tick, bytes };
    const world = this.#world, restMs = 1000 * bytes.length / CODED_BYTES_PER_SECOND;
    this.#restsUntilTick = world.tick +
      Math.max(Math.floor(restMs / world.tickMs), REST_TICKS * (world.tick - tick));
  }
}
