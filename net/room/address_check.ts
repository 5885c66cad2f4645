import type { Random } from "../../engine/math/random.ts";

/** The way back to where a datagram came from. */
export interface Path {
  /** Equal for two datagrams exactly when they came the same way. */
  readonly address: string;
  /** Sends without waiting. The datagram is the callee's to keep. */
  send(datagram: Uint8Array): void;
}

/** Addresses that may be under challenge at once, so that a copier cannot crowd out the real one. */
const MAX_CANDIDATES = 4;

interface Candidate {
  readonly token: number;
  /** Bytes that it has sent, less those that it has been sent. */
  creditBytes: number;
}

/** Where a session is. It moves only to an address that has shown that it can receive. */
export class AddressCheck {
  /** The proven path, if there is one yet. */
  path: Path | undefined;
  readonly #candidates = new Map<string, Candidate>();
  readonly #tokens: Random;

  /** Tokens travel encrypted, but a client must not guess them: seed `tokens` from a secret. */
  constructor(tokens: Random) {
    this.#tokens = tokens;
  }

  /** Notes an authentic datagram of `bytes` from `path`, and the token that it repeats. */
  heard(path: Path, bytes: number, answer: number | undefined): void {
    if (path.address === this.path?.address) return;
    const candidates = this.#candidates;
    let candidate = candidates.get(path.address);
    if (candidate && candidate.token === answer) {
      this.path = path;
      return candidates.clear();
    }
    if (!candidate) {
      if (candidates.size === MAX_CANDIDATES) candidates.delete(candidates.keys().next().value!);
      candidates.set(
        path.address,
        candidate = { token: this.#tokens.bits() >>> 0, creditBytes: 0 },
      );
    }
    candidate.creditBytes += bytes;
  }

  /** The token for an unproven `path`, if it has sent enough to be sent a challenge of `bytes`. */
  challenge(path: Path, bytes: number): number | undefined {
    const candidate = this.#candidates.get(path.address);
    if (!candidate || candidate.creditBytes < bytes) return undefined;
    candidate.creditBytes -= bytes;
    return candidate.token;
  }
}
