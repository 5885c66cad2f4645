import type { CloseReason } from "../../protocol/close.ts";
import { type JoinRefusal, MAX_FLEET_ADDRESSES, refusal } from "../../protocol/join.ts";
import type { Build } from "../../record/build.ts";
import type { Chunk } from "../../record/recorder.ts";
import { every } from "../clock.ts";
import type { Disk } from "../matches/disk.ts";
import { LifeCycle } from "../matches/life_cycle.ts";
import { Mishaps } from "../matches/mishaps.ts";
import { StoredBuilds } from "../matches/stored_builds.ts";
import { TaskGroup } from "../matches/task_group.ts";
import type {
  JoinTarget,
  MatchLabel,
  MatchResult,
  MatchStore,
  StoreHost,
  StoreReport,
} from "../store.ts";
import { Adoption, type FleetParts } from "./adoption.ts";
import { BuildExchange } from "./build_exchange.ts";
import { Company } from "./company.ts";
import { Epitaphs } from "./epitaphs.ts";
import { drain, releaseFenced } from "./handover.ts";
import { LocalCopies, matchLost } from "./local_copies.ts";
import { Membership } from "./membership.ts";
import { OwnedMatches } from "./owned_matches.ts";
import { gameKey } from "./placement.ts";
import type { Census } from "./registry.ts";
import { CUT_OFF, RegistryClient, type RegistryOptions } from "./registry_client.ts";
import { RollCall } from "./roll_call.ts";
import { Router } from "./router.ts";
import { Transfers } from "./transfers.ts";

/** Longer than for a later connection, since only those are tried again. */
const FIRST_CONNECT_MS = 8000;

/** Where a server of a fleet keeps its matches. */
export interface FleetOptions extends RegistryOptions {
  /** `undefined` for a server that keeps no replays. */
  readonly disk: Disk | undefined;
}

/** Keeps one server's matches in a registry, where the rest of its fleet can find and restore them. */
export class Fleet implements MatchStore {
  readonly #options: FleetOptions;
  readonly #client: RegistryClient;
  readonly #builds: StoredBuilds | undefined;
  readonly #epitaphs: Epitaphs;
  readonly #mishaps = new Mishaps();
  /** These are there once it has started. */
  #parts!: FleetParts;
  #adoption!: Adoption;
  #router!: Router;
  #stopBeating: (() => void) | undefined;
  #upkeep: Promise<void> | undefined;

  constructor(options: FleetOptions) {
    const { disk, clock, log } = this.#options = options;
    this.#client = new RegistryClient({ ...options, log: this.#mishaps.counting(log) });
    this.#epitaphs = new Epitaphs(this.#client, clock);
    this.#builds = disk && new StoredBuilds(disk, clock, log);
  }

  get refusalToOpen(): JoinRefusal | undefined {
    return this.#client.refusal ?? this.#parts?.copies?.writer.health.refusal;
  }

