import type { Fixed } from "../math/fixed.ts";
import type { Vector } from "../math/vector.ts";
import { HULL, loadLocalHull, VERTEX } from "./collision/hull.ts";
import type { BodyId, Filter, ShapeDefinition, ShapeId } from "./definitions.ts";
import { updateMass } from "./solver/mass.ts";
import { wakeAffected } from "./solver/wake.ts";
import type { Scene } from "./storage/scene.ts";
import {
  attachShape,
  checkFilter,
  checkShape,
  detachShape,
  polygonRows,
  shapeRows,
  writeFilter,
} from "./storage/shape_rows.ts";
import { BODY, SHAPE, SHAPE_IS } from "./storage/tables.ts";

/** A shape as a drawing needs it: everything within `radius` of the outline through `points`. */
export interface ShapeDescription {
  /** A box is a polygon, and each edge of a chain is a shape. */
  type: "circle" | "capsule" | "segment" | "chain" | "polygon";
  /** The body in whose local space `points` lie. */
  body: BodyId;
  /** A centre, two ends, or corners going anticlockwise, in the body's local space. */
  points: Vector[];
  /** 0 for a segment or a sharp polygon. */
  radius: Fixed;
  /** Whether it only reports overlaps, and stops nothing. */
  sensor: boolean;
  /** Whether it stops only what lands on it from its body's +y side. */
  oneWay: boolean;
}

const TYPES = ["circle", "capsule", "segment", "chain", "polygon", "polygon"] as const;
/** A world's shapes. A method that is given a stale handle throws, unless it says otherwise. */
export class Shapes {
  readonly #scene: Scene;

  /** @ignore */
  constructor(scene: Scene) {
    this.#scene = scene;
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
  add(body: BodyId, definition: ShapeDefinition): ShapeId {
    const scene = this.#scene, row = scene.bodies.find(body);
    checkShape(definition, scene.words[row + BODY.FLAGS]);
    scene.shapes.require(shapeRows(definition));
    scene.polygons.require(polygonRows(definition));
    const shape = attachShape(scene, row, definition);
    updateMass(scene, row);
    wakeAffected(scene, row);
    return scene.words[shape] as ShapeId;
  }

  /** Destroys a shape, or the whole chain that it is an edge of. False if it was already gone. */
  destroy(shape: ShapeId): boolean {
    if (!this.exists(shape)) return false;
    const scene = this.#scene, { words, shapes } = scene, body = scene.bodyOf(shapes.find(shape));
    wakeAffected(scene, body);
    const link = this.#linkToFirstEdge(shape);
    for (let more = true; more;) {
      more = (words[shapes.at(words[link]) + SHAPE.FLAGS] & SHAPE_IS.CONTINUED) !== 0;
      detachShape(scene, link);
    }
    updateMass(scene, body);
    return true;
  }

  /** Whether neither the shape nor its body has been destroyed. It never throws. */
  exists(shape: ShapeId): boolean {
    return this.#scene.shapes.has(shape);
  }

  /** The body that it is on, and is destroyed with. */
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
    wakeAffected(scene, scene.bodyOf(shapes.find(shape)));
    for (
      let row = shapes.at(words[this.#linkToFirstEdge(shape)]);;
      row = shapes.at(words[row + SHAPE.NEXT])
    ) {
      shapes.touch(row);
      writeFilter(words, row, filter);
      if ((words[row + SHAPE.FLAGS] & SHAPE_IS.CONTINUED) === 0) return;
    }
  }

  /** Its geometry, in a new object, for a drawing. */
  describe(shape: ShapeId): ShapeDescription {
    const { words, shapes } = this.#scene, row = shapes.find(shape);
    const flags = words[row + SHAPE.FLAGS];
    const hull = new Float64Array(HULL.STRIDE), points: Vector[] = [];
    loadLocalHull(hull, 0, words, row);
    for (let at: number = HULL.VERTICES; at < hull[HULL.END]; at += VERTEX.STRIDE) {
      points.push({ x: (hull[at + VERTEX.X] | 0) as Fixed, y: (hull[at + VERTEX.Y] | 0) as Fixed });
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
  #linkToFirstEdge(shape: ShapeId): number {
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
