import type { World } from "../../engine/game/contract.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import { Random } from "../../engine/math/random.ts";
import type { Seated } from "./seated.ts";

/** How often a game without a bot of its own has one of its input fields changed. */
const FIDGETS_PER_SECOND = 3;

/**
 * Puts the game's bot at a client's controls, or for a game without one, a player who fidgets.
 * Call the function that it returns after each update.
 */
export function attachBot(client: Seated, seed: number): () => void {
  const { schema, input } = rulesOf(client.game), random = new Random(seed);
  const fidget = (world: World): void => {
    if (random.float() * world.tickRate >= FIDGETS_PER_SECOND) return;
    const i = random.int(0, input.size - 1), { kind, min, max } = input.fields[i];
    const span = kind === "axis" ? 1 : kind === "angle" ? Math.PI : max - min;
    const value = (2 * random.float() - 1) * span;
    client.setInput({ [input.names[i]]: kind === "button" ? value > 0 : value });
  };
  let think = fidget, seenTick = -1, seenSeat = -1, seenSeed = 0;
  client.setReady();
  return () => {
    const { world, seat } = client;
    if (client.status !== "live" || !world || seat === undefined) return;
    if (world.tick === seenTick || !world.players.at(seat)) return;
    if (seat !== seenSeat || world.seed !== seenSeed) {
      think = schema.bot?.({
        seat,
        random,
        setInput: (controls) => client.setInput(controls),
        sendCommand: (text) => client.sendCommand(text),
      }) ?? fidget;
    }
    [seenTick, seenSeat, seenSeed] = [world.tick, seat, world.seed];
    think(world);
  };
}
