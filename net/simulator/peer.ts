import type { Schema } from "../../engine/game/contract.ts";
import type { Client } from "../client/client.ts";
import { ClientTotals } from "../client/stats.ts";
import type { Ticket } from "../protocol/ticket.ts";
import type { Path } from "../room/address_check.ts";
import type { PlayerIdentity } from "../../engine/game/frame.ts";
import { LossyLink } from "./lossy_link.ts";
import type { Network } from "./profiles.ts";

/** Datagrams that a socket holds for a process that is not reading. */
export const SOCKET_QUEUE = 256;
const JOIN_RETRY_MS = 500;

/** Who asks for a ticket. */
export interface Joining {
  /** `undefined` for a spectator. */
  readonly player: PlayerIdentity | undefined;
  /** The newest ticket that it was given. */
  readonly ticket: Ticket | undefined;
}

/** What a peer needs of the simulation around it. */
export interface Surroundings {
  readonly nowMs: number;
  /** Answers a join, now or later, unless the server is away or refuses. */
  requestTicket(joining: Joining, grant: (ticket: Ticket) => void): void;
}

/** A simulated machine: a client's process, its clock, and its link to the server. */
export class Peer<T extends Schema = Schema> implements Joining {
  client: Client<T>;
  /** Runs after each update: the bot, or a test's script. */
  drive: (() => void) | undefined;
  ticket: Ticket | undefined;
  /** The client's totals when measuring began. */
  warm: ClientTotals = new ClientTotals();
  path: Path;
  /** Its clock's speed. */
  clockRate = 1;
  /** If set, it updates at this interval, as a page does, and not when the client asks. */
  frameMs: number | undefined;
  pausedUntilMs = -Infinity;
  /** Each may change a datagram before the link, or drop it by giving `undefined`. */
  tamperUp: ((datagram: Uint8Array) => Uint8Array | undefined) | undefined;
  tamperDown: ((datagram: Uint8Array) => Uint8Array | undefined) | undefined;
  readonly player: PlayerIdentity | undefined;
  readonly up: LossyLink;
  readonly down: LossyLink;
  readonly #world: Surroundings;
  readonly #clockOffsetMs: number;
  readonly #socket: Uint8Array[] = [];
  #updateAtMs: number;
  #joinAtMs = -Infinity;
  #granted: { readonly ticket: Ticket; readonly atMs: number } | undefined;

  constructor(
    world: Surroundings,
    client: Client<T>,
    player: PlayerIdentity | undefined,
    network: Network,
    seed: number,
  ) {
    this.client = client;
    this.player = player;
    this.up = new LossyLink(network, seed);
    this.down = new LossyLink(network, ~seed);
    this.path = this.moveTo(`${seed}`);
    this.#world = world;
    this.#clockOffsetMs = (seed >>> 0) / 1000;
    this.#updateAtMs = world.nowMs;
  }

  /** The time on its own clock. */
  get localMs(): number {
    return this.#clockOffsetMs + this.#world.nowMs * this.clockRate;
  }

  /** When it next has something to do. */
  get nextMs(): number {
    return Math.min(this.down.nextArrivalMs, Math.max(this.#updateAtMs, this.pausedUntilMs));
  }

  /** Gives it a new address. What is sent to the old one is lost. */
  moveTo(address: string): Path {
    return this.path = {
      address,
      send: (datagram) => {
        const sent = this.tamperDown ? this.tamperDown(datagram) : datagram;
        if (sent && this.path.address === address) this.down.send(sent, this.#world.nowMs);
      },
    };
  }

  /** Replaces its process. The new one has the old one's resume token, and nothing else. */
  restart(client: Client<T>): void {
    this.client = client;
    this.warm = new ClientTotals();
    this.#granted = undefined;
    this.#updateAtMs = this.#world.nowMs;
    this.moveTo(`${this.path.address}'`);
  }

  /** Does what is due. */
  run(): void {
    const { nowMs } = this.#world, { client, localMs } = this, socket = this.#socket;
    for (let datagram; (datagram = this.down.take(nowMs));) {
      if (socket.length < SOCKET_QUEUE) socket.push(datagram);
    }
    if (nowMs < this.pausedUntilMs) return;
    while (socket.length > 0) client.receive(socket.shift()!, localMs);
    if (nowMs < this.#updateAtMs) return;
    this.#join(nowMs);
    client.update(localMs);
    this.drive?.();
    const waitMs = this.frameMs ?? Math.min((client.wakeAtMs - localMs) / this.clockRate, 100);
    this.#updateAtMs = client.closed ? Infinity : nowMs + waitMs;
  }

  /** A join takes two round trips, as a TCP handshake and a request do, and fails on a cut link. */
  #join(nowMs: number): void {
    const { up, down, client } = this;
    if (this.#granted) {
      if (nowMs < this.#granted.atMs) return;
      const { ticket } = this.#granted;
      this.#granted = undefined;
      if (nowMs < down.cutUntilMs) return;
      const send = (datagram: Uint8Array): void => {
        const sent = this.tamperUp ? this.tamperUp(datagram) : datagram;
        if (sent) up.send(sent, this.#world.nowMs);
      };
      if (client.connect(ticket, send, this.localMs)) this.ticket = ticket;
    } else if (nowMs >= this.#joinAtMs && client.needsTicket(this.localMs)) {
      this.#joinAtMs = nowMs + JOIN_RETRY_MS;
      if (nowMs < Math.max(up.cutUntilMs, down.cutUntilMs)) return;
      this.#world.requestTicket(this, (ticket) => {
        const atMs = this.#world.nowMs + 2 * (up.conditions.delayMs + down.conditions.delayMs);
        if (this.client === client) this.#granted = { ticket, atMs };
      });
    }
  }
}
