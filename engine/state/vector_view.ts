import { ONE } from "../math/fixed.ts";
import type { Numbers, Vec2 } from "../math/numbers.ts";
import { wrapForField } from "../math/wrap.ts";
import {
  type Accessor,
  checkSource,
  type Codec,
  type Member,
  scalarAccessor,
  viewAccessor,
} from "./codec.ts";
import type { PagedWords } from "./pages.ts";
import { steps, wrapping } from "./scalars.ts";
import { expose, PlaceView, viewOf } from "./view.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const STEPS = ONE;

/** Two words of a block, as a vector. One class serves every field, so `vec` sees few shapes. */
class VectorView extends PlaceView {
  declare x: number;
  declare y: number;
  /** What the sync test calls it: the same in every row. */
  readonly #field: string;
  readonly #numbers: Numbers;

  static readonly #fixedAxis = (offset: number): PropertyDescriptor & ThisType<VectorView> => ({
    get() {
      return this.$words[this.$at + offset];
    },
    set(value: number) {
      this.$words[this.$at + offset] = wrapForField(value, this.#field);
      this.$pages?.touch(this.$at, 2);
    },
  });

  static readonly #axes = {
    fixed: { x: this.#fixedAxis(0), y: this.#fixedAxis(1) },
    plain: { x: scalarAccessor(steps, 0, { key: "x" }), y: scalarAccessor(steps, 1, { key: "y" }) },
  };

  constructor(
    place: [words: Int32Array, at: number, name: string, pages: PagedWords | undefined],
    field: string,
    numbers: Numbers,
  ) {
    super(...place);
    this.#field = field;
    this.#numbers = numbers;
    expose(this, VectorView.#axes[numbers]);
    // Release 1 let a game put other members on a vector.
    if (numbers === "plain") Object.preventExtensions(this);
  }

  get $isPlain(): boolean {
    return this.#numbers === "plain";
  }

  toJSON(): Vec2 {
    return { x: this.x, y: this.y };
  }
}

/** The codec of the vector field called `name`. */
export function vectorCodec(name: string, numbers: Numbers): Codec<Vec2> {
  const { read, write } = numbers === "plain" ? steps : wrapping(name);
  return {
    size: 2,
    read: (words, at) => ({ x: read(words, at), y: read(words, at + 1) }),
    write(words, at, value) {
      const unfit = checkSource(value, "a vector");
      if (unfit !== undefined) return unfit;
      const ofX = write(words, at, value.x), ofY = write(words, at + 1, value.y);
      return ofX !== undefined ? `.x${ofX}` : ofY && `.y${ofY}`;
    },
    view: (...place) => new VectorView(place, name, numbers),
  };
}

/** As `viewAccessor`, but quicker to assign, which most steps do for every row. */
export function vectorAccessor(
  offset: number,
  name: string,
  numbers: Numbers,
  member: Member,
): Accessor<Vec2> {
  const { get, set: setChecked } = viewAccessor(vectorCodec(name, numbers), offset, member);
  const { slot } = member;

  /** As in release 1: whatever has an `x` and a `y`, with no check. */
  function setFixed(this: PlaceView, { x, y }: Vec2): void {
    const at = this.$at + offset;
    this.$words[at] = wrapForField(x, name);
    this.$words[at + 1] = wrapForField(y, name);
    this.$pages?.touch(at, 2);
  }

  /** Leaves whatever is in doubt to the codec, which finds the words for it. */
  function setPlain(this: PlaceView, value: Vec2): void {
    let x = NaN, y = NaN;
    if (value instanceof VectorView) {
      if (value.$isPlain && !value.$isStale) {
        x = value.$words[value.$at];
        y = value.$words[value.$at + 1];
      }
    } else if (!viewOf(value) && typeof value?.x === "number" && typeof value.y === "number") {
      x = Math.round(value.x * STEPS);
      y = Math.round(value.y * STEPS);
    }
    if ((x | 0) !== x || (y | 0) !== y) return setChecked!.call(this, value);
    const at = this.$at + offset, view = this.$views[slot];
    this.$words[at] = x;
    this.$words[at + 1] = y;
    this.$pages?.touch(at, 2);
    if (view !== undefined && view !== value as object) view.$isStale = true;
  }

  return { get, set: numbers === "plain" ? setPlain : setFixed };
}
