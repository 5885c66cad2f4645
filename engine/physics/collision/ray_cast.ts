/**
 * Rays. Results depend on the block alone: the grid only narrows the search, and of two shapes that
 * are equally near, the one with the lower index is first.
 *
 * @module
 */
import * as limits from "../storage/limits.ts";
import * as numbers from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { AABB } from "./aabb.ts";
import * as hullRows from "./hull.ts";
import { type ShapeFilter, SurfacePoint, takeOutlineNormal } from "./outline.ts";
import { Path } from "./path.ts";
import { sortStart } from "./sort.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { LINEAR_SLOP, MAX_SHAPES } = limits, { round } = numbers;
const { HULL, hullAt, VERTEX } = hullRows;

const { END, RADIUS, ONE_SIDED, VERTICES } = HULL;
const { X, Y, NORMAL_X, NORMAL_Y, STRIDE: VERTEX_STRIDE } = VERTEX;

/** A ray that passes this near to a face's end meets it, so none gets through a crack of rounding. */
const SLACK = 1.5;
/** A ray that starts no deeper in a shape than this starts on its surface. */
const SKIN = 0.5;
/** Lengths that differ by less than this part of a unit are the same. */
const EPSILON = 1 / 16;
/** So is a ray parallel to a face that it nears by less than this for each unit that it goes. */
const PARALLEL = 1e-12;

const box = new Int32Array(AABB.STRIDE);
/** The `#rank` of each shape that `castThrough` found. */
const ranks = new Float64Array(MAX_SHAPES);

/** One world's rays. */
export class RayCast extends Path {
  /** The ray's length. */
  length = 0;
  readonly #scene: Scene;
  readonly #filter: ShapeFilter;
  readonly #hulls: Float64Array;
  /** Where it enters the shape that was looked at last, and the nearest such place so far. */
  readonly #entry = new SurfacePoint();
  readonly #first = new SurfacePoint();
  #directionX = 0;
  #directionY = 0;
  #isAtCorner = false;
  /** The entry's distance above its shape's index, so that one comparison orders two of them. */
  #rank = 0;
  #firstRank = 0;
  #goesThrough = false;
  #count = 0;

  constructor(scene: Scene, filter: ShapeFilter) {
    super();
    this.#scene = scene;
    this.#filter = filter;
    this.#hulls = scene.broadPhase.hulls;
  }

