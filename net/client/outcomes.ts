import type { Simulation } from "../../engine/game/simulation.ts";
import type { MatchOutcome } from "../protocol/join.ts";
import { outcomeOf } from "../record/outcome.ts";
import type { Emitter } from "./emitter.ts";
import type { ClientNotices } from "./notices.ts";

/** A view cannot work a result out, so the lobby is asked this often. The match's close asks again. */
const MAX_ASKS = 3;

/** Tells each match's outcome once, whether a world or the server's lobby gives it first. */
export class Outcomes {
  /** The match that the client is in. */
  match: string | undefined;
  #newest: MatchOutcome | undefined;
  /** What a world says that may be past the end. Its tick has run on, and players may have left. */
  #estimate: MatchOutcome | undefined;
  #concludedMatch: string | undefined;
  #asksLeft = 0;
  readonly #notices: Emitter<ClientNotices>;

  constructor(notices: Emitter<ClientNotices>) {
    this.#notices = notices;
  }

  /** That of the match that the client is in, or before it is in one, of the match that it missed. */
  get current(): MatchOutcome | undefined {
    const { match = this.#newest?.match } = this;
    return this.#newest?.match === match ? this.#newest : undefined;
  }

  /** Whether the lobby should be asked how it ended: a State skipped that, or the world is a view. */
  get isInDoubt(): boolean {
    return this.#estimate !== undefined ||
      (this.#asksLeft > 0 && this.#concludedMatch === this.match && !this.current);
  }

  tell(outcome: MatchOutcome): void {
    if (outcome.match === this.#estimate?.match) this.#estimate = undefined;
    if (outcome.match === this.#newest?.match) return;
    this.#newest = outcome;
    this.#notices.emit("outcome", outcome);
  }

  /** Takes a confirmed world that has finished: by a frame just now, or else some time ago. */
  conclude(world: Simulation, isFresh: boolean): void {
    if (this.current || this.#concludedMatch === this.match) return;
    this.#concludedMatch = this.match;
    if (world.isPartial) return void (this.#asksLeft = MAX_ASKS);
    try {
      this.#estimate = { match: this.match!, ...outcomeOf(world) };
    } catch (error) {
      this.#notices.emit("fault", { error, tick: world.tick });
    }
    if (isFresh) this.settle();
  }

  /** The lobby has no more to say, so a later world's word must do. */
  settle(): void {
    this.#asksLeft--;
    if (this.#estimate) this.tell(this.#estimate);
  }
}
