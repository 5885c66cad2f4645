import { MalformedError } from "../protocol/bits.ts";
import type { ClientMessage } from "../protocol/client_messages.ts";
import {
  type DocumentAck,
  type DocumentPart,
  DocumentReceiver,
  DocumentSender,
} from "../protocol/document.ts";
import { WISHES_FORMAT } from "../protocol/limits.ts";
import { decodePresence, type PresenceDocument } from "../protocol/presence.ts";
import type { WishList } from "./wish_list.ts";

/** One session's exchange of the client's wishes for the room's presence. */
export class Documents {
  readonly #wishes: WishList;
  readonly #sender = new DocumentSender(WISHES_FORMAT);
  readonly #receiver = new DocumentReceiver();
  #revision = 0;

  constructor(wishes: WishList) {
    this.#wishes = wishes;
  }

  /** Whether the room has yet to acknowledge the newest wishes. */
  get isWishing(): boolean {
    return this.#wishes.revision !== this.#revision || !this.#sender.isDelivered;
  }

  /** Appends what the next datagram should carry. */
  addDue(to: ClientMessage[], roundTripMs: number, nowMs: number): void {
    const { revision } = this.#wishes;
    if (revision !== this.#revision) this.#sender.set(this.#wishes.encode());
    this.#revision = revision;
    const ack = this.#receiver.takeAck(), part = this.#sender.next(nowMs, roundTripMs);
    if (ack) to.push(ack);
    if (part) to.push(part);
  }

  /** Gives a new presence, once it is whole and sound. */
  receive(message: DocumentPart | DocumentAck): PresenceDocument | undefined {
    if (message.type === "documentAck") return void this.#sender.acknowledge(message);
    const bytes = this.#receiver.receive(message);
    try {
      return bytes && decodePresence(bytes, this.#wishes.specs);
    } catch (error) {
      if (error instanceof MalformedError) return undefined;
      throw error;
    }
  }
}