  report(): StoreReport {
    const { copies, matches: { waitingResults } } = this.#parts;
    const disk = copies && { disk: copies.writer.health.isFailing };
    const failing = { ...disk, redis: this.#client.refusal !== undefined };
    return { failing, mishaps: this.#mishaps.counts, waitingResults };
  }

  /** Throws an error of one line if the registry cannot be reached. */
  connect(): Promise<void> {
    return this.#client.connect(FIRST_CONNECT_MS);
  }

  async start(host: StoreHost): Promise<void> {
    const parts = this.#parts = this.#assemble({ ...host, log: this.#mishaps.counting(host.log) });
    this.#adoption = new Adoption(parts, this.#options.clock, this.#options.leaseMs);
    this.#router = new Router(parts, this.#adoption, this.#options.clock);
    parts.copies?.writer.health.start();
    await parts.copies?.scan();
    if (parts.copies) parts.company.lastSeenMs = parts.copies.census.companyMs;
    this.#stopBeating = every(this.#options.clock, parts.membership.beatMs, () => this.#beat());
    await this.#beat();
    await this.#upkeep;
  }

  async create({ id: match, room }: MatchLabel): Promise<number | JoinRefusal> {
    const { host, owned, matches } = this.#parts;
    const fresh = { match, room, fence: 0, needs: gameKey(host.game) };
    const fence = await this.#client.ask((registry, me) => registry.create(me, fresh));
    if (fence) {
      owned.keepCopy(owned.own({ ...fresh, fence }));
      matches.open(match, fence);
      return fence;
    }
    if (fence === undefined) return CUT_OFF;
    return refusal("unavailable", `Another server has just opened ${room}. Try again soon.`);
  }

  append(match: string, chunk: Chunk): void {
    this.#parts.matches.append(match, chunk);
  }

  finish(result: MatchResult): void {
    this.#parts.matches.finish(result);
  }

  close(match: string, reason: CloseReason): void {
    this.#parts.matches.close(match, reason);
  }

  route(target: JoinTarget): Promise<string | JoinRefusal | undefined> {
    return this.#router.route(target);
  }

  recall(match: string): Promise<JoinRefusal | undefined> {
    return this.#epitaphs.recall(match);
  }

  peers(): readonly string[] {
    const { host, membership } = this.#parts, others = membership.others.map((it) => it.publicUrl);
    return [...new Set([host.publicUrl, ...others])].slice(0, MAX_FLEET_ADDRESSES);
  }

  drain(deadline: AbortSignal): Promise<void> {
    return drain(this.#parts, this.#options.clock, deadline);
  }

  setBuild(build: Build | Promise<Build | undefined>): void {
    this.#builds?.setOwn(build);
  }

  async readBuild(hash: string): Promise<Build | undefined> {
    return await this.#builds?.read(hash);
  }

  async stop(): Promise<void> {
    if (this.#parts) await this.#leave(this.#parts);
    this.#builds?.stop();
    this.#client.close();
    this.#options.disk?.close();
  }

  #assemble(host: StoreHost): FleetParts {
    const { disk, clock, leaseMs, log, newId } = this.#options;
    const process = newId(), roll = new RollCall(process, leaseMs);
    const company = new Company({ process, peerUrl: host.peerUrl, leaseMs });
    const client = this.#client, builds = this.#builds;
    const tasks = new TaskGroup(clock, log), transfers = new Transfers(tasks, clock);
    const copies = disk && new LocalCopies(disk, host, clock);
    const exchange = builds && new BuildExchange(client, builds, { clock, log });
    const owned = new OwnedMatches(client, {
      ...{ gameName: host.game.name, clock, transfers, copies, epitaphs: this.#epitaphs },
      areBuildsShared: () => exchange?.areShared(matches.namedBuilds) ?? true,
    });
    const matches: LifeCycle = new LifeCycle(owned, { host, clock, tasks, builds });
    const membership = new Membership(client, host, {
      ...{ clock, leaseMs, roll, company, mirrors: owned.mirrors },
      onCensus: (census) => this.#counted(census),
      isDiskFailing: () => copies?.writer.health.isFailing ?? false,
    });
    return { host, client, membership, roll, company, matches, owned, transfers, copies, exchange };
  }

  /** What follows a beat is not waited for, so that no restore can cost this server its lease. */
  async #beat(): Promise<void> {
    await this.#parts.membership.beat();
    releaseFenced(this.#parts);
    this.#epitaphs.keepUp(this.#parts.roll.era);
    if (!this.#stopBeating) return;
    this.#upkeep ??= this.#keepUp().finally(() => this.#upkeep = undefined);
  }

  #counted({ dropped }: Census): void {
    const { host, owned, copies, company, membership } = this.#parts;
    for (const it of dropped) {
      // What becomes of one that is here is logged when that is settled.
      if (owned.mirrors.has(it.match) || copies?.left.has(it.match)) continue;
      host.log(matchLost(it, "it may have ended, or gone on elsewhere"));
    }
    // One whose end is stored may have been reported ahead of a slow disk. Its seal speaks for it.
    const own = owned.mirrors.values().filter((it) => it.hasCopy && it.end !== "stored")
      .filter((it) => it.standing === "own" && !it.isAbandoned);
    const fences = Object.fromEntries(own.map(({ match, fence }) => [match, fence]));
    // The matches that a stopping server has left are the very ones that the next must know of.
    copies?.census.save(company.census(fences), { keepsLeft: membership.isDraining });
  }

  async #keepUp(): Promise<void> {
    await this.#adoption.adoptShare();
    await this.#adoption.settleCopies();
  }

  async #leave({ membership, matches, owned, copies }: FleetParts): Promise<void> {
    membership.isDraining = true;
    await matches.stop();
    owned.stop();
    await this.#adoption.settleCopies();
    copies?.writer.stop();
    this.#stopBeating?.();
    this.#stopBeating = undefined;
    await membership.beat();
    await this.#client.tell((registry, me) => registry.resign(me));
  }
}
