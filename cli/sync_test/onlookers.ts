// The members of a game that look at a world and are no part of its rules. They may use any hazard,
// but must neither throw nor change the world.
import { nextSettings } from "../../engine/game/next_settings.ts";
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

/** Asks what the lobby waits for, as a page does at any moment. */
export function checkCanStart(world: Simulation, saved: Block): string | undefined {
  if (world.phase !== "lobby" || !world.match.rules.schema.canStart) return undefined;
  return looking("canStart", world, saved, () => world.waitingFor);
}

/**
 * Asks for the result and the next match's settings, as a server does. Finishes `world` if the game
 * has not.
 */
export function checkEnding(world: Simulation, saved: Block): void {
  const { schema, rematch } = world.match.rules;
  const result = (): string => JSON.stringify(schema.result?.(world));
  const settings = (): unknown => rematch && nextSettings(world);
  if (world.phase === "finished") {
    looking("result", world, saved, result);
    return void looking("rematch.settings", world, saved, settings);
  }
  world.finish();
  try {
    result();
    settings();
  } catch { /* They may rely on a winner, which the game's own ending would have set. */ }
}
