import { clearTimeout, setTimeout } from "node:timers";
import type { Path } from "../../../room/address_check.ts";
import type { DatagramHandler, Endpoint, Origin } from "./endpoint.ts";
import * as c from "./libc.ts";
import { BATCH, IPV4, IPV6, MessageVector, type Route } from "./message_vector.ts";
import { Outbox, type Outgoing } from "./outbox.ts";

/** It polls by itself if no one has for this long, so that a handshake need not wait for a slow tick. */
const IDLE_POLL_MS = 25;
/** A poll that takes this many datagrams has met a flood. The next comes before the buffer fills. */
const FLOOD_DATAGRAMS = 4 * BATCH;
/** A poll stops here, so that no flood can starve the ticks. */
const MAX_POLLED = 16 * BATCH;
/**
 * An older datagram waited out a pause of this thread, or a step of the wall clock. Rooms skip such
 * time, so it must not seem to have come before what they have already seen.
 */
const MAX_AGE_MS = 2 * IDLE_POLL_MS;
/** Asked for in each direction. Linux grants at most `net.core.rmem_max` and `wmem_max`. */
const BUFFER_BYTES = 2 ** 20;

/**
 * A port on `recvmmsg` and `sendmmsg`. No datagram wakes the thread: they wait in the kernel, which
 * notes when each came and to which address, until a poll takes them all in one call.
 */
export class BatchEndpoint implements Endpoint, Origin {
  readonly port: number;
  readonly #libc = new c.Libc();
  readonly #handle: DatagramHandler;
  readonly #incoming: MessageVector;
  readonly #outgoing: MessageVector;
  readonly #outbox = new Outbox<Route>((waiting) => this.#sendAll(waiting));
  /** That of the datagram which is being handled. */
  readonly #route: Route;
  /** Each poll puts it off, which is far cheaper than a new timer. */
  readonly #idleTimer = setTimeout(() => this.poll(), IDLE_POLL_MS);
  #floodTimer: ReturnType<typeof setTimeout> | undefined;
  /** `undefined` once it is closed, since the system gives the number to another file. */
  #fd: number | undefined;
  #failures = 0;

  constructor(hostname: string, port: number, handle: DatagramHandler) {
    const family = hostname.includes(":") ? IPV6 : IPV4;
    this.#handle = handle;
    this.#incoming = new MessageVector(family);
    this.#outgoing = new MessageVector(family);
    this.#route = Array(family.nameWords + family.addressWords).fill(0);
    try {
      this.port = this.#bind(hostname, port);
    } catch (error) {
      this.#release();
      throw error;
    }
  }

  get errors(): number {
    return this.#failures + this.#outbox.dropped;
  }

