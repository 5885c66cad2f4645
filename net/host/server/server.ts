import { rulesOf } from "../../../engine/game/rules.ts";
import { isLoopback } from "../../lobby/access.ts";
import { Joins } from "../../lobby/joins.ts";
import { Lobby } from "../../lobby/lobby.ts";
import { oneLine } from "../errors.ts";
import { noteLoad } from "../first_load.ts";
import { loadGame } from "../load_game.ts";
import type { Log } from "../../lobby/log.ts";
import { printLog } from "../log.ts";
import type { MatchStore } from "../../lobby/store.ts";
import type { TunnelPeer } from "./tunnel.ts";
import type { Whereabouts } from "./addresses.ts";
import { bind, type Bound } from "./bind.ts";
import { type Config, configure } from "./config.ts";
import { forwardJoin } from "./forward.ts";
import { Hooks } from "./hooks.ts";
import { machine } from "./machine.ts";
import type { ServerOptions } from "./options.ts";
import { Routes } from "./routes.ts";
import { Shards } from "./shards.ts";
import type { MakeBuild, OpenSite } from "./site.ts";
import { Tunnels } from "./tunnels.ts";

const SWEEP_MS = 1000;

/** A running server. */
export interface Server extends AsyncDisposable {
  /** Its TCP port, and its first UDP port. */
  readonly port: number;
  /** Where a program on this machine reaches it, such as `http://127.0.0.1:7777`. */
  readonly url: string;
  /** Resolves once it has stopped. Rejects if it had to stop by itself, because a worker died. */
  readonly stopped: Promise<void>;
  /**
   * Stops it, and frees its ports. With `data`, matches go on when it is started again. In a fleet
   * they move to another server, or else have `drainSeconds` to finish.
   */
  stop(): Promise<void>;
}

/** Starts a server that shows browsers the site of `openSite`, and keeps the build of `makeBuild`. */
export async function openServer(
  options: ServerOptions,
  openSite: OpenSite,
  makeBuild?: MakeBuild,
): Promise<Server> {
  const source = options.game, log = options.log ?? printLog("text");
  if (source instanceof URL) await noteLoad(source.href);
  const loaded = source instanceof URL ? await loadGame(source.href) : undefined;
  const config = configure(options, loaded?.game ?? rulesOf(source as never), loaded?.module);
  const running = new Running(
    config,
    { log, hooks: new Hooks(options, log) },
    await storeOf(config, log),
  );
  try {
    const { port, localUrl: url } = await running.start(openSite, makeBuild);
    const stop = (): Promise<void> => running.stop();
    return { port, url, stopped: running.stopped, stop, [Symbol.asyncDispose]: stop };
  } catch (error) {
    await running.stop();
    throw error;
  }
}

async function storeOf(config: Config, log: Log): Promise<MatchStore | undefined> {
  const { game, data, redis, secret, leaseSeconds } = config;
  if (data === undefined && redis === undefined) return undefined;
  const { openStore } = await import("../journal/open_store.ts");
  return await openStore({ game, data, redis, secret, leaseMs: leaseSeconds * 1000, log });
}

/** Owns a server's parts, and starts and stops them in order. */
class Running {
  readonly #config: Config;
  readonly #log: Log;
  readonly #hooks: Hooks;
  readonly #store: MatchStore | undefined;
  readonly #lobby: Lobby;
  readonly #shards: Shards;
  readonly #tunnels: Tunnels;
  readonly #sweeper = setInterval(() => this.#tunnels.sweep(performance.now()), SWEEP_MS);
  readonly #outcome = Promise.withResolvers<void>();
  readonly #bundling = new AbortController();
  #bound: Bound | undefined;
  #stopping: Promise<void> | undefined;
  #failure: Error | undefined;

  constructor(config: Config, { log, hooks }: { log: Log; hooks: Hooks }, store?: MatchStore) {
    this.#config = config;
    this.#log = log;
    this.#hooks = hooks;
    this.#store = store;
    this.#tunnels = new Tunnels(config, (session, tunnel, datagram) => {
      this.#shards.ofSession(session).tunnel(tunnel, datagram);
    });
    const lobby = this.#lobby = new Lobby(config, { system: machine, log, hooks, store });
    const tunnelled = this.#tunnels.send.bind(this.#tunnels);
    this.#shards = new Shards(config, { ...lobby.listener, tunnelled }, (error) => {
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

  async start(openSite: OpenSite, makeBuild?: MakeBuild): Promise<Whereabouts> {
    const config = this.#config, lobby = this.#lobby, shards = this.#shards, log = this.#log;
    const store = this.#store, tunnels = this.#tunnels, { secret } = config;
    const { listener, whereabouts } = this.#bound = await bind(config, shards);
    // Now that every worker has loaded the game too.
    if (makeBuild) this.#keepBuild(makeBuild);
    await Promise.all([store?.start(lobby.storeHost(whereabouts)), this.#listenQuic(whereabouts)]);
    const joins = new Joins({
      ...{ game: config.game.identity, secret, system: machine, lobby, store },
      forward: (peerUrl, body) => forwardJoin(peerUrl, body, secret!),
    });
    const parts = { joins, lobby, shards, whereabouts, tunnels, store, openSite, log };
    listener.handler = new Routes(config, parts);
    // In a fleet such rooms would pile up, one from each server that ever handed over.
    if (config.bots > 0 && lobby.rooms.length === 0 && !config.redis) await lobby.openForBots();
    if (!config.isLoopbackOnly && !config.isHttps && !config.trustProxy) {
      const message = "Tickets hold keys, and this server sends them over plain HTTP. " +
        "Give it --cert and --key, or put it behind an HTTPS proxy with --trust-proxy.";
      log({ level: "warn", event: "plain-http", message });
    }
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
    this.#tunnels.sweep(Infinity);
    await this.#bound?.whereabouts.webTransport?.close();
    await this.#bound?.listener.close();
    await this.#hooks.stop();
    await store?.stop();
    this.#bundling.abort();
    if (hasStarted) this.#log({ level: "info", event: "stopped", message: "Stopped." });
    if (this.#failure) this.#outcome.reject(this.#failure);
    else this.#outcome.resolve();
  }

  #keepBuild(makeBuild: MakeBuild): void {
    const { data, game: { name }, gameUrl } = this.#config, { signal } = this.#bundling;
    if (data === undefined || gameUrl === undefined) return;
    const failed = (error: unknown): undefined => {
      const message = `Replays will name no build, and so will need --game: ${oneLine(error)}`;
      if (!signal.aborted) this.#log({ level: "warn", event: "build-failed", message });
    };
    this.#store?.setBuild(makeBuild(gameUrl, { name, signal }).catch(failed));
  }

  async #listenQuic(whereabouts: Whereabouts): Promise<void> {
    const { ip: hostname, webTransportPort: port } = whereabouts, log = this.#log;
    if (port === undefined) return;
    const connect = (peer: TunnelPeer) =>
      this.#tunnels.hasRoomFor(peer.address, isLoopback(peer.address))
        ? this.#tunnels.connect(peer)
        : undefined;
    try {
      const { listenWebTransport } = await import("./web_transport.ts");
      const { tls } = this.#config;
      whereabouts.webTransport = await listenWebTransport({ hostname, port, tls, log, connect });
    } catch (error) {
      const message = `No WebTransport on UDP port ${port}, so browsers will use WebSocket: ` +
        oneLine(error);
      log({ level: "warn", event: "webtransport-failed", message, fields: { port } });
    }
  }
}
