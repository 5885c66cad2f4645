import { READY } from "../../engine/game/door.ts";
import type { LocalSeat } from "../../engine/game/local_seat.ts";
import { BotHands } from "./bot_hands.ts";
import type { RoomContext } from "./context.ts";
import { Seat } from "./seat.ts";

/** The seat of one of the server's own bots. It needs no session, and has a player's limits. */
export class BotSeat extends Seat {
  readonly #hands: BotHands;

  constructor(room: RoomContext, bot: LocalSeat) {
    super(room, { index: bot.seat, player: bot.player, serial: 0 }, 0);
    this.#hands = new BotHands(bot, this.commandQueue);
  }

  override think(): void {
    if (this.joined) this.#hands.think();
  }

  override update(nowMs: number): void {
    this.connected = this.joined || !this.world.isFinished;
    if (this.joined) this.#hands.update(nowMs);
  }

  /** Has the next frame take its "ready" back. Where no request can say so, it sits down anew. */
  takeReadyBack(): void {
    const { door, inputFormat } = this.world.seating;
    if (!this.row?.ready) return;
    if (!door) this.joined = false;
    else if (this.commands[0]?.body.type !== READY) {
      this.commands.unshift({ body: inputFormat.commands.check(READY, { ready: false }), tick: 0 });
    }
  }

  override isExpired(): boolean {
    return false;
  }

  protected override inputFor(tick: number, words: Int32Array, at: number): boolean {
    return this.#hands.takeInput(tick, words, at);
  }
}
