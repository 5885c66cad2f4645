import { STALE_SERVER } from "../protocol/join.ts";
import type { ConnectionProblem } from "./connection.ts";

/** A server may not know at first whether it is stale, and an old one never does. */
const MAX_QUESTIONS = 6;
const DIFFERS = "This client's code differs from the server's.";
const UNLESS_LUCK = "If both have the same code, the game is not deterministic: run sync-test.";

/**
 * Tells from a client's mismatches that its code is not the server's. No fingerprint could: the same
 * rules are other text after each bundler.
 *
 * A desync is one sign. A State that does not have its hash is another, since States are coded
 * against what `setup` makes.
 */
export class CodeCheck {
  problem: ConnectionProblem | undefined;
  readonly #askIfStale: () => Promise<boolean | undefined>;
  /** The count of mismatches when it started, and when it last asked. */
  readonly #before: number;
  #asked: number;
  #isAsking = false;
  #questions = 0;
  #isSettled = false;

  /** One check serves one epoch of one match, since the server's code may change between them. */
  constructor(mismatches: number, askIfStale: () => Promise<boolean | undefined>) {
    this.#askIfStale = askIfStale;
    this.#before = this.#asked = mismatches;
  }

  update(count: number): void {
    if (this.#isSettled || this.#isAsking || count === this.#asked) return;
    this.#asked = count;
    this.#isAsking = true;
    this.#askIfStale().then((isStale) => {
      this.#isAsking = false;
      // One mismatch may be an accident, unless the server knows of an edit.
      if (!isStale && count - this.#before === 1) return;
      this.problem = { code: "game", message: why(isStale) };
      this.#isSettled = isStale !== undefined || ++this.#questions === MAX_QUESTIONS;
    });
  }
}

function why(isServerStale: boolean | undefined): string {
  if (isServerStale) return `${DIFFERS} ${STALE_SERVER}`;
  if (isServerStale === undefined) return `${DIFFERS} ${UNLESS_LUCK}`;
  return `${DIFFERS} The server has the game's newest files, so reload or update the client. ${UNLESS_LUCK}`;
}
