import { CHAT_PATIENCE_MS, type ChatLine, type ChatPage, encodeChat } from "../protocol/chat.ts";
import type { ChatMessage } from "../protocol/server_messages.ts";
import { TokenBucket } from "../protocol/token_bucket.ts";

/** What one client may say. A line over that is not acknowledged, and so comes again. */
const LINES_PER_SECOND = 2, BURST_LINES = 6;
/** The lines that wait for a client which is away or slow. Past that, the oldest is dropped. */
const MAX_WAITING_LINES = 64;
/** A page has a datagram to itself. */
const PAGE_BYTES = 480;

/** The room's end of one client's chat. It passes from each of the client's sessions to the next. */
export class Mailbox {
  /** Tells a client whether its numbers still count. */
  readonly id: number;
  readonly #rate = new TokenBucket(LINES_PER_SECOND, BURST_LINES);
  readonly #waiting: ChatLine[] = [];
  /** The number of the first of those. */
  #first = 1;
  #received = 0;
  /** Whether the client has asked for chat. Until then it is sent none. */
  #isOpen = false;
  #owesAck = false;
  #sentMs = -Infinity;

  constructor(id: number) {
    this.id = id;
  }

  /** Takes a page from the client, and gives the line in it, if that is new and may be said now. */
  receive({ received, first, lines: [line] }: ChatPage, nowMs: number): ChatLine | undefined {
    this.#isOpen = true;
    const delivered = this.#waiting.splice(0, received + 1 - this.#first).length;
    this.#first += delivered;
    if (delivered > 0) this.#sentMs = -Infinity;
    this.#owesAck ||= first > 0;
    if (!line || first !== this.#received + 1 || !this.#rate.take(1, nowMs)) return undefined;
    this.#received++;
    return line;
  }

  deliver(line: ChatLine): void {
    if (!this.#isOpen || this.#waiting.push(line) <= MAX_WAITING_LINES) return;
    this.#waiting.shift();
    this.#first++;
  }

  /** What to send now, if anything. */
  due(nowMs: number, roundTripMs: number): ChatMessage | undefined {
    const isDue = this.#waiting.length > 0 &&
      nowMs >= this.#sentMs + roundTripMs + CHAT_PATIENCE_MS;
    if (!isDue && !this.#owesAck) return undefined;
    if (isDue) this.#sentMs = nowMs;
    this.#owesAck = false;
    const page = {
      received: this.#received,
      first: this.#first,
      lines: isDue ? this.#waiting : [],
    };
    return { type: "chat", bytes: encodeChat(page, PAGE_BYTES) };
  }
}
