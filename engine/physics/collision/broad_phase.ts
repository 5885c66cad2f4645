import { PAGE_SHIFT, Stamps } from "../../state/pages.ts";
import { staticMotionAt } from "../solver/workspace.ts";
import type { PhysicsLayout } from "../storage/layout.ts";
import * as limits from "../storage/limits.ts";
import { clamp } from "../storage/numbers.ts";
import type { Pool } from "../storage/pool.ts";
import * as tables from "../storage/tables.ts";
import { Transform } from "../storage/transform.ts";
import * as boxes from "./aabb.ts";
import { Candidates } from "./candidates.ts";
import { Grid } from "./grid.ts";
import * as hullRows from "./hull.ts";
import * as proxyRows from "./proxy.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { SPECULATIVE_DISTANCE } = limits;
const { BODY, BODY_IS, NONE, SHAPE, SHAPE_IS, SHAPE_KIND } = tables;
const { AABB, aabbsOverlap, clearAabb, computeAabb } = boxes;
const { HULL, hullAt, loadLocalHull, transformHull } = hullRows;
const { PROXY, PROXY_IS, proxyAt } = proxyRows;

const { LEFT, BOTTOM, RIGHT, TOP } = AABB;
const { BOUNDS, FLAGS } = PROXY;
const { PRESENT, STATIC, DYNAMIC, DISC, MOVING, FAST, RIDING } = PROXY_IS;

/** Each of two shapes reaches half of the way to the other. */
const MARGIN = SPECULATIVE_DISTANCE / 2;
/** A fat AABB reaches this many steps ahead of a moving shape, and at most 4 m. */
const PREDICTED_STEPS = 6, MAX_PREDICTION = 4 << 16;

/** The words of a body's row from which its proxies were made: the first six, and its centre. */
const POSE_STRIDE = 8, POSE_CENTER = 6;
const POSE_FLAGS = BODY_IS.MOVABLE | BODY_IS.DISABLED | BODY_IS.BULLET;

const transform = new Transform(), oldFat = new Int32Array(AABB.STRIDE);

/** What the broad phase reads of the world that owns it. */
interface ShapeSource {
  readonly words: Int32Array;
  readonly layout: PhysicsLayout;
  readonly bodies: Pool;
  readonly shapes: Pool;
}

/**
 * Keeps each shape's hull and AABB, and finds the pairs that may touch.
 *
 * This is a cache, and its history cannot show in a result. Hulls and tight AABBs follow from the
 * block alone. Round each tight AABB lies a fat one, which stays put for several steps, and every
 * two fat AABBs that overlap are listed as candidates. That holds whichever tick the fat AABBs
 * were made for. So a step, an edit and a restore are all alike to it: some pages have new stamps.
 */
export class BroadPhase {
  /** Each shape's hull in the world, at `hullAt(index)`, and after all those in its body's space. */
  readonly hulls: Float64Array;
  /** Rows of `PROXY`. */
  readonly proxies: Int32Array;
  /** The fat AABBs. */
  readonly grid: Grid;
  /** A bit for each body that is awake. */
  readonly awake: Int32Array;
  /** The indices of the shapes that are `MOVING`. */
  readonly moving: Int32Array;
  movingCount = 0;
  /** How many of those are `FAST`. */
  fastCount = 0;
  /** Two indices for each pair that `findPairs` found. */
  pairs: Int32Array = new Int32Array(64);
  readonly #scene: ShapeSource;
  readonly #candidates: Candidates;
  readonly #poses: Int32Array;
  readonly #bodyStamps: Stamps;
  readonly #shapeStamps: Stamps;

  constructor(scene: ShapeSource) {
    const { bodies: { capacity: bodies }, shapes: { capacity: shapes } } = scene.layout;
    this.#scene = scene;
    this.hulls = new Float64Array(hullAt(2 * shapes));
    this.proxies = new Int32Array(proxyAt(shapes));
    this.grid = new Grid(shapes);
    this.awake = new Int32Array(bodies + 31 >> 5);
    this.moving = new Int32Array(shapes);
    this.#candidates = new Candidates(shapes);
    this.#poses = new Int32Array(bodies * POSE_STRIDE);
    this.#bodyStamps = new Stamps(bodies);
    this.#shapeStamps = new Stamps(shapes);
  }

