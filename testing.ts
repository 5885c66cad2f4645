/**
 * Test a game on bad networks, in virtual time.
 *
 * @module
 */
export type { FeelSummary } from "./net/client/feel.ts";
export type { Percentiles } from "./net/client/histogram.ts";
export type { RunSummary } from "./net/client/stats.ts";
export type { LinkConditions, Network, ProfileName } from "./net/simulator/profiles.ts";
export { simulate } from "./net/simulator/simulate.ts";
export type {
  JoinOptions,
  SimulatedMatch,
  SimulateOptions,
} from "./net/simulator/simulated_match.ts";
