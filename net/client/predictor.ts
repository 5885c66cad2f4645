import type { FrameData } from "../../engine/game/frame.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import type { InputQueue } from "./input_queue.ts";

/** Predicts the frames after the confirmed world. */
export class Predictor {
  /** How long the room holds a missing input. */
  holdTicks = 0;
  /** How many ticks past the confirmed one are an ordinary lead, in which no input is overdue. */
  leadTicks = 0;
  /** The tick of the last frame that it predicted. */
  tick = 0;
  readonly #frame: FrameData;
  readonly #confirmed: Simulation;
  readonly #inputs: InputQueue;
  readonly #ownSeat: number;
  /** The player's input before the tick being predicted, from whose press counts its presses follow. */
  #ownBefore: Int32Array | undefined;

  constructor(confirmed: Simulation, inputs: InputQueue, ownSeat: number) {
    this.#frame = confirmed.match.rules.createFrame();
    this.#confirmed = confirmed;
    this.#inputs = inputs;
    this.#ownSeat = ownSeat;
  }

  /** Starts again from the confirmed world. */
  rewind(): void {
    const world = this.#confirmed;
    world.repeatInto(this.#frame);
    this.tick = world.tick;
    // Presses in inputs that the server missed are still to come.
    const missedTicks = world.players.at(this.#ownSeat)?.missedTicks ?? 0;
    const isRecent = missedTicks < world.tickRate;
    this.#ownBefore = isRecent ? this.#inputs.get(world.tick - missedTicks)?.words : undefined;
  }

  /** The frame predicted for the next tick. It is overwritten by the one after. */
  next(): FrameData {
    const world = this.#confirmed, frame = this.#frame, { input, schema } = world.match.rules;
    this.tick++;
    const ticksAhead = this.tick - world.tick, own = this.#inputs.get(this.tick)?.words;
    for (const player of world.players) {
      const { seat, missedTicks } = player, at = seat * input.size;
      input.hold(frame.inputs, at);
      if (seat === this.#ownSeat && own) {
        input.resolve(own, this.#ownBefore ?? own, frame.inputs, at);
        frame.missed[seat] = 0;
        this.#ownBefore = own;
      } else if (this.#isReleased(missedTicks, ticksAhead)) {
        input.release(frame.inputs, at);
      } else if (schema.predictInput && seat !== this.#ownSeat) {
        input.apply(schema.predictInput(player, ticksAhead, world), frame.inputs, at);
      }
    }
    return frame;
  }

  /** Whether the room will have stopped holding the input of a seat that has missed these ticks. */
  #isReleased(missedTicks: number, ticksAhead: number): boolean {
    const overdueTicks = Math.max(ticksAhead - this.leadTicks, 0);
    const isHoldSpent = missedTicks > 0 && missedTicks >= this.holdTicks;
    return isHoldSpent || missedTicks + overdueTicks > this.holdTicks;
  }
}
