// Only a server that could have taken a match can have given it another result. So each notes who
// was there, and its next process asks whether they, and no others, can speak for the time between.
import type { Testimony } from "./placement.ts";
import { type Census, KEEP_MS } from "./registry.ts";
import { AWAITED_LEASES } from "./roll_call.ts";

/** For how many lease periods a peer's word counts. It remembers only so many ended matches. */
const VOUCHED_LEASES = 60;
/** One more than the two processes of the server that asks. */
const MAX_MET = 3;

/** What a server leaves on its disk for its next process. Times are the registry's. */
export interface SavedCensus {
  readonly process: string;
  /** Rounded down to many lease periods, so that a quiet fleet's census seldom changes. */
  readonly atMs: number;
  /** When its directory last knew of another server, rounded likewise. */
  readonly companyMs: number | undefined;
  /** Whether that was over a day before, or never. */
  readonly isAlone: boolean;
  /** The other processes that it had lately seen, and whom each had last met. */
  readonly peers: Readonly<Record<string, readonly string[]>>;
  /** The fence of each match that it owned. */
  readonly fences: Readonly<Record<string, number>>;
}

interface Self {
  readonly process: string;
  readonly peerUrl: string;
  readonly leaseMs: number;
}

/** The other servers that one has seen. */
export class Company {
  met: readonly string[] = [];
  /** When this process, or an earlier one on its disk, last saw any. `Infinity` stands for now. */
  lastSeenMs: number | undefined;
  readonly #self: Self;
  readonly #recent = new Map<string, { readonly seenMs: number; readonly met: Testimony["met"] }>();
  /** Those that have registered in the present era, and so have asserted their matches. */
  #present = new Set<string>();
  #nowMs = 0;

  constructor(self: Self) {
    this.#self = self;
  }

  counted({ leases, nowMs }: Census, era: string): void {
    const { peerUrl, leaseMs } = this.#self, recent = this.#recent;
    this.#nowMs = nowMs;
    this.#present = new Set();
    // One with this server's own address is this server, or the process that it replaced.
    const others = leases.filter(({ record }) => record.peerUrl !== peerUrl);
    for (const { id, record: { testimony } } of others) {
      // One of release 1, or that has yet to beat, gives no testimony, and so is never present.
      const process = testimony?.process ?? id;
      if (testimony && !recent.has(process)) this.met = [...this.met, process].slice(-MAX_MET);
      if (testimony) recent.delete(id);
      if (testimony?.era === era) this.#present.add(process);
      recent.set(process, { seenMs: nowMs, met: testimony?.met ?? [] });
    }
    if (others.length > 0 || this.lastSeenMs === Infinity) this.lastSeenMs = this.#roundedMs;
    for (const [process, { seenMs }] of recent) {
      if (nowMs - seenMs > AWAITED_LEASES * leaseMs) recent.delete(process);
    }
  }

  census(fences: SavedCensus["fences"]): SavedCensus {
    const companyMs = this.lastSeenMs, atMs = this.#roundedMs;
    const peers = Object.fromEntries(this.#recent.entries().map(([id, { met }]) => [id, met]));
    const isAlone = companyMs === undefined || atMs - companyMs > KEEP_MS;
    return { process: this.#self.process, atMs, companyMs, isAlone, peers, fences };
  }

  /** Whether the registry would have heard by now, if a match of that census had gone on. */
  vouchesFor({ process, atMs, isAlone, peers }: SavedCensus): boolean {
    const ageMs = this.#nowMs - atMs, known = Object.keys(peers);
    if (isAlone) return this.#recent.size === 0 && ageMs < KEEP_MS;
    if (known.length === 0 || ageMs > VOUCHED_LEASES * this.#self.leaseMs) return false;
    const lastOther = (met: readonly string[]) =>
      met.findLast((it) => it !== process && it !== this.#self.process);
    return this.#recent.size === known.length &&
      known.every((it) =>
        this.#present.has(it) && lastOther(this.#recent.get(it)!.met) === lastOther(peers[it])
      );
  }

  get #roundedMs(): number {
    const stepMs = AWAITED_LEASES * this.#self.leaseMs;
    return Math.floor(this.#nowMs / stepMs) * stepMs;
  }
}
