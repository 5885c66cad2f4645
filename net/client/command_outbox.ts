import { MAX_PENDING_COMMANDS } from "../../engine/game/command_format.ts";
import type { CommandBody } from "../../engine/game/commands.ts";
import { invariant, invariants } from "../../engine/state/invariant.ts";
import type { CommandMessage, TypedCommandMessage } from "../protocol/client_messages.ts";

/** Confirmed commands that are kept, for a room that is restored to a tick before them. */
const MAX_CONFIRMED = 64;
const REPEAT_MS = 80;
const NONE: readonly never[] = [];

/** One of the player's commands. */
export interface SentCommand {
  readonly body: CommandBody;
  /** The tick whose input it goes with. A typed command is predicted on it, and held for it. */
  tick: number;
}

/** The player's commands, each repeated until the world's count for the seat has passed it. */
export class CommandOutbox {
  readonly #commands: SentCommand[] = [];
  /** How many of them the world has. */
  #confirmed = 0;
  /** The number of the first, once the world has told where the seat's count stands. */
  #firstNumber: number | undefined;
  #sentMs = -Infinity;
  /** Datagrams that have offered the newest typed command. */
  #copies = Infinity;

  /** False if too many are waiting. */
  push(body: CommandBody, tick: number): boolean {
    if (this.#commands.length - this.#confirmed >= MAX_PENDING_COMMANDS) return false;
    this.#commands.push({ body, tick });
    this.#sentMs = -Infinity;
    if (body.type !== undefined) this.#copies = 0;
    return true;
  }

  /** Starts on another seat. What was never confirmed is still sent. */
  restart(): void {
    this.#commands.splice(0, this.#confirmed);
    this.#confirmed = 0;
    this.#firstNumber = undefined;
  }

  /** Starts on another match, for which none of them was meant. */
  clear(): void {
    this.#confirmed = this.#commands.length;
    this.restart();
  }

  /** The fields of the newest command of a type that the world does not have yet. */
  newestWaiting(type: string): unknown {
    return this.#commands.slice(this.#confirmed).findLast(({ body }) => body.type === type)?.body
      .data;
  }

  /** The ticks count anew, so whatever is still to be confirmed is due at once. */
  forgetTicks(): void {
    for (const command of this.#commands) command.tick = 0;
  }

  /** The commands that are not in a world which counts `commandCount` of this seat's. */
  after(commandCount: number): readonly SentCommand[] {
    this.#follow(commandCount);
    return this.#confirmed === this.#commands.length ? NONE : this.#commands.slice(this.#confirmed);
  }

  /**
   * What the next datagram should offer, up to `batch`. A typed command is to arrive in time for its
   * tick as surely as an input, so it goes in as many datagrams in a row: `redundancy`.
   */
  due(
    commandCount: number,
    { redundancy, batch }: { redundancy: number; batch: number },
    nowMs: number,
  ): readonly (CommandMessage | TypedCommandMessage)[] {
    const waiting = this.after(commandCount);
    const isDue = this.#copies < redundancy || nowMs - this.#sentMs >= REPEAT_MS;
    if (waiting.length === 0 || !isDue) return NONE;
    this.#sentMs = nowMs;
    this.#copies++;
    return waiting.slice(0, batch).map(({ body, tick }, i) =>
      body.type === undefined
        ? { type: "command", number: commandCount + i, text: body.text }
        : { type: "typedCommand", number: commandCount + i, tick, body }
    );
  }

  #follow(commandCount: number): void {
    // The count goes back when a room is restored to an earlier tick.
    let first = Math.min(this.#firstNumber ?? commandCount, commandCount);
    first = Math.max(first, commandCount - this.#commands.length);
    if (commandCount - first > MAX_CONFIRMED) {
      const forgotten = commandCount - first - MAX_CONFIRMED;
      this.#commands.splice(0, forgotten);
      first += forgotten;
    }
    this.#firstNumber = first;
    this.#confirmed = commandCount - first;
    if (invariants.enabled) {
      const isHeld = this.#confirmed >= 0 && this.#confirmed <= this.#commands.length;
      invariant(isHeld, "the confirmed commands are among those that were sent");
    }
  }
}
