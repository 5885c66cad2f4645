import { driveBot } from "../../engine/game/bot_driver.ts";
import type { World } from "../../engine/game/contract.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import { Member } from "./member.ts";
import type { Seated } from "./seated.ts";
import type { SeatedPlayer } from "./seated_player.ts";

/** What a bot remembers, which is of one seat in one match. */
interface Mind {
  readonly seat: number;
  readonly seed: number;
  readonly show: (world: World) => void;
}

/**
 * Puts the game's bot at the controls of each of a client's players, or for a game without one, a
 * player who fidgets. Call the function that it returns after each update.
 */
export function attachBot(client: Seated, seed: number, { rematch = false } = {}): () => void {
  const rules = rulesOf(client.game), random = rules.createRandom(seed);
  const minds = new WeakMap<SeatedPlayer, Mind>();
  for (const player of client.players) player.setReady();
  return () => {
    const { world, confirmed } = client;
    if (client.status !== "live" || !world) return;
    if (rematch && client.presence?.rematch) client.wantRematch();
    for (const player of client.players) {
      const { seat } = player;
      if (!world.players.at(seat)) continue;
      // The game may have taken it back, and a new match or player starts without it.
      if (confirmed!.phase !== "finished" && confirmed!.players.at(seat)?.ready === false) {
        player.setReady();
      }
      let mind = minds.get(player);
      if (mind?.seat !== seat || mind.seed !== world.seed) {
        mind = {
          seat,
          seed: world.seed,
          show: driveBot(rules.bot, { seat, hands: player, random }),
        };
        minds.set(player, mind);
        if (player instanceof Member && player.inputs.stamper) {
          player.inputs.stamper.seesWholeTicks = true;
        }
      }
      mind.show(world);
    }
  };
}
