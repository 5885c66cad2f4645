import type { FrameData } from "../../../engine/game/frame.ts";
import type { Simulation } from "../../../engine/game/simulation.ts";
import { type Audience, EVERYTHING } from "../../../engine/views/spec.ts";
import { LateWorld } from "./late_world.ts";
import { Stage } from "./stage.ts";
import { type Place, Vantage } from "./vantage.ts";

/** Decides what each client of a game with views may see, and keeps that up with the truth. */
export class ViewFeeds {
  readonly #truth: Simulation;
  readonly #live: Stage;
  /** Set if spectators see everything after a delay. */
  readonly #late: { readonly copy: LateWorld; readonly stage: Stage } | undefined;
  #vantages = 0;

  constructor(truth: Simulation) {
    const { spectators } = truth.match.rules.views!.spec;
    this.#truth = truth;
    this.#live = new Stage(truth, (vantage) => this.#cast(vantage));
    if (!spectators || !("delaySeconds" in spectators)) return;
    const copy = new LateWorld(truth, spectators.delaySeconds);
    this.#late = { copy, stage: new Stage(copy.world, () => [EVERYTHING]) };
  }

  get admitsSpectators(): boolean {
    return this.#truth.match.rules.views!.spec.spectators !== undefined;
  }

  /** That of the player whom the world has in a seat. */
  audienceOf(seat: number): Audience | undefined {
    return this.#live.views.audienceOf(seat);
  }

  /** A vantage for a client with these seats. It shows nothing before the next tick. */
  openVantage(seats: readonly Place[]): Vantage {
    const id = ++this.#vantages, truth = this.#truth, { tickMs } = truth.match;
    const late = seats.length === 0 ? this.#late?.copy : undefined;
    const world = {
      tickMs,
      get tick(): number {
        return late ? late.dueTick : truth.tick;
      },
    };
    return new Vantage(id, seats, world, (late?.delayTicks ?? 0) * tickMs);
  }

  /** Follows the truth's frame. Throws what the game throws. It may be cut off, and redone. */
  play(frame: FrameData, vantages: Iterable<Vantage>): void {
    const all = [...vantages], late = this.#late;
    this.#live.play(frame, all.filter(({ behindMs }) => behindMs === 0));
    const lateFrame = late?.copy.step();
    if (lateFrame) late!.stage.play(lateFrame, all.filter(({ behindMs }) => behindMs > 0));
  }

  /** Makes the tick that was played a part of each vantage. `frame` is the truth's, coded. */
  commit(frame: Uint8Array): void {
    this.#live.commit();
    this.#late?.copy.commit(frame);
    this.#late?.stage.commit();
  }

  #cast({ seats, current }: Vantage): readonly Audience[] | undefined {
    const { spectators } = this.#truth.match.rules.views!.spec;
    if (seats.length === 0 && spectators && "audience" in spectators) return [spectators.audience];
    const audiences = seats.filter(({ joined }) => joined).map((it) => this.audienceOf(it.index)!);
    // A finished match seats nobody. One who comes then waits for the next, and sees nothing of it.
    return audiences.length > 0 || current || this.#truth.phase === "finished"
      ? audiences
      : undefined;
  }
}
