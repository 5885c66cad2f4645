import { setTimeout as sleep } from "node:timers/promises";
import type { CloseReason } from "../../protocol/close.ts";
import { type JoinRefusal, refusal } from "../../protocol/join.ts";
import type { DataDirectory } from "../journal/data_directory.ts";
import type {
  Chunk,
  JoinTarget,
  MatchLabel,
  MatchResult,
  MatchStore,
  StoreHost,
} from "../../lobby/store.ts";
import type { StoreOptions } from "../journal/store_options.ts";
import { Holdings } from "./holdings.ts";
import { Membership } from "./membership.ts";
import { Registry } from "./registry.ts";
import { type Route, Router } from "./router.ts";
import { canOpen, shareOf } from "./routing.ts";

/** Rooms that are handed over before any has to be taken. If the others fill up, these wait. */
const HANDOVERS_AT_ONCE = 32;
/** Rooms that are restored at once. Each costs its thread up to ten seconds' worth of ticks. */
const ADOPTIONS_AT_ONCE = 4;
/** How long a server stays after its last handover, to pass on the joins of those it sent away. */
const LINGER_MS = 1000;
const DRAIN_POLL_MS = 100;
/** Longer than for a later connection, since only those are tried again. */
const FIRST_CONNECT_MS = 8000;
/** As many as a client takes. */
const MAX_PEERS = 16;

/** Keeps one server's matches in Redis, where the rest of its fleet can find and restore them. */
export class Fleet implements MatchStore {
  readonly #registry: Registry;
  readonly #leaseMs: number;
  readonly #directory: DataDirectory | undefined;
  #host!: StoreHost;
  /** These are there once it has started. */
  #holdings!: Holdings;
  #membership!: Membership;
  #router!: Router;
  #timer: ReturnType<typeof setInterval> | undefined;
  #upkeep: Promise<void> | undefined;

  private constructor(registry: Registry, leaseMs: number, directory: DataDirectory | undefined) {
    this.#registry = registry;
    this.#leaseMs = leaseMs;
    this.#directory = directory;
  }

  /** Throws an error of one line if Redis cannot be reached. */
  static async open(options: StoreOptions, directory?: DataDirectory): Promise<Fleet> {
    const registry = new Registry(options);
    await registry.connect(FIRST_CONNECT_MS);
    return new Fleet(registry, options.leaseMs, directory);
  }

  async start(host: StoreHost): Promise<void> {
    const registry = this.#registry;
    const holdings = this.#holdings = new Holdings(registry, host, this.#directory);
    const { mirrors } = holdings;
    this.#host = host;
    this.#membership = new Membership(registry, host, { leaseMs: this.#leaseMs, mirrors });
    this.#router = new Router(registry, this.#membership, holdings);
    await holdings.start();
    this.#timer = setInterval(() => this.#beat(), this.#membership.beatMs);
    await this.#beat();
    await this.#upkeep;
  }

  async create(label: MatchLabel): Promise<number | JoinRefusal> {
    const fence = await this.#registry.create(label);
    if (fence) this.#holdings.open(label, fence);
    const why = fence === 0
      ? `Another server has just opened ${label.room}.`
      : "The fleet cannot reach its Redis.";
    return fence || refusal("unavailable", `${why} Try again soon.`);
  }

  append(match: string, chunk: Chunk): void {
    this.#holdings.append(match, chunk);
  }

  finish(result: MatchResult): void {
    this.#holdings.finish(result);
  }

  close(match: string, reason: CloseReason): void {
    this.#holdings.close(match, reason);
  }

  route(target: JoinTarget): Promise<Route> {
    return this.#router.route(target);
  }

  peers(): readonly string[] {
    const others = this.#membership.others.map((it) => it.publicUrl);
    return [...new Set([this.#host.publicUrl, ...others])].slice(0, MAX_PEERS);
  }

  async drain(deadline: AbortSignal): Promise<void> {
    const membership = this.#membership, holdings = this.#holdings, { game, log } = this.#host;
    let handed = 0, hasSaidSo = false;
    membership.isDraining = true;
    while (!deadline.aborted) {
      await membership.beat();
      if (holdings.running.size === 0) break;
      const hasHeir = !membership.isRecovering && membership.others.some((it) => canOpen(it, game));
      if (hasHeir && membership.vacant.length === 0) {
        const batch = [...holdings.running].slice(0, HANDOVERS_AT_ONCE);
        await Promise.all(batch.map((match) => holdings.release(match)));
        handed += batch.length;
      } else if (!hasHeir) {
        // Rooms with no one in them need not be waited for. They stay in Redis.
        if (this.#host.load().sessions === 0) break;
        const message = "No other server can take this one's rooms, so it finishes their matches.";
        if (!hasSaidSo) log({ level: "info", event: "draining", message });
        hasSaidSo = true;
      }
      await sleep(DRAIN_POLL_MS);
    }
    if (handed === 0) return;
    const message = `Handed over ${handed} room${handed === 1 ? "" : "s"}.`;
    log({ level: "info", event: "handed-over", message, fields: { rooms: handed } });
    await sleep(LINGER_MS);
  }

  async stop(): Promise<void> {
    if (this.#holdings) {
      this.#membership.isDraining = true;
      await this.#holdings.stop();
      clearInterval(this.#timer);
      await this.#membership.beat();
      await this.#registry.resign();
    }
    this.#registry.close();
    this.#directory?.close();
  }

  /** What follows a beat is not waited for, so that no restore can cost this server its lease. */
  async #beat(): Promise<void> {
    await this.#membership.beat();
    this.#holdings.dropLost();
    this.#upkeep ??= this.#keepUp().finally(() => this.#upkeep = undefined);
  }

  async #keepUp(): Promise<void> {
    const membership = this.#membership, holdings = this.#holdings, { game } = this.#host;
    const mayAdopt = (): boolean => !membership.isRecovering && canOpen(membership.self, game);
    const { self, others, vacant } = membership;
    const share = vacant.slice(0, shareOf(self, others, vacant.length)).values();
    await Promise.all(Array.from({ length: ADOPTIONS_AT_ONCE }, async () => {
      for (const match of share) if (mayAdopt()) await holdings.adopt(match);
    }));
    await holdings.tidy(mayAdopt() && membership.hasBeenInTouch(1));
  }
}
