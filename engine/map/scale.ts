import { ONE } from "../math/fixed.ts";
import { type Numbers, toFixed, type Vec2 } from "../math/numbers.ts";
import type { SourceProperties, SourceValue } from "./source.ts";

/** Turns a map's pixels and properties into what a game sees, in its style of numbers. */
export class Scale {
  readonly pixelsPerMetre: number;
  readonly #numbers: Numbers;

  constructor(pixelsPerMetre: number, numbers: Numbers) {
    this.pixelsPerMetre = pixelsPerMetre;
    this.#numbers = numbers;
  }

  /** `name` says what it is, if it does not fit. */
  fraction(value: number, name: string): number {
    return this.#numbers === "fixed" ? toFixed(value, `The map's ${name}`) : value + 0;
  }

  length(pixels: number): number {
    return this.fraction(pixels / this.pixelsPerMetre, "place");
  }

  point({ x, y }: Vec2): Vec2 {
    return Object.freeze({ x: this.length(x), y: this.length(y) });
  }

  toPixels(length: number): number {
    return length * this.pixelsPerMetre / (this.#numbers === "fixed" ? ONE : 1);
  }

  properties(properties: SourceProperties = {}): Readonly<Record<string, unknown>> {
    const entries = Object.entries(properties).map(([name, it]) => [name, this.#value(it, name)]);
    return Object.freeze(Object.fromEntries(entries));
  }

  #value(value: SourceValue, name: string): unknown {
    if (typeof value !== "object") return value;
    if ("float" in value) return this.fraction(value.float, `property ${JSON.stringify(name)}`);
    if ("members" in value) return this.properties(value.members);
    return Object.freeze(value.list.map((item) => this.#value(item, name)));
  }
}
