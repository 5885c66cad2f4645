// `POST /join`: the JSON that a client sends, and the JSON that it gets back.
import { bytesToHex, hexToBytes } from "../../deps.ts";
import { MAX_TICK_RATE, MIN_TICK_RATE } from "../../engine/game/match_config.ts";
import { MAX_PLAYERS } from "../../engine/game/definition.ts";
import type { GameIdentity } from "../../engine/game/rules.ts";
import type { Settings } from "../../engine/game/settings.ts";
import { JsonObject, ShapeError } from "./json_object.ts";
import { MAX_REDUNDANCY, MAX_TICK, PROTOCOL_VERSION } from "./limits.ts";
import { MAX_LOCAL_PLAYERS, type Ticket } from "./ticket.ts";

/** A room's name. It is safe in a URL, a file's name and a log. */
export const ROOM_NAME = /^[\w-]{1,64}$/;
/** Characters in an admission, at most. */
export const MAX_TOKEN_LENGTH = 4096;
/** The same for a resume token, which holds what up to four admissions said. */
export const MAX_RESUME_LENGTH = 4 * MAX_TOKEN_LENGTH;
/** The longest name that a join or an admission may give. It is cut to what can be shown. */
export const MAX_NAME_LENGTH = 256;
/** The longest name of a team that is read. Whether the game has that team is for the server. */
export const MAX_TEAM_LENGTH = 64;
const HEX_32_BYTES = /^[0-9a-f]{64}$/;
/** Other servers that a grant names, at most. A client ignores any more. */
export const MAX_FLEET_ADDRESSES = 16;
/** What a client is told when its code differs from a server's that is older than its own files. */
export const STALE_SERVER =
  "The server is stale: the game has been edited since it started. Restart the server.";

/** A further player on the same connection. */
export interface LocalJoin {
  /** What other players see. */
  readonly name?: string;
  /** The team that it would like, in a game that has teams. */
  readonly team?: string;
  /** Its own, on a server that has a secret. Without one it is a guest of the first player. */
  readonly admission?: string;
}

/** A client's request for a seat, or to watch. Only `game` is needed. */
export interface JoinRequest {
  /** The game that the client runs. */
  readonly game: GameIdentity;
  /** The room to join or open. Without it, any public room with a free seat. */
  readonly room?: string;
  /** With `false`, a room that is not there is not opened: the join is refused as `absent`. */
  readonly create?: boolean;
  /** What other players see. The world has its first 32 bytes. */
  readonly name?: string;
  /** From the game's backend, for a server that has a secret. */
  readonly admission?: string;
  /** From an earlier grant. It stands in for the fields that say who joins, and where. */
  readonly resume?: string;
  /** Whether to watch, and take no seat. */
  readonly spectate?: boolean;
  /** Settings for the room, if this join opens it. */
  readonly settings?: Settings;
  /** The team that the player would like, in a game that has teams. */
  readonly team?: string;
  /** The players after the first, all seated or none. With `resume`, those to add. */
  readonly locals?: readonly LocalJoin[];
  /** With `resume` and `locals`: the live session that should take the new seats. */
  readonly session?: number;
  /** Further seats that the room must have, which are held for 30 s for those who name it. */
  readonly reserve?: number;
  /** Whether the client takes the messages about who is in the room. */
  readonly presence?: boolean;
}

/** How a match ended. */
export interface MatchOutcome {
  /** The match's id. */
  readonly match: string;
  /** The tick on which the game called `finish`. */
  readonly tick: number;
  /** Who held a seat then, and in a game with teams on which. */
  readonly players: readonly {
    readonly seat: number;
    readonly id: string;
    readonly name: string;
    readonly team?: string;
  }[];
  /** What the game's `result` gave, as JSON keeps it. */
  readonly result: unknown;
}

