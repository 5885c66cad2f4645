// Checks what an author hands to `defineGame`, as far as that needs no layout.
import type { Numbers } from "../math/numbers.ts";
import { checkMembers, complain } from "../members.ts";
import { isField } from "../state/row.ts";
import { checkViews, VIEW_MEMBERS, type ViewOptions } from "../views/spec.ts";
import type { CommandSpecs } from "./commands.ts";
import type { Behaviour, RematchOptions, Schema } from "./contract.ts";
import { MAX_TEAMS } from "./frame.ts";
import { MAX_TICK_RATE, MIN_TICK_RATE } from "./match_config.ts";
import { PART_MEMBERS, plansOf } from "./part_plan.ts";
import { predictionPlanOf } from "./prediction_plan.ts";
import type { RoomSpec } from "./schema.ts";

/** Seats in a room, at most. */
export const MAX_PLAYERS = 32;

/** A game as its author wrote it. */
export type Definition = Schema & Behaviour & { readonly views?: ViewOptions };

// deno-fmt-ignore
const MEMBERS: readonly (keyof Definition)[] = [
  "name", "version", "maxPlayers", "minPlayers", "tickRate", "numbers", "input", "state", "events",
  "commands", "settings", "data", "level", "physics", "setup", "step", "result", "bot",
  "checkInput", "predictInput", "room", "rematch", "botsYield", "canStart", "hints", "views",
  "chat", "predict",
  ...PART_MEMBERS,
];
const ROOM_MEMBERS = ["teams", "teamSize", "standIn"];
const REMATCH_MEMBERS = ["seconds", "hostMaySet", "settings"];
const SETTING_MEMBERS = ["min", "max", "oneOf", "default"];

/**
 * Whether an unknown member or option is an error for this game, and not only a warning: whether it
 * uses something that release 1, which ignored them, did not have.
 */
export function isStrict(schema: Definition): boolean {
  const { numbers } = schema;
  return numbers === "plain" || numbers === "fixed" || Object.keys(commandsOf(schema)).length > 0 ||
    roomOf(schema) !== undefined || plansOf(schema).length > 0 || viewsOf(schema) !== undefined;
}

/** The style of a game's numbers. */
export function numbersOf({ numbers }: Schema): Numbers {
  return numbers === "plain" ? "plain" : "fixed";
}

/**
 * The typed commands that a game declares. One of release 1 may keep anything of its own by that
 * name, which has members and no field among them.
 */
export function commandsOf({ commands, numbers }: Schema): CommandSpecs {
  const specs = isRecord(commands) ? Object.values(commands!) : [undefined];
  if (!specs.every(isRecord)) return {};
  const members = specs.flatMap((spec) => Object.values(spec!));
  const hasField = [...specs, ...members].some(isField);
  return numbers === "plain" || members.length === 0 || hasField ? commands! : {};
}

/** Likewise its `room`, unless that has only members which are not ours. */
export function roomOf({ room }: Schema): RoomSpec | undefined {
  return isOurs(room, ROOM_MEMBERS) ? room : undefined;
}

/** Likewise its `views`. */
export function viewsOf({ views }: Definition): ViewOptions | undefined {
  return isRecord(views) && VIEW_MEMBERS.some((name) => name in views!) ? views : undefined;
}

/** Likewise its `rematch`, with the defaults filled in. */
export function rematchOf({ rematch }: Definition): Required<RematchOptions> | undefined {
  if (rematch !== true && !isOurs(rematch, REMATCH_MEMBERS)) return undefined;
  const options = rematch === true ? {} : rematch as RematchOptions;
  const { seconds = 30, hostMaySet = [], settings = () => ({}) } = options;
  return { seconds, hostMaySet, settings };
}

function isOurs(value: unknown, members: readonly string[]): boolean {
  const keys = isRecord(value) ? Object.keys(value!) : undefined;
  return keys !== undefined && (keys.length === 0 || keys.some((key) => members.includes(key)));
}

