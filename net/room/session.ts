import type { Reader, Writer } from "../protocol/bits.ts";
import {
  type ClientMessage,
  MAX_FRAME_REQUESTS,
  readClientMessages,
} from "../protocol/client_messages.ts";
import type { Close, CloseReason } from "../protocol/close.ts";
import { Link } from "../protocol/link.ts";
import { Encryption } from "../protocol/encryption.ts";
import { type ServerMessage, writeServerMessage } from "../protocol/server_messages.ts";
import type { Credentials } from "../protocol/ticket.ts";
import { AddressCheck, type Path } from "./address_check.ts";
import type { Arrival } from "./arrival.ts";
import type { RoomContext } from "./context.ts";
import { Downlink } from "./downlink.ts";
import type { Feed } from "./feed.ts";
import type { FrameOrPartRequest } from "./frame_download.ts";
import { HintFeed } from "./hint_feed.ts";
import type { Mailbox } from "./mailbox.ts";
import { Nameplate } from "./nameplate.ts";
import { Party } from "./party.ts";
import { PresenceChannel } from "./presence_channel.ts";
import type { Seat } from "./seat.ts";
import { LOST_AFTER_MS } from "./tenure.ts";
import { TokenBucket } from "../protocol/token_bucket.ts";
import type { Vantage } from "./views/vantage.ts";

/** A closed session answers with its Close for this long, in case the first ones are lost. */
const LINGER_MS = 3000;
/** A Challenge is its type and a 32-bit token. */
const CHALLENGE_BYTES = 5;

/** What a client has in a room that passes from each of its sessions to the next. */
export interface Belongings {
  /** In a game with views. */
  readonly vantage: Vantage | undefined;
  /** In a game with chat. */
  readonly mailbox: Mailbox | undefined;
}

/** One connection to a room, known by its keys. Times are the room's. */
export class Session implements Belongings {
  readonly id: number;
  readonly party: Party = new Party();
  /** Set if it has no seats. */
  readonly spectator: Nameplate | undefined;
  /** Set if its join asked for that. */
  readonly presence: PresenceChannel | undefined;
  readonly vantage: Vantage | undefined;
  readonly mailbox: Mailbox | undefined;
  /** Whether it waits at the door, and is told nothing yet. */
  isHeld = false;
  sendsThisTick = 1;
  readonly link: Link;
  readonly downlink: Downlink;
  readonly #room: RoomContext;
  readonly #feed: Feed;
  readonly #address: AddressCheck;
  readonly #rate: TokenBucket;
  readonly #read: (reader: Reader) => ClientMessage[];
  /** When it was last heard, or else opened. */
  #heardMs: number;
  #close: Close | undefined;
  #closedMs: number | undefined;
  /** Whether its Close waits for a client that has not come yet. */
  #owesClose = false;
  /** Whether the seats' owner has yet to hear that the newest ticket is in use. */
  #isUnannounced = false;

