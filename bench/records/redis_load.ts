// Feeds a fleet's real store the chunks of a real match, at their real pace, for many rooms at once.
import { setTimeout as sleep } from "node:timers/promises";
import { rulesOf } from "../../engine/game/rules.ts";
import arena from "../../games/arena/mod.ts";
import { openStore } from "../../net/host/journal/open_store.ts";
import type { LogEntry } from "../../net/lobby/log.ts";
import type { Chunk } from "../../net/lobby/store.ts";
import { Redis } from "../../tests/fleet/redis.ts";
import { SECRET } from "../../tests/host/support.ts";
import { scratchFolder } from "../../tests/support/scratch.ts";

const CHUNK_MS = 50;
/** Two whole periods from checkpoint to checkpoint are measured, after the rooms have opened. */
const WARM_UP_SECONDS = 10, MEASURED_SECONDS = 20;

/** What one room costs Redis in a second, and the most memory that it took in `seconds`. */
export interface RedisLoad {
  readonly cpuMicros: number;
  readonly scripts: number;
  /** Those within scripts too. */
  readonly commands: number;
  readonly bytesIn: number;
  readonly memoryBytes: number;
  readonly seconds: number;
}

export async function measureRedisLoad(
  chunks: readonly Chunk[],
  { rooms, archives }: { rooms: number; archives: boolean },
): Promise<RedisLoad> {
  await using redis = await Redis.start();
  using folder = scratchFolder();
  const problems: string[] = [], log = ({ message }: LogEntry) => problems.push(message);
  const data = archives ? folder.path : undefined;
  const options = { data, redis: redis.url, secret: SECRET, leaseMs: 4000, log };
  const store = await openStore(options),
    unused = () => Promise.reject(new Error("No room moves."));
  await store.start({
    ...{ game: rulesOf(arena).identity, publicUrl: "http://a.test", peerUrl: "http://a.test", log },
    ...{ restore: unused, release: unused, report: unused },
    load: () => ({ rooms, sessions: 8 * rooms, hasRoom: true, openSeats: 0 }),
  });
  const empty = await readCounters(redis);
  const ids = Array.from({ length: rooms }, (_, i) => `20260131-184502-${1e9 + i}`);
  await Promise.all(ids.map((id) => store.create({ id, room: id.slice(-8), isPublic: true })));

  const startMs = performance.now(), warmSteps = WARM_UP_SECONDS * 1000 / CHUNK_MS;
  const seconds = WARM_UP_SECONDS + MEASURED_SECONDS;
  let warm = empty;
  for (let step = 0; step < seconds * 1000 / CHUNK_MS; step++) {
    if (step === warmSteps) warm = await readCounters(redis);
    // Rooms open at different times, so their checkpoints do not fall together.
    ids.forEach((id, i) => step >= i % warmSteps && store.append(id, chunks[step - i % warmSteps]));
    await sleep(Math.max(startMs + (step + 1) * CHUNK_MS - performance.now(), 0));
  }
  const end = await readCounters(redis);
  for (const id of ids) store.close(id, "finished");
  await store.stop();
  if (problems.length > 0) throw new Error(problems[0]);

  const rate = (name: string): number => (end[name] - warm[name]) / MEASURED_SECONDS / rooms;
  return {
    cpuMicros: 1e6 * (rate("used_cpu_user") + rate("used_cpu_sys")),
    scripts: rate("cmdstat_evalsha"),
    commands: rate("total_commands_processed"),
    bytesIn: rate("total_net_input_bytes"),
    memoryBytes: (end.used_memory_peak - empty.used_memory) / rooms,
    seconds,
  };
}

async function readCounters(redis: Redis): Promise<Record<string, number>> {
  const lines = (await redis.command("INFO", "everything")).matchAll(
    /^(\w+):(?:calls=)?([\d.]+)/gm,
  );
  return Object.fromEntries(Array.from(lines, ([, name, value]) => [name, Number(value)]));
}
