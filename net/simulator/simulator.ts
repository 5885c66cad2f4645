import type { Game, Schema, World } from "../../engine/game/contract.ts";
import { MAX_ID_BYTES, type PlayerIdentity, storedIdentity } from "../../engine/game/frame.ts";
import { Match } from "../../engine/game/match.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { Random } from "../../engine/math/random.ts";
import { attachBot } from "../client/bot.ts";
import { Client } from "../client/client.ts";
import type { ClientOptions } from "../client/options.ts";
import type { Seated } from "../client/seated.ts";
import { type RunSummary, summarize } from "../client/stats.ts";
import { SeatMap } from "../lobby/seat_map.ts";
import { type CipherFactory, KEY_BYTES } from "../protocol/cipher.ts";
import type { Ticket } from "../protocol/ticket.ts";
import { MemoryRecorder } from "../record/memory_recorder.ts";
import type { Path } from "../room/address_check.ts";
import { WholeWorld } from "../room/room_world.ts";
import { Room } from "../room/room.ts";
import { RoomCounters } from "../room/counters.ts";
import type { Lapse, RoomListener } from "../room/listener.ts";
import type { RoomOptions } from "../room/room_options.ts";
import { type Joining, Peer, SOCKET_QUEUE } from "./peer.ts";
import { conditionsOf, type Network } from "./profiles.ts";
import type { JoinOptions, SimulatedMatch, SimulateOptions } from "./simulated_match.ts";

const JOIN_OPTIONS = ["network", "client", "bot", "spectate", "id", "name", "data"] as const;

/** What the project's own tests and benchmarks can set besides. */
export interface SimulatorOptions extends SimulateOptions {
  readonly room?: Partial<RoomOptions>;
  readonly listener?: RoomListener;
  readonly cipher?: CipherFactory;
  /** Whether to keep a replay. It does not follow a restart of the server. */
  readonly record?: boolean;
}

/**
 * A room and its clients, the very ones that ship, joined by seeded links in virtual time. It keeps
 * the room's `SeatMap` itself, since a `Lobby` is asynchronous and `run` is not.
 */
export class Simulator<T extends Schema = Schema> implements SimulatedMatch<T> {
  nowMs = 0;
  room!: Room;
  /** The room's world, with the means to copy it. */
  simulation!: Simulation;
  result: unknown;
  readonly peers: Peer<T>[] = [];
  readonly counters: RoomCounters = new RoomCounters();
  /** The server's process does not run before this time. */
  serverPausedUntilMs = -Infinity;
  readonly #game: Game<T>;
  readonly #options: SimulatorOptions;
  readonly #random: Random;
  readonly #socket: [Uint8Array, Path][] = [];
  readonly #recorder: MemoryRecorder | undefined;
  #seats!: SeatMap;
  #fault: { readonly error: unknown } | undefined;

  constructor(game: Game<T>, options: SimulatorOptions = {}) {
    const { seed = 1, tickRate, settings, players = Math.min(2, game.maxPlayers) } = options;
    if (!Number.isInteger(players) || players < 0 || players > game.maxPlayers) {
      throw new RangeError(`${game.name} seats up to ${game.maxPlayers} players, not ${players}.`);
    }
    this.#game = game;
    this.#options = options;
    this.#random = new Random(seed);
    const world = new Match(game, { seed, tickRate, settings }).createWorld();
    this.#recorder = options.record ? new MemoryRecorder(world, "simulated") : undefined;
    this.#open(world, 1);
    for (let i = 0; i < players; i++) this.join();
  }

  get world(): World<T> {
    return this.simulation as World as World<T>;
  }

  get clients(): Client<T>[] {
    return this.peers.map((peer) => peer.client);
  }

