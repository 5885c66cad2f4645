import type { SettingSpecs } from "../../engine/game/settings.ts";
import { MalformedError } from "../protocol/bits.ts";
import {
  type DocumentAck,
  type DocumentPart,
  DocumentReceiver,
  DocumentSender,
} from "../protocol/document.ts";
import { PRESENCE_FORMAT } from "../protocol/limits.ts";
import { addressPresence, decodeWishes, NO_WISHES, type Wishes } from "../protocol/presence.ts";

/** The server's end of one session's documents: presence goes out, and wishes come in. */
export class PresenceChannel {
  wishes: Wishes = NO_WISHES;
  readonly #sender = new DocumentSender(PRESENCE_FORMAT);
  readonly #receiver = new DocumentReceiver();
  /** The newest wishes. They are read at the room's pace, however fast they come. */
  #unread: Uint8Array | undefined;
  #shared: Uint8Array | undefined;
  #you = "";

  receive(message: DocumentPart | DocumentAck): void {
    if (message.type === "documentAck") this.#sender.acknowledge(message);
    else this.#unread = this.#receiver.receive(message) ?? this.#unread;
  }

  /** Brings {@linkcode wishes} up to date. False if the newest made no sense. */
  readWishes(specs: SettingSpecs): boolean {
    try {
      if (this.#unread) this.wishes = decodeWishes(this.#unread, specs);
      return true;
    } catch (error) {
      if (error instanceof MalformedError) return false;
      throw error;
    } finally {
      this.#unread = undefined;
    }
  }

  /** `shared` is the same object for as long as the presence is the same. */
  show(shared: Uint8Array, you: readonly number[]): void {
    if (shared === this.#shared && `${you}` === this.#you) return;
    this.#shared = shared;
    this.#you = `${you}`;
    this.#sender.set(addressPresence(shared, you));
  }

  /** What to send now, if anything. It fits one datagram. */
  due(nowMs: number, roundTripMs: number): (DocumentPart | DocumentAck)[] | undefined {
    const ack = this.#receiver.takeAck(), part = this.#sender.next(nowMs, roundTripMs);
    return (ack ?? part) && [ack, part].filter((message) => message !== undefined);
  }
}
