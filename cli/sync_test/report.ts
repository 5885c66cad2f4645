// What the sync test says of a game that passed: how much of it that verdict covers.
import type { GameCode } from "./code/game_code.ts";
import type { LoadUse } from "./load.ts";
import { formatPlace, type Place } from "./place.ts";
import type { Progress, Stages } from "./progress.ts";
import type { Reached } from "./run.ts";
import type { ViewCheck } from "./view_check.ts";

/** Lines in one list, at most. */
const MAX_LISTED = 20;
/** Of what patches are spent on, so many are named. */
const MAX_COSTS = 8;

/** The verdict, which is that of the first match. */
export function verdict(game: string, first: Progress, players: number, depth: number): string {
  return `${game} stayed in sync for ${count(first.ticks, "tick")} with ` +
    `${count(players, "player")}, rolling back ${count(depth, "tick")} on each. ` +
    `Last hash: ${first.hash.toString(16).padStart(8, "0")}.`;
}

/** The paragraphs that follow the verdict. Those with nothing to say are empty. */
export function details(
  { matches, stages, untested, views }: Reached,
  code: GameCode,
  loadUses: readonly LoadUse[],
): string[] {
  const width = Math.max(...matches.map(({ name }) => name.length));
  const neverStarted = matches.every(({ phases }) => phases.size === 1 && phases.has("lobby"));
  const reason = matches.find(({ waitingFor }) => waitingFor)?.waitingFor;
  const remedy = reason ? `Its canStart says: ${reason}` : "Give it more --players.";
  return [
    list(
      `It played ${matches.length} matches:`,
      matches.map((match) => `${match.name.padEnd(width)}  ${course(match)}`),
    ),
    neverStarted ? `The match never left its lobby, so little was tested. ${remedy}` : "",
    list("The state's choices:", choices(stages)),
    ...views ? viewDetails(views) : [],
    list(
      "These ran as the game loaded, and no world was seen to depend on them. " +
        "That is sound if they are only for a bot or a page:",
      loadUses.filter((use) => !untested.includes(use)).map(named),
    ),
    list(
      "These ran as the game loaded, and could not be tested: with other results it does not load. " +
        "The rules must not depend on them:",
      untested.map(named),
    ),
    list(
      "The rules use ** here. It was not seen with operands on which engines differ, but may be:",
      code.doubtfulPowers.map(formatPlace),
    ),
    list("These could not be parsed, so their functions and their ** went unseen:", code.unparsed),
    list(
      "These ran only for the bot, a check or the result, or as the game loaded. " +
        "If the rules call one too, that went untested:",
      code.ranOutsideRules.map(named),
    ),
    coverage(code),
  ];
}

function viewDetails({ costs, failures, strays, ticks, seconds, bytes }: ViewCheck): string[] {
  const rate = (bytes: number): string => (bytes / seconds).toFixed(1);
  const dearest = costs.ranked().slice(0, MAX_COSTS);
  return [
    bytes === 0 ? "Its views needed no patches." : list(
      `Patches took ${rate(bytes)} bytes a second for each audience, mostly for:`,
      dearest.map(({ what, bytes }) => `${rate(bytes).padStart(8)}  ${what}`),
    ),
    list(
      "Its step threw on a view, where hidden things are absent. Each such tick is sent whole, " +
        "and cannot be predicted:",
      Array.from(
        failures,
        ([place, { times, error }]) => `on ${times} of ${ticks} ticks${place}: ${error}`,
      ),
    ),
    list(
      "These name a body that stayed in sight while their row was hidden. If it is the row's own, " +
        "give it the row's handle as its user:",
      [...strays],
    ),
  ];
}

function course({ ticks, phases }: Progress): string {
  const steps = [...phases].map(([phase, tick]) => tick > 0 ? `${phase} on tick ${tick}` : phase);
  return `${count(ticks, "tick")}: ${steps.join(", ")}`;
}

function choices({ fields }: Stages): string[] {
  return fields.map(({ name, choices, seen }) => {
    const missed = choices.filter((choice) => !seen.has(choice));
    const never = missed.length > 0 ? `; never ${some(missed).join(", ")}` : "";
    return `${name} was ${some([...seen].map(String)).join(", ")}${never}`;
  });
}

function coverage({ neverRan, functionCount }: GameCode): string {
  if (functionCount === 0) return "";
  if (neverRan.length === 0) return "Every function of the game ran.";
  const missed = new Set(neverRan);
  const outermost = neverRan.filter(({ outer }) => !outer || !missed.has(outer));
  const inner = neverRan.length - outermost.length;
  return list(
    `${neverRan.length} of the game's ${count(functionCount, "function")} never ran, and went ` +
      `untested${inner > 0 ? ` (${inner} of them inside these)` : ""}:`,
    outermost.map(named),
  );
}

function named({ name, place }: { name: string; place: Place }): string {
  return `${formatPlace(place)}  ${name}`;
}

function list(heading: string, lines: readonly string[]): string {
  return lines.length > 0 ? [heading, ...some(lines)].join("\n  ") : "";
}

function some(items: readonly string[]): readonly string[] {
  if (items.length <= MAX_LISTED) return items;
  return [...items.slice(0, MAX_LISTED), `and ${items.length - MAX_LISTED} more`];
}

function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
