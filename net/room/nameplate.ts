import { cleanName } from "../protocol/names.ts";
import { TokenBucket } from "../protocol/token_bucket.ts";

/** Each change is sent to everyone. */
const CHANGES_PER_SECOND = 1, CHANGES_AT_ONCE = 4;

/** The name under which others see someone. No world holds it. */
export class Nameplate {
  /** Lower for whoever came to the room earlier. */
  readonly key: number;
  name: string;
  /** Whether an admission gave the name. */
  isFixed: boolean;
  readonly #rate = new TokenBucket(CHANGES_PER_SECOND, CHANGES_AT_ONCE);
  /** The last wish that was granted, as it came. */
  #granted: string | undefined;

  constructor(key: number, name: string, isFixed = false) {
    this.key = key;
    this.name = cleanName(name);
    this.isFixed = isFixed;
  }

  /** Takes the name that a later join gave. */
  reset(name: string, isFixed = false): void {
    this.name = cleanName(name);
    this.isFixed = isFixed;
    this.#granted = undefined;
  }

  /** Takes its owner's wish, unless that comes too soon. A wish stands, so it is taken later. */
  follow(wish: string, nowMs: number): void {
    if (this.isFixed || wish === this.#granted || !this.#rate.take(1, nowMs)) return;
    this.#granted = wish;
    this.name = cleanName(wish, this.name);
  }
}
