import type { InputSchema } from "../../engine/game/input_schema.ts";
import { invariant, invariants } from "../../engine/state/invariant.ts";
import type { CipherFactory } from "../protocol/cipher.ts";
import { type ClientMessage, type Input, writeClientMessage } from "../protocol/client_messages.ts";
import { wrapMs } from "../protocol/delay_estimate.ts";
import { MAX_REDUNDANCY } from "../protocol/limits.ts";
import { Link } from "../protocol/link.ts";
import { Policy } from "../protocol/policy.ts";
import { MAX_PLAIN_BYTES } from "../protocol/encryption.ts";
import type { Ack } from "../protocol/server_messages.ts";
import type { Ticket } from "../protocol/ticket.ts";
import type { InputQueue } from "./input_queue.ts";

/** The inputs' share of a datagram. The rest holds a command and the requests. */
const INPUT_BUDGET_BYTES = 200;

/** The client's end of one session: its link, both directions' policies, and what the server said last. */
export class Uplink {
  readonly ticket: Ticket;
  readonly link: Link;
  readonly inputPolicy: Policy;
  /** The client's twin of the server's policy, which gives the jitter buffer its slack. */
  readonly framePolicy: Policy;
  /** The newest Ack, and when any last came, put later by the time that the client did not listen. */
  ack: Ack | undefined;
  heardMs = -Infinity;
  sentMs = -Infinity;
  /** The token to repeat in the next datagram. */
  challenge: number | undefined;
  readonly #schema: InputSchema;
  readonly #transmit: (datagram: Uint8Array) => void;
  #sentTick = 0;

  constructor(
    ticket: Ticket,
    schema: InputSchema,
    transmit: (datagram: Uint8Array) => void,
    cipher?: CipherFactory,
  ) {
    const { session, epoch, clientKey, serverKey, redundancy } = ticket;
    const tickMs = 1000 / ticket.config.tickRate;
    this.ticket = ticket;
    this.link = new Link({ session, epoch, sendKey: clientKey, receiveKey: serverKey }, cipher);
    this.inputPolicy = new Policy({ carries: "inputs", tickMs, redundancy });
    this.framePolicy = new Policy({ carries: "frames", tickMs, redundancy });
    this.#schema = schema;
    this.#transmit = transmit;
  }

  acknowledge(ack: Ack, nowMs: number): void {
    this.heardMs = nowMs;
    if (this.ack && !this.link.decryptedNewest) return;
    this.ack = ack;
    this.inputPolicy.update(this.link.outbound, nowMs);
    this.framePolicy.update(this.link.inbound, nowMs);
  }

  /** The room's time at which a datagram that leaves now will arrive. */
  arrivalMs(nowMs: number): number {
    return this.#unwrap(nowMs + this.link.outbound.transitMs);
  }

  /** The room's time at which a datagram that arrives now left. */
  departureMs(nowMs: number): number {
    return this.#unwrap(nowMs - this.link.inbound.transitMs);
  }

  /** The inputs for the next datagram: the newest k that are still wanted, or `atLeast` so many. */
  inputsToSend(queue: InputQueue, atLeast: number): Int32Array[] {
    // Where several ticks were sampled at once, the first of them still gets its k copies.
    const fresh = Math.max(queue.newestTick - this.#sentTick, 1);
    const wanted = Math.min(
      this.inputPolicy.k + fresh - 1,
      queue.newestTick - (this.ack?.serverLastInputTick ?? 0),
    );
    this.#sentTick = queue.newestTick;
    return queue.newest(Math.min(Math.max(wanted, atLeast), MAX_REDUNDANCY));
  }

  /** Sends `input`, and as many of the `others` as fit. Those are all repeated until answered. */
  send(input: Input, others: readonly ClientMessage[], dueMs: number, nowMs: number): void {
    const writer = this.link.begin(dueMs), start = writer.length, token = this.challenge;
    writeClientMessage(writer, input, this.#schema);
    // Copies that do not fit are dropped from the oldest, which has been sent most often.
    let { inputs } = input;
    while (writer.length - start > INPUT_BUDGET_BYTES) {
      inputs = inputs.slice(1);
      writeClientMessage(writer.truncate(start), { ...input, inputs }, this.#schema);
    }
    if (invariants.enabled) {
      invariant(inputs.at(-1) === input.inputs.at(-1), "the newest input is always sent");
    }
    if (token !== undefined) writeClientMessage(writer, { type: "challenge", token }, this.#schema);
    this.challenge = undefined;
    for (const message of others) {
      const length = writer.length;
      writeClientMessage(writer, message, this.#schema);
      if (writer.length > MAX_PLAIN_BYTES) writer.truncate(length);
    }
    this.sentMs = nowMs;
    this.#transmit(this.link.encrypt(writer));
  }

  /** Times on the wire wrap, and the Ack's tick says which turn they are in. */
  #unwrap(roomMs: number): number {
    const nearMs = (this.ack?.serverTickProcessed ?? 0) * 1000 / this.ticket.config.tickRate;
    return nearMs + wrapMs(roomMs - nearMs);
  }
}
