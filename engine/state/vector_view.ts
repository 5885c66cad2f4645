import type { Fixed } from "../math/fixed.ts";
import type { Vector } from "../math/vector.ts";
import { wrapForField } from "../math/wrap.ts";
import { LiveView } from "./row.ts";

/** Two words of a block, as a vector. One class serves every field, so `vec` sees few shapes. */
export class VectorView extends LiveView implements Vector {
  readonly #words: Int32Array;
  readonly #at: number;
  readonly #name: string;

  constructor(words: Int32Array, at: number, name: string) {
    super();
    this.#words = words;
    this.#at = at;
    this.#name = name;
  }

  get x(): Fixed {
    return this.#words[this.#at] as Fixed;
  }

  set x(value: Fixed) {
    this.#words[this.#at] = wrapForField(value, this.#name);
  }

  get y(): Fixed {
    return this.#words[this.#at + 1] as Fixed;
  }

  set y(value: Fixed) {
    this.#words[this.#at + 1] = wrapForField(value, this.#name);
  }

  toJSON(): Vector {
    return { x: this.x, y: this.y };
  }
}
