import { assert, assertEquals, assertThrows } from "@std/assert";
import { fixed, fx, Random, vector } from "../../mod.ts";
import { atEachExtreme, box, capsule, chain, circle, inFixed, Lab, near, segment } from "./lab.ts";

const float = fx.toFloat;

Deno.test("a ray gives the point, the normal and the fraction, for every shape", () => {
  atEachExtreme((size, where) => {
    const r = size / 2, line = [[-r, -size], [-r, size]];
    for (const shape of [circle(r), box(size), capsule(r, size), segment(...line), chain(line)]) {
      const lab = new Lab(where), body = lab.fix(shape, [100, 0], { user: 9 });
      const hit = lab.physics.castRay(lab.at([0, 0]), vector(200, 0));
      assertEquals([hit.body, hit.user, hit.normal], [body, 9, vector(-1, 0)], shape.type);
      near(float(hit.point.x) - where.origin[0], 100 - r, 0.0001);
      near(float(hit.fraction), (100 - r) / 200, 0.0001);
      assertEquals(lab.physics.castRay(lab.at([0, 0]), vector(99.99 - r, 0)), undefined);
    }
  }, { rates: [60] });
});

Deno.test("random rays meet the circle that algebra says is first", () => {
  const random = new Random(3), lab = new Lab(), any = (reach) => random.int(-reach, reach) / 16;
  const discs = Array.from({ length: 60 }, () => {
    const x = any(640), y = any(640), radius = random.int(1, 40) / 16;
    return { x, y, radius, body: lab.fix(circle(radius), [x, y]) };
  });
  let hits = 0;
  for (let i = 0; i < 2000; i++) {
    const x = any(640) + 0.01, y = any(640), dx = any(1000) + 0.01, dy = any(1000);
    const times = discs.map((disc) => {
      const px = x - disc.x, py = y - disc.y, a = dx * dx + dy * dy, b = px * dx + py * dy;
      const time = (-b - Math.sqrt(b * b - a * (px * px + py * py - disc.radius ** 2))) / a;
      return time >= 0 && time <= 1 ? time : Infinity;
    });
    const first = Math.min(...times), hit = lab.physics.castRay(vector(x, y), vector(dx, dy));
    assertEquals(hit?.body, first < Infinity ? discs[times.indexOf(first)].body : undefined);
    if (hit) near(float(hit.fraction), first, 0.0005), hits++;
  }
  assert(hits > 500);
});

Deno.test("a query sees only what its filter allows, and a chain only from its open side", () => {
  const lab = new Lab(), own = lab.fix(box(1), [2, 0]);
  const sensor = lab.fix(box(1, 1, { sensor: true }), [4, 0]);
  lab.fix(chain([[6, 1], [6, -1]]));
  const glass = lab.fix(box(1, 1, { category: 2 }), [8, 0]), wall = lab.fix(box(1), [10, 0]);
  const first = (filter) => lab.physics.castRay(vector(), vector(20, 0), filter).body;
  assertEquals(first(), own);
  assertEquals(first({ ignore: own, sensors: true }), sensor);
  assertEquals(first({ ignore: own }), glass);
  assertEquals(first({ ignore: own, mask: 1 }), wall);
});

Deno.test("a cast shape stops where it would touch, and may leave what it starts in", () => {
  const lab = new Lab();
  lab.floor();
  const cast = (shape, y, way, angle = 0) =>
    lab.physics.castShape(inFixed({ shape, position: [0, y], angle }), vector(0, way));
  near(float(cast(circle(1), 5, -10).fraction), 0.4, 0.0001);
  near(float(cast(box(2), 5, -10, Math.PI / 4).fraction), (5 - Math.SQRT2) / 10, 0.0001);
  near(float(cast(capsule(0.5, 2), 5, -10).fraction), 0.35, 0.0001);
  assertEquals(cast(circle(1), 0.9, -1).fraction, 0);
  assertEquals(cast(circle(1), 0.9, 1), undefined);
});

