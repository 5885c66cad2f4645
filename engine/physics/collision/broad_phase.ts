import { centerX, centerY } from "../storage/transform.ts";
import { emptyBox, Grid } from "./grid.ts";
import { boundHull, BOX, boxesOverlap, HULL, hullAt, placeHull, reachOf, setDisc } from "./hull.ts";
import { NEAR } from "../storage/limits.ts";
import { clamp, roughLength, UNIT } from "../storage/numbers.ts";
import type { Block } from "../../state/block.ts";
import type { Pool } from "../storage/pool.ts";
import type { PhysicsLayout } from "../storage/tables.ts";
import { SHAPE_IS } from "../storage/tables.ts";
import * as tables from "../storage/tables.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const BODY = tables.BODY, BODY_IS = tables.BODY_IS, NONE = tables.NONE, SHAPE = tables.SHAPE;

/** What the broad phase knows of a shape, after its tight box. */
export const PROXY = {
  /** Bits of `PROXY_IS`. */
  FLAGS: 4,
  /** How far outside the shape its box lies. */
  MARGIN: 5,
  /** The first of its candidates. */
  CANDIDATES: 6,
  /** Set for a while if a waking shape may be among them. */
  WANTED: 7,
  STRIDE: 8,
} as const;

/** Bits of a proxy's flags. */
export const PROXY_IS = {
  /** Its body was not awake when it was placed, so it needs no placing until that changes. */
  STILL: 1,
  STATIC: 2,
  /** It may pass through something in this step. */
  FAST: 4,
  /** A waking, solid circle about its centre of mass, which makes no events. */
  PLAIN_DISC: 8,
} as const;

const { LEFT, BOTTOM, RIGHT, TOP } = BOX;
const { FLAGS, MARGIN, CANDIDATES, WANTED, STRIDE } = PROXY;
const { STILL, STATIC, PLAIN_DISC } = PROXY_IS;
/** A candidate is the other shape's index and a link. */
const OTHER = 0, NEXT = 1, CANDIDATE = 2;
/** A loose box reaches this many steps ahead of a moving shape, and at most `MAX_LEAD`. */
const LEAD_STEPS = 6;
const MAX_LEAD = 4 * UNIT;
/** One shape in this many has its stale candidates dropped in each search for pairs. */
const TIDY_EVERY = 4;
/** With fewer than one shape in this many awake, it pays to look for their neighbours first. */
const FEW_AWAKE = 16;
const WAKING_DISC = BODY_IS.AWAKE | BODY_IS.ROUND;
const SPECIAL = SHAPE_IS.SENSOR | SHAPE_IS.REPORTING | SHAPE_IS.ONE_WAY;

/** What the broad phase reads of the world that owns it. */
interface ShapeSource {
  readonly block: Block;
  readonly words: Int32Array;
  readonly layout: PhysicsLayout;
  readonly shapes: Pool;
  readonly stepRate: number;
}

/**
 * Keeps each shape's hull and box, and finds the pairs whose boxes overlap.
 *
 * This is a cache, and its history cannot show in a result. Hulls and tight boxes follow from the
 * block alone. Round each tight box lies a loose one, which stays put for several steps, and every
 * two loose boxes that overlap are listed as candidates. That holds whichever tick the loose boxes
 * were made for, so a restore only has to place the shapes again.
 */
export class BroadPhase {
  /** Each shape's hull in the world, at `hullAt(index)`. */
  readonly hulls: Float64Array;
  /** Rows of `PROXY`. */
  readonly proxies: Int32Array;
  /** The loose boxes. */
  readonly grid: Grid;
  /** The indices of the shapes that were awake at the last `refresh`. */
  readonly awake: Int32Array;
  awakeCount = 0;
  /** Two indices for each pair that `findPairs` found. */
  pairs: Int32Array = new Int32Array(64);
  readonly #scene: ShapeSource;
  #candidates = new Int32Array(0);
  #freeCandidate = NONE;
  /** Shapes from this index on are absent. */
  #placed = 0;
  #restores = NONE;
  #moved = true;
  #tidied = 0;

