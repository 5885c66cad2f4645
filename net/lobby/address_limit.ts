import { Recent } from "../../engine/recent.ts";
import { TokenBucket } from "../protocol/token_bucket.ts";

/** Keys that a table which strangers fill remembers. The longest quiet is forgotten first. */
export const MAX_KEYS = 50_000;

/** Allows each address `perMinute` of something, all at once if it likes. */
export class AddressLimit {
  readonly #newBucket: () => TokenBucket;
  readonly #buckets = new Recent<TokenBucket>(MAX_KEYS);

  constructor(perMinute: number) {
    this.#newBucket = () => new TokenBucket(perMinute / 60, perMinute);
  }

  allows(address: string, nowMs: number): boolean {
    return this.#buckets.use(subscriberOf(address), this.#newBucket).take(1, nowMs);
  }
}

/** What one subscriber holds: an IPv4 address, or the first 64 bits of an IPv6 address. */
export function subscriberOf(address: string): string {
  const v4 = /\d+\.\d+\.\d+\.\d+/.exec(address);
  if (v4) return v4[0];
  const [head, tail = []] = address.split("::").map((half) => half.split(":").filter(Boolean));
  const zeros = Array<string>(Math.max(8 - head.length - tail.length, 0)).fill("0");
  return [...head, ...zeros, ...tail].slice(0, 4).map((group) => parseInt(group, 16)).join(":");
}
