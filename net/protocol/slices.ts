/** Work too long for one tick. Each call of `next` does a slice, and the last gives the result. */
export type Slices<T> = Generator<void, T, void>;

/** Large work is cut into this many slices, so that its delay has a bound. */
const MAX_SLICES = 16;

/** How much of `total` goes in a slice, where `least` is too little to be worth cutting. */
export function sliceSize(total: number, least: number): number {
  return Math.max(Math.ceil(total / MAX_SLICES), least);
}

/** Does all that is left, at once. */
export function finish<T>(slices: Slices<T>): T {
  for (;;) {
    const { done, value } = slices.next();
    if (done) return value;
  }
}