function isRecord(value: unknown): boolean {
  return value?.constructor === Object;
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
  const { room, rematch } = definition;
  if (isRecord(room)) checkMembers(room!, { of: "room", names: ROOM_MEMBERS }, strict);
  else if (room !== undefined) complain("A game's room is an object, if only {}.", strict);
  if (isRecord(rematch)) {
    const refuse = strict || rematchOf(definition) !== undefined;
    checkMembers(rematch as object, { of: "rematch", names: REMATCH_MEMBERS }, refuse);
  } else if (!isFlag(rematch)) {
    complain("A game's rematch is true, or an object such as { seconds: 20 }.", strict);
  }
  if (!isFlag(definition.chat)) complain("A game's chat is true or false.", strict);
  if (!isFlag(definition.hints)) complain("A game's hints are true or false.", strict);
  if (viewsOf(definition)) checkViews(definition.views!, definition);
  else if (definition.views !== undefined) {
    complain(
      "A game's views need an audience, as in { audience: (player) => player.seat }.",
      strict,
    );
  }
  const planned = plansOf(definition).map(({ member }) => member);
  for (const member of PART_MEMBERS) {
    if (definition[member] === undefined || planned.includes(member)) continue;
    complain(`A game's ${member} is made by the function, as in ${member}({ ... }).`, strict);
  }
  const prediction = predictionPlanOf(definition);
  prediction?.checkAgainst(definition);
  if (definition.predict !== undefined && !prediction) {
    complain("A game's predict is made by predictOnly, as in predictOnly(heroOf).", strict);
  }
  const unmet = needsOf(definition).find(([met]) => !met);
  if (unmet) throw new TypeError(`A game needs ${unmet[1]}.`);
  return definition;
}

function needsOf(definition: Definition): [isMet: boolean, need: string][] {
  const { name, version, maxPlayers, minPlayers = 1, tickRate, input, step } = definition;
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
    ...roomNeedsOf(definition),
  ];
}

function roomNeedsOf(definition: Definition): [isMet: boolean, need: string][] {
  const { maxPlayers, minPlayers, canStart, botsYield, settings = {} } = definition;
  const { teams, teamSize, standIn } = roomOf(definition) ?? {};
  const { seconds = 1, hostMaySet = [], settings: next } = rematchOf(definition) ?? {};
  const isName = (team: unknown): boolean => typeof team === "string" && /^[\w-]{1,32}$/.test(team);
  return [
    [
      teams === undefined || Array.isArray(teams) && teams.every(isName) &&
        wholeIn(new Set(teams).size, Math.max(teams.length, 2), MAX_TEAMS),
      `2 to ${MAX_TEAMS} teams, each with a name of its own, of letters, digits, - or _`,
    ],
    [
      teamSize === undefined || wholeIn(teamSize, maxPlayers / (teams?.length ?? 0), Infinity),
      "teams, and a teamSize with which they hold maxPlayers",
    ],
    [isFlag(standIn) && isFlag(botsYield), "true or false for room.standIn and botsYield"],
    [canStart === undefined || typeof canStart === "function", "a function for canStart"],
    [
      next === undefined || typeof next === "function",
      "a function for rematch.settings, as in () => ({ rounds: 5 })",
    ],
    [!canStart || minPlayers !== undefined, "minPlayers, for canStart to have a lobby to end"],
    [wholeIn(seconds, 1, 300), "rematch.seconds from 1 to 300"],
    [
      Array.isArray(hostMaySet) && hostMaySet.every((name) => Object.hasOwn(settings, name)),
      "only names of its settings in rematch.hostMaySet",
    ],
  ];
}

function isFlag(value: unknown): boolean {
  return value === undefined || typeof value === "boolean";
}

function wholeIn(value: number, min: number, max: number): boolean {
  return Number.isInteger(value) && value >= min && value <= max;
}
