import type { Block } from "../../state/block.ts";
import { Stamps } from "../../state/pages.ts";
import type { PhysicsLayout } from "../storage/layout.ts";
import { SPECULATIVE_DISTANCE } from "../storage/limits.ts";
import { clamp, lengthBound, UNIT } from "../storage/numbers.ts";
import type { Pool } from "../storage/pool.ts";
import * as tables from "../storage/tables.ts";
import { centerX, centerY } from "../storage/transform.ts";
import { AABB, aabbsOverlap, clearAabb, computeAabb } from "./aabb.ts";
import { CANDIDATE, CandidateLists } from "./candidates.ts";
import { Grid } from "./grid.ts";
import { boundingRadius, HULL, hullAt, loadWorldHull, setCircle } from "./hull.ts";
import { PROXY, PROXY_IS } from "./proxy.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { BODY, BODY_IS, NONE, SHAPE, SHAPE_IS } = tables;

const { LEFT, BOTTOM, RIGHT, TOP } = AABB;
const { FLAGS, MARGIN, CANDIDATES, NEAR_AWAKE, STRIDE } = PROXY;
const { INACTIVE, STATIC, SIMPLE_CIRCLE } = PROXY_IS;
const { OTHER, NEXT } = CANDIDATE;

/** A fat AABB reaches this many steps ahead of a moving shape, and at most `MAX_PREDICTION`. */
const PREDICTED_STEPS = 6;
const MAX_PREDICTION = 4 * UNIT;
/** One shape in this many has its stale candidates dropped in each search for pairs. */
const PRUNE_EVERY = 4;
/** With fewer than one shape in this many awake, it pays to look for their neighbours first. */
const FEW_AWAKE = 16;
const AWAKE_CIRCLE = BODY_IS.AWAKE | BODY_IS.CENTERED_CIRCLE;
const NOT_SIMPLE = SHAPE_IS.SENSOR | SHAPE_IS.REPORTING | SHAPE_IS.ONE_WAY;

/** What the broad phase reads of the world that owns it. */
interface ShapeSource {
  readonly block: Block;
  readonly words: Int32Array;
  readonly layout: PhysicsLayout;
  readonly bodies: Pool;
  readonly shapes: Pool;
  readonly stepRate: number;
}

/**
 * Keeps each shape's hull and AABB, and finds the pairs whose AABBs overlap.
 *
 * This is a cache, and its history cannot show in a result. Hulls and tight AABBs follow from the
 * block alone. Round each tight AABB lies a fat one, which stays put for several steps, and every
 * two fat AABBs that overlap are listed as candidates. That holds whichever tick the fat AABBs
 * were made for, so a restore only has to update the proxies.
 */
export class BroadPhase {
  /** Each shape's hull in the world, at `hullAt(index)`. */
  readonly hulls: Float64Array;
  /** Rows of `PROXY`. */
  readonly proxies: Int32Array;
  /** The fat AABBs. */
  readonly grid: Grid;
  /** The indices of the shapes that were awake at the last `refresh`. */
  readonly awake: Int32Array;
  awakeCount = 0;
  /** Two indices for each pair that `findPairs` found. */
  pairs: Int32Array = new Int32Array(64);
  readonly #scene: ShapeSource;
  readonly #candidates: CandidateLists;
  /** Shapes from this index on are absent. */
  #proxyCount = 0;
  readonly #bodyStamps: Stamps;
  readonly #shapeStamps: Stamps;
  #pruneTurn = 0;

  constructor(scene: ShapeSource) {
    const capacity = scene.layout.shapes.capacity;
    this.#scene = scene;
    this.#bodyStamps = new Stamps(scene.layout.bodies.capacity);
    this.#shapeStamps = new Stamps(capacity);
    this.hulls = new Float64Array(hullAt(capacity));
    this.proxies = new Int32Array(capacity * STRIDE);
    this.awake = new Int32Array(capacity);
    this.grid = new Grid(capacity);
    this.#candidates = new CandidateLists(this.proxies, capacity);
  }

