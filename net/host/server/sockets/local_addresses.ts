import { forgetOldest } from "../../../../engine/recent.ts";

/** Each costs a socket for each port. Beyond this, replies come from where the system chooses. */
const MAX_ADDRESSES = 128;
/** Listing is slow on a host with many interfaces, so a list stands this long. */
const LISTED_MS = 1000;

/** This machine's IP addresses, as far as they can be known. */
export class LocalAddresses {
  /** An address may be local and on no interface: all of 127.0.0.0/8 is. The newest is last. */
  readonly #reached = new Set<string>();
  #listed: string[] = [];
  #listedMs = -Infinity;

  /** Notes that a TCP connection came to `address`. */
  add(address: string): void {
    const reached = this.#reached, plain = address.replace(/^::ffff:(?=\d+\.)/, "");
    reached.delete(plain);
    reached.add(plain);
    forgetOldest(reached, MAX_ADDRESSES / 2);
  }

  all(nowMs: number): Set<string> {
    if (nowMs - this.#listedMs >= LISTED_MS) {
      this.#listedMs = nowMs;
      this.#listed = interfaceAddresses();
    }
    return new Set([...this.#reached, ...this.#listed].slice(0, MAX_ADDRESSES));
  }
}

/** A handle on a shard, as far as this needs one. */
interface Told {
  call(method: "reachedAt", address: string): Promise<unknown>;
}

/** Passes on to the shards the address that each TCP connection came to, unless the last did too. */
export function tellOfAddresses(
  shards: { readonly all: readonly Told[] },
): (address: string) => void {
  let last: string | undefined;
  return (address) => {
    if (address === last) return;
    last = address;
    // A worker's death is reported where it happens.
    for (const shard of shards.all) shard.call("reachedAt", address).catch(() => {});
  };
}

function interfaceAddresses(): string[] {
  // A program that embeds a server may not have granted this, and must not be prompted for it.
  const { state } = Deno.permissions.querySync({ name: "sys", kind: "networkInterfaces" });
  try {
    const interfaces = state === "granted" ? Deno.networkInterfaces() : [];
    // A link-local address has a scope, which Deno's sockets do not keep.
    return interfaces.filter(({ scopeid }) => !scopeid).map(({ address }) => address);
  } catch {
    // A sandbox may forbid the netlink socket that listing needs.
    return [];
  }
}
