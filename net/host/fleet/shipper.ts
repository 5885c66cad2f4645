import type { ReplayWriter } from "../journal/replay_writer.ts";
import type { Mirror } from "./mirror.ts";
import type { Registry } from "./registry.ts";

/** With the 50 ms for which a room gathers a chunk, this is what a dead server can lose. */
const SHIP_EVERY_MS = 200;
/** Matches in one call. Redis serves no one else during a script, so each is kept short. */
const MATCHES_PER_CALL = 64;

/** Sends the journals of a server's matches to Redis, in the background. */
export class Shipper {
  readonly #registry: Registry;
  readonly #mirrors: ReadonlyMap<string, Mirror>;
  readonly #writer: ReplayWriter | undefined;
  readonly #timer = setInterval(() => this.#ship(this.#mirrors.values()), SHIP_EVERY_MS);
  #isRewriting = false;

  constructor(registry: Registry, mirrors: ReadonlyMap<string, Mirror>, writer?: ReplayWriter) {
    this.#registry = registry;
    this.#mirrors = mirrors;
    this.#writer = writer;
  }

  /** Sends a match now, and resolves as {@linkcode Mirror.stored} does. */
  flush(mirror: Mirror): Promise<boolean> {
    this.#ship([mirror]);
    return mirror.stored();
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #ship(mirrors: Iterable<Mirror>): void {
    if (!this.#registry.isRegistered) return;
    const due = [...mirrors].filter((it) => it.isBehind && !it.isSending);
    const following = due.filter((it) => !it.needsRewrite);
    if (following.length < due.length) this.#rewriteAll();
    while (following.length > 0) this.#append(following.splice(0, MATCHES_PER_CALL));
  }

  async #append(mirrors: readonly Mirror[]): Promise<void> {
    const entries = mirrors.flatMap((mirror) => mirror.entries());
    for (const mirror of mirrors) mirror.isSending = true;
    const stored = await this.#registry.append(entries);
    stored?.forEach((bytes, i) => entries[i].mirror.acknowledge(bytes));
    for (const mirror of mirrors) mirror.isSending = false;
    if (stored) this.#ship(mirrors.filter((mirror) => mirror.isAwaited));
  }

  /** One at a time, since after a restart of Redis each may be a whole file. */
  async #rewriteAll(): Promise<void> {
    if (this.#isRewriting) return;
    this.#isRewriting = true;
    for (const mirror of this.#mirrors.values()) {
      if (!this.#registry.isRegistered) break;
      if (mirror.isBehind && mirror.needsRewrite && !mirror.isSending) await this.#rewrite(mirror);
    }
    this.#isRewriting = false;
  }

  async #rewrite(mirror: Mirror): Promise<void> {
    const snapshot = mirror.snapshot(), { head, tail, length } = snapshot;
    mirror.isSending = true;
    const hasOlder = length > head.length + tail.length;
    const file = hasOlder ? await this.#writer?.read(mirror.label.id) : undefined;
    const older = file?.subarray(head.length, file.length - tail.length) ?? new Uint8Array(0);
    const stored = await this.#registry.rewrite(mirror, snapshot, older);
    if (stored !== undefined) mirror.acknowledge(stored);
    mirror.isSending = false;
  }
}
