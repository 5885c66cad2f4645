import type { DelayLine } from "../client/uplink.ts";
import type { Addresses } from "../protocol/join.ts";
import type { Network } from "../simulator/profiles.ts";
import { SocketWait } from "./busy_thread.ts";
import { SimulatedLink } from "./simulated_link.ts";
import type { OpenTransport, Transport } from "./transport.ts";

/** Hears from a {@linkcode Line}. */
export interface LineListener {
  /** The datagram lay in the socket for up to `unreadMs`, and took `simulatedMs` from there. */
  receive(datagram: Uint8Array, nowMs: number, unreadMs: number, simulatedMs: number): void;
  /** A datagram has come off the transport, though it may still be on the simulated link. */
  stirred(nowMs: number): void;
  severed(): void;
}

/** A connection's way to its server: the transport of the moment, behind any simulated link. */
export class Line {
  listener: LineListener;
  transport: Transport | undefined;
  /** Whether the transport has ended, so that its session cannot revive. */
  isSevered = false;
  readonly wait = new SocketWait();
  readonly #open: OpenTransport;
  readonly #seed: number;
  #simulated: SimulatedLink | undefined;

  /** `seed` is for the simulated link. */
  constructor(open: OpenTransport, seed: number, listener: LineListener) {
    this.#open = open;
    this.#seed = seed;
    this.listener = listener;
  }

  /** When a datagram next comes out of the simulated link. */
  get nextMs(): number {
    return this.#simulated?.nextMs ?? Infinity;
  }

  get cutUntilMs(): number {
    return this.#simulated?.cutUntilMs ?? 0;
  }

  /** The simulated link's way up, which ends in {@linkcode flush}. */
  get delayLine(): DelayLine | undefined {
    return this.#simulated?.up;
  }

  simulate(network: Network | undefined): void {
    if (this.#simulated) this.#simulated.change(network ?? {});
    else if (network) this.#simulated = new SimulatedLink(network, this.#seed);
  }

  cut(durationMs: number): void {
    this.#simulated ??= new SimulatedLink({}, this.#seed);
    this.#simulated.cutUntilMs = performance.now() + durationMs;
  }

  /** Removes the simulated link, with all that is on it. */
  straighten(): void {
    this.#simulated = undefined;
  }

  /** Opens another transport, which is not heard until it is given to {@linkcode use}. */
  async open(addresses: Addresses, signal: AbortSignal): Promise<Transport> {
    let transport: Transport | undefined = undefined;
    const isInUse = (): boolean => transport !== undefined && transport === this.transport;
    return transport = await this.#open(addresses, {
      receive: (datagram) => void (isInUse() && this.#hear(datagram)),
      closed: () => {
        if (!isInUse()) return;
        this.isSevered = true;
        this.listener.severed();
      },
    }, signal);
  }

  use(transport: Transport): void {
    this.transport?.close();
    this.transport = transport;
    this.isSevered = false;
  }

  readonly send = (datagram: Uint8Array): void => this.transport?.send(datagram);

  /** Hands over what has come down the simulated link. */
  deliver(nowMs: number): void {
    for (let it; (it = this.#simulated?.takeDown(nowMs));) {
      this.listener.receive(it.datagram, it.atMs, it.unreadMs, it.atMs - it.readMs);
    }
  }

  /** Sends what has gone up it. */
  flush(): void {
    for (let it; (it = this.#simulated?.takeUp(performance.now()));) this.send(it);
  }

  #hear(datagram: Uint8Array): void {
    const nowMs = performance.now();
    const unreadMs = this.wait.read(nowMs);
    if (this.#simulated) this.#simulated.sendDown(datagram.slice(), nowMs, unreadMs);
    else this.listener.receive(datagram, nowMs, unreadMs, 0);
    this.listener.stirred(nowMs);
  }
}
