import { PAGE_SHIFT, Stamps } from "../../state/pages.ts";
import * as scratch from "../solver/workspace.ts";
import type { PhysicsLayout } from "../storage/layout.ts";
import * as limits from "../storage/limits.ts";
import * as numbers from "../storage/numbers.ts";
import type { Pool } from "../storage/pool.ts";
import * as tables from "../storage/tables.ts";
import { Transform } from "../storage/transform.ts";
import * as boxes from "./aabb.ts";
import { FatBoxes } from "./fat_boxes.ts";
import type { Grid } from "./grid.ts";
import * as hullRows from "./hull.ts";
import * as proxyRows from "./proxy.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { SPECULATIVE_DISTANCE } = limits,
  { ADDRESS_MASK, Q30 } = numbers,
  { staticMotionAt } = scratch;
const { BODY, BODY_IS, NONE, SHAPE, SHAPE_IS, SHAPE_KIND } = tables;
const { AABB, aabbsOverlap, clearAabb, computeAabb } = boxes;
const { boundingRadius, HULL, hullAt, isCircle, loadLocalHull, setCircle, transformHull, VERTEX } =
  hullRows;
const { PROXY, PROXY_IS, proxyAt } = proxyRows;

const { LEFT, BOTTOM, RIGHT, TOP } = AABB;
const { BOUNDS, FLAGS } = PROXY;
const { PRESENT, STATIC, DYNAMIC, DISC, MOVING, FAST, RIDING } = PROXY_IS;

/** Each of two shapes reaches half of the way to the other. */
const MARGIN = SPECULATIVE_DISTANCE / 2;

const GROUP_BITS = 0xffff << 16;

/** The words of a body's row from which its proxies were made. */
const POSE = {
  HANDLE: 0,
  FLAGS: 1,
  X: 2,
  Y: 3,
  COS: 4,
  SIN: 5,
  CENTER_X: 6,
  CENTER_Y: 7,
  STRIDE: 8,
} as const;
const POSE_FLAGS = BODY_IS.MOVABLE | BODY_IS.DISABLED | BODY_IS.BULLET;

const transform = new Transform();

/** What the broad phase reads of the world that owns it. */
interface ShapeSource {
  readonly words: Int32Array;
  readonly layout: PhysicsLayout;
  readonly bodies: Pool;
  readonly shapes: Pool;
}

/**
 * Keeps each shape's hull and proxy where the block has it, and knows which bodies are awake.
 *
 * This is the world's only cache, and follows from the block alone. A step, an edit and a restore
 * are all alike to it: some pages have new stamps, and only their rows are looked at.
 */
export class BroadPhase {
  /** Each shape's hull in the world, at `hullAt(index)`, and after all those in its body's space. */
  readonly hulls: Float64Array;
  /** Rows of `PROXY`. */
  readonly proxies: Int32Array;
  readonly fatBoxes: FatBoxes;
  /** Where those lie. */
  readonly grid: Grid;
  /** A bit for each body that is awake. */
  readonly awake: Int32Array;
  /** The indices of the shapes that are `MOVING`. */
  readonly moving: Int32Array;
  movingCount = 0;
  /** How many of those are `FAST`. */
  fastCount = 0;
  readonly #scene: ShapeSource;
  readonly #poses: Int32Array;
  readonly #bodyStamps: Stamps;
  readonly #shapeStamps: Stamps;

  constructor(scene: ShapeSource) {
    const { bodies: { capacity: bodies }, shapes: { capacity: shapes } } = scene.layout;
    this.#scene = scene;
    this.hulls = new Float64Array(hullAt(2 * shapes));
    this.proxies = new Int32Array(proxyAt(shapes));
    this.fatBoxes = new FatBoxes(this.proxies, shapes);
    this.grid = this.fatBoxes.grid;
    this.awake = new Int32Array(bodies + 31 >> 5);
    this.moving = new Int32Array(shapes);
    this.#poses = new Int32Array(bodies * POSE.STRIDE);
    this.#bodyStamps = new Stamps(bodies);
    this.#shapeStamps = new Stamps(shapes);
  }

