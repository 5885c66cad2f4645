// `deno task bench:network`: how play fares on bad networks, as tables and plots.
import { flag, runCommand } from "../cli/command/mod.ts";
import { reportBudget } from "./network/budget.ts";
import { reportFeel } from "./network/feel.ts";
import { reportHints } from "./network/hints.ts";
import { reportBaselines, reportPolicy } from "./network/policies.ts";
import { reportPredictLess } from "./network/predict_less.ts";
import { reportShots } from "./network/shots.ts";
import type { Sweep } from "./network/sweep.ts";
import { reportTransports } from "./network/transports.ts";
import { type Figure, plot } from "./plot.ts";

/** Matches on real sockets take real time, so they are no longer than this. */
const MAX_REAL_SECONDS = 60;

/** A part prints its tables, and may save plots. */
type Part = (sweep: Sweep, save: (name: string, figure: Figure) => Promise<void>) => unknown;

const PARTS = {
  policy: (sweep) => [60, 15].forEach((tickRate) => reportPolicy(sweep, tickRate)),
  baselines: (sweep, save) => save("policies", reportBaselines(sweep)),
  hints: reportHints,
  "predict-less": reportPredictLess,
  budget: reportBudget,
  shots: reportShots,
  feel: reportFeel,
  async transports({ seconds }, save) {
    const figure = await reportTransports(Math.min(seconds, MAX_REAL_SECONDS));
    if (figure) await save("transports", figure);
  },
} satisfies Record<string, Part>;
const NAMES = Object.keys(PARTS) as (keyof typeof PARTS)[];

await runCommand({
  name: "deno task bench:network",
  summary: "Measures the netcode on the simulator, and UDP beside TCP on real sockets.",
  flags: {
    only: flag.choice(NAMES, { help: "Run just this part." }),
    seeds: flag.integer({ help: "Matches for each figure.", min: 1, max: 1000, default: 3 }),
    seconds: flag.integer({ help: "The length of each.", min: 1, max: 3600, default: 60 }),
    plots: flag.text({ help: "Where to write the plots.", placeholder: "DIR", default: "docs" }),
  },
}, async ({ only, plots, ...sweep }) => {
  const save = (name: string, figure: Figure): Promise<void> =>
    Deno.writeTextFile(`${plots}/${name}.svg`, plot(figure));
  await Deno.mkdir(plots, { recursive: true });
  for (const name of only ? [only] : NAMES) await (PARTS[name] as Part)(sweep, save);
});
