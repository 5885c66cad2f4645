import type { Clock } from "../clock.ts";
import type { LifeCycle } from "../matches/life_cycle.ts";
import { SavedReplay } from "../matches/saved_replay.ts";
import { forEachAtOnce } from "../matches/task_group.ts";
import type { StoreHost } from "../store.ts";
import type { BuildExchange } from "./build_exchange.ts";
import type { Company } from "./company.ts";
import type { LocalCopies } from "./local_copies.ts";
import type { Membership } from "./membership.ts";
import type { Mirror } from "./mirror.ts";
import type { OwnedMatches } from "./owned_matches.ts";
import { canOpen, gameKey, shareOf } from "./placement.ts";
import type { Claim } from "./registry.ts";
import type { RegistryClient } from "./registry_client.ts";
import type { RollCall } from "./roll_call.ts";
import type { Transfers } from "./transfers.ts";

/** Rooms that are restored at once. Each costs its thread up to ten seconds' worth of ticks. */
const ADOPTIONS_AT_ONCE = 4;
/** After this many lease periods a vacant match is anyone's, whatever their share. */
const OVERDUE_LEASES = 1;
/** A server leaves a match that it could not restore to the others for longer than that. */
const BACKOFF_LEASES = 2;
/** By then any server that had a match has said so, and a dead one's results have been claimed. */
const HEARING_LEASES = 1.25;
/** By then a dead server's lease has run out, and each of its matches is overdue. */
const TAKEOVER_LEASES = 3;

/** The parts of a fleet's server that has started. */
export interface FleetParts {
  readonly host: StoreHost;
  readonly client: RegistryClient;
  readonly membership: Membership;
  readonly roll: RollCall;
  readonly company: Company;
  readonly matches: LifeCycle;
  readonly owned: OwnedMatches;
  readonly transfers: Transfers;
  /** These two are `undefined` on a server that keeps no replays. */
  readonly copies: LocalCopies | undefined;
  readonly exchange: BuildExchange | undefined;
}

interface Arrival extends Pick<Claim, "replay" | "claims" | "isInDoubt"> {
  /** Called once the replay's builds are on the disk, or it has failed to load. */
  loaded?(): void;
}

/** Takes in matches that have no server: vacant ones, and those that only this disk has. */
export class Adoption {
  readonly #parts: FleetParts;
  readonly #clock: Clock;
  readonly #leaseMs: number;
  /** Since when each match that the last beat found vacant has been seen so. */
  #vacantSinceMs = new Map<string, number>();
  /** Until when each match that failed here is left alone. It is forgotten then. */
  readonly #backoffUntilMs = new Map<string, number>();

  constructor(parts: FleetParts, clock: Clock, leaseMs: number) {
    this.#parts = parts;
    this.#clock = clock;
    this.#leaseMs = leaseMs;
  }

  /** Takes this server's share of what the last beat found vacant, and closes what is stranded. */
  async adoptShare(): Promise<void> {
    const { membership } = this.#parts;
    const adopt = (match: string) => membership.mayAdopt ? this.adopt(match) : undefined;
    await forEachAtOnce(this.#share(), ADOPTIONS_AT_ONCE, adopt);
    await forEachAtOnce(await membership.findStranded(), ADOPTIONS_AT_ONCE, adopt);
  }

  /** Takes a vacant match, if this server can and no other is quicker. */
  async adopt(match: string): Promise<void> {
    const { client, membership, owned, copies } = this.#parts;
    // A match that has ended on this disk is not played on from an older copy.
    if (this.#backoffUntilMs.has(match) || copies?.left.get(match)?.hasEnded) return;
    await this.#arrive(match, async () => {
      const claim = await client.ask((registry, me) =>
        registry.claim(me, match, membership.abilities)
      );
      if (!claim) return;
      const mirror = owned.own({ ...claim, match }), { replay } = claim;
      mirror.hasMoved = true;
      mirror.acknowledge(replay.length);
      // What a snapshot has brought back must not take the place of the whole replay.
      if (!claim.isInDoubt || !await copies?.mayHaveResult(match)) owned.keepCopy(mirror);
      // A file of its own, even of a replay that turns out to be damaged: it is the evidence.
      const loaded = () => copies?.writer.append(match, { bytes: replay, isCheckpoint: false });
      await this.#restore(mirror, { ...claim, loaded });
    });
  }

