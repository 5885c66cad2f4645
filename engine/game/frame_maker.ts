import { invariant, invariants } from "../state/invariant.ts";
import type { Command, QueuedCommand } from "./commands.ts";
import { FrameData, type PlayerIdentity, type SeatChange } from "./frame.ts";
import type { Seating } from "./seating.ts";

/** How long a missing input is repeated before it turns neutral, unless a server says otherwise. */
export const DEFAULT_HOLD_TICKS = 6;

/** Where a seat's commands and inputs come from. */
export interface Hands {
  /** The commands that wait for a frame, oldest first. The maker takes from the front. */
  readonly commands: QueuedCommand[];
  /** Writes the input for `tick` at `words[at]`; false if there is none. */
  takeInput(tick: number, words: Int32Array, at: number): boolean;
  /** The game's `checkInput` has rejected that input. */
  inputRejected?(): void;
}

/** Whoever has a seat, as frames see them: a connection, a bot, or hands at this machine. */
export interface Occupant extends Hands {
  readonly player: PlayerIdentity;
  /** Whether a frame has seated this very occupant. The maker sets it. */
  joined: boolean;
  /** `undefined` while that is not known, which leaves the world as it is. */
  readonly connected: boolean | undefined;
  readonly ready: boolean;
  /** In a game that has stand-ins, what plays the seat for as long as the world has it as lost. */
  readonly standIn?: Hands;
}

const NO_HANDS: Hands = { commands: [], takeInput: () => false };

/** The world that frames are made for. */
export interface FrameTarget {
  readonly tick: number;
  readonly seating: Seating;
  /** Whether the game lets a seat have its input in `frame`. */
  acceptsInput(seat: number, frame: FrameData): boolean;
}

/** The room that one frame has for seat changes and commands. */
export interface FrameBudget {
  readonly bytes: number;
  /** What one of them takes, at most. */
  bytesOf(entry: SeatChange | Command): number;
}

/** How frames are made. */
export interface FrameOptions {
  readonly holdTicks?: number;
  /** What does not fit waits for the next frame. Without a budget, nothing waits. */
  readonly budget?: FrameBudget;
}

/**
 * Decides what each frame holds, on a server and offline alike: the changes that bring the world's
 * players in line with the seats' occupants, their commands, and their inputs.
 */
export class FrameMaker {
  /** The frame that was made last. */
  readonly frame: FrameData;
  readonly #world: FrameTarget;
  readonly #holdTicks: number;
  readonly #budget: FrameBudget | undefined;
  /** Whose hands have a say in the frame that is being made, by seat. */
  readonly #playing: (Hands | undefined)[];
  #bytesLeft = 0;

  constructor(world: FrameTarget, { holdTicks = DEFAULT_HOLD_TICKS, budget }: FrameOptions = {}) {
    this.frame = new FrameData(world.seating.inputFormat);
    this.#world = world;
    this.#holdTicks = holdTicks;
    this.#budget = budget;
    this.#playing = Array.from({ length: world.seating.inputFormat.seats }, () => undefined);
  }

  /** Fills {@linkcode frame} for the world's next tick. The world must then take it. */
  make(occupants: readonly (Occupant | undefined)[]): FrameData {
    this.draft(occupants);
    return this.seal();
  }

  /** The first half of {@linkcode make}: it takes from the occupants, and runs none of the game. */
  draft(occupants: readonly (Occupant | undefined)[]): void {
    const { tick, seating } = this.#world;
    seating.repeatInto(this.frame);
    this.#bytesLeft = this.#budget?.bytes ?? 0;
    // Each seat is first in turn, so that short commands cannot keep a long one out for ever.
    const first = this.#budget ? tick : 0;
    for (let i = 0; i < occupants.length; i++) {
      const seat = (first + i) % occupants.length, occupant = occupants[seat];
      this.#playing[seat] = undefined;
      if (occupant?.joined) this.#play(seat, occupant);
      else if (seating.players.has(seat)) this.#change({ kind: "left", seat });
      else if (occupant?.connected && !seating.door?.isLocked) this.#join(seat, occupant);
    }
  }

  /** The second half: the game checks each input. If that is cut off, it may be called again. */
  seal(): FrameData {
    const world = this.#world, { seating } = world, { inputFormat } = seating, { frame } = this;
    for (let seat = 0; seat < this.#playing.length; seat++) {
      const hands = this.#playing[seat];
      if (!hands) continue;
      if (!frame.missed[seat] && !world.acceptsInput(seat, frame)) {
        seating.repeatInput(seat, frame);
        frame.missed[seat] = 1;
        hands.inputRejected?.();
      }
      if (frame.missed[seat] && seating.players.at(seat)!.missedTicks >= this.#holdTicks) {
        inputFormat.release(frame.inputs, seat * inputFormat.size);
      }
    }
    return frame;
  }

  #join(seat: number, occupant: Occupant): void {
    const { player } = occupant, { id, name, data } = player, { door } = this.#world.seating;
    const entrant = door && { entrant: door.entrantOf(player) };
    occupant.joined = this.#change({ kind: "joined", seat, id, name, data, ...entrant });
  }

  #play(seat: number, occupant: Occupant): void {
    const world = this.#world, { seating } = world, { frame } = this;
    if (invariants.enabled) invariant(seating.players.has(seat), "the world takes every frame");
    const player = seating.players.at(seat)!;
    let { connected = player.connected } = occupant;
    if (connected !== player.connected) {
      if (!this.#change({ kind: connected ? "back" : "lost", seat })) connected = player.connected;
    } else if (occupant.ready && !player.ready) this.#change({ kind: "ready", seat });

    const hands = connected || !seating.door?.hasStandIns ? occupant : occupant.standIn ?? NO_HANDS;
    const { commands } = this.#playing[seat] = hands;
    while (commands.length > 0 && commands[0].tick <= world.tick + 1) {
      const command = { seat, ...commands[0].body };
      if (!this.#fits(command)) break;
      frame.commands.push(command);
      commands.shift();
    }

    const at = seat * seating.inputFormat.size;
    frame.missed[seat] = hands.takeInput(world.tick + 1, frame.inputs, at) ? 0 : 1;
  }

  #change(change: SeatChange): boolean {
    return this.#fits(change) && this.frame.changes.push(change) > 0;
  }

  #fits(entry: SeatChange | Command): boolean {
    const bytes = this.#budget?.bytesOf(entry) ?? 0;
    if (bytes > this.#bytesLeft) return false;
    this.#bytesLeft -= bytes;
    return true;
  }
}
