import type { Clock } from "../clock.ts";
import type { JoinTarget, StoreHost } from "../store.ts";
import type { Company } from "./company.ts";
import { matchLost } from "./local_copies.ts";
import type { Mirror } from "./mirror.ts";
import { canOpen, chooseServer, gameKey, type Member, type ServerRecord } from "./placement.ts";
import type { Abilities, Census, Lease } from "./registry.ts";
import type { RegistryClient } from "./registry_client.ts";
import type { RollCall, Verdict } from "./roll_call.ts";

const BEATS_PER_LEASE = 8;
/** A server with less than this share of its lease left has missed some beats. */
const SUSPECT_SHARE = 0.65;
/** For how many lease periods a match waits for a server of its version, before it is closed. */
export const STRANDED_LEASES = 15;

/** What a membership works with, besides the registry and its server. */
export interface MembershipParts {
  readonly clock: Clock;
  readonly leaseMs: number;
  /** The matches that the server owns. */
  readonly mirrors: ReadonlyMap<string, Mirror>;
  readonly roll: RollCall;
  readonly company: Company;
  isDiskFailing(): boolean;
  onCensus(census: Census): void;
}

/** A server's lease, and what it knows of the rest of its fleet. */
export class Membership {
  readonly beatMs: number;
  isDraining = false;
  /** The other servers that are well. */
  others: Member[] = [];
  /** Some of the matches that wait for a server such as this one. */
  vacant: readonly string[] = [];
  readonly #client: RegistryClient;
  readonly #clock: Clock;
  readonly #host: StoreHost;
  readonly #leaseMs: number;
  readonly #mirrors: ReadonlyMap<string, Mirror>;
  readonly #roll: RollCall;
  readonly #company: Company;
  readonly #isDiskFailing: () => boolean;
  readonly #onCensus: (census: Census) => void;
  /** What each server has been sent since the last beat, and so has not yet reported. */
  readonly #expected = new Map<string, { joins: number; seats: number }>();
  /** The keys of the games whose matches some server would take, if not now then when it has room. */
  #served: readonly string[] = [];
  #searchedMs = -Infinity;
  #beatenMs = -Infinity;
  /** Since when its beats have got through without a break. */
  #inTouchSinceMs = 0;
  /** When it last had to register again. */
  #returnedMs = -Infinity;
  #beating: Promise<void> | undefined;

  constructor(
    client: RegistryClient,
    host: StoreHost,
    { clock, leaseMs, mirrors, roll, company, isDiskFailing, onCensus }: MembershipParts,
  ) {
    this.#client = client;
    this.#clock = clock;
    this.#host = host;
    this.#leaseMs = leaseMs;
    this.#mirrors = mirrors;
    this.#roll = roll;
    this.#company = company;
    this.#onCensus = onCensus;
    this.#isDiskFailing = isDiskFailing;
    this.beatMs = leaseMs / BEATS_PER_LEASE;
  }

