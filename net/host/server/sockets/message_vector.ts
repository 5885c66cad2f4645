// The array of `struct mmsghdr` that `recvmmsg` and `sendmmsg` take, and all that it points to.
import { MAX_DATAGRAM_BYTES } from "../../../protocol/limits.ts";
import { IP_PKTINFO, IPPROTO_IP, IPPROTO_IPV6, IPV6_PKTINFO, SOL_SOCKET } from "./libc.ts";

/** Datagrams in one system call. */
export const BATCH = 64;

// Sizes and offsets are in words of 32 bits. A pointer or a `size_t` takes two, the low one first.
const WORD_BYTES = 4;
/** `struct mmsghdr`. */
const HEADER = 16, NAME = 0, NAME_LENGTH = 2, IOV = 4, IOV_COUNT = 6;
const CONTROL = 8, CONTROL_LENGTH = 10, RECEIVED_LENGTH = 14;
/** `struct cmsghdr`. The next one starts on an even word. */
const CMSG_LEVEL = 2, CMSG_TYPE = 3, CMSG_DATA = 4;
/** A message's slot: a `struct iovec`, a socket address, control messages, and the datagram. */
const IOV_LENGTH = 2, NAME_AT = 4, CONTROL_AT = 12, DATA_AT = 32;
/** One byte more than is legal, so that an oversized datagram is seen to be so. */
const DATA_BYTES = MAX_DATAGRAM_BYTES + 1;
const SLOT = DATA_AT + 2 * Math.ceil(DATA_BYTES / (2 * WORD_BYTES));

/** What differs between IPv4 and IPv6. */
export interface Family {
  /** The size of its socket address, and of an IP address. */
  readonly nameWords: number;
  readonly addressWords: number;
  /** Its packet info: the control message, its size, and where it has the local address. */
  readonly level: number;
  readonly type: number;
  readonly infoWords: number;
  readonly localAt: number;
}

// deno-fmt-ignore
export const IPV4: Family =
  { nameWords: 4, addressWords: 1, level: IPPROTO_IP, type: IP_PKTINFO, infoWords: 3, localAt: 1 };
// deno-fmt-ignore
export const IPV6: Family =
  { nameWords: 7, addressWords: 4, level: IPPROTO_IPV6, type: IPV6_PKTINFO, infoWords: 5, localAt: 0 };

/** Both ends of a datagram's way: the words of the remote socket address, then the local IP's. */
export type Route = number[];

/** Room for {@linkcode BATCH} datagrams. One vector is for receiving or for sending, never both. */
export class MessageVector {
  readonly #family: Family;
  readonly #buffer = new ArrayBuffer(BATCH * (HEADER + SLOT) * WORD_BYTES);
  readonly #words = new Int32Array(this.#buffer);
  readonly #bytes = new Uint8Array(this.#buffer);
  /** Where each header is, since a send goes on from the one after a failure. */
  readonly pointers: Deno.PointerValue[] = [];

  constructor(family: Family) {
    this.#family = family;
    const start = Deno.UnsafePointer.of(this.#buffer)!, base = Deno.UnsafePointer.value(start);
    const longs = new BigUint64Array(this.#buffer);
    const point = (from: number, to: number) => longs[from / 2] = base + BigInt(to * WORD_BYTES);
    for (let i = 0; i < BATCH; i++) {
      const header = i * HEADER, slot = slotOf(i);
      this.pointers.push(Deno.UnsafePointer.offset(start, header * WORD_BYTES));
      point(header + NAME, slot + NAME_AT);
      point(header + IOV, slot);
      point(header + CONTROL, slot + CONTROL_AT);
      point(slot, slot + DATA_AT);
      this.#words[header + NAME_LENGTH] = family.nameWords * WORD_BYTES;
      this.#words[header + IOV_COUNT] = 1;
      this.#words[slot + IOV_LENGTH] = DATA_BYTES;
      this.release(i);
    }
  }

  /** Makes message `i` ready to receive again. The kernel shortens its control messages. */
  release(i: number): void {
    this.#words[i * HEADER + CONTROL_LENGTH] = (DATA_AT - CONTROL_AT) * WORD_BYTES;
  }

  /** A view of the datagram that message `i` received. */
  datagram(i: number): Uint8Array {
    const length = this.#words[i * HEADER + RECEIVED_LENGTH];
    return new Uint8Array(this.#buffer, (slotOf(i) + DATA_AT) * WORD_BYTES, length);
  }

  /** Fills `route` for message `i`, and gives the Unix time of its arrival, or 0 if it has none. */
  readRoute(i: number, route: Route): number {
    const words = this.#words, { nameWords, addressWords, level, localAt } = this.#family;
    const slot = slotOf(i), end = slot + CONTROL_AT + (words[i * HEADER + CONTROL_LENGTH] >> 2);
    for (let j = 0; j < nameWords; j++) route[j] = words[slot + NAME_AT + j];
    for (let j = 0; j < addressWords; j++) route[nameWords + j] = 0;
    let unixMs = 0;
    // Only two kinds were asked for, so the level tells them apart.
    for (let at = slot + CONTROL_AT; at < end; at += (words[at] + 7) >> 3 << 1) {
      const data = at + CMSG_DATA;
      if (words[at + CMSG_LEVEL] === SOL_SOCKET) {
        unixMs = (words[data] >>> 0) * 1e3 + words[data + 2] / 1e3;
      } else if (words[at + CMSG_LEVEL] === level) {
        for (let j = 0; j < addressWords; j++) route[nameWords + j] = words[data + localAt + j];
      }
    }
    return unixMs;
  }

  /** Makes message `i` send `datagram` along `route`. It names no interface, so routing chooses. */
  write(i: number, datagram: Uint8Array, route: Route): void {
    const words = this.#words, slot = slotOf(i), control = slot + CONTROL_AT;
    const { nameWords, addressWords, level, type, infoWords, localAt } = this.#family;
    for (let j = 0; j < nameWords; j++) words[slot + NAME_AT + j] = route[j];
    words[control] = words[i * HEADER + CONTROL_LENGTH] = (CMSG_DATA + infoWords) * WORD_BYTES;
    words[control + CMSG_LEVEL] = level;
    words[control + CMSG_TYPE] = type;
    for (let j = 0; j < addressWords; j++) {
      words[control + CMSG_DATA + localAt + j] = route[nameWords + j];
    }
    words[slot + IOV_LENGTH] = datagram.length;
    this.#bytes.set(datagram, (slot + DATA_AT) * WORD_BYTES);
  }
}

function slotOf(i: number): number {
  return BATCH * HEADER + i * SLOT;
}
