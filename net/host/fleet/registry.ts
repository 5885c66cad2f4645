import { rulesOf } from "../../../engine/game/rules.ts";
import { decodeText } from "../../../engine/state/text.ts";
import { digest } from "../../lobby/signed_token.ts";
import { oneLine, UsageError } from "../errors.ts";
import type { Log } from "../../lobby/log.ts";
import type { JoinTarget, MatchLabel } from "../../lobby/store.ts";
import type { StoreOptions } from "../journal/store_options.ts";
import type { Entry, Mirror, Snapshot } from "./mirror.ts";
import { type Argument, RedisLink, type ScriptName } from "./redis_link.ts";
import { gameKey, type Member, type ServerRecord } from "./routing.ts";
import { LAPSED } from "./scripts.ts";

/** Rises when the keys or the scripts change so that two releases cannot share them. */
const LAYOUT_VERSION = 1;
/** How long a room's name is held for the server that was chosen to open it. */
const PROMISE_MS = 3000;
/** Vacant matches that one beat lists, at most. */
const MAX_VACANT_LISTED = 64;
/** A server with less than this share of its lease left has missed some beats. */
const SUSPECT_SHARE = 0.65;

/** A server as a script gives it: its id, what is left of its lease, and its record. */
type Described = [id: Uint8Array, leftMs: number, record: Uint8Array];

/** What a beat learns. */
export interface Census {
  readonly members: Member[];
  /** Some of the matches that wait for a server such as this one. */
  readonly vacant: string[];
}

/** Where a join's room is. With neither part there is no such room; with no server it is vacant. */
export interface Location {
  /** `undefined` for a room that is still to be opened. */
  readonly match?: string;
  readonly server?: Member;
}

/** A match that this server has just come to own. */
export interface Claim {
  readonly fence: number;
  readonly room: string;
  /** How often it has been claimed since it last ran well, this time included. */
  readonly claims: number;
  readonly replay: Uint8Array;
}

/**
 * A server's dealings with Redis. No call rejects. One that fails gives `undefined`, and so does
 * every later one until the server has registered again, which settles whatever was left in doubt.
 */
export class Registry {
  /** New at each registration, so that a command that was given up for lost can do no harm. */
  id = "";
  isRegistered = false;
  readonly #options: StoreOptions;
  readonly #log: Log;
  readonly #prefix: string;
  /** Where Redis is, without any password. */
  readonly #address: string;
  #link: RedisLink | undefined;
  #isFailing = false;

  constructor(options: StoreOptions) {
    this.#options = options;
    this.#log = options.log;
    this.#prefix = `tickwire:${LAYOUT_VERSION}:${digest(`fleet.${options.secret}`).slice(0, 8)}:`;
    // The client's own error would show the whole URL.
    const address = URL.parse(options.redis!)?.host;
    if (!address) throw new UsageError("--redis must be a URL such as redis://127.0.0.1:6379.");
    this.#address = address;
  }

  /** Throws an error of one line if Redis cannot be reached. */
  async connect(timeoutMs?: number): Promise<void> {
    try {
      this.#link = new RedisLink(this.#options.redis!, Math.max(this.#options.leaseMs / 2, 2000));
      await this.#link.connect(timeoutMs);
    } catch (error) {
      this.close();
      throw new Error(`Cannot use Redis at ${this.#address}: ${causeOf(error)}. Check --redis.`);
    }
  }

