import { assert, assertAlmostEquals, assertEquals, assertMatch, assertThrows } from "@std/assert";
import { packRow } from "../../engine/map/source.ts";
import { createPhysics, moveCharacter, OfflineMatch, Random, TileMap } from "../../mod.ts";
import { gameWith, MapFolder } from "./support.ts";

const solid = { solid: true };
const SHAPES = [
  undefined,
  [0, 0, 16, 16, 16, 0],
  [0, 0, 0, 16, 16, 0],
  [0, 0, 0, 8, 16, 8, 16, 0],
  [4, 4, 4, 20, 12, 20, 12, 4],
];

/** Each layer is rows of cells, from the top. */
function mapOf(layers: number[][][], objects = [], tiles?): TileMap {
  return new TileMap({
    ...{ columns: layers[0][0].length, rows: layers[0].length },
    ...{ tileWidth: 16, tileHeight: 16, pixelsPerMetre: 16 },
    tiles: tiles ?? SHAPES.map((points, id) => {
      return { tileset: "", id, properties: solid, shapes: points && [{ points }] };
    }),
    layers: [...layers.map((rows) => ({ name: "", rows: rows.map(packRow) })), {
      name: "",
      objects,
    }],
  });
}

function solidObject(figure) {
  return { id: 1, shape: "polygon", box: [0, 0, 0, 0, 0], properties: solid, figure };
}

function winding(outlines, { x, y }): number {
  let count = 0;
  for (const points of outlines) {
    points.forEach((b, i) => {
      const a = points.at(i - 1);
      if (a.y > y !== b.y > y && a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x) > x) {
        count += Math.sign(a.y - b.y);
      }
    });
  }
  return count;
}

function physicsOf(map: TileMap, options = {}) {
  const physics = createPhysics({ numbers: "plain", shapes: map.countShapes() + 4, ...options });
  map.addColliders(physics);
  return physics;
}

Deno.test("outlines and colliders hold exactly what is solid, on random maps of two layers", () => {
  for (let seed = 0; seed < 60; seed++) {
    const random = new Random(seed), kinds = seed % 2 ? 6 : 2;
    const grid = () =>
      Array.from(
        { length: 6 },
        () => Array.from({ length: 7 }, () => random.int(2) * random.int(kinds)),
      );
    const layers = [grid(), grid()], map = mapOf(layers), outlines = map.outlines();
    const pieces = layers.flatMap((rows) =>
      rows.flatMap((row, r) =>
        row.flatMap((cell, c) => {
          const points = SHAPES[cell - 1] ?? [0, 0, 0, 16, 16, 16, 16, 0];
          const corner = (i) => ({ x: c + points[2 * i] / 16, y: 5 - r + points[2 * i + 1] / 16 });
          return cell ? [Array.from({ length: points.length / 2 }, (_, i) => corner(i))] : [];
        })
      )
    );
    for (let x = -0.43; x < 8; x += 0.25) {
      for (let y = -0.39; y < 7; y += 0.25) {
        const at = { x, y }, turns = winding(outlines, at);
        assertEquals(
          Math.sign(turns),
          Math.sign(winding(pieces, at)),
          `seed ${seed} at ${x}, ${y}`,
        );
        if (kinds === 2) assert(turns <= 1);
      }
    }
    const physics = physicsOf(map);
    for (let ray = 0; ray < 30; ray++) {
      const from = { x: random.between(0, 7), y: random.between(0, 6) };
      const way = { x: random.between(-2, 2), y: random.between(-2, 2) };
      if (winding(pieces, from)) continue;
      const hit = physics.castRay(from, way), reach = hit?.fraction ?? 1;
      const isSolidAt = (t) =>
        winding(pieces, { x: from.x + way.x * t, y: from.y + way.y * t }) > 0;
      for (let t = 0; t < reach - 0.002; t += 0.02) assert(!isSolidAt(t), `seed ${seed}: a leak`);
      assert(!hit || isSolidAt(reach + 0.002), `seed ${seed}: a ghost`);
    }
  }
});

Deno.test("a room is two outlines, a slope one edge, and corners that touch stay apart", () => {
  const corners = (rows) => mapOf([rows]).outlines().map(({ length }) => length);
  assertEquals(corners([[1, 1, 1], [1, 0, 1], [1, 1, 1]]), [4, 4]);
  assertEquals(corners([[0, 0, 2], [0, 2, 1], [2, 1, 1]]), [3]);
  assertEquals(corners([[1, 4, 4]]), [6]);
  assertEquals([corners([[1, 0], [0, 1]]), corners([[0, 1], [1, 0]])], [[4, 4], [4, 4]]);
});

Deno.test("a box slides over every kind of join in a floor without catching", () => {
  const row = Array(30).fill(1), empty = [Array(30).fill(0)];
  const slab = (from, to, bottom) =>
    solidObject({ points: [from, bottom, from, 16, to, 16, to, bottom] });
  const rough = [0, 0.001].map((float, id) => ({
    tileset: "",
    id,
    properties: { ...solid, friction: { float } },
  }));
  const floors = {
    tiles: mapOf([[row]]),
    surfaces: mapOf([[row.map((_, i) => 1 + i % 2)]], [], rough),
    overlaps: mapOf([empty], row.map((_, i) => slab(16 * i, 16 * i + 24, i % 3))),
  };
  for (const [name, map] of Object.entries(floors)) {
    for (let speed = 1; speed < 12; speed += 1.3) {
      const physics = physicsOf(map);
      const box = physics.bodies.create({
        ...{ position: { x: 1.5, y: 1.4 }, velocity: { x: speed, y: 0 }, lockRotation: true },
        shapes: [{ type: "box", width: 0.8, height: 0.8, friction: 0 }],
      });
      for (let tick = 0; tick < 120; tick++) physics.step();
      assertAlmostEquals(physics.bodies.velocity(box).x, speed, 0.01, `${name} at ${speed}`);
      assertAlmostEquals(physics.bodies.position(box).y, 1.4, 0.02);
    }
  }
});

