import { Buffer } from "node:buffer";
import { createClient, RESP_TYPES } from "redis";
import { decodeText } from "../../../engine/state/text.ts";
import type { ServerRecord } from "../../lobby/fleet/placement.ts";
import {
  type Abilities,
  type BeatOptions,
  type Census,
  type Claim,
  type Former,
  KEEP_BUILD_MS,
  type Lease,
  type Location,
  type Ownership,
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
import { SCRIPTS } from "./scripts.ts";

/** Rises when the keys or the scripts change so that two releases cannot share them. */
const LAYOUT_VERSION = 1;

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
  /** Where the search for stranded matches has got to. */
  #cursor = "0";

  constructor(url: string, prefix: string) {
    this.#client = MODEL.duplicate({ url, socket: { reconnectStrategy: false } });
    this.#prefix = prefix;
    // The call that meets a failure reports it.
    this.#client.on("error", () => {});
  }

  async connect(): Promise<void> {
    await this.#client.connect().catch(plainly);
    await Promise.all(
      Object.entries(SCRIPTS).map(async ([name, source]) => {
        this.#digests.set(name, await this.#client.scriptLoad(source).catch(plainly));
      }),
    );
  }

  register(me: string, record: ServerRecord, former: Former): Promise<number[]> {
    const owned = former.owned.flatMap((
      { match, fence, room, needs },
    ) => [match, fence, room, needs]);
    return this.#run("register", [me, ...leaseFor(record), former.id, ...owned]);
  }

  async beat(
    me: string,
    record: ServerRecord,
    { dismisses, key, name }: BeatOptions,
  ): Promise<Census> {
    const args = [me, ...leaseFor(record), dismisses ? "dismiss" : "spare", key, name];
    const [leases, vacant] = await this.#run<[Described[], Uint8Array[]]>("beat", args);
    return { leases: leases.map(leaseOf), vacant: vacant.map((id) => decodeText(id)) };
  }

  async findStranded(me: string, name: string, { afterMs, served }: Stranded): Promise<string[]> {
    const args = [me, this.#cursor, name, afterMs, ...served];
    const [cursor, found] = await this.#run<[Uint8Array, Uint8Array[]]>("stranded", args);
    this.#cursor = decodeText(cursor);
    return found.map((id) => decodeText(id));
  }

  async locate(me: string, { room, match, key, opener }: RoomQuery): Promise<Location> {
    type Reply = [Uint8Array?, (Described | null)?, Uint8Array?];
    const args = [me, room, match ?? "", key, opener ?? ""];
    const [id, server, cause] = await this.#run<Reply>("locate", args);
    return {
      match: id && decodeText(id) || undefined,
      server: server ? leaseOf(server) : undefined,
      cause: cause && decodeText(cause),
    };
  }

  create(me: string, { match, room, needs, fence }: Ownership): Promise<number> {
    return this.#run("create", [me, match, room, needs, fence]);
  }

  async claim(me: string, match: string, abilities: Abilities): Promise<Claim | undefined> {
    type Reply = [] | [number, Uint8Array, Uint8Array, number, Uint8Array];
    const { key, name, stranded } = abilities;
    const terms = stranded ? [stranded.afterMs, ...stranded.served] : [];
    const reply = await this.#run<Reply>("claim", [me, match, key, name, ...terms]);
    if (reply.length === 0) return undefined;
    const [fence, room, needs, claims, replay] = reply;
    const texts = { room: decodeText(room), needs: decodeText(needs) };
    return { ...texts, fence, claims, replay: new Uint8Array(replay) };
  }

  append(me: string, segments: readonly Segment[], archives: boolean): Promise<number[]> {
    const args = segments.flatMap(({ of, at, isCheckpoint, bytes }) => {
      return [of.match, of.fence, of.needs, at, Number(isCheckpoint), bytes];
    });
    return this.#run("append", [me, archives ? "archive" : "trim", ...args]);
  }

  async rewrite(me: string, of: Ownership, replay: WholeReplay): Promise<void> {
    const { length, head, older, tail } = replay;
    await this.#run("rewrite", [me, of.match, of.fence, of.needs, length, head, older, tail]);
  }

  async vacate(me: string, { match, fence }: Ownership, hasFailed: boolean): Promise<void> {
    await this.#run("vacate", [me, match, fence, hasFailed ? "failed" : "sound"]);
  }

  async retire(me: string, { match, fence }: Ownership, cause: string | undefined): Promise<void> {
    await this.#run("retire", [me, match, fence, cause ?? ""]);
  }

  async standingOf(me: string, match: string): Promise<Standing> {
    const [fence, isRetired] = await this.#run<number[]>("standing", [me, match]);
    return { fence, isRetired: isRetired === 1 };
  }

  async resign(me: string): Promise<void> {
    await this.#run("resign", [me]);
  }

  async keepBuild(hash: string): Promise<boolean> {
    return await this.#send(["PEXPIRE", this.#buildKey(hash), KEEP_BUILD_MS]) === 1;
  }

  async writeBuild({ hash, bytes }: Build): Promise<void> {
    await this.#send(["SET", this.#buildKey(hash), bytes, "PX", KEEP_BUILD_MS]);
  }

  async readBuild(hash: string): Promise<Build | undefined> {
    const bytes = await this.#send<Uint8Array | null>(["GET", this.#buildKey(hash)]);
    return await checkedBuild(hash, bytes ? new Uint8Array(bytes) : undefined);
  }

  close(): void {
    if (this.#client.isOpen) this.#client.destroy();
  }

  #buildKey(hash: string): string {
    return `${this.#prefix}build:${hash}`;
  }

  #run<T>(script: keyof typeof SCRIPTS, args: readonly Argument[]): Promise<T> {
    return this.#send(["EVALSHA", this.#digests.get(script)!, 0, this.#prefix, ...args]);
  }

  /** What a command answers, with each of its strings as bytes. */
  #send<T>(command: readonly Argument[]): Promise<T> {
    const words = command.map((it) =>
      it instanceof Uint8Array ? Buffer.from(it.buffer, it.byteOffset, it.length) : String(it)
    );
    return this.#client.sendCommand<T>(words, AS_BYTES).catch(plainly);
  }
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
  throw new Error(isLost ? "the connection was lost" : text);
}