  constructor(
    room: RoomContext,
    { credentials, vantage, mailbox }: Belongings & { readonly credentials: Credentials },
    arrival: Arrival,
    nowMs: number,
  ) {
    const { options, history, epoch } = room, { session, serverKey, clientKey } = credentials;
    this.id = session;
    if (!arrival.grants?.length) {
      const { spectatorName = "Spectator", isNameFixed } = arrival;
      this.spectator = new Nameplate(room.nextKey(), spectatorName, isNameFixed);
    }
    if (arrival.presence) this.presence = new PresenceChannel();
    this.vantage = vantage;
    this.mailbox = mailbox;
    this.link = new Link(
      { session, epoch, sendKey: serverKey, receiveKey: clientKey },
      options.cipher,
    );
    this.link.behindMs = vantage?.behindMs ?? 0;
    this.#feed = vantage ?? history;
    this.downlink = new Downlink(this.link, this.#feed, options, (written) => this.#send(written));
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
    if (this.closed && !this.#owesClose) {
      return !this.proven || nowMs - (this.#closedMs ??= nowMs) > LINGER_MS;
    }
    return nowMs - this.#heardMs > (this.proven ? keepSeatMs : ticketMs);
  }

  /** Takes the seats of a ticket. If it has proven its address, it plays the new ones at once. */
  hold(seats: readonly Seat[], isHeld: boolean): void {
    for (const seat of seats) if (this.party.hold(seat) && this.proven) seat.takeOver(this);
    this.isHeld = isHeld && !this.proven;
    this.#isUnannounced = seats.length > 0;
  }

  /** Goes on without a seat, or ends if that was its last. */
  unseat(seat: Seat, reason: CloseReason, detail: string): void {
    if (this.closed) return;
    const mustRejoin = reason === "restarting" && (!this.proven || seat.isTaken);
    if (this.party.seats.length > 1 && !mustRejoin) return this.party.drop(seat);
    this.close(reason, detail);
    // Its client should join again at once, and would otherwise knock until it gave up.
    this.#owesClose = mustRejoin && !this.proven;
  }

  /** Ends it, and tells the client why. `follows` says that the room has a next match. */
  close(reason: CloseReason, detail: string, follows = false): void {
    this.#owesClose = false;
    if (this.closed) return;
    this.#close = { type: "close", reason, detail, ...follows && this.presence && { follows } };
    this.#sendClose(0);
  }

  receive(datagram: Uint8Array, path: Path, nowMs: number): void {
    const { counters, listener } = this.#room, { party } = this;
    const messages = this.link.decrypt(datagram, nowMs, this.#read);
    if (typeof messages === "string") {
      counters.drops[messages]++;
      if (messages === "malformed") party.seats[0]?.violate("malformed");
      return;
    }
    // Only authentic datagrams are counted, or anyone could use up a player's allowance.
    if (!this.#rate.take(1, nowMs)) {
      counters.drops.rate++;
      return party.seats[0]?.violate("flood");
    }
    counters.datagramsIn++;
    counters.bytesIn += datagram.length;
    if (this.#isUnannounced) {
      this.#isUnannounced = false;
      listener.arrived?.(party.serial!);
    }
    if (this.#owesClose) return this.#answerUnproven(path, datagram.length, nowMs);
    if (this.closed) return this.#sendClose(nowMs);
    if (messages.some(({ type }) => type === "close")) {
      this.close("left", "");
      return party.quit();
    }
    // A State taken now would show this client another player in its seat. It sends again.
    if (!this.proven && (this.isHeld || party.seats.some((it) => it.awaitsVacancy))) return;
    if (path.address !== this.#address.path?.address) {
      this.#checkAddress(path, datagram.length, messages, nowMs);
    }
    if (!this.proven) return;
    this.#heardMs = nowMs;
    party.receive(messages, nowMs);
    const requests: FrameOrPartRequest[] = [];
    for (const message of messages) if (!this.closed) this.#handle(message, requests, nowMs);
    if (this.link.decryptedNewest) this.downlink.requestFrames(requests);
  }

  /** Whether its client has come and not gone, or is just about to come. */
  isAttending(nowMs: number): boolean {
    return this.proven ? !this.closed : this.isActive(nowMs);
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
    const { downlink } = this, { counters } = this.#room;
    downlink.policy.update(this.link.outbound, nowMs);
    downlink.sendTick(this.party.lastInputTick(this.#feed.world.tick), dueMs);
    const documents = this.presence?.due(nowMs, this.link.roundTripMs);
    if (documents) this.#send(this.#write(documents, nowMs));
    const chat = this.mailbox?.due(nowMs, this.link.roundTripMs);
    if (chat) this.#send(this.#write([chat], nowMs));
    downlink.sendDownloads(nowMs);
    if (downlink.failure) this.close("fault", downlink.failure);
    counters.acks++;
    counters.frameRedundancySum += downlink.policy.k;
  }

  #handle(message: ClientMessage, requests: FrameOrPartRequest[], nowMs: number): void {
    const { downlink } = this, seat: Seat | undefined = this.party.seats[0];
    switch (message.type) {
      case "input":
        downlink.ackTick = Math.max(downlink.ackTick, message.clientAckServerTick);
        return;
      case "frameRequest":
      case "partRequest":
        if (requests.length < MAX_FRAME_REQUESTS) requests.push(message);
        return;
      case "stateRequest":
        // An overtaken request may be for the State that has just arrived.
        if (this.link.decryptedNewest) downlink.requestState(nowMs, message.mismatchTick);
        return seat?.receiveMismatch(message.mismatchTick);
      case "hintRequest":
        return this.#requestHints(nowMs);
      case "chat":
        if (!this.#room.postOffice?.receive(message, this, nowMs)) seat?.violate("malformed");
        return;
      case "stateAck":
        return downlink.acknowledgeState(message);
      case "document":
      case "documentAck":
        return this.presence ? this.presence.receive(message) : seat?.violate("malformed");
      case "desyncReport": {
        const { mismatchTick: tick, differences } = message;
        if (!seat?.acceptReport(tick)) return;
        const player = seat.player.id;
        return this.#room.listener.desynced?.({ seat: seat.index, player, tick, differences });
      }
    }
  }

  #requestHints(nowMs: number): void {
    const { hints } = this.#room.history;
    if (!hints || this.spectator) return this.party.seats[0]?.violate("malformed");
    (this.downlink.hints ??= new HintFeed(hints, (seat) => this.#mayBeHinted(seat))).renew(nowMs);
  }

  /** Whether its client may hear of a seat's inputs before their tick. Its own are no news. */
  #mayBeHinted(index: number): boolean {
    for (const seat of this.party.seats) if (seat.index === index) return false;
    // A seat that is only in sight may be out of it by the hint's tick.
    return !this.vantage || this.vantage.current?.view.hasMember(index) === true;
  }

  #checkAddress(path: Path, bytes: number, messages: ClientMessage[], nowMs: number): void {
    const wasProven = this.proven;
    this.#address.heard(path, bytes, messages.find((m) => m.type === "challenge")?.token);
    if (this.proven && !wasProven) this.party.seats.forEach((seat) => seat.takeOver(this));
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
    this.#send(this.#write([this.#close!], nowMs));
  }

  /** An address that is not proven is sent no more than it has sent. */
  #answerUnproven(path: Path, bytes: number, nowMs: number): void {
    const writer = this.#write([{ ...this.#close!, detail: "" }], nowMs);
    if (Encryption.datagramBytes(writer.length) <= bytes) this.#send(writer, path);
  }

  #write(messages: readonly ServerMessage[], nowMs: number): Writer {
    const writer = this.link.begin(nowMs);
    for (const message of messages) writeServerMessage(writer, message);
    return writer;
  }

  #send(written: Writer, path = this.#address.path): void {
    if (!path) return;
    const datagram = this.link.encrypt(written);
    this.#room.counters.datagramsOut++;
    this.#room.counters.bytesOut += datagram.length;
    path.send(datagram);
  }
}
