import type { Rules } from "../../../engine/game/rules.ts";
import type { CloseReason } from "../../protocol/close.ts";
import { sessionOf } from "../../protocol/encryption.ts";
import type { Slices } from "../../protocol/slices.ts";
import { RoomCounters } from "../../room/counters.ts";
import type { Arrival, Refusal } from "../../room/room.ts";
import type { UnseatReason } from "../../room/roster.ts";
import type { SavedMatch } from "../store.ts";
import { randomKey, type Thread } from "../system.ts";
import { Capacity } from "./capacity.ts";
import { firstEpoch, laterEpoch, type MatchEpoch, type Workshop } from "./epochs.ts";
import { HostedRoom, type RoomSurroundings } from "./hosted_room.ts";
import { isHouseBot } from "./house_bots.ts";
import { LoadMeter } from "./load_meter.ts";
import {
  type Admitted,
  type Opening,
  type Restored,
  type RoomSummary,
  type ShardCalls,
  type ShardConfig,
  type ShardListener,
  type ShardReport,
  TICK_BUCKETS_MS,
} from "./messages.ts";
import { Openings } from "./openings.ts";
import { Phases } from "./phases.ts";
import { kindOf } from "./room_cost.ts";
import { Shedding } from "./shedding.ts";
import { Ticker } from "./ticker.ts";
import { causeOf, TimeLimit } from "./time_limit.ts";
import { Turns } from "./turns.ts";

/** A stopping shard answers its clients for this long, in case their first Close was lost. */
const GOODBYE_MS = 200;
/** Until then a room's code may be uncompiled, and its cost would spread rooms out for good. */
const WARM_MS = 3000;

/** What a shard is made from. */
export interface ShardSetup {
  readonly game: Rules;
  readonly config: ShardConfig;
  readonly listener: ShardListener;
  readonly system: Thread;
}

/** The rooms of one thread. A subclass gives them a network: sockets, or the simulator's links. */
export abstract class Shard implements ShardCalls {
  /** What the rooms that open from here on play. */
  protected game: Rules;
  /** And at what rate. Only an edit under `dev` changes it, so the pacing keeps the first one. */
  protected tickRate: number;
  protected readonly counters: RoomCounters = new RoomCounters();
  readonly #config: ShardConfig;
  readonly #system: Thread;
  readonly #around: RoomSurroundings;
  readonly #rooms = new Map<string, HostedRoom>();
  readonly #sessions = new Map<number, HostedRoom>();
  readonly #udpPorts = new Map<number, number>();
  readonly #ticker: Ticker<HostedRoom>;
  readonly #phases: Phases<HostedRoom>;
  readonly #limit: TimeLimit;
  readonly #meter: LoadMeter;
  readonly #capacity: Capacity;
  readonly #openings: Openings;
  readonly #tickCounts: number[] = Array(TICK_BUCKETS_MS.length + 1).fill(0);
  #tickSumMs = 0;
  #isStopped = false;

