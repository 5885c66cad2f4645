import { type ClientRun, ClientTotals } from "../../net/client/stats.ts";

const KEYS = Object.keys(new ClientTotals()) as (keyof ClientTotals)[];

/** `a` plus `b`, or with a `sign` of -1 less it. */
export function addTotals(
  a: Readonly<ClientTotals>,
  b: Readonly<ClientTotals>,
  sign = 1,
): ClientTotals {
  const sum = new ClientTotals();
  for (const key of KEYS) sum[key] = a[key] + sign * b[key];
  return sum;
}

/** One bot's totals over all its connections, and the part of them that rates leave out. */
export class Ledger {
  isMeasuring = false;
  #closed = new ClientTotals();
  #open: Readonly<ClientTotals> = new ClientTotals();
  /** The measured stretches that have ended, less the totals at the start of any that has not. */
  #measured = new ClientTotals();

  /** Goes on with the running totals of a new connection. */
  follow(totals: Readonly<ClientTotals>): void {
    this.#closed = this.#totals;
    this.#open = totals;
  }

  /** Counts a return to another seat, of which no one connection knows. */
  loseSeat(): void {
    this.#closed.reconnects++;
    this.#closed.seatsLost++;
  }

  setMeasuring(isMeasuring: boolean): void {
    if (isMeasuring === this.isMeasuring) return;
    this.isMeasuring = isMeasuring;
    this.#measured = addTotals(this.#measured, this.#totals, isMeasuring ? -1 : 1);
  }

  get run(): ClientRun {
    const totals = this.#totals;
    const measured = this.isMeasuring ? addTotals(this.#measured, totals) : this.#measured;
    return { totals, warm: addTotals(totals, measured, -1) };
  }

  get #totals(): ClientTotals {
    return addTotals(this.#closed, this.#open);
  }
}
