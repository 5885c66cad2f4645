import type { Game } from "../../engine/game/contract.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import { resolveSettings } from "../../engine/game/settings.ts";
import { Random } from "../../engine/math/random.ts";
import type { Clock } from "../lobby/clock.ts";
import { type Forward, Joins } from "../lobby/joins.ts";
import { Lobby, type LobbyHooks } from "../lobby/lobby.ts";
import type { Log } from "../lobby/log.ts";
import type { LobbyConfig } from "../lobby/rooms.ts";
import { DEFAULT_MAX_STEP_MS } from "../lobby/shard/time_limit.ts";
import type { MatchStore } from "../lobby/store.ts";
import type { System } from "../lobby/system.ts";
import { sessionOf } from "../protocol/encryption.ts";
import { type JoinReply, refusal } from "../protocol/join.ts";
import type { LeaveReply } from "../protocol/leave.ts";
import type { Path } from "../room/address_check.ts";
import { DEFAULT_ROOM_OPTIONS, type RoomOptions } from "../room/room_options.ts";
import { SimulatedShard } from "./shard.ts";

/** How a simulated server is started. */
export interface SimulatedServerOptions extends Partial<Omit<LobbyConfig, "game">> {
  /** Where clients and the rest of its fleet reach it, such as `http://a`. */
  readonly url: string;
  readonly seed: number;
  readonly clock: Clock;
  readonly tickRate?: number;
  readonly room?: Partial<RoomOptions>;
  /** 1 by default. */
  readonly workers?: number;
  /** The share of its thread past which a worker opens no rooms. No limit by default. */
  readonly maxLoad?: number;
  /** The longest that a message between the lobby and a worker takes. 5 ms by default. */
  readonly threadDelayMs?: number;
  readonly secret?: string;
  /** Makes its store, with the clock that stops when the process is killed. */
  readonly store?: (clock: Clock) => MatchStore;
  /** Carries a join or a goodbye to another server. */
  readonly forward?: Forward;
  readonly hooks?: Partial<LobbyHooks>;
  readonly log?: Log;
}

/** One server's process in virtual time: the lobby, shards and rooms that ship, without sockets. */
export class SimulatedServer {
  readonly url: string;
  readonly lobby: Lobby;
  readonly shards: readonly SimulatedShard[];
  readonly store: MatchStore | undefined;
  /** Whether it takes joins: from the end of {@linkcode start} until it is gone. */
  isServing = false;
  #isGone = false;
  readonly #joins: Joins;

  constructor(game: Game, options: SimulatedServerOptions) {
    const { url, secret, workers = 1, threadDelayMs = 5, log = () => {} } = options;
    const rules = rulesOf(game), clock = mortal(options.clock, () => this.#isGone);
    const { tickRate = rules.tickRate } = options;
    const system: System = {
      clock,
      unixMs: () => Math.floor(clock.now()),
      isoTime: () => "1970-01-01T00:00:00.000Z",
      random: new Random(options.seed),
    };
    const store = this.store = options.store?.(clock);
    const hooks = { result: () => Promise.resolve(true), violation() {}, desync() {} };
    const lobby = this.lobby = new Lobby({
      ...{ players: rules.maxPlayers, bots: 0, maxRooms: 1000, maxSessions: 10_000, ...options },
      game: rules,
      settings: resolveSettings(rules.schema.settings ?? {}, options.settings),
    }, { system, log, store, hooks: { ...hooks, ...options.hooks } });

    const room = { ...DEFAULT_ROOM_OPTIONS, ...options.room };
    this.shards = Array.from({ length: workers }, (_, index) => {
      const config = {
        ...{ index, count: workers, tickRate, room, records: store !== undefined },
        ...{ maxLoad: options.maxLoad ?? 1, maxStepMs: DEFAULT_MAX_STEP_MS },
      };
      const setup = { game: rules, config, listener: lobby.listener, system };
      return new SimulatedShard(setup, threadDelayMs);
    });
    for (const shard of this.shards) lobby.addShard(shard);
    const { forward = () => Promise.resolve(refusal("unavailable", "It has no fleet.")) } = options;
    this.#joins = new Joins({ secret, system, lobby, store, forward });
    this.url = url;
  }

  async start(): Promise<void> {
    await this.store?.start(this.lobby.storeHost({ publicUrl: this.url, peerUrl: this.url }));
    this.isServing = !this.#isGone;
  }

  /** Answers a join's body. If the process is killed meanwhile, it may never settle. */
  join(body: string, isForwarded = false): Promise<JoinReply> {
    const addresses = () => ({ udp: { host: this.url, port: 1 }, webSocket: "ws://none" });
    return this.#joins.answer({ body, isForwarded, addresses });
  }

  /** Answers a goodbye's body. */
  leave(body: string, isForwarded = false): Promise<LeaveReply> {
    return this.#joins.leave({ body, isForwarded });
  }

  receive(datagram: Uint8Array, path: Path): void {
    if (this.#isGone) return;
    this.shards[(sessionOf(datagram) ?? 0) % this.shards.length].receive(datagram, path);
  }

  /** Stops it as a signal does. */
  async stop(drainMs = 600_000): Promise<void> {
    await this.lobby.stop({
      drainMs,
      stopShards: (...why) => Promise.all(this.shards.map((shard) => shard.call("stop", ...why))),
    });
    this.isServing = false;
    await this.store?.stop();
    this.kill();
  }

  /** Ends the process at once. None of its timers fires again. */
  kill(): void {
    this.#isGone = true;
    this.isServing = false;
  }
}

/** A process's view of `clock`. */
function mortal(clock: Clock, isGone: () => boolean): Clock {
  const after: Clock["after"] = (delayMs, callback) =>
    clock.after(delayMs, () => isGone() || callback());
  return { now: () => clock.now(), after, sleep: (ms) => new Promise((wake) => after(ms, wake)) };
}
