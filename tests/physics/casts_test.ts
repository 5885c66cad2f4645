// Casts and searches against brute force, among shapes at random and shapes on a grid.
import { assert, assertEquals } from "@std/assert";
import { fixed, fx, Random, vector } from "../../mod.ts";
import { dot, gapAlong, moved, pointAt, signedDistance, timeToReach } from "./brute_force.ts";
import { box, chain, inFixed, Lab, near, segment, SOLIDS, turn } from "./lab.ts";
import { outlineOf, placed } from "./outlines.ts";
import { draw, EITHER, seeds, sweep } from "./sweep.ts";

const float = fx.toFloat;
/** The least length that the engine tells apart. */
const UNIT = 1 / 65536;
/** A ray that goes from tile to tile within this of their surface is taken to be at the surface. */
const SKIM = 0.002;
const KINDS = [...Object.values(SOLIDS), (size) => segment([-size / 2, 0], [size / 2, 0])];
const WORLDS = {
  seed: seeds,
  layout: ["scattered", "scattered", "tiles", "room"],
  aligned: EITHER,
  size: [0.125, 1, 1, 32],
  origin: [[0, 0], [-1700, 1500]],
};

/** Shapes, and casts to try on them. If `aligned`, corners meet corners and faces lie in line. */
function scatter({ seed, layout, aligned, size, origin }) {
  const random = new Random(seed), lab = new Lab({ origin });
  const length = (reach) =>
    size * (aligned ? random.int(-2 * reach, 2 * reach) / 2 : random.int(-512, 512) * reach / 512);
  const anyShape = () => ({
    shape: (aligned && random.int(0, 1) ? SOLIDS.box : draw(random, KINDS))(size),
    angle: aligned ? 0 : random.int(-200, 200) / 64,
  });
  const outline = ({ shape, angle }, position) => {
    const body = lab.fix(shape), local = outlineOf(lab, body);
    lab.bodies.destroy(body);
    return placed(local, position, angle);
  };
  const place = (kind, position, type) => {
    const body = lab.add(kind.shape, position, { type, angle: kind.angle });
    return { shape: lab.bodies.shape(body), ...outline(kind, position) };
  };
  const things = {
    scattered: () =>
      Array.from({ length: 10 }, (_, i) => {
        const kind = anyShape(), isLoose = i % 2 === 0 && kind.shape.type !== "segment";
        const position = aligned
          ? [(i % 4 - 2) * 3 * size, ((i >> 2) - 1) * 3 * size]
          : [length(5), length(5)];
        return place(kind, position, isLoose ? "dynamic" : "static");
      }),
    tiles: () =>
      Array.from({ length: 25 }, (_, i) => [(i % 5 - 2) * 2 * size, ((i / 5 | 0) - 2) * 2 * size])
        .filter(() => random.int(0, 1))
        .map((position) => place({ shape: box(2 * size), angle: 0 }, position, "static")),
    // Its corners are convex, concave and nearly straight, and all lie beyond where a cast starts.
    room() {
      const points = Array.from(
        { length: 16 },
        (_, i) =>
          turn([size * draw(random, [10, 10, 11, 14]), 0], i * Math.PI / 8)
            .map((value) => Math.round(value / size * 2) * size / 2),
      );
      return lab.bodies.shapes(lab.fix(chain(points, { loop: true })))
        .map((shape, i) => ({ shape, corners: [points[i], points[(i + 1) % 16]], radius: 0 }));
    },
  }[layout]();
  const anyWay = () => {
    const x = length(10) || size, y = length(10);
    return aligned ? draw(random, [[x, 0], [0, x], [x, x], [x, -x], [x, y]]) : [x, y];
  };
  const read = ({ shape, point, normal, fraction }) => ({
    thing: things.find((thing) => thing.shape === shape),
    point: pointAt([float(point.x) - origin[0], float(point.y) - origin[1]]),
    normal: [float(normal.x), float(normal.y)],
    time: float(fraction),
  });
  return { lab, things, anyShape, outline, anyWay, read, anyPoint: () => [length(5), length(5)] };
}

/** The point is on the shape, and the normal is of length 1 and leads out of it there. */
function assertOnSurface({ thing, point, normal }, size, depth = 0) {
  near(signedDistance(thing, point), 0, 3 * UNIT, "the point's height");
  near(Math.hypot(...normal), 1, 2 * UNIT, "the normal's length");
  near(
    gapAlong(thing, point, normal),
    0,
    (8 + 3 * size) * UNIT + depth,
    "the height along the normal",
  );
}

/** Brute force is asked twice, and between its answers lies what only grazes. */
function assertFirst(hit, things, cast, way, depth = 2 * UNIT) {
  const first = (gap) => Math.min(...things.map((thing) => timeToReach(thing, cast, way, gap)));
  const time = hit?.time ?? Infinity;
  assert(time <= first(-depth), `it went on to ${time}, through a shape`);
  assert(time >= first(12 * UNIT) - UNIT, `it stopped at ${time}, short of everything`);
  if (hit) assert(dot(hit.normal, way) <= 0, "the normal faces the cast");
}

