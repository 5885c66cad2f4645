import { LocalSeat } from "../../../engine/game/local_seat.ts";
import type { Simulation } from "../../../engine/game/simulation.ts";
import { HOUSE_BOT_PREFIX } from "../admission.ts";

/** Whether a player's id is that of one of the server's own bots. */
export function isHouseBot(id: string): boolean {
  return id.startsWith(HOUSE_BOT_PREFIX);
}

/** The server's own bots. They look at the room's world and need no datagrams. */
export function houseBots(world: Simulation, seats: readonly number[]): LocalSeat[] {
  return seats.map((seat) => {
    const player = {
      id: `${HOUSE_BOT_PREFIX}${seat + 1}`,
      name: `Bot ${seat + 1}`,
      data: "",
      isBot: true,
    };
    const bot = new LocalSeat(world, seat, player);
    bot.attach(world.match.rules.bot, world.seed + seat + 1);
    bot.ready = true;
    return bot;
  });
}
