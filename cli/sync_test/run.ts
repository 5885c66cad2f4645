import type { Game, World } from "../../engine/game/contract.ts";
import { LocalPlay } from "../../engine/game/local_play.ts";
import { Match } from "../../engine/game/match.ts";
import type { MatchConfig } from "../../engine/game/match_config.ts";
import { describeDifference, Finding } from "./finding.ts";
import type { Answer, Errand } from "./fresh_thread.ts";
import { seatPlayers } from "./players.ts";
import { checkFreshWorld, checkReplay, record, type Recorded } from "./rollbacks.ts";
import { watched } from "./traps.ts";

/** How many times in a run the game is loaded anew. Each takes a thread. */
const RELOADS = 4;
/** Ticks that a newly loaded game plays. */
const RELOAD_TICKS = 120;

/** What to play. */
export interface SyncTestOptions extends Partial<MatchConfig> {
  /** How many ticks, unless the match finishes sooner. */
  readonly ticks: number;
  readonly players: number;
  /** How many ticks each rollback replays. */
  readonly depth: number;
  /** The URL of the game's module. Without it the game is not loaded anew. */
  readonly module?: string;
}

/**
 * Plays a match and checks that each tick follows from the saved block and the frame alone. Gives
 * the last tick and its hash, or throws a {@linkcode Finding}. The caller sets the traps.
 */
export async function runSyncTest(
  game: Game,
  options: SyncTestOptions,
): Promise<{ ticks: number; hash: number; phase: World["phase"] }> {
  const { depth, module } = options;
  const match = watched(0, () => new Match(game, options));
  const play = new LocalPlay(match), { world } = play, rolledBack = match.createWorld();
  const nextFrame = seatPlayers(play, options.players);
  const history = [record(world, play.frame)];
  const reloadEvery = Math.ceil(options.ticks / RELOADS);
  for (let over = false; !over;) {
    const frame = nextFrame();
    checkUntouched(play, history.at(-1)!);
    watched(world.tick + 1, () => world.advance(frame));
    if (history.push(record(world, frame)) > Math.max(depth, RELOAD_TICKS) + 1) history.shift();
    checkReplay(rolledBack, history.slice(-1 - depth), "after a rollback");
    checkFreshWorld(match, history);
    over = world.tick >= options.ticks || world.phase === "finished";
    if (module && (over || world.tick % reloadEvery === 0)) {
      // Never from the very start: what the first ticks leave in a variable is what is sought.
      const ticks = history.slice(-1 - Math.min(RELOAD_TICKS, world.tick >> 1));
      await checkInFreshThread({ module, config: match.config, ticks });
    }
  }
  return { ticks: world.tick, hash: world.hash() >>> 0, phase: world.phase };
}

function checkUntouched({ world }: LocalPlay, last: Recorded): void {
  const difference = describeDifference(last.block, world.block);
  if (!difference) return;
  throw new Finding(
    world.tick,
    `a bot changed the world: ${difference}.`,
    "Only setup and step may. A bot has controls.random, and acts by setInput and sendCommand.",
  );
}

async function checkInFreshThread(errand: Errand): Promise<void> {
  const worker = new Worker(new URL("./fresh_thread.ts", import.meta.url), { type: "module" });
  const answer = await new Promise<Answer>((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Error(`The game cannot be loaded a second time: ${event.message}`));
    };
    worker.postMessage(errand);
  }).finally(() => worker.terminate());
  if (answer) throw new Finding(...answer);
}
