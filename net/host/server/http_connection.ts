import { Buffer } from "node:buffer";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { Duplex } from "node:stream";
import { type SecureContext, TLSSocket } from "node:tls";
import { subscriberOf } from "../../lobby/address_limit.ts";
import type { FairQueue } from "./fair_queue.ts";

/** What is parsed at once, at most. It ends early with a request's head. */
const READ_BYTES = 1024;
/** A head and its body, so that a join takes one turn. */
const READS_PER_TURN = 2;
/** What is written in one turn, at most. */
const WRITE_BYTES = 65_536;
const END_OF_HEAD = /\n\r?\n/;
/** Probes have a lane of their own, since they may share a balancer's address with a flood. */
const PROBE = /^(GET|HEAD) \/(healthz|readyz)[ ?]/;
const TOO_SLOW = "HTTP/1.1 408 Request Timeout\r\nconnection: close\r\n\r\n";
const NOTHING: Buffer = Buffer.alloc(0);

/** How long a connection is given. */
export interface Patience {
  /** For a whole request, from its first byte or a new connection's start; and to take a write. */
  readonly requestMs: number;
  /** Between an answer and the next request. */
  readonly idleMs: number;
}

/**
 * Stands between a socket and the HTTP parser, and passes bytes on only in its turns. Left to
 * itself the parser takes all that has come on every socket: one read can hold 2,000 requests.
 * It emits `idle` when it is only kept for a next request, and `busy` when that starts.
 */
export class HttpConnection extends Duplex {
  readonly address: string;
  readonly #queue: FairQueue;
  readonly #patience: Patience;
  readonly #subscriber: string;
  #socket: Socket;
  #state: "new" | "receiving" | "idle" | "upgraded" = "new";
  #deadlineMs: number;
  #lane: string;
  #unread = NOTHING;
  #isFeeding = false;
  #hasEnded = false;
  /** The requests that have no whole answer yet, the oldest first. */
  readonly #requests: IncomingMessage[] = [];

  /** With `tls`, the socket's first bytes start a handshake. */
  constructor(
    socket: Socket,
    queue: FairQueue,
    patience: Patience,
    tls: SecureContext | undefined,
  ) {
    super();
    this.address = socket.remoteAddress ?? "";
    this.#lane = this.#subscriber = subscriberOf(this.address);
    this.#socket = socket;
    this.#queue = queue;
    this.#patience = patience;
    this.#deadlineMs = performance.now() + patience.requestMs;
    this.#watch(socket);
    if (tls) socket.once("readable", () => this.#shakeHands(tls).catch(() => this.destroy()));
    else socket.on("data", this.#receive).on("end", this.#end);
  }

  /** Takes no further request until this one is answered. */
  track(request: IncomingMessage, response: ServerResponse): void {
    this.#requests.push(request);
    response.once("finish", () => {
      this.#requests.shift();
      if (this.destroyed || this.#state === "upgraded") return;
      const isIdle = this.#requests.length === 0 && this.#unread.length === 0;
      this.#state = isIdle ? "idle" : "receiving";
      this.#allow(isIdle ? this.#patience.idleMs : this.#patience.requestMs);
      if (isIdle) this.emit("idle");
      this.#feed();
    });
  }

  /** Gives up the socket, paused, and the bytes that have come after `head`. */
  upgrade(head: Buffer): [socket: Socket, head: Buffer] {
    const rest = Buffer.concat([head, this.#unread]);
    this.#state = "upgraded";
    this.#unread = NOTHING;
    return [this.#socket.pause().off("data", this.#receive).off("end", this.#end), rest];
  }

  /** Closes it if the client has had its time. The time that an answer takes is not the client's. */
  expire(nowMs: number): void {
    if (nowMs < this.#deadlineMs || this.#state === "upgraded") return;
    if (this.#isAnswering && this.writableLength === 0) return;
    if (this.#state === "receiving" && this.writableLength === 0) this.#socket.write(TOO_SLOW);
    this.destroy();
  }

  override _read(): void {}

  override _write(chunk: Buffer, _: string, done: (error?: Error | null) => void): void {
    this.#send(chunk).then(() => done(), done);
  }

  override _writev(writes: { chunk: Buffer }[], done: (error?: Error | null) => void): void {
    const chunks = writes.map(({ chunk }) => chunk);
    // A small answer goes in one packet with its head, and a large one is not copied.
    this.#send(...this.writableLength > WRITE_BYTES ? chunks : [Buffer.concat(chunks)])
      .then(() => done(), done);
  }

  override _final(done: () => void): void {
    this.#socket.end(() => {
      done();
      this.destroy();
    });
  }

  override _destroy(_: Error | null, done: () => void): void {
    this.#socket.destroy();
    done();
  }

  get #isAnswering(): boolean {
    return this.#requests[0]?.complete ?? false;
  }

  get #mayFeed(): boolean {
    return this.#unread.length > 0 && !this.#isAnswering && !this.destroyed;
  }

  #allow(ms: number): void {
    this.#deadlineMs = performance.now() + ms;
  }

  #watch(socket: Socket): void {
    socket.on("error", () => this.destroy()).on("close", () => this.destroy());
  }

  /** Its turn is taken once the client has spoken, so that the costly part falls in that turn. */
  async #shakeHands(secureContext: SecureContext): Promise<void> {
    await this.#queue.take(this.#lane);
    if (this.destroyed) return;
    const options = { isServer: true, secureContext, ALPNProtocols: ["http/1.1"] };
    this.#watch(this.#socket = new TLSSocket(this.#socket, options));
    this.#socket.on("data", this.#receive).on("end", this.#end);
  }

  readonly #receive = (chunk: Buffer): void => {
    this.#socket.pause();
    this.#unread = this.#unread.length === 0 ? chunk : Buffer.concat([this.#unread, chunk]);
    if (this.#state === "idle") {
      this.#allow(this.#patience.requestMs);
      this.emit("busy");
    }
    this.#state = "receiving";
    this.#lane = PROBE.test(chunk.toString("latin1", 0, 16))
      ? `probe ${this.#subscriber}`
      : this.#subscriber;
    this.#feed();
  };

  readonly #end = (): void => {
    this.#hasEnded = true;
    this.#feed();
  };

  async #feed(): Promise<void> {
    if (this.#isFeeding) return;
    this.#isFeeding = true;
    while (this.#mayFeed) {
      await this.#queue.take(this.#lane);
      this.#lane = this.#subscriber;
      for (let i = 0; i < READS_PER_TURN && this.#mayFeed; i++) this.push(this.#nextSlice());
    }
    this.#isFeeding = false;
    if (this.#isAnswering || this.#state === "upgraded") return;
    if (this.#hasEnded) this.end();
    else this.#socket.resume();
  }

  #nextSlice(): Buffer {
    const unread = this.#unread, end = END_OF_HEAD.exec(unread.toString("latin1", 0, READ_BYTES));
    const length = end ? end.index + end[0].length : READ_BYTES;
    this.#unread = unread.subarray(length);
    return unread.subarray(0, length);
  }

  async #send(...chunks: Buffer[]): Promise<void> {
    for (const chunk of chunks) {
      for (let at = 0; at < chunk.length; at += WRITE_BYTES) {
        this.#allow(this.#patience.requestMs);
        if (chunk.length > WRITE_BYTES) await this.#queue.take(this.#subscriber);
        await new Promise<void>((resolve, reject) => {
          const slice = chunk.subarray(at, at + WRITE_BYTES);
          this.#socket.write(slice, (error) => error ? reject(error) : resolve());
        });
      }
    }
  }
}