Deno.test("the colliders are where the map shows them, and the same in both styles", () => {
  using folder = new MapFolder();
  const map = folder.load(), physics = physicsOf(map);
  const heights = [[0.5, 1], [3.25, 1.25], [4.5, 2], [5.25, 1.75], [11.5, 4], [13.001, 2], [
    16.5,
    5.5,
  ]];
  for (const [x, y] of heights) {
    assertAlmostEquals(physics.castRay({ x, y: 8 }, { x: 0, y: -8 }).point.y, y, 0.001, `at ${x}`);
  }
  const jumper = physics.bodies.create({
    ...{ position: { x: 11, y: 2 }, velocity: { x: 0, y: 8 } },
    shapes: [{ type: "circle", radius: 0.3 }],
  });
  for (let tick = 0; tick < 150; tick++) physics.step();
  assertAlmostEquals(physics.bodies.position(jumper).y, 4.3, 0.02, "up through the one-way ledge");

  const [plain, inFixed] = ["plain", "fixed"].map((numbers) => {
    const setup = ({ data, physics }) => data.map.addColliders(physics);
    const { shapes } =
      new OfflineMatch(gameWith(map, { numbers, physics: {}, setup })).world.physics;
    return [...shapes].flatMap((shape) => shapes.describe(shape).points).flatMap(Object.values);
  });
  assertEquals(plain.map((metres) => metres * 65536), inFixed);
});

Deno.test("a one-way platform has one floor, however thick, and whatever it overlaps", () => {
  for (let trial = 0; trial < 24; trial++) {
    const bottom = 60 - trial * 2, isOwn = trial % 2 === 0;
    const [first, other] = [[0, 64, 64], [40 + trial % 3 * 24, 128, 72]].map((
      [left, right, top],
    ) => ({
      ...solidObject({ points: [left, bottom, left, top, right, top, right, bottom] }),
      properties: isOwn ? { oneWay: true } : solid,
    }));
    const rope = solidObject({ points: [200, 64, 160, 64], isLine: true });
    const map = mapOf([[[0]]], [first, other, { ...rope, properties: first.properties }]);
    const physics = createPhysics({ numbers: "plain", shapes: map.countShapes() + 4 });
    map.addColliders(physics, isOwn ? {} : { oneWay: true });
    const { bodies } = physics, shapes = [{ type: "circle", radius: 0.1 }];
    const hero = bodies.create({ type: "kinematic", position: { x: 0.5, y: 4.11 }, shapes });
    const [short, ...high] = [[1, 8.6], [1.5, 10], [11, 10]].map(([x, y]) =>
      bodies.create({ position: { x, y: 0 }, velocity: { x: 0, y }, shapes })
    );
    for (let tick = 0; tick < 150; tick++) {
      moveCharacter(physics, hero, { x: 0, y: -3 }, { dropThrough: tick === 10 });
      physics.step();
    }
    assert(bodies.position(hero).y < 0 && bodies.position(short).y < 0, `caught in ${trial}`);
    for (const ball of high) assertAlmostEquals(bodies.position(ball).y, 4.1, 0.01, `${trial}`);
  }
});

Deno.test("a friction or a restitution that the physics would refuse is told with its place", () => {
  for (const [name, max] of [["friction", 15], ["restitution", 1]]) {
    const mapWith = (value) =>
      mapOf([[[1]]], [], [{ tileset: "cave", id: 3, properties: { ...solid, [name]: value } }]);
    for (const good of [0, max, "0.5", { float: 0.25 }]) physicsOf(mapWith(good));
    for (const bad of ["high", "0,5", -1, { float: max + 0.01 }]) {
      const { message } = assertThrows(() => mapWith(bad).countShapes(), RangeError);
      assertMatch(message, new RegExp(`^The tile 3 of cave, .* has the ${name} .* 0 to ${max},`));
    }
  }
});

Deno.test("a game selects by layer, class or property, and a layer can be made not solid", () => {
  using folder = new MapFolder();
  const bush = [{ x: 9, y: 1 }, { x: 9, y: 2 }, { x: 11, y: 2 }, { x: 11, y: 1 }];
  for (const selection of [{ class: "bush" }, { layer: "plants" }, { property: "slows" }]) {
    assertEquals(folder.load().outlines(selection), [bush]);
  }
  const property = '<properties><property name="solid" value="false"/></properties>';
  folder.edit("keep.tmx", "<data", property + "$&");
  assertEquals(folder.load().countShapes(), 2);
});

Deno.test("shapes too fine for the physics are made coarser, and never refused", () => {
  const random = new Random(1);
  for (let trial = 0; trial < 200; trial++) {
    const points = Array.from({ length: 6 + trial % 5 * 2 }, () => random.int(40 + trial) / 32);
    const circle = trial % 7 === 0 ? [0, 0, 0.1] : undefined;
    const map = mapOf([[[0]]], [solidObject({ points, circle, isLine: trial % 3 === 0 })]);
    assertEquals(physicsOf(map, { bodies: 1 }).shapes.count, map.countShapes());
  }
});

Deno.test("too few shapes, or a map in the other style, is told with its remedy", () => {
  const map = mapOf([[[1, 0, 1]]]), small = createPhysics({ numbers: "plain", shapes: 5 });
  assertThrows(
    () => map.addColliders(small),
    RangeError,
    "need 8 shapes. Raise physics.shapes by 3",
  );
  assertThrows(
    () => map.addColliders(createPhysics()),
    TypeError,
    "Put the map in the game's data",
  );
});
