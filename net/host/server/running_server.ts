import { isLoopback } from "../../lobby/access.ts";
import { JoinLimits } from "../../lobby/join_limits.ts";
import { type IsStale, Joins } from "../../lobby/joins.ts";
import { Lobby } from "../../lobby/lobby.ts";
import type { Log } from "../../lobby/log.ts";
import { bare } from "../../lobby/secret.ts";
import type { MatchStore } from "../../lobby/store.ts";
import { oneLine } from "../errors.ts";
import { flushLog } from "../log.ts";
import type { Whereabouts } from "./addresses.ts";
import { bind, type Bound } from "./bind.ts";
import type { Config } from "./config.ts";
import { forward } from "./forward.ts";
import type { Hooks } from "./hooks.ts";
import { machine } from "./machine.ts";
import { PER_ADDRESS } from "./numbers.ts";
import { Routes } from "./routes.ts";
import { Shards } from "./shards.ts";
import type { OpenSite } from "./site.ts";
import type { OperatorCertificate } from "./tls.ts";
import type { TunnelPeer } from "./tunnel.ts";
import { Tunnels } from "./tunnels.ts";

const SWEEP_MS = 1000;

/** What a server reports to. */
export interface ServerParts {
  readonly log: Log;
  readonly hooks: Hooks;
  readonly store: MatchStore | undefined;
}

/** What a server can tell of its game, besides running it. */
export interface AboutGame {
  readonly openSite: OpenSite;
  /** `undefined` for a game whose files are not known. */
  readonly isStale: IsStale | undefined;
}

/** Owns a server's parts, and starts and stops them in order. */
export class RunningServer {
  readonly #config: Config;
  readonly #log: Log;
  readonly #hooks: Hooks;
  readonly #store: MatchStore | undefined;
  readonly #lobby: Lobby;
  readonly #shards: Shards;
  readonly #tunnels: Tunnels;
  readonly #limits: JoinLimits;
  readonly #sweeper = setInterval(() => this.#tunnels.sweep(performance.now()), SWEEP_MS);
  readonly #outcome = Promise.withResolvers<void>();
  #certificate: OperatorCertificate | undefined;
  #bound: Bound | undefined;
  #stopping: Promise<void> | undefined;
  #failure: Error | undefined;

