import type { Fixed } from "../../math/fixed.ts";
import { atan2 } from "../../math/trig.ts";
import { HULL, loadLocalHull, VERTEX } from "../collision/hull.ts";
import { Q30, round, toWord, UNIT } from "../storage/numbers.ts";
import { pack } from "../storage/packed_float.ts";
import type { Scene } from "../storage/scene.ts";
import { firstShape, kindOf, nextShape } from "../storage/shape_rows.ts";
import { BODY, BODY_IS, NONE, SHAPE, SHAPE_IS, SHAPE_KIND } from "../storage/tables.ts";

const { X, Y, NORMAL_X, NORMAL_Y } = VERTEX;

const hull = new Float64Array(HULL.STRIDE);
/** Sums over a body, about its origin: of mass, mass × x, mass × y and mass × distance². */
const sums = new Float64Array(4);
const MASS = 0, MOMENT_X = 1, MOMENT_Y = 2, INERTIA = 3;

/** Sets a dynamic body's mass, centre and inertia from its shapes. With none, it weighs 1 kg. */
export function updateMass(scene: Scene, body: number): void {
  const { words } = scene, flags = words[body + BODY.FLAGS];
  if ((flags & BODY_IS.DYNAMIC) === 0) return;
  scene.bodies.touch(body);
  sums.fill(0);
  let solids = 0, circles = 0, massiveShapes = 0;
  for (let shape = firstShape(scene, body); shape !== NONE; shape = nextShape(scene, shape)) {
    const density = words[shape + SHAPE.DENSITY];
    if (words[shape + SHAPE.FLAGS] & SHAPE_IS.DISABLED) continue;
    if (density > 0) {
      addShape(words, shape, density);
      massiveShapes++;
    }
    if ((words[shape + SHAPE.FLAGS] & SHAPE_IS.SENSOR) !== 0) continue;
    solids++;
    if (kindOf(words, shape) === SHAPE_KIND.CIRCLE && density > 0) circles++;
  }
  const mass = sums[MASS];
  const x = mass > 0 ? sums[MOMENT_X] / mass : 0, y = mass > 0 ? sums[MOMENT_Y] / mass : 0;
  const inertia = sums[INERTIA] - mass * (x * x + y * y);
  const rotates = mass > 0 && (flags & BODY_IS.FIXED_ROTATION) === 0;
  // Density and the two lengths of an area each bring a factor of UNIT, and so does a distance.
  sums[MASS] = mass > 0 ? UNIT * UNIT * UNIT / mass : 1;
  sums[INERTIA] = rotates ? UNIT * UNIT * UNIT * UNIT * UNIT / inertia : 0;
  words[body + BODY.INVERSE_MASS] = pack(sums, MASS);
  words[body + BODY.INVERSE_INERTIA] = rotates ? pack(sums, INERTIA) : 0;
  words[body + BODY.CENTER_X] = round(x);
  words[body + BODY.CENTER_Y] = round(y);
  const isCircle = solids === 1 && circles === 1 && massiveShapes === 1;
  words[body + BODY.FLAGS] = isCircle
    ? flags | BODY_IS.CENTERED_CIRCLE
    : flags & ~BODY_IS.CENTERED_CIRCLE;
}

/** A hull is a fan of triangles, with a strip along each face and a sector at each vertex. */
function addShape(words: Int32Array, shape: number, density: number): void {
  loadLocalHull(hull, 0, words, shape);
  const end = hull[HULL.END] | 0;
  if (end === HULL.VERTICES + VERTEX.STRIDE) return addCircle(density);
  for (let at = HULL.VERTICES; at < end; at += VERTEX.STRIDE) {
    const next = at + VERTEX.STRIDE < end ? at + VERTEX.STRIDE : HULL.VERTICES;
    addTriangle(at, next, density);
    if (hull[HULL.RADIUS] === 0) continue;
    addStrip(at, next, density);
    addSector(at, next, density);
  }
}

function addCircle(density: number): void {
  const x = hull[HULL.CENTROID_X], y = hull[HULL.CENTROID_Y], radius = hull[HULL.RADIUS];
  const mass = density * Math.PI * radius * radius;
  sums[MASS] += mass;
  sums[MOMENT_X] += mass * x;
  sums[MOMENT_Y] += mass * y;
  sums[INERTIA] += mass * (radius * radius / 2 + x * x + y * y);
}

/** The signed triangle from the origin to a face from a to b: I = m (a² + a·b + b²) / 6. */
function addTriangle(a: number, b: number, density: number): void {
  const ax = hull[a + X], ay = hull[a + Y], bx = hull[b + X], by = hull[b + Y];
  const mass = density * (ax * by - ay * bx) / 2;
  sums[MASS] += mass;
  sums[MOMENT_X] += mass * (ax + bx) / 3;
  sums[MOMENT_Y] += mass * (ay + by) / 3;
  sums[INERTIA] += mass * (ax * ax + ay * ay + ax * bx + ay * by + bx * bx + by * by) / 6;
}

/** The rectangle outside a face: I = m (length² + radius²) / 12 about its own centre. */
function addStrip(a: number, b: number, density: number): void {
  const radius = hull[HULL.RADIUS], dx = hull[b + X] - hull[a + X], dy = hull[b + Y] - hull[a + Y];
  const x = hull[a + X] + (dx + hull[a + NORMAL_X] * radius) / 2;
  const y = hull[a + Y] + (dy + hull[a + NORMAL_Y] * radius) / 2;
  const mass = density * radius * Math.sqrt(dx * dx + dy * dy);
  sums[MASS] += mass;
  sums[MOMENT_X] += mass * x;
  sums[MOMENT_Y] += mass * y;
  sums[INERTIA] += mass * ((dx * dx + dy * dy + radius * radius) / 12 + x * x + y * y);
}

/** The sector at vertex b. Its moment about b is r³/3 times the change of normal, turned right. */
function addSector(a: number, b: number, density: number): void {
  const radius = hull[HULL.RADIUS], x = hull[b + X], y = hull[b + Y];
  const ax = hull[a + NORMAL_X], ay = hull[a + NORMAL_Y];
  const bx = hull[b + NORMAL_X], by = hull[b + NORMAL_Y];
  const sine = toWord(Math.abs(ax * by - ay * bx) * (Q30 / 2)) as Fixed;
  const angle = atan2(sine, toWord((ax * bx + ay * by) * (Q30 / 2)) as Fixed) / UNIT;
  const mass = density * angle * radius * radius / 2;
  const momentScale = density * radius * radius * radius / 3;
  const momentX = momentScale * (by - ay), momentY = momentScale * (ax - bx);
  sums[MASS] += mass;
  sums[MOMENT_X] += mass * x + momentX;
  sums[MOMENT_Y] += mass * y + momentY;
  sums[INERTIA] += mass * (radius * radius / 2 + x * x + y * y) + 2 * (x * momentX + y * momentY);
}