  /** Updates the proxy of every shape that may have moved. */
  refresh(): void {
    const { bodies, shapes } = this.#scene, { proxies, awake } = this, length = shapes.length;
    if (
      this.#bodyStamps.catchUp(bodies.stamps!) + this.#shapeStamps.catchUp(shapes.stamps!) === 0
    ) return;
    let count = 0;
    for (let i = 0; i < length; i++) {
      this.#updateProxy(i);
      if ((proxies[i * STRIDE + FLAGS] & INACTIVE) === 0) awake[count++] = i;
    }
    for (let i = length; i < this.#proxyCount; i++) this.#remove(i);
    this.awakeCount = count;
    this.#proxyCount = length;
  }

  /**
   * Fills `pairs` with the shapes whose tight AABBs overlap, and returns how many words it filled.
   * They are sorted, with the greater index first. Two inactive shapes count only if
   * `includeAsleep` is set.
   */
  findPairs(includeAsleep: boolean): number {
    const proxies = this.proxies, candidates = this.#candidates.nodes, length = this.#proxyCount;
    if (this.pairs.length < candidates.length) this.pairs = new Int32Array(candidates.length);
    const pairs = this.pairs, skip = includeAsleep ? STATIC : INACTIVE;
    const few = !includeAsleep && this.awakeCount * FEW_AWAKE < length;
    if (few) this.#markNeighbours();
    else this.#pruneTurn = (this.#pruneTurn + 1) % PRUNE_EVERY;
    let count = 0;
    for (let a = 0; a < length; a++) {
      const own = a * STRIDE;
      if (few) {
        if (proxies[own + NEAR_AWAKE] === 0) continue;
        proxies[own + NEAR_AWAKE] = 0;
      }
      if (few || a % PRUNE_EVERY === this.#pruneTurn) this.#prune(a);
      const left = proxies[own + LEFT], bottom = proxies[own + BOTTOM];
      const right = proxies[own + RIGHT], top = proxies[own + TOP];
      const flags = proxies[own + FLAGS] & skip;
      for (let at = proxies[own + CANDIDATES]; at !== NONE; at = candidates[at + NEXT]) {
        const b = candidates[at + OTHER], other = b * STRIDE;
        // Negative if they are apart or both inactive. Writing the pair anyway saves a branch.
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

  /**
   * Leaves in the grid's `found` the shapes whose AABBs, without margins, overlap `box`, and
   * returns how many.
   */
  query(box: Int32Array): number {
    const { proxies, grid } = this, found = grid.found;
    let count = 0;
    for (let i = 0, near = grid.query(box, 0); i < near; i++) {
      // A margin follows a velocity, which a game may have changed since the proxy was updated.
      const at = found[i] * STRIDE, margin = proxies[at + MARGIN];
      const apart = proxies[at + LEFT] + margin > box[RIGHT] ||
        proxies[at + RIGHT] - margin < box[LEFT] ||
        proxies[at + BOTTOM] + margin > box[TOP] || proxies[at + TOP] - margin < box[BOTTOM];
      if (!apart) found[count++] = found[i];
    }
    return count;
  }

  /**
   * Makes sure that a shape's fat AABB holds its tight one, for a shape moving (dx, dy) a step.
   */
  updateFatAabb(index: number, dx: number, dy: number): void {
    const proxies = this.proxies, fat = this.grid.boxes;
    const at = index * STRIDE, box = Grid.boxOf(index);
    const left = proxies[at + LEFT] - fat[box + LEFT];
    const right = fat[box + RIGHT] - proxies[at + RIGHT];
    const bottom = proxies[at + BOTTOM] - fat[box + BOTTOM];
    const top = fat[box + TOP] - proxies[at + TOP];
    const width = proxies[at + RIGHT] - proxies[at + LEFT];
    // A box made at speed is far too large for a shape that has since slowed down.
    const slack = width + 2 * PREDICTED_STEPS * (Math.abs(dx) + Math.abs(dy)) +
      4 * SPECULATIVE_DISTANCE;
    if ((left | right | bottom | top) < 0 || left + right + bottom + top > 2 * slack) {
      this.#refit(index, dx, dy);
    }
  }

  #markNeighbours(): void {
    const { proxies, grid, awake } = this;
    for (let i = 0; i < this.awakeCount; i++) {
      for (let j = grid.query(proxies, awake[i] * STRIDE) - 1; j >= 0; j--) {
        proxies[grid.found[j] * STRIDE + NEAR_AWAKE] = 1;
      }
    }
  }

  /** Drops a shape's candidates whose fat AABBs have parted from its own. */
  #prune(a: number): void {
    const candidates = this.#candidates.nodes, fat = this.grid.boxes;
    let before = NONE;
    for (let at = this.proxies[a * STRIDE + CANDIDATES], next = 0; at !== NONE; at = next) {
      next = candidates[at + NEXT];
      if (aabbsOverlap(fat, Grid.boxOf(a), fat, Grid.boxOf(candidates[at + OTHER]))) {
        before = at;
      } else this.#candidates.remove(a, before, at);
    }
  }

  #updateProxy(index: number): void {
    const { words, layout, stepRate } = this.#scene, { hulls, proxies } = this;
    const shape = layout.shapes.base + index * SHAPE.STRIDE, at = index * STRIDE;
    if (words[shape + SHAPE.HANDLE] === 0) return this.#remove(index);
    const body = layout.bodies.base + words[shape + SHAPE.BODY] * BODY.STRIDE, hull = hullAt(index);
    const flags = words[body + BODY.FLAGS], shapeFlags = words[shape + SHAPE.FLAGS];
    if (flags & BODY_IS.DISABLED || shapeFlags & SHAPE_IS.DISABLED) return this.#remove(index);
    const dx = words[body + BODY.VELOCITY_X] / stepRate | 0;
    const dy = words[body + BODY.VELOCITY_Y] / stepRate | 0;
    const centered = (words[shape + SHAPE.X1] | words[shape + SHAPE.Y1]) === 0;
    let proxyFlags = (flags & BODY_IS.AWAKE ? 0 : INACTIVE) |
      (flags & BODY_IS.MOVABLE ? 0 : STATIC);
    if (centered && (flags & AWAKE_CIRCLE) === AWAKE_CIRCLE && (shapeFlags & NOT_SIMPLE) === 0) {
      const x = words[body + BODY.X], y = words[body + BODY.Y];
      const radius = words[shape + SHAPE.RADIUS];
      const extent = radius + (proxies[at + MARGIN] = marginFor(lengthBound(dx, dy), radius));
      setCircle(hulls, hull, x, y, radius);
      proxies[at + LEFT] = x - extent;
      proxies[at + BOTTOM] = y - extent;
      proxies[at + RIGHT] = x + extent;
      proxies[at + TOP] = y + extent;
      proxyFlags |= SIMPLE_CIRCLE;
    } else {
      loadWorldHull(hulls, hull, words, shape, body);
      const angularTravel = words[body + BODY.ANGULAR_VELOCITY] === 0
        ? 0
        : this.#angularTravel(hull, body);
      proxies[at + MARGIN] = marginFor(
        lengthBound(dx, dy) + angularTravel,
        hulls[hull + HULL.INNER_RADIUS] | 0,
      );
      computeAabb(proxies, at, hulls, hull, proxies[at + MARGIN]);
    }
    // Two static shapes are never candidates, so a row that changes type must look again.
    const staticChanged = ((proxyFlags ^ proxies[at + FLAGS]) & STATIC) !== 0;
    proxies[at + FLAGS] = proxyFlags;
    if (staticChanged) this.#refit(index, dx, dy);
    else this.updateFatAabb(index, dx, dy);
  }

  /** How far a body's rotation carries a hull's vertices in a step. */
  #angularTravel(hull: number, body: number): number {
    const { words, stepRate } = this.#scene;
    const extent = boundingRadius(this.hulls, hull, centerX(words, body), centerY(words, body));
    const angle = Math.abs(words[body + BODY.ANGULAR_VELOCITY]) / (UNIT * stepRate);
    // No chord is longer than the diameter.
    return Math.min(angle, 2) * extent | 0;
  }

  #remove(index: number): void {
    clearAabb(this.proxies, index * STRIDE);
    this.proxies[index * STRIDE + FLAGS] = INACTIVE | STATIC;
    this.grid.remove(index);
  }

