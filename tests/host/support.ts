// A server in the test's own process, and the ways in which a test talks to one.
import { request } from "node:http";
import { assert, assertEquals } from "@std/assert";
import { rulesOf } from "../../engine/game/rules.ts";
import { type LogEntry, type ServerOptions, signAdmission, startServer } from "../../host.ts";
import { connect } from "../../net/connect/connect.ts";
import { openUdp } from "../../net/host/udp_transport.ts";
import { type ClientMessage, writeClientMessage } from "../../net/protocol/client_messages.ts";
import {
  encodeJoinRequest,
  type JoinGrant,
  type JoinRequest,
  parseJoinReply,
} from "../../net/protocol/join.ts";
import { Link } from "../../net/protocol/link.ts";
import { readServerMessages, type ServerMessage } from "../../net/protocol/server_messages.ts";
import { readMetrics, readRooms, until } from "../support/processes.ts";
import puppet from "./puppet.ts";

export const PUPPET = new URL("./puppet.ts", import.meta.url);
export const SECRET = "a secret that only these tests know";

type Reachable = { readonly url: string };
type Headers = Record<string, string>;

export async function host(options: Partial<ServerOptions> = {}) {
  const log: LogEntry[] = [];
  const server = await startServer({
    ...{ game: PUPPET, port: 0, webtransport: "off" },
    // The test's own work, and a busy machine, would count as the server's load.
    maxLoadPercent: 100,
    log: (entry) => log.push(entry),
    ...options,
  });
  return {
    ...server,
    log,
    logged: (event: string) => until(event, () => log.find((entry) => entry.event === event)),
    rooms: () => readRooms(server.url, options.secret),
    metrics: () => readMetrics(server.url, options.secret),
  };
}

export function admit(player: string, more = {}, secret = SECRET): string {
  return signAdmission(secret, { player, expiresAtMs: Date.now() + 600_000, ...more });
}

/** An HTTP request with any path and headers, which `fetch` would not send as they are. */
export function http(
  { url }: Reachable,
  path: string,
  { body, ...options }: { method?: string; headers?: Headers; body?: string } = {},
): Promise<{ status: number; headers: Record<string, unknown>; text: string }> {
  return new Promise((resolve, reject) => {
    request(url, { path, agent: false, ...options }, async (response) => {
      let text = "";
      for await (const chunk of response) text += chunk;
      resolve({ status: response.statusCode!, headers: response.headers, text });
    }).on("error", reject).end(body);
  });
}

export async function join(server: Reachable, asked: Partial<JoinRequest> = {}, headers?: Headers) {
  const body = encodeJoinRequest({ game: rulesOf(puppet).identity, ...asked });
  return parseJoinReply((await http(server, "/join", { method: "POST", headers, body })).text);
}

/** `granted`, or the code of the refusal. */
export async function outcome(...call: Parameters<typeof join>): Promise<string> {
  const reply = await join(...call);
  return "refused" in reply ? reply.refused : "granted";
}

export async function grant(...call: Parameters<typeof join>): Promise<JoinGrant> {
  const reply = await join(...call);
  assert(!("refused" in reply), JSON.stringify(reply));
  return reply;
}

/** A whole client, once it is in control. */
export async function play({ url }: Reachable, options: Parameters<typeof connect>[1] = {}) {
  const client = connect(puppet, { server: url, transport: openUdp, mode: "lockstep", ...options });
  const player = Object.assign(client, { [Symbol.dispose]: () => client.disconnect() });
  try {
    await until("the client to be live", () => client.status === "live" || client.closed);
    assertEquals(client.closed, undefined);
  } catch (error) {
    client.disconnect();
    throw error;
  }
  return player;
}

/** Waits until the server has confirmed `ticks` more ticks to a client. */
export async function playsOn(client: Awaited<ReturnType<typeof play>>, ticks = 10): Promise<void> {
  const wanted = client.confirmed!.tick + ticks;
  await until("more ticks", () => client.status === "live" && client.confirmed!.tick >= wanted);
}

/** A client with real keys that says whatever the test likes, and runs no game. */
export class Rogue implements AsyncDisposable {
  readonly heard: ServerMessage[] = [];
  readonly grant: JoinGrant;
  readonly #link: Link;
  readonly #socket = Deno.listenDatagram({ transport: "udp", hostname: "127.0.0.1", port: 0 });
  readonly #listening = this.#listen().catch(() => {});

  constructor(grant: JoinGrant) {
    const { session, epoch, clientKey, serverKey } = grant.ticket;
    this.grant = grant;
    this.#link = new Link({ session, epoch, sendKey: clientKey, receiveKey: serverKey });
  }

  /** Joins, and answers the challenge. */
  static async seated(...call: Parameters<typeof join>): Promise<Rogue> {
    const rogue = new Rogue(await grant(...call));
    await rogue.repeatUntil("ack");
    return rogue;
  }

  last<K extends ServerMessage["type"]>(type: K) {
    return this.heard.findLast((it): it is Extract<ServerMessage, { type: K }> => it.type === type);
  }

  /** A datagram with these messages, and with the answer to any challenge. */
  encrypt(...messages: ClientMessage[]): Uint8Array {
    const writer = this.#link.begin(performance.now());
    // The request pays for a challenge, which may be no larger than what it answers.
    const filler = { type: "frameRequest", firstTick: 2 ** 29, count: 0 } as const;
    for (const message of [this.last("challenge") ?? filler, ...messages]) {
      writeClientMessage(writer, message, rulesOf(puppet).input);
    }
    return this.#link.encrypt(writer);
  }

  /** Takes a datagram from the server. */
  decrypt(datagram: Uint8Array): void {
    const messages = this.#link.decrypt(datagram, performance.now(), readServerMessages);
    if (typeof messages !== "string") this.heard.push(...messages);
  }

  async send(datagram: Uint8Array): Promise<void> {
    const { port } = this.grant.udp;
    await this.#socket.send(datagram, { transport: "udp", hostname: "127.0.0.1", port });
  }

  /** Sends `messages` again and again, until the server has sent a message of `type`. */
  repeatUntil<K extends ServerMessage["type"]>(type: K, messages = (): ClientMessage[] => []) {
    return until(type, async () => {
      await this.send(this.encrypt(...messages()));
      return this.last(type);
    });
  }

  /** Input for a tick a little ahead of the server's. */
  input(words: number[], changes = {}): ClientMessage {
    const tick = this.last("ack")!.serverTickProcessed, seat = this.grant.ticket.seat!;
    const inputs = Array(10).fill(Int32Array.from(words));
    const ticks = { clientAckServerTick: tick, newestTick: tick + 30 };
    return { type: "input", seat, ready: true, ...ticks, inputs, ...changes };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#socket.close();
    await this.#listening;
  }

  async #listen(): Promise<void> {
    for await (const [datagram] of this.#socket) this.decrypt(datagram);
  }
}
