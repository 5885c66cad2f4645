import type { Reader, Writer } from "./bits.ts";
import { type Close, readClose, writeClose } from "./close.ts";
import {
  type DocumentAck,
  type DocumentPart,
  readDocumentAck,
  readDocumentPart,
  writeDocumentMessage,
} from "./document.ts";
import { FRAME_PART_BYTES, type FramePart, readPart, writePart } from "./frame_parts.ts";
import {
  MAX_DATAGRAM_BYTES,
  MAX_FRAME_BYTES,
  MAX_TICK,
  PRESENCE_FORMAT,
  STATE_PART_BYTES,
} from "./limits.ts";

/** Sent on every tick: how far the room has come, and what it has of the client's inputs. */
export interface Ack {
  readonly type: "ack";
  /** The newest sealed tick. */
  readonly serverTickProcessed: number;
  /** Up to this tick, each of the client's inputs has arrived or is no longer wanted. */
  readonly serverLastInputTick: number;
  /** The hash of the world at `serverTickProcessed`. */
  readonly serverStateHash: number;
  /** The k that the server uses for this client's frames. */
  readonly frameRedundancy: number;
}

/** Consecutive frames, from the tick's own datagram or from a download. */
export interface Frames {
  readonly type: "frames";
  readonly firstTick: number;
  readonly frames: readonly Uint8Array[];
}

/** A slice of the coded world at `tick`. `part` counts from 0 to `parts` less one. */
export interface StatePart {
  readonly type: "state";
  readonly tick: number;
  readonly part: number;
  readonly parts: number;
  readonly bytes: Uint8Array;
}

/** A token that a client repeats to show that it receives at its address. */
export interface Challenge {
  readonly type: "challenge";
  readonly token: number;
}

/** Changes of other players' inputs on ticks that are not sealed yet, for a client that asks. */
export interface Hints {
  readonly type: "hints";
  /** As `writeHint` codes them, end to end. */
  readonly bytes: Uint8Array;
}

/** Lines of chat, in either direction, for a session whose ticket names a mailbox. */
export interface ChatMessage {
  readonly type: "chat";
  /** As `encodeChat` codes them. */
  readonly bytes: Uint8Array;
}

/** A server's datagram holds one or more of these. */
export type ServerMessage =
  | Ack
  | Frames
  | StatePart
  | Challenge
  | Close
  | DocumentPart
  | DocumentAck
  | Hints
  | FramePart
  | ChatMessage;

/** Their count has one byte. */
export const MAX_FRAMES_PER_MESSAGE = 255;
/** How far an Ack's last input may be past its tick: `INPUT_WINDOW_MS` is 360 ticks at 120 Hz. */
const MAX_INPUT_LEAD_TICKS = 1023;

/** In the order of their codes on the wire. */
const TYPES = [
  "ack",
  "frames",
  "state",
  "challenge",
  "close",
  "document",
  "documentAck",
  "hints",
  "framePart",
  "chat",
] as const;

/** Appends a message. Whether the datagram has room for it is the caller's to check. */
export function writeServerMessage(writer: Writer, message: ServerMessage): void {
  writer.choice(message.type, TYPES, 8);
  switch (message.type) {
    case "ack":
      writer.varint(message.serverTickProcessed);
      writer.varint(message.serverLastInputTick - message.serverTickProcessed);
      writer.bits(message.serverStateHash, 32);
      return writer.uint(message.frameRedundancy, 8);
    case "frames":
      writer.varint(message.firstTick);
      writer.uint(message.frames.length, 8);
      for (const frame of message.frames) writer.bytes(frame);
      return;
    case "state":
    case "framePart":
      return writePart(writer, message);
    case "challenge":
      return writer.bits(message.token, 32);
    case "document":
    case "documentAck":
      return writeDocumentMessage(writer, message);
    case "close":
      return writeClose(writer, message);
    case "hints":
    case "chat":
      return writer.bytes(message.bytes);
  }
}

/** Every message up to the end of a datagram. Their bytes are views of it. */
export function readServerMessages(reader: Reader): ServerMessage[] {
  const messages: ServerMessage[] = [];
  while (!reader.done) messages.push(readMessage(reader));
  return messages;
}

function readMessage(reader: Reader): ServerMessage {
  const type = reader.choice(TYPES, 8);
  switch (type) {
    case "ack": {
      const serverTickProcessed = reader.varint(MAX_TICK);
      return {
        type,
        serverTickProcessed,
        serverLastInputTick: serverTickProcessed + reader.varint(MAX_INPUT_LEAD_TICKS),
        serverStateHash: reader.bits(32) | 0,
        frameRedundancy: reader.bits(8),
      };
    }
    case "frames": {
      const firstTick = reader.varint(MAX_TICK), frames: Uint8Array[] = [];
      for (let left = reader.bits(8); left > 0; left--) frames.push(reader.bytes(MAX_FRAME_BYTES));
      return { type, firstTick, frames };
    }
    case "state":
      return { type, ...readPart(reader, STATE_PART_BYTES) };
    case "framePart":
      return { type, ...readPart(reader, FRAME_PART_BYTES) };
    case "challenge":
      return { type, token: reader.bits(32) };
    case "document":
      return readDocumentPart(reader, PRESENCE_FORMAT);
    case "documentAck":
      return readDocumentAck(reader);
    case "close":
      return readClose(reader);
    case "hints":
    case "chat":
      return { type, bytes: reader.bytes(MAX_DATAGRAM_BYTES) };
  }
}
