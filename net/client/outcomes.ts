import type { Simulation } from "../../engine/game/simulation.ts";
import type { MatchOutcome } from "../protocol/join.ts";
import { outcomeOf } from "../record/outcome.ts";
import type { Emitter } from "./emitter.ts";
import type { ClientNotices } from "./notices.ts";

/** Tells each match's outcome once, whether a world or the server's lobby gives it first. */
export class Outcomes {
  /** The match that the client is in. */
  match: string | undefined;
  #newest: MatchOutcome | undefined;
  /** The match whose `result` has thrown. */
  #faultedMatch: string | undefined;
  readonly #notices: Emitter<ClientNotices>;

  constructor(notices: Emitter<ClientNotices>) {
    this.#notices = notices;
  }

  /** That of the match that the client is in, or before it is in one, of the match that it missed. */
  get current(): MatchOutcome | undefined {
    const { match = this.#newest?.match } = this;
    return this.#newest?.match === match ? this.#newest : undefined;
  }

  tell(outcome: MatchOutcome): void {
    if (outcome.match === this.#newest?.match) return;
    this.#newest = outcome;
    this.#notices.emit("outcome", outcome);
  }

  /** Takes a confirmed world that has finished. */
  conclude(world: Simulation): void {
    if (this.current || this.#faultedMatch === this.match) return;
    let outcome: MatchOutcome;
    try {
      outcome = { match: this.match!, ...outcomeOf(world) };
    } catch (error) {
      this.#faultedMatch = this.match;
      return this.#notices.emit("fault", { error, tick: world.tick });
    }
    this.tell(outcome);
  }
}
