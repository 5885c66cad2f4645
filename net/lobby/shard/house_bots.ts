import { LocalSeat } from "../../../engine/game/local_seat.ts";
import type { Simulation } from "../../../engine/game/simulation.ts";
import type { TimeLimit } from "./time_limit.ts";

/** The ids of the server's own bots start with this, and no one else's may. */
export const HOUSE_BOT_PREFIX = "tickwire:bot:";

/** Whether a player's id is that of one of the server's own bots. */
export function isHouseBot(id: string): boolean {
  return id.startsWith(HOUSE_BOT_PREFIX);
}

/**
 * The server's own bots. They look at the room's world and need no datagrams. Throws what the game's
 * `bot` throws.
 */
export function houseBots(
  world: Simulation,
  seats: readonly number[],
  limit: TimeLimit,
): LocalSeat[] {
  return seats.length === 0 ? [] : limit.run("bot", () => seats.map((it) => houseBot(world, it)));
}

function houseBot(world: Simulation, seat: number): LocalSeat {
  const id = `${HOUSE_BOT_PREFIX}${seat + 1}`;
  const bot = new LocalSeat(world, seat, { id, name: `Bot ${seat + 1}`, data: "", isBot: true });
  bot.attach(world.match.rules.bot, world.seed + seat + 1);
  return bot;
}
