import type { FrameData } from "../../engine/game/frame.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import type { InputQueue } from "./input_queue.ts";

/** Guesses the frames after the confirmed world. */
export class Predictor {
  /** The player's own seat. */
  seat = -1;
  /** How long the room holds a missing input. */
  holdTicks = 0;
  /** How many ticks past the confirmed one are an ordinary lead, in which no input is overdue. */
  leadTicks = 0;
  readonly #frame: FrameData;
  readonly #confirmed: Simulation;
  readonly #inputs: InputQueue;
  #tick = 0;
  /** The player's input before the tick being guessed, from whose press counts its presses follow. */
  #ownBefore: Int32Array | undefined;

  constructor(confirmed: Simulation, inputs: InputQueue) {
    this.#frame = confirmed.match.rules.createFrame();
    this.#confirmed = confirmed;
    this.#inputs = inputs;
  }

  /** Starts again from the confirmed world. */
  rewind(): void {
    const world = this.#confirmed;
    world.repeatInto(this.#frame);
    this.#tick = world.tick;
    // Presses in inputs that the server missed are still to come.
    const missedTicks = world.players.at(this.seat)?.missedTicks ?? 0;
    const isRecent = missedTicks < world.tickRate;
    this.#ownBefore = isRecent ? this.#inputs.get(world.tick - missedTicks)?.words : undefined;
  }

  /** The guess for the next tick. It is overwritten by the one after. */
  next(): FrameData {
    const world = this.#confirmed, frame = this.#frame, { input, schema } = world.match.rules;
    const ahead = ++this.#tick - world.tick, own = this.#inputs.get(this.#tick)?.words;
    const hold = this.holdTicks, overdue = Math.max(ahead - this.leadTicks, 0);
    for (const player of world.players) {
      const { seat, missedTicks } = player, at = seat * input.size;
      input.hold(frame.inputs, at);
      if (seat === this.seat && own) {
        input.resolve(own, this.#ownBefore ?? own, frame.inputs, at);
        frame.missed[seat] = 0;
        this.#ownBefore = own;
      } else if (missedTicks + overdue > hold || (missedTicks > 0 && missedTicks >= hold)) {
        input.release(frame.inputs, at);
      } else if (schema.predictInput && seat !== this.seat) {
        input.apply(schema.predictInput(player, ahead, world), frame.inputs, at);
      }
    }
    return frame;
  }
}
