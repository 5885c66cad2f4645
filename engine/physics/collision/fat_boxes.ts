import * as limits from "../storage/limits.ts";
import { clamp } from "../storage/numbers.ts";
import { AABB, aabbsOverlap, clearAabb } from "./aabb.ts";
import { Candidates } from "./candidates.ts";
import { Grid } from "./grid.ts";
import * as proxyRows from "./proxy.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { SPECULATIVE_DISTANCE } = limits;
const { PROXY, PROXY_IS, proxyAt } = proxyRows;

const { LEFT, BOTTOM, RIGHT, TOP } = AABB, { FLAGS } = PROXY, { STATIC, MOVING } = PROXY_IS;
const { boxOf } = Grid, { firstOf, secondOf } = Candidates;

/** A fat AABB reaches this many steps ahead of a moving shape, and at most 4 m. */
const PREDICTED_STEPS = 6, MAX_PREDICTION = 4 << 16;

const oldFat = new Int32Array(AABB.STRIDE);

/**
 * Finds the proxies whose reaches overlap. Round each reach lies a fat AABB, which stays put for
 * several steps, and every two fat AABBs that overlap are listed as candidates. That holds whichever
 * tick they were made for, so their history cannot show in a result.
 */
export class FatBoxes {
  readonly grid: Grid;
  /** Two indices for each pair that `findPairs` found. */
  pairs: Int32Array = new Int32Array(64);
  readonly #proxies: Int32Array;
  readonly #candidates: Candidates;
  /** How many candidates have come since those that had parted were last dropped. */
  #added = 0;

  constructor(proxies: Int32Array, shapes: number) {
    this.#proxies = proxies;
    this.grid = new Grid(shapes);
    this.#candidates = new Candidates(shapes);
  }

  /** Makes sure that a shape's fat AABB holds its reach, and is fit for going (dx, dy) a step. */
  fit(index: number, dx: number, dy: number): void {
    const proxies = this.#proxies, fat = this.grid.boxes, at = proxyAt(index), box = boxOf(index);
    const left = proxies[at + LEFT] - fat[box + LEFT],
      right = fat[box + RIGHT] - proxies[at + RIGHT];
    const bottom = proxies[at + BOTTOM] - fat[box + BOTTOM],
      top = fat[box + TOP] - proxies[at + TOP];
    // A box made at speed is far too large for a shape that has since slowed down.
    const slack = 2 * proxies[at + PROXY.INNER_RADIUS] + 8 * SPECULATIVE_DISTANCE +
      3 * PREDICTED_STEPS * (Math.abs(dx) + Math.abs(dy));
    if ((left | right | bottom | top) < 0 || left + right + bottom + top > slack) {
      this.refit(index, dx, dy, false);
    }
  }

  /** Whether a shape's fat AABB holds its reach. */
  holds(index: number): boolean {
    const proxies = this.#proxies, fat = this.grid.boxes, at = proxyAt(index), box = boxOf(index);
    return (proxies[at + LEFT] - fat[box + LEFT] | fat[box + RIGHT] - proxies[at + RIGHT] |
      proxies[at + BOTTOM] - fat[box + BOTTOM] | fat[box + TOP] - proxies[at + TOP]) >= 0;
  }

  /** Gives a shape a new fat AABB, and lists what that overlaps: all of it, if the shape `isNew`. */
  refit(index: number, dx: number, dy: number, isNew: boolean): void {
    const proxies = this.#proxies,
      { grid } = this,
      at = proxyAt(index),
      isStatic = proxies[at + FLAGS] & STATIC;
    const fat = grid.boxes, box = boxOf(index);
    const pad = isStatic ? 0 : SPECULATIVE_DISTANCE / 2 + (proxies[at + PROXY.INNER_RADIUS] >> 2);
    const aheadX = clamp(dx * PREDICTED_STEPS, -MAX_PREDICTION, MAX_PREDICTION);
    const aheadY = clamp(dy * PREDICTED_STEPS, -MAX_PREDICTION, MAX_PREDICTION);
    if (isNew) clearAabb(oldFat, 0);
    else for (let i = 0; i < AABB.STRIDE; i++) oldFat[i] = fat[box + i];
    grid.put(
      index,
      proxies[at + LEFT] - pad + Math.min(aheadX, 0),
      proxies[at + BOTTOM] - pad + Math.min(aheadY, 0),
      proxies[at + RIGHT] + pad + Math.max(aheadX, 0),
      proxies[at + TOP] + pad + Math.max(aheadY, 0),
    );
    for (let i = grid.query(fat, box) - 1; i >= 0; i--) {
      const other = grid.found[i];
      if (aabbsOverlap(oldFat, 0, fat, boxOf(other)) || other === index) continue;
      if (proxies[proxyAt(other) + FLAGS] & isStatic) continue;
      this.#added++;
      // Pruning here too keeps the list bounded in a world that is restored, but takes no step.
      if (this.#candidates.add(index, other)) this.#prune();
    }
  }

  /**
   * Fills `pairs` with the shapes whose reaches overlap, and of which one is moving, and returns
   * how many words it filled. They are sorted, with the greater index first.
   */
  findPairs(): number {
    const proxies = this.#proxies, candidates = this.#candidates;
    if (4 * this.#added > candidates.count) this.#prune();
    else candidates.merge();
    const { keys, count } = candidates;
    if (this.pairs.length < 2 * count) this.pairs = new Int32Array(2 * keys.length);
    const pairs = this.pairs;
    let end = 0;
    for (let i = 0; i < count; i++) {
      const a = firstOf(keys, i), b = secondOf(keys, i), own = proxyAt(a), other = proxyAt(b);
      if (((proxies[own + FLAGS] | proxies[other + FLAGS]) & MOVING) === 0) continue;
      // Negative if they are apart. No processor could predict that, so it is counted, not tested.
      const apart = proxies[other + RIGHT] - proxies[own + LEFT] |
        proxies[own + RIGHT] - proxies[other + LEFT] |
        proxies[other + TOP] - proxies[own + BOTTOM] | proxies[own + TOP] - proxies[other + BOTTOM];
      pairs[end] = a;
      pairs[end + 1] = b;
      end += ~apart >> 31 & 2;
    }
    return end;
  }

  /** Drops the candidates whose fat AABBs have parted. */
  #prune(): void {
    const candidates = this.#candidates, fat = this.grid.boxes;
    candidates.merge();
    const { keys, count } = candidates;
    let kept = 0;
    for (let i = 0; i < count; i++) {
      const a = boxOf(firstOf(keys, i)), b = boxOf(secondOf(keys, i));
      const apart = fat[b + RIGHT] - fat[a + LEFT] | fat[a + RIGHT] - fat[b + LEFT] |
        fat[b + TOP] - fat[a + BOTTOM] | fat[a + TOP] - fat[b + BOTTOM];
      keys[kept] = keys[i];
      kept += ~apart >>> 31;
    }
    candidates.count = kept;
    this.#added = 0;
  }
}
