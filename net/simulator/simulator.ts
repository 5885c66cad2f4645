import type { Game, Schema, World } from "../../engine/game/contract.ts";
import { MAX_ID_BYTES, storedIdentity } from "../../engine/game/frame.ts";
import { Match } from "../../engine/game/match.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { Random } from "../../engine/math/random.ts";
import { secretFrom } from "../../engine/views/secret.ts";
import { attachBot } from "../client/bot.ts";
import { Client, type Granted } from "../client/client.ts";
import { type FeelSummary, FeelTally, type Felt, watchFeel } from "../client/feel.ts";
import type { ClientOptions } from "../client/options.ts";
import type { Errand } from "../client/party.ts";
import type { Seated } from "../client/seated.ts";
import type { PlayerOptions } from "../client/seated_player.ts";
import { type RunSummary, summarize } from "../client/stats.ts";
import type { JoinRefusal, MatchOutcome } from "../protocol/join.ts";
import { cleanName } from "../protocol/names.ts";
import type { Ticket } from "../protocol/ticket.ts";
import type { Path } from "../room/address_check.ts";
import type { RoomCounters } from "../room/counters.ts";
import type { Room } from "../room/room.ts";
import { LoneLobby, type LoneLobbyOptions } from "./lone_lobby.ts";
import {
  type Answer,
  checkStepCost,
  type Entrant,
  type Joining,
  Peer,
  SOCKET_QUEUE,
} from "./peer.ts";
import { conditionsOf, type Network } from "./profiles.ts";
import type { JoinOptions, SimulatedMatch, SimulateOptions } from "./simulated_match.ts";

// deno-fmt-ignore
const JOIN_OPTIONS = [
  "network", "client", "bot", "spectate", "id", "name", "data", "team", "locals", "stepCostMs",
] as const;

/** What the project's own tests and benchmarks can set besides. */
export interface SimulatorOptions extends SimulateOptions, LoneLobbyOptions {
  /** Whether the report has corrections and cancelled events, which costs a copy for each rollback. */
  readonly watchesFeel?: boolean;
  /** The first match's secret, in place of the one that follows from the seed. */
  readonly secret?: string;
}

/** A client whose `leave` tells the lobby too. Given the time, it says only the datagram's goodbye. */
class LeavingClient<T extends Schema> extends Client<T> {
  depart = (): void => {};

  override leave(nowMs?: number): Promise<void> {
    if (nowMs === undefined && !this.closed) this.depart();
    return super.leave(nowMs);
  }
}

/** A room and its clients, the very ones that ship, joined by seeded links in virtual time. */
export class Simulator<T extends Schema = Schema> implements SimulatedMatch<T> {
  nowMs = 0;
  readonly peers: Peer<T>[] = [];
  /** The server's process does not run before this time. */
  serverPausedUntilMs = -Infinity;
  readonly #game: Game<T>;
  readonly #options: SimulatorOptions;
  readonly #random: Random;
  readonly #lobby: LoneLobby;
  readonly #socket: [Uint8Array, Path][] = [];
  #feel = new FeelTally();
  #guests = 0;
  #fault: { readonly error: unknown } | undefined;

