import { forgetOldest } from "../../../engine/recent.ts";
import { type JoinRefusal, refusal } from "../../protocol/join.ts";
import { oneLine, reasonOf } from "../../protocol/one_line.ts";
import { type Clock, within } from "../clock.ts";
import type { Log } from "../log.ts";
import type { Mirror } from "./mirror.ts";
import type { ServerRecord } from "./placement.ts";
import { type Ended, LAPSED, type Registry } from "./registry.ts";

/** A command is given half a lease to answer, but no less than this. */
const MIN_TIMEOUT_MS = 2000;
/** Matches whose end a server remembers for a registry that forgets. The oldest goes first. */
const MAX_ENDED = 4096;

export const CUT_OFF = refusal("unavailable", "The fleet cannot use its Redis. Try again soon.");
const FULL = refusal("unavailable", "The fleet's Redis is full. Try again later.");

/** How a server reaches its fleet's registry. */
export interface RegistryOptions {
  /** Where it is, for the log: without any password. */
  readonly address: string;
  /** Makes a connection, which is yet to connect. */
  dial(): Registry;
  /** An id that no server of the fleet has had. */
  newId(): string;
  /** How long a silent server keeps its rooms. */
  readonly leaseMs: number;
  readonly clock: Clock;
  readonly log: Log;
}

/**
 * A server's dealings with the registry. No call rejects. One that fails gives `undefined`, and so
 * does every later one until the server has registered again, which settles whatever was in doubt.
 */
export class RegistryClient {
  /** New at each registration, so that a command that was given up for lost can do no harm. */
  id = "";
  isRegistered = false;
  /** Whether the registry was out of memory at the last beat. */
  isFull = false;
  readonly #ended = new Map<string, Ended>();
  readonly #options: RegistryOptions;
  readonly #timeoutMs: number;
  #connection: Registry | undefined;
  #isFailing = false;

  constructor(options: RegistryOptions) {
    this.#options = options;
    this.#timeoutMs = Math.max(options.leaseMs / 2, MIN_TIMEOUT_MS);
  }

  /** Why no room should be opened; `undefined` if one may. */
  get refusal(): JoinRefusal | undefined {
    if (!this.isRegistered) return CUT_OFF;
    return this.isFull ? FULL : undefined;
  }

  /** Throws an error of one line if the registry cannot be reached. */
  async connect(timeoutMs = this.#timeoutMs): Promise<void> {
    try {
      this.#connection = this.#options.dial();
      await this.#inTime(timeoutMs, this.#connection.connect());
    } catch (error) {
      this.close();
      const { address } = this.#options;
      throw new Error(`Cannot use Redis at ${address}: ${reasonOf(error)}. Check --redis.`);
    }
  }

  /**
   * Takes a lease, and asserts its matches. Each learns what is stored of it, or that it is lost.
   * `onEra` is called before anything else can be sent.
   */
  async register(
    record: ServerRecord,
    mirrors: () => readonly Mirror[],
    onEra: (era: string) => void,
  ): Promise<boolean> {
    if (!this.#connection) await this.connect().catch(() => {});
    const { newId, address, log } = this.#options;
    const id = newId(), owned = mirrors();
    const former = { id: this.id, owned, ended: [...this.#ended.values()] };
    const answer = await this.#run((registry) => registry.register(id, record, former));
    if (!answer) return false;
    const { era, stored, missesFailbacks } = answer;
    if (missesFailbacks && this.id === "") {
      const message = `Redis at ${address} denies INFO, so a failover back to an earlier primary ` +
        `would go unseen, and could give a match a second result. Allow it with +info.`;
      log({ level: "warn", event: "redis-no-info", message });
    }
    this.id = id;
    this.isRegistered = true;
    for (const [i, mirror] of owned.entries()) {
      if (stored[i] < 0) mirror.abandon();
      else mirror.acknowledge(mirror.isRevived ? 0 : stored[i]);
    }
    onEra(era);
    if (this.#isFailing) {
      const message = `Registered with Redis at ${address} again.`;
      log({ level: "info", event: "redis-recovered", message });
    }
    this.#isFailing = false;
    return true;
  }

  remember({ match, fence, hasMoved, cause }: Ended): void {
    this.#ended.set(match, { match, fence, hasMoved, cause });
    forgetOldest(this.#ended, MAX_ENDED);
  }

  noteFull(isFull: boolean): void {
    if (isFull === this.isFull) return;
    this.isFull = isFull;
    const { address, log } = this.#options;
    const message = isFull
      ? `Redis at ${address} is full. Matches go on, and new rooms wait until some have ended.`
      : `Redis at ${address} has space again.`;
    log({
      level: isFull ? "error" : "info",
      event: isFull ? "redis-full" : "redis-freed",
      message,
    });
  }

  /** What a command answers. */
  ask<T>(command: (registry: Registry, me: string) => Promise<T>): Promise<T | undefined> {
    if (!this.isRegistered) return Promise.resolve(undefined);
    return this.#run((registry) => command(registry, this.id));
  }

  /** Whether a command that has no answer is known to have run. */
  async tell(command: (registry: Registry, me: string) => Promise<void>): Promise<boolean> {
    return await this.ask((registry, me) => command(registry, me).then(() => true)) ?? false;
  }

  close(): void {
    this.#connection?.close();
    this.#connection = undefined;
    this.isRegistered = false;
  }

  async #run<T>(command: (registry: Registry) => Promise<T>): Promise<T | undefined> {
    const connection = this.#connection;
    if (!connection) return undefined;
    try {
      const answer = await this.#inTime(this.#timeoutMs, command(connection));
      if (connection === this.#connection) return answer;
    } catch (error) {
      if (connection === this.#connection) this.#failed(error);
    }
  }

  async #inTime<T>(timeoutMs: number, reply: Promise<T>): Promise<T> {
    const outcome = await within(this.#options.clock, timeoutMs, reply.then((answer) => [answer]));
    if (!outcome) throw new Error(`no answer in ${timeoutMs / 1000} s`);
    return outcome[0];
  }

  #failed(error: unknown): void {
    this.close();
    if (this.#isFailing) return;
    this.#isFailing = true;
    const message = oneLine(error).includes(LAPSED)
      ? "This server's lease has lapsed: it was paused or cut off, or Redis has lost its data."
      : `Redis at ${this.#options.address} fails: ${reasonOf(error)}. ` +
        `Matches go on, and new joins are refused until it is back.`;
    this.#options.log({ level: "error", event: "redis-failed", message });
  }
}
