// `deno task bench:records`: what keeping a match costs, in a file and in a fleet's Redis.
import arena from "../games/arena/mod.ts";
import { Replay } from "../mod.ts";
import { flag, runCommand } from "../cli/command/mod.ts";
import { SavedReplay } from "../net/lobby/matches/saved_replay.ts";
import { plainCipher } from "../net/simulator/plain_cipher.ts";
import { Recorded } from "../tests/record/support.ts";
import { findProgram } from "../tests/support/programs.ts";
import { measureRedisLoad } from "./records/redis_load.ts";

const spec = {
  name: "deno task bench:records",
  summary: "Records eight arena bots on the mobile profile, and measures the replay and its load " +
    "on a redis-server.",
  flags: {
    minutes: flag.integer({ min: 1, max: 600, default: 60, help: "The length of the match." }),
    rooms: flag.integer({ min: 0, max: 5000, default: 250, help: "Rooms that write to Redis." }),
  },
};

await runCommand(spec, async ({ minutes, rooms }) => {
  const options = { players: 8, network: "mobile", cipher: plainCipher } as const;
  const recorded = new Recorded(arena, { ...options, client: { mode: "lockstep" } });
  const file = recorded.run(60 * minutes).end();
  let replay!: Replay;
  const openMs = timed(() => replay = Replay.open(file));
  const verifyMs = timed(() => replay.verify(arena));
  const playout = replay.play(arena), seekMs = timed(() => playout.seek(replay.lastTick));
  const restoreMs = timed(() => new SavedReplay(replay.match, file));
  console.log(`${minutes} minutes: ${(file.length / 1e6).toFixed(2)} MB`);
  console.log(`open ${openMs} ms, verify ${verifyMs} ms, the longest seek ${seekMs} ms`);
  console.log(`reading it for a restore ${restoreMs} ms`);

  if (rooms === 0) return;
  if (!findProgram("redis-server")) return console.log("Redis: skipped, for want of redis-server.");
  for (const archives of [false, true]) {
    const load = await measureRedisLoad(recorded.chunks, { rooms, archives });
    console.log(
      `Redis ${archives ? "with" : "without"} --data, for each of ${rooms} rooms in a second: ` +
        `${load.cpuMicros.toFixed(0)} µs of CPU, ${load.scripts.toFixed(2)} scripts, ` +
        `${load.commands.toFixed(1)} commands, ${load.bytesIn.toFixed(0)} bytes in; ` +
        `${(load.memoryBytes / 1000).toFixed(0)} kB of memory at most, in ${load.seconds} s`,
    );
  }
});

function timed(action: () => unknown): number {
  const startMs = performance.now();
  action();
  return Math.round(performance.now() - startMs);
}
