// Gives what was recorded under one set of rules to another: settings, seats and inputs, by name.
import type { FrameData } from "../../engine/game/frame.ts";
import type { InputField } from "../../engine/game/input.ts";
import type { MatchConfig } from "../../engine/game/match_config.ts";
import type { Rules } from "../../engine/game/rules.ts";
import { settingWord } from "../../engine/game/settings.ts";
import type { RecordedFrame } from "./frames.ts";
import type { InputRange, JsonRecords } from "./records.ts";

/** A recorded match, as other rules can play it. */
export class AdaptedMatch {
  readonly config: MatchConfig;
  /** A sentence on each thing that could not be given as it was. */
  readonly notes: string[] = [];
  readonly #rules: Rules;
  readonly #frame: FrameData;
  /** For each input field of the new rules, its word from the recorded ones. */
  readonly #readers: ((words: Readonly<Record<string, number>>) => number)[];

  constructor(recorded: JsonRecords["match"], rules: Rules) {
    const { seed, tickRate, game, seats, input } = recorded, { names, fields } = rules.input;
    this.#rules = rules;
    this.#frame = rules.createFrame();
    if (game.name !== rules.name) {
      this.notes.push(`It is of ${game.name}, and not of ${rules.name}.`);
    }
    if (seats > rules.maxPlayers) {
      this.notes.push(`Players in seats from ${rules.maxPlayers} up are left out.`);
    }
    const settings = Object.entries(recorded.settings).filter((it) => this.#takesSetting(...it));
    this.config = { seed, tickRate, settings: Object.fromEntries(settings) };
    this.#readers = names.map((name, i) => {
      const convert = this.#converter(name, input.find((it) => it.name === name), fields[i]);
      return (words) => convert(words[name]);
    });
    for (const { name } of input.filter(({ name }) => !names.includes(name))) {
      this.notes.push(`The input ${name} is gone, so what was played on it is left out.`);
    }
  }

  /** The frame for the new rules. The object is used again. */
  frameOf({ changes, commands, inputs }: RecordedFrame): FrameData {
    const frame = this.#frame, { length } = this.#readers;
    const hasSeat = ({ seat }: { seat: number }): boolean => seat < this.#rules.maxPlayers;
    frame.changes.splice(0, Infinity, ...changes.filter(hasSeat));
    frame.commands.splice(0, Infinity, ...commands.filter(hasSeat));
    frame.inputs.fill(0);
    frame.missed.fill(0);
    for (const { seat, missed, words } of inputs.filter(hasSeat)) {
      frame.missed[seat] = Number(missed);
      this.#readers.forEach((read, i) => frame.inputs[seat * length + i] = read(words));
    }
    return frame;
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
