/**
 * Puts a shape's rows into the block, finds them in their body's list, and takes them out again.
 *
 * @module
 */
import { fixed } from "../../math/fixed.ts";
import type { ShapeDefinition } from "../definitions.ts";
import { draft, draftShape } from "./geometry.ts";
import { UNIT } from "./numbers.ts";
import type { Scene } from "./scene.ts";
import { shapeRows, toMaterial } from "./shape_checks.ts";
import { BODY, NONE, POLYGON, SHAPE, SHAPE_IS, SHAPE_KIND } from "./tables.ts";

const COSINES = SHAPE.ADJACENT_COSINES;
const DEFAULT_FRICTION = fixed(0.6);

/** The `SHAPE_KIND` of the shape at an address. */
export function kindOf(words: Int32Array, shape: number): number {
  return words[shape + SHAPE.FLAGS] & SHAPE_IS.KIND;
}

/** The address of a body's newest shape, or `NONE`. */
export function firstShape(scene: Scene, body: number): number {
  return follow(scene, body + BODY.FIRST_SHAPE);
}

/** The address of the next older shape on the same body, or `NONE`. */
export function nextShape(scene: Scene, shape: number): number {
  return follow(scene, shape + SHAPE.NEXT);
}

/** The address of the first edge of a shape's chain. Any other shape is its own first edge. */
export function firstEdge(scene: Scene, shape: number): number {
  for (let edge = shape;;) {
    const previous = follow(scene, edge + SHAPE.PREVIOUS);
    if (previous === NONE || nextEdge(scene, previous) === NONE) return edge;
    edge = previous;
  }
}

/** The address of the next edge of the same chain, or `NONE`. */
export function nextEdge(scene: Scene, shape: number): number {
  return scene.words[shape + SHAPE.FLAGS] & SHAPE_IS.CONTINUED ? nextShape(scene, shape) : NONE;
}

/** Gives a body a shape that has been checked, and returns the address of its first row. */
export function attachShape(scene: Scene, body: number, shape: ShapeDefinition): number {
  const { words, shapes } = scene, last = shapeRows(shape) - 1;
  const flags = (shape.group ?? 0) << 16 |
    (shape.sensor ? SHAPE_IS.SENSOR | SHAPE_IS.REPORTING : 0) |
    (shape.events ? SHAPE_IS.REPORTING : 0) | (shape.oneWay ? SHAPE_IS.ONE_WAY : 0) |
    (shape.enabled === false ? SHAPE_IS.DISABLED : 0);
  let row = NONE;
  // A new shape goes to the head of the body's list, so a chain's last edge is made first.
  for (let edge = last; edge >= 0; edge--) {
    row = shapes.add();
    words[row + SHAPE.FLAGS] = edge < last ? flags | SHAPE_IS.CONTINUED : flags;
    words[row + SHAPE.FILTER] = (shape.mask ?? 0xffff) << 16 | (shape.category ?? 1);
    words[row + SHAPE.MATERIAL] = toMaterial(shape.restitution ?? 0) << 16 |
      toMaterial(shape.friction ?? DEFAULT_FRICTION);
    words[row + SHAPE.DENSITY] = shape.density ?? (shape.sensor ? 0 : UNIT);
    words[row + SHAPE.SURFACE_SPEED] = shape.surfaceSpeed ?? 0;
    words[row + SHAPE.USER] = shape.user ?? 0;
    draftShape(shape, edge);
    copyDraft(scene, row);
    link(scene, body, row);
  }
  return row;
}