/** Where a session's datagrams may go. Each way carries the same datagrams. */
export interface Addresses {
  /** `host` is an IP address without brackets, or a name. */
  readonly udp: { readonly host: string; readonly port: number };
  /** A `ws:` or `wss:` URL. Each binary message is one datagram. */
  readonly webSocket: string;
  /** An `https:` URL, and for a self-signed certificate its SHA-256 in hex. */
  readonly webTransport?: { readonly url: string; readonly certificateHash?: string };
}

/** A join that succeeded: the ticket, and the ways to reach its room. */
export interface JoinGrant extends Addresses {
  readonly ticket: Ticket;
  /** The room's name. */
  readonly room: string;
  /** Brings this player, or spectator, back to this match. Keep it secret. */
  readonly resume: string;
  /** Origins of other servers that take the same joins, such as `https://b.example:7777`. */
  readonly fleet: readonly string[];
  /** The resume token's match, if that is over and the ticket is for a later one in its room. */
  readonly follows?: string;
  /** How the ticket's match ended, if it has; else how the one in `follows` did, if that is known. */
  readonly outcome?: MatchOutcome;
}

/** Why a join was refused. */
export type RefusalCode =
  /** The request, or the reply, is not what this module describes. */
  | "malformed"
  /** The request is over the server's size limit. */
  | "size"
  /** Another protocol version. */
  | "protocol"
  /** Another game, or another version of it. */
  | "game"
  /** The admission is missing, forged or expired, or is for another room. */
  | "admission"
  /** The resume token is wrong or expired. Join without it. */
  | "resume"
  /** The resume token's match is over. Join without it. */
  | "ended"
  /** The page's origin, or the way the request came, is not allowed. */
  | "forbidden"
  /** The server removed this player from this match. */
  | "removed"
  /** The settings, or the team, are not the game's. */
  | "settings"
  /** There is no such room to watch, or to join without opening it. */
  | "absent"
  /** The game has locked the room against new players. */
  | "locked"
  /** The game's code threw while the room was being opened. */
  | "fault"
  /** The room or the server has no place left. */
  | "full"
  /** Too many joins from this address. */
  | "rate"
  /** The server is overloaded, starting, stopping, or cut off from its fleet. */
  | "unavailable";

/** Each one's HTTP status. After 429 and 503, the same request may succeed later. */
const STATUSES: Record<RefusalCode, number> = {
  malformed: 400,
  size: 413,
  protocol: 409,
  game: 409,
  admission: 401,
  resume: 401,
  ended: 410,
  forbidden: 403,
  removed: 403,
  settings: 400,
  absent: 404,
  locked: 423,
  fault: 500,
  full: 503,
  rate: 429,
  unavailable: 503,
};

/** A join that failed. */
export interface JoinRefusal {
  /** The reason, for a program. A newer server may send one that is not listed. */
  readonly refused: RefusalCode;
  /** The cause and the remedy, for a person. */
  readonly message: string;
  /** Whether the same request may succeed later. */
  readonly retry: boolean;
  /** With `full`: it is the server that has no place, so another room would do no better. */
  readonly serverFull?: boolean;
  /** With `ended`: how the match ended, if it had a result and the server still knows it. */
  readonly outcome?: MatchOutcome;
}

/** The answer to a join. Tell the two apart by `"refused" in reply`. */
export type JoinReply = JoinGrant | JoinRefusal;

/** Makes a refusal. Whether to retry follows from the code. */
export function refusal(code: RefusalCode, message: string): JoinRefusal {
  const status = STATUSES[code];
  return { refused: code, message, retry: status === 429 || status === 503 };
}

/** The refusal of a server that has no place left in any room. A client waits for one. */
export function serverFull(message: string): JoinRefusal {
  return { ...refusal("full", message), serverFull: true };
}

/** The answer to a resume token whose match is over, for no reason that needs telling. */
export const ENDED: JoinRefusal = /* @__PURE__ */ refusal(
  "ended",
  "That match is over. Join without the resume token.",
);

