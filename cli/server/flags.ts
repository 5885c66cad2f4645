import { MAX_REDUNDANCY } from "../../net/protocol/limits.ts";
import { flag } from "../command/mod.ts";
import { NUMBERS, PER_ADDRESS } from "../../net/host/server/numbers.ts";

function whole<K extends keyof typeof NUMBERS>(name: K, help: string) {
  return flag.integer<typeof NUMBERS[K] & { help: string }>({ ...NUMBERS[name], help });
}

function text(placeholder: string, help: string) {
  return flag.text({ placeholder, help });
}

function wordOrNumber<W extends string>(word: W, min: number, max: number) {
  return {
    expected: `${word} or a whole number from ${min} to ${max}`,
    parse: (typed: string): W | number | undefined =>
      typed === word
        ? word
        : /^\d+$/.test(typed) && +typed >= min && +typed <= max
        ? +typed
        : undefined,
  };
}

const UNLESS_LOCAL = "which leaves out this machine.";

/** The flags of the server command. Most are options of `startServer` by the same name. */
export const SERVER_FLAGS = {
  host: flag.text({ placeholder: "ADDRESS", default: "127.0.0.1", help: "Where to listen." }),
  port: whole("port", "The TCP port, and the first UDP port; 0 for any that is free."),
  game: flag.text({
    placeholder: "NAME|PATH",
    default: "arena",
    help: "arena, football, lanes, or the path of a game's module or folder.",
  }),
  players: whole("players", "Seats in a room. Default: all of the game's."),
  bots: whole("bots", "The server's own bots in each room."),
  setting: flag.list(flag.custom({
    placeholder: "NAME=VALUE",
    help: "A setting for new rooms, in place of the game's default.",
    expected: "a name and a value, such as rounds=3",
    parse: (typed) => /^([^=]+)=(.*)$/.exec(typed)?.slice(1),
  })),
  tickRate: whole("tickRate", "Ticks in a second. Default: 60, or the game's tickRate."),
  redundancy: flag.custom({
    ...wordOrNumber("auto", 1, MAX_REDUNDANCY),
    placeholder: "auto|N",
    default: "auto",
    help: "Inputs and frames in each datagram. auto follows each link's loss.",
  }),
  holdTicks: whole("holdTicks", "Ticks for which a missing input is repeated."),
  stateEvery: whole("stateEvery", "Send everyone the whole world every N ticks; 0 for never."),

  secretFile: text("FILE", "A file with the secret that signs admissions, for TICKWIRE_SECRET."),
  open: flag.toggle({ help: "Let anyone join, from anywhere. A secret overrides it." }),
  allowOrigin: flag.list(text("ORIGIN", "Let pages from this origin join; * for any.")),
  trustProxy: flag.toggle({ help: "Believe one proxy in front, as --proxy-hops 1 does." }),
  proxyHops: whole("proxyHops", "Entries that proxies add to X-Forwarded-For or Forwarded."),
  proxyHeader: flag.choice(["x-forwarded-for", "forwarded"], {
    help: "The only kind of header to believe. Default: X-Forwarded-*, or else Forwarded.",
  }),
  cert: text("FILE", "A certificate chain in PEM, for HTTPS and WebTransport. Renewals are read."),
  key: text("FILE", "The certificate's private key in PEM."),
  metricsToken: text("TOKEN", "A bearer token for /metrics and /rooms."),

  advertise: text("HOST:PORT", "What clients are told in place of --host and --port."),
  advertiseHttp: text("URL", "Where clients reach this server's HTTP, such as a load balancer."),
  advertiseWebsocket: text("URL", "Where clients reach this server's /ws."),
  advertiseWebtransport: text("HOST:PORT", "Where browsers reach its WebTransport."),
  advertisePeer: text("URL", "Where the rest of the fleet reaches this server's HTTP."),
  webtransport: flag.custom({
    ...wordOrNumber("off", 0, 65535),
    placeholder: "off|PORT",
    help: "The UDP port for WebTransport. Default: --port plus --workers times --sockets.",
  }),

  data: text("DIR", "Record each match here, and restore unfinished ones at the start."),
  redis: text("URL", "Form a fleet with the other servers that use this Redis or Valkey."),
  leaseSeconds: whole("leaseSeconds", "Silence after which a fleet takes a server's rooms over."),
  drainSeconds: whole("drainSeconds", "Time to finish matches that no other server can take."),
  workers: whole("workers", "Threads that run rooms."),
  sockets: whole("sockets", "UDP sockets that each worker may open, one for every 32 sessions."),
  udp: flag.choice(["standard", "batch"], {
    default: "standard",
    help: "batch moves many datagrams in one system call. It needs Linux, and uses FFI.",
  }),
  log: flag.choice(["text", "json"], { default: "text", help: "The log's form." }),

  maxRooms: whole("maxRooms", "Rooms at once."),
  maxSessions: whole("maxSessions", "Connections of players and spectators at once."),
  maxSpectators: whole("maxSpectators", "Spectators in one room."),
  maxRequestBytes: whole("maxRequestBytes", "The size of a join request."),
  maxJoinsPerMinute: whole(
    "maxJoinsPerMinute",
    `Joins from one address. Default: ${PER_ADDRESS.joinsPerMinute}, ${UNLESS_LOCAL}`,
  ),
  maxConnectionsPerAddress: whole(
    "maxConnectionsPerAddress",
    `WebSocket and WebTransport connections. Default: ${PER_ADDRESS.connections}, ${UNLESS_LOCAL}`,
  ),
  maxDatagramsPerSecond: whole("maxDatagramsPerSecond", "Datagrams from one session."),
  maxDownloadBytesPerSecond: whole("maxDownloadBytesPerSecond", "Downloads to one session."),
  maxCommandsPerSecond: whole("maxCommandsPerSecond", "Commands from one seat."),
  maxLoadPercent: whole(
    "maxLoadPercent",
    "Use of a core past which a worker opens no rooms; 100 for no limit.",
  ),
  maxStepMs: whole("maxStepMs", "Time after which a step, setup or bot is taken to hang."),
  keepSeatSeconds: whole("keepSeatSeconds", "How long a silent player's seat is kept."),
  ticketSeconds: whole("ticketSeconds", "How long a ticket waits for its first datagram."),
};
