// `deno task bench:network`: how play fares on bad networks, as tables and plots.
import { flag, runCommand } from "../cli/command/mod.ts";
import { reportBaselines, reportPolicy } from "./network/policies.ts";
import { reportTransports } from "./network/transports.ts";
import { type Figure, plot } from "./plot.ts";

/** Matches on real sockets take real time, so they are no longer than this. */
const MAX_REAL_SECONDS = 60;

await runCommand({
  name: "deno task bench:network",
  summary: "Measures the redundancy policy on the simulator, and UDP beside TCP on real sockets.",
  flags: {
    only: flag.choice(["policy", "baselines", "transports"], { help: "Run just this part." }),
    seeds: flag.integer({ help: "Matches for each figure.", min: 1, max: 1000, default: 10 }),
    seconds: flag.integer({ help: "The length of each.", min: 1, max: 3600, default: 300 }),
    plots: flag.text({ help: "Where to write the plots.", placeholder: "DIR", default: "docs" }),
  },
}, async ({ only, plots, ...sweep }) => {
  const save = (name: string, figure: Figure): Promise<void> =>
    Deno.writeTextFile(`${plots}/${name}.svg`, plot(figure));
  await Deno.mkdir(plots, { recursive: true });
  if (only !== "transports") {
    const own = reportPolicy(sweep, 60);
    if (only !== "baselines") reportPolicy(sweep, 15);
    if (only !== "policy") await save("policies", reportBaselines(sweep, own));
  }
  if (!only || only === "transports") {
    const figure = await reportTransports(Math.min(sweep.seconds, MAX_REAL_SECONDS));
    if (figure) await save("transports", figure);
  }
});
