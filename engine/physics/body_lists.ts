/**
 * A body's shapes and its contacts, as a game lists them. Each function takes a body's address.
 *
 * @module
 */
import type { Fixed } from "../math/fixed.ts";
import { shouldCollide } from "./collision/filter.ts";
import { hullAt } from "./collision/hull.ts";
import { findOnOutline, type ShapeFilter, SurfacePoint } from "./collision/outline.ts";
import type { ShapeId } from "./definitions.ts";
import { blankPoint, type Hit, report } from "./hit.ts";
import { LINEAR_SLOP } from "./storage/limits.ts";
import { toWord } from "./storage/numbers.ts";
import { unpack } from "./storage/packed_float.ts";
import type { Scene } from "./storage/scene.ts";
import { firstShape, kindOf, nextEdge, nextShape } from "./storage/shape_rows.ts";
import {
  BODY,
  BODY_IS,
  CONTACT,
  CONTACT_IS,
  NONE,
  SHAPE,
  SHAPE_IS,
  SHAPE_KIND,
  STORED_IMPULSE_UNIT,
} from "./storage/tables.ts";
import type { Units } from "./units.ts";

/**
 * Something that a body touches. The shape, the body and the user word are the other's, and the
 * normal points out of it: up, for the ground that the body stands on.
 */
export interface Contact<N extends number = Fixed> extends Omit<Hit<N>, "fraction"> {
  /** Which of the body's own shapes touches it. */
  ownShape: ShapeId;
  /** Whether one of the two is a sensor, in which case they overlap and do not push. */
  sensor: boolean;
  /** How hard they pressed along the normal, in newtons, up to 32,767. */
  force: N;
}

/** Sees what one shape can meet. */
const partners = new class implements ShapeFilter {
  shape = NONE;

  accepts(scene: Scene, shape: number): boolean {
    return shouldCollide(scene.words, shape, this.shape);
  }
}();
const touch = new SurfacePoint();

/** Makes `out` the handles of a body's shapes, oldest first, with a chain's edges in order. */
export function listShapes(scene: Scene, body: number, out: ShapeId[]): ShapeId[] {
  let count = 0;
  for (let shape = firstShape(scene, body); shape !== NONE; shape = nextShape(scene, shape)) {
    out[count++] = 0 as ShapeId;
  }
  out.length = count;
  // The body's list has the newest shape first, but each chain from its first edge to its last.
  for (let first = firstShape(scene, body); first !== NONE;) {
    let last = first;
    for (let edge = first; edge !== NONE; edge = nextEdge(scene, edge), count--) last = edge;
    for (let edge = first, at = count; edge !== NONE; edge = nextEdge(scene, edge)) {
      out[at++] = scene.words[edge] as ShapeId;
    }
    first = nextShape(scene, last);
  }
  return out;
}

/** Makes `out` a body's contacts that touch. */
export function listContacts<N extends number>(
  scene: Scene,
  units: Units<N>,
  body: number,
  out: Contact<N>[],
): Contact<N>[] {
  const { words, shapes, layout: { contacts } } = scene, index = scene.bodies.indexAt(body);
  const owners = scene.layout.shapes.base + SHAPE.BODY, mask = shapes.indexMask;
  if (!units.reuses) out.length = 0;
  let count = 0;
  for (let at = contacts.base, end = scene.block.end(contacts); at < end; at += CONTACT.STRIDE) {
    const a = words[at + CONTACT.SHAPE_A], b = words[at + CONTACT.SHAPE_B];
    const isA = words[owners + (a & mask) * SHAPE.STRIDE] === index;
    if (!isA && words[owners + (b & mask) * SHAPE.STRIDE] !== index) continue;
    if ((words[at + CONTACT.FLAGS] & CONTACT_IS.TOUCHING) === 0) continue;
    if (!isPresent(scene, a) || !isPresent(scene, b)) continue;
    const contact = out[count++] ??= blankContact(units);
    contact.force = units.show(contactForce(scene, at));
    describeContact(contact, scene, units, shapes.find(isA ? a : b), shapes.find(isA ? b : a));
  }
  out.length = count;
  return out;
}

function blankContact<N extends number>(units: Units<N>): Contact<N> {
  const { shape, body, user, point, normal } = blankPoint(units);
  return { shape, body, user, point, normal, ownShape: shape, sensor: false, force: 0 as N };
}

/** The force along the normal of the contact at an address, in the last step, in Q16 newtons. */
function contactForce(scene: Scene, contact: number): number {
  const { words, shapes } = scene;
  const a = scene.bodyOf(shapes.find(words[contact + CONTACT.SHAPE_A]));
  const b = scene.bodyOf(shapes.find(words[contact + CONTACT.SHAPE_B]));
  const inverseMass = unpack(words[a + BODY.INVERSE_MASS]) + unpack(words[b + BODY.INVERSE_MASS]);
  const stored = words[contact + CONTACT.NORMAL_IMPULSE_1] +
    words[contact + CONTACT.NORMAL_IMPULSE_2];
  return inverseMass === 0 ? 0 : toWord(stored * STORED_IMPULSE_UNIT / inverseMass);
}

/** A contact outlasts its shape until the next step. */
function isPresent(scene: Scene, handle: number): boolean {
  if (!scene.shapes.has(handle)) return false;
  const words = scene.words, shape = scene.shapes.find(handle);
  return (words[shape + SHAPE.FLAGS] & SHAPE_IS.DISABLED) === 0 &&
    (words[scene.bodyOf(shape) + BODY.FLAGS] & BODY_IS.DISABLED) === 0;
}

/** The block keeps no geometry for a contact, so it is worked out from where the shapes now are. */
function describeContact<N extends number>(
  out: Contact<N>,
  scene: Scene,
  units: Units<N>,
  own: number,
  other: number,
): void {
  const { words, shapes } = scene;
  const isGround = mobility(scene, own) < mobility(scene, other);
  const ground = isGround ? own : other, visitor = partners.shape = isGround ? other : own;
  scene.broadPhase.refresh();
  const hull = hullAt(shapes.indexAt(visitor));
  // With less tolerance, the point of a crate at rest would jump from corner to corner.
  findOnOutline(touch, scene, shapes.indexAt(ground), hull, partners, LINEAR_SLOP);
  if (isGround) {
    touch.index = shapes.indexAt(other);
    touch.x += touch.normalX * touch.distance;
    touch.y += touch.normalY * touch.distance;
    touch.normalX = 0 - touch.normalX;
    touch.normalY = 0 - touch.normalY;
  }
  report(out, scene, units, touch);
  out.ownShape = words[own] as ShapeId;
  out.sensor = ((words[own + SHAPE.FLAGS] | words[other + SHAPE.FLAGS]) & SHAPE_IS.SENSOR) !== 0;
}

/** Of two shapes, the one for which this is less may have seams to hide from the other. */
function mobility(scene: Scene, shape: number): number {
  if (kindOf(scene.words, shape) === SHAPE_KIND.CHAIN) return -1;
  return scene.words[scene.bodyOf(shape) + BODY.FLAGS] & BODY_IS.MOVABLE;
}