  constructor(scene: ShapeSource) {
    const capacity = scene.layout.shapes.capacity;
    this.#scene = scene;
    this.hulls = new Float64Array(hullAt(capacity));
    this.proxies = new Int32Array(capacity * STRIDE);
    this.awake = new Int32Array(capacity);
    this.grid = new Grid(capacity);
    for (let i = 0; i < capacity; i++) this.proxies[i * STRIDE + CANDIDATES] = NONE;
    this.#growCandidates(2 * capacity + 16);
  }

  /** Notes that a step has moved the bodies that are awake. */
  bodiesMoved(): void {
    this.#moved = true;
  }

  /** Notes that a shape was made, moved or destroyed between steps. */
  shapeChanged(index: number): void {
    this.#placed = Math.max(this.#placed, index + 1);
    if (this.#isCurrent()) this.#place(index);
    else this.proxies[index * STRIDE + FLAGS] &= ~STILL;
  }

  /** Brings the hulls and the grid up to date for a query. */
  refreshIfStale(): void {
    if (!this.#isCurrent()) this.refresh();
  }

  /** Places every shape that may have moved. */
  refresh(): void {
    const { words, layout, block, shapes } = this.#scene, { proxies, awake } = this;
    const restored = this.#restores !== block.restores, length = shapes.length;
    const owners = layout.shapes.base + SHAPE.BODY, bodyFlags = layout.bodies.base + BODY.FLAGS;
    let count = 0;
    for (let i = 0; i < length; i++) {
      if (!restored && (proxies[i * STRIDE + FLAGS] & STILL) !== 0) {
        if ((proxies[i * STRIDE + FLAGS] & STATIC) !== 0) continue;
        const body = words[owners + i * SHAPE.STRIDE];
        if ((words[bodyFlags + body * BODY.STRIDE] & BODY_IS.AWAKE) === 0) continue;
      }
      this.#place(i);
      if ((proxies[i * STRIDE + FLAGS] & STILL) === 0) awake[count++] = i;
    }
    for (let i = length; i < this.#placed; i++) this.#remove(i);
    this.awakeCount = count;
    this.#placed = length;
    this.#restores = block.restores;
    this.#moved = false;
  }

  /**
   * Fills `pairs` with the shapes whose tight boxes overlap, and returns how many words it filled.
   * They are sorted, with the greater index first. Two still shapes count only if `all` is set.
   */
  findPairs(all: boolean): number {
    const proxies = this.proxies, candidates = this.#candidates, length = this.#placed;
    if (this.pairs.length < candidates.length) this.pairs = new Int32Array(candidates.length);
    const pairs = this.pairs, skip = all ? STATIC : STILL;
    const few = !all && this.awakeCount * FEW_AWAKE < length;
    if (few) this.#markNeighbours();
    else this.#tidied = (this.#tidied + 1) % TIDY_EVERY;
    let count = 0;
    for (let a = 0; a < length; a++) {
      const own = a * STRIDE;
      if (few) {
        if (proxies[own + WANTED] === 0) continue;
        proxies[own + WANTED] = 0;
      }
      if (few || a % TIDY_EVERY === this.#tidied) this.#tidy(a);
      const left = proxies[own + LEFT], bottom = proxies[own + BOTTOM];
      const right = proxies[own + RIGHT], top = proxies[own + TOP];
      const flags = proxies[own + FLAGS] & skip;
      for (let at = proxies[own + CANDIDATES]; at !== NONE; at = candidates[at + NEXT]) {
        const b = candidates[at + OTHER], other = b * STRIDE;
        // Negative if they are apart or both still. The pair is written anyway, to save a branch.
        const apart = proxies[other + RIGHT] - left | right - proxies[other + LEFT] |
          proxies[other + TOP] - bottom | top - proxies[other + BOTTOM] |
          0 - (flags & proxies[other + FLAGS]);
        pairs[count] = a;
        pairs[count + 1] = b;
        count += ~apart >> 31 & 2;
      }
    }
    return count;
  }

  /** Leaves in the grid's `found` the shapes whose bare boxes overlap `box`, and returns how many. */
  search(box: Int32Array): number {
    const { proxies, grid } = this, found = grid.found;
    let count = 0;
    for (let i = 0, near = grid.search(box, 0); i < near; i++) {
      // A margin follows a velocity, which a game may have changed since the shape was placed.
      const at = found[i] * STRIDE, margin = proxies[at + MARGIN];
      const apart = proxies[at + LEFT] + margin > box[RIGHT] ||
        proxies[at + RIGHT] - margin < box[LEFT] ||
        proxies[at + BOTTOM] + margin > box[TOP] || proxies[at + TOP] - margin < box[BOTTOM];
      if (!apart) found[count++] = found[i];
    }
    return count;
  }

  /** Makes sure that a shape's loose box holds its tight one, for a shape moving (dx, dy) a step. */
  loosen(index: number, dx: number, dy: number): void {
    const proxies = this.proxies, loose = this.grid.boxes;
    const at = index * STRIDE, box = Grid.boxOf(index);
    const left = proxies[at + LEFT] - loose[box + LEFT],
      right = loose[box + RIGHT] - proxies[at + RIGHT];
    const bottom = proxies[at + BOTTOM] - loose[box + BOTTOM],
      top = loose[box + TOP] - proxies[at + TOP];
    const width = proxies[at + RIGHT] - proxies[at + LEFT];
    // A box made at speed is far too large for a shape that has since slowed down.
    const roomy = width + 2 * LEAD_STEPS * (Math.abs(dx) + Math.abs(dy)) + 4 * NEAR;
    if ((left | right | bottom | top) < 0 || left + right + bottom + top > 2 * roomy) {
      this.#refit(index, dx, dy);
    }
  }

  #markNeighbours(): void {
    const { proxies, grid, awake } = this;
    for (let i = 0; i < this.awakeCount; i++) {
      for (let j = grid.search(proxies, awake[i] * STRIDE) - 1; j >= 0; j--) {
        proxies[grid.found[j] * STRIDE + WANTED] = 1;
      }
    }
  }

  /** Drops a shape's candidates whose loose boxes have parted from its own. */
  #tidy(a: number): void {
    const candidates = this.#candidates, loose = this.grid.boxes;
    let before = NONE;
    for (let at = this.proxies[a * STRIDE + CANDIDATES], next = 0; at !== NONE; at = next) {
      next = candidates[at + NEXT];
      if (boxesOverlap(loose, Grid.boxOf(a), loose, Grid.boxOf(candidates[at + OTHER]))) {
        before = at;
      } else this.#unlink(a, before, at);
    }
  }

  #isCurrent(): boolean {
    return !this.#moved && this.#restores === this.#scene.block.restores;
  }

  #place(index: number): void {
    const { words, layout, stepRate } = this.#scene, { hulls, proxies } = this;
    const shape = layout.shapes.base + index * SHAPE.STRIDE, at = index * STRIDE;
    if (words[shape + SHAPE.HANDLE] === 0) return this.#remove(index);
    const body = layout.bodies.base + words[shape + SHAPE.BODY] * BODY.STRIDE, hull = hullAt(index);
    const flags = words[body + BODY.FLAGS], traits = words[shape + SHAPE.FLAGS];
    const dx = words[body + BODY.VELOCITY_X] / stepRate | 0;
    const dy = words[body + BODY.VELOCITY_Y] / stepRate | 0;
    const centred = (words[shape + SHAPE.X1] | words[shape + SHAPE.Y1]) === 0;
    let now = (flags & BODY_IS.AWAKE ? 0 : STILL) | (flags & BODY_IS.MOVABLE ? 0 : STATIC);
    if (centred && (flags & WAKING_DISC) === WAKING_DISC && (traits & SPECIAL) === 0) {
      const x = words[body + BODY.X],
        y = words[body + BODY.Y],
        radius = words[shape + SHAPE.RADIUS];
      const reach = radius + (proxies[at + MARGIN] = marginFor(roughLength(dx, dy), radius));
      setDisc(hulls, hull, x, y, radius);
      proxies[at + LEFT] = x - reach;
      proxies[at + BOTTOM] = y - reach;
      proxies[at + RIGHT] = x + reach;
      proxies[at + TOP] = y + reach;
      now |= PLAIN_DISC;
    } else {
      placeHull(hulls, hull, words, shape, body);
      const swing = words[body + BODY.SPIN] === 0 ? 0 : this.#swing(hull, body);
      proxies[at + MARGIN] = marginFor(roughLength(dx, dy) + swing, hulls[hull + HULL.INNER] | 0);
      boundHull(proxies, at, hulls, hull, proxies[at + MARGIN]);
    }
    // Two static shapes are never candidates, so a row that changes sides must look again.
    const changedSides = ((now ^ proxies[at + FLAGS]) & STATIC) !== 0;
    proxies[at + FLAGS] = now;
    if (changedSides) this.#refit(index, dx, dy);
    else this.loosen(index, dx, dy);
  }

