import { bytesToHex } from "../../deps.ts";
import type { Random } from "../../engine/math/random.ts";
import { KEY_BYTES } from "../protocol/cipher.ts";
import type { Clock } from "./clock.ts";
import type { Watchdog } from "./watchdog.ts";

/** Lower case only, for file systems that ignore case; and no letter that looks like a digit. */
const ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";

/** A server's time and chance: the machine's, or the simulator's. */
export interface System {
  readonly clock: Clock;
  /** The time of day, as `Date.now()` counts. */
  unixMs(): number;
  /** The same, in ISO 8601. */
  isoTime(): string;
  /** No client may be able to work its next number out. */
  readonly random: Random;
}

/** A thread that runs rooms. */
export interface Thread extends System {
  readonly watchdog: Watchdog;
  /** The CPU time that it has used. */
  cpuMs(): number;
}

export function randomKey({ random }: Pick<System, "random">): Uint8Array {
  return new Uint8Array(Int32Array.from({ length: KEY_BYTES / 4 }, () => random.bits()).buffer);
}

/** What a match's secret chance follows from. Only its replay ever holds it. */
export function randomSecret(random: Random): string {
  return bytesToHex(randomKey({ random }));
}

/** Letters and digits, of five bits each. */
export function randomName({ random }: System, length: number): string {
  return Array.from({ length }, () => ALPHABET[random.bits() >>> 27]).join("");
}