  get self(): Member {
    return { ...this.#record, id: this.#client.id, isSuspect: false };
  }

  /** Whether Redis is away, or so newly back that a room which it lacks may still be registered. */
  get isRecovering(): boolean {
    return !this.#client.isRegistered || this.#clock.now() - this.#returnedMs < this.#leaseMs;
  }

  /**
   * Whether it has reached Redis without a break for this many lease periods. Only then does another
   * server's silence, or a match's absence, say anything about them and not about Redis.
   */
  hasBeenInTouch(leases: number): boolean {
    const nowMs = this.#clock.now();
    return this.#client.isRegistered && !this.#isBreak(nowMs) &&
      nowMs - this.#inTouchSinceMs >= leases * this.#leaseMs;
  }

  /** Whether it may take another match. */
  get mayAdopt(): boolean {
    return !this.isRecovering && canOpen(this.self, this.#host.game);
  }

  /** It calls no match stranded before it has itself been there for as long as a match waits. */
  get abilities(): Abilities {
    const { game } = this.#host;
    const stranded = { afterMs: STRANDED_LEASES * this.#leaseMs, served: this.#served };
    const mayClose = this.hasBeenInTouch(STRANDED_LEASES);
    return { key: gameKey(game), name: game.name, stranded: mayClose ? stranded : undefined };
  }

  /** Some matches that have waited in vain for a server of their version. It looks once a lease. */
  async findStranded(): Promise<readonly string[]> {
    const { name, stranded } = this.abilities, nowMs = this.#clock.now();
    if (!stranded || !this.mayAdopt || nowMs - this.#searchedMs < this.#leaseMs) return [];
    this.#searchedMs = nowMs;
    return await this.#client.ask((registry) => registry.findStranded(name, stranded)) ??
      [];
  }

  /** Renews the lease, or takes a new one, and looks at the fleet. */
  beat(): Promise<void> {
    this.#roll.awake(this.#clock.now());
    return this.#beating ??= this.#beat().finally(() => this.#beating = undefined);
  }

  /** The server for a join that may need a new room. The choice counts as load until the next beat. */
  choose(target: JoinTarget): Member {
    const { self } = this, expected = this.#expected;
    if (target.isForwarded) return self;
    const members = [self, ...this.others].map((member) => {
      const { joins = 0, seats = 0 } = expected.get(member.id) ?? {};
      const { sessions, provenLoad, quietSeats = 0 } = member;
      return {
        ...{ ...member, sessions: sessions + joins, quietSeats: quietSeats + seats },
        provenLoad: provenLoad === undefined ? undefined : provenLoad + joins,
      };
    });
    const chosen = chooseServer(members, target) ?? self;
    const { joins = 0, seats = 0 } = expected.get(chosen.id) ?? {};
    // Whoever names no room is given a public one, which the next may share.
    expected.set(chosen.id, { joins: joins + 1, seats: target.room === undefined ? 1 : seats });
    return chosen;
  }

  get #record(): ServerRecord {
    const { game, publicUrl, peerUrl } = this.#host, { isDraining } = this;
    const state = { isDraining, isDiskFailing: this.#isDiskFailing(), ...this.#host.load() };
    return { game, publicUrl, peerUrl, leaseMs: this.#leaseMs, ...state };
  }

  async #beat(): Promise<void> {
    const client = this.#client;
    this.vacant = [];
    if (!client.isRegistered && !await this.#register()) return;
    const options = { ...this.abilities, dismisses: this.hasBeenInTouch(1) };
    const sentMs = this.#clock.now(), rooms = this.#mirrors.values().map(({ room }) => room);
    const testimony = { ...this.#roll.testimony(rooms, sentMs), met: this.#company.met };
    const record = { ...this.#record, testimony };
    const census = await client.ask((registry, me) => registry.beat(me, record, options));
    if (!census) return;
    client.noteFull(census.isFull);
    const verdict = this.#roll.counted(census.leases.map((it) => it.record), census.nowMs, sentMs);
    if (verdict) this.#settleHeld(verdict);
    this.#company.counted(census, this.#roll.era);
    this.#onCensus(census);
    const nowMs = this.#clock.now();
    if (this.#isBreak(nowMs)) this.#inTouchSinceMs = nowMs;
    this.#beatenMs = nowMs;
    this.vacant = census.vacant;
    this.#expected.clear();
    const members = census.leases.map(memberOf);
    this.#served = [
      ...new Set(members.filter((it) => !it.isDraining).map((it) => gameKey(it.game))),
    ];
    // One with this server's own address is this server, or the process that it replaced.
    this.others = members.filter((it) => it.peerUrl !== this.#host.peerUrl && !it.isSuspect);
  }

  async #register(): Promise<boolean> {
    const isReturn = this.#client.id !== "";
    const owned = (): Mirror[] => [...this.#mirrors.values()].filter((it) => !it.isAbandoned);
    const onEra = (era: string): void => {
      if (era !== this.#roll.era) { for (const it of owned()) it.isInDoubt = it.end === "none"; }
      if (!this.#roll.registered(era, this.#clock.now())) return;
      for (const mirror of owned()) if (mirror.end !== "stored") mirror.standing = "held";
    };
    if (!await this.#client.register(this.#record, owned, onEra)) return false;
    this.#inTouchSinceMs = this.#clock.now();
    if (isReturn) this.#returnedMs = this.#inTouchSinceMs;
    return true;
  }

  #settleHeld(verdict: Verdict): void {
    for (const mirror of this.#mirrors.values()) {
      if (mirror.standing !== "held") continue;
      const isLost = verdict === "lost" && mirror.end !== "stored" && !mirror.isAbandoned;
      mirror.standing = isLost ? "lost" : "own";
      if (!isLost) continue;
      mirror.abandon();
      this.#host.log(matchLost(mirror, "a server that may have taken it over has not come back"));
      // It registers anew, without the match.
      this.#client.close();
    }
  }

  #isBreak(nowMs: number): boolean {
    return nowMs - this.#beatenMs > this.#leaseMs / 2;
  }
}

/** The server that holds a lease. */
export function memberOf({ id, leftMs, record }: Lease): Member {
  return { ...record, id, isSuspect: leftMs < record.leaseMs * SUSPECT_SHARE };
}
