import type { FrameData } from "../../engine/game/frame.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { TickRing } from "../protocol/tick_ring.ts";
import type { Predictor } from "./predictor.ts";

/** What a {@linkcode Prediction} tells its owner. */
export interface PredictionListener {
  /** The predicted world took a tick, for the first time or again. */
  stepped(world: Simulation): void;
  /** The game's code threw on a guess, which the server may never make. */
  threw(error: unknown, tick: number): void;
  /** Whether {@linkcode rolledBack} wants the world from before, which costs a copy. */
  wantsBefore(): boolean;
  rolledBack(before: Simulation | undefined): void;
}

/**
 * The predicted world. The confirmed world is its only snapshot: when a guess proves wrong, it
 * becomes a copy of that and replays the ticks since.
 */
export class Prediction {
  readonly world: Simulation;
  readonly predictor: Predictor;
  readonly #confirmed: Simulation;
  readonly #previous: Simulation;
  readonly #listener: PredictionListener;
  /** The inputs with which each predicted tick was made. */
  readonly #guesses: TickRing<Int32Array>;
  #isWrong = false;
  /** The tick on which a guess made the game throw. Only the server's frame gets past it. */
  #faultTick = 0;
  #before: Simulation | undefined;

  /** `previous` is kept at the tick before the predicted one. */
  constructor(
    confirmed: Simulation,
    previous: Simulation,
    predictor: Predictor,
    listener: PredictionListener,
  ) {
    this.world = confirmed.match.createWorld();
    this.predictor = predictor;
    this.#confirmed = confirmed;
    this.#previous = previous;
    this.#listener = listener;
    // The prediction limit is at most two seconds.
    this.#guesses = new TickRing(2 * confirmed.tickRate + 1);
  }

  /** Starts afresh from the confirmed world, with nothing to correct. */
  restart(): void {
    this.world.copyFrom(this.#confirmed);
    this.#isWrong = false;
  }

  /** The confirmed world was replaced, so no guess can be trusted. */
  invalidate(): void {
    this.#isWrong = true;
  }

  /** The confirmed world has just taken `frame`. */
  confirm(frame: FrameData): void {
    const tick = this.#confirmed.tick;
    if (tick <= this.world.tick && !this.#wasGuessed(tick, frame)) this.#isWrong = true;
  }

  /** Mends the predicted ticks if need be, and goes on to `tick`. */
  advanceTo(tick: number): void {
    const { world, predictor } = this, confirmed = this.#confirmed, shownTick = world.tick;
    if (confirmed.tick > shownTick) {
      this.#previous.copyFrom(world);
      this.restart();
    }
    // A frame that agreed with its own tick's guess can still change the guesses after it.
    predictor.rewind();
    for (let t = confirmed.tick + 1; t <= shownTick && !this.#isWrong; t++) {
      this.#isWrong = !this.#wasGuessed(t, predictor.next());
    }
    if (this.#isWrong) {
      const before = this.#listener.wantsBefore()
        ? this.#before ??= world.match.createWorld()
        : undefined;
      before?.copyFrom(world);
      this.restart();
      predictor.rewind();
      this.#run(shownTick, tick <= shownTick);
      this.#listener.rolledBack(before);
    }
    this.#run(tick, true);
  }

  #run(lastTick: number, keepPrevious: boolean): void {
    const { world } = this;
    if (this.#faultTick > this.#confirmed.tick) lastTick = Math.min(lastTick, this.#faultTick - 1);
    for (let tick = world.tick + 1; tick <= lastTick; tick++) {
      const frame = this.predictor.next();
      if (keepPrevious && tick === lastTick) this.#previous.copyFrom(world);
      try {
        world.advance(frame);
      } catch (error) {
        this.#faultTick = tick;
        this.restart();
        this.predictor.rewind();
        this.#listener.threw(error, tick);
        return this.#run(lastTick, true);
      }
      this.#guesses.recycle(world.tick, () => frame.inputs.slice()).set(frame.inputs);
      this.#listener.stepped(world);
    }
  }

  #wasGuessed(tick: number, { inputs, changes, commands }: FrameData): boolean {
    const guess = this.#guesses.get(tick);
    if (!guess || changes.length > 0 || commands.length > 0) return false;
    for (let i = 0; i < inputs.length; i++) if (guess[i] !== inputs[i]) return false;
    return true;
  }
}