  /** Takes a lease, and asserts its matches. Each learns what is stored of it, or that it is lost. */
  async register(record: ServerRecord, mirrors: () => readonly Mirror[]): Promise<boolean> {
    if (!this.#link) await this.connect().catch(() => {});
    const former = this.id, held = mirrors();
    const id = crypto.randomUUID().slice(-12), lease = this.#lease(record);
    const matches = held.flatMap(({ label, fence, needs }) => [label.id, fence, label.room, needs]);
    const stored = await this.#run<number[]>("register", [id, ...lease, former, ...matches]);
    if (!stored) return false;
    this.id = id;
    this.isRegistered = true;
    held.forEach((mirror, i) => stored[i] < 0 ? mirror.abandon() : mirror.acknowledge(stored[i]));
    if (this.#isFailing) {
      const message = `Registered with Redis at ${this.#address} again.`;
      this.#log({ level: "info", event: "redis-recovered", message });
    }
    this.#isFailing = false;
    return true;
  }

  /** Renews the lease. If it `dismisses`, the matches of servers whose leases have run out go vacant. */
  async beat(record: ServerRecord, dismisses: boolean): Promise<Census | undefined> {
    const mode = dismisses ? "dismiss" : "spare";
    const args = [...this.#lease(record), mode, MAX_VACANT_LISTED, ...this.#abilities];
    const reply = await this.#call<[Described[], Uint8Array[]]>("beat", args);
    return reply && {
      members: reply[0].map(memberOf),
      vacant: reply[1].map((id) => decodeText(id)),
    };
  }

  /** Finds a join's room. If there is none, its name is promised to `opener`. */
  async locate({ room, match, game }: JoinTarget, opener?: Member): Promise<Location | undefined> {
    const args = [room ?? "", match ?? "", gameKey(game), opener?.id ?? "", PROMISE_MS];
    const reply = await this.#call<[Uint8Array?, Described?]>("locate", args);
    if (!reply) return undefined;
    const [id, server] = reply;
    return { match: id && decodeText(id) || undefined, server: server && memberOf(server) };
  }

  /** The fence, above `floor`, of a match that Redis did not know; 0 if it or its name is taken. */
  create({ id, room }: MatchLabel, floor = 0): Promise<number | undefined> {
    return this.#call("create", [id, room, this.#abilities[0], floor]);
  }

  /** Takes a vacant match under a new fence; `undefined` if another server was quicker. */
  async claim(match: string): Promise<Claim | undefined> {
    type Reply = [] | [number, Uint8Array, number, Uint8Array];
    const reply = await this.#call<Reply>("claim", [match, ...this.#abilities]);
    if (!reply?.length) return undefined;
    const [fence, room, claims, replay] = reply;
    return { fence, room: decodeText(room), claims, replay: new Uint8Array(replay) };
  }

  /** For each entry, how many of its match's bytes are stored after it. */
  append(entries: readonly Entry[]): Promise<number[] | undefined> {
    const args = entries.flatMap(({ mirror, at, isCheckpoint, bytes }) => {
      return [...held(mirror), mirror.needs, at, Number(isCheckpoint), bytes];
    });
    return this.#call("append", [this.#options.data === undefined ? "trim" : "archive", ...args]);
  }

  /** Replaces all that is stored of a match. `older` is what lies between its head and its tail. */
  rewrite(mirror: Mirror, snapshot: Snapshot, older: Uint8Array): Promise<number | undefined> {
    const { length, head, tail } = snapshot;
    return this.#call("rewrite", [...held(mirror), mirror.needs, length, head, older, tail]);
  }

  /** Leaves a match for another server. */
  async vacate(mirror: Mirror): Promise<boolean> {
    return await this.#call("vacate", [...held(mirror), mirror.hasRun ? "sound" : "failed"]) === 1;
  }

  /** Deletes a match that needs nothing more. */
  async retire(mirror: Mirror): Promise<boolean> {
    return await this.#call("retire", held(mirror)) === 1;
  }

  /** A match's newest fence; 0 if Redis does not know it. */
  fenceOf(match: string): Promise<number | undefined> {
    return this.#call("fence", [match]);
  }

  /** Gives up the lease, and with it any match that is left. */
  async resign(): Promise<void> {
    await this.#call("resign", []);
  }

  close(): void {
    this.#link?.close();
    this.#link = undefined;
    this.isRegistered = false;
  }

  /** It can run a match of its own version, and report the result of one of any. */
  get #abilities(): [string, string] {
    const { identity } = rulesOf(this.#options.game);
    return [gameKey(identity), identity.name];
  }

  #lease(record: ServerRecord): Argument[] {
    return [record.leaseMs, JSON.stringify(record)];
  }

  #call<T>(script: ScriptName, args: readonly Argument[]): Promise<T | undefined> {
    return this.isRegistered ? this.#run(script, [this.id, ...args]) : Promise.resolve(undefined);
  }

  async #run<T>(script: ScriptName, args: readonly Argument[]): Promise<T | undefined> {
    const link = this.#link;
    try {
      const reply = await link?.run<T>(script, [this.#prefix, ...args]);
      if (link === this.#link) return reply;
    } catch (error) {
      if (link === this.#link) this.#failed(error);
    }
  }

  #failed(error: unknown): void {
    this.close();
    if (this.#isFailing) return;
    this.#isFailing = true;
    const message = oneLine(error).includes(LAPSED)
      ? "This server's lease has lapsed: it was paused or cut off, or Redis has lost its data."
      : `Redis at ${this.#address} fails: ${causeOf(error)}. ` +
        `Matches go on, and new joins are refused until it is back.`;
    this.#log({ level: "error", event: "redis-failed", message });
  }
}

function held({ label, fence }: Mirror): Argument[] {
  return [label.id, fence];
}

function memberOf([id, leftMs, json]: Described): Member {
  const record: ServerRecord = JSON.parse(decodeText(json));
  return { ...record, id: decodeText(id), isSuspect: leftMs < record.leaseMs * SUSPECT_SHARE };
}

function causeOf(error: unknown): string {
  const text = oneLine(error instanceof AggregateError ? error.errors[0] : error);
  if (/client is (closed|offline)|closed unexpectedly/.test(text)) return "the connection was lost";
  return text.replace(/\.$/, "");
}
