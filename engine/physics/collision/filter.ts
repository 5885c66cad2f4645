import { SHAPE } from "../storage/tables.ts";

const { FLAGS, FILTER, BODY: BODY_INDEX } = SHAPE;

/** Whether the shapes at two addresses are on different bodies, and their filters let them meet. */
export function shouldCollide(words: Int32Array, a: number, b: number): boolean {
  const filterA = words[a + FILTER], filterB = words[b + FILTER];
  const group = words[a + FLAGS] >>> 16;
  return (filterA >>> 16 & filterB) !== 0 && (filterB >>> 16 & filterA) !== 0 &&
    (group === 0 || group !== words[b + FLAGS] >>> 16) &&
    words[a + BODY_INDEX] !== words[b + BODY_INDEX];
}
