// `POST /join`: the JSON that a client sends, and the JSON that it gets back.
import { bytesToHex, hexToBytes } from "../../deps.ts";
import { MAX_TICK_RATE, MIN_TICK_RATE } from "../../engine/game/match_config.ts";
import { MAX_PLAYERS } from "../../engine/game/definition.ts";
import type { GameIdentity } from "../../engine/game/rules.ts";
import type { Settings } from "../../engine/game/settings.ts";
import { JsonObject, ShapeError } from "./json_object.ts";
import { MAX_REDUNDANCY, PROTOCOL_VERSION } from "./limits.ts";
import type { Ticket } from "./ticket.ts";

/** A room's name. It is safe in a URL, a file's name and a log. */
export const ROOM_NAME = /^[\w-]{1,64}$/;
/** Characters in an admission or a resume token, at most. */
export const MAX_TOKEN_LENGTH = 4096;
const HEX_32_BYTES = /^[0-9a-f]{64}$/;
/** Other servers that a grant names, at most. A client ignores any more. */
export const MAX_FLEET_ADDRESSES = 16;
/** What a client is told when its code differs from a server's that is older than its own files. */
export const STALE_SERVER =
  "The server is stale: the game has been edited since it started. Restart the server.";

/** A client's request for a seat, or to watch. Only `game` is needed. */
export interface JoinRequest {
  /** The game that the client runs. */
  readonly game: GameIdentity;
  /** The room to join or open. Without it, any public room with a free seat. */
  readonly room?: string;
  /** What other players see. It is cut to 32 bytes. */
  readonly name?: string;
  /** From the game's backend, for a server that has a secret. */
  readonly admission?: string;
  /** From an earlier grant. It stands in for every other field but `game`. */
  readonly resume?: string;
  /** Whether to watch, and take no seat. */
  readonly spectate?: boolean;
  /** Settings for the room, if this join opens it. */
  readonly settings?: Settings;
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
  /** The settings are not the game's. */
  | "settings"
  /** There is no such room to watch. */
  | "absent"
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

/** The HTTP status that goes with a reply. */
export function statusOf(reply: JoinReply): number {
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
      name: body.ifHas("name")?.text("name", 256),
      admission: body.ifHas("admission")?.text("admission", MAX_TOKEN_LENGTH),
      resume: body.ifHas("resume")?.text("resume", MAX_TOKEN_LENGTH),
      spectate: body.ifHas("spectate")?.flag("spectate"),
      settings: body.ifHas("settings")?.scalars("settings"),
    };
  });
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
    if (body.ifHas("refused")) {
      const refused = body.text("refused", 32) as RefusalCode;
      const reply = { refused, message: body.text("message", 8192), retry: body.flag("retry") };
      return body.ifHas("serverFull")?.flag("serverFull") ? { ...reply, serverFull: true } : reply;
    }
    const udp = body.object("udp");
    const webTransport = body.ifHas("webTransport")?.object("webTransport");
    return {
      ticket: readTicket(body.object("ticket")),
      room: body.matching("room", ROOM_NAME, "a room's name"),
      resume: body.text("resume", MAX_TOKEN_LENGTH),
      udp: { host: udp.text("host", 255), port: udp.integer("port", 1, 65535) },
      webSocket: body.matching("webSocket", /^wss?:\/\/\S+$/, "a WebSocket URL"),
      webTransport: webTransport && {
        url: webTransport.matching("url", /^https:\/\/\S+$/, "an HTTPS URL"),
        certificateHash: webTransport.ifHas("certificateHash")
          ?.matching("certificateHash", HEX_32_BYTES, "32 bytes in hex"),
      },
      fleet: body.list("fleet", /^https?:\/\/\S+$/, "URLs").slice(0, MAX_FLEET_ADDRESSES),
    };
  });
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

function refuseMalformed<T>(what: string, read: () => T): T | JoinRefusal {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof ShapeError)) throw error;
    return refusal("malformed", `${what}: ${error.message}.`);
  }
}
