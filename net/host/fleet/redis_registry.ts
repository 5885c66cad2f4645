import { Buffer } from "node:buffer";
import { createClient, RESP_TYPES } from "redis";
import { decodeText } from "../../../engine/state/text.ts";
import { gameToRun, type ServerRecord } from "../../lobby/fleet/placement.ts";
import {
  type Abilities,
  type BeatOptions,
  type Census,
  type Claim,
  type Epitaph,
  type Former,
  KEEP_BUILD_MS,
  KEEP_MS,
  type Lease,
  type Location,
  MAX_LISTED,
  type Ownership,
  type Registration,
  type Registry,
  type RoomQuery,
  type Segment,
  type Standing,
  type Stranded,
  type WholeReplay,
} from "../../lobby/fleet/registry.ts";
import { digest } from "../../lobby/signed_token.ts";
import { oneLine } from "../../protocol/one_line.ts";
import type { Build } from "../../record/build.ts";
import { UsageError } from "../errors.ts";
import { checkedBuild } from "../journal/checked_build.ts";
import { History, type HistoryName } from "./history.ts";
import { COMMON_KEYS, UNDECLARED } from "./library.ts";
import { SCRIPTS } from "./scripts.ts";

/** Rises when the keys or the scripts change so that two releases cannot share them. */
const LAYOUT_VERSION = 1;
/** Keys that one search for stranded matches looks at: about a millisecond's worth. */
const KEYS_PER_SEARCH = 2000;
/** How often a script is run to learn its keys. The longest way to one takes four. */
const MAX_ROUNDS = 12;
/** What `PTTL` answers. */
const NO_SUCH_KEY = -2;

/** `createClient` can hold the thread for three ticks, to build a class. A duplicate does not. */
const MODEL = createClient({ RESP: 2, disableOfflineQueue: true });
const AS_BYTES = { typeMapping: { [RESP_TYPES.BLOB_STRING]: Buffer } };

type Argument = string | number | Uint8Array;
/** A server as a script gives it: its id, what is left of its lease, and its record. */
type Described = [id: Uint8Array, leftMs: number, record: Uint8Array];

/** How to reach the registry of the fleet with this `secret`. Throws unless `url` is a URL. */
export function redisAt(url: string, secret: string): { address: string; dial(): Registry } {
  // The client's own error would show the whole URL, with any password.
  const address = URL.parse(url)?.host;
  if (!address) throw new UsageError("--redis must be a URL such as redis://127.0.0.1:6379.");
  const prefix = `tickwire:${LAYOUT_VERSION}:${digest(`fleet.${secret}`).slice(0, 8)}:`;
  return { address, dial: () => new RedisRegistry(url, prefix) };
}

/** Puts each of the registry's commands into Redis's words. */
class RedisRegistry implements Registry {
  readonly #client: typeof MODEL;
  readonly #prefix: string;
  readonly #digests = new Map<string, string>();
  readonly #url: string;
  readonly #history: History;
  /** Redis's history as of the registration. */
  #began: HistoryName | undefined;
  /** The connection that was last made to check the address. */
  #second: Registry | undefined;
  /** Where the search for stranded matches has got to. */
  #cursor = "0";

  constructor(url: string, prefix: string) {
    this.#client = MODEL.duplicate({ url, socket: { reconnectStrategy: false } });
    this.#url = url;
    this.#prefix = prefix;
    this.#history = new History(prefix, (command) => this.#send(command));
    // The call that meets a failure reports it.
    this.#client.on("error", () => {});
  }

  async connect(): Promise<void> {
    await this.#client.connect().catch(plainly);
    if (await this.#history.info("cluster", "cluster_enabled") === "1") {
      throw new Error("it is in cluster mode, which is not supported");
    }
    await Promise.all(
      Object.entries(SCRIPTS).map(async ([name, source]) => {
        this.#digests.set(name, await this.#client.scriptLoad(source).catch(plainly));
      }),
    );
  }

