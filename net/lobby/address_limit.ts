import { TokenBucket } from "../protocol/token_bucket.ts";

/** Addresses that are remembered. The one that has been quiet longest is forgotten first. */
const MAX_ADDRESSES = 50_000;

/** Allows each address `perMinute` of something, all at once if it likes. */
export class AddressLimit {
  readonly #perMinute: number;
  readonly #buckets = new Map<string, TokenBucket>();

  constructor(perMinute: number) {
    this.#perMinute = perMinute;
  }

  allows(address: string, nowMs: number): boolean {
    const buckets = this.#buckets, key = subscriberOf(address);
    const bucket = buckets.get(key) ?? new TokenBucket(this.#perMinute / 60, this.#perMinute);
    buckets.delete(key);
    if (buckets.size === MAX_ADDRESSES) buckets.delete(buckets.keys().next().value!);
    buckets.set(key, bucket);
    return bucket.take(1, nowMs);
  }
}

/** Counts what each address has open. An address with nothing open takes no memory. */
export class AddressCount {
  readonly #counts = new Map<string, number>();

  of(address: string): number {
    return this.#counts.get(subscriberOf(address)) ?? 0;
  }

  add(address: string, change: 1 | -1): void {
    const count = this.of(address) + change;
    if (count === 0) this.#counts.delete(subscriberOf(address));
    else this.#counts.set(subscriberOf(address), count);
  }
}

/** What one subscriber holds: an IPv4 address, or the first 64 bits of an IPv6 address. */
function subscriberOf(address: string): string {
  const v4 = /\d+\.\d+\.\d+\.\d+/.exec(address);
  if (v4) return v4[0];
  const [head, tail = []] = address.split("::").map((half) => half.split(":").filter(Boolean));
  const zeros = Array<string>(Math.max(8 - head.length - tail.length, 0)).fill("0");
  return [...head, ...zeros, ...tail].slice(0, 4).map((group) => parseInt(group, 16)).join(":");
}
