import { SHAPE } from "../storage/tables.ts";

const { FLAGS, FILTER, BODY: BODY_INDEX } = SHAPE;

/** Whether the shapes at two addresses are on different bodies, and their filters let them meet. */
export function shouldCollide(words: Int32Array, a: number, b: number): boolean {
  return masksMeet(words[a + FILTER], words[b + FILTER]) &&
    !shareGroup(words[a + FLAGS], words[b + FLAGS]) &&
    words[a + BODY_INDEX] !== words[b + BODY_INDEX];
}

/** Whether each of two filters has a bit of the other's category in its mask. */
export function masksMeet(a: number, b: number): boolean {
  return (a >>> 16 & b) !== 0 && (b >>> 16 & a) !== 0;
}

/** Whether two shapes' flags name the same group. */
export function shareGroup(a: number, b: number): boolean {
  return a >>> 16 !== 0 && (a ^ b) >>> 16 === 0;
}
