import type { Game, Schema } from "../../engine/game/contract.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import { Client, type Granted } from "../client/client.ts";
import type { ClientOptions } from "../client/options.ts";
import type { Clock } from "../lobby/clock.ts";
import type { CipherFactory } from "../protocol/cipher.ts";
import {
  encodeJoinRequest,
  type JoinGrant,
  type JoinRefusal,
  type JoinRequest,
} from "../protocol/join.ts";
import { encodeLeaveRequest } from "../protocol/leave.ts";
import type { Ticket } from "../protocol/ticket.ts";
import { type Joining, Peer, type Surroundings } from "./peer.ts";
import type { Network } from "./profiles.ts";
import type { SimulatedServer } from "./server.ts";

/** A join that has had no answer for this long is given up, and tried again. */
const JOIN_TIMEOUT_MS = 3000;

/** Who joins, and how. */
export interface SimulatedPlayerOptions {
  readonly seed: number;
  readonly clock: Clock;
  /** The server that its next join reaches, as a load balancer would choose. */
  entrance(): SimulatedServer | undefined;
  /** The server that a grant's address leads to. */
  serverAt(url: string): SimulatedServer | undefined;
  /** What it asks for, until it has a resume token. */
  readonly request?: Omit<JoinRequest, "game">;
  readonly network?: Network;
  readonly client?: Partial<ClientOptions>;
  readonly cipher?: CipherFactory;
}

/** A client's process that joins simulated servers by itself, and comes back by its resume token. */
export class SimulatedPlayer<T extends Schema = Schema> implements Surroundings {
  readonly peer: Peer<T>;
  /** The answers to its newest join that was granted, and to its newest that was not. */
  grant: JoinGrant | undefined;
  refusal: JoinRefusal | undefined;
  readonly #options: SimulatedPlayerOptions;
  /** Where each of its sessions is. */
  readonly #urls = new WeakMap<Ticket, string>();
  #askedMs = -Infinity;
  #cancel: (() => void) | undefined;
  #wakeAtMs = Infinity;

  constructor(game: Game<T>, options: SimulatedPlayerOptions) {
    const { client, cipher, network = "lan", seed } = this.#options = options;
    const players = [{}, ...(options.request?.locals ?? []).map(() => ({}))];
    this.peer = new Peer(this, new Client(game, client, cipher, players), undefined, network, seed);
    // A server sends from timers of its own, so each datagram may bring the next wake forward.
    const { path } = this.peer, send = path.send;
    path.send = (datagram) => {
      send(datagram);
      this.#schedule();
    };
    this.#schedule();
  }

  get nowMs(): number {
    return this.#options.clock.now();
  }

  get client(): Client<T> {
    return this.peer.client;
  }

  /** Gives up its seats: by a datagram, and if it is as new as presence, by a request too. */
  leave(): void {
    const { grant } = this, server = this.#options.entrance();
    if (grant?.ticket.presence && server?.isServing) server.leave(encodeLeaveRequest(grant));
    this.client.leave(this.peer.localMs);
    this.#schedule();
  }

  /** Ends its process, without a word to the server. */
  kill(): void {
    this.client.close("left", "");
  }

  requestTicket(_: Joining, grant: (ticket: Ticket, granted?: Granted) => void): void {
    const server = this.#options.entrance(), askedMs = this.nowMs;
    if (!server?.isServing || askedMs - this.#askedMs < JOIN_TIMEOUT_MS) return;
    const { request } = this.#options;
    const asked = this.grant ? { resume: this.grant.resume, presence: request?.presence } : request;
    this.#askedMs = askedMs;
    const game = rulesOf(this.client.game).identity;
    server.join(encodeJoinRequest({ game, ...asked })).then((reply) => {
      if (this.#askedMs !== askedMs) return;
      this.#askedMs = -Infinity;
      if ("refused" in reply) {
        this.refusal = reply;
        if (reply.outcome) this.client.learn(reply.outcome);
        if (!reply.retry && this.client.isAway) this.client.close("refused", reply.message);
        return;
      }
      this.grant = reply;
      this.#urls.set(reply.ticket, reply.udp.host);
      grant(reply.ticket, reply);
    });
  }

  readonly #wake = (): void => {
    const { peer, nowMs } = this, url = peer.ticket && this.#urls.get(peer.ticket);
    const server = url === undefined ? undefined : this.#options.serverAt(url);
    this.#wakeAtMs = Infinity;
    for (let datagram; (datagram = peer.up.take(nowMs));) server?.receive(datagram, peer.path);
    if (peer.nextMs <= nowMs) peer.run();
    this.#schedule();
  };

  #schedule(): void {
    const atMs = Math.min(this.peer.nextMs, this.peer.up.nextArrivalMs);
    if (atMs >= this.#wakeAtMs) return;
    this.#cancel?.();
    this.#wakeAtMs = atMs;
    // A hair late, so that rounding cannot leave it just short of what it was waiting for.
    this.#cancel = this.#options.clock.after(atMs - this.nowMs + 1e-6, this.#wake);
  }
}
