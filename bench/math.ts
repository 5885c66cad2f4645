// `deno task bench:math`: the error of each function of `math`, and its time beside `Math`'s.
import { flag, runCommand } from "../cli/command/mod.ts";
import * as math from "../engine/math/math.ts";
import { Random } from "../engine/math/random.ts";
import { BOUNDS, type Name, worstError } from "../tests/engine/elementary/sweeps.ts";
import { printTable } from "./network/table.ts";

type Loop = (functions: object, inputs: Float64Array) => number;

const ROUNDS = 300;

await runCommand({
  name: "deno task bench:math",
  summary: "Measures each function of math against a reference in BigInt, and times it.",
  flags: {
    samples: flag.integer({
      help: "Arguments for each function.",
      default: 1_000_000,
      min: 1,
      max: 1e8,
    }),
  },
}, ({ samples }) => {
  const names = Object.keys(BOUNDS) as Name[];
  // Timed first, before the sweeps have shown the compiler every rare branch.
  const times = names.map(nanoseconds);
  const rows = names.map((name, i) => {
    const { ulps, at } = worstError(name, samples);
    return [name, ...times[i].map((ns) => ns.toFixed(1)), ulps.toFixed(3), at.join(", ")];
  });
  printTable("Time and error", [["Function", "ns", "Math's ns", "Worst ulps", "At"], ...rows]);
});

/** The best time of a call on everyday arguments, for `math` and for `Math`, which take turns. */
function nanoseconds(name: Name): number[] {
  const random = new Random(1), reach = name === "asin" || name === "acos" ? 1 : 10;
  const low = name === "log" || name === "pow" ? 0 : -reach;
  const inputs = Float64Array.from({ length: 8192 }, () => random.between(low, reach));
  const call = math[name].length === 1 ? `${name}(x[i])` : `${name}(x[i], x[i - 1])`;
  // A loop of its own for each, as in a game: a shared one could inline none of them.
  const rivals = [math, Math].map((functions, rival) => ({
    functions,
    best: Infinity,
    loop: new Function(
      `f${rival}, x`,
      `let sum = 0; for (let i = 1; i < x.length; i++) sum += f${rival}.${call}; return sum;`,
    ) as Loop,
  }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const rival of rivals) {
      const start = performance.now();
      rival.loop(rival.functions, inputs);
      rival.best = Math.min(rival.best, performance.now() - start);
    }
  }
  return rivals.map(({ best }) => best * 1e6 / inputs.length);
}
