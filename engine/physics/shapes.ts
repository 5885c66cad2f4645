import type { Fixed } from "../math/fixed.ts";
import { HULL, loadLocalHull, VERTEX } from "./collision/hull.ts";
import type { BodyId, Filter, ShapeDefinition, ShapeId } from "./definitions.ts";
import * as edits from "./editing/shape_edits.ts";
import { FILTER_FORM, GEOMETRY_FORM, SHAPE_FORM } from "./forms.ts";
import type { VectorOf } from "./fractions.ts";
import { UNIT } from "./storage/numbers.ts";
import type { Scene } from "./storage/scene.ts";
import {
  checkDensity,
  checkFilter,
  checkFriction,
  checkRestitution,
  checkSurfaceSpeed,
} from "./storage/shape_checks.ts";
import { kindOf } from "./storage/shape_rows.ts";
import { MATERIAL_ONE, SHAPE, SHAPE_IS, SHAPE_KIND } from "./storage/tables.ts";
import { checkBoolean } from "./storage/validation.ts";
import type { Units } from "./units.ts";

/** A shape as a drawing needs it: everything within `radius` of the outline through `points`. */
export interface ShapeDescription<N extends number = Fixed> {
  /** A box is a polygon, and each edge of a chain is a shape. */
  type: "circle" | "capsule" | "segment" | "chain" | "polygon";
  /** The body in whose local space `points` lie. */
  body: BodyId;
  /** A centre, two ends, or corners going anticlockwise, in the body's local space. */
  points: VectorOf<N>[];
  /** 0 for a segment or a sharp polygon. */
  radius: N;
  /** Whether it only reports overlaps, and stops nothing. */
  sensor: boolean;
  /** Whether it stops only what lands on it from its body's +y side. */
  oneWay: boolean;
}

const TYPES = ["circle", "capsule", "segment", "chain", "polygon", "polygon"] as const;
/** The shifts of the halves of a word that holds two numbers. */
const LOWER = 0, UPPER = 16;

/**
 * A world's shapes. A method that is given a stale handle throws, unless it says otherwise. A change
 * to one edge of a chain is made to the whole chain.
 */
export class Shapes<in out N extends number = Fixed> {
  readonly #scene: Scene;
  readonly #units: Units<N>;

  /** @ignore */
  constructor(scene: Scene, units: Units<N>) {
    this.#scene = scene;
    this.#units = units;
  }

  /** How many shapes exist now. Each edge of a chain counts as one. */
  get count(): number {
    return this.#scene.shapes.live;
  }

  /** How many more fit before `add` throws. A polygon also needs a row of `polygons`. */
  get room(): number {
    return this.#scene.shapes.room;
  }

  /** Adds a shape to a body, whose mass follows. For a chain, returns the first edge. */
  add(body: BodyId, definition: ShapeDefinition<N>): ShapeId {
    const scene = this.#scene, row = scene.bodies.find(body);
    const shape = this.#units.definition("shapes.add: ", definition, SHAPE_FORM);
    return scene.words[edits.addShape(scene, row, shape)] as ShapeId;
  }

