import type { Frame } from "../../engine/game/frame.ts";
import type { Match } from "../../engine/game/match.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { MAX_PREDICTION_MS } from "../../net/client/options.ts";
import type { Seated } from "../../net/client/seated.ts";
import { type KeptTick, restoreTick, TickHistory } from "../../net/client/tick_history.ts";
import type { TickSource } from "../../net/record/inspect.ts";
import type { InspectedTick, Scrubber } from "./scrubber.ts";

const HISTORY_MS = 10_000;
/** For each of the two histories. A world whose States are over about 25 kB reaches it first. */
const HISTORY_BYTES = 16_000_000;

/** The ticks of one epoch of one match, and worlds of that match to read them into. */
interface Epoch {
  readonly match: Match;
  readonly confirmed: TickHistory;
  /** The first prediction of each tick, which is the one that the player saw. */
  readonly predicted: TickHistory;
  readonly worlds: Readonly<Record<"confirmed" | "previous" | "predicted", Simulation>>;
}

/**
 * Keeps a client's last ticks, from its making until {@linkcode close}. It only listens: while it is
 * paused the client plays on. Otherwise it follows the newest confirmed tick.
 */
export class LiveScrubber implements Scrubber {
  /** Stops listening, after which the client copies nothing. */
  readonly close: () => void;
  #epoch: Epoch | undefined;
  #paused: KeptTick | undefined;
  #lastRead: { readonly snapshot: KeptTick; readonly inspected: InspectedTick } | undefined;

  constructor(client: Pick<Seated, "on" | "confirmed">) {
    // A match that is over brings no more ticks.
    if (client.confirmed) this.#confirm(client.confirmed as Simulation);
    this.close = client.on("tick", ({ frame, isPredicted, ...notice }) => {
      const world = notice.world as Simulation;
      if (isPredicted) this.#epochOf(world)?.predicted.add(world, frame);
      else this.#confirm(world, frame);
    });
  }

  get tick(): number {
    return this.#paused?.tick ?? this.lastTick;
  }

  get firstTick(): number {
    return this.#epoch?.confirmed.oldest?.tick ?? 0;
  }

  get lastTick(): number {
    return this.#epoch?.confirmed.newest?.tick ?? 0;
  }

  get tickRate(): number {
    return this.#epoch?.match.config.tickRate ?? 0;
  }

  get isPaused(): boolean {
    return this.#paused !== undefined;
  }

  pause(): void {
    this.seek(this.tick);
  }

  resume(): void {
    this.#holdAt(undefined);
  }

  /** It pauses too, since the present is the only place from which it can run. */
  seek(tick: number): void {
    const history = this.#epoch?.confirmed;
    if (tick < this.tick) this.#holdAt(history?.atOrBefore(tick) ?? history?.oldest);
    else this.#holdAt(history?.atOrAfter(tick) ?? history?.newest);
  }

  read(): InspectedTick | undefined {
    const snapshot = this.#paused ?? this.#epoch?.confirmed.newest;
    if (!snapshot) return undefined;
    if (this.#lastRead?.snapshot === snapshot) return this.#lastRead.inspected;
    const { confirmed, predicted, worlds } = this.#epoch!;
    const before = confirmed.get(snapshot.tick - 1), prediction = predicted.get(snapshot.tick);
    const previous = before && restore(before, worlds.previous).world;
    const inspected = {
      confirmed: { ...restore(snapshot, worlds.confirmed), previous },
      predicted: prediction && restore(prediction, worlds.predicted),
    };
    this.#lastRead = { snapshot, inspected };
    return inspected;
  }

  #confirm(world: Simulation, frame?: Frame): void {
    this.#epochOf(world)?.confirmed.overwrite(world, frame);
  }

  /** A new epoch counts its ticks afresh. It is not kept while the old one is being looked at. */
  #epochOf({ match }: Simulation): Epoch | undefined {
    if (this.#epoch?.match === match) return this.#epoch;
    if (this.isPaused) return undefined;
    const historyOf = (spanMs: number): TickHistory =>
      new TickHistory({ ticks: Math.round(spanMs / match.tickMs), bytes: HISTORY_BYTES });
    this.#epoch = {
      match,
      confirmed: historyOf(HISTORY_MS),
      // It runs ahead, and must still reach back as far.
      predicted: historyOf(HISTORY_MS + MAX_PREDICTION_MS),
      worlds: {
        confirmed: match.createWorld(),
        previous: match.createWorld(),
        predicted: match.createWorld(),
      },
    };
    return this.#epoch;
  }

  #holdAt(snapshot: KeptTick | undefined): void {
    this.#paused = snapshot;
    if (!this.#epoch) return;
    this.#epoch.confirmed.isHeld = this.isPaused;
    this.#epoch.predicted.isHeld = this.isPaused;
  }
}

function restore(kept: KeptTick, world: Simulation): TickSource {
  restoreTick(kept, world);
  return { world, frame: kept.frame, events: kept.events };
}
