import type { Game } from "./contract.ts";
import { type MatchConfig, MAX_TICK_RATE, MIN_TICK_RATE } from "./match_config.ts";
import { type Rules, rulesOf } from "./rules.ts";
import { resolveSettings } from "./settings.ts";
import { type MatchContext, Simulation } from "./simulation.ts";

/** A game and a configuration, from which any number of worlds can be made. */
export class Match implements MatchContext {
  readonly rules: Rules;
  readonly config: MatchConfig;
  readonly tickMs: number;
  readonly level: unknown;
  readonly secret: string | undefined;
  readonly origin: Simulation;
  readonly start: Simulation;

  /**
   * Checks the configuration, and runs the game's `level` and `setup`. A match of a game with views
   * that is given no `secret` is a client's: its worlds are blank until they are sent a State.
   */
  constructor(
    game: Game,
    { seed = 0, tickRate = rulesOf(game).tickRate, settings, isPrivate = false, secret }: Partial<
      MatchConfig & { readonly secret: string }
    > = {},
  ) {
    if (!Number.isInteger(tickRate) || tickRate < MIN_TICK_RATE || tickRate > MAX_TICK_RATE) {
      throw new RangeError(
        `The tick rate is a whole number from ${MIN_TICK_RATE} to ${MAX_TICK_RATE}, not ${tickRate}.`,
      );
    }
    const { schema, data, door, views, parts } = this.rules = rulesOf(game);
    settings = resolveSettings(schema.settings ?? {}, settings);
    this.config = { seed: seed | 0, tickRate, settings, ...door && { isPrivate } };
    this.tickMs = 1000 / tickRate;
    this.level = schema.level?.({ seed: this.config.seed, settings, data } as never);
    this.secret = views && secret;
    const isBlank = !!views && secret === undefined;
    this.origin = new Simulation(this);
    this.origin.begin();
    if (!isBlank || parts.some(({ readsSetup }) => readsSetup)) this.origin.setUp();
    this.start = views ? new Simulation(this) : this.origin;
    if (views) this.start.begin();
    // The parts have read it by now.
    if (isBlank) this.origin = this.start;
  }

  createWorld(): Simulation {
    const world = new Simulation(this);
    world.copyFrom(this.origin);
    return world;
  }
}
