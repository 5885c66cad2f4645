import { FRAME_HISTORY_MS } from "./limits.ts";
import { TickRing } from "./tick_ring.ts";

/** The newest coded frames: `FRAME_HISTORY_MS` of them, and more where a State is slow to arrive. */
export class FrameRing {
  /** The newest tick that has a frame here. */
  newestTick = 0;
  readonly #leastTicks: number;
  #ring: TickRing<Uint8Array>;

  constructor(tickMs: number) {
    this.#leastTicks = FRAME_HISTORY_MS / tickMs;
    this.#ring = new TickRing(this.#leastTicks);
  }

  /** How many consecutive ticks it can hold. */
  get capacity(): number {
    return this.#ring.capacity;
  }

  get(tick: number): Uint8Array | undefined {
    return this.#ring.get(tick);
  }

  set(tick: number, frame: Uint8Array): void {
    this.#ring.set(tick, frame);
    this.newestTick = Math.max(this.newestTick, tick);
  }

  /** From now on it holds at least `ticks` more than the usual, and under twice that sum. */
  extendBy(ticks: number): void {
    const old = this.#ring, wanted = Math.ceil(this.#leastTicks + ticks);
    if (wanted <= old.capacity && wanted > old.capacity / 2) return;
    this.#ring = new TickRing(wanted);
    for (let tick = this.newestTick - old.capacity + 1; tick <= this.newestTick; tick++) {
      const frame = old.get(tick);
      if (frame) this.#ring.set(tick, frame);
    }
  }
}
