import type { Writer } from "../protocol/bits.ts";
import type { StateAck } from "../protocol/client_messages.ts";
import type { Link } from "../protocol/link.ts";
import { Policy } from "../protocol/policy.ts";
import { Encryption, MAX_PLAIN_BYTES } from "../protocol/encryption.ts";
import { type ServerMessage, writeServerMessage } from "../protocol/server_messages.ts";
import type { Feed } from "./feed.ts";
import { FrameDownload, type FrameOrPartRequest } from "./frame_download.ts";
import type { HintFeed } from "./hint_feed.ts";
import { Pacer } from "./pacer.ts";
import type { RoomOptions } from "./room_options.ts";
import { StateFeed } from "./state_feed.ts";
import { Ration } from "./views/ration.ts";
import { Vantage } from "./views/vantage.ts";

/** A room so large that k frames do not fit one datagram may use this many. */
const MAX_DATAGRAMS_PER_SEND = 3;
/** As many as a room ever makes at once. A client that lacks more was away, and asks for them. */
const MAX_UNSENT_FRAMES = 32;
/**
 * A client that waits for a State or a backlog has no use for prompt frames. On a narrow link, or
 * after a short wait on any, it gets them this far apart. That leaves the download most
 * of what live play would take.
 */
const WAITING_INTERVAL_MS = 100;
const SHORT_WAIT_MS = 1000;
/** A client that lacks this much, besides a round trip, has stopped playing to catch up. */
const BEHIND_MS = 1000;

/** What one client is sent: an Ack with the newest frames, and then, paced, its downloads. */
export class Downlink {
  readonly policy: Policy;
  /** The client has no use for the frames up to this tick. */
  ackTick = 0;
  /** Set once the client has asked for hints. */
  hints: HintFeed | undefined;
  readonly #link: Link;
  readonly #feed: Feed;
  readonly #send: (written: Writer) => void;
  readonly #pacer: Pacer;
  readonly #frames: FrameDownload;
  readonly #states: StateFeed;
  /** Set if frames hold patches, and so can be too long to repeat as they are. */
  readonly #ration: Ration | undefined;
  #sentTick = -Infinity;
  #waitingSinceTick = Infinity;

  constructor(link: Link, feed: Feed, options: RoomOptions, send: (written: Writer) => void) {
    const { tickMs } = feed.world;
    this.policy = new Policy({ carries: "frames", tickMs, redundancy: options.redundancy });
    this.#link = link;
    this.#feed = feed;
    this.#send = send;
    this.#pacer = new Pacer(link, options.downloadBytesPerSecond, tickMs);
    this.#frames = new FrameDownload(feed);
    this.#states = new StateFeed(feed, options.keepSeatMs);
    if (feed instanceof Vantage) this.#ration = new Ration(feed.frames, link.outbound);
  }

  /** Why this client cannot be given the world, if so. Its session should close with these words. */
  get failure(): string | undefined {
    return this.#states.failure;
  }

  requestFrames(requests: readonly FrameOrPartRequest[]): void {
    this.#frames.requests = requests;
  }

  /** Starts a State, unless one is under way. `mismatchTick` is the request's. */
  requestState(nowMs: number, mismatchTick: number): void {
    this.#states.request(mismatchTick > 0, nowMs);
  }

  /** Starts a periodic State, unless that would cut another short. */
  offerState(): void {
    this.#states.offer();
  }

  acknowledgeState(ack: StateAck): void {
    this.#states.acknowledge(ack);
  }

