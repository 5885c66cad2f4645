import type { Game } from "../../../engine/game/contract.ts";
import type { Settings } from "../../../engine/game/settings.ts";
import type { Desync, Violation } from "../../room/listener.ts";
import type { Log } from "../../lobby/log.ts";
import type { MatchResult } from "../../lobby/store.ts";

/** Where something happened. */
export interface InMatch {
  /** The match's id. */
  readonly match: string;
  /** Its room's name. */
  readonly room: string;
}

/** A violation, and the means to answer it. */
export interface ViolationReport extends Violation, InMatch {
  /** Takes the player's seat, tells the player `reason`, and bars that id from this match. */
  remove(reason?: string): void;
}

/** A client's account of a desync. */
export interface DesyncReport extends Desync, InMatch {}

/** What a server tells the program that hosts it. A hook that throws is logged, and harms no match. */
export interface ServerHooks {
  /**
   * A match has finished. It is called until it returns or resolves, and with `data` or `redis`
   * after a crash too, so it may see one match twice.
   */
  onResult?(result: MatchResult): unknown;
  /** A player broke a rule. Those of one kind within 50 ms come as one call, with the newest count. */
  onViolation?(violation: ViolationReport): unknown;
  /** A client's world differed from the server's. */
  onDesync?(desync: DesyncReport): unknown;
}

/** A server's limits. Past one, a newcomer is refused and those who are playing notice nothing. */
export interface ServerLimits {
  /** Rooms at once. Default: 1,000. */
  readonly maxRooms?: number;
  /** Connections of players and spectators at once. Default: 10,000. */
  readonly maxSessions?: number;
  /** Spectators in one room. Default: 16. */
  readonly maxSpectators?: number;
  /** The size of a join request. Default: 8,192. */
  readonly maxRequestBytes?: number;
  /** Joins from one address in a minute. Default: 120, and no limit for this machine. */
  readonly maxJoinsPerMinute?: number;
  /** WebSocket and WebTransport connections from one address. Default: 64, and no limit for this machine. */
  readonly maxConnectionsPerAddress?: number;
  /** Datagrams from one session in a second. Default: 300. */
  readonly maxDatagramsPerSecond?: number;
  /** How fast one session may download frames and States. Default: 256,000. */
  readonly maxDownloadBytesPerSecond?: number;
  /** Commands from one seat in a second. Default: 10. */
  readonly maxCommandsPerSecond?: number;
  /** The share of a core, in percent, past which a worker opens no rooms; 100 for none. Default: 85. */
  readonly maxLoadPercent?: number;
  /** How long one call of the game's code may take before its room is closed. Default: 1,200. */
  readonly maxStepMs?: number;
  /** How long a silent player's seat is kept. Default: 60. */
  readonly keepSeatSeconds?: number;
  /** How long a ticket waits for its first datagram. Default: 15. */
  readonly ticketSeconds?: number;
}

/** How to run a server. Each option is the command's flag of the same name. */
export interface ServerOptions extends ServerHooks, ServerLimits {
  /** The game, or the `file:` URL of its module. The page and `workers` need the URL. */
  readonly game: Game | URL;
  /** The address to listen on. Default: `127.0.0.1`. */
  readonly host?: string;
  /** The TCP port and the first UDP port; 0 for any that is free. Default: 7777. */
  readonly port?: number;
  /** `HOST:PORT` to tell clients in place of `host` and `port`. */
  readonly advertise?: string;
  /** The `ws:` or `wss:` URL that leads to this server's `/ws`. */
  readonly advertiseWebsocket?: string;
  /** `HOST:PORT` to tell browsers for WebTransport. */
  readonly advertiseWebtransport?: string;
  /** The URL at which clients reach this server's HTTP. */
  readonly advertiseHttp?: string;
  /** The URL at which the rest of a fleet reaches it. */
  readonly advertisePeer?: string;
  /** The UDP port for WebTransport, or `off`. Default: the one after the last of the sockets. */
  readonly webtransport?: number | "off";
  /** Seats in a room. Default: all of the game's. */
  readonly players?: number;
  /** Ticks in a second. Default: the game's, or else 60. */
  readonly tickRate?: number;
  /** Rooms' settings, in place of the game's defaults. */
  readonly settings?: Settings;
  /** The server's own bots in each room. Default: 0. */
  readonly bots?: number;
  /** Copies of each input and frame. Default: `auto`. */
  readonly redundancy?: number | "auto";
  /** How long a missing input is repeated. Default: 6. */
  readonly holdTicks?: number;
  /** Sends everyone a State every so many ticks. Default: 0, for never. */
  readonly stateEvery?: number;
  /** What admissions are signed with. If it is set, everyone needs one. */
  readonly secret?: string;
  /** Lets anyone join, where there is no secret. */
  readonly open?: boolean;
  /** A bearer token for `/rooms` and `/metrics`. */
  readonly metricsToken?: string;
  /** Origins of other sites whose pages may join, or `*`. */
  readonly allowOrigins?: readonly string[];
  /** Whether to believe one proxy, as `proxyHops: 1` does. */
  readonly trustProxy?: boolean;
  /** How many entries, from the end of `X-Forwarded-For` or `Forwarded`, proxies have written. */
  readonly proxyHops?: number;
  /** The only kind of header to believe. Default: `X-Forwarded-*`, or else `Forwarded`. */
  readonly proxyHeader?: "x-forwarded-for" | "forwarded";
  /** A certificate chain and its key, in PEM, for HTTPS and WebTransport. */
  readonly tls?: { readonly cert: string; readonly key: string };
  /** In place of `tls`, the files that hold them. They are read again when they are renewed. */
  readonly tlsFiles?: { readonly cert: string | URL; readonly key: string | URL };
  /** A directory in which matches are recorded, and from which they are restored. */
  readonly data?: string;
  /** The URL of the Redis or Valkey that a fleet shares. */
  readonly redis?: string;
  /** How long a fleet waits before it takes over a silent server's rooms. Default: 4. */
  readonly leaseSeconds?: number;
  /** How long matches that no other server can take may go on after `stop`. Default: 600. */
  readonly drainSeconds?: number;
  /** Threads that run rooms. Default: 1. */
  readonly workers?: number;
  /** UDP sockets that each worker may open as its load grows. Default: 8. */
  readonly sockets?: number;
  /** `batch` moves many datagrams in a system call, on Linux with `--allow-ffi`. Default: `standard`. */
  readonly udp?: "standard" | "batch";
  /** Takes the log. Default: text on standard output. */
  readonly log?: Log;
}