  constructor(game: Game<T>, options: SimulatorOptions = {}) {
    const { name, maxPlayers } = game, { seed = 1, tickRate, settings, isPrivate } = options;
    const { serverBots = 0 } = options,
      seats = maxPlayers - (rulesOf(game).schema.botsYield ? 0 : serverBots);
    const { players = Math.min(2, seats) } = options;
    if (!Number.isInteger(serverBots) || serverBots < 0 || serverBots > maxPlayers) {
      throw new RangeError(`${name} seats up to ${maxPlayers} bots, not ${serverBots}.`);
    }
    if (!Number.isInteger(players) || players < 0 || players > seats) {
      throw new RangeError(`${name} seats up to ${seats} players, not ${players}.`);
    }
    const { secret = secretFrom(seed) } = options;
    this.#game = game;
    this.#options = options;
    this.#random = new Random(seed);
    this.#lobby = new LoneLobby(
      {
        game: game as Game,
        random: this.#random,
        nowMs: () => this.nowMs,
        faulted: (error, tick) => this.#faulted(error, tick),
      },
      new Match(game, { seed, tickRate, settings, isPrivate, secret }).createWorld(),
      options,
    );
    for (let i = 0; i < players; i++) this.join();
  }

  get room(): Room {
    return this.#lobby.room;
  }

  /** The room's world, with the means to copy it. */
  get simulation(): Simulation {
    return this.#lobby.simulation;
  }

  get counters(): RoomCounters {
    return this.#lobby.counters;
  }

  get result(): unknown {
    return this.#lobby.result;
  }

  get outcomes(): readonly MatchOutcome[] {
    return this.#lobby.outcomes;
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
    const { id = `player-${index}`, name = `Player ${index + 1}`, data, team, locals = [] } =
      options;
    const stepCostMs = checkStepCost(options.stepCostMs ?? 0);
    const wishes = [{ name, team }, ...options.spectate ? [] : locals] as PlayerOptions[];
    const client = this.#createClient(options.client, wishes);
    const party = options.spectate ? [] : [
      entrantOf(id, { name, team, data }),
      ...locals.map((local) => this.#guestOf(id, local)),
    ];
    const link = options.network ?? network;
    const peer = new Peer(this, client, party[0]?.player, link, this.#random.bits());
    Object.assign(peer, { party, name: cleanName(name), stepCostMs });
    if (options.bot ?? bots) this.#attachBot(peer);
    this.peers.push(peer);
    return client;
  }

  /** Kills a client's process and starts another, which has only the session file. */
  restartClient(index: number): void {
    const peer = this.#peer(index), hadBot = peer.drive !== undefined;
    peer.restart(this.#createClient(peer.client.options));
    if (hadBot) this.#attachBot(peer);
  }

  /** Kills the server's process and starts another from `world`, in a new epoch. */
  restartServer(world: Simulation): void {
    this.#lobby.restore(world);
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

  setStepCost(index: number, stepCostMs: number): void {
    this.#peer(index).stepCostMs = checkStepCost(stepCostMs);
  }

  run(options: { seconds: number; until?: () => boolean }): boolean {
    rulesOf(this.#game).checkOptions(options, "run", ["seconds", "until"]);
    const { seconds, until } = options;
    const endMs = this.nowMs + seconds * 1000, { peers } = this;
    while (!until?.()) {
      let nextMs = Math.max(this.#lobby.wakeAtMs, this.serverPausedUntilMs);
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
    this.#feel = new FeelTally();
    for (const peer of this.peers) peer.warm = { ...peer.client.totals };
  }

  report(): RunSummary & FeelSummary {
    const players = this.peers.filter((peer) => peer.player);
    const runs = players.map(({ client, warm }) => ({ totals: client.totals, warm }));
    return { ...summarize(runs), ...this.#feel.summary() };
  }

  replay(): Uint8Array {
    return this.#lobby.recorder!.replay();
  }

  /** Answers a peer's join at once, unless the server is paused. */
  requestTicket(
    joining: Joining,
    grant: (ticket: Ticket, granted: Granted) => void,
    refuse?: (refusal: JoinRefusal) => void,
  ): void {
    if (this.nowMs < this.serverPausedUntilMs) return;
    const answer = this.#lobby.admit(joining);
    if ("ticket" in answer) grant(answer.ticket, answer);
    else if (!answer.retry) refuse?.(answer);
  }

  runErrand(peer: Joining, { kind, member }: Errand): Answer | "dropped" | undefined {
    const lobby = this.#lobby;
    if (this.nowMs < this.serverPausedUntilMs) return undefined;
    if (kind === "add") {
      const message = "A spectator has no seat, and can add none.";
      if (!peer.party?.length) return { refused: "malformed", message, retry: false };
      return lobby.admit(peer, this.#guestOf(peer.player!.id, member.entrant));
    }
    const leaver = peer.party!.find(({ player }) => lobby.seatOf(player.id) === member.seat);
    peer.party = peer.party!.filter((it) => it !== leaver);
    if (leaver) lobby.unseat(leaver.player.id, "left", "");
    return "dropped";
  }

  /** Takes a player's seat, as an operator's hook can. */
  unseat(player: string, reason: "left" | "removed", detail: string): void {
    this.#lobby.unseat(player, reason, detail);
  }

  #runServer(): void {
    const { nowMs } = this, lobby = this.#lobby, socket = this.#socket;
    for (const { up, path } of this.peers) {
      for (let datagram; (datagram = up.take(nowMs));) {
        if (socket.length < SOCKET_QUEUE) socket.push([datagram, path]);
      }
    }
    if (nowMs < this.serverPausedUntilMs) return;
    while (socket.length > 0) lobby.receive(...socket.shift()!, nowMs);
    lobby.update(nowMs);
  }

  #createClient(options?: Partial<ClientOptions>, players?: readonly PlayerOptions[]): Client<T> {
    const { client: shared, cipher } = this.#options;
    const client = new LeavingClient(this.#game, { ...shared, ...options }, cipher, players);
    client.on("fault", ({ error, tick }) => this.#faulted(error, tick));
    if (this.#options.watchesFeel) watchFeel(client as Felt, () => this.#feel);
    client.depart = () => {
      const party = this.peers.find((peer) => peer.client === client)?.party ?? [];
      for (const { player } of party) this.unseat(player.id, "left", "");
    };
    return client;
  }

  #attachBot(peer: Peer<T>): void {
    const { rematch } = this.#options;
    peer.drive = attachBot(peer.client as Seated, this.#random.bits(), { rematch });
  }

  #guestOf(host: string, { name, team }: { name?: string; team?: string }): Entrant {
    const number = ++this.#guests;
    return entrantOf(`${host}+${number}`, { name: name ?? `Guest ${number}`, team });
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
function entrantOf(
  id: string,
  { name, team, data = "" }: { name: string; team?: string; data?: string },
): Entrant {
  const player = storedIdentity({ id, name, data, team });
  if (player.id === id && id !== "") return { player, shownName: cleanName(name) };
  throw new RangeError(
    `A player's id is text of 1 to ${MAX_ID_BYTES} bytes, not ${JSON.stringify(id)}.`,
  );
}
