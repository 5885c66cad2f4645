import type { Settings } from "./settings.ts";

/** The slowest logic rate, in ticks a second. */
export const MIN_TICK_RATE = 10;
/** The fastest logic rate, in ticks a second. */
export const MAX_TICK_RATE = 120;
/** The logic rate of a game that names none. */
export const DEFAULT_TICK_RATE = 60;

/** With the game, all that tick 0 follows from. */
export interface MatchConfig {
  /** A signed 32-bit integer. */
  readonly seed: number;
  readonly tickRate: number;
  readonly settings: Settings;
  /** Whether the room is private. Only a game that declares `room` is told. */
  readonly isPrivate?: boolean;
}
