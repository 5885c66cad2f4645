import { Random } from "../../engine/math/random.ts";
import { conditionsOf, type LinkConditions, type Network } from "./profiles.ts";

/** Datagrams on their way, at most. More are dropped, as by a router. */
const MAX_IN_FLIGHT = 4096;
const MAX_QUEUE_MS = 250;
const IP_AND_UDP_BYTES = 28;

/** One direction of a bad network. It is seeded, and runs on its caller's time. */
export class LossyLink<Datagram extends { readonly length: number } = Uint8Array> {
  /** How it behaves. It may be changed at any time. */
  conditions: LinkConditions;
  /** Everything sent before this time is lost. */
  cutUntilMs = -Infinity;
  readonly #random: Random;
  /** In order of arrival. */
  readonly #inFlight: { readonly atMs: number; readonly datagram: Datagram }[] = [];
  #isLosing = false;
  #busyUntilMs = -Infinity;

  constructor(network: Network, seed: number) {
    this.conditions = conditionsOf(network);
    this.#random = new Random(seed);
  }

  /** When the next datagram arrives. */
  get nextArrivalMs(): number {
    return this.#inFlight.length > 0 ? this.#inFlight[0].atMs : Infinity;
  }

  /** Takes a datagram, and keeps it: the caller must not reuse its bytes. */
  send(datagram: Datagram, nowMs: number): void {
    const { loss, meanRun, duplicates, bitsPerSecond } = this.conditions, random = this.#random;
    // A chain of two states. Where the share is too high for such short runs, the runs grow.
    const recovery = Math.min(1 / meanRun, (1 - loss) / loss);
    const onset = loss >= 1 ? 1 : recovery * loss / (1 - loss);
    this.#isLosing = random.float() < (this.#isLosing ? 1 - recovery : onset);
    if (this.#isLosing || nowMs < this.cutUntilMs) return;
    if (bitsPerSecond) {
      if (this.#busyUntilMs - nowMs > MAX_QUEUE_MS) return;
      const sendingMs = (datagram.length + IP_AND_UDP_BYTES) * 8000 / bitsPerSecond;
      nowMs = this.#busyUntilMs = Math.max(this.#busyUntilMs, nowMs) + sendingMs;
    }
    this.#launch(datagram, nowMs);
    if (random.float() < duplicates) this.#launch(datagram, nowMs);
  }

  /** The next datagram that has arrived by `nowMs`. */
  take(nowMs: number): Datagram | undefined {
    return this.nextArrivalMs <= nowMs ? this.#inFlight.shift()!.datagram : undefined;
  }

  #launch(datagram: Datagram, nowMs: number): void {
    const { delayMs, jitterMs } = this.conditions, inFlight = this.#inFlight;
    if (inFlight.length >= MAX_IN_FLIGHT) return;
    const atMs = nowMs + Math.max(delayMs + (2 * this.#random.float() - 1) * jitterMs, 0);
    let at = inFlight.length;
    for (; at > 0 && inFlight[at - 1].atMs > atMs; at--) inFlight[at] = inFlight[at - 1];
    inFlight[at] = { atMs, datagram };
  }
}
