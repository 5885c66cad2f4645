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
  readonly start: Simulation;

  /** Checks the configuration, and runs the game's `level` and `setup`. */
  constructor(
    game: Game,
    { seed = 0, tickRate = rulesOf(game).tickRate, settings, isPrivate = false }: Partial<
      MatchConfig
    > = {},
  ) {
    if (!Number.isInteger(tickRate) || tickRate < MIN_TICK_RATE || tickRate > MAX_TICK_RATE) {
      throw new RangeError(
        `The tick rate is a whole number from ${MIN_TICK_RATE} to ${MAX_TICK_RATE}, not ${tickRate}.`,
      );
    }
    const { schema, data, door } = this.rules = rulesOf(game);
    settings = resolveSettings(schema.settings ?? {}, settings);
    this.config = { seed: seed | 0, tickRate, settings, ...door && { isPrivate } };
    this.tickMs = 1000 / tickRate;
    this.level = schema.level?.({ seed: this.config.seed, settings, data } as never);
    this.start = new Simulation(this);
    this.start.setUp();
  }

  createWorld(): Simulation {
    const world = new Simulation(this);
    world.copyFrom(this.start);
    return world;
  }
}
