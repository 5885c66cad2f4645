// What a game declares as `views`.
import type { Player, World } from "../game/contract.ts";
import type { GameEvent } from "../game/events.ts";
import type { GameCommand, Part, Real, Schema } from "../game/schema.ts";
import { checkMembers, suggest } from "../members.ts";
import type { BodyId } from "../physics/definitions.ts";
import { isTable } from "../state/state_layout.ts";
import type { ReadonlyTable } from "../state/table.ts";

/** Players who are shown the same: a team's name, say, or a seat. */
export type Audience = number | string;

/** The audience from which only `serverOnly` state and secret chance are hidden. */
export const EVERYTHING = "\0everything";

/** Takes things out of one audience's view. */
export interface Hide {
  /** Hides every row of a table, or only the named fields of each. */
  <R>(table: ReadonlyTable<R>, ...fields: (keyof R & string)[]): void;
  /**
   * Hides a row with its bodies, or only the named fields of a row, of a record, or of
   * `world.state`. A hidden field reads as it does in a new row.
   */
  <R extends object>(row: R, ...fields: (keyof R & string)[]): void;
  /** Hides a body, with its shapes, joints and contacts. */
  body(body: BodyId): void;
}

/**
 * Who may know what. The functions run on the server after each tick, on the true world, which they
 * must leave as it is.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { defineGame, field, input, OfflineMatch, table } from "@tickwire/tickwire";
 *
 * const game = defineGame({
 *   name: "example",
 *   version: 1,
 *   maxPlayers: 2,
 *   input: { act: input.button() },
 *   state: { hands: table(2, { card: field.int }) },
 *   setup({ state, secret }) {
 *     for (const seat of [0, 1]) state.hands.spawn(seat)!.card = secret.int(1, 13);
 *   },
 *   step() {},
 *   views: {
 *     audience: (player) => player.seat,
 *     hide: ({ state }, seat, hide) => hide(state.hands.at(1 - seat)!, "card"),
 *   },
 * });
 * const match = new OfflineMatch(game);
 * match.addPlayer();
 * match.step();
 * const cards = [...match.world.state.hands].map(({ card }) => card);
 * assertEquals(cards, [match.truth.state.hands.at(0)!.card, 0]);
 * ```
 */
export interface ViewOptions<T extends Schema = Schema, A extends Audience = Audience> {
  /** The audience that a player is in now. */
  audience(player: Player<T>, world: World<T>): A;
  /** Names what an audience may not see. It sees all the rest. */
  hide?(world: World<T>, audience: A, hide: Hide): void;
  /** Whether an event is kept from an audience. Without this, all hear every event. */
  hideEvent?(event: GameEvent<Part<T, "events">, Real<T>>, audience: A, world: World<T>): boolean;
  /** Whether an audience knows the input of a player outside it, or the fields that it knows. */
  showInput?(
    player: Player<T>,
    audience: A,
    world: World<T>,
  ): boolean | readonly (keyof T["input"] & string)[];
  /** Whether a command reaches the audience of `player`. It always reaches its sender's. */
  showCommand?(command: GameCommand<T>, player: Player<T>, world: World<T>): boolean;
  /** What no client ever has: members of the state, or fields of a table, as in `"units.plan"`. */
  readonly serverOnly?: readonly string[];
  /** What spectators see: one audience's view, or everything late. Without it there are none. */
  readonly spectators?: { readonly audience: NoInfer<A> } | { readonly delaySeconds: number };
  /** Whether a finished match hides only what is `serverOnly`. */
  readonly revealAtEnd?: boolean;
}

const FUNCTIONS = ["audience", "hide", "hideEvent", "showInput", "showCommand"] as const;
/** The members of {@linkcode ViewOptions}. */
export const VIEW_MEMBERS = [...FUNCTIONS, "serverOnly", "spectators", "revealAtEnd"];
/** A room keeps this much of a match for its late spectators, at most. */
const MAX_SPECTATOR_DELAY_SECONDS = 600;

/** Whether a value can name an audience. */
export function isAudience(value: unknown): value is Audience {
  return typeof value === "string" && value !== EVERYTHING || Number.isFinite(value);
}

/** Throws on views that cannot be. A slip here would show what was meant to be hidden. */
export function checkViews(views: ViewOptions, { state = {} }: Schema): void {
  checkMembers(views, { of: "views", names: VIEW_MEMBERS }, true);
  const { serverOnly = [], spectators, revealAtEnd = false } = views;
  for (const name of FUNCTIONS) {
    const isLeftOut = name !== "audience" && views[name] === undefined;
    need(isLeftOut || typeof views[name] === "function", `a function for views.${name}`);
    // It would return before it had hidden anything, and with an object, which counts as `true`.
    const isDeferred = /Async|Generator/.test(Object.prototype.toString.call(views[name]));
    need(!isDeferred, `views.${name} to be neither async nor a generator`);
  }
  need(typeof revealAtEnd === "boolean", "true or false for views.revealAtEnd");
  need(Array.isArray(serverOnly), "an array of names for views.serverOnly");
  const names = Object.entries(state).flatMap(([name, spec]) => [
    name,
    ...Object.keys(isTable(spec) ? spec.fields : {}).map((key) => `${name}.${key}`),
  ]);
  for (const name of serverOnly) {
    if (names.includes(name)) continue;
    throw new TypeError(
      `views.serverOnly: the state has no "${name}". ${suggest(`${name}`, names)}`,
    );
  }
  if (spectators === undefined) return;
  const { audience, delaySeconds = 0 } = { ...spectators } as Record<string, number | undefined>;
  need(
    Object.keys({ ...spectators }).length === 1 &&
      (isAudience(audience) || delaySeconds > 0 && delaySeconds <= MAX_SPECTATOR_DELAY_SECONDS),
    `{ audience }, or { delaySeconds } over 0 and up to ${MAX_SPECTATOR_DELAY_SECONDS}, for ` +
      "views.spectators",
  );
}

function need(isMet: boolean, what: string): void {
  if (!isMet) throw new TypeError(`A game needs ${what}.`);
}
