import { Match } from "../../../engine/game/match.ts";
import type { Rules } from "../../../engine/game/rules.ts";
import type { CloseReason } from "../../protocol/close.ts";
import { sessionOf } from "../../protocol/encryption.ts";
import { HOUSE_BOT_PREFIX } from "../../lobby/admission.ts";
import type { Entry, Refusal } from "../../room/room.ts";
import { RoomCounters } from "../../room/room_options.ts";
import { Recorder } from "../../record/recorder.ts";
import type { SavedMatch } from "../../lobby/store.ts";
import { randomKey, SecureRandom } from "./entropy.ts";
import { HostedRoom, type Life, type RoomSurroundings } from "./hosted_room.ts";
import { LoadMeter } from "./load_meter.ts";
import {
  type Admitted,
  type Opening,
  type Restored,
  type RoomSummary,
  type ShardConfig,
  type ShardListener,
  type ShardReport,
  TICK_BUCKETS_MS,
} from "./shard_types.ts";
import { SocketPool } from "./socket_pool.ts";
import { Phases, Ticker } from "./ticker.ts";
import { UdpPath, type UdpSocket } from "./udp.ts";

/** A stopping shard answers its clients for this long, in case their first Close was lost. */
const GOODBYE_MS = 200;
/** The first datagrams from an address may need a challenge for an answer, so they do not wait. */
const HANDSHAKE_DATAGRAMS = 64;

/** Where a session's datagrams go. */
interface Destination {
  readonly hosted: HostedRoom;
  /** The socket that it was told to use. */
  readonly socket: UdpSocket;
  /** The way that its last datagram came. It is kept only to save making it again. */
  path: UdpPath | undefined;
}

/** The rooms and the UDP sockets of one thread. Its public methods are the main thread's to call. */
export class Shard {
  readonly #game: Rules;
  readonly #config: ShardConfig;
  readonly #around: RoomSurroundings;
  readonly #rooms = new Map<string, HostedRoom>();
  readonly #sessions = new Map<number, Destination>();
  readonly #random = new SecureRandom();
  readonly #ticker = new Ticker();
  readonly #phases: Phases;
  readonly #meter: LoadMeter;
  readonly #tickCounts: number[] = Array(TICK_BUCKETS_MS.length + 1).fill(0);
  #tickSumMs = 0;
  #sockets: SocketPool | undefined;

  constructor(game: Rules, config: ShardConfig, listener: ShardListener) {
    this.#game = game;
    this.#config = config;
    this.#phases = new Phases(1000 / config.tickRate);
    this.#meter = new LoadMeter(config);
    const sessionEnded = (session: number): void => {
      const destination = this.#sessions.get(session);
      if (!destination) return;
      destination.socket.sessions--;
      this.#sessions.delete(session);
      listener.sessionEnded();
    };
    this.#around = { options: config.room, counters: new RoomCounters(), listener, sessionEnded };
  }

  /** Opens the first of `ports` now, and the others when they are needed. */
  listen(hostname: string, ports: readonly number[]): void {
    this.#sockets?.close();
    this.#sockets = undefined;
    this.#sockets = new SocketPool({ hostname, ports }, this.#receive, this.#around.listener.log);
  }