/** The answer to a spectator, in a game whose views say nothing of what one may see. */
export const UNWATCHABLE: JoinRefusal = /* @__PURE__ */ refusal(
  "forbidden",
  "This game has hidden information, and no spectators. Its author can set views.spectators.",
);

/** The HTTP status that goes with a reply. */
export function statusOf(reply: JoinReply | { readonly left: true }): number {
  if (!("refused" in reply)) return 200;
  return Object.hasOwn(STATUSES, reply.refused) ? STATUSES[reply.refused] : 400;
}

/** The body of a request. Send it as `application/json`. */
export function encodeJoinRequest(request: JoinRequest): string {
  return JSON.stringify({ protocol: PROTOCOL_VERSION, ...request });
}

/** Reads a request's body. It never throws. */
export function parseJoinRequest(text: string): JoinRequest | JoinRefusal {
  return refuseMalformed("The request is not a Tickwire join", () => {
    const body = JsonObject.parse(text), protocol = body.integer("protocol", 0, 2 ** 31);
    if (protocol !== PROTOCOL_VERSION) {
      return refusal(
        "protocol",
        `The client speaks protocol ${protocol} and the server ${PROTOCOL_VERSION}. ` +
          `Update the ${protocol < PROTOCOL_VERSION ? "client" : "server"}.`,
      );
    }
    const game = body.object("game");
    return {
      game: {
        name: game.text("name", 32),
        version: game.integer("version", 0, 2 ** 31),
        simulation: game.integer("simulation", 0, 2 ** 31),
        checksum: game.integer("checksum", 0, 2 ** 32 - 1),
      },
      room: body.ifHas("room")?.matching("room", ROOM_NAME, "1 to 64 letters, digits, - or _"),
      create: body.ifHas("create")?.flag("create"),
      ...readPlayer(body),
      resume: body.ifHas("resume")?.text("resume", MAX_RESUME_LENGTH),
      spectate: body.ifHas("spectate")?.flag("spectate"),
      settings: body.ifHas("settings")?.scalars("settings"),
      locals: body.ifHas("locals")?.objects("locals", MAX_LOCAL_PLAYERS - 1).map(readPlayer),
      session: body.ifHas("session")?.integer("session", 0, 2 ** 32 - 1),
      reserve: body.ifHas("reserve")?.integer("reserve", 0, MAX_PLAYERS - 1),
      presence: body.ifHas("presence")?.flag("presence"),
    };
  });
}

function readPlayer(player: JsonObject): LocalJoin {
  return {
    name: player.ifHas("name")?.text("name", MAX_NAME_LENGTH),
    team: player.ifHas("team")?.text("team", MAX_TEAM_LENGTH),
    admission: player.ifHas("admission")?.text("admission", MAX_TOKEN_LENGTH),
  };
}

/** The body of a reply, with the ticket's keys in hex. */
export function encodeJoinReply(reply: JoinReply): string {
  if ("refused" in reply) return JSON.stringify(reply);
  const { ticket } = reply;
  const keys = { clientKey: bytesToHex(ticket.clientKey), serverKey: bytesToHex(ticket.serverKey) };
  return JSON.stringify({ ...reply, ticket: { ...ticket, ...keys } });
}