  constructor(config: Config, { log, hooks, store }: ServerParts) {
    this.#config = config;
    this.#log = log;
    this.#hooks = hooks;
    this.#store = store;
    const { maxJoinsPerMinute = PER_ADDRESS.joinsPerMinute, ticketSeconds } = config;
    this.#limits = new JoinLimits(maxJoinsPerMinute, ticketSeconds * 1000);
    this.#tunnels = new Tunnels(config, (session, tunnel, datagram) => {
      this.#shards.ofSession(session).tunnel(tunnel, datagram);
    });
    const lobby = this.#lobby = new Lobby(config, { system: machine, log, hooks, store });
    const tunnelled = this.#tunnels.send.bind(this.#tunnels);
    this.#shards = new Shards(config, store, { ...lobby.listener, tunnelled }, (error) => {
      log({ level: "error", event: "worker-died", message: oneLine(error) });
      this.#failure ??= error;
      this.stop();
    });
    for (const shard of this.#shards.all) lobby.addShard(shard);
    // The failure is in the log, so a host that does not watch for it is not ended by it.
    this.stopped.catch(() => {});
  }

  get stopped(): Promise<void> {
    return this.#outcome.promise;
  }

  /** If it rejects, all that it had opened is closed again. */
  async start(about: AboutGame): Promise<Whereabouts> {
    try {
      return await this.#start(about);
    } catch (error) {
      await this.stop();
      throw error;
    }
  }

  /** Runs the game of `config` in every room that opens or is restored from here on. */
  async replaceGame(config: Config): Promise<void> {
    await Promise.all(
      this.#shards.all.map((shard) => shard.call("load", config.gameUrl!, config.tickRate)),
    );
    this.#lobby.configure(config);
  }

  async #start({ openSite, isStale }: AboutGame): Promise<Whereabouts> {
    const config = this.#config, lobby = this.#lobby, shards = this.#shards, log = this.#log;
    const store = this.#store, tunnels = this.#tunnels, limits = this.#limits, { secret } = config;
    if (config.isHttps) {
      this.#certificate = await (await import("./tls.ts")).OperatorCertificate.load(config, log);
    }
    // Loading it takes several ticks, so a server that will be scraped does so before it has rooms.
    if (config.metricsToken !== undefined) await import("./metrics.ts");
    const { listener, whereabouts } = this.#bound = await bind(
      config,
      shards,
      this.#certificate?.pair,
    );
    await Promise.all([store?.start(lobby.storeHost(whereabouts)), this.#listenQuic(whereabouts)]);
    this.#certificate?.follow((pair) => {
      listener.present(pair);
      whereabouts.webTransport?.present(pair);
    });
    const joins = new Joins({
      ...{ secret, system: machine, lobby, store, isStale, limits },
      forward: (peerUrl, path, call) => forward(peerUrl, path, { ...call, secret: secret! }),
    });
    const parts = { joins, lobby, shards, whereabouts, tunnels, store, openSite, isStale, log };
    listener.handler = new Routes(config, { ...parts, limits });
    // In a fleet such rooms would pile up, one from each server that ever handed over.
    if (config.bots > 0 && lobby.rooms.length === 0 && !config.redis) await lobby.openForBots();
    warnOfSetup(config, log);
    const { port, publicUrl: url } = whereabouts, { name: game, ...rules } = config.game.identity;
    const message = `Serving ${game} at ${url}`;
    const fields = { url, port, pid: Deno.pid, game, ...rules };
    log({ level: "info", event: "listening", message, fields });
    return whereabouts;
  }

  stop(): Promise<void> {
    return this.#stopping ??= this.#stop();
  }

  async #stop(): Promise<void> {
    const store = this.#store, hasStarted = this.#bound?.listener.handler;
    await this.#lobby.stop({
      drainMs: hasStarted && !this.#failure ? this.#config.drainSeconds * 1000 : undefined,
      stopShards: (reason, detail) => this.#shards.stop(reason, detail),
    });
    clearInterval(this.#sweeper);
    this.#certificate?.stop();
    this.#tunnels.sweep(Infinity);
    await this.#bound?.whereabouts.webTransport?.close();
    await this.#bound?.listener.close();
    await this.#hooks.stop();
    await store?.stop();
    if (hasStarted) this.#log({ level: "info", event: "stopped", message: "Stopped." });
    await flushLog();
    if (this.#failure) this.#outcome.reject(this.#failure);
    else this.#outcome.resolve();
  }

  async #listenQuic(whereabouts: Whereabouts): Promise<void> {
    const { ip: hostname, webTransportPort: port } = whereabouts, log = this.#log;
    if (port === undefined) return;
    const connect = (peer: TunnelPeer) =>
      this.#tunnels.makeRoomFor(peer.address, isLoopback(peer.address), this.#limits)
        ? this.#tunnels.connect(peer)
        : undefined;
    try {
      const { listenWebTransport } = await import("./web_transport.ts");
      const tls = this.#certificate?.pair;
      whereabouts.webTransport = await listenWebTransport({ hostname, port, tls, log, connect });
    } catch (error) {
      const message = `No WebTransport on UDP port ${port}, so browsers will use WebSocket: ` +
        oneLine(error);
      log({ level: "warn", event: "webtransport-failed", message, fields: { port } });
    }
  }
}

function warnOfSetup(
  { isLoopbackOnly, isHttps, trustProxy, redis, secret }: Config,
  log: Log,
): void {
  if (!isLoopbackOnly && !isHttps && !trustProxy) {
    const message = "Tickets hold keys, and this server sends them over plain HTTP. " +
      "Give it --cert and --key, or put it behind an HTTPS proxy with --proxy-hops 1.";
    log({ level: "warn", event: "plain-http", message });
  }
  // The secret names the fleet's keys in Redis, so to tidy it would strand the matches there.
  if (redis !== undefined && secret !== bare(secret!)) {
    const message =
      "The secret has quotes or white space round it. Admissions work without them, " +
      "but this server forms a fleet only with those whose secret has the same.";
    log({ level: "warn", event: "untidy-secret", message });
  }
}
