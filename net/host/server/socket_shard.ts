import { type Rules, rulesOf } from "../../../engine/game/rules.ts";
import type { ShardConfig, ShardListener, ShardReport } from "../../lobby/shard/messages.ts";
import { Shard } from "../../lobby/shard/shard.ts";
import type { CloseReason } from "../../protocol/close.ts";
import { sessionOf } from "../../protocol/encryption.ts";
import { thisThread } from "./machine.ts";
import { SocketPool } from "./socket_pool.ts";
import { UdpPath, type UdpSocket } from "./udp.ts";

/** The first datagrams from an address may need a challenge for an answer, so they do not wait. */
const HANDSHAKE_DATAGRAMS = 64;

export interface SocketShardConfig extends ShardConfig {
  readonly udp: "standard" | "batch";
}

export interface SocketShardListener extends ShardListener {
  /** A datagram for a tunnel's client. */
  tunnelled(tunnel: number, datagram: Uint8Array): void;
}

/** How a shard and its thread are doing. */
export interface ThreadReport extends ShardReport {
  readonly socketErrors: number;
}

interface Attachment {
  /** The socket that the session was told to use. */
  readonly socket: UdpSocket;
  /** The way that its last datagram came. It is kept only to save making it again. */
  path: UdpPath | undefined;
}

/** A shard on UDP sockets of its own. Its public methods are the main thread's to call. */
export class SocketShard extends Shard {
  readonly #listener: SocketShardListener;
  readonly #attachments = new Map<number, Attachment>();
  #sockets: SocketPool | undefined;

  constructor(game: Rules, config: SocketShardConfig, listener: SocketShardListener) {
    super({ game, config, listener, system: thisThread() });
    this.#listener = listener;
  }

  /** Opens the first of `ports` now, and the others when they are needed. */
  listen(hostname: string, ports: readonly number[]): void {
    this.#closeSockets();
    this.#sockets = new SocketPool({ hostname, ports }, this.#receive, this.#listener.log);
  }

  /** Runs the game of the module at `gameUrl` in the rooms that open from here on. */
  async load(gameUrl: string): Promise<void> {
    this.game = rulesOf((await import(gameUrl)).default);
  }

  /** Takes a datagram that came to the main thread by WebSocket or WebTransport. */
  tunnel(tunnel: number, datagram: Uint8Array): void {
    // A view would take its whole buffer with it to another thread.
    const send = (reply: Uint8Array): void => this.#listener.tunnelled(tunnel, reply.slice());
    this.roomFor(datagram)?.receive(datagram, { address: `tunnel ${tunnel}`, send }, true);
  }

  override report(): ThreadReport {
    return { ...super.report(), socketErrors: this.#sockets?.errors ?? 0 };
  }

  override async stop(reason: CloseReason, detail: string): Promise<void> {
    await super.stop(reason, detail);
    this.#closeSockets();
  }

  protected attach(session: number): number {
    const socket = this.#sockets!.choose();
    socket.sessions++;
    this.#attachments.set(session, { socket, path: undefined });
    return socket.port;
  }

  protected detach(session: number): void {
    this.#attachments.get(session)!.socket.sessions--;
    this.#attachments.delete(session);
  }

  readonly #receive = (datagram: Uint8Array, from: Deno.NetAddr, socket: UdpSocket): void => {
    const hosted = this.roomFor(datagram);
    if (!hosted) return;
    const attachment = this.#attachments.get(sessionOf(datagram)!)!;
    if (!attachment.path?.leadsTo(socket, from)) attachment.path = new UdpPath(socket, from);
    hosted.receive(datagram, attachment.path, ++attachment.path.received <= HANDSHAKE_DATAGRAMS);
  };

  #closeSockets(): void {
    this.#sockets?.close();
    this.#sockets = undefined;
  }
}