  /** Catches up with whatever has been written to the bodies and shapes. */
  refresh(): void {
    const { bodies, shapes, layout } = this.#scene;
    for (let i = this.#shapeStamps.catchUp(shapes.stamps!) - 1; i >= 0; i--) {
      const first = this.#shapeStamps.changed[i] << PAGE_SHIFT;
      const end = Math.min(first + (1 << PAGE_SHIFT), layout.shapes.capacity);
      for (let index = first; index < end; index++) this.#refreshShape(index);
    }
    for (let i = 0, pages = this.#bodyStamps.catchUp(bodies.stamps!); i < pages; i++) {
      const first = this.#bodyStamps.changed[i] << PAGE_SHIFT;
      const end = Math.min(first + (1 << PAGE_SHIFT), layout.bodies.capacity);
      for (let index = first; index < end; index++) this.#refreshBody(index);
    }
  }

  /** Whether any body is awake. */
  anyAwake(): boolean {
    for (let word = 0; word < this.awake.length; word++) if (this.awake[word] !== 0) return true;
    return false;
  }

  /** Leaves in the grid's `found` the shapes whose own AABBs overlap `box`, and returns how many. */
  query(box: Int32Array): number {
    const { proxies, grid } = this, found = grid.found;
    let count = 0;
    for (let i = 0, near = grid.query(box, 0); i < near; i++) {
      if (aabbsOverlap(box, 0, proxies, proxyAt(found[i]) + BOUNDS)) found[count++] = found[i];
    }
    return count;
  }

  /** Takes back all that `startMoving` has done. */
  stopAll(): void {
    for (let i = 0; i < this.movingCount; i++) {
      if (this.proxies[proxyAt(this.moving[i]) + FLAGS] & MOVING) this.#stop(this.moving[i]);
    }
    this.movingCount = this.fastCount = 0;
  }

  /** Makes a shape one that this step moves. */
  startMoving(index: number, motion: number): void {
    this.proxies[proxyAt(index) + FLAGS] |= MOVING;
    this.proxies[proxyAt(index) + PROXY.MOTION] = motion;
    this.moving[this.movingCount++] = index;
  }

  /**
   * Widens a shape's reach to hold a movement of (dx, dy), with `padding` all round. Returns
   * whether it had to.
   */
  widen(index: number, dx: number, dy: number, padding: number): boolean {
    const proxies = this.proxies, at = proxyAt(index), pad = padding + MARGIN;
    const left = proxies[at + BOUNDS + LEFT] + Math.min(dx, 0) - pad;
    const bottom = proxies[at + BOUNDS + BOTTOM] + Math.min(dy, 0) - pad;
    const right = proxies[at + BOUNDS + RIGHT] + Math.max(dx, 0) + pad;
    const top = proxies[at + BOUNDS + TOP] + Math.max(dy, 0) + pad;
    const spare = left - proxies[at + LEFT] | bottom - proxies[at + BOTTOM] |
      proxies[at + RIGHT] - right | proxies[at + TOP] - top;
    if (spare >= 0) return false;
    proxies[at + LEFT] = Math.min(proxies[at + LEFT], left);
    proxies[at + BOTTOM] = Math.min(proxies[at + BOTTOM], bottom);
    proxies[at + RIGHT] = Math.max(proxies[at + RIGHT], right);
    proxies[at + TOP] = Math.max(proxies[at + TOP], top);
    // A box made at speed is far too large for a shape that has since slowed down.
    const slack = right - left + top - bottom + 4 * PREDICTED_STEPS * (Math.abs(dx) + Math.abs(dy));
    const room = this.#roomInFatAabb(index);
    if (room < 0 || room > slack + 8 * SPECULATIVE_DISTANCE) this.#refit(index, dx, dy, false);
    return true;
  }

