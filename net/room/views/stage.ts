import type { FrameData } from "../../../engine/game/frame.ts";
import type { Simulation } from "../../../engine/game/simulation.ts";
import type { Audience } from "../../../engine/views/spec.ts";
import type { View } from "../../../engine/views/view.ts";
import { Views } from "../../../engine/views/views.ts";
import { CodedView, encodePassage } from "./coded_view.ts";
import type { Vantage } from "./vantage.ts";

/** The audiences that a vantage belongs to on this tick, or `undefined` if that is not known yet. */
type Casting = (vantage: Vantage) => readonly Audience[] | undefined;

/** One true world, with the views of it that someone is following. */
export class Stage {
  readonly views: Views;
  readonly #casting: Casting;
  readonly #coded = new WeakMap<View, CodedView>();
  /** What each vantage is to show of the tick that has been played. */
  readonly #played = new Map<Vantage, { readonly view: View; readonly bridge?: Uint8Array }>();

  constructor(truth: Simulation, casting: Casting) {
    this.views = new Views(truth);
    this.#casting = casting;
  }

  /** Has the views follow the frame that the truth has just taken. It may be cut off, and redone. */
  play(frame: FrameData, vantages: readonly Vantage[]): void {
    const { views } = this, cast = new Map<Vantage, readonly Audience[]>();
    views.advance(frame, () => {
      for (const vantage of vantages) {
        const audiences = this.#casting(vantage);
        if (audiences) cast.set(vantage, audiences);
      }
      return [...cast.values()];
    });
    this.#played.clear();
    for (const [vantage, audiences] of cast) {
      const view = views.see(audiences), from = vantage.current?.view ?? view;
      this.#played.set(vantage, {
        view,
        bridge: from === view ? undefined : this.#bridge(from, view, frame),
      });
    }
  }

  /** Codes the tick that was played, and hands it to the vantages. */
  commit(): void {
    for (const [vantage, { view, bridge }] of this.#played) {
      if (!this.#coded.has(view)) this.#coded.set(view, new CodedView(view));
      const coded = this.#coded.get(view)!;
      coded.update();
      vantage.add(coded, vantage.current && (bridge ?? coded.frame));
    }
    this.#played.clear();
  }

  /** All who cross between the same two views share one. */
  #bridge(from: View, to: View, frame: FrameData): Uint8Array {
    for (const [vantage, { view, bridge }] of this.#played) {
      if (view === to && vantage.current?.view === from) return bridge!;
    }
    return encodePassage(to.world, this.views.bridge(from, to, frame));
  }
}
