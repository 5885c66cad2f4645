import { ONE } from "../math/fixed.ts";
import { type Numbers, outOfRange, type Vec2 } from "../math/numbers.ts";
import type { VectorOf } from "../physics/fractions.ts";

/** What a `Fixed` can hold. */
const LIMIT = 32768;

/** The edge of the API, beneath which all is in plain metres. A `place` names an argument. */
export class Scale<N extends number> {
  /** What the game calls a metre. */
  readonly unit: number;

  constructor(numbers: Numbers) {
    this.unit = numbers === "plain" ? 1 : ONE;
  }

  x(place: string, point: Readonly<VectorOf<N>>): number {
    return this.#take(place, ".x", point?.x, -LIMIT);
  }

  y(place: string, point: Readonly<VectorOf<N>>): number {
    return this.#take(place, ".y", point?.y, -LIMIT);
  }

  length(place: string, value: N): number {
    return this.#take(place, "", value, 0);
  }

  /** The nearest that a `Fixed` can say, in either style. */
  show(metres: number): N {
    return Math.min(Math.round(metres * ONE), this.unit === 1 ? Infinity : 0x7fffffff) *
        (this.unit / ONE) + 0 as N;
  }

  showPoint(x: number, y: number): VectorOf<N> {
    return { x: this.show(x), y: this.show(y) } as Vec2 as VectorOf<N>;
  }

  #take(place: string, member: string, value: number, min: number): number {
    const metres = value / this.unit;
    if (typeof value === "number" && metres >= min && metres <= LIMIT) return metres;
    throw outOfRange(place + member, `from ${min} to ${LIMIT} m`, value);
  }
}
