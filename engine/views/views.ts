import type { FrameData } from "../game/frame.ts";
import type { Simulation } from "../game/simulation.ts";
import { isSameAudiences, type Sights, sightsOf } from "./sights.ts";
import type { Audience } from "./spec.ts";
import { type Passage, View } from "./view.ts";

export type { Passage, View };

/**
 * The views of one match on its server. Any method may run the game's code, and throws what its
 * `views` throw. One that was cut off may be called again.
 */
export class Views {
  readonly #truth: Simulation;
  readonly #sights: Sights;
  /** Those that were last wanted, and any that were opened since. */
  #open: View[] = [];

  constructor(truth: Simulation) {
    this.#truth = truth;
    this.#sights = sightsOf(truth);
  }

  /** The audience of the player in a seat, if there is one. */
  audienceOf(seat: number): Audience | undefined {
    return this.#sights.audienceOf(seat);
  }

  /** The view of what some audiences may know between them. It is opened if there is none. */
  see(audiences: readonly Audience[]): View {
    const sight = this.#sights.see(audiences);
    let view = this.#open.find((view) => isSameAudiences(view.audiences, sight.audiences));
    if (!view) this.#open.push(view = new View(sight));
    return view;
  }

  /** Follows a frame that the truth has just taken, in the views that are wanted. The rest end. */
  advance(frame: FrameData, wanted: () => readonly (readonly Audience[])[]): void {
    const kept: View[] = [];
    for (const audiences of wanted()) {
      const view = this.see(audiences);
      if (kept.includes(view)) continue;
      if (view.openedTick < this.#truth.tick) view.advance(frame, this.#sights.see(audiences));
      kept.push(view);
    }
    this.#open = kept;
  }

  /**
   * What takes a client from one view, as it was before `frame`, to another as it is now. The client
   * does not step, and has the frame only to tell its page of.
   */
  bridge(from: View, to: View, frame: FrameData): Passage {
    return from.bridgeTo(this.#sights.see(to.audiences), frame);
  }
}
