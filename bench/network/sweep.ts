import { mean } from "./match.ts";

/** How many matches make a figure, and how long each is. */
export interface Sweep {
  readonly seeds: number;
  readonly seconds: number;
}

/** Measures once with each seed, and gives the mean of each figure. */
export function meanOverSeeds<K extends string>(
  { seeds }: Sweep,
  measure: (seed: number) => Record<K, number>,
): Record<K, number> {
  const runs = Array.from({ length: seeds }, (_, i) => measure(i + 1));
  const means = Object.keys(runs[0]).map((key) => [key, mean(runs.map((run) => run[key as K]))]);
  return Object.fromEntries(means);
}
