import type { Numbers } from "../math/numbers.ts";
import { physicsPart } from "../physics/part.ts";
import type { Audience, ViewOptions } from "../views/spec.ts";
import type { CommandSpecs } from "./commands.ts";
import type { Behaviour, Game, Real, StateSpecs } from "./contract.ts";
import { checkDefinition, numbersOf } from "./definition.ts";
import type { Data } from "./data.ts";
import type { EventSpecs } from "./events.ts";
import type { InputFields } from "./input_schema.ts";
import { plansOf } from "./part_plan.ts";
import type { RoomSpec } from "./schema.ts";
import { Rules } from "./rules.ts";
import type { SettingSpecs, SettingValues } from "./settings.ts";

/** The declarations in a game's definition. */
export interface Declarations<
  I,
  S,
  E,
  O extends SettingSpecs,
  D,
  L,
  M extends Numbers = "fixed",
  C = Record<never, never>,
  R = undefined,
> {
  /** With `plain`, every fraction is an ordinary number. Without it, each is a `Fixed`. */
  readonly numbers?: M;
  /** What a player sends on each tick, from `input`. */
  readonly input: I;
  /** What the world remembers: `table`s and single `field`s. */
  readonly state?: S;
  /** The fields of each event that `step` can emit. */
  readonly events?: E;
  /** The fields of each typed command that a player can send. */
  readonly commands?: C;
  /** What a room can be opened with. */
  readonly settings?: O;
  /** Its teams, and whatever else gives it a hold on its room. */
  readonly room?: R;
  /** Read-only maps and tuning. */
  readonly data?: D;
  /** Builds what is read-only in a match, such as a maze, so that it costs the state nothing. */
  readonly level?: (
    match: { seed: number; settings: SettingValues<O>; data: Data<D, Real<{ numbers: M }>> },
  ) => L;
}

/**
 * The schema of a defined game. It has just the parts that were declared, so that it can stand for
 * the `typeof schema` of a game that keeps its declarations in an object.
 */
export type Declared<
  I,
  S,
  E,
  O extends SettingSpecs,
  D,
  L,
  M extends Numbers = "fixed",
  C = Record<never, never>,
  R = undefined,
> =
  & { readonly input: I }
  & ([M] extends ["plain"] ? { readonly numbers: "plain" } : unknown)
  & ([keyof S] extends [never] ? unknown : { readonly state: S })
  & ([keyof E] extends [never] ? unknown : { readonly events: E })
  & ([keyof C] extends [never] ? unknown : { readonly commands: C })
  & ([R] extends [RoomSpec] ? { readonly room: R } : unknown)
  & ([keyof O] extends [never] ? unknown : { readonly settings: O })
  & (unknown extends D ? unknown : { readonly data: D })
  & (unknown extends L ? unknown : { level(match: unknown): L });

/**
 * Checks a game's definition, and makes the game that a server, a client or a simulator runs.
 *
 * ```ts
 * import { defineGame, field, input } from "@tickwire/tickwire";
 *
 * export default defineGame({
 *   name: "clicker",
 *   version: 1,
 *   maxPlayers: 4,
 *   numbers: "plain",
 *   input: { click: input.button() },
 *   state: { total: field.int },
 *   step(world) {
 *     for (const player of world.players) world.state.total += player.input.click.presses;
 *   },
 * });
 * ```
 */
export function defineGame<
  I extends InputFields,
  S extends StateSpecs = Record<never, never>,
  E extends EventSpecs = Record<never, never>,
  const O extends SettingSpecs = Record<never, never>,
  D = unknown,
  L = unknown,
  M extends Numbers = "fixed",
  C extends CommandSpecs = Record<never, never>,
  const R extends RoomSpec | undefined = undefined,
  A extends Audience = Audience,
>(
  definition:
    & Declarations<I, S, E, O, D, L, M, C, R>
    & Behaviour<NoInfer<Declared<I, S, E, O, D, L, M, C, R>>>
    & { readonly views?: ViewOptions<NoInfer<Declared<I, S, E, O, D, L, M, C, R>>, A> },
): Game<Declared<I, S, E, O, D, L, M, C, R>> {
  const checked = checkDefinition(definition as never);
  const parts = [
    physicsPart(checked.physics, numbersOf(checked)),
    ...plansOf(checked).map((plan) => plan.create(checked)),
  ];
  return new Rules(checked, parts) as Game as Game<Declared<I, S, E, O, D, L, M, C, R>>;
}
