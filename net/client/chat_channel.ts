import { MalformedError } from "../protocol/bits.ts";
import {
  CHAT_PATIENCE_MS,
  type ChatLine,
  type ChatPage,
  decodeChat,
  encodeChat,
} from "../protocol/chat.ts";
import type { ChatMessage } from "../protocol/server_messages.ts";
import type { Ticket } from "../protocol/ticket.ts";

/** The lines that may wait for the room to take them. */
const MAX_WAITING_LINES = 16;

/** A client's end of its chat, through all its sessions. */
export class ChatChannel {
  readonly #listener: (line: ChatLine) => void;
  readonly #waiting: ChatLine[] = [];
  /** Which of a room's mailboxes the numbers are those of. */
  #mailbox = "";
  /** The last of this client's lines that the room has taken, once the room has said. */
  #taken: number | undefined;
  #received = 0;
  #owesAck = false;
  #sentMs = -Infinity;

  constructor(listener: (line: ChatLine) => void) {
    this.#listener = listener;
  }

  /** False if too many wait. */
  post(line: Omit<ChatLine, "name">): boolean {
    // The room knows the name.
    return this.#waiting.length < MAX_WAITING_LINES &&
      this.#waiting.push({ ...line, name: "" }) > 0;
  }

  /** What the next datagram under `ticket` should carry, if anything. */
  due(ticket: Ticket, roundTripMs: number, nowMs: number): ChatMessage | undefined {
    if (ticket.mailbox === undefined) return undefined;
    this.#turnTo(ticket);
    const taken = this.#taken, needsAnswer = taken === undefined || this.#waiting.length > 0;
    const isDue = needsAnswer && nowMs >= this.#sentMs + roundTripMs + CHAT_PATIENCE_MS;
    if (!isDue && !this.#owesAck) return undefined;
    if (isDue) this.#sentMs = nowMs;
    this.#owesAck = false;
    const lines = isDue && taken !== undefined ? this.#waiting : [];
    const page = { received: this.#received, first: isDue ? (taken ?? 0) + 1 : 0, lines };
    return { type: "chat", bytes: encodeChat(page, 0) };
  }

  receive({ bytes }: ChatMessage, ticket: Ticket): void {
    this.#turnTo(ticket);
    try {
      this.#read(decodeChat(bytes));
    } catch (error) {
      if (!(error instanceof MalformedError)) throw error;
    }
  }

  #read({ received, first, lines }: ChatPage): void {
    if (received > (this.#taken ?? -1)) {
      this.#waiting.splice(0, received - (this.#taken ?? received));
      this.#taken = received;
      this.#sentMs = -Infinity;
    }
    this.#owesAck ||= lines.length > 0;
    // A page starts at the oldest line that the room still has, so none is ever waited for.
    for (const [i, line] of lines.entries()) {
      if (first + i <= this.#received) continue;
      this.#received = first + i;
      this.#listener(line);
    }
  }

  #turnTo({ match, epoch, mailbox }: Ticket): void {
    const name = `${match} ${epoch} ${mailbox}`;
    if (name === this.#mailbox) return;
    this.#mailbox = name;
    this.#taken = undefined;
    this.#received = 0;
  }
}
