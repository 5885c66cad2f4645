// `deno task bench:views`: what hidden information costs, in bytes and in the room's time.
import { flag, runCommand } from "../cli/command/mod.ts";
import { printTable } from "./network/table.ts";
import { measure } from "./views/measure.ts";
import { CROWD, timeReveals } from "./views/reveal.ts";

await runCommand({
  name: "deno task bench:views",
  summary: "Plays 10 players and 300 units at 20 Hz on wifi, with views and without.",
  flags: {
    seconds: flag.integer({ help: "The length of each match.", min: 10, max: 600, default: 60 }),
    rounds: flag.integer({ help: "How often each room is timed.", min: 1, max: 100, default: 7 }),
    reveals: flag.integer({
      help: "How often a crowd is revealed.",
      min: 1,
      max: 1e4,
      default: 300,
    }),
    seed: flag.integer({ help: "What the matches follow from.", min: 0, max: 1e9, default: 1 }),
    json: flag.toggle({ help: "End with the figures as one JSON object." }),
  },
}, ({ json, reveals: count, ...sweep }) => {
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
  const reveals = [20, 60].flatMap((tickRate) =>
    (["rollback", "lockstep"] as const).map((mode) =>
      timeReveals({ tickRate, mode, seed: sweep.seed, count })
    )
  );
  printTable(
    `How much longer ${CROWD} units take to show than one, on mobile, ${count} times, in ms`,
    [
      ["", "Patch, bytes", "Median", "99 in 100", "Longest"],
      ...reveals.map((
        it,
      ) => [`${it.tickRate} Hz, ${it.mode}`, it.bytes, it.medianMs, it.tailMs, it.longestMs]),
    ],
  );
  if (json) console.log(JSON.stringify({ results, reveals }));
});
