import { assert, assertEquals } from "@std/assert";
import { Grid } from "../../engine/physics/collision/grid.ts";
import { Path } from "../../engine/physics/collision/path.ts";
import { Random } from "../../mod.ts";

const METRE = 65536;

/** A grid whose boxes have been put, moved and removed at random, and a plain list of them. */
function churned(seed, { spread, least, most }) {
  const random = new Random(seed), grid = new Grid(300), boxes = new Map();
  const size = () => Math.round(least * (most / least) ** (random.int(0, 100) / 100) * METRE);
  const place = (reach) => random.int(-reach * METRE, reach * METRE);
  const anyBox = () => {
    const x = place(spread[0]), y = place(spread[1]);
    return [x, y, x + size(), y + size()];
  };
  for (let i = 0; i < 1500; i++) {
    const item = random.int(0, 299), nudge = random.int(-9000, 9000);
    if (i % 7 === 0) {
      grid.remove(item);
      boxes.delete(item);
      continue;
    }
    boxes.set(item, i % 2 && boxes.has(item) ? boxes.get(item).map((x) => x + nudge) : anyBox());
    grid.put(item, ...boxes.get(item));
  }
  return { random, grid, boxes, anyBox };
}

const WORLDS = [
  { spread: [3, 3], least: 0.05, most: 0.4 },
  { spread: [30, 30], least: 0.05, most: 50 },
  { spread: [2000, 1], least: 0.1, most: 0.4 },
  { spread: [1, 2000], least: 1, most: 1.5 },
  { spread: [2000, 2000], least: 1, most: 4000 },
];

const sorted = (items) => [...items].sort((a, b) => a - b);

Deno.test("the grid finds just the boxes that overlap a box, once each", () => {
  WORLDS.forEach((world, seed) => {
    const { grid, boxes, anyBox } = churned(seed, world);
    for (let i = 0; i < 200; i++) {
      const a = anyBox(), b = i % 2 ? a : anyBox();
      const box = a.map((x, side) => (side < 2 ? Math.min : Math.max)(x, b[side]));
      const expected = [...boxes.keys()].filter((item) => {
        const [left, bottom, right, top] = boxes.get(item);
        return left <= box[2] && right >= box[0] && bottom <= box[3] && top >= box[1];
      });
      const count = grid.query(Int32Array.from(box), 0);
      assertEquals(sorted(grid.found.subarray(0, count)), sorted(expected));
    }
  });
});

/** When a box that moves by `way` first overlaps another, by the slab test. */
function entryTime(moving, way, box) {
  let enter = 0, leave = 1;
  for (const axis of [0, 1]) {
    const low = box[axis] - moving[axis + 2], high = box[axis + 2] - moving[axis];
    if (way[axis] === 0 && (low > 0 || high < 0)) return Infinity;
    if (way[axis] === 0) continue;
    enter = Math.max(enter, Math.min(low / way[axis], high / way[axis]));
    leave = Math.min(leave, Math.max(low / way[axis], high / way[axis]));
  }
  return enter <= leave ? enter : Infinity;
}

function walk(grid, box, way, visit) {
  const path = Object.assign(new class extends Path {}(), { visit: (item) => visit(item, path) });
  path.begin(Int32Array.from(box), ...way);
  grid.walk(path);
}

Deno.test("a walk meets every box in its way once, and the nearest even if it is cut short", () => {
  WORLDS.forEach((world, seed) => {
    const { grid, boxes, anyBox } = churned(seed, world);
    for (let i = 0; i < 200; i++) {
      const from = anyBox(),
        to = anyBox(),
        box = i % 2 ? from : [from[0], from[1], from[0], from[1]];
      const way = [i % 5 === 0 ? 0 : to[0] - from[0], i % 7 === 0 ? 0 : to[1] - from[1]];
      const time = (item) => entryTime(box, way, boxes.get(item));
      const expected = [...boxes.keys()].filter((item) => time(item) <= 1), seen = [];
      walk(grid, box, way, (item) => seen.push(item));
      assertEquals(sorted(seen.filter((item) => time(item) <= 1)), sorted(expected));
      assert(seen.length <= expected.length + 1);

      let nearest = Infinity;
      walk(grid, box, way, (item, path) => {
        nearest = Math.min(nearest, time(item));
        path.reach = Math.min(nearest, 1);
        path.shorten();
      });
      assertEquals(nearest, Math.min(...expected.map(time)));
    }
  });
});

Deno.test("a walk that stops at the first tile of a solid map looks at few others", () => {
  const grid = new Grid(10000);
  const tile = (i) => [i % 100, i / 100 | 0, i % 100 + 1, (i / 100 | 0) + 1].map((x) => x * METRE);
  for (let i = 0; i < 10000; i++) grid.put(i, ...tile(i));
  for (let degrees = 0; degrees < 360; degrees += 5) {
    const [x, y] = [Math.cos, Math.sin].map((f) => f(degrees * Math.PI / 180));
    const start = [50.3 - 80 * x, 50.3 - 80 * y].map((value) => Math.round(value * METRE));
    const box = [...start, ...start], way = [x, y].map((value) => Math.round(160 * value * METRE));
    let visits = 0;
    walk(grid, box, way, (item, path) => {
      visits++;
      path.reach = Math.min(path.reach, entryTime(box, way, tile(item)));
      path.shorten();
    });
    assert(visits >= 1 && visits <= 8, `${visits} at ${degrees}°`);
  }
});
