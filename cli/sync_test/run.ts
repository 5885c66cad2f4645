import type { Game } from "../../engine/game/contract.ts";
import { LocalPlay } from "../../engine/game/local_play.ts";
import { Match } from "../../engine/game/match.ts";
import type { MatchConfig } from "../../engine/game/match_config.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import { secretFrom } from "../../engine/views/secret.ts";
import { inFreshThread, type Transcript } from "./errand.ts";
import { Finding } from "./finding.ts";
import type { LoadUse } from "./load.ts";
import { checkLoadUses } from "./load_check.ts";
import { checkCanStart, checkEnding, checkPredictInput, looking } from "./onlookers.ts";
import { seatPlayers } from "./players.ts";
import { type Progress, Stages } from "./progress.ts";
import { checkFreshWorld, checkReplay, digestOf, record } from "./rollbacks.ts";
import { branchesOf, type Scenario, scenariosFor } from "./scenarios.ts";
import { watched } from "./traps.ts";
import { ViewCheck } from "./view_check.ts";

/** Ticks that a newly loaded game plays. */
const RELOAD_TICKS = 120;
/** Ticks of each match that are kept, at most, to see what depends on the game's loading. */
const MAX_TRANSCRIPT_TICKS = 10_000;
/** What a thread is given to load the game, beyond the time that the matches took here. */
const LOAD_LIMIT_MS = 10_000;

/** What to play. */
export interface SyncTestOptions extends Partial<MatchConfig> {
  /** How many ticks of each match, unless it finishes sooner. */
  readonly ticks: number;
  readonly players: number;
  /** How many ticks each rollback replays. */
  readonly depth: number;
  /** The URL of the game's module. Without it the game is not loaded anew. */
  readonly module?: string;
  /** The hazards that the game's modules used as they loaded. */
  readonly loadUses?: readonly LoadUse[];
  /** Guesses at the game's commands. */
  readonly phrases?: readonly string[];
}

/** What a game that stayed in sync was taken through. */
export interface Reached {
  readonly matches: readonly Progress[];
  readonly stages: Stages;
  /** In a game with views, what they cost and threw. */
  readonly views?: ViewCheck;
  /** The hazards at load whose effect on the worlds could not be found out. */
  readonly untested: readonly LoadUse[];
}

/**
 * Plays several matches and checks that each tick follows from the saved block and the frame alone.
 * Throws a {@linkcode Finding} for the first that does not. The caller sets the traps.
 */
export async function runSyncTest(game: Game, options: SyncTestOptions): Promise<Reached> {
  const { ticks, module, loadUses = [], phrases = [] } = options, startMs = performance.now();
  const rules = rulesOf(game), { numbers } = rules;
  const secret = secretFrom(options.seed ?? 0), views = rules.views && new ViewCheck();
  const match = watched(0, numbers, () => new Match(game, { ...options, secret }));
  const config = configOf(match);
  const matches: Progress[] = [], stages = new Stages(rules), transcripts: Transcript[] = [];
  const scenarios = scenariosFor(rules, { ticks, tickRate: config.tickRate, phrases });
  for (const scenario of scenarios) {
    const transcript = loadUses.length > 0 ? { frames: [], digests: [] } : undefined;
    const progress = await play(match, scenario, options, { stages, transcript, views }).catch(
      (error) => {
        if (!(error instanceof Finding)) throw error;
        throw new Finding(error.tick, error.what, `${error.remedy}\nPlayed by: ${scenario.name}.`);
      },
    );
    matches.push(progress);
    if (transcript) transcripts.push(transcript);
    if (scenario.branches) scenarios.push(...branchesOf(scenario, progress.ticks, config.tickRate));
  }
  if (!module) return { matches, stages, views, untested: [] };
  const rerun = { module, config, checksum: rules.identity.checksum, transcripts };
  const limitMs = LOAD_LIMIT_MS + performance.now() - startMs;
  return {
    matches,
    stages,
    views,
    untested: await checkLoadUses(loadUses, rerun, { limitMs, numbers }),
  };
}

/** What another thread needs to make the same match. */
function configOf({ config, secret }: Match): MatchConfig & { secret?: string } {
  return { ...config, secret };
}

async function play(
  match: Match,
  { name, bot, disruption, ticks, reloads }: Scenario,
  { players, depth, module }: SyncTestOptions,
  { stages, transcript, views }: { stages: Stages; transcript?: Transcript; views?: ViewCheck },
): Promise<Progress> {
  const local = new LocalPlay(match), { world } = local, rolledBack = match.createWorld();
  const history = [record(world, local.frame)], phases = new Map([[world.phase, 0]]);
  const who = match.rules.schema.checkInput ? "a bot or checkInput" : "a bot";
  const look = <T>(run: () => T): T => looking(who, world, history.at(-1)!.block, run);
  const followViews = views?.follow(world);
  const nextFrame = look(() => seatPlayers(local, players, bot, disruption));
  const reloadEvery = Math.ceil(ticks / reloads);
  stages.note(world);
  transcript?.digests.push(digestOf(world));
  let waitingFor: string | undefined;
  for (let over = false; !over;) {
    const frame = look(nextFrame);
    watched(world.tick + 1, world.numbers, () => world.advance(frame));
    const last = record(world, frame), { tick, phase } = world;
    if (history.push(last) > Math.max(depth, RELOAD_TICKS) + 1) history.shift();
    if (!phases.has(phase)) phases.set(phase, tick);
    stages.note(world);
    if (transcript && tick <= MAX_TRANSCRIPT_TICKS) {
      transcript.frames.push(last.frame);
      transcript.digests.push(digestOf(world));
    }
    followViews?.(frame, last.block, tick > (disruption?.from ?? 0));
    waitingFor = checkCanStart(world, last.block);
    over = tick >= ticks || phase === "finished";
    // Up to here, a branch only repeats a match that has been checked.
    if (tick <= (disruption?.from ?? 0)) continue;
    checkReplay(rolledBack, history.slice(-1 - depth), "after a rollback");
    checkFreshWorld(match, history);
    checkPredictInput(world, last.block, depth);
    if (module && reloads > 0 && (over || tick % reloadEvery === 0)) {
      // Never from the very start: what the first ticks leave in a variable is what is sought.
      const ticks = history.slice(-1 - Math.min(RELOAD_TICKS, tick >> 1));
      const answer = await inFreshThread({ kind: "join", module, config: configOf(match), ticks });
      if (answer) throw new Finding(...answer);
    }
  }
  const progress = { name, phases, ticks: world.tick, hash: world.hash() >>> 0, waitingFor };
  checkEnding(world, history.at(-1)!.block);
  return progress;
}
