// Gives what was recorded under one set of rules to another: settings, seats, teams, inputs and
// commands, by name.
import type { DeclaredCommands } from "../../engine/game/command_format.ts";
import type { Command } from "../../engine/game/commands.ts";
import { TEAM } from "../../engine/game/door.ts";
import type { FrameData, SeatChange } from "../../engine/game/frame.ts";
import type { InputField } from "../../engine/game/input.ts";
import type { MatchConfig } from "../../engine/game/match_config.ts";
import type { Rules } from "../../engine/game/rules.ts";
import { settingWord } from "../../engine/game/settings.ts";
import { secretFrom } from "../../engine/views/secret.ts";
import type { RecordedFrame } from "./frames.ts";
import type { InputRange, JsonRecords } from "./records.ts";

/** A recorded match, as other rules can play it. */
export class AdaptedMatch {
  readonly config: MatchConfig & { readonly secret: string };
  /** A sentence on each thing that could not be given as it was. */
  readonly notes: string[] = [];
  readonly #rules: Rules;
  readonly #frame: FrameData;
  readonly #sameNumbers: boolean;
  /** For each recorded team, its index in the new rules, or -1. */
  readonly #teams: readonly number[];
  /** For each input field of the new rules, its word from the recorded ones. */
  readonly #readers: ((words: Readonly<Record<string, number>>) => number)[];

  constructor(recorded: JsonRecords["match"], rules: Rules) {
    const { seed, tickRate, isPrivate, secret = secretFrom(seed), game, seats, input } = recorded,
      { names, fields } = rules.input;
    this.#rules = rules;
    this.#frame = rules.createFrame();
    if (game.name !== rules.name) {
      this.notes.push(`It is of ${game.name}, and not of ${rules.name}.`);
    }
    if (seats > rules.maxPlayers) {
      this.notes.push(`Players in seats from ${rules.maxPlayers} up are left out.`);
    }
    const settings = Object.entries(recorded.settings).filter((it) => this.#takesSetting(...it));
    this.config = { seed, tickRate, isPrivate, secret, settings: Object.fromEntries(settings) };
    this.#readers = names.map((name, i) => {
      const convert = this.#converter(name, input.find((it) => it.name === name), fields[i]);
      return (words) => convert(words[name]);
    });
    for (const { name } of input.filter(({ name }) => !names.includes(name))) {
      this.notes.push(`The input ${name} is gone, so what was played on it is left out.`);
    }
    this.#teams = teamsOf(recorded.commands).map((team) =>
      rules.door?.spec.teams?.indexOf(team) ?? -1
    );
    this.#sameNumbers = recorded.commands?.numbers === rules.numbers;
    if (recorded.commands) this.#compareCommands(recorded.commands);
  }

  /** The frame for the new rules. The object is used again. */
  frameOf({ changes, commands, inputs }: RecordedFrame): FrameData {
    const frame = this.#frame, { length } = this.#readers;
    const hasSeat = ({ seat }: { seat: number }): boolean => seat < this.#rules.maxPlayers;
    frame.changes.splice(0, Infinity, ...changes.filter(hasSeat).map((it) => this.#reseat(it)));
    frame.commands.splice(
      0,
      Infinity,
      ...commands.filter(hasSeat).flatMap((it) => this.#adapt(it)),
    );
    frame.inputs.fill(0);
    frame.missed.fill(0);
    for (const { seat, missed, words } of inputs.filter(hasSeat)) {
      frame.missed[seat] = Number(missed);
      this.#readers.forEach((read, i) => frame.inputs[seat * length + i] = read(words));
    }
    return frame;
  }

  #compareCommands({ types }: DeclaredCommands): void {
    const { names, shapes } = this.#rules.input.commands;
    if (!this.#sameNumbers) {
      return void this.notes.push("The game has other numbers, so typed commands are left out.");
    }
    for (const { name, shape } of types) {
      if (!names.includes(name)) this.notes.push(`The command ${name} is gone, so it is left out.`);
      else if (JSON.stringify(shapes[names.indexOf(name)]) !== JSON.stringify(shape)) {
        this.notes.push(
          `The command ${name} has other fields, so it is left out where it no longer fits.`,
        );
      }
    }
  }

  #reseat(change: SeatChange): SeatChange {
    if (change.kind !== "joined" || !change.entrant) return change;
    const { entrant } = change;
    return { ...change, entrant: { ...entrant, team: this.#teams[entrant.team] ?? -1 } };
  }

  #adapt(command: Command): Command[] {
    const { seat, type, data } = command;
    if (type === undefined) return [command];
    try {
      return this.#sameNumbers
        ? [{ seat, ...this.#rules.input.commands.checkTyped(type, data) }]
        : [];
    } catch {
      return [];
    }
  }

  #takesSetting(name: string, value: unknown): boolean {
    const specs = this.#rules.schema.settings ?? {};
    if (!Object.hasOwn(specs, name)) this.notes.push(`The setting ${name} is gone.`);
    else if (settingWord(specs[name], value) !== undefined) return true;
    else {
      const shown = JSON.stringify(value);
      this.notes.push(`The setting ${name} cannot be ${shown}: it has its default.`);
    }
    return false;
  }

  #converter(
    name: string,
    old: InputRange | undefined,
    field: InputField,
  ): (word: number) => number {
    const { kind, min, max } = field;
    if (old?.kind !== kind) {
      this.notes.push(
        `The input ${name} is ${old ? "of another kind" : "new"}, so it stays neutral.`,
      );
      return () => 0;
    }
    if (old.min === min && old.max === max) return (word) => word;
    const rule = kind === "integer" ? "keeps its distance from neutral, if it can" : "is rounded";
    this.notes.push(`The input ${name} has another range, so each value ${rule}.`);
    if (kind === "axis") return (word) => field.toWord(word / old.max);
    if (kind === "angle") return (word) => field.toWord(word / -old.min * Math.PI);
    return (word) => Math.min(Math.max(word, min), max);
  }
}

/** A replay names its game's teams only as the choices of the request for one. */
function teamsOf(commands: DeclaredCommands | undefined): readonly string[] {
  const shape = commands?.types.find(({ name }) => name === TEAM)?.shape;
  const team = shape?.kind === "record" ? shape.fields.team : undefined;
  return team?.kind === "oneOf" ? team.choices : [];
}
