import type { Command } from "../../engine/game/commands.ts";
import type { FrameData } from "../../engine/game/frame.ts";
import type { PlayerFields } from "../../engine/game/seating.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import type { Row } from "../../engine/state/table.ts";
import type { SentCommand } from "./command_outbox.ts";
import { HintStore } from "./hint_store.ts";
import type { InputQueue } from "./input_queue.ts";
import type { Party } from "./party.ts";

/** How far the prediction has come with one local player. */
interface OwnSeat {
  inputs: InputQueue | undefined;
  /** The input before the tick being predicted, from whose press counts its presses follow. */
  before: Int32Array | undefined;
  /** The commands after the confirmed world, and how many of them are behind the prediction. */
  unconfirmed: readonly SentCommand[];
  passed: number;
}

/** Predicts the frames after the confirmed world. */
export class Predictor {
  /** How long the room holds a missing input. */
  holdTicks = 0;
  /** How many ticks past the confirmed one are an ordinary lead, in which no input is overdue. */
  leadTicks = 0;
  /** The tick of the last frame that it predicted. */
  tick = 0;
  readonly hints: HintStore;
  readonly #frame: FrameData;
  /** Each seat's input as of its newest hint that the prediction has passed. */
  readonly #hinted: Int32Array;
  readonly #confirmed: Simulation;
  readonly #party: Party;
  /** By seat. One that is no local player's has no `inputs`. */
  readonly #seats: OwnSeat[];
  #hasCommands = false;

  constructor(confirmed: Simulation, party: Party) {
    const { rules } = confirmed.match;
    this.#frame = rules.createFrame();
    this.#hinted = this.#frame.inputs.slice();
    this.hints = new HintStore(rules.input);
    this.#confirmed = confirmed;
    this.#party = party;
    this.#seats = Array.from(
      { length: rules.maxPlayers },
      () => ({ inputs: undefined, before: undefined, unconfirmed: [], passed: 0 }),
    );
  }

  /** Starts again from the confirmed world. */
  rewind(): void {
    const world = this.#confirmed;
    world.repeatInto(this.#frame);
    this.tick = world.tick;
    this.#hasCommands = false;
    for (const seat of this.#seats) seat.inputs = undefined;
    for (const { seat, inputs, commands } of this.#party.members) {
      const player = world.players.at(seat), own = this.#seats[seat];
      if (!player) continue;
      own.inputs = inputs;
      own.unconfirmed = commands.after(player.commandCount);
      own.passed = 0;
      this.#hasCommands ||= own.unconfirmed.length > 0;
      // Presses in inputs that the server missed are still to come.
      const { missedTicks } = player, isRecent = missedTicks < world.tickRate;
      own.before = isRecent ? inputs.get(world.tick - missedTicks)?.words : undefined;
    }
  }

  /** The frame predicted for the next tick. It is overwritten by the one after. */
  next(): FrameData {
    const world = this.#confirmed, frame = this.#frame, { input } = world.match.rules;
    this.tick++;
    for (const player of world.players) {
      const { seat } = player, at = seat * input.size;
      const own = this.#seats[seat], sampled = own.inputs?.get(this.tick)?.words;
      input.hold(frame.inputs, at);
      if (sampled) {
        input.resolve(sampled, own.before ?? sampled, frame.inputs, at);
        frame.missed[seat] = 0;
        own.before = sampled;
      } else if (this.tick <= this.hints.newestTicks[seat]) this.#followHint(seat);
      else this.#guess(player);
    }
    if (this.#hasCommands) this.#addCommands();
    return frame;
  }

  /** Whether a command is of the kind that it predicts. Games count on text coming only once. */
  foresees({ seat, type }: Command): boolean {
    return this.#seats[seat].inputs !== undefined && type !== undefined;
  }

  /**
   * Forgets the hints that it would follow, and tells whether there were any. A game that throws on
   * a prediction is at fault only if it does so without them: a hint may be another player's feint.
   */
  dropHints(): boolean {
    return this.hints.forget(this.#confirmed.tick);
  }

  /** A hint has not been through the game's `checkInput`, on which its `step` may count. */
  #followHint(seat: number): void {
    const frame = this.#frame, { size } = this.#confirmed.inputFormat;
    copyInput(frame.inputs, this.#hinted, seat * size, size);
    if (!this.hints.apply(seat, this.tick, frame.inputs)) return;
    if (this.#accepts(seat)) {
      frame.missed[seat] = 0;
      copyInput(frame.inputs, this.#hinted, seat * size, size);
    } else copyInput(this.#hinted, frame.inputs, seat * size, size);
  }

  #accepts(seat: number): boolean {
    try {
      return this.#confirmed.acceptsInput(seat, this.#frame);
    } catch {
      // It was asked of an older world than it will be. If it throws there too, the room says so.
      return false;
    }
  }

  /** Goes on from the last that is known of a player: a hint, or else the confirmed world. */
  #guess(player: Row<PlayerFields>): void {
    const world = this.#confirmed, { input, schema } = world.match.rules, { inputs } = this.#frame;
    const { seat } = player, at = seat * input.size, hintedTick = this.hints.newestTicks[seat];
    const isHinted = hintedTick > world.tick;
    const ticksAhead = this.tick - (isHinted ? hintedTick : world.tick);
    if (this.#isReleased(isHinted ? 0 : player.missedTicks, ticksAhead)) {
      input.release(inputs, at);
    } else if (schema.predictInput && !this.#seats[seat].inputs) {
      const known = isHinted
        ? Object.create(player, { input: { value: input.view(this.#hinted, at) } })
        : player;
      input.apply(schema.predictInput(known, ticksAhead, world), inputs, at);
    }
  }

  /** One that has missed its tick may be in any frame now, so it is expected in the very next. */
  #addCommands(): void {
    const { commands } = this.#frame, seats = this.#seats;
    commands.length = 0;
    for (let i = 0; i < seats.length; i++) {
      // The order in which the room takes the seats on this tick.
      const seat = (this.tick - 1 + i) % seats.length, own = seats[seat];
      while (own.inputs && own.unconfirmed[own.passed]?.tick <= this.tick) {
        const command = { seat, ...own.unconfirmed[own.passed++].body };
        if (this.foresees(command)) commands.push(command);
      }
    }
  }

  /** Whether the room will have stopped holding the input of a seat that has missed these ticks. */
  #isReleased(missedTicks: number, ticksAhead: number): boolean {
    const overdueTicks = Math.max(ticksAhead - this.leadTicks, 0);
    const isHoldSpent = missedTicks > 0 && missedTicks >= this.holdTicks;
    return isHoldSpent || missedTicks + overdueTicks > this.holdTicks;
  }
}

function copyInput(from: Int32Array, to: Int32Array, at: number, size: number): void {
  for (let i = at; i < at + size; i++) to[i] = from[i];
}
