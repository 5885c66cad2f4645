// A small document that one end of a session keeps up to date at the other. Only its newest version
// matters, so nothing queues, and nothing is sent while it stays as it is.
import { MalformedError, type Reader, type Writer } from "./bits.ts";
import { concatBytes } from "./concat_bytes.ts";
import { TokenBucket } from "./token_bucket.ts";

/** A slice of one version of a document. Versions count from 1 in each session. */
export interface DocumentPart {
  readonly type: "document";
  readonly version: number;
  readonly part: number;
  readonly parts: number;
  readonly bytes: Uint8Array;
}

/** Which parts of a version have arrived: bit i is for part i. */
export interface DocumentAck {
  readonly type: "documentAck";
  readonly version: number;
  readonly received: number;
}

/** How large one kind of document may be. */
export interface DocumentFormat {
  readonly partBytes: number;
  /** Up to 32, which is what an ack has bits for. */
  readonly maxParts: number;
}

/** A document must leave a narrow link to the ticks. */
const BYTES_PER_SECOND = 4000, BURST_BYTES = 2000;
/** What a part is charged beside its bytes, since it may need a datagram of its own. */
const OVERHEAD_BYTES = 64;
/** An unacknowledged part goes again this long after its ack was due. */
const PATIENCE_MS = 80;

/** The end that writes a document. */
export class DocumentSender {
  readonly #format: DocumentFormat;
  readonly #rate = new TokenBucket(BYTES_PER_SECOND, BURST_BYTES);
  #newest: Uint8Array | undefined;
  /** What is on its way or has arrived. It is finished first, so that changes cannot starve it. */
  #current: Uint8Array | undefined;
  #version = 0;
  /** When each of its parts was last sent; `Infinity` once it has arrived. */
  #sentMs: number[] = [];
  #missing = 0;

  constructor(format: DocumentFormat) {
    this.#format = format;
  }

  /** Whether the other end has the newest version. */
  get isDelivered(): boolean {
    return this.#missing === 0 && this.#newest === this.#current;
  }

  /** Replaces the document. The same bytes again cost nothing. */
  set(bytes: Uint8Array): void {
    const { partBytes, maxParts } = this.#format, current = this.#current;
    if (bytes.length > partBytes * maxParts) {
      throw new RangeError(`A document has up to ${partBytes * maxParts} bytes: ${bytes.length}.`);
    }
    const isSame = current?.length === bytes.length && current.every((it, i) => it === bytes[i]);
    this.#newest = isSame ? current : bytes;
  }

  /** The part to send now, if any. One that is then left out counts as lost, and comes again. */
  next(nowMs: number, roundTripMs: number): DocumentPart | undefined {
    if (this.isDelivered) return undefined;
    const { partBytes } = this.#format;
    if (this.#missing === 0) {
      this.#current = this.#newest!;
      this.#version++;
      this.#missing = Math.max(Math.ceil(this.#current.length / partBytes), 1);
      this.#sentMs = Array(this.#missing).fill(-Infinity);
    }
    const sentMs = this.#sentMs, part = sentMs.indexOf(Math.min(...sentMs));
    if (nowMs - sentMs[part] < roundTripMs + PATIENCE_MS) return undefined;
    const bytes = this.#current!.subarray(part * partBytes, (part + 1) * partBytes);
    if (!this.#rate.take(bytes.length + OVERHEAD_BYTES, nowMs)) return undefined;
    sentMs[part] = nowMs;
    return { type: "document", version: this.#version, part, parts: sentMs.length, bytes };
  }

  acknowledge({ version, received }: DocumentAck): void {
    if (version !== this.#version) return;
    this.#sentMs = this.#sentMs.map((atMs, part) => received >>> part & 1 ? Infinity : atMs);
    this.#missing = this.#sentMs.filter((atMs) => atMs < Infinity).length;
  }
}

/** The end that reads it. */
export class DocumentReceiver {
  #version = 0;
  #parts: (Uint8Array | undefined)[] = [];
  #received = 0;
  #owesAck = false;

  /** Gives the whole document, once for each version. The part need not outlive the call. */
  receive({ version, part, parts, bytes }: DocumentPart): Uint8Array | undefined {
    if (version < this.#version) return undefined;
    if (version > this.#version) {
      this.#version = version;
      this.#parts = Array(parts).fill(undefined);
      this.#received = 0;
    }
    this.#owesAck = true;
    if (parts !== this.#parts.length || this.#parts[part]) return undefined;
    this.#parts[part] = bytes.slice();
    this.#received = (this.#received | 1 << part) >>> 0;
    return this.#parts.every((it) => it !== undefined) ? concatBytes(this.#parts) : undefined;
  }

  /** The ack for the next datagram, if a part has come since the last. */
  takeAck(): DocumentAck | undefined {
    if (!this.#owesAck) return undefined;
    this.#owesAck = false;
    return { type: "documentAck", version: this.#version, received: this.#received };
  }
}

/** Appends what follows either message's type. */
export function writeDocumentMessage(writer: Writer, message: DocumentPart | DocumentAck): void {
  writer.varint(message.version);
  if (message.type === "documentAck") return writer.varint(message.received);
  writer.uint(message.part, 8);
  writer.uint(message.parts, 8);
  writer.bytes(message.bytes);
}

export function readDocumentPart(reader: Reader, format: DocumentFormat): DocumentPart {
  const version = reader.varint(), part = reader.bits(8), parts = reader.bits(8);
  if (part >= parts || parts > format.maxParts) {
    throw new MalformedError(`There is no part ${part} of ${parts}.`);
  }
  return { type: "document", version, part, parts, bytes: reader.bytes(format.partBytes) };
}

export function readDocumentAck(reader: Reader): DocumentAck {
  return { type: "documentAck", version: reader.varint(), received: reader.varint() };
}
