// `deno task bench:navigation`: Tickwire's paths and crowds beside Detour's, in one run.
import { flag, runCommand } from "../cli/command/mod.ts";
import { detour } from "./navigation/detour.ts";
import { type Level, LEVEL_NAMES, levelOf, type Trip, tripsOn } from "./navigation/levels.ts";
import { timeCrowds, timePaths } from "./navigation/measure.ts";
import { tickwire } from "./navigation/tickwire.ts";
import { ROUNDS } from "./peers/measure.ts";
import { digits, headingLine, type Result, resultLine } from "./peers/report.ts";

const SIDE = 201, AGENTS = 1000, PATHS = 300;

await runCommand({
  name: "deno task bench:navigation",
  summary: "Times Tickwire's paths and crowds beside Detour's, and checks that both get there.",
  flags: {
    scene: flag.list(flag.choice(LEVEL_NAMES, { help: "A level to play. All by default." })),
    measure: flag.list(flag.choice(["path", "crowd", "scaling"] as const, {
      help: "What to measure. All by default.",
    })),
    seed: flag.integer({ min: 0, max: 1_000_000, default: 0, help: "Other levels and trips." }),
    rounds: flag.integer({ min: 1, max: 20, default: ROUNDS, help: "Plays of each crowd." }),
    json: flag.toggle({ help: "End with the comparisons of speed as one line of JSON." }),
  },
}, ({ scene, measure, seed, rounds, json }) => {
  const results: Result[] = [], wants = new Set(measure);
  const report = (row: Result, note: string): void => {
    results.push(row);
    console.log(`${resultLine(row)}  ${note}`);
  };
  console.log(headingLine());
  for (const name of scene.length > 0 ? new Set(scene) : LEVEL_NAMES) {
    const level = levelOf(name, SIDE, seed), navigators = [tickwire(level, AGENTS), detour(level)];
    const both = (trips: Trip[]) => navigators.map((navigator) => ({ navigator, trips }));
    const row = (measure: Result["measure"], tickwireMicros: number, peerMicros: number) => (
      { scene: name, measure, peer: "detour", tickwireMicros, peerMicros }
    );
    if (wants.size === 0 || wants.has("path")) {
      const trips = tripsOn(level, { count: PATHS, least: 1, most: Infinity, seed });
      const [ours, theirs] = timePaths(both(trips), 3 * rounds);
      const lengths = `${digits(ours.meanLength)} m long against ${digits(theirs.meanLength)}`;
      report(row("path", ours.micros, theirs.micros), lengths);
    }
    if (wants.size === 0 || wants.has("crowd")) {
      const [ours, theirs] = timeCrowds(both(marches(level, AGENTS, seed)), rounds);
      report(
        row("crowd", ours.micros, theirs.micros),
        `worst ${digits(ours.worstMicros)} µs against ${digits(theirs.worstMicros)}; ` +
          `all there in ${digits(ours.seconds)} s against ${digits(theirs.seconds)}`,
      );
    }
    if (wants.size === 0 || wants.has("scaling")) console.log(scalingLine(level, seed, rounds));
  }
  if (json) console.log(JSON.stringify(results));
});

function marches(level: Level, count: number, seed: number): Trip[] {
  return tripsOn(level, { count, least: 45, most: 70, seed });
}

/** Ten times the agents, on a level of the same kind with ten times the area. */
function scalingLine(small: Level, seed: number, rounds: number): string {
  const large = levelOf(small.name, Math.round(SIDE * Math.sqrt(10)), seed);
  const [few, many] = timeCrowds([
    { navigator: tickwire(small, AGENTS), trips: marches(small, AGENTS, seed) },
    { navigator: tickwire(large, 10 * AGENTS), trips: marches(large, 10 * AGENTS, seed) },
  ], rounds);
  return `${small.name.padEnd(10)}10,000 agents take ${digits(many.micros)} µs a step: ` +
    `${digits(many.micros / few.micros)} times as long as 1,000.`;
}
