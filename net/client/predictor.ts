import type { Command } from "../../engine/game/commands.ts";
import type { FrameData } from "../../engine/game/frame.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import type { CommandOutbox, SentCommand } from "./command_outbox.ts";
import type { ClientContext } from "./context.ts";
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
  readonly #commands: CommandOutbox;
  readonly #ownSeat: number;
  /** The player's commands after the confirmed world, and how many of them are behind it now. */
  #unconfirmed: readonly SentCommand[] = [];
  #passed = 0;
  /** The player's input before the tick being predicted, from whose press counts its presses follow. */
  #ownBefore: Int32Array | undefined;

  constructor(confirmed: Simulation, { inputs, commands }: ClientContext, ownSeat: number) {
    this.#frame = confirmed.match.rules.createFrame();
    this.#confirmed = confirmed;
    this.#inputs = inputs;
    this.#commands = commands;
    this.#ownSeat = ownSeat;
  }

  /** Starts again from the confirmed world. */
  rewind(): void {
    const world = this.#confirmed;
    world.repeatInto(this.#frame);
    this.tick = world.tick;
    const player = world.players.at(this.#ownSeat);
    this.#unconfirmed = player ? this.#commands.after(player.commandCount) : [];
    this.#passed = 0;
    // Presses in inputs that the server missed are still to come.
    const missedTicks = player?.missedTicks ?? 0;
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
    this.#addCommands();
    return frame;
  }

  /** Whether a command is of the kind that it predicts. Games count on text coming only once. */
  foresees({ seat, type }: Command): boolean {
    return seat === this.#ownSeat && type !== undefined;
  }

  /** One that has missed its tick may be in any frame now, so it is expected in the very next. */
  #addCommands(): void {
    const { commands } = this.#frame, waiting = this.#unconfirmed;
    if (commands.length > 0) commands.length = 0;
    for (
      ;
      this.#passed < waiting.length && waiting[this.#passed].tick <= this.tick;
      this.#passed++
    ) {
      const command = { seat: this.#ownSeat, ...waiting[this.#passed].body };
      if (this.foresees(command)) commands.push(command);
    }
  }

  /** Whether the room will have stopped holding the input of a seat that has missed these ticks. */
  #isReleased(missedTicks: number, ticksAhead: number): boolean {
    const overdueTicks = Math.max(ticksAhead - this.leadTicks, 0);
    const isHoldSpent = missedTicks > 0 && missedTicks >= this.holdTicks;
    return isHoldSpent || missedTicks + overdueTicks > this.holdTicks;
  }
}
