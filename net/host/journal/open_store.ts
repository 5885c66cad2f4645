import type { Log } from "../../lobby/log.ts";
import { Journal } from "../../lobby/matches/journal.ts";
import type { MatchStore } from "../../lobby/store.ts";
import { systemClock as clock } from "../system_clock.ts";
import { DataDirectory } from "./data_directory.ts";

/** Where a server is to keep its matches. */
export interface StoreOptions {
  /** A directory. */
  readonly data: string | undefined;
  /** A Redis URL. */
  readonly redis: string | undefined;
  /** Always set with `redis`. */
  readonly secret: string | undefined;
  /** How long a silent server of a fleet keeps its rooms. */
  readonly leaseMs: number;
  readonly log: Log;
}

/** The store for `--data`, `--redis` or both. Throws an error of one line if it cannot be had. */
export async function openStore(options: StoreOptions): Promise<MatchStore> {
  const { data, redis, secret, leaseMs, log } = options;
  const disk = data === undefined ? undefined : await DataDirectory.open(data);
  try {
    if (disk && redis === undefined) {
      return new Journal(disk, { clock, log, resumeKey: await disk.resumeKey() });
    }
    const { Fleet } = await import("../../lobby/fleet/fleet.ts");
    const { redisAt } = await import("../fleet/redis_registry.ts");
    const newId = (): string => crypto.randomUUID().slice(-12);
    const fleet = new Fleet({ ...redisAt(redis!, secret!), newId, leaseMs, disk, clock, log });
    await fleet.connect();
    return fleet;
  } catch (error) {
    disk?.close();
    throw error;
  }
}
