/**
 * Adds, changes and destroys shapes between steps, and wakes what that could set moving. A change
 * to what a shape already is does nothing, and a change to one edge of a chain is made to them all.
 * Each function takes a shape's address.
 *
 * @module
 */
import { HULL, loadLocalHull, nextVertex, VERTEX } from "../collision/hull.ts";
import type { ShapeDefinition } from "../definitions.ts";
import { wakeAffectedByShape } from "../solver/wake.ts";
import { draftShape } from "../storage/geometry.ts";
import { MAX_EXTENT } from "../storage/limits.ts";
import type { Scene } from "../storage/scene.ts";
import {
  checkGeometry,
  checkShape,
  polygonRows,
  refuseMassless,
  shapeRows,
} from "../storage/shape_checks.ts";
import {
  attachShape,
  copyDraft,
  detachShape,
  firstEdge,
  firstShape,
  isLikeDraft,
  kindOf,
  nextEdge,
  nextShape,
} from "../storage/shape_rows.ts";
import { BODY, BODY_IS, NONE, SHAPE, SHAPE_IS, SHAPE_KIND } from "../storage/tables.ts";
import { decimal } from "../storage/validation.ts";
import { reweigh } from "./body_edits.ts";

const hull = new Float64Array(HULL.STRIDE);

/** Checks a definition, gives its shape to a body, and returns the address of its first row. */
export function addShape(scene: Scene, body: number, definition: ShapeDefinition): number {
  checkShape(definition, scene.words[body + BODY.FLAGS]);
  scene.shapes.require(shapeRows(definition));
  scene.polygons.require(polygonRows(definition));
  const shape = attachShape(scene, body, definition);
  wakeAround(scene, shape);
  massChanged(scene, body);
  return shape;
}

/** Frees a shape. */
export function destroyShape(scene: Scene, shape: number): void {
  const body = scene.bodyOf(shape);
  wakeAround(scene, shape);
  for (let edge = firstEdge(scene, shape), next = 0; edge !== NONE; edge = next) {
    next = nextEdge(scene, edge);
    detachShape(scene, edge);
  }
  massChanged(scene, body);
}

/** Sets one word of a shape's row. */
export function setWord(scene: Scene, shape: number, field: number, value: number): void {
  if (!writeBits(scene, shape, field, -1, value)) return;
  wakeAround(scene, shape);
  if (field === SHAPE.DENSITY) massChanged(scene, scene.bodyOf(shape));
}

/** Sets the lower (`shift` 0) or the upper (16) half of one. */
export function setHalfWord(
  scene: Scene,
  shape: number,
  field: number,
  shift: number,
  value: number,
): void {
  if (writeBits(scene, shape, field, 0xffff << shift, value << shift)) wakeAround(scene, shape);
}

/** Switches a shape on or off. */
export function setEnabled(scene: Scene, shape: number, enabled: boolean): void {
  if (((scene.words[shape + SHAPE.FLAGS] & SHAPE_IS.DISABLED) === 0) === enabled) return;
  if (!enabled) wakeAround(scene, shape);
  writeBits(scene, shape, SHAPE.FLAGS, SHAPE_IS.DISABLED, enabled ? 0 : SHAPE_IS.DISABLED);
  if (enabled) wakeAround(scene, shape);
  massChanged(scene, scene.bodyOf(shape));
}

/** Checks a definition's geometry, and gives it to a shape. If it throws, nothing has changed. */
export function setGeometry(scene: Scene, shape: number, definition: ShapeDefinition): void {
  const words = scene.words, body = scene.bodyOf(shape), first = firstEdge(scene, shape);
  checkGeometry(definition, words[body + BODY.FLAGS]);
  checkSameRows(scene, first, definition);
  if (kindOf(words, shape) !== SHAPE_KIND.POLYGON) scene.polygons.require(polygonRows(definition));
  let changed = false;
  for (let edge = first, i = 0; edge !== NONE; edge = nextEdge(scene, edge), i++) {
    draftShape(definition, i);
    if (isLikeDraft(words, edge)) continue;
    // Where it was, as well as where it will be.
    if (!changed) wakeAround(scene, shape);
    copyDraft(scene, edge);
    changed = true;
  }
  if (!changed) return;
  wakeAround(scene, shape);
  massChanged(scene, body);
}