  /** Settles each copy that the registry can speak for. */
  async settleCopies(): Promise<void> {
    const { copies } = this.#parts;
    if (copies) await Promise.all([...copies.left.keys()].map((it) => this.#settle(it, copies)));
  }

  #share(): string[] {
    const { self, others, vacant } = this.#parts.membership, nowMs = this.#clock.now();
    const backoffs = this.#backoffUntilMs, seen = this.#vacantSinceMs;
    for (const [match, untilMs] of backoffs) if (untilMs <= nowMs) backoffs.delete(match);
    this.#vacantSinceMs = new Map(vacant.map((match) => [match, seen.get(match) ?? nowMs]));
    const open = vacant.filter((match) => !backoffs.has(match));
    const share = shareOf(self, others, open.length);
    const isOverdue = (match: string): boolean =>
      nowMs - this.#vacantSinceMs.get(match)! >= OVERDUE_LEASES * this.#leaseMs;
    return open.filter((match, i) => i < share || isOverdue(match));
  }

  async #settle(match: string, copies: LocalCopies): Promise<void> {
    const { client, membership } = this.#parts, copy = copies.left.get(match)!;
    const known = await client.ask((registry, me) => registry.standingOf(me, match));
    if (!known || copies.left.get(match) !== copy) return;
    const isLast = known.fence === copy.fence && !known.isInDoubt;
    if (isLast && known.hasResult && this.#awaitsHeir) return;
    if (known.fence > copy.fence) await this.#arrive(match, () => copies.setAside(match));
    else if (known.isRetired) await this.#arrive(match, () => copies.keep(match));
    else if (
      !membership.isDraining && (isLast ? copy.hasEnded : membership.hasBeenInTouch(HEARING_LEASES))
    ) {
      await this.#arrive(match, () => this.#revive(match, copies, isLast));
    }
  }

  /** A finished match that is revived only reports. Another server would go on to its rematch. */
  get #awaitsHeir(): boolean {
    const { host, membership } = this.#parts;
    return !!host.hasRematches && !membership.hasBeenInTouch(TAKEOVER_LEASES) &&
      membership.others.some((it) => canOpen(it, host.game));
  }

  /** Gives the registry a match from this disk, if no other server can have played it on. */
  async #revive(match: string, copies: LocalCopies, isLast: boolean): Promise<void> {
    const { client, owned, company } = this.#parts, { fence } = copies.left.get(match)!;
    const saved = await copies.read(match);
    if (!saved) return;
    if (isLast && !saved.hasEnded) return void copies.left.set(match, { fence, hasEnded: false });
    const isSealed = await copies.isSealed(match), { found } = copies.census;
    const isUntouched = found?.fences[match] === fence && company.vouchesFor(found);
    // Only a server that is alone waits for its disk, and so has reported nothing that this lacks.
    const isSound = saved.hasEnded
      ? isLast || isSealed || isUntouched
      : isUntouched && found.isAlone && !isSealed;
    if (!isSound) return await copies.giveUp(saved);
    await copies.trim(saved);
    const { recording, label: { room }, whole: replay } = saved;
    const ownership = { match, room, fence, needs: gameKey(recording.match.game) };
    if (!await client.ask((registry, me) => registry.revive(me, ownership))) return;
    const mirror = owned.own(ownership);
    mirror.hasMoved = mirror.isRevived = true;
    owned.keepCopy(mirror, replay.length);
    if (saved.hasEnded) {
      mirror.end = "stored";
      return await this.#restore(mirror, { replay, claims: 1, isInDoubt: true });
    }
    // It is left vacant, to be claimed under a new fence as any other is.
    mirror.resume({ ...saved, length: replay.length });
    await owned.suspend(match, false);
  }

  async #restore(mirror: Mirror, { replay, claims, isInDoubt, loaded }: Arrival): Promise<void> {
    const { matches, exchange } = this.#parts, { match: id, room, fence } = mirror;
    const load = async (): Promise<SavedReplay> => {
      try {
        const saved = new SavedReplay(id, replay);
        await exchange?.exchange(saved.recording.builds.map(({ hash }) => hash));
        mirror.resume({ ...saved, length: replay.length });
        return saved;
      } finally {
        loaded?.();
      }
    };
    const claim = { room, fence, claims, isInDoubt };
    if (await matches.restore({ id, name: id, claim, load })) return;
    this.#backoffUntilMs.set(id, this.#clock.now() + BACKOFF_LEASES * this.#leaseMs);
  }

  /** Does `work` unless the match is here or on its way. */
  async #arrive(match: string, work: () => Promise<unknown>): Promise<void> {
    const { owned, transfers } = this.#parts;
    if (!owned.mirrors.has(match) && !transfers.has(match)) await transfers.during(match, work());
  }
}
