import type { Game } from "./contract.ts";
import { type Rules, rulesOf } from "./rules.ts";
import { resolveSettings, type Settings } from "./settings.ts";
import { Simulation } from "./simulation.ts";

/** The slowest logic rate, in ticks a second. */
export const MIN_TICK_RATE = 10;
/** The fastest logic rate, in ticks a second. */
export const MAX_TICK_RATE = 120;

/** With the game, all that tick 0 follows from. */
export interface MatchConfig {
  /** A signed 32-bit integer. */
  readonly seed: number;
  readonly tickRate: number;
  readonly settings: Settings;
}

/** What all worlds of one match share: the game, the configuration, the level and tick 0. */
export class Match {
  readonly rules: Rules;
  readonly config: MatchConfig;
  readonly tickMs: number;
  readonly level: unknown;
  /** The world at tick 0. It is never stepped: States are coded against it. */
  readonly start: Simulation;

  /** Checks the configuration, and runs the game's `level` and `setup`. */
  constructor(game: Game, { seed = 0, tickRate = 60, settings }: Partial<MatchConfig> = {}) {
    if (!Number.isInteger(tickRate) || tickRate < MIN_TICK_RATE || tickRate > MAX_TICK_RATE) {
      throw new RangeError(
        `The tick rate is a whole number from ${MIN_TICK_RATE} to ${MAX_TICK_RATE}, not ${tickRate}.`,
      );
    }
    const { schema, data } = this.rules = rulesOf(game);
    settings = resolveSettings(schema.settings ?? {}, settings);
    this.config = { seed: seed | 0, tickRate, settings };
    this.tickMs = 1000 / tickRate;
    this.level = schema.level?.({ seed: this.config.seed, settings, data } as never);
    this.start = new Simulation(this);
    this.start.setUp();
  }

  /** A new world at tick 0. */
  createWorld(): Simulation {
    const world = new Simulation(this);
    world.copyFrom(this.start);
    return world;
  }
}
