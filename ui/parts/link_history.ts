// The arithmetic behind the network panel's graphs. It reads no clock and draws nothing.
import type { ClientTotals, NetworkStats } from "../../net/client/stats.ts";

/** How far back the samples go. */
export const HISTORY_MS = 12_000;
/** Samples are at least this far apart. */
const SAMPLE_MS = 125;
/** Rates and shares are counted over this long. */
const WINDOW_MS = 1500;
/** So many samples with nothing heard are an outage. Counted, since a page that hung did not listen. */
const SILENT_SAMPLES = 4;

/** Each figure is one number, a pair (toward the server, and from it), or none if it is not known. */
export type Figures = Readonly<
  Record<
    | "roundTripMs"
    | "lossPercent"
    | "copies"
    | "leadTicks"
    | "bufferTicks"
    | "rollbacksPerSecond"
    | "kilobytesPerSecond",
    readonly number[]
  >
>;

/** A link at one moment. */
export interface LinkSample extends Figures {
  readonly atMs: number;
  /** Whether it is part of an outage. */
  readonly isSilent: boolean;
}

/** What is sampled: a connection, or a client on the simulator. */
export interface Measured {
  readonly network: NetworkStats;
  readonly totals: Readonly<ClientTotals>;
}

/** A client's estimates stand still while it hears nothing, so they are not shown. */
const SILENCE = {
  isSilent: true,
  lossPercent: [100, 100],
  roundTripMs: [],
  copies: [],
  leadTicks: [],
  bufferTicks: [],
};

/**
 * The last few seconds of a link. Loss comes from the client's totals: the estimate in its `network`
 * serves the choice of redundancy, for which it remembers a minute and leaves outages out.
 */
export class LinkHistory {
  /** From the oldest. There are none until the server has first been heard. */
  readonly samples: LinkSample[] = [];
  #window: { readonly atMs: number; readonly totals: Readonly<ClientTotals> }[] = [];
  #measured: Measured | undefined;
  #unheard = 0;

  /** Takes a sample if one is due, and tells whether one was. */
  update(measured: Measured, nowMs: number): boolean {
    // Another connection's totals start again from zero.
    if (measured !== this.#measured) this.#window = [];
    this.#measured = measured;
    const { samples } = this, window = this.#window, last = window.at(-1);
    if (last && nowMs - last.atMs < SAMPLE_MS) return false;
    const totals = { ...measured.totals };
    window.push({ atMs: nowMs, totals });
    while (window.length > 2 && nowMs - window[1].atMs >= WINDOW_MS) window.shift();
    while (samples.length > 0 && nowMs - samples[0].atMs > HISTORY_MS) samples.shift();
    if (!last || totals.downBytes === 0) return true;

    samples.push(this.#sample(measured.network));
    this.#unheard = totals.downBytes === last.totals.downBytes ? this.#unheard + 1 : 0;
    if (this.#unheard < SILENT_SAMPLES) return true;
    // It began when the server was last heard, and not when it was noticed.
    for (const sample of samples.slice(-SILENT_SAMPLES)) Object.assign(sample, SILENCE);
    return true;
  }

  #sample(network: NetworkStats): LinkSample {
    const first = this.#window[0], { atMs, totals } = this.#window.at(-1)!;
    const gain = (total: keyof ClientTotals): number => totals[total] - first.totals[total];
    const perMs = (total: keyof ClientTotals): number => gain(total) / (atMs - first.atMs);
    const percent = (sum: keyof ClientTotals): number => 100 * gain(sum) / gain("liveMs");
    return {
      atMs,
      isSilent: false,
      roundTripMs: [network.roundTripMs],
      lossPercent: gain("liveMs") > 0 ? [percent("lossUpSum"), percent("lossDownSum")] : [],
      copies: [network.inputRedundancy, network.frameRedundancy],
      leadTicks: [network.leadTicks],
      bufferTicks: [network.bufferTicks],
      rollbacksPerSecond: [1000 * perMs("rollbacks")],
      kilobytesPerSecond: [perMs("upBytes"), perMs("downBytes")],
    };
  }
}

/** The top of a scale that holds `highest`: 1, 2 or 5 times a power of ten. */
export function scaleTop(highest: number): number {
  const decade = 10 ** Math.floor(Math.log10(highest));
  return decade * [1, 2, 5, 10].find((step) => step * decade >= highest)!;
}
