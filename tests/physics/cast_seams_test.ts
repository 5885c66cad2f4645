// To a query, a row of tiles is one long shape.
import { assert, assertEquals } from "@std/assert";
import { fixed, fx, vector } from "../../mod.ts";
import { box, chain, circle, inFixed, Lab, near, polygon, SOLIDS, turn } from "./lab.ts";
import { outlineOf } from "./outlines.ts";
import { between, directions, EITHER, scaled, sweep } from "./sweep.ts";

const float = fx.toFloat;
const TILES = Array.from({ length: 40 }, (_, i) => i - 20);
/** Ways to lay a floor whose top is at y = 0, with a seam at each multiple of `size`. */
const FLOORS = {
  bodies(lab, size, angle) {
    for (const i of TILES) {
      lab.fix(box(size), turn([(i + 0.5) * size, -size / 2], angle), { angle });
    }
  },
  shapes(lab, size, angle) {
    const tile = (i, row) => box(size, size, { center: [(i + 0.5) * size, -(row + 0.5) * size] });
    lab.fix(TILES.flatMap((i) => [tile(i, 1), tile(i, 0)]), [0, 0], { angle });
  },
  polygons(lab, size, angle) {
    const corners = (i) => [[i, -1], [i + 1, -1], [i + 1, 0], [i, 0]];
    const tiles = TILES.map((i) => polygon(corners(i).map(([x, y]) => [x * size, y * size])));
    lab.fix(tiles.reverse(), [0, 0], { angle, type: "kinematic" });
  },
  chain: (lab, size, angle) => lab.fix(chain(TILES.map((i) => [i * size, 0])), [0, 0], { angle }),
};
const LEVELS = { floor: Object.keys(FLOORS), size: [0.2, 0.4, 1, 1, 3], angle: directions };

function level({ floor, size, angle }) {
  const lab = new Lab({ bodies: 128 });
  FLOORS[floor](lab, size, angle);
  const at = (x, y) => vector(...turn([x, y], angle));
  const local = ({ x, y }) => turn([float(x), float(y)], -angle);
  const assertOnTop = (hit) => {
    assert(hit, "nothing was met");
    near(local(hit.normal)[0], 0, 0.001, "the normal's lean");
    near(local(hit.normal)[1], 1, 0.001, "the normal's rise");
    near(local(hit.point)[1], 0, 0.0003 * size + 0.0001, "the point's height");
  };
  return { lab, at, local, assertOnTop };
}

sweep("a ray that goes exactly into a seam gets the surface's normal, and bounces off it", {
  cases: 60,
  over: { ...LEVELS, lean: [0, 1, -1, 2, -0.25, 7, -7] },
  always: [{ floor: "bodies", size: 0.4, angle: -2.208, lean: 0 }],
}, (values) => {
  const { lab, at, local, assertOnTop } = level(values), { size, lean } = values;
  for (let seam = -3; seam <= 3; seam++) {
    const hit = lab.physics.castRay(at((seam - lean) * size, size), at(2 * lean * size, -2 * size));
    assertOnTop(hit);
    near(local(hit.point)[0], seam * size, 0.002 * size + 0.001, "the point");
    const point = { ...hit.point };
    assertOnTop(lab.physics.nearest(point, fixed(1)));
    assertEquals(lab.physics.castRay(point, at(lean * size, size)), undefined);
  }
});

sweep("a ray that skims a row of tiles meets no seam", {
  cases: 30,
  over: { ...LEVELS, angle: [0], depth: [0, 0, 0.00002, 0.001], way: [1, -1] },
}, (values) => {
  const { lab, at } = level(values), { size, depth, way } = values;
  assertEquals(lab.physics.castRay(at(size / 2, -depth), at(10 * size * way, 0)), undefined);
});

/** A shape to cast, and how far below its origin it reaches. */
function castable(lab, kind, size, angle) {
  const shape = SOLIDS[kind](size), body = lab.fix(shape);
  const { corners, radius } = outlineOf(lab, body);
  lab.bodies.destroy(body);
  return { query: inFixed({ shape, angle }), foot: radius - Math.min(...corners.map((p) => p[1])) };
}

sweep("a shape that is cast along a row of tiles meets no seam, and stops at a wall on it", {
  cases: 120,
  over: {
    ...LEVELS,
    kind: Object.keys(SOLIDS),
    width: scaled(0.2, 2),
    depth: [0, 0, 0.00003, -0.00003, 0.001, 0.01],
    way: [1, -1],
    from: between(-1, 1),
    hasWall: EITHER,
  },
}, (values) => {
  const { lab, at, local } = level(values), { size, angle, depth, way, hasWall } = values;
  const { query, foot } = castable(lab, values.kind, values.width * size + 0.1, angle);
  const wall = hasWall &&
    lab.fix(box(size, 20 * size), turn([9.5 * size * way, 10 * size], angle), { angle });
  // A slanting floor is level only to within rounding, so there the cast rises by as much.
  const rise = angle === 0 ? 0 : 0.0003 * size + 0.00003;
  const position = at(values.from * size, foot - depth);
  const hit = lab.physics.castShape({ ...query, position }, at(12 * size * way, rise));
  assertEquals(hit?.body, wall || undefined);
  if (hit) near(local(hit.normal)[0], -way, 0.001, "the wall's normal");
});

sweep("a shape that is cast at a row of tiles lands on it as on one long shape", {
  cases: 120,
  over: {
    ...LEVELS,
    kind: Object.keys(SOLIDS),
    width: [1, 1, 0.5, 2],
    lean: [0, 1, -1, 10, -10],
    lands: [0, 0.5, -0.5, 1, 0.001, -0.004, 0.499],
  },
}, (values) => {
  const { lab, at, assertOnTop } = level(values), { size, angle, lean, lands } = values;
  const { query, foot } = castable(lab, values.kind, values.width * size, angle);
  const position = at((lands - lean) * size, foot + size);
  const hit = lab.physics.castShape({ ...query, position }, at(2 * lean * size, -2 * size));
  assertOnTop(hit);
  near(float(hit.fraction), 0.5, 0.001, "the fraction");
});

Deno.test("a disc that rests a hair from a seam can be cast across it", () => {
  for (const floor of Object.keys(FLOORS)) {
    const { lab } = level({ floor, size: 0.2, angle: 0 });
    for (let units = 0; units < 100; units++) {
      const query = inFixed({ shape: circle(2), position: [-units / 65536, 2] });
      assertEquals(lab.physics.castShape(query, vector(1, 0)), undefined, `${floor}, ${units}`);
    }
  }
});

Deno.test("a tile that a query does not see hides no seam from it", () => {
  const lab = new Lab(), { physics } = lab;
  const tiles = [0, 1, 2].map((x) => lab.fix(box(1, 1, { category: 1 << x }), [x, -0.5]));
  const sunk = inFixed({ shape: box(0.2), position: [0, 0.099] }), way = vector(5, 0);
  assertEquals(physics.castShape(sunk, way), undefined);
  assertEquals(physics.castShape({ ...sunk, mask: 5 }, way).body, tiles[2]);
  assertEquals(physics.castRay(vector(), way, { ignore: tiles[1] }).body, tiles[2]);
  lab.bodies.setEnabled(tiles[1], false);
  assertEquals(physics.castShape(sunk, way).normal, vector(-1, 0));
});
