// The members of a game that look at a world and are no part of its rules. They may use any hazard,
// but must neither throw nor change the world.
import type { Simulation } from "../../engine/game/simulation.ts";
import type { Block } from "../../engine/state/block.ts";
import { describeDifference, Finding } from "./finding.ts";
import { thrown } from "./traps.ts";

/** Runs `look`, which shows `world` to `who`. `saved` is a copy of the world's block. */
export function looking<T>(who: string, world: Simulation, saved: Block, look: () => T): T {
  const { tick } = world;
  let result: T;
  try {
    result = look();
  } catch (error) {
    throw thrown(tick, who, error, "It must take any world that a match can reach.");
  }
  const difference = describeDifference(saved, world.block);
  if (!difference) return result;
  throw new Finding(
    tick,
    `${who} changed the world: ${difference}.`,
    "Only setup and step may. A bot has controls.random, and acts by setInput and sendCommand.",
  );
}

/** Guesses each player's input, as a client that is up to `depth` ticks ahead would. */
export function checkPredictInput(world: Simulation, saved: Block, depth: number): void {
  const { schema, input } = world.match.rules;
  if (!schema.predictInput) return;
  const words = new Int32Array(input.size), ticksAhead = 1 + world.tick % depth;
  looking("predictInput", world, saved, () => {
    for (const player of world.players) {
      input.apply(schema.predictInput!(player, ticksAhead, world), words, 0);
    }
  });
}

/** Asks for the result, as a server does. Finishes `world` if the game has not. */
export function checkResult(world: Simulation, saved: Block): void {
  const result = (): string => JSON.stringify(world.match.rules.schema.result?.(world));
  if (world.phase === "finished") return void looking("result", world, saved, result);
  world.finish();
  try {
    result();
  } catch { /* It may rely on a winner, which the game's own ending would have set. */ }
}