/** Reads a reply's body, whatever its status. It never throws: nonsense is a `malformed` refusal. */
export function parseJoinReply(text: string): JoinReply {
  return refuseMalformed("The answer is not from a Tickwire server", () => {
    const body = JsonObject.parse(text);
    if (body.ifHas("refused")) return readRefusal(body);
    const udp = body.object("udp");
    const webTransport = body.ifHas("webTransport")?.object("webTransport");
    return {
      ticket: readTicket(body.object("ticket")),
      room: body.matching("room", ROOM_NAME, "a room's name"),
      resume: body.text("resume", MAX_RESUME_LENGTH),
      udp: { host: udp.text("host", 255), port: udp.integer("port", 1, 65535) },
      webSocket: body.matching("webSocket", /^wss?:\/\/\S+$/, "a WebSocket URL"),
      webTransport: webTransport && {
        url: webTransport.matching("url", /^https:\/\/\S+$/, "an HTTPS URL"),
        certificateHash: webTransport.ifHas("certificateHash")
          ?.matching("certificateHash", HEX_32_BYTES, "32 bytes in hex"),
      },
      fleet: body.list("fleet", /^https?:\/\/\S+$/, "URLs").slice(0, MAX_FLEET_ADDRESSES),
      ...body.ifHas("follows") && { follows: body.text("follows", 128) },
      ...body.ifHas("outcome") && { outcome: readOutcome(body.object("outcome")) },
    };
  });
}

/** Reads a body that has `refused`. */
export function readRefusal(body: JsonObject): JoinRefusal {
  return {
    refused: body.text("refused", 32) as RefusalCode,
    message: body.text("message", 8192),
    retry: body.flag("retry"),
    ...body.ifHas("serverFull")?.flag("serverFull") && { serverFull: true },
    ...body.ifHas("outcome") && { outcome: readOutcome(body.object("outcome")) },
  };
}

function readOutcome(outcome: JsonObject): MatchOutcome {
  const players = outcome.objects("players").map((player) => ({
    seat: player.integer("seat", 0, MAX_PLAYERS - 1),
    id: player.text("id", MAX_NAME_LENGTH),
    name: player.text("name", MAX_NAME_LENGTH),
    ...player.ifHas("team") && { team: player.text("team", MAX_TEAM_LENGTH) },
  }));
  const match = outcome.text("match", 128), tick = outcome.integer("tick", 0, MAX_TICK);
  return { match, tick, players, result: outcome.value("result") };
}

function readTicket(ticket: JsonObject): Ticket {
  const config = ticket.object("config");
  const key = (name: string) => hexToBytes(ticket.matching(name, HEX_32_BYTES, "32 bytes in hex"));
  return {
    match: ticket.text("match", 128),
    epoch: ticket.integer("epoch", 0, Number.MAX_SAFE_INTEGER),
    config: {
      seed: config.integer("seed", -(2 ** 31), 2 ** 31 - 1),
      tickRate: config.integer("tickRate", MIN_TICK_RATE, MAX_TICK_RATE),
      settings: config.scalars("settings"),
      ...config.ifHas("isPrivate") && { isPrivate: config.flag("isPrivate") },
    },
    seat: ticket.ifHas("seat")?.integer("seat", 0, MAX_PLAYERS - 1),
    ...ticket.ifHas("seats") && { seats: ticket.integers("seats", 0, MAX_PLAYERS - 1) },
    ...ticket.ifHas("presence") && { presence: ticket.flag("presence") },
    ...ticket.ifHas("hints") && { hints: ticket.flag("hints") },
    ...ticket.ifHas("vantage") && { vantage: ticket.integer("vantage", 0, 2 ** 32 - 1) },
    ...ticket.ifHas("mailbox") && { mailbox: ticket.integer("mailbox", 0, 2 ** 32 - 1) },
    seatKept: ticket.ifHas("seatKept")?.flag("seatKept"),
    holdTicks: ticket.integer("holdTicks", 0, 2 ** 16),
    redundancy: ticket.is("redundancy", "auto")
      ? "auto"
      : ticket.integer("redundancy", 1, MAX_REDUNDANCY),
    session: ticket.integer("session", 0, 2 ** 32 - 1),
    clientKey: key("clientKey"),
    serverKey: key("serverKey"),
  };
}

/** What `read` gives, or a `malformed` refusal that starts with `what`. */
export function refuseMalformed<T>(what: string, read: () => T): T | JoinRefusal {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof ShapeError)) throw error;
    return refusal("malformed", `${what}: ${error.message}.`);
  }
}
