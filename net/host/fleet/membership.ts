import type { JoinTarget, StoreHost } from "../../lobby/store.ts";
import type { Mirror } from "./mirror.ts";
import type { Registry } from "./registry.ts";
import { chooseServer, type Member, type ServerRecord } from "./routing.ts";

const BEATS_PER_LEASE = 8;

/** A server's lease, and what it knows of the rest of its fleet. */
export class Membership {
  readonly beatMs: number;
  isDraining = false;
  /** The other servers that are well. */
  others: Member[] = [];
  /** Some of the matches that wait for a server such as this one. */
  vacant: readonly string[] = [];
  readonly #registry: Registry;
  readonly #host: StoreHost;
  readonly #leaseMs: number;
  readonly #mirrors: ReadonlyMap<string, Mirror>;
  /** What each server has been sent since the last beat, and so has not yet reported. */
  readonly #expected = new Map<string, { joins: number; seats: number }>();
  #beatenMs = -Infinity;
  /** Since when its beats have got through without a break. */
  #inTouchSinceMs = 0;
  /** When it last had to register again. */
  #returnedMs = -Infinity;
  #beating: Promise<void> | undefined;

  constructor(
    registry: Registry,
    host: StoreHost,
    { leaseMs, mirrors }: { leaseMs: number; mirrors: ReadonlyMap<string, Mirror> },
  ) {
    this.#registry = registry;
    this.#host = host;
    this.#leaseMs = leaseMs;
    this.#mirrors = mirrors;
    this.beatMs = leaseMs / BEATS_PER_LEASE;
  }

  get self(): Member {
    return { ...this.#record, id: this.#registry.id, isSuspect: false };
  }

  /** Whether Redis is away, or so newly back that a room which it lacks may still be registered. */
  get isRecovering(): boolean {
    return !this.#registry.isRegistered || performance.now() - this.#returnedMs < this.#leaseMs;
  }

  /**
   * Whether it has reached Redis without a break for this many lease periods. Only then does another
   * server's silence, or a match's absence, say anything about them and not about Redis.
   */
  hasBeenInTouch(leases: number): boolean {
    const nowMs = performance.now();
    return this.#registry.isRegistered && !this.#isBreak(nowMs) &&
      nowMs - this.#inTouchSinceMs >= leases * this.#leaseMs;
  }

  /** Renews the lease, or takes a new one, and looks at the fleet. */
  beat(): Promise<void> {
    return this.#beating ??= this.#beat().finally(() => this.#beating = undefined);
  }

  /** The server for a join that may need a new room. The choice counts as load until the next beat. */
  choose(target: JoinTarget): Member {
    const { self } = this, expected = this.#expected;
    if (target.isForwarded) return self;
    const members = [self, ...this.others].map((member) => {
      const { joins = 0, seats = 0 } = expected.get(member.id) ?? {};
      return { ...member, sessions: member.sessions + joins, openSeats: member.openSeats + seats };
    });
    const chosen = chooseServer(members, target) ?? self;
    const { joins = 0, seats = 0 } = expected.get(chosen.id) ?? {};
    // Whoever names no room is given a public one, which the next may share.
    expected.set(chosen.id, { joins: joins + 1, seats: target.room === undefined ? 1 : seats });
    return chosen;
  }

  get #record(): ServerRecord {
    const { game, publicUrl, peerUrl } = this.#host, { isDraining } = this;
    return { game, publicUrl, peerUrl, isDraining, leaseMs: this.#leaseMs, ...this.#host.load() };
  }

  async #beat(): Promise<void> {
    const registry = this.#registry;
    this.vacant = [];
    if (!registry.isRegistered && !await this.#register()) return;
    const census = await registry.beat(this.#record, this.hasBeenInTouch(1));
    if (!census) return;
    const nowMs = performance.now();
    if (this.#isBreak(nowMs)) this.#inTouchSinceMs = nowMs;
    this.#beatenMs = nowMs;
    this.vacant = census.vacant;
    this.#expected.clear();
    // One with this server's own address is this server, or the process that it replaced.
    this.others = census.members.filter((it) => it.peerUrl !== this.#host.peerUrl && !it.isSuspect);
  }

  async #register(): Promise<boolean> {
    const isReturn = this.#registry.id !== "";
    const held = (): Mirror[] => [...this.#mirrors.values()].filter((it) => !it.isAbandoned);
    if (!await this.#registry.register(this.#record, held)) return false;
    this.#inTouchSinceMs = performance.now();
    if (isReturn) this.#returnedMs = this.#inTouchSinceMs;
    return true;
  }

  #isBreak(nowMs: number): boolean {
    return nowMs - this.#beatenMs > this.#leaseMs / 2;
  }
}
