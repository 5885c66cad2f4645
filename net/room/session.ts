import type { Reader, Writer } from "../protocol/bits.ts";
import {
  type ClientMessage,
  type FrameRequest,
  MAX_FRAME_REQUESTS,
  readClientMessages,
} from "../protocol/client_messages.ts";
import type { Close, CloseReason } from "../protocol/close.ts";
import { Link } from "../protocol/link.ts";
import { Encryption } from "../protocol/encryption.ts";
import { writeServerMessage } from "../protocol/server_messages.ts";
import type { Credentials } from "../protocol/ticket.ts";
import { AddressCheck, type Path } from "./address_check.ts";
import type { RoomContext } from "./context.ts";
import { Downlink } from "./downlink.ts";
import { LOST_AFTER_MS, type Seat } from "./seat.ts";
import { TokenBucket } from "../protocol/token_bucket.ts";

/** A closed session answers with its Close for this long, in case the first ones are lost. */
const LINGER_MS = 3000;
/** A Challenge is its type and a 32-bit token. */
const CHALLENGE_BYTES = 5;

/** One connection to a room, known by its keys. Times are the room's. */
export class Session {
  readonly id: number;
  /** The seat that it plays, or will once its address is proven; none for a spectator. */
  readonly seat: Seat | undefined;
  readonly link: Link;
  readonly downlink: Downlink;
  readonly #room: RoomContext;
  readonly #address: AddressCheck;
  readonly #rate: TokenBucket;
  readonly #read: (reader: Reader) => ClientMessage[];
  /** When it was last heard, or else opened. */
  #heardMs: number;
  #close: Close | undefined;
  #closedMs: number | undefined;

  constructor(room: RoomContext, credentials: Credentials, seat: Seat | undefined, nowMs: number) {
    const { options, history, epoch } = room, { session, serverKey, clientKey } = credentials;
    this.id = session;
    this.seat = seat;
    this.link = new Link(
      { session, epoch, sendKey: serverKey, receiveKey: clientKey },
      options.cipher,
    );
    this.downlink = new Downlink(this.link, history, options, (written) => this.#send(written));
    this.#room = room;
    this.#address = new AddressCheck(room.tokens);
    // The burst is what a socket can have queued after a pause of the server's.
    this.#rate = new TokenBucket(options.datagramsPerSecond, 2 * options.datagramsPerSecond);
    this.#read = (reader) => readClientMessages(reader, history.world.seating.inputFormat);
    this.#heardMs = nowMs;
  }

  /** Whether it has proven an address. */
  get proven(): boolean {
    return this.#address.path !== undefined;
  }

  get closed(): boolean {
    return this.#close !== undefined;
  }

  /** Whether there is no reason left to keep it. */
  isOver(nowMs: number): boolean {
    const { keepSeatMs, ticketMs } = this.#room.options;
    if (this.closed) return !this.proven || nowMs - (this.#closedMs ??= nowMs) > LINGER_MS;
    return nowMs - this.#heardMs > (this.proven ? keepSeatMs : ticketMs);
  }

  /** Ends it, and tells the client why. */
  close(reason: CloseReason, detail: string): void {
    if (this.closed) return;
    this.#close = { type: "close", reason, detail };
    this.#sendClose(0);
  }

  receive(datagram: Uint8Array, path: Path, nowMs: number): void {
    const { counters } = this.#room;
    const messages = this.link.decrypt(datagram, nowMs, this.#read);
    if (typeof messages === "string") {
      counters.drops[messages]++;
      if (messages === "malformed") this.seat?.violate("malformed");
      return;
    }
    // Only authentic datagrams are counted, or anyone could use up a player's allowance.
    if (!this.#rate.take(1, nowMs)) {
      counters.drops.rate++;
      return this.seat?.violate("flood");
    }
    counters.datagramsIn++;
    counters.bytesIn += datagram.length;
    if (this.closed) return this.#sendClose(nowMs);
    if (messages.some(({ type }) => type === "close")) {
      this.close("left", "");
      return this.seat?.lapse();
    }
    // A State taken now would show this client another player in its seat. It sends again.
    if (this.seat?.awaitsVacancy) return;
    if (path.address !== this.#address.path?.address) {
      this.#checkAddress(path, datagram.length, messages, nowMs);
    }
    if (!this.proven) return;
    this.#heardMs = nowMs;
    if (this.seat) this.seat.heardMs = nowMs;
    const requests: FrameRequest[] = [];
    for (const message of messages) if (!this.closed) this.#handle(message, requests, nowMs);
    if (this.link.decryptedNewest) this.downlink.requestFrames(requests);
  }

  /** Whether it has just been heard or opened, and so costs time or is about to. */
  isActive(nowMs: number): boolean {
    return !this.closed && nowMs - this.#heardMs < LOST_AFTER_MS;
  }

  /** Whether it should be sent the ticks. */
  isListening(nowMs: number): boolean {
    return this.proven && this.isActive(nowMs);
  }

  /** Sends the newest tick, which was due at `dueMs`, and some of what is being downloaded. */
  flush(dueMs: number, nowMs: number): void {
    const { downlink } = this, { counters, history } = this.#room;
    downlink.policy.update(this.link.outbound, nowMs);
    downlink.sendTick(this.seat?.lastInputTick ?? history.world.tick, dueMs);
    downlink.sendDownloads(nowMs);
    if (downlink.failure) this.close("fault", downlink.failure);
    counters.acks++;
    counters.frameRedundancySum += downlink.policy.k;
  }

  #handle(message: ClientMessage, requests: FrameRequest[], nowMs: number): void {
    const { seat, downlink } = this;
    switch (message.type) {
      case "input":
        downlink.ackTick = Math.max(downlink.ackTick, message.clientAckServerTick);
        return seat?.receiveInput(message);
      case "frameRequest":
        if (requests.length < MAX_FRAME_REQUESTS) requests.push(message);
        return;
      case "stateRequest":
        // An overtaken request may be for the State that has just arrived.
        if (this.link.decryptedNewest) downlink.requestState(nowMs, message.mismatchTick);
        return seat?.receiveMismatch(message.mismatchTick);
      case "stateAck":
        return downlink.acknowledgeState(message);
      case "command":
      case "typedCommand":
        return seat?.receiveCommand(message, nowMs);
      case "desyncReport": {
        const { mismatchTick: tick, differences } = message;
        if (!seat?.acceptReport(tick)) return;
        const player = seat.player.id;
        return this.#room.listener.desynced?.({ seat: seat.index, player, tick, differences });
      }
    }
  }

  #checkAddress(path: Path, bytes: number, messages: ClientMessage[], nowMs: number): void {
    const wasProven = this.proven;
    this.#address.heard(path, bytes, messages.find((m) => m.type === "challenge")?.token);
    if (this.proven && !wasProven) this.seat?.takeOver(this);
    const writer = this.link.begin(nowMs);
    const token = this.#address.challenge(
      path,
      Encryption.datagramBytes(writer.length + CHALLENGE_BYTES),
    );
    if (token === undefined) return;
    writeServerMessage(writer, { type: "challenge", token });
    this.#send(writer, path);
  }

  #sendClose(nowMs: number): void {
    const writer = this.link.begin(nowMs);
    writeServerMessage(writer, this.#close!);
    this.#send(writer);
  }

  #send(written: Writer, path = this.#address.path): void {
    if (!path) return;
    const datagram = this.link.encrypt(written);
    this.#room.counters.datagramsOut++;
    this.#room.counters.bytesOut += datagram.length;
    path.send(datagram);
  }
}
