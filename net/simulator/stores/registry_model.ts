// What the fleet's scripts do in Redis, in memory. A test holds the two to the same answers.
import { gameToRun, type ServerRecord } from "../../lobby/fleet/placement.ts";
import {
  type Abilities,
  type BeatOptions,
  type Census,
  type Claim,
  type Ended,
  type Epitaph,
  type Former,
  KEEP_BUILD_MS,
  KEEP_MS,
  LAPSED,
  type Lease,
  type Location,
  MAX_ARCHIVE_BYTES,
  MAX_DROPPED,
  MAX_LISTED,
  type Ownership,
  PROMISE_MS,
  type Registration,
  type RoomQuery,
  type Segment,
  type Standing,
  type Stranded,
  type WholeReplay,
} from "../../lobby/fleet/registry.ts";
import type { Build } from "../../record/build.ts";
import { concatBytes } from "../../record/container.ts";
import { ExpiringMap } from "./expiring_map.ts";

/** A match. Once it is retired, it has no `room` or `needs`, and is there only for its fence. */
interface Stored {
  fence: number;
  owner?: string;
  room?: string;
  needs?: string;
  cause?: string;
  hasMoved?: boolean;
  claims?: number;
  /** That in which it was last written. */
  era?: string;
  vacatedMs?: number;
  /** Whether beats find it while it is vacant. */
  isListed?: boolean;
  /** The length of its replay, gaps included. */
  bytes?: number;
  head?: Uint8Array;
  archive: Uint8Array[];
  journal: Uint8Array[];
}

/** The registry's data, and each of its commands without the wait. */
export class RegistryModel {
  readonly matches: ExpiringMap<Stored>;
  readonly builds: ExpiringMap<Build>;
  readonly epitaphs: ExpiringMap<{ readonly text: string }>;
  /** Its `maxmemory`, counted in the bytes of replays. */
  maxBytes = Infinity;
  /** Set by the first server to register with this process. */
  #era: string | undefined;
  readonly #names: ExpiringMap<{ readonly match?: string; readonly promisedTo?: string }>;
  readonly #leases = new Map<string, { readonly endMs: number; readonly record: ServerRecord }>();
  #dropped: Census["dropped"] = [];
  readonly #now: () => number;

  constructor(now: () => number) {
    this.#now = () => Math.floor(now());
    this.matches = new ExpiringMap(now);
    this.builds = new ExpiringMap(now);
    this.epitaphs = new ExpiringMap(now);
    this.#names = new ExpiringMap(now);
  }

