// What a game declares, and the types that follow from that.
import type { Fixed } from "../math/fixed.ts";
import type { Numbers } from "../math/numbers.ts";
import type { Field, Fields, Values } from "../state/row.ts";
import type { TableSpec } from "../state/table.ts";
import type { Command, CommandSpecs, Frozen } from "./commands.ts";
import type { EventSpecs } from "./events.ts";
import type { InputFields } from "./input_schema.ts";
import type { SettingSpecs } from "./settings.ts";

/** What a game declares as `room`. Even `{}` gives it `world.room`, and another identity. */
export interface RoomSpec {
  /** The names of 2 to 15 sides. Every player is in one. */
  readonly teams?: readonly string[];
  /** The most players who can choose one team, or be put in it for want of a choice. */
  readonly teamSize?: number;
  /** Whether the game's bot plays the seat of a player who is lost, until that player is back. */
  readonly standIn?: boolean;
}

/** A game's state: tables and single fields, by name. */
export type StateSpecs = Readonly<Record<string, TableSpec | Field>>;

/** The part of a game's definition from which its types follow. */
export interface Schema {
  /** With `plain`, every fraction is an ordinary number. Without it, each is a `Fixed`. */
  readonly numbers?: Numbers;
  /** Ticks in a second, from 10 to 120, wherever the game runs and is not told another. 60 if unset. */
  readonly tickRate?: number;
  /** What a player sends on each tick. */
  readonly input: InputFields;
  /** What the world remembers. */
  readonly state?: StateSpecs;
  /** What `step` can emit. */
  readonly events?: EventSpecs;
  /** What a player can send beside text. */
  readonly commands?: CommandSpecs;
  /** What a room can be opened with. */
  readonly settings?: SettingSpecs;
  /** Its teams, and whatever else gives it a hold on its room. */
  readonly room?: RoomSpec;
  /** Read-only data. */
  readonly data?: unknown;
  /** Builds the match's read-only level. */
  readonly level?: (match: never) => unknown;
}

/** The type of a fraction in a game. */
export type Real<T> = T extends { readonly numbers: "plain" } ? number : Fixed;

/** The part `K` of a schema, or nothing where the game leaves it out. */
export type Part<T extends Schema, K extends "state" | "events" | "settings" | "commands"> =
  K extends keyof T ? NonNullable<T[K]>
    : Record<never, never>;

/** The name of one of a game's teams. In a game that has none, a player's is `undefined`. */
export type Team<T extends Schema> = T extends
  { room: { teams: readonly (infer Name extends string)[] } } ? Name : string | undefined;

/** The names of a game's typed commands. */
export type CommandType<T extends Schema> = keyof Part<T, "commands"> & string;

/** The fields of the typed command `K`. */
export type CommandData<T extends Schema, K extends CommandType<T>> = Frozen<
  Values<Extract<Part<T, "commands">[K], Fields>, Real<T>>
>;

/** A command of the game `T`. Its `type` tells which fields are in its `data`. */
export type GameCommand<T extends Schema> = [CommandType<T>] extends [never] ? Command
  : string extends CommandType<T> ? Command
  :
    | {
      readonly seat: number;
      readonly text: string;
      readonly type?: undefined;
      readonly data?: undefined;
    }
    | {
      [K in CommandType<T>]: {
        readonly seat: number;
        readonly text: string;
        readonly type: K;
        readonly data: CommandData<T, K>;
      };
    }[CommandType<T>];