  /** Throws what the game's `level` or `setup` throws. */
  open({ label, epoch, settings, bots }: Opening): void {
    const config = { seed: this.#random.bits(), tickRate: this.#config.tickRate, settings };
    const world = new Match(this.#game, config).createWorld();
    const recorder = this.#config.records
      ? Recorder.begin(world, { ...label, epoch, startedAt: new Date().toISOString() })
      : undefined;
    this.#run({ label, epoch, world, recorder, bots });
  }

  restore(saved: SavedMatch): Restored {
    const recorder = Recorder.resume(this.#game, saved.bytes), { world } = recorder;
    const bots = [...world.players].filter(({ id }) => id.startsWith(HOUSE_BOT_PREFIX)).length;
    const { people } = this.#run({ label: saved.label, epoch: saved.epoch, world, recorder, bots });
    return { tick: world.tick, settings: world.settings, bots, players: people };
  }

  admit(match: string, entry: Omit<Entry, "credentials">): Admitted | Refusal {
    const hosted = this.#rooms.get(match);
    if (!hosted) return "closed";
    const session = this.#newSessionId(hosted);
    const credentials = { session, clientKey: randomKey(), serverKey: randomKey() };
    const ticket = hosted.room.admit({ ...entry, credentials }, performance.now());
    if (typeof ticket === "string") return ticket;
    if (entry.player) hosted.seated(entry.player.id);
    const socket = this.#sockets!.choose();
    socket.sessions++;
    this.#sessions.set(session, { hosted, socket, path: undefined });
    return { ticket, udpPort: socket.port };
  }

  remove(match: string, player: string, detail: string): void {
    const room = this.#rooms.get(match)?.room, seat = room?.roster.seatOf(player);
    if (seat) room!.remove(seat.index, detail);
  }

  close(match: string, reason: CloseReason, detail: string): void {
    this.#rooms.get(match)?.room.close(reason, detail);
  }

  /** Takes a datagram that came to the main thread by WebSocket or WebTransport. */
  tunnel(tunnel: number, datagram: Uint8Array): void {
    const destination = this.#destinationOf(datagram), { listener } = this.#around;
    if (!destination) return;
    // A view would take its whole buffer with it to another thread.
    const send = (reply: Uint8Array): void => listener.tunnelled(tunnel, reply.slice());
    destination.hosted.receive(datagram, { address: `tunnel ${tunnel}`, send }, true);
  }

  summaries(): RoomSummary[] {
    return this.#openRooms().map((hosted) => hosted.summary(this.#config.index));
  }

  report(): ShardReport {
    const { counters } = this.#around, nowMs = performance.now();
    const rooms = this.#openRooms().map(({ room }) => room);
    this.#meter.update(counters, nowMs);
    return {
      counters,
      tickCounts: this.#tickCounts,
      tickSumMs: this.#tickSumMs,
      socketErrors: this.#sockets?.errors ?? 0,
      rooms: rooms.length,
      players: rooms.reduce((sum, { roster }) => sum + roster.seats.length - roster.freeSeats, 0),
      spectators: rooms.reduce((sum, { roster }) => sum + roster.spectators, 0),
      load: this.#meter.load,
      isOverloaded: this.#meter.isOverloaded(rooms.length),
      overdueMs: this.#ticker.overdueMs(nowMs),
    };
  }

  /** Closes every room and socket. */
  async stop(reason: CloseReason, detail: string): Promise<void> {
    for (const { room } of this.#rooms.values()) room.close(reason, detail);
    if (this.#sessions.size > 0) await new Promise((go) => setTimeout(go, GOODBYE_MS));
    this.#ticker.clear();
    this.#sockets?.close();
    this.#sockets = undefined;
  }

  readonly #receive = (datagram: Uint8Array, from: Deno.NetAddr, socket: UdpSocket): void => {
    const destination = this.#destinationOf(datagram);
    if (!destination) return;
    if (!destination.path?.leadsTo(socket, from)) destination.path = new UdpPath(socket, from);
    const { hosted, path } = destination;
    hosted.receive(datagram, path, ++path.received <= HANDSHAKE_DATAGRAMS);
  };

  #destinationOf(datagram: Uint8Array): Destination | undefined {
    const session = sessionOf(datagram), destination = this.#sessions.get(session ?? -1);
    if (!destination) this.#around.counters.drops[session === undefined ? "size" : "session"]++;
    return destination;
  }

  #run(life: Life): HostedRoom {
    const { counters } = this.#around, { id } = life.label;
    const phase = this.#phases.take(performance.now());
    const hosted = new HostedRoom(life, this.#around, phase.startMs), { room } = hosted;
    const timed = {
      wakeAtMs: room.wakeAtMs,
      update: (nowMs: number): void => {
        const ticksBefore = counters.ticks;
        hosted.update(nowMs);
        timed.wakeAtMs = room.wakeAtMs;
        this.#countTicks(counters.ticks - ticksBefore, performance.now() - nowMs);
        if (!room.ended) return;
        phase.release();
        this.#ticker.delete(timed);
        // The match may be back here already, in a new life.
        if (this.#rooms.get(id) === hosted) this.#rooms.delete(id);
      },
    };
    this.#rooms.set(id, hosted);
    this.#ticker.add(timed);
    return hosted;
  }

  #countTicks(ticks: number, spentMs: number): void {
    if (ticks === 0) return;
    let bucket = 0;
    while (bucket < TICK_BUCKETS_MS.length && spentMs > ticks * TICK_BUCKETS_MS[bucket]) bucket++;
    this.#tickCounts[bucket] += ticks;
    this.#tickSumMs += spentMs;
  }

  #openRooms(): HostedRoom[] {
    return [...this.#rooms.values()].filter(({ room }) => !room.closedFor);
  }

  /** An unused id that names this shard. It is under 2^30, where V8 needs no box for a map's key. */
  #newSessionId({ room }: HostedRoom): number {
    const { index, count } = this.#config;
    for (;;) {
      const id = (this.#random.bits() >>> 0) % Math.floor(2 ** 30 / count) * count + index;
      if (!this.#sessions.has(id) && !room.roster.sessions.has(id)) return id;
    }
  }
}
