import type { Numbers, Vec2 } from "../math/numbers.ts";
import { wrapForField } from "../math/wrap.ts";
import { checkSource, type Codec, scalarAccessor, viewAccessor } from "./codec.ts";
import type { PagedWords } from "./pages.ts";
import type { Accessor, Member } from "./row.ts";
import { steps, wrapping } from "./scalars.ts";
import { expose, PlaceView } from "./view.ts";

/** Two words of a block, as a vector. One class serves every field, so `vec` sees few shapes. */
class VectorView extends PlaceView {
  declare x: number;
  declare y: number;
  /** What the sync test calls it: the same in every row. */
  readonly #field: string;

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
    expose(this, VectorView.#axes[numbers]);
    // Release 1 let a game put other members on a vector.
    if (numbers === "plain") Object.preventExtensions(this);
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

/** A game of `Fixed` assigns as it did in release 1: whatever has an `x` and a `y`, with no check. */
export function vectorAccessor(
  offset: number,
  name: string,
  numbers: Numbers,
  member: Member,
): Accessor<Vec2> {
  const checked = viewAccessor(vectorCodec(name, numbers), offset, member);
  return numbers === "plain" ? checked : {
    get: checked.get,
    set({ x, y }) {
      const at = this.$at + offset;
      this.$words[at] = wrapForField(x, name);
      this.$words[at + 1] = wrapForField(y, name);
      this.$pages?.touch(at, 2);
    },
  };
}