sweep("a ray gives the first point and normal that brute force does", {
  cases: 30,
  over: WORLDS,
}, (values) => {
  const { lab, things, anyWay, anyPoint, read } = scatter(values);
  for (let i = 0; i < 10; i++) {
    const from = anyPoint(), way = anyWay(), start = pointAt(from);
    const ahead = things.filter((thing) => signedDistance(thing, start) > 0);
    if (things.some((thing) => Math.abs(signedDistance(thing, start)) < 12 * UNIT)) continue;
    const found = lab.physics.castRay(lab.at(from), vector(...way)), hit = found && read(found);
    const skim = values.layout === "tiles" && ahead.length < things.length ? SKIM : 2 * UNIT;
    assertFirst(hit, ahead, start, way, skim);
    if (!hit) continue;
    assertOnSurface(hit, values.size, skim);
    const apart = signedDistance(hit.point, moved(start, way, hit.time));
    near(apart, 0, (Math.hypot(...way) + 3) * UNIT, "the point's distance from the fraction");
  }
});

sweep("all hits along a ray are every shape that it enters, nearest first", {
  cases: 30,
  over: { ...WORLDS, layout: ["scattered", "tiles"] },
}, (values) => {
  const { lab, things, anyWay, anyPoint, read } = scatter(values), out = [];
  const skim = values.layout === "tiles" ? SKIM : 2 * UNIT;
  for (let i = 0; i < 10; i++) {
    const from = anyPoint(), way = anyWay(), start = pointAt(from);
    const ray = [lab.at(from), vector(...way)];
    const hits = out.slice(0, lab.physics.castRayAll(...ray, out));
    assertEquals(hits[0], lab.physics.castRay(...ray));
    assertEquals(new Set(hits.map(({ shape }) => shape)).size, hits.length);
    hits.forEach(({ fraction }, i) => assert(i === 0 || fraction >= hits[i - 1].fraction - 1));
    for (const thing of things) {
      const hit = hits.map(read).find((hit) => hit.thing === thing);
      const height = signedDistance(thing, start);
      if (height < -2 * UNIT) assertEquals(hit, undefined);
      if (height > 12 * UNIT) assertFirst(hit, [thing], start, way, skim);
      if (hit) assertOnSurface(hit, values.size, skim);
    }
  }
});

sweep("a cast shape gives the first point and normal that brute force does", {
  cases: 40,
  over: WORLDS,
}, (values) => {
  const { lab, things, anyShape, outline, anyWay, anyPoint, read } = scatter(values);
  for (let i = 0; i < 6; i++) {
    const from = anyPoint(), way = anyWay(), kind = anyShape(), cast = outline(kind, from);
    if (things.some((thing) => signedDistance(thing, cast) < 12 * UNIT)) continue;
    const query = { ...inFixed(kind), position: lab.at(from) };
    const found = lab.physics.castShape(query, vector(...way)), hit = found && read(found);
    assertFirst(hit, things, cast, way);
    if (!hit) continue;
    const stopped = moved(cast, way, hit.time), short = (Math.hypot(...way) + 24) * UNIT;
    assert(signedDistance(hit.thing, stopped) >= 0, "it stops outside");
    assertOnSurface(hit, values.size);
    // Within 2 mm of a round end, a collision takes the flat side to go on.
    near(signedDistance(stopped, hit.point), 0, short + 0.001, "the point's way to the cast");
    const gap = gapAlong(hit.thing, stopped, hit.normal);
    near(gap, 0, short + 4 * values.size * UNIT, "the gap along the normal");
  }
});

sweep("the nearest shape and the overlaps are those that brute force finds", {
  cases: 30,
  over: WORLDS,
}, (values) => {
  const { lab, things, anyShape, outline, anyPoint, read } = scatter(values), out = [];
  for (let i = 0; i < 10; i++) {
    const at = anyPoint(), reach = values.size * [0, 0.3, 1, 100][i % 4], start = pointAt(at);
    const least = Math.min(...things.map((thing) => signedDistance(thing, start)));
    const found = lab.physics.nearest(lab.at(at), fixed(reach));
    if (Math.abs(least - reach) > 2 * UNIT) assertEquals(found !== undefined, least < reach);
    if (found) {
      const hit = read({ ...found, fraction: 0 });
      near(float(found.distance), least, 2 * UNIT, "the distance");
      near(signedDistance(hit.point, start), Math.abs(least), 3 * UNIT, "the way to the point");
      assertOnSurface(hit, values.size);
    }

    const kind = anyShape(), shape = outline(kind, at);
    const count = lab.physics.overlap({ ...inFixed(kind), position: lab.at(at) }, out);
    for (const thing of things) {
      const distance = signedDistance(thing, shape);
      if (distance > 0 && distance < 12 * UNIT) continue;
      assertEquals(out.slice(0, count).includes(thing.shape), distance <= 0, `${distance} m apart`);
    }
  }
});

Deno.test("a box cast corner to corner gives the corner, whatever another world has cast", () => {
  const other = new Lab();
  other.fix(box(1), [70, 0]);
  for (const [x, y] of [[1, 1], [-1, 1], [-1, -1], [1, -1]]) {
    const lab = new Lab(), query = inFixed({ shape: box(1), position: [0, 0] });
    lab.fix(box(1), [3 * x, 3 * y]);
    const hit = lab.physics.castShape(query, vector(4 * x, 4 * y)), copy = structuredClone(hit);
    assertEquals(hit.point, vector(2.5 * x, 2.5 * y));
    near(float(hit.fraction), 0.5, 2 * UNIT);
    assert(other.physics.castRay(vector(), vector(99, 0)));
    assertEquals(hit, copy);
    assertEquals(lab.physics.castShape(query, vector(4 * x, 4 * y)), copy);
  }
});
