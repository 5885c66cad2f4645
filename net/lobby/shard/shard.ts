import { Match } from "../../../engine/game/match.ts";
import type { Rules } from "../../../engine/game/rules.ts";
import type { CloseReason } from "../../protocol/close.ts";
import { sessionOf } from "../../protocol/encryption.ts";
import { Recorder } from "../../record/recorder.ts";
import { resumeRecorder } from "../../record/resume.ts";
import { RoomCounters } from "../../room/counters.ts";
import type { Arrival, Refusal } from "../../room/room.ts";
import type { SavedMatch } from "../store.ts";
import { randomKey, type System } from "../system.ts";
import { HostedRoom, type MatchEpoch, type RoomSurroundings } from "./hosted_room.ts";
import { isHouseBot } from "./house_bots.ts";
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
import { Phases } from "./phases.ts";
import { Ticker } from "./ticker.ts";

/** A stopping shard answers its clients for this long, in case their first Close was lost. */
const GOODBYE_MS = 200;

/** What a shard is made from. */
export interface ShardSetup {
  readonly game: Rules;
  readonly config: ShardConfig;
  readonly listener: ShardListener;
  readonly system: System;
}

/** The rooms of one thread. A subclass gives them a network: sockets, or the simulator's links. */
export abstract class Shard implements ShardCalls {
  /** What the rooms that open from here on play. */
  protected game: Rules;
  protected readonly counters: RoomCounters = new RoomCounters();
  readonly #config: ShardConfig;
  readonly #system: System;
  readonly #around: RoomSurroundings;
  readonly #rooms = new Map<string, HostedRoom>();
  readonly #sessions = new Map<number, HostedRoom>();
  readonly #ticker: Ticker;
  readonly #phases: Phases;
  readonly #tickCounts: number[] = Array(TICK_BUCKETS_MS.length + 1).fill(0);
  #tickSumMs = 0;

  constructor({ game, config, listener, system }: ShardSetup) {
    this.game = game;
    this.#config = config;
    this.#system = system;
    this.#ticker = new Ticker(system.clock);
    this.#phases = new Phases(1000 / config.tickRate);
    const sessionEnded = (session: number): void => {
      this.#sessions.delete(session);
      this.detach(session);
      listener.sessionEnded();
    };
    this.#around = {
      system,
      options: config.room,
      counters: this.counters,
      listener,
      sessionEnded,
    };
  }

  /** Makes ready for a new session's datagrams, and gives the UDP port that it should send to. */
  protected abstract attach(session: number): number;

  /** Undoes {@linkcode attach}. */
  protected abstract detach(session: number): void;

  open({ label, epoch, settings, bots }: Opening): void {
    const system = this.#system, { tickRate, records } = this.#config;
    const config = { seed: system.random.bits(), tickRate, settings };
    const world = new Match(this.game, config).createWorld();
    const heading = { ...label, epoch, startedAt: system.isoTime() };
    const recorder = records ? Recorder.begin(world, heading) : undefined;
    this.#run({ label, epoch, isRestored: false, world, recorder, bots });
  }

  restore({ label, epoch, bytes }: SavedMatch): Restored {
    const recorder = resumeRecorder(this.game, bytes), { world } = recorder;
    const players = Array.from(world.players, ({ seat, id }) => ({ seat, id }));
    const bots = players.filter(({ id }) => isHouseBot(id)).map(({ seat }) => seat);
    this.#run({ label, epoch, isRestored: true, world, recorder, bots });
    const people = players.filter(({ id }) => !isHouseBot(id));
    return { tick: world.tick, settings: world.settings, bots, people };
  }

  admit(match: string, arrival: Arrival): Admitted | Refusal {
    const hosted = this.#rooms.get(match), system = this.#system;
    if (!hosted) return "closed";
    const session = this.#newSessionId();
    const credentials = { session, clientKey: randomKey(system), serverKey: randomKey(system) };
    const ticket = hosted.admit(arrival, credentials, system.clock.now());
    if (typeof ticket === "string") return ticket;
    this.#sessions.set(session, hosted);
    return { ticket, udpPort: this.attach(session) };
  }

  unseat(match: string, seat: number, reason: "left" | "removed", detail: string): void {
    this.#rooms.get(match)?.room.unseat(seat, reason, detail);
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
    const rosters = this.openRooms().map(({ room }) => room.roster);
    return {
      counters: this.counters,
      tickCounts: this.#tickCounts,
      tickSumMs: this.#tickSumMs,
      rooms: rosters.length,
      players: rosters.reduce((sum, { seats }) => sum + seats.filter(Boolean).length, 0),
      spectators: rosters.reduce((sum, { spectators }) => sum + spectators, 0),
      overdueMs: this.#ticker.overdueMs(this.#system.clock.now()),
    };
  }

  /** Closes every room. */
  async stop(reason: CloseReason, detail: string): Promise<void> {
    for (const { room } of this.#rooms.values()) room.close(reason, detail);
    if (this.#sessions.size > 0) await this.#system.clock.sleep(GOODBYE_MS);
    this.#ticker.clear();
  }

  #run(match: MatchEpoch): void {
    const { counters } = this, { clock } = this.#system, { id } = match.label;
    const phase = this.#phases.take(clock.now());
    const hosted = new HostedRoom(match, this.#around, phase.startMs), { room } = hosted;
    const timed = {
      wakeAtMs: room.wakeAtMs,
      update: (nowMs: number): void => {
        const ticksBefore = counters.ticks;
        hosted.update(nowMs);
        timed.wakeAtMs = room.wakeAtMs;
        this.#countTicks(counters.ticks - ticksBefore, clock.now() - nowMs);
        if (!room.ended) return;
        phase.release();
        this.#ticker.delete(timed);
        // The match may be back here already, in a new epoch.
        if (this.#rooms.get(id) === hosted) this.#rooms.delete(id);
      },
    };
    this.#rooms.set(id, hosted);
    this.#ticker.add(timed);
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
