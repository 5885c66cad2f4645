import { MAX_COMMAND_BYTES } from "../../engine/game/command_format.ts";
import type { QueuedCommand } from "../../engine/game/commands.ts";
import type { InputFormat } from "../../engine/game/input_format.ts";
import type { Difference } from "../../engine/state/diff.ts";
import { MalformedError, NO_BYTES, type Reader, type Writer } from "./bits.ts";
import { type Close, readClose, writeClose } from "./close.ts";
import { readTypedCommand, writeTypedCommand } from "./command_codec.ts";
import { MAX_FIELD_NAME_BYTES, packDifferences, unpackDifferences } from "./differences.ts";
import {
  type DocumentAck,
  type DocumentPart,
  readDocumentAck,
  readDocumentPart,
  writeDocumentMessage,
} from "./document.ts";
import { MAX_FRAME_PARTS, type PartRequest } from "./frame_parts.ts";
import { type Input, readInput, writeInput } from "./input_message.ts";
import { type Intent, readIntent, writeIntent } from "./intent_message.ts";
import {
  MAX_DATAGRAM_BYTES,
  MAX_SEAT,
  MAX_STATE_PARTS,
  MAX_TICK,
  WISHES_FORMAT,
} from "./limits.ts";
import type { Challenge, ChatMessage } from "./server_messages.ts";

export type { Input };

/** Asks for frames that redundancy missed. It stands only until the client's next datagram. */
export interface FrameRequest {
  readonly type: "frameRequest";
  readonly firstTick: number;
  readonly count: number;
}

/** Asks for a State, and is repeated until one starts to arrive. */
export interface StateRequest {
  readonly type: "stateRequest";
  /** The tick on which the client's hash differed, or zero if that is not the reason. */
  readonly mismatchTick: number;
}

/** Which parts of a State have arrived. */
export interface StateAck {
  readonly type: "stateAck";
  readonly tick: number;
  /** All parts before this one have. */
  readonly firstMissing: number;
  /** Bit i says whether part `firstMissing + i` has. */
  readonly received: Uint8Array;
}

/** A command, repeated until a frame holds it. */
export interface CommandMessage {
  readonly type: "command";
  /** Whose it is, in a session of several seats. By default, that of the datagram's first Input. */
  readonly seat?: number;
  /** How many commands the seat sent before it. */
  readonly number: number;
  readonly text: string;
}

/** A typed command, numbered along with those of text, and likewise repeated. */
export interface TypedCommandMessage extends QueuedCommand {
  readonly type: "typedCommand";
  readonly seat?: number;
  readonly number: number;
}

/** The fields in which a client's world (left) differed from a State (right). */
export interface DesyncMessage {
  readonly type: "desyncReport";
  readonly mismatchTick: number;
  readonly differences: readonly Difference[];
}

/** Asks for hints, for `HINT_LEASE_MS`. Only a session whose ticket offers them may. */
export interface HintRequest {
  readonly type: "hintRequest";
}

/** A client's datagram holds an Input for each of its seats, and then any of the others. */
export type ClientMessage =
  | Input
  | Intent
  | FrameRequest
  | StateRequest
  | StateAck
  | CommandMessage
  | TypedCommandMessage
  | DesyncMessage
  | Challenge
  | Close
  | DocumentPart
  | DocumentAck
  | HintRequest
  | PartRequest
  | ChatMessage;

/**
 * Says that a client takes States of up to `MAX_STATE_PARTS`. No State has this tick, so a server
 * that knows nothing of those passes over it, as it would not over a new type of message.
 */
export const LARGE_STATES: StateAck = {
  type: "stateAck",
  tick: MAX_TICK,
  firstMissing: 0,
  received: NO_BYTES,
};

/** Frame requests in one datagram that the server heeds. */
export const MAX_FRAME_REQUESTS = 4;
/** Bytes in a StateAck's bitmap, at most. */
export const MAX_STATE_ACK_BYTES = 64;
/** Differences in a report, at most. */
export const MAX_REPORTED_FIELDS = 5;
/** Bounds the work that one datagram can ask of a server. */
export const MAX_MESSAGES = 24;
/** Frames in one request, at most. */
export const MAX_REQUESTED_FRAMES = 4096;

/** In the order of their codes on the wire. */
const TYPES = [
  "input",
  "frameRequest",
  "stateRequest",
  "stateAck",
  "command",
  "desyncReport",
  "challenge",
  "close",
  "typedCommand",
  "seat",
  "document",
  "documentAck",
  "hintRequest",
  "intent",
  "partRequest",
  "chat",
] as const;

