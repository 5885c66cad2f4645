/** How many datagrams back one can still be accepted. */
const WINDOW = 256;

/** Which sequence numbers have arrived. They are whole numbers here, and 16 bits on the wire. */
export class ReplayWindow {
  /** The highest one that has arrived. */
  newest = -1;
  readonly #seen = new Uint8Array(WINDOW);

  /** The sequence number nearest to the newest that ends in these 16 bits. */
  expand(low: number): number {
    const seq = this.newest + (low - this.newest << 16 >> 16);
    return seq < 0 ? seq + 65536 : seq;
  }

  /** Whether `seq` has arrived, or is too old to tell. */
  has(seq: number): boolean {
    return seq <= this.newest && (seq <= this.newest - WINDOW || this.#seen[seq % WINDOW] === 1);
  }

  /** Records that `seq` has arrived. */
  add(seq: number): void {
    for (let i = Math.max(this.newest + 1, seq - WINDOW); i < seq; i++) this.#seen[i % WINDOW] = 0;
    this.#seen[seq % WINDOW] = 1;
    this.newest = Math.max(this.newest, seq);
  }
}
