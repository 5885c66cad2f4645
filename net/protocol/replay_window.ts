import { invariant, invariants } from "../../engine/state/invariant.ts";

/** How many datagrams back one can still be accepted: four seconds at 60 Hz. */
const WINDOW = 256;
/** The wire's 16 bits wrap after this many. */
const SEQ_PERIOD = 2 ** 16;

/** Which sequence numbers have arrived. They are whole numbers here, and 16 bits on the wire. */
export class ReplayWindow {
  /** The highest one that has arrived. */
  newest = -1;
  readonly #seen = new Uint8Array(WINDOW);

  /** The sequence number nearest to the newest that ends in these 16 bits. */
  expand(low: number): number {
    const signedDistance = ((low - this.newest) << 16) >> 16;
    const seq = this.newest + signedDistance;
    return seq < 0 ? seq + SEQ_PERIOD : seq;
  }

  /** Whether `seq` has arrived, or is too old to tell. */
  has(seq: number): boolean {
    return seq <= this.newest && (seq <= this.newest - WINDOW || this.#seen[seq % WINDOW] === 1);
  }

  /** Records that `seq` has arrived. */
  add(seq: number): void {
    // One that is too old shares its slot with a newer one, which would then be dropped unread.
    if (invariants.enabled) invariant(!this.has(seq), "a sequence number is accepted once");
    for (let i = Math.max(this.newest + 1, seq - WINDOW); i < seq; i++) this.#seen[i % WINDOW] = 0;
    this.#seen[seq % WINDOW] = 1;
    this.newest = Math.max(this.newest, seq);
  }
}