/** Appends a message. Whether the datagram has room for it is the caller's to check. */
export function writeClientMessage(
  writer: Writer,
  message: ClientMessage,
  schema: InputFormat,
): void {
  if (isCommand(message) && message.seat !== undefined) {
    writer.choice("seat", TYPES, 8);
    writer.varint(message.seat);
  }
  writer.choice(message.type, TYPES, 8);
  switch (message.type) {
    case "intent":
      return writeIntent(writer, message, schema);
    case "input":
      return writeInput(writer, message, schema);
    case "frameRequest":
      writer.varint(message.firstTick);
      return writer.varint(message.count);
    case "partRequest":
      writer.varint(message.tick);
      writer.varint(message.firstPart);
      return writer.varint(message.count);
    case "chat":
      return writer.bytes(message.bytes);
    case "stateRequest":
      return writer.varint(message.mismatchTick);
    case "stateAck":
      writer.varint(message.tick);
      writer.varint(message.firstMissing);
      return writer.bytes(message.received);
    case "command":
      writer.varint(message.number);
      return writer.text(message.text, MAX_COMMAND_BYTES);
    case "typedCommand":
      writer.varint(message.number);
      writer.varint(message.tick);
      writeTypedCommand(writer, message.body, schema.commands);
      return writer.align();
    case "desyncReport": {
      const packed = packDifferences(message.differences, MAX_REPORTED_FIELDS);
      writer.varint(message.mismatchTick);
      writer.varint(packed.length);
      for (const { field, left, right } of packed) {
        writer.text(field, MAX_FIELD_NAME_BYTES);
        writer.zigzag(left);
        writer.zigzag(right);
      }
      return;
    }
    case "challenge":
      return writer.bits(message.token, 32);
    case "document":
    case "documentAck":
      return writeDocumentMessage(writer, message);
    case "close":
      return writeClose(writer, message);
  }
}

/**
 * Appends one Input for each seat, in `budgetBytes` or as little more as their newest inputs need.
 * Copies that do not fit are dropped from the oldest, which has been sent most often.
 */
export function writeInputs(
  writer: Writer,
  messages: readonly Input[],
  schema: InputFormat,
  budgetBytes: number,
): void {
  const start = writer.length;
  for (const message of messages) writeClientMessage(writer, message, schema);
  if (writer.length - start <= budgetBytes) return;
  let copies = Math.max(...messages.map(({ inputs }) => inputs.length));
  while (writer.length - start > budgetBytes && --copies > 0) {
    writer.truncate(start);
    for (const message of messages) {
      writeClientMessage(writer, { ...message, inputs: message.inputs.slice(-copies) }, schema);
    }
  }
}

/** Every message up to the end of a datagram. Their bytes are views of it. */
export function readClientMessages(reader: Reader, schema: InputFormat): ClientMessage[] {
  const messages: ClientMessage[] = [];
  while (!reader.done) {
    messages.push(readMessage(reader, schema));
    if (messages.length > MAX_MESSAGES) {
      throw new MalformedError(`A datagram has at most ${MAX_MESSAGES} messages.`);
    }
  }
  return messages;
}

function readMessage(reader: Reader, schema: InputFormat): ClientMessage {
  const type = reader.choice(TYPES, 8);
  switch (type) {
    case "intent":
      return readIntent(reader, schema);
    case "input":
      return readInput(reader, schema);
    case "frameRequest":
      return {
        type,
        firstTick: reader.varint(MAX_TICK),
        count: reader.varint(MAX_REQUESTED_FRAMES),
      };
    case "partRequest": {
      const tick = reader.varint(MAX_TICK), firstPart = reader.varint(MAX_FRAME_PARTS - 1);
      return { type, tick, firstPart, count: reader.varint(MAX_FRAME_PARTS - firstPart) };
    }
    case "chat":
      return { type, bytes: reader.bytes(MAX_DATAGRAM_BYTES) };
    case "stateRequest":
      return { type, mismatchTick: reader.varint(MAX_TICK) };
    case "stateAck": {
      const tick = reader.varint(MAX_TICK), firstMissing = reader.varint(MAX_STATE_PARTS);
      return { type, tick, firstMissing, received: reader.bytes(MAX_STATE_ACK_BYTES) };
    }
    case "command":
      return { type, number: reader.varint(), text: reader.text(MAX_COMMAND_BYTES) };
    case "seat": {
      const seat = reader.varint(MAX_SEAT), command = readMessage(reader, schema);
      if (isCommand(command) && command.seat === undefined) return { ...command, seat };
      throw new MalformedError("A seat is named only for a command, and once.");
    }
    case "typedCommand": {
      const number = reader.varint(), tick = reader.varint(MAX_TICK);
      const body = readTypedCommand(reader, schema.commands);
      reader.align();
      return { type, number, tick, body };
    }
    case "desyncReport": {
      const mismatchTick = reader.varint(MAX_TICK), differences: Difference[] = [];
      for (let count = reader.varint(MAX_REPORTED_FIELDS); count > 0; count--) {
        const field = reader.text(MAX_FIELD_NAME_BYTES);
        differences.push({ field, left: reader.zigzag(), right: reader.zigzag() });
      }
      return { type, mismatchTick, differences: unpackDifferences(differences) };
    }
    case "challenge":
      return { type, token: reader.bits(32) };
    case "document":
      return readDocumentPart(reader, WISHES_FORMAT);
    case "documentAck":
      return readDocumentAck(reader);
    case "close":
      return readClose(reader);
    case "hintRequest":
      return { type };
  }
}

function isCommand(message: ClientMessage): message is CommandMessage | TypedCommandMessage {
  return message.type === "command" || message.type === "typedCommand";
}