  poll(): void {
    if (this.#fd === undefined) return;
    this.#idleTimer.refresh();
    let polled = 0;
    for (let count = BATCH; count === BATCH && polled < MAX_POLLED; polled += count) {
      count = this.#receiveBatch();
    }
    if (polled < FLOOD_DATAGRAMS) return;
    clearTimeout(this.#floodTimer);
    this.#floodTimer = setTimeout(() => this.poll(), 0);
  }

  pathBack(known: Path | undefined): Path {
    return known instanceof BatchPath && known.is(this.#outbox, this.#route)
      ? known
      : new BatchPath(this.#outbox, this.port, this.#route.slice());
  }

  flush(): void {
    this.#outbox.flush();
  }

  close(): void {
    this.flush();
    this.#release();
  }

  #receiveBatch(): number {
    if (this.#fd === undefined) return 0;
    const libc = this.#libc, incoming = this.#incoming;
    const count = libc.calls.recvmmsg(this.#fd, incoming.pointers[0], BATCH, 0, null);
    if (count < 0 && libc.errno !== c.EAGAIN) this.#failures++;
    if (count <= 0) return 0;
    const nowUnixMs = libc.unixMs(), nowMs = performance.now();
    for (let i = 0; i < count; i++) {
      const ageMs = nowUnixMs - incoming.readRoute(i, this.#route);
      incoming.release(i);
      try {
        this.#handle(incoming.datagram(i), this, nowMs - Math.min(Math.max(ageMs, 0), MAX_AGE_MS));
      } catch {
        this.#failures++;
      }
    }
    return count;
  }

  #sendAll(waiting: readonly Outgoing<Route>[]): void {
    if (this.#fd === undefined) return;
    const { calls } = this.#libc, outgoing = this.#outgoing;
    for (let first = 0; first < waiting.length; first += BATCH) {
      const count = Math.min(waiting.length - first, BATCH);
      for (let i = 0; i < count; i++) {
        outgoing.write(i, waiting[first + i].datagram, waiting[first + i].to);
      }
      for (let done = 0; done < count;) {
        const sent = calls.sendmmsg(this.#fd, outgoing.pointers[done], count - done, 0);
        // Only the first can fail a call. It is dropped, and must not take the rest with it.
        if (sent <= 0) this.#failures++;
        done += Math.max(sent, 1);
      }
    }
  }

  /** Opens the socket, and gives the port that it got. */
  #bind(hostname: string, port: number): number {
    const libc = this.#libc, { calls } = libc, name = socketAddress(libc, hostname, port);
    const domain = name.getUint16(0, true), type = c.SOCK_DGRAM | c.SOCK_NONBLOCK | c.SOCK_CLOEXEC;
    const fd = this.#fd = libc.check(calls.socket(domain, type, 0));
    const set = (level: number, option: number, value: number): number =>
      libc.check(calls.setsockopt(fd, level, option, Int32Array.of(value), 4));
    set(c.SOL_SOCKET, c.SO_RCVBUF, BUFFER_BYTES);
    set(c.SOL_SOCKET, c.SO_SNDBUF, BUFFER_BYTES);
    set(c.SOL_SOCKET, c.SO_TIMESTAMP, 1);
    if (domain === c.AF_INET6) set(c.IPPROTO_IPV6, c.IPV6_RECVPKTINFO, 1);
    else set(c.IPPROTO_IP, c.IP_PKTINFO, 1);
    libc.check(calls.bind(fd, name.buffer, name.byteLength));
    libc.check(calls.getsockname(fd, name.buffer, Uint32Array.of(name.byteLength)));
    return name.getUint16(2);
  }

  #release(): void {
    clearTimeout(this.#idleTimer);
    clearTimeout(this.#floodTimer);
    if (this.#fd !== undefined) this.#libc.calls.close(this.#fd);
    this.#fd = undefined;
    this.#libc.close();
  }
}

/** A `struct sockaddr_in6`. It starts as a `sockaddr_in` does, and Linux takes it for either. */
function socketAddress({ calls }: c.Libc, hostname: string, port: number): DataView<ArrayBuffer> {
  const name = new DataView(new ArrayBuffer(28)), [ip, zone] = hostname.split("%");
  const [domain, ipAt] = ip.includes(":") ? [c.AF_INET6, 8] : [c.AF_INET, 4];
  const text = (value: string) => new TextEncoder().encode(`${value}\0`);
  name.setUint16(0, domain, true);
  name.setUint16(2, port);
  if (calls.inet_pton(domain, text(ip), new Uint8Array(name.buffer, ipAt)) !== 1) {
    throw new Error(`${hostname} is no IP address.`);
  }
  if (zone) name.setUint32(24, Number(zone) || calls.if_nametoindex(text(zone)), true);
  return name;
}

/** The way back along one route through one port. */
class BatchPath implements Path {
  readonly address: string;
  readonly #outbox: Outbox<Route>;
  readonly #route: Route;

  constructor(outbox: Outbox<Route>, port: number, route: Route) {
    this.address = `${port} ${route.join(" ")}`;
    this.#outbox = outbox;
    this.#route = route;
  }

  is(outbox: Outbox<Route>, route: Route): boolean {
    for (let i = 0; i < route.length; i++) if (route[i] !== this.#route[i]) return false;
    return outbox === this.#outbox;
  }

  send(datagram: Uint8Array): void {
    this.#outbox.add(datagram, this.#route);
  }
}