  /**
   * Fills `pairs` with the shapes whose reaches overlap, and of which one is moving, and returns
   * how many words it filled. They are sorted, with the greater index first.
   */
  findPairs(): number {
    const { proxies } = this, candidates = this.#candidates, fat = this.grid.boxes;
    candidates.merge();
    const { keys, count } = candidates;
    if (this.pairs.length < 2 * count) this.pairs = new Int32Array(2 * keys.length);
    const pairs = this.pairs;
    let end = 0, kept = 0;
    for (let i = 0; i < count; i++) {
      const a = candidates.first(i), b = candidates.second(i), own = proxyAt(a), other = proxyAt(b);
      if (kept > 0 && keys[kept - 1] === keys[i]) continue;
      keys[kept++] = keys[i];
      if (((proxies[own + FLAGS] | proxies[other + FLAGS]) & MOVING) === 0) continue;
      // No processor could predict these tests, so their results are counted and not branched on.
      pairs[end] = a;
      pairs[end + 1] = b;
      end += aabbsOverlap(proxies, own, proxies, other) ? 2 : 0;
      kept -= aabbsOverlap(fat, Grid.boxOf(a), fat, Grid.boxOf(b)) ? 0 : 1;
    }
    candidates.count = kept;
    return end;
  }

  #refreshShape(index: number): void {
    const { words, shapes, bodies } = this.#scene, shape = shapes.at(index);
    if (index >= shapes.length || words[shape + SHAPE.HANDLE] === 0) return this.#remove(index);
    const body = bodies.at(words[shape + SHAPE.BODY]);
    loadLocalHull(this.hulls, this.#localHullAt(index), words, shape);
    transform.load(words, body);
    this.#describe(index, body);
  }