/** Throws unless a dynamic body could have been made with the shapes of the one at an address. */
export function checkDynamicShapes(scene: Scene, body: number): void {
  for (let shape = firstShape(scene, body); shape !== NONE; shape = nextShape(scene, shape)) {
    const kind = kindOf(scene.words, shape);
    if (kind === SHAPE_KIND.CHAIN) refuseMassless("chain");
    if (kind === SHAPE_KIND.SEGMENT) refuseMassless("segment");
    loadLocalHull(hull, 0, scene.words, shape);
    const extent = hullExtent();
    if (extent <= MAX_EXTENT + 1) continue;
    throw new RangeError(
      `A dynamic body's shapes must lie within ±${decimal(MAX_EXTENT)} m of its origin, ` +
        `but this one has a shape that reaches ${decimal(extent)} m.`,
    );
  }
}

/** The greatest of the numbers that define `hull`: its points, or a box's centre and half sides. */
function hullExtent(): number {
  let corner = hull[HULL.RADIUS], corners = 0;
  let box = Math.max(Math.abs(hull[HULL.CENTROID_X]), Math.abs(hull[HULL.CENTROID_Y]), corner);
  for (let at: number = HULL.VERTICES; at < hull[HULL.END]; at += VERTEX.STRIDE, corners++) {
    const x = hull[at + VERTEX.X], y = hull[at + VERTEX.Y], next = nextVertex(hull, 0, at);
    const dx = hull[next + VERTEX.X] - x, dy = hull[next + VERTEX.Y] - y;
    corner = Math.max(corner, Math.abs(x), Math.abs(y));
    box = Math.max(box, Math.sqrt(dx * dx + dy * dy) / 2);
  }
  return (corners === 4 ? Math.min(corner, box) : corner) | 0;
}

/** Each edge of a chain has a handle, so only a like number of edges can keep them all. */
function checkSameRows(scene: Scene, first: number, definition: ShapeDefinition): void {
  const isChain = kindOf(scene.words, first) === SHAPE_KIND.CHAIN;
  let edges = 0;
  for (let edge = first; edge !== NONE; edge = nextEdge(scene, edge)) edges++;
  if (isChain === (definition.type === "chain") && edges === shapeRows(definition)) return;
  throw new TypeError(
    (isChain
      ? `A chain of ${edges} edges can only become another chain of ${edges}.`
      : "Only a chain can become a chain.") + " Destroy the shape, and add a new one.",
  );
}

/** Writes the bits under `mask`, and returns whether that was a change. */
function writeBits(
  scene: Scene,
  shape: number,
  field: number,
  mask: number,
  bits: number,
): boolean {
  const words = scene.words;
  if ((words[shape + field] & mask) === bits) return false;
  for (let edge = firstEdge(scene, shape); edge !== NONE; edge = nextEdge(scene, edge)) {
    scene.shapes.touch(edge);
    words[edge + field] = words[edge + field] & ~mask | bits;
  }
  return true;
}

function massChanged(scene: Scene, body: number): void {
  if (scene.words[body + BODY.FLAGS] & BODY_IS.DYNAMIC) reweigh(scene, body);
}

/** Wakes whatever a change to a shape could set moving, which is nothing while it is switched off. */
function wakeAround(scene: Scene, shape: number): void {
  const { words } = scene, bodyFlags = words[scene.bodyOf(shape) + BODY.FLAGS];
  if (words[shape + SHAPE.FLAGS] & SHAPE_IS.DISABLED || bodyFlags & BODY_IS.DISABLED) return;
  for (let edge = firstEdge(scene, shape); edge !== NONE; edge = nextEdge(scene, edge)) {
    wakeAffectedByShape(scene, edge);
  }
}
