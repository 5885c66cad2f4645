import { isMainThread } from "node:worker_threads";
import { type Rules, rulesOf } from "../../../engine/game/rules.ts";
import type { Clock } from "../../lobby/clock.ts";
import type {
  Admitted,
  ShardConfig,
  ShardListener,
  ShardReport,
} from "../../lobby/shard/messages.ts";
import { Shard } from "../../lobby/shard/shard.ts";
import type { Thread } from "../../lobby/system.ts";
import type { Watchdog } from "../../lobby/watchdog.ts";
import type { CipherFactory } from "../../protocol/cipher.ts";
import type { CloseReason } from "../../protocol/close.ts";
import { sessionOf } from "../../protocol/encryption.ts";
import type { Path } from "../../room/address_check.ts";
import type { Arrival, Refusal } from "../../room/room.ts";
import { droppedLines } from "../log.ts";
import { loadSodiumCipher } from "../sodium_cipher.ts";
import { thisThread } from "./machine.ts";
import type { DatagramHandler } from "./sockets/endpoint.ts";
import { type PooledPort, type PoolOptions, SocketPool } from "./sockets/pool.ts";

/** The first datagrams from an address may need a challenge for an answer, so they do not wait. */
const HANDSHAKE_DATAGRAMS = 64;

export interface SocketShardConfig extends ShardConfig {
  readonly udp: PoolOptions["udp"];
}

export interface SocketShardListener extends ShardListener {
  /** A datagram for a tunnel's client. */
  tunnelled(tunnel: number, datagram: Uint8Array): void;
}

/** How a shard and its thread are doing. */
export interface ThreadReport extends ShardReport {
  readonly socketErrors: number;
  /** What its game printed and was lost, if it is not on the main thread. */
  readonly droppedLines: number;
}

interface Attachment {
  /** The port that the session was told to use. */
  readonly port: PooledPort;
  /** The way that its last datagram came. It is kept only to save making it again. */
  path: Path | undefined;
  /** Datagrams that have come that way. */
  received: number;
}

/** A shard on UDP sockets of its own. Its public methods are the main thread's to call. */
export class SocketShard extends Shard {
  readonly #listener: SocketShardListener;
  readonly #attachments = new Map<number, Attachment>();
  readonly #udp: PoolOptions["udp"];
  #sockets: SocketPool | undefined;
  #cipher: CipherFactory | undefined;

  constructor(game: Rules, config: SocketShardConfig, listener: SocketShardListener) {
    const system = withSockets(thisThread(), () => this.#sockets);
    const room = { ...config.room, cipher: (key: Uint8Array) => this.#cipher!(key) };
    super({ game, config: { ...config, room }, listener, system });
    this.#udp = config.udp;
    this.#listener = listener;
  }

  /** Opens the first of `ports` now, and the others when they are needed. */
  async listen(hostname: string, ports: readonly number[]): Promise<void> {
    this.#cipher = await loadSodiumCipher();
    this.#closeSockets();
    const options = { udp: this.#udp, hostname, ports };
    this.#sockets = new SocketPool(options, this.#receive, this.#listener.log);
  }

  /** Notes an address of this machine at which a client has reached it, and so may send to. */
  reachedAt(address: string): void {
    this.#sockets?.reachedAt(address);
  }

  override admit(match: string, arrival: Arrival): Admitted | Refusal | "busy" {
    // A goodbye that came before this join must not be taken for one that undoes it.
    this.#sockets?.poll();
    return super.admit(match, arrival);
  }

  /** Runs the game of the module at `gameUrl` in the rooms that open from here on. */
  async load(gameUrl: string, tickRate: number): Promise<void> {
    this.tickRate = tickRate;
    this.game = rulesOf((await import(gameUrl)).default);
  }

  /** Takes a datagram that came to the main thread by WebSocket or WebTransport. */
  tunnel(tunnel: number, datagram: Uint8Array): void {
    // A view would take its whole buffer with it to another thread.
    const send = (reply: Uint8Array): void => this.#listener.tunnelled(tunnel, reply.slice());
    this.roomFor(datagram)?.receive(datagram, { address: `tunnel ${tunnel}`, send }, true);
  }

  override report(): ThreadReport {
    const socketErrors = this.#sockets?.errors ?? 0;
    return { ...super.report(), socketErrors, droppedLines: isMainThread ? 0 : droppedLines() };
  }

  override async stop(reason: CloseReason, detail: string): Promise<void> {
    await super.stop(reason, detail);
    this.#closeSockets();
  }

  protected attach(session: number): number {
    const port = this.#sockets!.choose();
    port.sessions++;
    this.#attachments.set(session, { port, path: undefined, received: 0 });
    return port.endpoint.port;
  }

  protected detach(session: number): void {
    this.#attachments.get(session)!.port.sessions--;
    this.#attachments.delete(session);
  }

  readonly #receive: DatagramHandler = (datagram, origin, arrivedMs) => {
    const hosted = this.roomFor(datagram);
    if (!hosted) return;
    const attachment = this.#attachments.get(sessionOf(datagram)!)!;
    const path = origin.pathBack(attachment.path);
    if (path !== attachment.path) {
      attachment.path = path;
      attachment.received = 0;
    }
    hosted.receive(datagram, path, ++attachment.received <= HANDSHAKE_DATAGRAMS, arrivedMs);
  };

  #closeSockets(): void {
    this.#sockets?.close();
    this.#sockets = undefined;
  }
}

/** A thread that reads its sockets before each wake, and empties them before any game's code. */
function withSockets(thread: Thread, sockets: () => SocketPool | undefined): Thread {
  const { clock, watchdog } = thread;
  const after: Clock["after"] = (delayMs, callback) =>
    clock.after(delayMs, () => {
      sockets()?.poll();
      callback();
    });
  const run: Watchdog["run"] = (limitMs, work) => {
    sockets()?.flush();
    return watchdog.run(limitMs, work);
  };
  return { ...thread, clock: { ...clock, after }, watchdog: { run } };
}
