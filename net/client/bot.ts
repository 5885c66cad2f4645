import type { World } from "../../engine/game/contract.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import { Random } from "../../engine/math/random.ts";
import type { Seated } from "./seated.ts";

/**
 * Puts the game's bot at a client's controls, or for a game without one, a player who fidgets.
 * Call the function that it returns after each update.
 */
export function attachBot(client: Seated, seed: number): () => void {
  const { bot } = rulesOf(client.game), random = new Random(seed);
  let think: ((world: World) => void) | undefined, seenTick = -1, seenSeat = -1, seenSeed = 0;
  client.setReady();
  return () => {
    const { world, seat } = client;
    if (client.status !== "live" || !world || seat === undefined) return;
    if (world.tick === seenTick || !world.players.at(seat)) return;
    if (!think || seat !== seenSeat || world.seed !== seenSeed) {
      think = bot({
        seat,
        random,
        setInput: (controls) => client.setInput(controls),
        sendCommand: (text) => client.sendCommand(text),
      });
      [seenSeat, seenSeed] = [seat, world.seed];
    }
    seenTick = world.tick;
    think(world);
  };
}
