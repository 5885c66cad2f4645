import { checkCommand, MAX_PENDING_COMMANDS } from "../../engine/game/frame.ts";
import { invariant, invariants } from "../../engine/state/invariant.ts";
import type { CommandMessage } from "../protocol/client_messages.ts";

/** Confirmed commands that are kept, for a room that is restored to a tick before them. */
const MAX_CONFIRMED = 64;
/** Commands that one datagram offers. */
const BATCH = 8;
const REPEAT_MS = 80;

/** The player's commands, each repeated until the world's count for the seat has passed it. */
export class CommandOutbox {
  readonly #texts: string[] = [];
  /** How many of them the world has. */
  #confirmed = 0;
  /** The number of the first, once the world has told where the seat's count stands. */
  #firstNumber: number | undefined;
  #sentMs = -Infinity;

  /** False if too many are waiting. Throws if `text` is too long. */
  push(text: string): boolean {
    checkCommand(text);
    if (this.#texts.length - this.#confirmed >= MAX_PENDING_COMMANDS) return false;
    this.#texts.push(text);
    this.#sentMs = -Infinity;
    return true;
  }

  /** Starts on another seat. What was never confirmed is still sent. */
  restart(): void {
    this.#texts.splice(0, this.#confirmed);
    this.#confirmed = 0;
    this.#firstNumber = undefined;
  }

  /** The commands to send now, given the confirmed world's count of this seat's commands. */
  due(commandCount: number, nowMs: number): CommandMessage[] {
    // The count goes back when a room is restored to an earlier tick.
    let first = Math.min(this.#firstNumber ?? commandCount, commandCount);
    first = Math.max(first, commandCount - this.#texts.length);
    if (commandCount - first > MAX_CONFIRMED) {
      const forgotten = commandCount - first - MAX_CONFIRMED;
      this.#texts.splice(0, forgotten);
      first += forgotten;
    }
    this.#firstNumber = first;
    this.#confirmed = commandCount - first;
    if (invariants.enabled) {
      const isHeld = this.#confirmed >= 0 && this.#confirmed <= this.#texts.length;
      invariant(isHeld, "the confirmed commands are among those that were sent");
    }
    if (this.#confirmed === this.#texts.length || nowMs - this.#sentMs < REPEAT_MS) return [];
    this.#sentMs = nowMs;
    return this.#texts.slice(this.#confirmed, this.#confirmed + BATCH)
      .map((text, i) => ({ type: "command", number: commandCount + i, text }));
  }
}