  /** Catches up with whatever has been written to the bodies and shapes. */
  refresh(): void {
    const { bodies, shapes } = this.#scene;
    if (!this.#bodyStamps.equals(bodies.stamps!) || !this.#shapeStamps.equals(shapes.stamps!)) {
      this.#catchUp();
    }
  }

  #catchUp(): void {
    const { bodies, shapes, layout } = this.#scene;
    for (let i = this.#shapeStamps.catchUp(shapes.stamps!) - 1; i >= 0; i--) {
      const first = this.#shapeStamps.changed[i] << PAGE_SHIFT;
      const end = Math.min(first + (1 << PAGE_SHIFT), layout.shapes.capacity);
      for (let index = first; index < end; index++) this.#refreshShape(index);
    }
    for (let i = 0, pages = this.#bodyStamps.catchUp(bodies.stamps!); i < pages; i++) {
      const first = this.#bodyStamps.changed[i] << PAGE_SHIFT;
      this.#refreshBodies(first, Math.min(first + (1 << PAGE_SHIFT), layout.bodies.capacity));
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

  /** Makes a shape one that this step moves, with any other `flags` that last as long. */
  startMoving(index: number, motion: number, flags: number): void {
    const proxies = this.proxies, at = proxyAt(index);
    proxies[at + FLAGS] |= MOVING | flags;
    proxies[at + PROXY.MOTION] = motion;
    proxies[at + PROXY.NEIGHBOURS] = NONE;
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
    this.fatBoxes.fit(index, dx, dy);
    return true;
  }

  #refreshShape(index: number): void {
    const { words, shapes, bodies } = this.#scene, shape = shapes.at(index);
    if (index >= shapes.length || words[shape + SHAPE.HANDLE] === 0) return this.#remove(index);
    const body = bodies.at(words[shape + SHAPE.BODY]);
    loadLocalHull(this.hulls, this.#localHullAt(index), words, shape);
    transform.load(words, body);
    this.#describe(index, body);
  }

  #refreshBodies(first: number, end: number): void {
    const { words, layout, bodies: { length } } = this.#scene,
      { awake, proxies } = this,
      poses = this.#poses;
    const bodies = layout.bodies.base, nextShapes = layout.shapes.base + SHAPE.NEXT;
    for (let index = first; index < end; index++) {
      const body = bodies + index * BODY.STRIDE & ADDRESS_MASK,
        pose = index * POSE.STRIDE & ADDRESS_MASK;
      const handle = index < length ? words[body + BODY.HANDLE] : 0,
        flags = handle === 0 ? 0 : words[body + BODY.FLAGS];
      awake[index >> 5] = flags & BODY_IS.AWAKE
        ? awake[index >> 5] | 1 << index
        : awake[index >> 5] & ~(1 << index);
      if (handle === 0) {
        poses[pose + POSE.HANDLE] = 0;
        continue;
      }
      const x = words[body + BODY.X],
        y = words[body + BODY.Y],
        cos = words[body + BODY.COS],
        sin = words[body + BODY.SIN];
      const centerX = words[body + BODY.CENTER_X], centerY = words[body + BODY.CENTER_Y];
      const changed = poses[pose + POSE.HANDLE] ^ handle |
        poses[pose + POSE.FLAGS] ^ flags & POSE_FLAGS |
        poses[pose + POSE.CENTER_X] ^ centerX | poses[pose + POSE.CENTER_Y] ^ centerY;
      const moved = poses[pose + POSE.X] ^ x | poses[pose + POSE.Y] ^ y |
        poses[pose + POSE.COS] ^ cos | poses[pose + POSE.SIN] ^ sin;
      if ((changed | moved) === 0) continue;
      poses[pose + POSE.HANDLE] = handle;
      poses[pose + POSE.FLAGS] = flags & POSE_FLAGS;
      poses[pose + POSE.CENTER_X] = centerX;
      poses[pose + POSE.CENTER_Y] = centerY;
      transform.x = poses[pose + POSE.X] = x;
      transform.y = poses[pose + POSE.Y] = y;
      transform.cos = (poses[pose + POSE.COS] = cos) * (1 / Q30);
      transform.sin = (poses[pose + POSE.SIN] = sin) * (1 / Q30);
      for (
        let i = words[body + BODY.FIRST_SHAPE];
        i !== NONE;
        i = words[nextShapes + i * SHAPE.STRIDE]
      ) {
        if (changed !== 0) this.#describe(i, body);
        else if (proxies[proxyAt(i) + FLAGS] !== 0) this.#place(i, false);
      }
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
    const flags = PRESENT | shapeFlags & GROUP_BITS | (isDisc ? DISC : 0) |
      (bodyFlags & BODY_IS.DYNAMIC ? DYNAMIC : bodyFlags & BODY_IS.KINEMATIC ? 0 : STATIC) |
      (bodyFlags & BODY_IS.DYNAMIC && bodyFlags & BODY_IS.BULLET ? PROXY_IS.BULLET : 0) |
      (shapeFlags & SHAPE_IS.SENSOR ? PROXY_IS.SENSOR : 0) |
      (shapeFlags & SHAPE_IS.REPORTING ? PROXY_IS.REPORTING : 0) |
      (shapeFlags & SHAPE_IS.ONE_WAY ? PROXY_IS.ONE_WAY : 0);
    // Two static shapes are never candidates, so one that changes type must look again.
    const isNew = ((flags ^ proxies[at + FLAGS]) & (PRESENT | STATIC)) !== 0;
    proxies[at + FLAGS] = flags;
    proxies[at + PROXY.BODY] = words[shape + SHAPE.BODY];
    proxies[at + PROXY.FILTER] = words[shape + SHAPE.FILTER];
    proxies[at + PROXY.HANDLE] = words[shape + SHAPE.HANDLE];
    proxies[at + PROXY.MATERIAL] = words[shape + SHAPE.MATERIAL];
    proxies[at + PROXY.SURFACE_SPEED] = words[shape + SHAPE.SURFACE_SPEED];
    const local = this.#localHullAt(index);
    proxies[at + PROXY.INNER_RADIUS] = this.hulls[local + HULL.INNER_RADIUS];
    proxies[at + PROXY.EXTENT] = boundingRadius(
      this.hulls,
      local,
      words[body + BODY.CENTER_X],
      words[body + BODY.CENTER_Y],
    );
    if (isCircle(this.hulls, local)) {
      setCircle(this.hulls, hullAt(index), 0, 0, words[shape + SHAPE.RADIUS]);
    }
    this.#place(index, isNew);
  }

  /** Puts a shape's hull and boxes where `transform` holds it. */
  #place(index: number, isNew: boolean): void {
    const { hulls, proxies } = this, hull = hullAt(index), local = this.#localHullAt(index);
    const bounds = proxyAt(index) + BOUNDS;
    if (isCircle(hulls, local)) {
      // What the two calls below come to for the commonest shape.
      const { cos, sin } = transform,
        px = hulls[local + HULL.CENTROID_X],
        py = hulls[local + HULL.CENTROID_Y];
      const x = hulls[hull + HULL.CENTROID_X] =
        hulls[hull + HULL.VERTICES + VERTEX.X] =
          transform.x + cos * px - sin * py;
      const y = hulls[hull + HULL.CENTROID_Y] =
        hulls[hull + HULL.VERTICES + VERTEX.Y] =
          transform.y + sin * px + cos * py;
      const extent = proxies[proxyAt(index) + PROXY.INNER_RADIUS] + 1;
      proxies[bounds + LEFT] = (x | 0) - extent;
      proxies[bounds + BOTTOM] = (y | 0) - extent;
      proxies[bounds + RIGHT] = (x | 0) + extent;
      proxies[bounds + TOP] = (y | 0) + extent;
    } else {
      transformHull(hulls, hull, local, transform);
      computeAabb(proxies, bounds, hulls, hull, 1);
    }
    this.#stop(index);
    if (isNew || !this.fatBoxes.holds(index)) this.fatBoxes.refit(index, 0, 0, isNew);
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
    this.proxies[proxyAt(index) + FLAGS] = this.proxies[proxyAt(index) + PROXY.HANDLE] = 0;
    this.grid.remove(index);
  }

  #localHullAt(index: number): number {
    return hullAt(this.moving.length + index);
  }
}
