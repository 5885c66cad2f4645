import {
  encodeJoinReply,
  type JoinRefusal,
  type JoinReply,
  refusal,
  statusOf,
} from "../../protocol/join.ts";
import type { LeaveReply } from "../../protocol/leave.ts";
import { Caller, isLoopback } from "../../lobby/access.ts";
import type { JoinLimits } from "../../lobby/join_limits.ts";
import type { IsStale, JoinCall, Joins } from "../../lobby/joins.ts";
import type { Lobby } from "../../lobby/lobby.ts";
import { TokenBucket } from "../../protocol/token_bucket.ts";
import { oneLine } from "../errors.ts";
import type { Log } from "../../lobby/log.ts";
import type { MatchStore } from "../../lobby/store.ts";
import type { Whereabouts } from "./addresses.ts";
import type { Config } from "./config.ts";
import { FORWARD_HEADER, readForward } from "./forward.ts";
import type { HttpHandler, Incoming, Upgrade } from "./listener.ts";
import { RELAY_HEADER, relayedAddress, relayWebSocket, routeOf } from "./relay.ts";
import type { Shards } from "./shards.ts";
import type { OpenSite, Site } from "./site.ts";
import type { Tunnels } from "./tunnels.ts";
import { acceptWebSocket } from "./web_socket.ts";

/** What the routes lead to. */
export interface RouteParts {
  readonly joins: Joins;
  readonly limits: JoinLimits;
  readonly lobby: Lobby;
  readonly shards: Shards;
  readonly whereabouts: Whereabouts;
  readonly tunnels: Tunnels;
  readonly store: MatchStore | undefined;
  readonly openSite: OpenSite;
  readonly isStale: IsStale | undefined;
  readonly log: Log;
}

const HEADERS = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

/** A server's HTTP interface. */
export class Routes implements HttpHandler {
  readonly #config: Config;
  readonly #parts: RouteParts;
  readonly #outcomes: Record<string, number> = { granted: 0 };
  /** Strangers cause refusals, so they must not be able to fill the log with them. */
  readonly #refusalsLogged = new TokenBucket(0.2, 10);
  #site: Promise<Site> | undefined;

  constructor(config: Config, parts: RouteParts) {
    this.#config = config;
    this.#parts = parts;
  }

  async respond(request: Incoming): Promise<Response> {
    try {
      return await this.#route(request, this.#callerOf(request));
    } catch (error) {
      const message = `A request failed: ${oneLine(error)}`, { stack } = error as Error;
      this.#parts.log({ level: "error", event: "request-failed", message, fields: { stack } });
      return text(500, "The request failed. The server's log says why.");
    }
  }