  /** How far a body's spin carries a hull's corners in a step. */
  #swing(hull: number, body: number): number {
    const { words, stepRate } = this.#scene;
    const reach = reachOf(this.hulls, hull, centerX(words, body), centerY(words, body));
    return Math.min(Math.abs(words[body + BODY.SPIN]) / (UNIT * stepRate), 2) * reach | 0;
  }

  #remove(index: number): void {
    emptyBox(this.proxies, index * STRIDE);
    this.proxies[index * STRIDE + FLAGS] = STILL | STATIC;
    this.grid.remove(index);
  }

  #refit(index: number, dx: number, dy: number): void {
    const { proxies, grid } = this, at = index * STRIDE, fixed = proxies[at + FLAGS] & STATIC;
    const pad = fixed ? 0 : NEAR + (this.hulls[hullAt(index) + HULL.INNER] >> 2);
    const leadX = clamp(dx * LEAD_STEPS, -MAX_LEAD, MAX_LEAD),
      leadY = clamp(dy * LEAD_STEPS, -MAX_LEAD, MAX_LEAD);
    grid.put(
      index,
      proxies[at + LEFT] - pad + Math.min(leadX, 0),
      proxies[at + BOTTOM] - pad + Math.min(leadY, 0),
      proxies[at + RIGHT] + pad + Math.max(leadX, 0),
      proxies[at + TOP] + pad + Math.max(leadY, 0),
    );
    for (let i = grid.search(grid.boxes, Grid.boxOf(index)) - 1; i >= 0; i--) {
      const other = grid.found[i];
      if (other === index || (proxies[other * STRIDE + FLAGS] & fixed) !== 0) continue;
      this.#link(Math.max(index, other), Math.min(index, other));
    }
  }

  /** Puts `b` in the sorted list of `a`'s candidates, unless it is there. */
  #link(a: number, b: number): void {
    if (this.#freeCandidate === NONE) this.#growCandidates(this.#candidates.length / CANDIDATE);
    const candidates = this.#candidates;
    let before = NONE, at = this.proxies[a * STRIDE + CANDIDATES];
    for (; at !== NONE && candidates[at + OTHER] < b; at = candidates[at + NEXT]) before = at;
    if (at !== NONE && candidates[at + OTHER] === b) return;
    const added = this.#freeCandidate;
    this.#freeCandidate = candidates[added + NEXT];
    candidates[added + OTHER] = b;
    candidates[added + NEXT] = at;
    if (before === NONE) this.proxies[a * STRIDE + CANDIDATES] = added;
    else candidates[before + NEXT] = added;
  }

  #unlink(a: number, before: number, at: number): void {
    const candidates = this.#candidates;
    if (before === NONE) this.proxies[a * STRIDE + CANDIDATES] = candidates[at + NEXT];
    else candidates[before + NEXT] = candidates[at + NEXT];
    candidates[at + NEXT] = this.#freeCandidate;
    this.#freeCandidate = at;
  }

  /** Dropping a candidate would let the cache change a result, so the list doubles instead. */
  #growCandidates(more: number): void {
    const old = this.#candidates, grown = new Int32Array(old.length + more * CANDIDATE);
    grown.set(old);
    for (let at = grown.length - CANDIDATE; at >= old.length; at -= CANDIDATE) {
      grown[at + NEXT] = this.#freeCandidate;
      this.#freeCandidate = at;
    }
    this.#candidates = grown;
  }
}

/** Contacts catch what travels up to half its inner radius in a step. The sweep takes the rest. */
function marginFor(travel: number, inner: number): number {
  return NEAR / 2 + Math.min(travel, inner >> 1);
}