  constructor({ game, config, listener, system }: ShardSetup) {
    this.game = game;
    this.tickRate = config.tickRate;
    this.#config = config;
    this.#system = system;
    const { clock } = system, { counters } = this, tickMs = 1000 / config.tickRate;
    const openRooms = (): HostedRoom[] => this.openRooms();
    const limit = this.#limit = new TimeLimit(system, config.maxStepMs);
    const turns = new Turns(clock, limit);
    const shedding = new Shedding(tickMs, () => this.#meter.overheadFor(this.#activeSessions()));
    this.#phases = new Phases<HostedRoom>(
      tickMs,
      ({ cost }) => cost.ticks * tickMs < WARM_MS ? 0 : cost.typicalMs,
    );
    this.#ticker = new Ticker(clock, (due, nowMs) => {
      turns.take(due, nowMs);
      this.#meter.update(clock.now());
      shedding.update(openRooms, clock.now());
    });
    this.#meter = new LoadMeter(tickMs, () => ({
      ...{ ticks: counters.ticks, lateTicks: counters.lateTicks, sessions: this.#activeSessions() },
      cpuMs: system.cpuMs(),
      gameMs: turns.gameMs + this.#openings.spentMs,
    }));
    this.#capacity = new Capacity(config, this.#meter);
    this.#openings = new Openings(clock, {
      judgeRoom: (kind) =>
        this.#isStopped ? "full" : this.#capacity.judgeRoom(openRooms(), clock.now(), kind),
      hasPlayers: () => this.#activeSessions() > 0,
    });
    this.#around = {
      ...{ system, counters, listener, options: config.room },
      sessionEnded: (session) => {
        this.#sessions.delete(session);
        this.#udpPorts.delete(session);
        this.detach(session);
        listener.sessionEnded();
      },
      served: (ticks, spentMs) => this.#countTicks(ticks, spentMs),
      ended: (hosted) => this.#drop(hosted),
    };
  }

  /** Makes ready for a new session's datagrams, and gives the UDP port that it should send to. */
  protected abstract attach(session: number): number;

  /** Undoes {@linkcode attach}. */
  protected abstract detach(session: number): void;

  open(opening: Opening): Promise<boolean> {
    const workshop = this.#workshop;
    return this.#openings.open(
      kindOf(opening.settings),
      () => this.#run(firstEpoch(opening, workshop)),
    ).catch((error) => {
      this.counters.faults[causeOf(error)]++;
      throw error;
    });
  }

  restore(saved: SavedMatch): Promise<Restored> {
    return this.#openings.run(this.#restore(saved, this.#workshop));
  }

  admit(match: string, arrival: Arrival): Admitted | Refusal | "busy" {
    const hosted = this.#rooms.get(match), system = this.#system;
    if (!hosted) return "closed";
    const isNewcomer = !arrival.returning &&
      !hosted.room.roster.personAt(arrival.grants?.[0]?.index ?? -1);
    if (isNewcomer && this.#capacity.isSaturated(this.openRooms(), system.clock.now())) {
      return "busy";
    }
    const session = this.#newSessionId();
    const credentials = { session, clientKey: randomKey(system), serverKey: randomKey(system) };
    const ticket = hosted.admit(arrival, credentials, system.clock.now());
    if (typeof ticket === "string") return ticket;
    // The lobby has counted a new session, and the client keeps its old one.
    if (ticket.session !== session) this.#around.listener.sessionEnded();
    this.#sessions.set(ticket.session, hosted);
    const udpPort = this.#udpPorts.get(ticket.session) ?? this.attach(session);
    this.#udpPorts.set(ticket.session, udpPort);
    return { ticket, udpPort };
  }

  unseat(match: string, seat: number, reason: UnseatReason, detail: string): void {
    this.#rooms.get(match)?.room.unseat(seat, reason, detail);
  }

  release(match: string, serial: number): void {
    this.#rooms.get(match)?.room.venue.release(serial);
  }

  setBots(match: string, seats: readonly number[]): void {
    this.#rooms.get(match)?.setBots(seats, this.#limit);
  }

  keepOpen(match: string, forMs: number): void {
    this.#rooms.get(match)?.room.venue.keepOpen(forMs);
  }

  forgoRematch(match: string): void {
    this.#rooms.get(match)?.room.venue.forgoRematch();
  }

  close(match: string, reason: CloseReason, detail: string): void {
    this.#rooms.get(match)?.room.close(reason, detail);
  }

  /** The room that a datagram is for. One that is for none is counted as dropped. */
  roomFor(datagram: Uint8Array): HostedRoom | undefined {
    const session = sessionOf(datagram), hosted = this.#sessions.get(session ?? -1);
    if (!hosted) this.counters.drops[session === undefined ? "size" : "session"]++;
    return hosted;
  }

  /** The rooms that are making ticks. */
  openRooms(): HostedRoom[] {
    return [...this.#rooms.values()].filter(({ room }) => !room.closedFor);
  }

  summaries(): RoomSummary[] {
    return this.openRooms().map((hosted) => hosted.summary(this.#config.index));
  }

  report(): ShardReport {
    const rooms = this.openRooms(), nowMs = this.#system.clock.now();
    const rosters = rooms.map(({ room }) => room.roster);
    this.#meter.update(nowMs);
    return {
      counters: this.counters,
      tickCounts: this.#tickCounts,
      tickSumMs: this.#tickSumMs,
      rooms: rosters.length,
      players: rosters.reduce((sum, { seats }) => sum + seats.filter(Boolean).length, 0),
      spectators: rosters.reduce((sum, { spectators }) => sum + spectators, 0),
      overdueMs: this.#ticker.overdueMs(nowMs),
      load: this.#meter.load,
      isOverloaded: this.#openings.isSpent || this.#capacity.judgeRoom(rooms, nowMs) === "full",
    };
  }

  /** Closes every room. */
  async stop(reason: CloseReason, detail: string): Promise<void> {
    this.#isStopped = true;
    for (const { room } of this.#rooms.values()) room.close(reason, detail);
    if (this.#sessions.size > 0) await this.#system.clock.sleep(GOODBYE_MS);
    this.#ticker.clear();
  }

  get #workshop(): Workshop {
    const config = { ...this.#config, tickRate: this.tickRate };
    return { game: this.game, config, system: this.#system, limit: this.#limit };
  }

  *#restore(saved: SavedMatch, workshop: Workshop): Slices<Restored> {
    const match = yield* laterEpoch(saved, workshop), { tick, settings, players } = match.world;
    if (this.#isStopped) throw new Error("The server is stopping.");
    const { venue: { isLocked }, world: { isFinished } } = this.#run(match).room;
    const people = Array.from(players, ({ seat, id }) => ({ seat, id }))
      .filter(({ id }) => !isHouseBot(id));
    const bots = match.bots.map(({ seat }) => seat);
    return { tick, settings, bots, people, isLocked, isFinished };
  }

  #run(match: MatchEpoch): HostedRoom {
    const nowMs = this.#system.clock.now();
    const hosted = this.#phases.place(nowMs, (atMs) => new HostedRoom(match, this.#around, atMs));
    this.#rooms.set(match.label.id, hosted);
    this.#ticker.add(hosted);
    return hosted;
  }

  #drop(hosted: HostedRoom): void {
    this.#phases.release(hosted);
    this.#ticker.delete(hosted);
    // The match may be back here already, in a new epoch.
    if (this.#rooms.get(hosted.label.id) === hosted) this.#rooms.delete(hosted.label.id);
  }

  #activeSessions(): number {
    const nowMs = this.#system.clock.now();
    return this.openRooms().reduce((sum, { room }) => sum + room.activeSessions(nowMs), 0);
  }

  #countTicks(ticks: number, spentMs: number): void {
    if (ticks === 0) return;
    let bucket = 0;
    while (bucket < TICK_BUCKETS_MS.length && spentMs > ticks * TICK_BUCKETS_MS[bucket]) bucket++;
    this.#tickCounts[bucket] += ticks;
    this.#tickSumMs += spentMs;
  }

  /** An unused id that names this shard. It is under 2^30, where V8 needs no box for a map's key. */
  #newSessionId(): number {
    const { index, count } = this.#config;
    for (;;) {
      const id = (this.#system.random.bits() >>> 0) % Math.floor(2 ** 30 / count) * count + index;
      if (!this.#sessions.has(id)) return id;
    }
  }
}