Deno.test("an overlap lists shapes by their true outline, where they are now", () => {
  const lab = new Lab(), { physics, bodies } = lab, out = [];
  const disc = lab.add(circle(1), [0, 0]), crate = lab.add(box(2), [3, 0]);
  const found = (count) => out.slice(0, count).map((shape) => physics.shapes.body(shape));
  assertEquals(found(physics.overlapPoint(vector(0.7, 0.7), out)), [disc]);
  assertEquals(found(physics.overlapPoint(vector(0.72, 0.72), out)), []);
  const query = inFixed({ shape: box(1.2, 0.1), position: [1.5, 0] });
  assertEquals(found(physics.overlap(query, out)), [disc, crate]);
  assertEquals(found(physics.overlap({ ...query, angle: fixed(1) }, out)), []);
  bodies.setPosition(disc, vector(50, 0));
  assertEquals(found(physics.overlap(query, out)), [crate]);
  lab.run(1);
  assertEquals(found(physics.overlapPoint(vector(50, -5), out)), [disc]);
});

Deno.test("all hits along a ray come in order through any number of tiles, in the caller's records", () => {
  const lab = new Lab({ shapes: 600 }), { physics } = lab, out = [];
  const tile = (_, i) => box(1, 1, { center: [0, i * 7 % 600], user: i * 7 % 600 + 1 });
  lab.fix(Array.from({ length: 600 }, tile));
  assertEquals(physics.castRayAll(vector(0, -1), vector(0, 1000), out), 600);
  assert(out.every(({ user, point }, i) => user === i + 1 && point.y === fixed(i - 0.5)));
  const [first] = out;
  assertEquals(physics.castRayAll(vector(0, 599), vector(0, -2), out), 2);
  assert(out[0] === first && first.user === 599);
  assertEquals(physics.castRayAll(vector(0, -1), vector(0, 9), out, { mask: 2 }), 0);
});

Deno.test("a ray that starts on a surface meets it only by going in, and one of no length meets nothing", () => {
  const line = [[-2, 0], [2, 0]], below = { center: [0, -1] };
  for (const shape of [box(2, 2, below), circle(1, below), chain(line), segment(...line)]) {
    const lab = new Lab();
    lab.fix(shape);
    const fraction = (from, x, y) => lab.physics.castRay(vector(0, from), vector(x, y))?.fraction;
    assertEquals(fraction(0, 0, -1), shape.type === "segment" ? undefined : 0, shape.type);
    assertEquals(
      [fraction(0, 0, 1), fraction(0, 1, 0), fraction(0, 0, 0)],
      Array(3).fill(undefined),
    );
    assertEquals(fraction(1, 0, -1), fixed(1));
  }
});

Deno.test("the nearest shape obeys the filter and the distance, and is negative from inside", () => {
  const lab = new Lab(), { physics } = lab;
  const own = lab.add(circle(1), [0.25, 0]), coin = lab.fix(circle(1, { sensor: true }), [0, 3]);
  const wall = lab.fix(box(2, 2, { category: 2 }), [-900, 0], { user: 4 });
  const nearest = (reach, filter) => physics.nearest(vector(), fixed(reach), filter);
  assertEquals([nearest(0).body, nearest(0).distance], [own, fixed(-0.75)]);
  assertEquals(nearest(2, { ignore: own, sensors: true }).body, coin);
  assertEquals(nearest(898.9, { mask: 2 }), undefined);
  assertEquals(nearest(4096, { ignore: own }), {
    shape: lab.bodies.shape(wall),
    body: wall,
    user: 4,
    point: vector(-899, 0),
    normal: vector(1, 0),
    distance: fixed(899),
  });
});

Deno.test("a query with a bad argument names it", () => {
  const { physics } = new Lab(), here = vector();
  const cases = [
    [() => physics.nearest(here), "maxDistance is undefined"],
    [() => physics.nearest(here, fixed(-1)), "limits of 0 to 4096"],
    [() => physics.castRay(here, vector(5000, 0)), "translation is 5000"],
    [() => physics.castRayAll(here, here, { mask: 1 }, []), "The filter comes after it"],
    [() => physics.overlapPoint(here, { mask: 1 }), "The filter comes after it"],
    [() => physics.castShape({ position: here }, here), "A query's shape is undefined"],
  ];
  for (const [query, message] of cases) assertThrows(query, Error, message);
});
