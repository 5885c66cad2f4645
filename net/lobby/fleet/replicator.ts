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
    const stored = mirror.stored();
    this.#send([mirror]);
    return stored;
  }

  get #isOpen(): boolean {
    return this.#client.isRegistered && this.#parts.maySend();
  }

  /** A full registry is sent only what something waits for, and what would otherwise be lost. */
  #isDue(mirror: Mirror): boolean {
    return mirror.isBehind && !mirror.isSending && mirror.standing === "own" &&
      (mirror.isAwaited || mirror.isInDoubt || !this.#client.isFull);
  }

  #send(mirrors: Iterable<Mirror>): void {
    if (!this.#isOpen) return;
    const due = [...mirrors].filter((it) => this.#isDue(it));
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
    for (const mirror of mirrors) {
      mirror.isSending = false;
      if (stored) mirror.isInDoubt = false;
    }
    if (stored) this.#send(mirrors.filter((mirror) => mirror.isAwaited));
  }

  /** One at a time, since after a restart of Redis each may be a whole file. */
  async #rewriteAll(): Promise<void> {
    if (this.#isRewriting) return;
    this.#isRewriting = true;
    for (const mirror of this.#mirrors.values()) {
      if (!this.#isOpen) break;
      if (this.#isDue(mirror) && mirror.needsRewrite) await this.#rewrite(mirror);
    }
    this.#isRewriting = false;
  }

  async #rewrite(mirror: Mirror): Promise<void> {
    const snapshot = mirror.snapshot(), { head, tail, length } = snapshot;
    const { match, room, fence, needs } = mirror, client = this.#client, { id } = client;
    mirror.isSending = true;
    const hasOlder = length > head.length + tail.length;
    const file = hasOlder ? await this.#parts.writer?.read(match) : undefined;
    const older = file?.subarray(head.length, file.length - tail.length) ?? new Uint8Array(0);
    const of = { match, room, fence, needs }, replay = { ...snapshot, older };
    // A new era would take what is now an old snapshot for the whole match.
    if (client.id === id && await client.tell((registry, me) => registry.rewrite(me, of, replay))) {
      mirror.isInDoubt = false;
      mirror.acknowledge(length);
    }
    mirror.isSending = false;
  }
}
