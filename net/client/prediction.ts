import type { Command } from "../../engine/game/commands.ts";
import type { FrameData } from "../../engine/game/frame.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { invariant, InvariantError, invariants } from "../../engine/state/invariant.ts";
import { TickRing } from "../protocol/tick_ring.ts";
import { MAX_PREDICTION_MS } from "./options.ts";
import type { Predicting, PredictionHost, PredictionListener } from "./predicting.ts";
import { Predictor } from "./predictor.ts";

interface Guess {
  readonly inputs: Int32Array;
  /** The seat of each command. A player's commands keep their order, so that says which they are. */
  senders: string;
}

/**
 * The predicted world. The confirmed world is its only snapshot: after a misprediction, it
 * becomes a copy of that and replays the ticks since.
 */
export class Prediction implements Predicting {
  readonly world: Simulation;
  readonly predictor: Predictor;
  readonly #confirmed: Simulation;
  readonly #previous: Simulation;
  readonly #listener: PredictionListener;
  /** What each predicted tick was made with. */
  readonly #guesses: TickRing<Guess>;
  #isMispredicted = false;
  /** The tick on which a predicted frame made the game throw. Only the server's frame gets past it. */
  #faultTick = 0;
  #before: Simulation | undefined;

  /** `previous` is kept at the tick before the predicted one. */
  constructor({ confirmed, previous, party, listener }: PredictionHost) {
    this.world = confirmed.match.createWorld();
    this.predictor = new Predictor(confirmed, party);
    this.#confirmed = confirmed;
    this.#previous = previous;
    this.#listener = listener;
    this.#guesses = new TickRing(confirmed.tickRate * MAX_PREDICTION_MS / 1000 + 1);
  }

  restart(): void {
    this.world.copyFrom(this.#confirmed);
    this.#isMispredicted = false;
  }

  invalidate(): void {
    this.#isMispredicted = true;
  }

  confirm(frame: FrameData): void {
    const { tick } = this.#confirmed;
    if (tick <= this.world.tick && !this.#wasPredicted(tick, frame)) this.#isMispredicted = true;
  }

  advanceTo(tick: number): void {
    const { world, predictor } = this, confirmed = this.#confirmed, shownTick = world.tick;
    if (confirmed.tick > shownTick) {
      this.#previous.copyFrom(world);
      this.restart();
    }
    // A frame that agreed with its own tick's prediction can still change those after it.
    predictor.rewind();
    while (predictor.tick < shownTick && !this.#isMispredicted) {
      const frame = predictor.next();
      this.#isMispredicted = !this.#wasPredicted(predictor.tick, frame);
    }
    if (this.#isMispredicted) this.#rollBack(tick <= shownTick);
    this.#run(tick, true);
    if (invariants.enabled) {
      invariant(world.tick >= confirmed.tick, "a prediction is not behind the confirmed world");
    }
  }

  /** Restores the confirmed world, and simulates again up to the tick that was shown. */
  #rollBack(keepPrevious: boolean): void {
    const { world } = this, shownTick = world.tick;
    let before: Simulation | undefined;
    if (this.#listener.wantsBefore()) {
      before = this.#before ??= world.match.createWorld();
      before.copyFrom(world);
    }
    this.restart();
    this.predictor.rewind();
    this.#run(shownTick, keepPrevious);
    this.#listener.rolledBack(before);
  }

  #run(lastTick: number, keepPrevious: boolean): void {
    const { world } = this;
    if (this.#faultTick > this.#confirmed.tick) lastTick = Math.min(lastTick, this.#faultTick - 1);
    for (let tick = world.tick + 1; tick <= lastTick; tick++) {
      const frame = this.predictor.next();
      if (invariants.enabled) {
        invariant(this.predictor.tick === tick, "a predicted frame is taken on its own tick");
      }
      if (keepPrevious && tick === lastTick) this.#previous.copyFrom(world);
      try {
        world.advance(frame);
      } catch (error) {
        if (error instanceof InvariantError) throw error;
        this.restart();
        this.predictor.rewind();
        if (!this.predictor.dropHints()) {
          this.#faultTick = tick;
          this.#listener.threw(error, tick);
        }
        return this.#run(lastTick, true);
      }
      const guess = this.#guesses.recycle(
        tick,
        () => ({ inputs: frame.inputs.slice(), senders: "" }),
      );
      guess.inputs.set(frame.inputs);
      guess.senders = sendersOf(frame.commands);
      this.#listener.stepped(world, frame);
    }
  }

  #wasPredicted(tick: number, { inputs, changes, commands }: FrameData): boolean {
    const guess = this.#guesses.get(tick);
    if (!guess || changes.length > 0 || sendersOf(commands) !== guess.senders) return false;
    for (let i = 0; i < commands.length; i++) {
      if (!this.predictor.foresees(commands[i])) return false;
    }
    for (let i = 0; i < inputs.length; i++) if (guess.inputs[i] !== inputs[i]) return false;
    return true;
  }
}

function sendersOf(commands: readonly Command[]): string {
  return commands.length === 0 ? "" : commands.map(({ seat }) => seat).join();
}