/** Frees the shape at an address, and closes its body's list over it. */
export function detachShape(scene: Scene, shape: number): void {
  const { words, shapes } = scene, body = scene.bodyOf(shape);
  const previous = follow(scene, shape + SHAPE.PREVIOUS), next = nextShape(scene, shape);
  if (previous === NONE) {
    scene.bodies.touch(body);
    words[body + BODY.FIRST_SHAPE] = words[shape + SHAPE.NEXT];
  } else {
    shapes.touch(previous);
    words[previous + SHAPE.NEXT] = words[shape + SHAPE.NEXT];
  }
  if (next !== NONE) {
    shapes.touch(next);
    words[next + SHAPE.PREVIOUS] = words[shape + SHAPE.PREVIOUS];
  }
  if (kindOf(words, shape) === SHAPE_KIND.POLYGON) {
    scene.polygons.remove(words[shape + SHAPE.POLYGON_ROW]);
  }
  shapes.remove(shape);
}

/** Gives the shape at an address the draft's geometry, and takes or frees a polygon's row for it. */
export function copyDraft(scene: Scene, shape: number): void {
  const { words, polygons } = scene, kind = draft[SHAPE.FLAGS];
  const old = kindOf(words, shape) === SHAPE_KIND.POLYGON ? words[shape + SHAPE.POLYGON_ROW] : NONE;
  scene.shapes.touch(shape);
  words[shape + SHAPE.FLAGS] = words[shape + SHAPE.FLAGS] & ~SHAPE_IS.KIND | kind;
  for (let i: number = SHAPE.RADIUS; i <= SHAPE.Y2; i++) words[shape + i] = draft[i];
  if (kind === SHAPE_KIND.CHAIN) words[shape + COSINES] = draft[COSINES];
  if (kind !== SHAPE_KIND.POLYGON) {
    if (old !== NONE) polygons.remove(old);
    return;
  }
  const polygon = words[shape + SHAPE.POLYGON_ROW] = old === NONE ? polygons.add() : old;
  polygons.touch(polygon);
  for (let i: number = POLYGON.VERTICES; i < POLYGON.STRIDE; i++) {
    words[polygon + i] = draft[SHAPE.STRIDE + i];
  }
}

/** Whether the shape at an address has the draft's geometry already. */
export function isLikeDraft(words: Int32Array, shape: number): boolean {
  const kind = draft[SHAPE.FLAGS];
  if (kindOf(words, shape) !== kind) return false;
  if (kind === SHAPE_KIND.CHAIN && words[shape + COSINES] !== draft[COSINES]) return false;
  if (kind !== SHAPE_KIND.POLYGON) return matches(words, shape, 0, SHAPE.RADIUS, SHAPE.Y2 + 1);
  // Unused vertices are zeros, which a last vertex may be too.
  return words[shape + SHAPE.RADIUS] === draft[SHAPE.RADIUS] &&
    words[shape + SHAPE.VERTEX_COUNT] === draft[SHAPE.VERTEX_COUNT] &&
    matches(
      words,
      words[shape + SHAPE.POLYGON_ROW],
      SHAPE.STRIDE,
      POLYGON.VERTICES,
      POLYGON.STRIDE,
    );
}

/** Whether a row has the same words from `start` to `end` as the draft's row at `drafted`. */
function matches(
  words: Int32Array,
  row: number,
  drafted: number,
  start: number,
  end: number,
): boolean {
  for (let i = start; i < end; i++) if (words[row + i] !== draft[drafted + i]) return false;
  return true;
}

function link(scene: Scene, body: number, shape: number): void {
  const { words, shapes, bodies } = scene, head = firstShape(scene, body);
  words[shape + SHAPE.BODY] = bodies.indexAt(body);
  words[shape + SHAPE.PREVIOUS] = NONE;
  words[shape + SHAPE.NEXT] = words[body + BODY.FIRST_SHAPE];
  bodies.touch(body);
  words[body + BODY.FIRST_SHAPE] = shapes.indexAt(shape);
  if (head === NONE) return;
  shapes.touch(head);
  words[head + SHAPE.PREVIOUS] = shapes.indexAt(shape);
}

/** The address of the shape whose index is in the word at `at`, or `NONE`. */
function follow(scene: Scene, at: number): number {
  return scene.words[at] === NONE ? NONE : scene.shapes.at(scene.words[at]);
}
