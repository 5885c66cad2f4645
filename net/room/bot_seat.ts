import type { LocalSeat } from "../../engine/game/local_seat.ts";
import type { RoomContext } from "./context.ts";
import { Seat } from "./seat.ts";

/** The seat of one of the server's own bots. It needs no session, and has a player's limits. */
export class BotSeat extends Seat {
  readonly #bot: LocalSeat;

  constructor(room: RoomContext, bot: LocalSeat, nowMs: number) {
    super(room, { index: bot.seat, player: bot.player, serial: 0 }, nowMs);
    this.#bot = bot;
    this.connected = this.ready = true;
  }

  /** Shows the game's bot the world, for the next frame. Throws what that throws. */
  think(): void {
    this.#bot.joined = this.joined;
    this.#bot.think();
  }

  override update(nowMs: number): void {
    const bot = this.#bot;
    while (bot.commands.length > 0 && this.queueCommand(bot.commands[0], nowMs)) {
      bot.commands.shift();
    }
  }

  override isExpired(): boolean {
    return false;
  }

  protected override inputFor(tick: number, words: Int32Array, at: number): boolean {
    return this.#bot.takeInput(tick, words, at);
  }
}
