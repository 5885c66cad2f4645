// Plays a game through the public names alone, so that any release's import map can run this file.
// As a command it prints the `results.json` of the games whose paths it is given.
import { OfflineMatch } from "tickwire";
import { simulate } from "tickwire/testing";
import { pathToFileURL } from "node:url";

const PLAYERS = 4, SEED = 7;

/** A game's identity, and its world's hash after every five seconds of play by its bots. */
export function play(game) {
  const offline = new OfflineMatch(game, { seed: SEED });
  for (let i = 0; i < PLAYERS; i++) offline.addBot();
  const offlineHashes = Array.from({ length: 6 }, () => {
    offline.step(offline.world.ticks(5));
    return offline.world.hash();
  });

  const match = simulate(game, { players: PLAYERS, network: "mobile", seed: SEED });
  const simulatedHashes = Array.from({ length: 2 }, () => {
    match.run({ seconds: 5 });
    return match.world.hash();
  });
  const { desyncs } = match.report();
  return { identity: { ...game.identity }, offlineHashes, simulatedHashes, desyncs };
}

if (import.meta.main) {
  const results = {};
  for (const path of Deno.args) {
    results[path] = play((await import(`${pathToFileURL(path)}`)).default);
  }
  console.log(JSON.stringify(results));
}