  #refit(index: number, dx: number, dy: number): void {
    const { proxies, grid } = this, at = index * STRIDE, isStatic = proxies[at + FLAGS] & STATIC;
    const pad = isStatic
      ? 0
      : SPECULATIVE_DISTANCE + (this.hulls[hullAt(index) + HULL.INNER_RADIUS] >> 2);
    const predictedX = clamp(dx * PREDICTED_STEPS, -MAX_PREDICTION, MAX_PREDICTION);
    const predictedY = clamp(dy * PREDICTED_STEPS, -MAX_PREDICTION, MAX_PREDICTION);
    grid.put(
      index,
      proxies[at + LEFT] - pad + Math.min(predictedX, 0),
      proxies[at + BOTTOM] - pad + Math.min(predictedY, 0),
      proxies[at + RIGHT] + pad + Math.max(predictedX, 0),
      proxies[at + TOP] + pad + Math.max(predictedY, 0),
    );
    for (let i = grid.query(grid.boxes, Grid.boxOf(index)) - 1; i >= 0; i--) {
      const other = grid.found[i];
      if (other === index || (proxies[other * STRIDE + FLAGS] & isStatic) !== 0) continue;
      this.#candidates.insert(Math.max(index, other), Math.min(index, other));
    }
  }
}

/** Contacts catch what travels up to half its inner radius in a step. The sweep takes the rest. */
function marginFor(travel: number, innerRadius: number): number {
  return SPECULATIVE_DISTANCE / 2 + Math.min(travel, innerRadius >> 1);
}
