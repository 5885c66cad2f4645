// Checks what an author hands to `defineGame`, as far as that needs no layout.
import type { Numbers } from "../math/numbers.ts";
import { checkMembers, complain } from "../members.ts";
import type { CommandSpecs } from "./commands.ts";
import type { Behaviour, Schema } from "./contract.ts";
import { MAX_TICK_RATE, MIN_TICK_RATE } from "./match_config.ts";

/** Seats in a room, at most. */
export const MAX_PLAYERS = 32;

/** A game as its author wrote it. */
export type Definition = Schema & Behaviour;

// deno-fmt-ignore
const MEMBERS: readonly (keyof Definition)[] = [
  "name", "version", "maxPlayers", "minPlayers", "tickRate", "numbers", "input", "state", "events",
  "commands", "settings", "data", "level", "physics", "setup", "step", "result", "bot",
  "checkInput", "predictInput",
];
const SETTING_MEMBERS = ["min", "max", "oneOf", "default"];

/**
 * Whether an unknown member or option is an error for this game, and not only a warning: whether it
 * uses something that release 1, which ignored them, did not have.
 */
export function isStrict(schema: Schema): boolean {
  const { numbers } = schema;
  return numbers === "plain" || numbers === "fixed" || Object.keys(commandsOf(schema)).length > 0;
}

/** The style of a game's numbers. */
export function numbersOf({ numbers }: Schema): Numbers {
  return numbers === "plain" ? "plain" : "fixed";
}

/** The typed commands that a game declares. One of release 1 may keep its own words by that name. */
export function commandsOf({ commands }: Schema): CommandSpecs {
  const isRecord = (value: unknown): boolean => value?.constructor === Object;
  return isRecord(commands) && Object.values(commands!).every(isRecord) ? commands! : {};
}

/** Throws on a definition that cannot be, with the first thing that it lacks. */
export function checkDefinition(definition: Definition): Definition {
  const { numbers = "fixed", settings = {} } = definition, strict = isStrict(definition);
  // First, since a slip in a member's name is the likeliest cause of its absence.
  checkMembers(definition, { of: "the game's definition", names: MEMBERS }, strict);
  if (numbers !== "plain" && numbers !== "fixed") {
    const message = `A game's numbers are "plain" or "fixed", not ${JSON.stringify(numbers)}.`;
    complain(message, typeof numbers === "string");
  }
  if (definition.commands !== undefined && commandsOf(definition) !== definition.commands) {
    complain(
      "A game's commands are the fields of each, as in { move: { to: field.vector } }.",
      strict,
    );
  }
  for (const [name, spec] of Object.entries(settings)) {
    checkMembers(spec, { of: `settings.${name}`, names: SETTING_MEMBERS }, strict);
  }
  const unmet = needsOf(definition).find(([met]) => !met);
  if (unmet) throw new TypeError(`A game needs ${unmet[1]}.`);
  return definition;
}

function needsOf(definition: Definition): [isMet: boolean, need: string][] {
  const { name, version, maxPlayers, minPlayers = 1, tickRate, input, step } = definition;
  const wholeIn = (value: number, min: number, max: number): boolean =>
    Number.isInteger(value) && value >= min && value <= max;
  return [
    [
      typeof name === "string" && /^[\w-]{1,32}$/.test(name),
      "a name of 1 to 32 letters, digits, - or _",
    ],
    [wholeIn(version, 1, 2 ** 31 - 1), "a version that is a whole number from 1"],
    [wholeIn(maxPlayers, 1, MAX_PLAYERS), `maxPlayers from 1 to ${MAX_PLAYERS}`],
    [wholeIn(minPlayers, 1, maxPlayers), "minPlayers from 1 to maxPlayers"],
    [
      tickRate === undefined || wholeIn(tickRate, MIN_TICK_RATE, MAX_TICK_RATE),
      `a tickRate that is a whole number from ${MIN_TICK_RATE} to ${MAX_TICK_RATE}`,
    ],
    [typeof input === "object" && input !== null, "its input fields"],
    [typeof step === "function", "a step function"],
  ];
}