  /** What another process would hold that loaded a snapshot of this one. */
  snapshot(): RegistryModel {
    const copy = new RegistryModel(this.#now);
    copy.matches.load(this.matches, (it) => {
      return { ...it, archive: [...it.archive], journal: [...it.journal] };
    });
    copy.builds.load(this.builds);
    copy.epitaphs.load(this.epitaphs);
    copy.#names.load(this.#names);
    copy.#dropped = [...this.#dropped];
    for (const [id, lease] of this.#leases) copy.#leases.set(id, lease);
    return copy;
  }

  get usedBytes(): number {
    const parts = [...this.matches].flatMap((
      [, it],
    ) => [it.head ?? [], ...it.archive, ...it.journal]);
    return parts.reduce((sum, { length }) => sum + length, 0);
  }

  register(me: string, record: ServerRecord, former: Former): Registration {
    this.#era ??= me;
    this.#renew(me, record);
    const stored = former.owned.map((ownership) => this.#reassert(me, ownership));
    for (const ended of former.ended) {
      if ((this.matches.get(ended.match)?.fence ?? 0) <= ended.fence) this.#retire(ended);
    }
    this.resign(former.id);
    return { era: this.#era, stored, missesFailbacks: false };
  }

  beat(me: string, record: ServerRecord, { dismisses, key, name }: BeatOptions): Census {
    this.#checkLease(me);
    this.#renew(me, record);
    const all = [...this.#leases.keys()].map((id) => this.#leaseOf(id)!);
    if (dismisses) all.forEach(({ id, leftMs }) => leftMs > 0 || id === me || this.resign(id));
    const vacant = [key, name].flatMap((needs) => this.#vacant((it) => it.needs === needs));
    const isFull = this.maxBytes < Infinity && this.usedBytes >= this.maxBytes;
    const leases = all.filter(({ leftMs }) => leftMs > 0);
    const dropped = this.#dropped.splice(0, MAX_LISTED);
    return { leases, vacant, dropped, nowMs: this.#now(), isFull };
  }

  findStranded(name: string, stranded: Stranded): string[] {
    return this.#vacant((it) => this.#isStranded(it, name, stranded));
  }

  locate(me: string, { room, match, key, opener }: RoomQuery): Location {
    this.#checkLease(me);
    const { match: id, promisedTo } = match ? { match } : this.#names.get(room) ?? {};
    const it = this.matches.get(id ?? ""), server = this.#leaseOf(promisedTo ?? it?.owner ?? "");
    if (server) return { match: id, server };
    if (it?.needs && !this.#isLost(it) && (match || it.needs === key)) return { match: id };
    if (!match && opener) this.#names.set(room, { promisedTo: opener }, PROMISE_MS);
    return { cause: match && it?.cause };
  }

  create(me: string, { match, room, needs, fence }: Ownership): number {
    this.#checkLease(me);
    const holder = this.matches.get(this.#names.get(room)?.match ?? "")?.owner ?? me;
    if (this.matches.get(match) || holder !== me || this.epitaphs.get(match)) return 0;
    this.#names.set(room, { match });
    const it = this.#own(me, { match, room, needs, fence: this.#fenceAfter(fence) });
    it.era = this.#era;
    return it.fence;
  }

  revive(me: string, of: Ownership): boolean {
    this.#checkLease(me);
    return this.#reassert(me, of) >= 0;
  }

  claim(me: string, match: string, { key, name, stranded }: Abilities): Claim | undefined {
    this.#checkLease(me);
    const it = this.matches.get(match), { room, needs } = it ?? {};
    if (!it || it.owner || !room || !needs) return undefined;
    if (this.#isLost(it)) return void this.#vacate(match, it);
    const isStranded = stranded && this.#isStranded(it, name, stranded);
    if (needs !== key && needs !== name && !isStranded) return undefined;
    if (!it.head) return void this.#delete(match, room);
    const { fence } = this.#own(me, { match, room, needs, fence: this.#fenceAfter(it.fence) });
    const replay = concatBytes([it.head, ...it.archive, ...it.journal]);
    const claims = (it.claims ?? 0) + 1;
    Object.assign(it, { claims, bytes: replay.length, hasMoved: true });
    return { fence, room, needs, claims, isInDoubt: it.era !== this.#era, replay };
  }

  append(me: string, segments: readonly Segment[], archives: boolean): number[] {
    this.#checkLease(me);
    return segments.map(({ of, at, isCheckpoint, bytes }) => {
      const it = this.#owned(me, of);
      if (it.bytes === at) {
        const trimmed = isCheckpoint ? it.journal.splice(0) : [];
        if (archives) archive(it, concatBytes(trimmed));
        it.journal.push(bytes);
        it.bytes += bytes.length;
      }
      if (it.bytes === at + bytes.length) {
        Object.assign(it, { needs: of.needs, era: this.#era, claims: 0 });
      }
      return it.bytes ?? 0;
    });
  }

  rewrite(me: string, of: Ownership, { length, head, older, tail }: WholeReplay): void {
    const it = this.#owned(me, of);
    Object.assign(it, { needs: of.needs, bytes: length, head, archive: [], journal: [tail] });
    Object.assign(it, { era: this.#era, claims: 0 });
    archive(it, older);
  }

  vacate(me: string, of: Ownership, hasFailed: boolean): void {
    const it = this.#owned(me, of);
    if (!hasFailed) it.claims = 0;
    this.#vacate(of.match, it);
  }

  retire(me: string, of: Ownership, cause: string | undefined): void {
    this.#owned(me, of);
    this.#retire({ ...of, hasMoved: false, cause });
  }

  standingOf(me: string, match: string): Standing {
    this.#checkLease(me);
    const it = this.matches.get(match);
    const isRetired = it !== undefined && it.room === undefined;
    const isInDoubt = !!it?.room && it.era !== this.#era;
    const hasResult = !!it?.needs && gameToRun(it.needs) === undefined;
    return { fence: it?.fence ?? 0, isRetired, isInDoubt, hasResult };
  }

  inscribe(me: string, epitaphs: readonly Epitaph[]): void {
    this.#checkLease(me);
    for (const { match, text, keepMs } of epitaphs) {
      if (!this.epitaphs.get(match)) this.epitaphs.set(match, { text }, keepMs);
    }
  }

  epitaphOf(match: string): string | undefined {
    return this.epitaphs.get(match)?.text;
  }

  resign(me: string): void {
    for (const [match, it] of this.matches) if (it.owner === me) this.#vacate(match, it);
    this.#leases.delete(me);
  }

  keepBuild(hash: string): boolean {
    const build = this.builds.get(hash);
    if (build) this.writeBuild("", build);
    return build !== undefined;
  }

  writeBuild(_me: string, build: Build): void {
    this.builds.set(build.hash, build, KEEP_BUILD_MS);
  }

  readBuild(hash: string): Build | undefined {
    return this.builds.get(hash);
  }

  #renew(me: string, record: ServerRecord): void {
    this.#leases.set(me, { endMs: this.#now() + record.leaseMs, record });
  }

  #leaseOf(id: string): Lease | undefined {
    const held = this.#leases.get(id);
    return held && { id, leftMs: held.endMs - this.#now(), record: held.record };
  }

  #checkLease(me: string): void {
    if (!this.#leases.has(me)) throw new Error(`${LAPSED} no lease`);
  }

  #owned(me: string, { match, fence }: Ownership): Stored {
    const it = this.matches.get(match);
    this.#checkLease(me);
    if (it?.owner !== me || it.fence !== fence) throw new Error(`${LAPSED} no lease`);
    return it;
  }

  #fenceAfter(fence: number): number {
    return Math.max(fence + 1, this.#now());
  }

  #own(owner: string, { match, room, fence, needs }: Ownership): Stored {
    const it = this.matches.get(match) ?? { fence, archive: [], journal: [] };
    this.matches.set(match, Object.assign(it, { owner, room, fence, needs }));
    if ((this.#names.get(room) ?? { match }).match === match) this.#names.set(room, { match });
    return it;
  }

  #reassert(me: string, of: Ownership): number {
    const { fence: known = 0, needs } = this.matches.get(of.match) ?? {};
    if (known > of.fence || (known === of.fence && !needs)) return -1;
    const it = this.#own(me, { ...of, needs: needs ?? of.needs });
    if (known !== of.fence) Object.assign(it, { bytes: 0, hasMoved: true, era: undefined });
    return it.bytes ?? 0;
  }

  #retire({ match, fence, hasMoved, cause }: Ended): void {
    const it = this.matches.get(match);
    if (it?.room) this.#delete(match, it.room);
    if (!hasMoved && !it?.hasMoved) return;
    if (!it?.room) cause ??= it?.cause;
    this.matches.set(match, { fence, cause, archive: [], journal: [] }, KEEP_MS);
  }

  #isLost({ needs, era }: Stored): boolean {
    return gameToRun(needs!) !== undefined && era !== this.#era;
  }

  #vacate(match: string, it: Stored): void {
    it.isListed = !this.#isLost(it);
    if (!it.isListed) {
      if (it.head) {
        this.#dropped = [...this.#dropped, { match, room: it.room! }].slice(-MAX_DROPPED);
      }
      Object.assign(it, { head: undefined, bytes: undefined, archive: [], journal: [] });
    }
    this.matches.set(
      match,
      Object.assign(it, { owner: undefined, vacatedMs: this.#now() }),
      KEEP_MS,
    );
    if (this.#names.get(it.room!)?.match === match) this.#names.set(it.room!, { match }, KEEP_MS);
  }

  #delete(match: string, room: string): void {
    if (this.#names.get(room)?.match === match) this.#names.delete(room);
    this.matches.delete(match);
  }

  #vacant(suits: (it: Stored) => boolean): string[] {
    const found = [...this.matches].filter(([, it]) => it.isListed && !it.owner && suits(it));
    return found.slice(0, MAX_LISTED).map(([match]) => match);
  }

  #isStranded({ needs, vacatedMs }: Stored, name: string, { afterMs, served }: Stranded): boolean {
    return gameToRun(needs!) === name && !served.includes(needs!) &&
      this.#now() - vacatedMs! >= afterMs;
  }
}

function archive(it: Stored, bytes: Uint8Array): void {
  if (bytes.length === 0) return;
  const total = it.archive.reduce((sum, { length }) => sum + length, bytes.length);
  if (total <= MAX_ARCHIVE_BYTES) it.archive.push(bytes);
}
