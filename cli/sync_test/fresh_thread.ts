// A worker that has loaded the game and played none of it, as a late joiner's process has. Worlds in
// one thread share the game's module variables, so only this can tell that a tick depends on one
// that was set long ago, or as the game loaded.
import type { Game } from "../../engine/game/contract.ts";
import { Match } from "../../engine/game/match.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import { Block } from "../../engine/state/block.ts";
import { loadGame } from "../../net/host/load_game.ts";
import type { Answers, Errand, JoinErrand, PreloadErrand, RerunErrand } from "./errand.ts";
import { Finding } from "./finding.ts";
import { type Alteration, loadWatched } from "./load.ts";
import { checkReplay, digestOf } from "./rollbacks.ts";
import { setTraps, watched } from "./traps.ts";

async function load(module: string, alteration: Alteration): Promise<Game> {
  return (await loadWatched(() => import(module), alteration)).value.default;
}

async function join({ module, config, ticks }: JoinErrand): Promise<Answers["join"]> {
  const game = await load(module, { uses: [], other: 0 });
  try {
    const match = watched(0, rulesOf(game).numbers, () => new Match(game, config));
    const revived = ticks.map((tick) => {
      const block = new Block(match.rules.layout);
      block.words.set(tick.block.words);
      block.touchAll();
      return { ...tick, block };
    });
    checkReplay(match.createWorld(), revived, "in a newly loaded copy of the game");
  } catch (error) {
    if (error instanceof Finding) return [error.tick, error.what, error.remedy];
    throw error;
  }
}

async function rerun(errand: RerunErrand): Promise<Answers["rerun"]> {
  // An altered value may be out of range for something that only the bot or the page would use.
  const game = await load(errand.module, errand.alteration).catch(() => undefined);
  if (!game) return "unknown";
  if (rulesOf(game).identity.checksum !== errand.checksum) return "data";
  let tick = 0;
  try {
    const match = new Match(game, errand.config);
    for (const { frames, digests } of errand.transcripts) {
      const world = match.createWorld();
      for (tick = 0; tick < digests.length; tick++) {
        if (tick > 0) world.advance(frames[tick - 1]);
        if (digestOf(world) !== digests[tick]) return tick;
      }
    }
    return "same";
  } catch {
    // It did not throw the first time, so this is a difference too.
    return tick;
  }
}

async function preload({ source }: PreloadErrand): Promise<void> {
  // The main thread's own attempt will say what is wrong.
  await loadGame(source).catch(() => {});
}

function run(errand: Errand): Promise<Answers[Errand["kind"]]> {
  if (errand.kind === "preload") return preload(errand);
  return errand.kind === "join" ? join(errand) : rerun(errand);
}

// The main thread loads and plays the same game, and has given each warning.
console.warn = () => {};
setTraps();
const port = self as unknown as Pick<Worker, "onmessage" | "postMessage">;
port.onmessage = async ({ data }) => port.postMessage(await run(data));
