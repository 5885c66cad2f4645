import type { Addresses } from "../../protocol/join.ts";
import type { Caller } from "../../lobby/access.ts";
import { formatAddress } from "../address.ts";
import { routeTo } from "./relay.ts";
import type { WebTransportListener } from "./tunnel.ts";
import { type Config, isWildcard } from "./config.ts";

/** Where a server is, as each kind of client should be told. */
export class Whereabouts {
  /** The address that it is bound to. */
  readonly ip: string;
  /** The TCP port, and the first UDP port. */
  readonly port: number;
  webTransport: WebTransportListener | undefined;
  readonly #config: Config;

  constructor(config: Config, ip: string, port: number) {
    this.#config = config;
    this.ip = ip;
    this.port = port;
  }

  /** The origin of its HTTP, for a program on this machine. */
  get localUrl(): string {
    const { host, isHttps } = this.#config;
    const hostname = host === "0.0.0.0" ? "127.0.0.1" : host === "::" ? "::1" : host;
    return `http${isHttps ? "s" : ""}://${formatAddress({ hostname, port: this.port })}`;
  }

  /** The origin of its HTTP, for clients. */
  get publicUrl(): string {
    return this.#config.advertiseHttp?.origin ?? this.#directUrl;
  }

  /** The origin of its HTTP, for the rest of its fleet. */
  get peerUrl(): string {
    const { advertisePeer, host } = this.#config;
    return advertisePeer?.origin ?? (isWildcard(host) ? this.#directUrl : this.localUrl);
  }

  /** The origin that leads to this very server, and through no load balancer. */
  get #directUrl(): string {
    const { advertise, isHttps } = this.#config;
    return advertise ? `http${isHttps ? "s" : ""}://${formatAddress(advertise)}` : this.localUrl;
  }

  /** The UDP ports that a worker may open. Workers take turns, so that the used ones lie together. */
  udpPortsOf(worker: number): number[] {
    const { workers, sockets } = this.#config;
    return Array.from({ length: sockets }, (_, i) => this.#portAt(i * workers + worker))
      .filter((port) => port !== undefined);
  }

  /** The UDP port for WebTransport; `undefined` for none. */
  get webTransportPort(): number | undefined {
    const { webtransport, workers, sockets } = this.#config;
    return webtransport === "off" ? undefined : webtransport ?? this.#portAt(workers * sockets);
  }

  /** The origin by which `caller` came, as a browser would write it. */
  entranceOf({ host, origin, isHttps, isProxied }: Caller): string {
    const { advertiseHttp } = this.#config, secure = `https://${host}`;
    // A proxy that ends TLS may not say so, and then only the page or the operator knows.
    if (origin === secure) return secure;
    if (isProxied && advertiseHttp?.protocol === "https:") return advertiseHttp.origin;
    return isHttps ? secure : `http://${host}`;
  }

  /** What `caller` is told, for a session on `udpPort` of a client that came by `entrance`. */
  forSession(caller: Caller, entrance: string, udpPort: number): Addresses {
    const { advertise, advertiseWebsocket, advertiseWebtransport, host } = this.#config;
    const hostname = advertise?.hostname ??
      (isWildcard(host) ? caller.hostname.replace(/^\[|\]$/g, "") : this.ip);
    const shift = advertise ? advertise.port - this.port : 0;
    const quic = this.webTransport;
    const quicAddress = quic && (advertiseWebtransport ?? { hostname, port: quic.port + shift });
    return {
      udp: { host: hostname, port: udpPort + shift },
      webSocket: advertiseWebsocket?.href ?? this.#socketUrl(entrance).replace("http", "ws"),
      webTransport: quicAddress &&
        { url: `https://${formatAddress(quicAddress)}/`, certificateHash: quic?.certificateHash },
    };
  }

  /** In a fleet the entrance may lead to any server, so it is used only where a page has no choice. */
  #socketUrl(entrance: string): string {
    const { redis, isHttps, advertiseHttp, secret, ticketSeconds } = this.#config;
    if (!redis) return `${entrance}/ws`;
    const secure = [advertiseHttp?.origin, entrance].find((it) => it?.startsWith("https:"));
    if (isHttps || !secure) return `${this.#directUrl}/ws`;
    return `${secure}/ws${routeTo(this.peerUrl, secret!, ticketSeconds * 1000)}`;
  }

  #portAt(offset: number): number | undefined {
    const { port, advertise } = this.#config;
    if (port === 0 && offset > 0 && !advertise) return 0;
    return Math.max(this.port, advertise?.port ?? 0) + offset > 65535
      ? undefined
      : this.port + offset;
  }
}
