import { forgetOldest } from "../../engine/recent.ts";
import { ENDED, type JoinRefusal, type MatchOutcome } from "../protocol/join.ts";
import { isServerMade } from "./match_id.ts";

/** How long a fleet remembers that a match which an admission named has been played. */
export const SPENT_MS = 24 * 3600_000;
/** Characters of JSON in an outcome that is remembered, at most. */
const MAX_OUTCOME_LENGTH = 16_384;
/** What one server holds in memory. The oldest is forgotten first. */
const MAX_OUTCOMES = 2048, MAX_SPENT = 100_000;

/** What someone who comes back to a match that is over is told. */
export function endingOf(ended: MatchOutcome | undefined): JoinRefusal {
  if (!ended) return ENDED;
  const { match, tick, players, result } = ended, outcome = { match, tick, players, result };
  return JSON.stringify(outcome).length <= MAX_OUTCOME_LENGTH ? { ...ENDED, outcome } : ENDED;
}

/** Asks a store after a match that has no room. */
export type Recall = (match: string) => Promise<JoinRefusal | undefined> | undefined;

/** The matches that are over, and how they ended: this server's own, and behind them its store's. */
export class Endings {
  readonly #recent = new Map<string, JoinRefusal>();
  readonly #spent = new Set<string>();
  /** A room's players all ask at once, and the store may have to read a whole replay. */
  readonly #asked = new Map<string, Promise<JoinRefusal | undefined>>();
  readonly #recall: Recall;

  constructor(recall: Recall) {
    this.#recall = recall;
  }

  /** The first outcome stands: a restored match finishes again. */
  add(match: string, outcome: MatchOutcome | undefined): void {
    const recent = this.#recent;
    if (!recent.get(match)?.outcome) recent.set(match, endingOf(outcome));
    forgetOldest(recent, MAX_OUTCOMES);
    this.spend(match);
  }

  /** Forgets an outcome that the store would not take, and may have another for. */
  retract(match: string): void {
    this.#recent.delete(match);
  }

  /** Notes that a match has closed for good, so that no admission opens it again. */
  spend(match: string): void {
    if (!isServerMade(match)) this.#spent.add(match);
    forgetOldest(this.#spent, MAX_SPENT);
  }

  /** As far as this process has seen. */
  known(match: string): JoinRefusal | undefined {
    return this.#recent.get(match) ?? (this.#spent.has(match) ? ENDED : undefined);
  }

  /** `ended`; or another refusal if the store cannot tell; or `undefined` if it is not over. */
  async recall(match: string): Promise<JoinRefusal | undefined> {
    const recent = this.#recent.get(match), asked = this.#asked;
    if (recent) return recent;
    if (!asked.has(match)) asked.set(match, Promise.resolve(this.#recall(match)));
    const ending = await asked.get(match);
    asked.delete(match);
    if (ending?.refused === "ended") this.add(match, ending.outcome);
    return this.known(match) ?? ending;
  }
}
