import { NONE } from "../storage/tables.ts";
import { PROXY } from "./proxy.ts";

/** A node of a list: the other shape's index, and the address of the next node or `NONE`. */
export const CANDIDATE = { OTHER: 0, NEXT: 1, STRIDE: 2 } as const;

const { OTHER, NEXT, STRIDE } = CANDIDATE;

/** For each shape, a sorted list of those of lower index whose fat AABBs may overlap its own. */
export class CandidateLists {
  /** Rows of `CANDIDATE`. An insertion may replace the array. */
  nodes = new Int32Array(0);
  /** Rows of `PROXY`, which hold the lists' heads. */
  readonly #proxies: Int32Array;
  #free = NONE;

  constructor(proxies: Int32Array, shapes: number) {
    this.#proxies = proxies;
    for (let i = 0; i < shapes; i++) proxies[headOf(i)] = NONE;
    this.#grow(2 * shapes + 16);
  }

  /** Puts `b` in `a`'s list, unless it is there. */
  insert(a: number, b: number): void {
    if (this.#free === NONE) this.#grow(this.nodes.length / STRIDE);
    const nodes = this.nodes;
    let before = NONE, at = this.#proxies[headOf(a)];
    for (; at !== NONE && nodes[at + OTHER] < b; at = nodes[at + NEXT]) before = at;
    if (at !== NONE && nodes[at + OTHER] === b) return;
    const added = this.#free;
    this.#free = nodes[added + NEXT];
    nodes[added + OTHER] = b;
    nodes[added + NEXT] = at;
    if (before === NONE) this.#proxies[headOf(a)] = added;
    else nodes[before + NEXT] = added;
  }

  /** Takes the node `at` out of `a`'s list, in which it follows `before` or `NONE`. */
  remove(a: number, before: number, at: number): void {
    const nodes = this.nodes;
    if (before === NONE) this.#proxies[headOf(a)] = nodes[at + NEXT];
    else nodes[before + NEXT] = nodes[at + NEXT];
    nodes[at + NEXT] = this.#free;
    this.#free = at;
  }

  /** Dropping a candidate would let the cache change a result, so the array doubles instead. */
  #grow(more: number): void {
    const old = this.nodes, grown = new Int32Array(old.length + more * STRIDE);
    grown.set(old);
    for (let at = grown.length - STRIDE; at >= old.length; at -= STRIDE) {
      grown[at + NEXT] = this.#free;
      this.#free = at;
    }
    this.nodes = grown;
  }
}

function headOf(index: number): number {
  return index * PROXY.STRIDE + PROXY.CANDIDATES;
}