  /** Sends the Ack, the newest k frames that the client has not acknowledged, and any hints. */
  sendTick(serverLastInputTick: number, dueMs: number): void {
    const { world: { tick, tickMs }, hash } = this.#feed, sinceTicks = tick - this.#sentTick;
    this.#waitingSinceTick = this.#isWaiting ? Math.min(this.#waitingSinceTick, tick) : Infinity;
    const waitedMs = (tick - this.#waitingSinceTick) * tickMs;
    const isSparse = waitedMs >= (this.#pacer.isNarrow ? 0 : SHORT_WAIT_MS);
    if (isSparse && sinceTicks * tickMs < WAITING_INTERVAL_MS) return;
    const k = isSparse ? Math.ceil(WAITING_INTERVAL_MS / tickMs) + 1 : this.policy.k;
    // A room that was held up makes several ticks at once, and each must go at least once.
    const unsent = sinceTicks <= MAX_UNSENT_FRAMES ? sinceTicks : 0;
    const oldest = Math.max(this.ackTick + 1, tick - Math.max(k, unsent) + 1);
    this.#sentTick = tick;
    const rationed = this.#ration?.next(this.ackTick, oldest, tick);
    // A send between two ticks is for copies of frames. A delayed view waits on tick 0, and must hear.
    if (rationed?.length === 0 && sinceTicks === 0 && tick > 0) return;
    const ack = this.#begin(dueMs, {
      type: "ack",
      serverTickProcessed: tick,
      serverLastInputTick,
      serverStateHash: hash,
      frameRedundancy: k,
    });
    const last = rationed ? this.#pack(ack, rationed, dueMs) : this.#repeat(ack, oldest, dueMs);
    this.#addHints(last, dueMs);
    this.#send(last);
  }

  /** Sends what the pace allows of the downloads. */
  sendDownloads(nowMs: number): void {
    const { roundTripMs, outbound } = this.#link;
    this.#states.update(this.#isBehind);
    const isWaiting = this.#pacer.isWaiting = this.#isWaiting;
    // What left before this would have been acknowledged by now.
    const lostBeforeMs = nowMs - roundTripMs - 2 * outbound.jitterMs -
      2 * this.#feed.world.tickMs;
    while (!this.#frames.isSpent(nowMs)) {
      const frames = this.#frames.next(lostBeforeMs, !isWaiting);
      if (!frames) break;
      if (!this.#sendPaced(frames, nowMs)) return;
      this.#frames.markSent(frames, nowMs);
    }
    const { download } = this.#states;
    for (let part; (part = download?.next(lostBeforeMs, nowMs));) {
      if (!this.#sendPaced(part, nowMs)) return;
      download!.markSent(part, nowMs);
    }
  }

  get #isBehind(): boolean {
    const { tick, tickMs } = this.#feed.world;
    return (tick - this.ackTick) * tickMs > BEHIND_MS + this.#link.roundTripMs;
  }

  /** Whether the client has nothing to show until a download has come, which may take long. */
  get #isWaiting(): boolean {
    if (this.#states.isAwaited) return true;
    return this.#frames.requests.length > 0 && this.#isBehind && this.#pacer.isNarrow;
  }

  /** Adds the frames from the newest back to `oldest`. It gives the last datagram, still to be sent. */
  #repeat(writer: Writer, oldest: number, dueMs: number): Writer {
    const { world, frames: log } = this.#feed;
    for (let newest = world.tick, sent = 1;; sent++) {
      const frames = newest < oldest
        ? []
        : log.run(newest, oldest, MAX_PLAIN_BYTES - writer.length);
      newest -= frames.length;
      if (frames.length > 0) {
        writeServerMessage(writer, { type: "frames", firstTick: newest + 1, frames });
      }
      if (newest < oldest || sent === MAX_DATAGRAMS_PER_SEND || !log.get(newest)) return writer;
      this.#send(writer);
      writer = this.#link.begin(dueMs);
    }
  }

  /** Adds `messages`, in as many datagrams as they take. It gives the last, still to be sent. */
  #pack(writer: Writer, messages: readonly ServerMessage[], dueMs: number): Writer {
    for (const message of messages) {
      const { length } = writer;
      writeServerMessage(writer, message);
      if (writer.length <= MAX_PLAIN_BYTES) continue;
      this.#send(writer.truncate(length));
      writer = this.#begin(dueMs, message);
    }
    return writer;
  }

  #addHints(writer: Writer, nowMs: number): void {
    const usedBytes = Encryption.datagramBytes(writer.length);
    const hints = this.hints?.next(usedBytes, this.#link.outbound, nowMs);
    if (hints) writeServerMessage(writer, hints);
  }

  #sendPaced(message: ServerMessage, nowMs: number): boolean {
    const writer = this.#begin(nowMs, message);
    const allowed = this.#pacer.allows(Encryption.datagramBytes(writer.length), nowMs);
    if (allowed) this.#send(writer);
    return allowed;
  }

  #begin(dueMs: number, message: ServerMessage): Writer {
    const writer = this.#link.begin(dueMs);
    writeServerMessage(writer, message);
    return writer;
  }
}