  /** Destroys a shape, or the whole chain that it is an edge of. False if it was already gone. */
  destroy(shape: ShapeId): boolean {
    if (!this.exists(shape)) return false;
    edits.destroyShape(this.#scene, this.#find(shape));
    return true;
  }

  /** Whether neither the shape nor its body has been destroyed. It never throws. */
  exists(shape: ShapeId): boolean {
    return this.#scene.shapes.has(shape);
  }

  /** The body that it is on, and is destroyed with. */
  body(shape: ShapeId): BodyId {
    const scene = this.#scene;
    return scene.words[scene.bodyOf(this.#find(shape))] as BodyId;
  }

  /** Its user word, or its body's if that is 0. */
  user(shape: ShapeId): number {
    return this.#scene.userOf(this.#find(shape));
  }

  /** Whether it is switched on. Its body may be off all the same. */
  isEnabled(shape: ShapeId): boolean {
    return (this.#read(shape, SHAPE.FLAGS) & SHAPE_IS.DISABLED) === 0;
  }

  /** Switches it on or off. While off it meets nothing, weighs nothing, and no query sees it. */
  setEnabled(shape: ShapeId, enabled: boolean): void {
    edits.setEnabled(this.#scene, this.#find(shape), checkBoolean("A shape's enabled", enabled));
  }

  /**
   * Gives it another size or outline, and its body's mass follows. It keeps its handle and all that
   * is not geometry: the rest of the definition is not read. A chain keeps its number of edges.
   */
  setGeometry(shape: ShapeId, geometry: ShapeDefinition<N>): void {
    const row = this.#find(shape);
    edits.setGeometry(
      this.#scene,
      row,
      this.#units.definition("setGeometry: ", geometry, GEOMETRY_FORM),
    );
  }

  /** What it is and what it meets, written to `out` or to a new object. */
  filter(shape: ShapeId, out: Filter = {}): Required<Filter> {
    out.category = this.#read(shape, SHAPE.FILTER) & 0xffff;
    out.mask = this.#read(shape, SHAPE.FILTER) >>> UPPER;
    out.group = this.#read(shape, SHAPE.FLAGS) >>> UPPER;
    return out as Required<Filter>;
  }

  /** Changes what it meets. What `filter` leaves out stays as it was. */
  setFilter(shape: ShapeId, filter: Filter): void {
    const scene = this.#scene, row = this.#find(shape);
    checkFilter(this.#units.definition("setFilter: ", filter, FILTER_FORM));
    const { category, mask, group } = filter;
    if (typeof category === "number") edits.setHalfWord(scene, row, SHAPE.FILTER, LOWER, category);
    if (typeof mask === "number") edits.setHalfWord(scene, row, SHAPE.FILTER, UPPER, mask);
    if (typeof group === "number") edits.setHalfWord(scene, row, SHAPE.FLAGS, UPPER, group);
  }

  /** Its friction, which is kept to the nearest 1/4,096. */
  friction(shape: ShapeId): N {
    return this.#units.show((this.#read(shape, SHAPE.MATERIAL) & 0xffff) * (UNIT / MATERIAL_ONE));
  }

  /** Changes its friction, from 0 to 15, in the contacts that it has too. */
  setFriction(shape: ShapeId, friction: N): void {
    const row = this.#find(shape), to = this.#units.number("setFriction: friction", friction);
    edits.setHalfWord(this.#scene, row, SHAPE.MATERIAL, LOWER, checkFriction(to));
  }

  /** Its restitution, which is kept to the nearest 1/4,096. */
  restitution(shape: ShapeId): N {
    return this.#units.show((this.#read(shape, SHAPE.MATERIAL) >>> UPPER) * (UNIT / MATERIAL_ONE));
  }

  /** Changes its restitution, from 0 to 1. */
  setRestitution(shape: ShapeId, restitution: N): void {
    const row = this.#find(shape),
      to = this.#units.number("setRestitution: restitution", restitution);
    edits.setHalfWord(this.#scene, row, SHAPE.MATERIAL, UPPER, checkRestitution(to));
  }

  /** Its density in kg/m². 0 for a chain. */
  density(shape: ShapeId): N {
    return this.#units.show(this.#isChain(shape) ? 0 : this.#read(shape, SHAPE.DENSITY));
  }

  /** Changes its density, and its body's mass follows. A chain has none, and ignores this. */
  setDensity(shape: ShapeId, density: N): void {
    const to = checkDensity(this.#units.number("setDensity: density", density));
    if (!this.#isChain(shape)) edits.setWord(this.#scene, this.#find(shape), SHAPE.DENSITY, to);
  }

  /** How fast its surface runs clockwise, in m/s. */
  surfaceSpeed(shape: ShapeId): N {
    return this.#units.show(this.#read(shape, SHAPE.SURFACE_SPEED));
  }

  /** Makes it a conveyor, whose top carries toward +x at `speed`, within ±256 m/s. */
  setSurfaceSpeed(shape: ShapeId, speed: N): void {
    const row = this.#find(shape), to = this.#units.number("setSurfaceSpeed: speed", speed);
    edits.setWord(this.#scene, row, SHAPE.SURFACE_SPEED, checkSurfaceSpeed(to));
  }

  /** Its geometry, in a new object, for a drawing. */
  describe(shape: ShapeId): ShapeDescription<N> {
    const { words, shapes } = this.#scene, row = shapes.find(shape);
    const flags = words[row + SHAPE.FLAGS];
    const hull = new Float64Array(HULL.STRIDE), points: VectorOf<N>[] = [];
    loadLocalHull(hull, 0, words, row);
    for (let at: number = HULL.VERTICES; at < hull[HULL.END]; at += VERTEX.STRIDE) {
      points.push(this.#units.showVector(hull[at + VERTEX.X] | 0, hull[at + VERTEX.Y] | 0));
    }
    return {
      type: TYPES[flags & SHAPE_IS.KIND],
      body: this.body(shape),
      points,
      radius: this.#units.show(words[row + SHAPE.RADIUS]),
      sensor: (flags & SHAPE_IS.SENSOR) !== 0,
      oneWay: (flags & SHAPE_IS.ONE_WAY) !== 0,
    };
  }

  /** Every shape, in a fixed order. */
  [Symbol.iterator](): Iterator<ShapeId> {
    return this.#scene.shapes.handles() as Iterator<ShapeId>;
  }

  #find(shape: ShapeId): number {
    return this.#scene.shapes.find(shape);
  }

  #read(shape: ShapeId, field: number): number {
    return this.#scene.words[this.#find(shape) + field];
  }

  #isChain(shape: ShapeId): boolean {
    return kindOf(this.#scene.words, this.#find(shape)) === SHAPE_KIND.CHAIN;
  }
}
