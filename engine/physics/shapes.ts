import type { Fixed } from "../math/fixed.ts";
import type { Vector } from "../math/vector.ts";
import type { BodyId, Filter, ShapeDefinition, ShapeId, ShapeOptions } from "./definitions.ts";
import { countEdges, draft, draftConvex, draftEdge } from "./storage/geometry.ts";
import { CORNER, HULL, loadHull } from "./collision/hull.ts";
import { checkFixed, checkInteger, checkUser, MAX_POSITION, MAX_REACH } from "./storage/limits.ts";
import { updateMass } from "./solver/mass.ts";
import { UNIT } from "./storage/numbers.ts";
import type { Scene } from "./storage/scene.ts";
import { disturb } from "./solver/sleep.ts";
import {
  BODY,
  BODY_IS,
  CONVEX,
  NONE,
  POLYGON,
  SHAPE,
  SHAPE_IS,
  SURFACE_ONE,
} from "./storage/tables.ts";

/** A shape as a drawing needs it: everything within `radius` of the outline through `points`. */
export interface ShapeDescription {
  /** A box is a polygon, and each edge of a chain is a shape. */
  type: "circle" | "capsule" | "segment" | "chain" | "polygon";
  /** Its body. */
  body: BodyId;
  /** A centre, two ends, or corners going anticlockwise, in the body's frame. */
  points: Vector[];
  /** 0 for a segment or a sharp polygon. */
  radius: Fixed;
  /** Whether it is a sensor. */
  sensor: boolean;
  /** Whether it is a one-way platform. */
  oneWay: boolean;
}

const { FLAGS, FILTER, BODY: OWNER } = SHAPE;
const TYPES = ["circle", "capsule", "segment", "chain", "polygon", "polygon"] as const;
const USUAL_FRICTION = 39322;

/** A world's shapes. A method that is given a stale handle throws, unless it says otherwise. */
export class Shapes {
  readonly #scene: Scene;

  /** @ignore */
  constructor(scene: Scene) {
    this.#scene = scene;
  }

  /** How many there are. */
  get count(): number {
    return this.#scene.shapes.live;
  }

  /** How many more fit. */
  get room(): number {
    return this.#scene.shapes.room;
  }

  /** Adds a shape to a body, whose mass follows. For a chain, returns the first edge. */
  add(body: BodyId, definition: ShapeDefinition): ShapeId {
    const scene = this.#scene, row = scene.bodies.find(body);
    checkShape(definition, scene.words[row + BODY.FLAGS]);
    scene.shapes.require(shapeRows(definition));
    scene.polygons.require(polygonRows(definition));
    const shape = attachShape(scene, row, definition);
    updateMass(scene, row);
    disturb(scene, row);
    return scene.words[shape] as ShapeId;
  }

  /** Destroys a shape, or the whole chain that it is an edge of. False if it was already gone. */
  destroy(shape: ShapeId): boolean {
    if (!this.exists(shape)) return false;
    const scene = this.#scene, { words, shapes } = scene, body = scene.bodyOf(shapes.find(shape));
    disturb(scene, body);
    const link = this.#linkToRun(shape);
    for (let more = true; more;) {
      more = (words[shapes.at(words[link]) + SHAPE.FLAGS] & SHAPE_IS.CONTINUED) !== 0;
      detachShape(scene, link);
    }
    updateMass(scene, body);
    return true;
  }

  /** Whether a handle is still good. */
  exists(shape: ShapeId): boolean {
    return this.#scene.shapes.has(shape);
  }

  /** The body that it is on. */
  body(shape: ShapeId): BodyId {
    const scene = this.#scene;
    return scene.words[scene.bodyOf(scene.shapes.find(shape))] as BodyId;
  }

  /** Its user word, or its body's if that is 0. */
  user(shape: ShapeId): number {
    return this.#scene.userOf(this.#scene.shapes.find(shape));
  }

