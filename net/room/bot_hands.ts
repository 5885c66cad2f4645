import type { QueuedCommand } from "../../engine/game/commands.ts";
import type { Hands } from "../../engine/game/frame_maker.ts";
import type { LocalSeat } from "../../engine/game/local_seat.ts";
import type { CommandQueue } from "./command_queue.ts";

/** The game's bot at a seat's controls, with a player's limits on its commands. */
export class BotHands implements Hands {
  readonly commands: QueuedCommand[];
  readonly #bot: LocalSeat;
  readonly #queue: CommandQueue;

  constructor(bot: LocalSeat, queue: CommandQueue) {
    this.#bot = bot;
    this.#queue = queue;
    this.commands = queue.waiting;
  }

  /** Shows the bot the world, for the next frame. Throws what that throws. */
  think(): void {
    this.#bot.joined = true;
    this.#bot.think();
  }

  /** Lets as many of its commands through as a player could have sent by now. */
  update(nowMs: number): void {
    const { commands } = this.#bot;
    while (commands.length > 0 && this.#queue.push(commands[0], nowMs)) commands.shift();
  }

  takeInput(tick: number, words: Int32Array, at: number): boolean {
    return this.#bot.takeInput(tick, words, at);
  }
}
