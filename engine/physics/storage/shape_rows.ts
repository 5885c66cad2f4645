/**
 * Checks a shape's definition, and puts its rows into the block and takes them out again.
 *
 * @module
 */
import { fixed } from "../../math/fixed.ts";
import type { Filter, ShapeDefinition, ShapeOptions } from "../definitions.ts";
import { countEdges, draft, draftConvex, draftEdge } from "./geometry.ts";
import { MAX_EXTENT, MAX_POSITION } from "./limits.ts";
import { UNIT } from "./numbers.ts";
import type { Scene } from "./scene.ts";
import {
  BODY,
  BODY_IS,
  MATERIAL_ONE,
  NONE,
  POLYGON,
  SHAPE,
  SHAPE_IS,
  SHAPE_KIND,
} from "./tables.ts";
import { checkFixed, checkInteger, checkUser } from "./validation.ts";

/** Category 1, and a mask of everything. */
const DEFAULT_FILTER = 0xffff << 16 | 1;
const DEFAULT_FRICTION = fixed(0.6);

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
  if (shape.type === "chain") {
    for (let edge = countEdges(shape) - 1; edge >= 0; edge--) draftEdge(shape, edge, MAX_POSITION);
  } else draftConvex(shape, dynamic ? MAX_EXTENT : MAX_POSITION);
  checkFixed("A shape's density", shape.density ?? 0, 0);
  checkFixed("A shape's friction", shape.friction ?? 0, 0, 15 * UNIT);
  checkFixed("A shape's restitution", shape.restitution ?? 0, 0, UNIT);
  checkFilter(shape);
  checkUser(shape.user);
}

/** Throws unless each part fits 16 bits. A mask may be negative, as `~bits` is. */
export function checkFilter(filter: Filter): void {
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
  if ((draft[SHAPE.FLAGS] & SHAPE_IS.KIND) === SHAPE_KIND.POLYGON) {
    const polygon = words[row + SHAPE.POLYGON_ROW] = scene.polygons.add();
    for (let i = POLYGON.VERTICES; i < POLYGON.STRIDE; i++) {
      words[polygon + i] = draft[SHAPE.STRIDE + i];
    }
  }
  if (options.sensor) words[row + SHAPE.FLAGS] |= SHAPE_IS.SENSOR | SHAPE_IS.REPORTING;
  if (options.events) words[row + SHAPE.FLAGS] |= SHAPE_IS.REPORTING;
  if (options.oneWay) words[row + SHAPE.FLAGS] |= SHAPE_IS.ONE_WAY;
  words[row + SHAPE.FILTER] = DEFAULT_FILTER;
  writeFilter(words, row, options);
  words[row + SHAPE.MATERIAL] = toMaterial(options.restitution ?? 0) << 16 |
    toMaterial(options.friction ?? DEFAULT_FRICTION);
  words[row + SHAPE.USER] = options.user ?? 0;
  words[row + SHAPE.BODY] = scene.bodies.indexAt(body);
  words[row + SHAPE.NEXT] = words[body + BODY.FIRST_SHAPE];
  words[body + BODY.FIRST_SHAPE] = shapes.indexAt(row);
  scene.bodies.touch(body);
  return row;
}

/** Frees the shape whose index is in the word at `link`, and closes the list over it. */
export function detachShape(scene: Scene, link: number): void {
  const words = scene.words, index = words[link], row = scene.shapes.at(index);
  const body = scene.bodyOf(row);
  if (link === body + BODY.FIRST_SHAPE) scene.bodies.touch(body);
  else scene.shapes.touch(link - SHAPE.NEXT);
  words[link] = words[row + SHAPE.NEXT];
  if ((words[row + SHAPE.FLAGS] & SHAPE_IS.KIND) === SHAPE_KIND.POLYGON) {
    scene.polygons.remove(words[row + SHAPE.POLYGON_ROW]);
  }
  scene.shapes.remove(row);
}

function toMaterial(value: number): number {
  return Math.round(value * (MATERIAL_ONE / UNIT));
}

/** Writes the parts that a checked filter gives, and keeps the rest. */
export function writeFilter(words: Int32Array, shape: number, filter: Filter): void {
  const bits = words[shape + SHAPE.FILTER], flags = words[shape + SHAPE.FLAGS];
  words[shape + SHAPE.FILTER] = (filter.mask ?? bits >> 16) << 16 |
    (filter.category ?? bits & 0xffff);
  words[shape + SHAPE.FLAGS] = (filter.group ?? flags >> 16) << 16 | flags & 0xffff;
}