  /** Changes what a shape or a whole chain meets. What `filter` leaves out stays as it was. */
  setFilter(shape: ShapeId, filter: Filter): void {
    const scene = this.#scene, { words, shapes } = scene;
    checkFilter(filter);
    disturb(scene, scene.bodyOf(shapes.find(shape)));
    for (
      let row = shapes.at(words[this.#linkToRun(shape)]);;
      row = shapes.at(words[row + SHAPE.NEXT])
    ) {
      writeFilter(words, row, filter);
      if ((words[row + SHAPE.FLAGS] & SHAPE_IS.CONTINUED) === 0) return;
    }
  }

  /** Its geometry, in a new object, for a drawing. */
  describe(shape: ShapeId): ShapeDescription {
    const { words, shapes } = this.#scene,
      row = shapes.find(shape),
      flags = words[row + SHAPE.FLAGS];
    const hull = new Float64Array(HULL.STRIDE), points: Vector[] = [];
    loadHull(hull, 0, words, row);
    for (let at: number = HULL.FIRST; at < hull[HULL.END]; at += CORNER.STRIDE) {
      points.push({ x: (hull[at + CORNER.X] | 0) as Fixed, y: (hull[at + CORNER.Y] | 0) as Fixed });
    }
    return {
      type: TYPES[flags & SHAPE_IS.KIND],
      body: this.body(shape),
      points,
      radius: words[row + SHAPE.RADIUS] as Fixed,
      sensor: (flags & SHAPE_IS.SENSOR) !== 0,
      oneWay: (flags & SHAPE_IS.ONE_WAY) !== 0,
    };
  }

  /** Every shape, in a fixed order. */
  [Symbol.iterator](): Iterator<ShapeId> {
    return this.#scene.shapes.handles() as Iterator<ShapeId>;
  }

  /** The address of the word that points to this shape, or to the first edge of its chain. */
  #linkToRun(shape: ShapeId): number {
    const scene = this.#scene, { words, shapes } = scene, wanted = shapes.find(shape);
    let link = scene.bodyOf(wanted) + BODY.FIRST_SHAPE;
    for (
      let row = shapes.at(words[link]);
      row !== wanted;
      row = shapes.at(words[row + SHAPE.NEXT])
    ) {
      if ((words[row + SHAPE.FLAGS] & SHAPE_IS.CONTINUED) === 0) link = row + SHAPE.NEXT;
    }
    return link;
  }
}

/** The rows of the shapes' table that a definition takes. */
export function shapeRows(shape: ShapeDefinition): number {
  return shape.type === "chain" ? countEdges(shape) : 1;
}

/** The rows of the polygons' table that a definition takes. */
export function polygonRows(shape: ShapeDefinition): number {
  return shape.type === "polygon" || shape.type === "box" && shape.angle ? 1 : 0;
}

/** Throws unless a body with these flags can have this shape. It changes no world. */
export function checkShape(shape: ShapeDefinition, bodyFlags: number): void {
  const dynamic = (bodyFlags & BODY_IS.DYNAMIC) !== 0;
  if (dynamic && (shape.type === "segment" || shape.type === "chain")) {
    throw new TypeError(
      `A dynamic body cannot have a ${shape.type}, which has no mass. Use capsules.`,
    );
  }
  if (shape.type !== "chain") draftConvex(shape, dynamic ? MAX_REACH : MAX_POSITION);
  else {for (let edge = countEdges(shape) - 1; edge >= 0; edge--) {
      draftEdge(shape, edge, MAX_POSITION);
    }}
  checkFixed("A shape's density", shape.density ?? 0, 0);
  checkFixed("A shape's friction", shape.friction ?? 0, 0, 15 * UNIT);
  checkFixed("A shape's restitution", shape.restitution ?? 0, 0, UNIT);
  checkFilter(shape);
  checkUser(shape.user);
}

function checkFilter(filter: Filter): void {
  checkInteger("A shape's category", filter.category ?? 0, 0, 0xffff);
  checkInteger("A shape's mask", filter.mask ?? 0, -0x10000, 0xffff);
  checkInteger("A shape's group", filter.group ?? 0, 0, 0xffff);
}

/** Gives a body a shape that has been checked, and returns the address of its first row. */
export function attachShape(scene: Scene, body: number, shape: ShapeDefinition): number {
  if (shape.type !== "chain") {
    draftConvex(shape, MAX_POSITION);
    draft[SHAPE.DENSITY] = shape.density ?? (shape.sensor ? 0 : UNIT);
    return attachDraft(scene, body, shape);
  }
  let row = NONE;
  // A new shape goes to the head of the body's list, so the last edge is made first.
  for (let edge = countEdges(shape) - 1; edge >= 0; edge--) {
    draftEdge(shape, edge, MAX_POSITION);
    if (row !== NONE) draft[SHAPE.FLAGS] |= SHAPE_IS.CONTINUED;
    row = attachDraft(scene, body, shape);
  }
  return row;
}

function attachDraft(scene: Scene, body: number, options: ShapeOptions): number {
  const { words, shapes } = scene, row = shapes.add();
  for (let i = SHAPE.FLAGS; i < SHAPE.STRIDE; i++) words[row + i] = draft[i];
  if ((draft[SHAPE.FLAGS] & SHAPE_IS.KIND) === CONVEX) {
    const polygon = words[row + SHAPE.X1] = scene.polygons.add();
    for (let i = POLYGON.CORNERS; i < POLYGON.STRIDE; i++) {
      words[polygon + i] = draft[SHAPE.STRIDE + i];
    }
  }
  if (options.sensor) words[row + SHAPE.FLAGS] |= SHAPE_IS.SENSOR | SHAPE_IS.REPORTING;
  if (options.events) words[row + SHAPE.FLAGS] |= SHAPE_IS.REPORTING;
  if (options.oneWay) words[row + SHAPE.FLAGS] |= SHAPE_IS.ONE_WAY;
  words[row + SHAPE.FILTER] = 0xffff << 16 | 1;
  writeFilter(words, row, options);
  words[row + SHAPE.SURFACE] = toSurface(options.restitution ?? 0) << 16 |
    toSurface(options.friction ?? USUAL_FRICTION);
  words[row + SHAPE.USER] = options.user ?? 0;
  words[row + SHAPE.BODY] = scene.bodies.indexAt(body);
  words[row + SHAPE.NEXT] = words[body + BODY.FIRST_SHAPE];
  words[body + BODY.FIRST_SHAPE] = shapes.indexAt(row);
  scene.shapeChanged(shapes.indexAt(row));
  return row;
}

/** Frees the shape whose index is in the word at `link`, and closes the list over it. */
export function detachShape(scene: Scene, link: number): void {
  const words = scene.words, index = words[link], row = scene.shapes.at(index);
  words[link] = words[row + SHAPE.NEXT];
  if ((words[row + SHAPE.FLAGS] & SHAPE_IS.KIND) === CONVEX) {
    scene.polygons.remove(words[row + SHAPE.X1]);
  }
  scene.shapes.remove(row);
  scene.shapeChanged(index);
}

function toSurface(value: number): number {
  return Math.round(value * (SURFACE_ONE / UNIT));
}

function writeFilter(words: Int32Array, shape: number, filter: Filter): void {
  const bits = words[shape + SHAPE.FILTER], flags = words[shape + SHAPE.FLAGS];
  words[shape + SHAPE.FILTER] = (filter.mask ?? bits >> 16) << 16 |
    (filter.category ?? bits & 0xffff);
  words[shape + SHAPE.FLAGS] = (filter.group ?? flags >> 16) << 16 | flags & 0xffff;
}

/** Whether the shapes at two addresses are on different bodies, and their filters let them meet. */
export function shapesMeet(words: Int32Array, a: number, b: number): boolean {
  const filterA = words[a + FILTER], filterB = words[b + FILTER];
  const group = words[a + FLAGS] >>> 16;
  return (filterA >>> 16 & filterB) !== 0 && (filterB >>> 16 & filterA) !== 0 &&
    (group === 0 || group !== words[b + FLAGS] >>> 16) &&
    words[a + OWNER] !== words[b + OWNER];
}
