// Lines of text between players, which no world hears of. Each end numbers the lines that it sends,
// and repeats them from the oldest that the other has not acknowledged.
import { Reader, Writer } from "./bits.ts";
import { MAX_SEAT } from "./limits.ts";
import { MAX_SHOWN_NAME_BYTES } from "./names.ts";

/** Bytes of UTF-8 in a line, at most. */
export const MAX_LINE_BYTES = 200;
/** Unacknowledged lines go again this long after their ack was due. */
export const CHAT_PATIENCE_MS = 80;

/** A line of chat. */
export interface ChatLine {
  /** The seat of the player who said it. */
  readonly seat: number;
  /** That player's name, as others are shown it. */
  readonly name: string;
  /** Whom it is for: everyone, the speaker's team, or the player in one seat. */
  readonly to: "all" | "team" | number;
  /** What was typed. Show it as text, never as HTML. */
  readonly text: string;
}

/** What a Chat message holds, in either direction. */
export interface ChatPage {
  /** The number of the last line that its sender has taken. Lines count from 1. */
  readonly received: number;
  /** The number of the first of its lines. From a client, 0 says that it needs no answer. */
  readonly first: number;
  readonly lines: readonly ChatLine[];
}

const GROUPS = ["all", "team"] as const;
const writer = new Writer();

/** Codes a page with as many of its lines as fit `maxBytes`, and at least one if it has any. */
export function encodeChat({ received, first, lines }: ChatPage, maxBytes: number): Uint8Array {
  writer.truncate().varint(received);
  writer.varint(first);
  for (const [i, { seat, name, to, text }] of lines.entries()) {
    const { length } = writer;
    writer.varint(seat);
    writer.varint(typeof to === "number" ? GROUPS.length + to : GROUPS.indexOf(to));
    writer.text(name, MAX_SHOWN_NAME_BYTES);
    writer.text(text, MAX_LINE_BYTES);
    if (i > 0 && writer.length > maxBytes) return writer.truncate(length).copy();
  }
  return writer.copy();
}

/** Throws a `MalformedError`. */
export function decodeChat(bytes: Uint8Array): ChatPage {
  const reader = new Reader(bytes), lines: ChatLine[] = [];
  const received = reader.varint(), first = reader.varint();
  while (!reader.done) {
    const seat = reader.varint(MAX_SEAT), code = reader.varint(GROUPS.length + MAX_SEAT);
    const name = reader.text(MAX_SHOWN_NAME_BYTES), text = reader.text(MAX_LINE_BYTES);
    lines.push({ seat, name, to: GROUPS[code] ?? code - GROUPS.length, text });
  }
  return { received, first, lines };
}
