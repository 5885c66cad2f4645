// `deno task bench:crash`: what a killed server costs its players, alone and in a fleet.
import { flag, runCommand, UsageError } from "../cli/command/mod.ts";
import { Redis } from "../tests/fleet/redis.ts";
import { findProgram } from "../tests/support/programs.ts";
import { killRounds, type Round } from "./crash/rounds.ts";

const spec = {
  name: "deno task bench:crash",
  summary: "Kills servers at random moments under arena bots, and measures each recovery.",
  flags: {
    rounds: flag.integer({ min: 1, max: 1000, default: 20, help: "Kills." }),
    players: flag.integer({ min: 1, max: 400, default: 16, help: "Bots, eight to a room." }),
    fleet: flag.toggle({ help: "Three servers on a redis-server, in place of one that restarts." }),
    signal: flag.choice(["KILL", "TERM", "STOP"], {
      default: "KILL",
      help: "TERM is a clean stop. STOP, in a fleet, is a machine that stops answering.",
    }),
    seed: flag.integer({ min: 0, max: 2 ** 31 - 1, default: 1, help: "Chooses the moments." }),
  },
};

await runCommand(spec, async ({ fleet, signal, ...options }) => {
  if (signal === "STOP" && !fleet) throw new UsageError("--signal STOP needs --fleet.");
  if (fleet && !findProgram("redis-server")) throw new UsageError("Install redis-server first.");
  const limits = {
    lostMs: signal === "TERM" ? 0 : fleet ? 500 : 250,
    backMs: fleet ? 10_000 : 5000,
  };
  await using redis = fleet ? await Redis.start() : undefined;
  console.log("rooms  play lost  back in control");
  const rounds = await killRounds({
    ...options,
    ...{ seats: 8, redis: redis?.url, signal: `SIG${signal}` as const },
    onRound: (round) => console.log(row(round.rooms, round)),
  });
  const sorted = (figure: keyof Round) => rounds.map((it) => it[figure]).sort((a, b) => a - b);
  const at = (index: number) => {
    return { lostMs: sorted("lostMs").at(index)!, backMs: sorted("backMs").at(index)! };
  };
  const worst = at(-1);
  console.log(`\n${row("median", at(rounds.length >> 1))}\n${row("worst", worst)}`);
  console.log(`${row("limit", limits)}\nEvery seat and score was kept, and every replay verifies.`);
  return worst.lostMs > limits.lostMs || worst.backMs > limits.backMs ? 1 : 0;
});

function row(title: string | number, { lostMs, backMs }: Omit<Round, "rooms">): string {
  const cell = (ms: number, width: number): string => `${Math.round(ms)} ms`.padStart(width);
  return String(title).padEnd(6) + cell(lostMs, 10) + cell(backMs, 17);
}
