// Reads and rewrites the datagrams of a match that runs on the plain cipher.
import { rulesOf } from "../../engine/game/rules.ts";
import { Reader, Writer } from "../../net/protocol/bits.ts";
import { TAG_BYTES } from "../../net/protocol/cipher.ts";
import {
  type ClientMessage,
  readClientMessages,
  writeClientMessage,
} from "../../net/protocol/client_messages.ts";
import {
  readServerMessages,
  type ServerMessage,
  writeServerMessage,
} from "../../net/protocol/server_messages.ts";
import type { Peer } from "../../net/simulator/peer.ts";
import type { Schema } from "../../mod.ts";

/** The clear header and the link's feedback. */
const PREFIX_BYTES = 16;

/** Gives the messages to send in place of these, or `undefined` to lose the datagram. */
type Rewrite<M> = (messages: M[], datagram: Uint8Array) => M[] | undefined;

function bodyOf(datagram: Uint8Array) {
  return new Reader(datagram.slice(PREFIX_BYTES, -TAG_BYTES));
}

export function serverMessages(datagram: Uint8Array) {
  return readServerMessages(bodyOf(datagram));
}

function rewriter<M>(
  read: (reader: Reader) => M[],
  write: (writer: Writer, message: M) => void,
  rewrite: Rewrite<M>,
) {
  return (datagram: Uint8Array) => {
    const writer = new Writer();
    const messages = rewrite(read(bodyOf(datagram)), datagram);
    if (!messages) return undefined;
    for (const message of messages) write(writer, message);
    const tag = new Uint8Array(TAG_BYTES);
    return Uint8Array.of(...datagram.subarray(0, PREFIX_BYTES), ...writer.view(), ...tag);
  };
}

export function tapUp<T extends Schema>(peer: Peer<T>, rewrite: Rewrite<ClientMessage>) {
  const { input } = rulesOf(peer.client.game);
  peer.tamperUp = rewriter(
    (reader) => readClientMessages(reader, input),
    (writer, message) => writeClientMessage(writer, message, input),
    rewrite,
  );
}

export function tapDown<T extends Schema>(peer: Peer<T>, rewrite: Rewrite<ServerMessage>) {
  peer.tamperDown = rewriter(readServerMessages, writeServerMessage, rewrite);
}

export function find<M extends { type: string }, K extends M["type"]>(messages: M[], type: K) {
  return messages.find((message) => message.type === type) as Extract<M, { type: K }> | undefined;
}
