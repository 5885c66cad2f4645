// Everything that a server draws by chance, from the system's secure generator.
import { Random } from "../../../engine/math/random.ts";
import { KEY_BYTES } from "../../protocol/cipher.ts";

/** Lower case only, for file systems that ignore case; and no letter that looks like a digit. */
const ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";

/** A `Random` whose next number cannot be worked out from its earlier ones. */
export class SecureRandom extends Random {
  constructor() {
    super(0);
  }

  override bits(): number {
    return crypto.getRandomValues(new Int32Array(1))[0];
  }
}

export function randomKey(): Uint8Array {
  return crypto.getRandomValues(new Uint8Array(KEY_BYTES));
}

/** Letters and digits, of five bits each. */
export function randomName(length: number): string {
  const bytes = crypto.getRandomValues(new Uint8Array(length));
  return Array.from(bytes, (byte) => ALPHABET[byte % ALPHABET.length]).join("");
}

/** Such as `20260131-184502-k3f9q2x7mb`. */
export function newMatchId(): string {
  const time = new Date().toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  return `${time}-${randomName(10)}`;
}
