// `deno task bench:views`: what hidden information costs, in bytes and in the room's time.
import { flag, runCommand } from "../cli/command/mod.ts";
import { printTable } from "./network/table.ts";
import { measure } from "./views/measure.ts";

await runCommand({
  name: "deno task bench:views",
  summary: "Plays 10 players and 300 units at 20 Hz on wifi, with views and without.",
  flags: {
    seconds: flag.integer({ help: "The length of each match.", min: 10, max: 600, default: 60 }),
    rounds: flag.integer({ help: "How often each room is timed.", min: 1, max: 100, default: 7 }),
    seed: flag.integer({ help: "What the matches follow from.", min: 0, max: 1e9, default: 1 }),
    json: flag.toggle({ help: "End with the figures as one JSON object." }),
  },
}, ({ json, ...sweep }) => {
  const results = [2, 8].map((audiences) => measure(audiences, sweep));
  const row = (name: string, of: (it: typeof results[0]) => number) => [name, ...results.map(of)];
  printTable(`10 players and 300 moving units at 20 Hz, on wifi, for ${sweep.seconds} s`, [
    ["", ...results.map(({ audiences }) => `${audiences} audiences`)],
    row("Units hidden, %", (it) => 100 * it.hiddenShare),
    row("Units that come into sight, a second", (it) => it.sightingsPerSecond),
    row("A frame and its patch, bytes", (it) => it.frameBytes),
    row("Down without views, kB/s", (it) => it.plain.downBytesPerSecond / 1000),
    row("Down with views, kB/s", (it) => it.fogged.downBytesPerSecond / 1000),
    row("Down with `StateView`, kB/s", (it) => it.peerBytesPerSecond / 1000),
    row("Bytes over no views", (it) => it.fogged.downBytesPerSecond / it.plain.downBytesPerSecond),
    row("Bytes over `StateView`", (it) => it.fogged.downBytesPerSecond / it.peerBytesPerSecond),
    row("A room's tick without views, µs", (it) => it.plain.tickMicros),
    row("A room's tick with views, µs", (it) => it.fogged.tickMicros),
    row("CPU over no views", (it) => it.fogged.tickMicros / it.plain.tickMicros),
  ]);
  if (json) console.log(JSON.stringify({ results }));
});
