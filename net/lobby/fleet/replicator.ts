import { type Clock, every } from "../clock.ts";
import type { ReplayWriter } from "../matches/replay_writer.ts";
import type { Mirror } from "./mirror.ts";
import type { RegistryClient } from "./registry_client.ts";

/** With the 50 ms for which a room gathers a chunk, this is what a dead server can lose. */
const SEND_EVERY_MS = 200;
/** Matches in one call. Redis serves no one else during a script, so each is kept short. */
const MATCHES_PER_CALL = 64;

/** What a replicator works with, besides the registry. */
export interface ReplicatorParts {
  readonly clock: Clock;
  /** Has the older parts of the replays, on a server that keeps them. */
  readonly writer: ReplayWriter | undefined;
  /** False while the registry lacks something that has to be there before the replays are. */
  maySend(): boolean;
}

/** Sends the replays of a server's matches to the registry, in the background. */
export class Replicator {
  readonly stop: () => void;
  readonly #client: RegistryClient;
  readonly #mirrors: ReadonlyMap<string, Mirror>;
  readonly #parts: ReplicatorParts;
  #isRewriting = false;

  constructor(
    client: RegistryClient,
    mirrors: ReadonlyMap<string, Mirror>,
    parts: ReplicatorParts,
  ) {
    this.#client = client;
    this.#mirrors = mirrors;
    this.#parts = parts;
    this.stop = every(parts.clock, SEND_EVERY_MS, () => this.#send(mirrors.values()));
  }

  /** Sends a match now, and resolves as {@linkcode Mirror.stored} does. */
  flush(mirror: Mirror): Promise<boolean> {
    this.#send([mirror]);
    return mirror.stored();
  }

  get #isOpen(): boolean {
    return this.#client.isRegistered && this.#parts.maySend();
  }

  #send(mirrors: Iterable<Mirror>): void {
    if (!this.#isOpen) return;
    const due = [...mirrors].filter((it) => it.isBehind && !it.isSending);
    const following = due.filter((it) => !it.needsRewrite);
    if (following.length < due.length) this.#rewriteAll();
    while (following.length > 0) this.#append(following.splice(0, MATCHES_PER_CALL));
  }

  async #append(mirrors: readonly Mirror[]): Promise<void> {
    const segments = mirrors.flatMap((mirror) => mirror.segments());
    const archives = this.#parts.writer !== undefined;
    for (const mirror of mirrors) mirror.isSending = true;
    const stored = await this.#client.ask((registry, me) =>
      registry.append(me, segments, archives)
    );
    stored?.forEach((bytes, i) => segments[i].of.acknowledge(bytes));
    for (const mirror of mirrors) mirror.isSending = false;
    if (stored) this.#send(mirrors.filter((mirror) => mirror.isAwaited));
  }

  /** One at a time, since after a restart of Redis each may be a whole file. */
  async #rewriteAll(): Promise<void> {
    if (this.#isRewriting) return;
    this.#isRewriting = true;
    for (const mirror of this.#mirrors.values()) {
      if (!this.#isOpen) break;
      if (mirror.isBehind && mirror.needsRewrite && !mirror.isSending) await this.#rewrite(mirror);
    }
    this.#isRewriting = false;
  }

  async #rewrite(mirror: Mirror): Promise<void> {
    const snapshot = mirror.snapshot(), { head, tail, length } = snapshot;
    mirror.isSending = true;
    const hasOlder = length > head.length + tail.length;
    const file = hasOlder ? await this.#parts.writer?.read(mirror.match) : undefined;
    const older = file?.subarray(head.length, file.length - tail.length) ?? new Uint8Array(0);
    const replay = { ...snapshot, older };
    if (await this.#client.tell((registry, me) => registry.rewrite(me, mirror, replay))) {
      mirror.acknowledge(length);
    }
    mirror.isSending = false;
  }
}