  join(options: JoinOptions = {}): Client<T> {
    rulesOf(this.#game).checkOptions(options, "join", JOIN_OPTIONS);
    const { network = "lan", bots = true } = this.#options, index = this.peers.length;
    const { id = `player-${index}`, name = `Player ${index + 1}`, data = "" } = options;
    const player = options.spectate ? undefined : checkedIdentity({ id, name, data });
    const client = this.#createClient(options.client);
    const peer = new Peer(this, client, player, options.network ?? network, this.#random.bits());
    if (options.bot ?? bots) peer.drive = attachBot(client as Seated, this.#random.bits());
    this.peers.push(peer);
    return client;
  }

  /** Kills a client's process and starts another, which has only the session file. */
  restartClient(index: number): void {
    const peer = this.#peer(index), hadBot = peer.drive !== undefined;
    peer.restart(this.#createClient(peer.client.options));
    if (hadBot) peer.drive = attachBot(peer.client as Seated, this.#random.bits());
  }

  /** Kills the server's process and starts another from `world`, in a new epoch. */
  restartServer(world: Simulation): void {
    this.#open(world, this.room.epoch + 1);
  }

  cut(index: number, { seconds }: { seconds: number }): void {
    const { up, down } = this.#peer(index);
    up.cutUntilMs = down.cutUntilMs = this.nowMs + seconds * 1000;
  }

  pause(index: number, { seconds }: { seconds: number }): void {
    this.#peer(index).pausedUntilMs = this.nowMs + seconds * 1000;
  }

  setNetwork(index: number, network: Network): void {
    const { up, down } = this.#peer(index);
    up.conditions = down.conditions = conditionsOf(network);
  }

  run(options: { seconds: number; until?: () => boolean }): boolean {
    rulesOf(this.#game).checkOptions(options, "run", ["seconds", "until"]);
    const { seconds, until } = options;
    const endMs = this.nowMs + seconds * 1000, { peers } = this;
    while (!until?.()) {
      let nextMs = Math.max(this.room.wakeAtMs, this.serverPausedUntilMs);
      for (const peer of peers) nextMs = Math.min(nextMs, peer.nextMs, peer.up.nextArrivalMs);
      this.nowMs = Math.min(Math.max(nextMs, this.nowMs), endMs);
      if (nextMs > endMs) return false;
      this.#runServer();
      for (const peer of peers) if (peer.nextMs <= this.nowMs) peer.run();
      if (this.#fault) throw this.#fault.error;
    }
    return true;
  }

  startMeasuring(): void {
    for (const peer of this.peers) peer.warm = { ...peer.client.totals };
  }

  report(): RunSummary {
    const players = this.peers.filter((peer) => peer.player);
    return summarize(players.map(({ client, warm }) => ({ totals: client.totals, warm })));
  }

  replay(): Uint8Array {
    return this.#recorder!.replay();
  }

  /** Answers a peer's join at once, unless the server is paused or refuses. */
  requestTicket({ player, ticket }: Joining, reply: (ticket: Ticket) => void): void {
    if (this.nowMs < this.serverPausedUntilMs) return;
    const key = (): Uint8Array => new Uint8Array(KEY_BYTES).map(() => this.#random.bits());
    const credentials = { session: this.#random.bits() >>> 0, clientKey: key(), serverKey: key() };
    const grant = player && this.#seats.give(player);
    if (player && !grant) return;
    const answer = this.room.admit({ grant, returning: !!ticket }, credentials, this.nowMs);
    if (typeof answer !== "string") reply(answer);
    else if (grant) this.#lapsed(grant);
  }

  /** Takes a player's seat, as an operator's hook can. */
  unseat(player: string, reason: "left" | "removed", detail: string): void {
    const seat = this.#seats.takeBack(player);
    if (seat !== undefined) this.room.unseat(seat, reason, detail);
  }

  #lapsed(lapse: Lapse): void {
    const player = this.#seats.holderOf(lapse);
    if (player !== undefined) this.unseat(player, "left", "The seat was given up.");
  }

  #runServer(): void {
    const { nowMs, room } = this, socket = this.#socket;
    for (const { up, path } of this.peers) {
      for (let datagram; (datagram = up.take(nowMs));) {
        if (socket.length < SOCKET_QUEUE) socket.push([datagram, path]);
      }
    }
    if (nowMs < this.serverPausedUntilMs) return;
    while (socket.length > 0) room.receive(...socket.shift()!, nowMs);
    if (room.wakeAtMs <= nowMs) room.update(nowMs);
  }

  #open(world: Simulation, epoch: number): void {
    const { room, cipher, listener = {} } = this.#options, recorder = this.#recorder;
    const people = Array.from(world.players, ({ seat, id }) => ({ seat, id }));
    this.simulation = world;
    this.#seats = new SeatMap(this.#game.maxPlayers, { bots: [], people });
    this.room = new Room({
      id: "simulated",
      world: new WholeWorld(world),
      epoch,
      tokens: new Random(this.#random.bits()),
      options: { ...room, cipher },
      counters: this.counters,
      listener: {
        ...listener,
        lapsed: (lapse) => this.#lapsed(lapse),
        sealed: (tick, frame) => {
          recorder?.sealed(tick, frame);
          listener.sealed?.(tick, frame);
        },
        stepped: (hash) => {
          recorder?.stepped(hash);
          listener.stepped?.(hash);
        },
        finished: () => {
          this.result = world.result();
          recorder?.finished();
          listener.finished?.();
        },
        faulted: (error, tick) => {
          recorder?.faulted(error, tick);
          this.#faulted(error, tick);
        },
      },
    }, this.nowMs);
  }

  #createClient(options?: Partial<ClientOptions>): Client<T> {
    const { client: shared, cipher } = this.#options;
    const client = new Client(this.#game, { ...shared, ...options }, cipher);
    client.on("fault", ({ error, tick }) => this.#faulted(error, tick));
    return client;
  }

  /** A game that throws, on the server or on a guess, should fail its author's test. */
  #faulted(error: unknown, tick: number): void {
    const { listener } = this.#options;
    if (listener?.faulted) listener.faulted(error, tick);
    else this.#fault = { error };
  }

  #peer(index: number): Peer<T> {
    if (this.peers[index]) return this.peers[index];
    throw new RangeError(`There is no client ${index}: ${this.peers.length} have joined.`);
  }
}

/** Two ids that a world held alike would be one player there, so an id is never cut. */
function checkedIdentity(player: PlayerIdentity): PlayerIdentity {
  const stored = storedIdentity(player);
  if (stored.id === player.id && player.id !== "") return stored;
  throw new RangeError(
    `A player's id is text of 1 to ${MAX_ID_BYTES} bytes, not ${JSON.stringify(player.id)}.`,
  );
}
