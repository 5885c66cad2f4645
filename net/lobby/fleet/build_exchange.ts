import { type Clock, within } from "../clock.ts";
import type { Log } from "../log.ts";
import type { StoredBuilds } from "../matches/stored_builds.ts";
import { DISK_PATIENCE_MS } from "./local_copies.ts";
import type { RegistryClient } from "./registry_client.ts";

/** How often the registry is told that a build is still in use. */
const REFRESH_MS = 3600 * 1000;

/**
 * Sees to it that a build which a replay names is both on this server's disk and in the registry,
 * by copying it from whichever has it. So the builds of a match go wherever the match goes.
 */
export class BuildExchange {
  readonly #client: RegistryClient;
  readonly #builds: StoredBuilds;
  readonly #clock: Clock;
  readonly #log: Log;
  /** When each was last exchanged, and under which registration: the next may find Redis empty. */
  readonly #done = new Map<string, { readonly id: string; readonly atMs: number }>();
  readonly #running = new Map<string, Promise<void>>();
  /** Those that were asked for, and not exchanged because the registry failed. */
  readonly #owed = new Set<string>();

  constructor(
    client: RegistryClient,
    builds: StoredBuilds,
    { clock, log }: { clock: Clock; log: Log },
  ) {
    this.#client = client;
    this.#builds = builds;
    this.#clock = clock;
    this.#log = log;
  }

  /** Whether these have been exchanged. Any that is due is started. */
  areShared(hashes: ReadonlySet<string>): boolean {
    this.exchange(hashes);
    return hashes.values().every((hash) => this.#done.get(hash)?.id === this.#client.id);
  }

  /** Exchanges those of `hashes` that are due, and any that failed before. It never rejects. */
  async exchange(hashes: Iterable<string>): Promise<void> {
    for (const [hash, { atMs }] of this.#done) {
      if (this.#clock.now() - atMs > REFRESH_MS) this.#done.delete(hash);
    }
    for (const hash of hashes) {
      if (this.#done.get(hash)?.id !== this.#client.id) this.#owed.add(hash);
    }
    for (const hash of this.#owed) {
      if (this.#running.has(hash)) continue;
      this.#running.set(hash, this.#exchange(hash).finally(() => this.#running.delete(hash)));
    }
    await Promise.all(this.#running.values());
  }

  async #exchange(hash: string): Promise<void> {
    const client = this.#client, { id } = client, clock = this.#clock;
    if (!client.isRegistered) return;
    const local = await within(clock, DISK_PATIENCE_MS, this.#builds.read(hash));
    const build = local ?? await client.ask((registry) => registry.readBuild(hash));
    if (build && !local) await within(clock, DISK_PATIENCE_MS, this.#builds.add(build));
    if (build && !await client.ask((registry) => registry.keepBuild(hash))) {
      await client.tell((registry, me) => registry.writeBuild(me, build));
    }
    if (!client.isRegistered || client.id !== id) return;
    this.#owed.delete(hash);
    this.#done.set(hash, { id, atMs: clock.now() });
    if (build) return;
    const message = `A replay names the build ${hash}, which is neither here nor in Redis.`;
    this.#log({ level: "warn", event: "build-missing", message, fields: { build: hash } });
  }
}
