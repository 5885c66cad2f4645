import { invariant, invariants } from "../../engine/state/invariant.ts";

/** How many datagrams back one can still be accepted: four seconds at 60 Hz. */
const WINDOW = 256;
/** The wire's 16 bits wrap after this many. */
const SEQ_PERIOD = 2 ** 16;

/** Which sequence numbers have arrived. They are whole numbers here, and 16 bits on the wire. */
export class ReplayWindow {
  /** The highest one that has arrived. */
  newest = -1;
  /** A bit for each. A typed array would lie far from this object, and cost a miss of the cache. */
  readonly #seen = Array<number>(WINDOW / 32).fill(0);

  /** The sequence number nearest to the newest that ends in these 16 bits. */
  expand(low: number): number {
    const signedDistance = ((low - this.newest) << 16) >> 16;
    const seq = this.newest + signedDistance;
    return seq < 0 ? seq + SEQ_PERIOD : seq;
  }

  /** Whether `seq` has arrived, or is too old to tell. */
  has(seq: number): boolean {
    return seq <= this.newest &&
      (seq <= this.newest - WINDOW || (this.#seen[wordOf(seq)] & 1 << seq) !== 0);
  }

  /** Records that `seq` has arrived. */
  add(seq: number): void {
    // One that is too old shares its slot with a newer one, which would then be dropped unread.
    if (invariants.enabled) invariant(!this.has(seq), "a sequence number is accepted once");
    for (let i = Math.max(this.newest + 1, seq - WINDOW); i < seq; i++) {
      this.#seen[wordOf(i)] &= ~(1 << i);
    }
    this.#seen[wordOf(seq)] |= 1 << seq;
    this.newest = Math.max(this.newest, seq);
  }
}

/** Which word has the bit of `seq`. A shift by `seq` takes its low five bits, and so finds the bit. */
function wordOf(seq: number): number {
  return (seq & WINDOW - 1) >> 5;
}