  async register(me: string, record: ServerRecord, former: Former): Promise<Registration> {
    const { id, owned, ended } = former, began = this.#began = await this.#history.name();
    const keys = [
      `owned:${id}`,
      ...owned.flatMap(keysOf),
      ...ended.map((it) => `match:${it.match}`),
    ];
    const [era, stored] = await this.#run<[Uint8Array, number[]]>("register", me, keys, [
      ...[...leaseFor(record), id, began.name, owned.length],
      ...owned.flatMap(({ match, fence, room, needs }) => [match, fence, room, needs]),
      ...ended.flatMap((
        { match, fence, hasMoved, cause = "" },
      ) => [match, fence, +hasMoved, cause]),
    ]);
    return { era: decodeText(era), stored, missesFailbacks: began.isByCanary };
  }

  async beat(me: string, record: ServerRecord, options: BeatOptions): Promise<Census> {
    type Reply = [Described[], Uint8Array[], number, number, Uint8Array[]];
    const { dismisses, key, name } = options, keys = [`vacant:${key}`, `vacant:${name}`];
    const args = [...leaseFor(record), dismisses ? "dismiss" : "spare", key, name];
    const [leases, vacant, nowMs, isFull, dropped] = await this.#run<Reply>("beat", me, keys, args);
    // A proxy may keep the connection open through a failover.
    if (this.#began && !await this.#history.isStill(this.#began)) {
      throw new Error("it has failed over, or its replication has changed");
    }
    return {
      leases: leases.map(leaseOf),
      vacant: vacant.map((id) => decodeText(id)),
      dropped: dropped.map((it) => JSON.parse(decodeText(it))),
      nowMs,
      isFull: isFull === 1,
    };
  }

  /** No key lists the versions that have vacant matches, since release 1 would not keep it. */
  async findStranded(name: string, { afterMs, served }: Stranded): Promise<string[]> {
    const sets = `${this.#prefix}vacant:`;
    const search = ["SCAN", this.#cursor, "MATCH", `${sets}*`, "COUNT", KEYS_PER_SEARCH];
    const [cursor, page] = await this.#send<[Uint8Array, Uint8Array[]]>(search);
    this.#cursor = decodeText(cursor);
    const unserved = page.map((key) => decodeText(key).slice(sets.length))
      .filter((needs) => gameToRun(needs) === name && !served.includes(needs));
    const found: string[] = [];
    for (const needs of unserved) {
      const listed = await this.#send<Uint8Array[]>(["SRANDMEMBER", sets + needs, MAX_LISTED]);
      await Promise.all(
        listed.map((it) => decodeText(it)).map(async (id) => {
          // A vacant match's keys expire, and so tell how long it has waited.
          const leftMs = await this.#send<number>(["PTTL", `${this.#prefix}match:${id}`]);
          if (leftMs >= 0 && KEEP_MS - leftMs >= afterMs) found.push(id);
          if (leftMs === NO_SUCH_KEY) await this.#send(["SREM", sets + needs, id]);
        }),
      );
    }
    return found;
  }

  async locate(me: string, { room, match, key, opener }: RoomQuery): Promise<Location> {
    type Reply = [Uint8Array?, (Described | null)?, Uint8Array?];
    const keys = [match ? `match:${match}` : `name:${room}`];
    const args = [room, match ?? "", key, opener ?? ""];
    const [id, server, cause] = await this.#run<Reply>("locate", me, keys, args);
    return {
      match: id && decodeText(id) || undefined,
      server: server ? leaseOf(server) : undefined,
      cause: cause && decodeText(cause),
    };
  }

  create(me: string, of: Ownership): Promise<number> {
    const keys = [...keysOf(of), `ended:${of.match}`];
    return this.#run("create", me, keys, [of.match, of.room, of.needs, of.fence]);
  }

  async revive(me: string, of: Ownership): Promise<boolean> {
    const args = [of.match, of.fence, of.room, of.needs];
    return await this.#run<number>("revive", me, keysOf(of), args) >= 0;
  }

  async claim(me: string, match: string, abilities: Abilities): Promise<Claim | undefined> {
    type Reply = [] | [number, Uint8Array, Uint8Array, number, number, Uint8Array];
    const { key, name, stranded } = abilities;
    const keys = [...replayKeys(match), `vacant:${key}`, `vacant:${name}`];
    const terms = stranded ? [stranded.afterMs, ...stranded.served] : [];
    const reply = await this.#run<Reply>("claim", me, keys, [match, key, name, ...terms]);
    if (reply.length === 0) return undefined;
    const [fence, room, needs, claims, isInDoubt, replay] = reply;
    const texts = { room: decodeText(room), needs: decodeText(needs) };
    return { ...texts, fence, claims, isInDoubt: isInDoubt === 1, replay: new Uint8Array(replay) };
  }

  append(me: string, segments: readonly Segment[], archives: boolean): Promise<number[]> {
    const keys = segments.flatMap(({ of }) => replayKeys(of.match));
    const args = segments.flatMap(({ of, at, isCheckpoint, bytes }) => {
      return [of.match, of.fence, of.needs, at, Number(isCheckpoint), bytes];
    });
    return this.#run("append", me, keys, [archives ? "archive" : "trim", ...args]);
  }

  async rewrite(me: string, of: Ownership, replay: WholeReplay): Promise<void> {
    const { length, head, older, tail } = replay;
    const args = [of.match, of.fence, of.needs, length, head, older, tail];
    await this.#run("rewrite", me, replayKeys(of.match), args);
  }

  async vacate(me: string, of: Ownership, hasFailed: boolean): Promise<void> {
    await this.#run("vacate", me, keysOf(of), [of.match, of.fence, hasFailed ? "failed" : "sound"]);
  }

  async retire(me: string, of: Ownership, cause: string | undefined): Promise<void> {
    await this.#run("retire", me, keysOf(of), [of.match, of.fence, cause ?? ""]);
  }

  async standingOf(me: string, match: string): Promise<Standing> {
    const reply = await this.#run<number[]>("standing", me, [`match:${match}`], [match]);
    const [isRetired, isInDoubt, hasResult] = reply.slice(1).map(Boolean);
    return { fence: reply[0], isRetired, isInDoubt, hasResult };
  }

  async inscribe(me: string, epitaphs: readonly Epitaph[]): Promise<void> {
    const args = epitaphs.flatMap(({ match, text, keepMs }) => [match, text, keepMs]);
    await this.#run("inscribe", me, epitaphs.map(({ match }) => `ended:${match}`), args);
  }

  async epitaphOf(match: string): Promise<string | undefined> {
    const text = await this.#send<Uint8Array | null>(["GET", `${this.#prefix}ended:${match}`]);
    return text ? decodeText(text) : undefined;
  }

  async resign(me: string): Promise<void> {
    await this.#run("resign", me, [], []);
  }

  async keepBuild(hash: string): Promise<boolean> {
    return await this.#send(["PEXPIRE", this.#buildKey(hash), KEEP_BUILD_MS]) === 1;
  }

  async writeBuild(me: string, { hash, bytes }: Build): Promise<void> {
    await this.#run("writeBuild", me, [`build:${hash}`], [hash, bytes, KEEP_BUILD_MS]);
  }

  async readBuild(hash: string): Promise<Build | undefined> {
    const bytes = await this.#send<Uint8Array | null>(["GET", this.#buildKey(hash)]);
    return await checkedBuild(hash, bytes ? new Uint8Array(bytes) : undefined);
  }

  close(): void {
    this.#second?.close();
    if (this.#client.isOpen) this.#client.destroy();
  }

  #buildKey(hash: string): string {
    return `${this.#prefix}build:${hash}`;
  }

  /**
   * A server that has fallen silent may only have followed the address to a promoted replica, while
   * this connection still leads to the old primary.
   */
  async #checkAddress(): Promise<void> {
    const fresh = new RedisRegistry(this.#url, this.#prefix);
    this.#second = fresh;
    try {
      await fresh.#client.connect().catch(plainly);
      if (!await fresh.#history.isStill(this.#began!)) {
        throw new Error("its address leads to another");
      }
    } finally {
      fresh.close();
    }
  }

  /** Runs a script with the keys that are `known`, and again with any more that it asks for. */
  async #run<T>(
    script: keyof typeof SCRIPTS,
    me: string,
    known: readonly string[],
    args: readonly Argument[],
  ): Promise<T> {
    const prefix = this.#prefix, digest = this.#digests.get(script)!;
    let keys: Argument[] = [...COMMON_KEYS, `owned:${me}`, ...known].map((key) => prefix + key);
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const reply = await this.#send([
        "EVALSHA",
        digest,
        keys.length,
        ...keys,
        prefix,
        me,
        ...args,
      ]);
      const [first, missing] = Array.isArray(reply) ? reply : [];
      if (!(first instanceof Uint8Array) || decodeText(first) !== UNDECLARED) return reply as T;
      // A beat lacks keys only when it is about to dismiss a server.
      if (script === "beat" && round === 0) await this.#checkAddress();
      keys = keys.concat(missing);
    }
    throw new Error(`the keys that ${script} needs keep changing`);
  }

  /** What a command answers, with each of its strings as bytes. */
  #send<T>(command: readonly Argument[]): Promise<T> {
    const words = command.map((it) =>
      it instanceof Uint8Array ? Buffer.from(it.buffer, it.byteOffset, it.length) : String(it)
    );
    return this.#client.sendCommand<T>(words, AS_BYTES).catch(plainly);
  }
}

function replayKeys(match: string): string[] {
  return [`match:${match}`, `journal:${match}`, `archive:${match}`];
}

function keysOf({ match, room, needs }: Ownership): string[] {
  return [...replayKeys(match), `name:${room}`, `vacant:${needs}`];
}

function leaseFor(record: ServerRecord): Argument[] {
  return [record.leaseMs, JSON.stringify(record)];
}

function leaseOf([id, leftMs, record]: Described): Lease {
  return { id: decodeText(id), leftMs, record: JSON.parse(decodeText(record)) };
}

/** Throws one of the client's errors again, in words that an operator can use. */
function plainly(error: unknown): never {
  const text = oneLine(error instanceof AggregateError ? error.errors[0] : error);
  const isLost = /client is (closed|offline)|closed unexpectedly/.test(text);
  throw new Error(isLost ? "the connection was lost" : text.replace(/ script: [\da-f]{40}.*/, ""));
}
