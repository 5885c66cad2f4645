import { Recent } from "../recent.ts";
import { ONE } from "../math/fixed.ts";
import { mix } from "../state/block.ts";
import type { Region } from "./level/figures.ts";
import type { Polygon } from "./level/polygon.ts";

/** The figure of an obstacle. Worlds share it, and so all that is worked out from it. */
export interface Blocker extends Region {
  readonly seeThrough: boolean;
  /** No other of its game has it. It differs between machines, so it serves only to find what was kept. */
  readonly serial: number;
  /** Of its figure, and the same on every machine. */
  readonly hash: number;
}

const KEPT_BLOCKERS = 8192;

/** Gives all the worlds of a game the same object for the same figure. */
export class Blockers {
  readonly #kept = new Recent<Blocker>(KEPT_BLOCKERS);
  #serials = 0;

  of(ring: Polygon, radius: number, seeThrough: boolean): Blocker {
    const steps = [radius, ...ring].map((metres) => metres * ONE);
    return this.#kept.use(`${steps} ${seeThrough}`, () => ({
      rings: [ring],
      radius,
      seeThrough,
      serial: this.#serials++,
      hash: steps.reduce(mix, ring.length),
    }));
  }
}
