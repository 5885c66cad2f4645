// No one match can both let a game start and try all that players do: a game may wait for every seat
// to send a command, or for nobody to move or leave. So there are several, and no guess at which.
import type { Bot } from "../../engine/game/contract.ts";
import type { Rules } from "../../engine/game/rules.ts";
import { type Disruption, randomPlayer, RESTS } from "./players.ts";
import { unison } from "./unison.ts";

/** How many times the game is loaded anew in a match, at most. */
const RELOADS = 4;
/** A calm match changes slowly, and a short one gets a reload for each so many ticks. */
const CALM_RELOAD_TICKS = 300;
/** How far into a calm match each of its branches is disrupted. */
const BRANCH_POINTS = [0.25, 0.5, 0.75, 0.9];
/** Beats that a branch has room for, if it can: one turn without its rests, and one to spare. */
const BRANCH_BEATS = 5;

/** One match to play. */
export interface Scenario {
  /** Who plays, as the report says it. */
  readonly name: string;
  readonly bot: Bot;
  readonly disruption?: Disruption;
  /** The last tick, unless the match finishes sooner. */
  readonly ticks: number;
  /** How many times the game is loaded anew. Each takes a thread. */
  readonly reloads: number;
  /** Whether it has {@linkcode branchesOf branches}. */
  readonly branches?: boolean;
}

/** The matches that are played from tick 0. `phrases` are the guesses at the game's commands. */
export function scenariosFor(
  rules: Rules,
  { ticks, tickRate, phrases }: { ticks: number; tickRate: number; phrases: readonly string[] },
): Scenario[] {
  const hasBot = rules.schema.bot !== undefined, bot = hasBot ? rules.bot : randomPlayer(rules);
  const name = hasBot ? "bots" : "random players";
  const disruption = { from: 0, origin: 0, beatTicks: tickRate, firstSeat: 0 };
  // Where there is a bot, it is the one that gets furthest.
  const fallback = { ticks, reloads: 1, branches: !hasBot };
  return [
    { name: `${name}, disrupted`, bot, disruption, ticks, reloads: RELOADS },
    {
      name,
      bot,
      ticks,
      reloads: Math.min(RELOADS, Math.ceil(ticks / CALM_RELOAD_TICKS)),
      branches: true,
    },
    { name: "idle players", bot: () => () => {}, ...fallback },
    { name: "players in unison", bot: unison(rules, bot, { phrases, ticks }), ...fallback },
  ];
}

/**
 * Matches that begin as `calm` did, which lasted `playedTicks`, and are disrupted once it is under
 * way. The shorter it was, the faster things happen.
 */
export function branchesOf(calm: Scenario, playedTicks: number, tickRate: number): Scenario[] {
  const starts = new Set(BRANCH_POINTS.map((part) => Math.ceil(part * playedTicks)));
  return [...starts].filter((from) => from < playedTicks).map((from, i, { length }) => {
    const ticks = Math.min(from + Math.ceil(calm.ticks / BRANCH_POINTS.length), calm.ticks);
    const room = Math.floor((Math.min(ticks, playedTicks) - from) / BRANCH_BEATS);
    const beatTicks = Math.max(2, Math.min(room, tickRate));
    return {
      name: `${calm.name}, disrupted from tick ${from}`,
      bot: calm.bot,
      disruption: { from, origin: from - RESTS * beatTicks, beatTicks, firstSeat: i },
      ticks,
      reloads: i === length >> 1 ? 1 : 0,
    };
  });
}
