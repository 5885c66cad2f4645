// How prediction feels: how far the picture jumps, and how often an event is taken back. The
// simulator, the bots and the network panel all measure it here. A client that is not watched pays
// nothing; one that is copies its world for each rollback, as it does for a `View`.
import { rulesOf } from "../../engine/game/rules.ts";
import { correctionGauge } from "./correction.ts";
import { identityOf } from "./event_tracker.ts";
import { Histogram, type HistogramData, type Percentiles } from "./histogram.ts";
import type { Seated } from "./seated.ts";

const MM_PER_METRE = 1000;
/** A rollback that moves nothing this far is no correction. */
const LEAST_CORRECTION_MM = 1;

/** How often and how far prediction was wrong. */
export interface FeelSummary {
  /** For each rollback that moved something, the furthest that it moved anything. */
  readonly correctionMetres: Percentiles;
  /** Events that were predicted, and have since been confirmed or cancelled. */
  readonly predictedEvents: number;
  /** The share of those that were cancelled. */
  readonly cancelledEventRate: number;
}

/** A tally as it crosses from one thread to another. */
export interface FeelData extends Pick<FeelTally, "predictedEvents" | "cancelledEvents"> {
  readonly correctionsMm: HistogramData;
}

/** What {@linkcode watchFeel} has seen, of any number of clients. */
export class FeelTally {
  readonly correctionsMm = new Histogram();
  predictedEvents = 0;
  cancelledEvents = 0;

  merge(other: FeelData): void {
    this.correctionsMm.merge(other.correctionsMm);
    this.predictedEvents += other.predictedEvents;
    this.cancelledEvents += other.cancelledEvents;
  }

  summary(): FeelSummary {
    const { correctionsMm, predictedEvents, cancelledEvents } = this;
    return {
      correctionMetres: correctionsMm.percentiles(MM_PER_METRE),
      predictedEvents,
      cancelledEventRate: cancelledEvents / (predictedEvents || 1),
    };
  }
}

/** What is watched: a client, or a connection. */
export type Felt = Pick<Seated, "game" | "confirmed" | "on">;

/**
 * Counts a client's corrections and events in the tally that `tallyOf` gives at the time, if it gives
 * one. Returns the function that stops it.
 */
export function watchFeel(client: Felt, tallyOf: () => FeelTally | undefined): () => void {
  const gauge = correctionGauge(rulesOf(client.game));
  /** The events that await their verdict, which comes within a quarter of a second of their tick. */
  const pending = new Set<string>();
  const stops = [
    client.on("rollback", ({ before, after }) => {
      // Between two ticks it is a change of mode, and no wrong guess.
      const tally = before.tick === after.tick ? tallyOf() : undefined;
      const mm = tally ? MM_PER_METRE * gauge({ before, after, confirmed: client.confirmed! }) : 0;
      if (mm >= LEAST_CORRECTION_MM) tally!.correctionsMm.add(mm);
    }),
    client.on("event", (event) => {
      const { stage } = event, identity = identityOf(event), tally = tallyOf();
      if (stage === "predicted") pending.add(identity);
      else if (pending.delete(identity) && tally) {
        tally.predictedEvents++;
        if (stage === "cancelled") tally.cancelledEvents++;
      }
    }),
  ];
  return () => stops.forEach((stop) => stop());
}

/** The figures in a few words each, for people. */
export function describeFeel(feel: FeelSummary): { corrections: string; cancelled: string } {
  const { correctionMetres: { count, p50, p95 }, predictedEvents, cancelledEventRate } = feel;
  const cancelled = `${(100 * cancelledEventRate).toFixed(1)}% of ${predictedEvents} predicted`;
  return {
    corrections: count > 0 ? `median ${p50.toFixed(2)} m, p95 ${p95.toFixed(2)} m` : "none",
    cancelled: predictedEvents > 0 ? cancelled : "none predicted",
  };
}