  upgrade(request: Incoming, upgrade: Upgrade): number | undefined {
    const { tunnels, limits, whereabouts } = this.#parts, { secret } = this.#config;
    if (pathOf(request) !== "/ws") return 404;
    const caller = this.#callerOf(request), peerUrl = routeOf(request.target, secret);
    if (caller.refusalToPlay(this.#allowedOrigins)) return 403;
    const relayed = relayedAddress(request.headers.get(RELAY_HEADER), secret);
    const address = relayed ?? caller.address;
    if (peerUrl && peerUrl !== whereabouts.peerUrl) {
      return void relayWebSocket(upgrade, { peerUrl, address, secret: secret! });
    }
    const isLocal = relayed === undefined ? caller.isOnThisMachine : isLoopback(relayed);
    if (!tunnels.makeRoomFor(address, isLocal, limits)) return 429;
    acceptWebSocket(upgrade, address, tunnels);
  }

  #callerOf({ headers, peerAddress }: Incoming): Caller {
    return new Caller(this.#config, headers, peerAddress);
  }

  /** A page that one server of a fleet served may come back through any other. */
  get #allowedOrigins(): string[] {
    const { allowOrigins, advertiseHttp } = this.#config;
    const own = advertiseHttp ? [advertiseHttp.origin] : [];
    return [...allowOrigins, ...own, ...this.#parts.store?.peers?.() ?? []];
  }

  async #route(request: Incoming, caller: Caller): Promise<Response> {
    const { lobby, shards } = this.#parts, path = pathOf(request);
    if (path === "/join" || path === "/leave") return await this.#post(path, request, caller);
    if (request.method !== "GET" && request.method !== "HEAD") {
      return text(405, "Only /join and /leave take anything but GET.", { allow: "GET, HEAD" });
    }
    switch (path) {
      case "/healthz":
        return shards.areTicking ? text(200, "ok") : text(503, "Ticks have stopped.");
      case "/readyz": {
        const { refusalToOpen } = lobby;
        return refusalToOpen ? text(503, refusalToOpen.message) : text(200, "ok");
      }
      case "/rooms":
        if (!caller.mayInspect) return unauthorized();
        return Response.json(await shards.summaries(), { headers: HEADERS });
      case "/metrics":
        return caller.mayInspect ? await this.#metrics() : unauthorized();
      case "/fleet": {
        const fleet = this.#parts.store?.peers?.() ?? [];
        return Response.json({ fleet }, { headers: this.#sharedHeaders(caller) });
      }
      case "/stale": {
        const stale = await this.#parts.isStale?.() ?? null;
        return Response.json({ stale }, { headers: this.#sharedHeaders(caller) });
      }
      case "/ws":
        return text(426, "This path takes a WebSocket.", { upgrade: "websocket" });
    }
    return await this.#servePage(request, caller) ?? text(404, "There is nothing at this path.");
  }

  /** Headers that let a page from an allowed origin read the answer. */
  #sharedHeaders(caller: Caller): Headers {
    const headers = new Headers({ ...HEADERS, vary: "origin" });
    if (caller.origin !== undefined && caller.isFromAllowedOrigin(this.#allowedOrigins)) {
      headers.set("access-control-allow-origin", caller.origin);
    }
    return headers;
  }

  async #post(path: "/join" | "/leave", request: Incoming, caller: Caller): Promise<Response> {
    const headers = this.#sharedHeaders(caller);
    if (request.method === "OPTIONS" && headers.has("access-control-allow-origin")) {
      headers.set("access-control-allow-methods", "POST");
      headers.set("access-control-allow-headers", "content-type");
      headers.set("access-control-max-age", "600");
      return new Response(null, { status: 204, headers });
    }
    const forbidden = caller.refusalToPlay(this.#allowedOrigins);
    if (!forbidden && request.method !== "POST") {
      return text(405, `${path === "/join" ? "Join" : "Leave"} with a POST.`, { allow: "POST" });
    }
    const { joins } = this.#parts, call = forbidden ?? await this.#callOf(request, caller);
    const reply = "refused" in call
      ? call
      : await (path === "/join" ? joins.answer(call) : joins.leave(call));
    if (path === "/join") this.#note(reply, caller);
    headers.set("content-type", "application/json");
    if ("refused" in reply && reply.retry) headers.set("retry-after", "1");
    const body = "left" in reply ? JSON.stringify(reply) : encodeJoinReply(reply);
    return new Response(body, { status: statusOf(reply), headers });
  }

  async #callOf(request: Incoming, caller: Caller): Promise<JoinCall | JoinRefusal> {
    const { maxRequestBytes } = this.#config, body = await request.body(maxRequestBytes);
    if (body === undefined) {
      return refusal(
        "size",
        `A join must arrive whole, and have at most ${maxRequestBytes} bytes.`,
      );
    }
    const { secret, maxJoinsPerMinute } = this.#config, { whereabouts } = this.#parts;
    const forwarded = readForward(request.headers.get(FORWARD_HEADER), body, secret);
    const client = forwarded?.client ??
      { address: caller.address, entrance: whereabouts.entranceOf(caller) };
    return {
      body,
      client,
      isForwarded: forwarded !== undefined,
      isExempt: maxJoinsPerMinute === undefined && caller.isOnThisMachine,
      addresses: (udpPort) => whereabouts.forSession(caller, client.entrance, udpPort),
    };
  }

  #note(reply: JoinReply | LeaveReply, { address }: Caller): void {
    const outcome = "refused" in reply ? reply.refused : "granted";
    this.#outcomes[outcome] = (this.#outcomes[outcome] ?? 0) + 1;
    if (!("refused" in reply) || !this.#refusalsLogged.take(1, performance.now())) return;
    const message = `Refused a join from ${address}: ${reply.message}`;
    this.#parts.log({ level: "warn", event: "refused", message, fields: { address, outcome } });
  }

  async #metrics(): Promise<Response> {
    const { lobby, shards, tunnels, store } = this.#parts;
    const { metricsResponse } = await import("./metrics.ts");
    return await metricsResponse(await shards.reports(), {
      sessions: lobby.sessions,
      tunnels: tunnels.size,
      tunnelDrops: tunnels.drops,
      joins: this.#outcomes,
      hooks: lobby.hookReport,
      store,
    });
  }

  async #servePage(request: Incoming, caller: Caller): Promise<Response | undefined> {
    const { game, gameUrl } = this.#config, { log, openSite, store } = this.#parts;
    const { method, target } = request;
    const url = URL.parse(`http${caller.isHttps ? "s" : ""}://${caller.host}${target}`);
    if (gameUrl === undefined || !url || !caller.host || !target.startsWith("/")) return undefined;
    const readBuild = async (hash: string) => (await store?.readBuild(hash))?.bytes;
    this.#site ??= openSite({ game, gameUrl, log, readBuild });
    const headers = new Headers();
    for (const name of ["accept", "accept-encoding", "if-none-match", "origin"]) {
      const value = request.headers.get(name);
      if (value !== null) headers.set(name, value);
    }
    return await (await this.#site)(new Request(url, { method, headers }));
  }
}

function pathOf({ target }: Incoming): string {
  return target.split("?", 1)[0];
}

function text(status: number, message: string, headers: Record<string, string> = {}): Response {
  return new Response(`${message}\n`, { status, headers: { ...HEADERS, ...headers } });
}

function unauthorized(): Response {
  const message = "This is public only on a local server. Send --metrics-token as a bearer token.";
  return text(401, message, { "www-authenticate": "Bearer" });
}
