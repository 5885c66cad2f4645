import { driveBot } from "../../engine/game/bot_driver.ts";
import type { World } from "../../engine/game/contract.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import type { Seated } from "./seated.ts";

/**
 * Puts the game's bot at a client's controls, or for a game without one, a player who fidgets.
 * Call the function that it returns after each update.
 */
export function attachBot(client: Seated, seed: number): () => void {
  const rules = rulesOf(client.game), random = rules.createRandom(seed);
  let show: ((world: World) => void) | undefined, shownSeat = -1, shownSeed = 0;
  client.setReady();
  return () => {
    const { world, seat } = client;
    if (client.status !== "live" || !world || seat === undefined || !world.players.at(seat)) return;
    // What a bot remembers is of one seat in one match.
    if (!show || seat !== shownSeat || world.seed !== shownSeed) {
      show = driveBot(rules.bot, { seat, hands: client, random });
      [shownSeat, shownSeed] = [seat, world.seed];
    }
    show(world);
  };
}
