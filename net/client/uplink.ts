import type { InputSchema } from "../../engine/game/input_schema.ts";
import type { Writer } from "../protocol/bits.ts";
import type { CipherFactory } from "../protocol/cipher.ts";
import {
  type ClientMessage,
  type Input,
  MAX_MESSAGES,
  writeClientMessage,
  writeInputs,
} from "../protocol/client_messages.ts";
import { wrapMs } from "../protocol/delay_estimate.ts";
import { type HeldDatagram, Link } from "../protocol/link.ts";
import { Policy } from "../protocol/policy.ts";
import { Encryption, MAX_PLAIN_BYTES } from "../protocol/encryption.ts";
import type { Ack } from "../protocol/server_messages.ts";
import type { Ticket } from "../protocol/ticket.ts";
import type { ChatChannel } from "./chat_channel.ts";
import type { Documents } from "./documents.ts";
import { SendLag } from "./send_lag.ts";
import type { ClientTotals } from "./stats.ts";

/** The inputs' share of a datagram, and more for each further seat. The rest holds a command. */
const INPUT_BUDGET_BYTES = 200, EXTRA_SEAT_BYTES = 12;

/** A link that is simulated on the client's own thread, and so lets go late when that is busy. */
export interface DelayLine {
  send(datagram: HeldDatagram, nowMs: number): void;
}

/** Where a session's datagrams go: into the delay line while there is one, and else to `transmit`. */
export interface WayUp {
  transmit(datagram: Uint8Array): void;
  delayLine(): DelayLine | undefined;
  readonly totals: Pick<ClientTotals, "upBytes">;
}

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
  /** The newest tick whose input has been sent. */
  sentTick = 0;
  /** The token to repeat in the next datagram. */
  challenge: number | undefined;
  /** Set if the session has presence. */
  documents: Documents | undefined;
  chat: ChatChannel | undefined;
  readonly #schema: InputSchema;
  readonly #way: WayUp;
  readonly #lag = new SendLag();

  constructor(ticket: Ticket, schema: InputSchema, way: WayUp, cipher?: CipherFactory) {
    const { session, epoch, clientKey, serverKey, redundancy } = ticket;
    const tickMs = 1000 / ticket.config.tickRate;
    this.ticket = ticket;
    this.link = new Link({ session, epoch, sendKey: clientKey, receiveKey: serverKey }, cipher);
    this.inputPolicy = new Policy({ carries: "inputs", tickMs, redundancy });
    this.framePolicy = new Policy({ carries: "frames", tickMs, redundancy });
    this.#schema = schema;
    this.#way = way;
  }

  acknowledge(ack: Ack, nowMs: number): void {
    this.heardMs = nowMs;
    if (this.ack && !this.link.decryptedNewest) return;
    this.ack = ack;
    this.inputPolicy.update(this.link.outbound, nowMs);
    this.framePolicy.update(this.link.inbound, nowMs);
  }

  /** From when an input is due to leave until its frame could be back, with no slack. */
  get turnaroundMs(): number {
    return this.link.roundTripMs + this.#lag.ms;
  }

  /** The room's time at which a datagram that is due now will arrive. */
  arrivalMs(nowMs: number): number {
    return this.#unwrap(nowMs + this.#lag.ms + this.link.outbound.transitMs);
  }

  /** The room's time at which a datagram that arrives now left. */
  departureMs(nowMs: number): number {
    return this.#unwrap(nowMs - this.link.inbound.transitMs);
  }

  /** How many inputs go in the next datagram: the newest k that are still wanted. */
  copiesToSend(newestTick: number): number {
    // Where several ticks were sampled at once, the first of them still gets its k copies.
    const fresh = Math.max(newestTick - this.sentTick, 1);
    this.sentTick = newestTick;
    return Math.min(
      this.inputPolicy.k + fresh - 1,
      newestTick - (this.ack?.serverLastInputTick ?? 0),
    );
  }

  /** Sends each seat's Input, and as many of the `others` as fit. Those are repeated until answered. */
  send(
    inputs: readonly Input[],
    others: readonly ClientMessage[],
    dueMs: number,
    nowMs: number,
  ): void {
    const writer = this.link.begin(nowMs), token = this.challenge;
    const budgetBytes = INPUT_BUDGET_BYTES + EXTRA_SEAT_BYTES * (inputs.length - 1);
    writeInputs(writer, inputs, this.#schema, budgetBytes);
    if (token !== undefined) writeClientMessage(writer, { type: "challenge", token }, this.#schema);
    this.challenge = undefined;
    const isFull = inputs.length + others.length + 1 >= MAX_MESSAGES;
    const chat = isFull ? undefined : this.chat?.due(this.ticket, this.link.roundTripMs, nowMs);
    for (const message of chat ? [...others, chat] : others) {
      const length = writer.length;
      writeClientMessage(writer, message, this.#schema);
      if (writer.length > MAX_PLAIN_BYTES) writer.truncate(length);
    }
    this.sentMs = nowMs;
    this.#dispatch(writer, nowMs - dueMs, nowMs);
  }

  /** All the time that a datagram loses on this thread is lag, whether before a delay line or after. */
  #dispatch(written: Writer, lagMs: number, nowMs: number): void {
    const way = this.#way, delayLine = way.delayLine();
    const length = Encryption.datagramBytes(written.length);
    way.totals.upBytes += length;
    if (!delayLine) {
      this.#lag.add(lagMs);
      return way.transmit(this.link.encrypt(written));
    }
    const finish = this.link.hold(written);
    const release = (lateMs: number): Uint8Array => {
      this.#lag.add(lagMs + lateMs);
      return finish(lateMs);
    };
    delayLine.send({ length, release }, nowMs);
  }

  /** Times on the wire wrap, and the Ack's tick says which turn they are in. */
  #unwrap(roomMs: number): number {
    const nearMs = (this.ack?.serverTickProcessed ?? 0) * 1000 / this.ticket.config.tickRate;
    return nearMs + wrapMs(roomMs - nearMs);
  }
}
