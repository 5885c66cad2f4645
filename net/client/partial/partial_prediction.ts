import type { Simulation } from "../../../engine/game/simulation.ts";
import { InvariantError } from "../../../engine/state/invariant.ts";
import type { Predicting, PredictionHost } from "../predicting.ts";
import { Predictor } from "../predictor.ts";
import type { Coverage } from "./coverage.ts";

/** It starts again from the confirmed world at most this often: a View takes as long to blend. */
const REBASE_MS = 50;

/**
 * The predicted world of a game with `predict`. What it lacks may have touched what it has, so right
 * guesses prove nothing: at a steady rate it is narrowed from the confirmed world again, and replayed.
 */
export class PartialPrediction implements Predicting {
  readonly world: Simulation;
  readonly predictor: Predictor;
  readonly #host: PredictionHost;
  readonly #coverage: Coverage;
  readonly #origin: Simulation;
  readonly #previous: Simulation;
  readonly #rebaseTicks: number;
  #before: Simulation | undefined;
  /** Whether `world` follows from `origin`. Until then there is nothing to show or correct. */
  #hasBegun = false;

  constructor(host: PredictionHost, coverage: Coverage) {
    const { match } = host.confirmed;
    this.world = match.createWorld();
    this.#origin = match.createWorld();
    this.#previous = match.createWorld();
    this.predictor = new Predictor(this.#origin, host.party);
    this.#host = host;
    this.#coverage = coverage;
    this.#rebaseTicks = Math.max(Math.round(REBASE_MS / match.tickMs), 1);
  }

  get part(): Predicting["part"] {
    const { world } = this, origin = this.#origin, { confirmed, previous } = this.#host;
    if (!this.#hasBegun || world.tick < confirmed.tick) return undefined;
    return { world, origin, previous: world.tick > origin.tick ? this.#previous : previous };
  }

  restart(): void {
    this.world.copyFrom(this.#host.confirmed);
    this.#hasBegun = false;
  }

  /** The next rebase mends everything. */
  invalidate(): void {}

  confirm(): void {}

  advanceTo(tick: number): void {
    const { world } = this, { confirmed, listener } = this.#host;
    const ageTicks = confirmed.tick - this.#origin.tick;
    tick = Math.max(tick, confirmed.tick);
    try {
      if (!this.#hasBegun || ageTicks >= this.#rebaseTicks || ageTicks < 0) this.#rebase(tick);
      else if (tick > world.tick) this.#wind();
      this.#run(tick, true);
    } catch (error) {
      if (error instanceof InvariantError) throw error;
      this.#hasBegun = false;
      if (this.predictor.dropHints()) this.advanceTo(tick);
      else listener.threw(error, world.tick);
    }
  }

  /** Narrows the confirmed world, and simulates again up to the tick that was shown. */
  #rebase(nextTick: number): void {
    const { world } = this, { confirmed, party, listener } = this.#host, shownTick = world.tick;
    const isCorrection = this.#hasBegun && shownTick >= confirmed.tick;
    const before = isCorrection && listener.wantsBefore()
      ? this.#before ??= world.match.createWorld()
      : undefined;
    before?.copyFrom(world);
    this.#coverage.narrow(confirmed, this.#origin, party.members);
    world.copyFrom(this.#origin);
    this.#hasBegun = true;
    this.predictor.rewind();
    if (!isCorrection) return;
    this.#run(shownTick, nextTick <= shownTick);
    listener.rolledBack(before);
  }

  /** Brings the predictor to the predicted tick anew, since hints and commands may have come. */
  #wind(): void {
    this.predictor.rewind();
    while (this.predictor.tick < this.world.tick) this.predictor.next();
  }

  #run(lastTick: number, keepsPrevious: boolean): void {
    const { world } = this, { party, listener } = this.#host;
    while (world.tick < lastTick) {
      const frame = this.predictor.next();
      if (keepsPrevious && world.tick + 1 === lastTick) this.#previous.copyFrom(world);
      world.advance(frame);
      listener.stepped(world, frame);
      this.#coverage.dropStrays(world, this.#origin, party.members);
    }
  }
}