  #refreshBody(index: number): void {
    const { words, bodies, shapes } = this.#scene, body = bodies.at(index);
    const poses = this.#poses, pose = index * POSE_STRIDE;
    const flags = index < bodies.length ? words[body + BODY.FLAGS] : 0;
    if (flags & BODY_IS.AWAKE) this.awake[index >> 5] |= 1 << index;
    else this.awake[index >> 5] &= ~(1 << index);
    if (index >= bodies.length || words[body + BODY.HANDLE] === 0) {
      poses[pose + BODY.HANDLE] = 0;
      return;
    }
    const changed = poses[pose + BODY.HANDLE] ^ words[body + BODY.HANDLE] |
      poses[pose + BODY.FLAGS] ^ flags & POSE_FLAGS |
      poses[pose + POSE_CENTER] ^ words[body + BODY.CENTER_X] |
      poses[pose + POSE_CENTER + 1] ^ words[body + BODY.CENTER_Y];
    let moved = 0;
    for (let i: number = BODY.X; i <= BODY.SIN; i++) {
      moved |= poses[pose + i] ^ words[body + i];
      poses[pose + i] = words[body + i];
    }
    if ((changed | moved) === 0) return;
    poses[pose + BODY.HANDLE] = words[body + BODY.HANDLE];
    poses[pose + BODY.FLAGS] = flags & POSE_FLAGS;
    poses[pose + POSE_CENTER] = words[body + BODY.CENTER_X];
    poses[pose + POSE_CENTER + 1] = words[body + BODY.CENTER_Y];
    transform.load(words, body);
    for (let i = words[body + BODY.FIRST_SHAPE]; i !== NONE; i = words[shapes.at(i) + SHAPE.NEXT]) {
      if (changed !== 0) this.#describe(i, body);
      else if (this.proxies[proxyAt(i) + FLAGS] & PRESENT) this.#place(i, false);
    }
  }

  /** Makes a shape's proxy from its local hull. `transform` is that of the body at an address. */
  #describe(index: number, body: number): void {
    const { words, shapes } = this.#scene, shape = shapes.at(index);
    const proxies = this.proxies, at = proxyAt(index);
    const bodyFlags = words[body + BODY.FLAGS], shapeFlags = words[shape + SHAPE.FLAGS];
    if (bodyFlags & BODY_IS.DISABLED || shapeFlags & SHAPE_IS.DISABLED) return this.#remove(index);
    const isDisc = (shapeFlags & SHAPE_IS.KIND) === SHAPE_KIND.CIRCLE &&
      words[shape + SHAPE.X1] === words[body + BODY.CENTER_X] &&
      words[shape + SHAPE.Y1] === words[body + BODY.CENTER_Y];
    const flags = PRESENT | (isDisc ? DISC : 0) |
      (bodyFlags & BODY_IS.DYNAMIC ? DYNAMIC : bodyFlags & BODY_IS.KINEMATIC ? 0 : STATIC) |
      (bodyFlags & BODY_IS.DYNAMIC && bodyFlags & BODY_IS.BULLET ? PROXY_IS.BULLET : 0) |
      (shapeFlags & SHAPE_IS.SENSOR ? PROXY_IS.SENSOR : 0) |
      (shapeFlags & SHAPE_IS.REPORTING ? PROXY_IS.REPORTING : 0) |
      (shapeFlags & SHAPE_IS.ONE_WAY ? PROXY_IS.ONE_WAY : 0);
    // Two static shapes are never candidates, so one that changes type must look again.
    const isNew = ((flags ^ proxies[at + FLAGS]) & (PRESENT | STATIC)) !== 0;
    proxies[at + FLAGS] = flags;
    proxies[at + PROXY.BODY] = words[shape + SHAPE.BODY];
    proxies[at + PROXY.INNER_RADIUS] = this.hulls[this.#localHullAt(index) + HULL.INNER_RADIUS];
    this.#place(index, isNew);
  }

  /** Puts a shape's hull and boxes where `transform` holds it. */
  #place(index: number, isNew: boolean): void {
    transformHull(this.hulls, hullAt(index), this.#localHullAt(index), transform);
    computeAabb(this.proxies, proxyAt(index) + BOUNDS, this.hulls, hullAt(index), 1);
    this.#stop(index);
    if (isNew || this.#roomInFatAabb(index) < 0) this.#refit(index, 0, 0, isNew);
  }

  #stop(index: number): void {
    const proxies = this.proxies, at = proxyAt(index);
    proxies[at + LEFT] = proxies[at + BOUNDS + LEFT] - MARGIN;
    proxies[at + BOTTOM] = proxies[at + BOUNDS + BOTTOM] - MARGIN;
    proxies[at + RIGHT] = proxies[at + BOUNDS + RIGHT] + MARGIN;
    proxies[at + TOP] = proxies[at + BOUNDS + TOP] + MARGIN;
    proxies[at + FLAGS] &= ~(MOVING | FAST | RIDING);
    proxies[at + PROXY.MOTION] = staticMotionAt(index);
    proxies[at + PROXY.TRAVEL] = proxies[at + PROXY.ANGULAR_TRAVEL] = 0;
  }

  #remove(index: number): void {
    if (this.proxies[proxyAt(index) + FLAGS] === 0) return;
    clearAabb(this.proxies, proxyAt(index));
    this.proxies[proxyAt(index) + FLAGS] = 0;
    this.grid.remove(index);
  }

  #localHullAt(index: number): number {
    return hullAt(this.moving.length + index);
  }

  /** The sum of the gaps between a shape's reach and its fat AABB. Negative if it sticks out. */
  #roomInFatAabb(index: number): number {
    const proxies = this.proxies,
      fat = this.grid.boxes,
      at = proxyAt(index),
      box = Grid.boxOf(index);
    const left = proxies[at + LEFT] - fat[box + LEFT],
      right = fat[box + RIGHT] - proxies[at + RIGHT];
    const bottom = proxies[at + BOTTOM] - fat[box + BOTTOM],
      top = fat[box + TOP] - proxies[at + TOP];
    return (left | right | bottom | top) < 0 ? -1 : left + right + bottom + top;
  }

  /** Gives a shape that moves (dx, dy) a step a new fat AABB, and lists what that newly overlaps. */
  #refit(index: number, dx: number, dy: number, isNew: boolean): void {
    const { proxies, grid } = this, at = proxyAt(index), isStatic = proxies[at + FLAGS] & STATIC;
    const fat = grid.boxes, box = Grid.boxOf(index);
    const pad = isStatic ? 0 : SPECULATIVE_DISTANCE + (proxies[at + PROXY.INNER_RADIUS] >> 2);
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
      if (aabbsOverlap(oldFat, 0, fat, Grid.boxOf(other)) || other === index) continue;
      if (proxies[proxyAt(other) + FLAGS] & isStatic) continue;
      if (this.#candidates.add(index, other)) this.#prune();
    }
  }

  /** Keeps the candidates bounded in a world that is restored and edited, but takes no step. */
  #prune(): void {
    const candidates = this.#candidates, fat = this.grid.boxes;
    candidates.merge();
    const { keys, count } = candidates;
    let kept = 0;
    for (let i = 0; i < count; i++) {
      const a = Grid.boxOf(candidates.first(i)), b = Grid.boxOf(candidates.second(i));
      if (kept > 0 && keys[kept - 1] === keys[i]) continue;
      if (aabbsOverlap(fat, a, fat, b)) keys[kept++] = keys[i];
    }
    candidates.count = kept;
  }
}