  /** Finds where the ray from (x, y) by (dx, dy) first enters a shape, and returns whether it does. */
  cast(out: SurfacePoint, x: number, y: number, dx: number, dy: number): boolean {
    if (this.#walk(x, y, dx, dy, false) === 0) return false;
    out.copyFrom(this.#first);
    return true;
  }

  /** Returns how many shapes that ray enters. `entryAt` must read them before any other query. */
  castThrough(x: number, y: number, dx: number, dy: number): number {
    sortStart(ranks, this.#walk(x, y, dx, dy, true));
    return this.#count;
  }

  /** Finds the `i`th nearest entry of the last `castThrough`. */
  entryAt(out: SurfacePoint, i: number): void {
    this.#enters(ranks[i] % MAX_SHAPES | 0);
    this.#isOnOutline();
    out.copyFrom(this.#entry);
  }

  override visit(index: number): void {
    const scene = this.#scene;
    if (!this.#enters(index) || this.#rank > this.#firstRank) return;
    if (!this.#filter.accepts(scene, scene.shapes.at(index)) || !this.#isOnOutline()) return;
    if (this.#goesThrough) {
      ranks[this.#count++] = this.#rank;
      return;
    }
    this.#count = 1;
    this.#firstRank = this.#rank;
    this.#first.copyFrom(this.#entry);
    this.reach = this.#entry.distance / this.length;
    this.shorten();
  }

  #walk(x: number, y: number, dx: number, dy: number, goesThrough: boolean): number {
    const broadPhase = this.#scene.broadPhase;
    this.#count = 0;
    if (dx === 0 && dy === 0) return 0;
    broadPhase.refresh();
    // In halves, so that these are doubles from the start: as integers the squares overflow.
    const halfX = dx * 0.5, halfY = dy * 0.5;
    const length = this.length = 2 * Math.sqrt(halfX * halfX + halfY * halfY);
    this.#directionX = dx / length;
    this.#directionY = dy / length;
    this.#firstRank = Infinity;
    this.#goesThrough = goesThrough;
    // Wide enough for the slack.
    box[AABB.LEFT] = x - 2;
    box[AABB.BOTTOM] = y - 2;
    box[AABB.RIGHT] = x + 2;
    box[AABB.TOP] = y + 2;
    this.begin(box, dx, dy);
    broadPhase.grid.walk(this);
    return this.#count;
  }

  /**
   * Whether the ray enters a shape, and if so fills `#entry`. Its whole line enters a convex shape
   * once at most, and if that is behind the origin, the ray starts inside the shape or beyond it.
   */
  #enters(index: number): boolean {
    const hulls = this.#hulls, hull = hullAt(index), entry = this.#entry;
    const isRound = hulls[hull + RADIUS] > 0, end = hulls[hull + END];
    this.#isAtCorner = false;
    const meetsFace = end > VERTICES + VERTEX_STRIDE && this.#entersFace(hull);
    if (!meetsFace && !(isRound && this.#entersRoundVertex(hull))) return false;
    if (entry.distance < -SKIN || entry.distance > this.length + EPSILON) return false;
    // A ray that starts on a segment is leaving it, or none could bounce off one.
    if (!isRound && end === VERTICES + 2 * VERTEX_STRIDE && hulls[hull + ONE_SIDED] === 0) {
      const height = entry.normalX * (this.x - entry.x) + entry.normalY * (this.y - entry.y);
      if (height < EPSILON) return false;
    }
    entry.index = index;
    entry.distance = Math.min(Math.max(entry.distance, 0), this.length);
    this.#rank = round(entry.distance / EPSILON) * MAX_SHAPES + index;
    return true;
  }

  /**
   * The line enters by a face that is turned toward it, and has an end on each side of it. At a
   * corner two are, and the one that it meets more squarely is taken.
   */
  #entersFace(hull: number): boolean {
    const hulls = this.#hulls, entry = this.#entry, ux = this.#directionX, uy = this.#directionY;
    const first = hull + VERTICES, end = hull + (hulls[hull + END] | 0);
    const radius = hulls[hull + RADIUS];
    let squarest = -PARALLEL;
    // A chain is open only to the side of its second face.
    const start = hulls[hull + ONE_SIDED] === 0 ? first : first + VERTEX_STRIDE;
    for (let at = start; at < end; at += VERTEX_STRIDE) {
      const nx = hulls[at + NORMAL_X], ny = hulls[at + NORMAL_Y], cosine = nx * ux + ny * uy;
      if (cosine >= squarest) continue;
      const next = at + VERTEX_STRIDE < end ? at + VERTEX_STRIDE : first;
      const x1 = hulls[at + X] + nx * radius - this.x, y1 = hulls[at + Y] + ny * radius - this.y;
      const x2 = hulls[next + X] + nx * radius - this.x,
        y2 = hulls[next + Y] + ny * radius - this.y;
      // How far each end is to the left of the line.
      const left1 = ux * y1 - uy * x1, left2 = ux * y2 - uy * x2;
      if (left1 < -SLACK || left2 > SLACK) continue;
      const along = left1 <= 0 ? 0 : left2 >= 0 ? 1 : left1 / (left1 - left2);
      const x = x1 + along * (x2 - x1), y = y1 + along * (y2 - y1);
      squarest = cosine;
      entry.x = this.x + x;
      entry.y = this.y + y;
      entry.normalX = nx;
      entry.normalY = ny;
      entry.distance = ux * x + uy * y;
      this.#isAtCorner = radius === 0 && Math.min(left1, -left2) <= -cosine * LINEAR_SLOP;
    }
    return squarest < -PARALLEL;
  }

  /** A line that passes `left` from a centre enters its circle √(r² − left²) before it is level. */
  #entersRoundVertex(hull: number): boolean {
    const hulls = this.#hulls, entry = this.#entry, ux = this.#directionX, uy = this.#directionY;
    const radius = hulls[hull + RADIUS], end = hull + (hulls[hull + END] | 0);
    let nearest = Infinity;
    for (let at = hull + VERTICES; at < end; at += VERTEX_STRIDE) {
      const x = hulls[at + X] - this.x, y = hulls[at + Y] - this.y, left = ux * y - uy * x;
      if (Math.abs(left) >= radius) continue;
      const distance = ux * x + uy * y - Math.sqrt(radius * radius - left * left);
      if (distance >= nearest) continue;
      entry.distance = nearest = distance;
      entry.x = this.x + ux * distance;
      entry.y = this.y + uy * distance;
      entry.normalX = (ux * distance - x) / radius;
      entry.normalY = (uy * distance - y) / radius;
    }
    return nearest < Infinity;
  }

  /** Gives an entry at a seam the outline's normal, and returns false if the ray only skims that. */
  #isOnOutline(): boolean {
    if (!this.#isAtCorner) return true;
    const entry = this.#entry, { normalX, normalY } = entry;
    takeOutlineNormal(entry, this.#scene, this.#filter);
    if (entry.normalX === normalX && entry.normalY === normalY) return true;
    return entry.normalX * this.dx + entry.normalY * this.dy < -SKIN;
  }
}
