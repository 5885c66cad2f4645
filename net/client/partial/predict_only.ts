import type { Part, Schema, World } from "../../../engine/game/contract.ts";
import type { PredictionPlan } from "../../../engine/game/prediction_plan.ts";
import { checkMembers, suggest } from "../../../engine/members.ts";
import type { PartialPlan } from "../predicting.ts";
import { Coverage } from "./coverage.ts";
import type { Owned } from "./owned.ts";
import { PartialPrediction } from "./partial_prediction.ts";

export type { Owned };

/** What else a prediction covers, beside a player's own things. */
export interface PredictOnlyOptions<T extends Schema = Schema> {
  /** Whatever is this near the player's hero, in metres as an ordinary number. By default nothing. */
  readonly within?: number;
  /** The events to report as `predicted`. Any other is only ever `confirmed`, as all are by default. */
  readonly events?: readonly (keyof Part<T, "events"> & string)[];
}

const OPTIONS = { of: "predictOnly's options", names: ["within", "events"] };

/**
 * For a game's `predict`: rollback covers only what `own` gives for each local player, and what is
 * `within` reach of the first of those, the hero. All else is shown from the confirmed world. The
 * game's `step` must then bear with rows that are absent.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { defineGame, field, input, predictOnly, table } from "@tickwire/tickwire";
 * import { simulate } from "@tickwire/tickwire/testing";
 *
 * const game = defineGame({
 *   name: "race",
 *   version: 1,
 *   maxPlayers: 2,
 *   numbers: "plain",
 *   input: { run: input.axis() },
 *   state: { heroes: table(2, { position: field.vector }) },
 *   predict: predictOnly((world, seat) => world.state.heroes.at(seat)),
 *   step({ players, state: { heroes }, dt }) {
 *     for (const { seat, input } of players) {
 *       const hero = heroes.at(seat) ?? heroes.spawn(seat);
 *       if (hero) hero.position.x += input.run * dt;
 *     }
 *   },
 * });
 * const match = simulate(game, { network: "mobile" }), [client] = match.clients;
 * match.run({ seconds: 3 });
 * assertEquals(client.world!.state.heroes.size, 2);
 * assertEquals(client.predicted!.world.state.heroes.size, 1);
 * ```
 */
export function predictOnly<T extends Schema>(
  own: (world: World<T>, seat: number) => Owned | Iterable<Owned>,
  options: PredictOnlyOptions<NoInfer<T>> = {},
): PredictionPlan<T> {
  if (typeof own !== "function") {
    throw new TypeError(
      "predictOnly takes a function first, as in (world, seat) => world.state.heroes.at(seat).",
    );
  }
  checkMembers(options, OPTIONS, true);
  const { within = 0, events = [] } = options;
  if (typeof within !== "number" || !(within >= 0)) {
    throw new RangeError(`predictOnly's within is a number of metres from 0, not ${within}.`);
  }
  if (!Array.isArray(events)) throw new TypeError("predictOnly's events are an array of names.");
  const plan: PartialPlan = {
    events,
    checkAgainst(definition) {
      const names = Object.keys(definition.events ?? {});
      const unknown = events.find((name) => !names.includes(name));
      if (unknown === undefined) return;
      const remedy = suggest(`${unknown}`, names);
      throw new TypeError(`The game has no event "${unknown}" for predictOnly. ${remedy}`);
    },
    create(host) {
      const coverage = new Coverage(host.confirmed.match.rules, own as never, within);
      return new PartialPrediction(host, coverage);
    },
  };
  return Object.assign(() => {}, plan);
}
