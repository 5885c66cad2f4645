import { assert, assertEquals, assertLess, assertThrows } from "@std/assert";
import fc from "fast-check";
import { Match } from "../../engine/game/match.ts";
import { diffBlocks } from "../../engine/state/diff.ts";
import { withInvariants } from "../../engine/state/invariant.ts";
import { defineGame, detach, field, input, table } from "../../mod.ts";
import { packDifferences, unpackDifferences } from "../../net/protocol/differences.ts";
import { decodeState, encodeState } from "../../net/protocol/state_codec.ts";

const base = {
  name: "shapes",
  version: 1,
  maxPlayers: 1,
  numbers: "plain",
  input: { go: input.button() },
  step() {},
};
const matchOf = (state, more) => new Match(defineGame({ ...base, state, ...more }));
const stateOf = (state, more) => matchOf(state, more).createWorld().state;

const slot = field.record({ count: field.range(0, 99), tags: field.list(2, field.number) });
const slotOf = (n) => ({ count: n, tags: [n / 3, n].slice(n % 3) });

/** Each is done alike to an array of the state and to an ordinary one. */
const edits = {
  push: (it, a, _, make) => it.push(make(a)),
  pushTwo: (it, a, b, make) => it.push(make(a), make(b)),
  unshift: (it, a, _, make) => it.unshift(make(a)),
  pop: (it) => it.pop(),
  shift: (it) => it.shift(),
  splice: (it, a, b, make) => it.splice(a - 4, b % 4 - 1, ...[a, b].slice(b % 3).map(make)),
  spliceRest: (it, a) => it.splice(a - 4),
  spliceOwn: (it, a) => it.splice(a % 3, 1, ...it.slice(-2)),
  cut: (it, a) => a < it.length && (it.length = a),
  fill: (it, a, b, make) => it.fill(make(a), a - 4, b - 2),
  reverse: (it) => it.reverse(),
  sort: (it) => it.sort((x, y) => (y.count ?? y) - (x.count ?? x)),
  copyWithin: (it, a, b) => it.copyWithin(a - 4, b - 4),
  copy: (it, a, b) => it.length > 0 && void (it[a % it.length] = it[b % it.length]),
  inner: (it, a) => it.at(-a)?.tags?.splice(0, 1, a),
  search: (it, a) =>
    ["find", "findIndex", "findLast", "some", "every", "filter", "map", "forEach"]
      .map((method) => it[method]((item, i, all) => all === it && (item.count ?? item) + i > a)),
  read: (
    it,
    a,
    b,
  ) => [it.at(a - 4), it[a], it.indexOf(a, b - 5), it.includes(a), it.slice(a - 4, 7)],
};

for (
  const [name, type, make, fits] of [
    ["a list of numbers", field.list(6, field.int), Number, (n) => n <= 6],
    ["a list of records", field.list(6, slot), slotOf, (n) => n <= 6],
    ["a paged list", field.list(90, slot), slotOf, (n) => n <= 90],
    ["an array of records", field.array(5, slot), slotOf, (n) => n === 5],
    ["a long array", field.array(520, field.int), Number, (n) => n === 520],
  ]
) {
  Deno.test(`${name} behaves as an ordinary array, and hashes by its values, across rollbacks`, () => {
    const match = matchOf({ before: field.int, it: type, after: field.int });
    const [world, saved, fresh] = [1, 2, 3].map(() => match.createWorld());
    const plainly = (value) => JSON.parse(JSON.stringify(value ?? null));
    const kinds = fc.constantFrom(...Object.keys(edits), "push", "save", "restore", "filter");
    const check = (actions) => {
      for (const each of [world, saved]) each.copyFrom(match.start);
      const { state } = world, held = state.it;
      let model = detach(held), savedModel = model;
      for (const [kind, a, b] of actions) {
        const next = plainly(model);
        if (kind === "save") (savedModel = model) && saved.copyFrom(world);
        else if (kind === "restore") (model = savedModel) && world.copyFrom(saved);
        else if (kind === "filter") {
          const edit = (it) => it.toReversed().filter((_, i) => i !== a || !fits(it.length - 1));
          [model, state.it] = [edit(model), edit(held)];
        } else {
          const expected = plainly(edits[kind](next, a, b, make));
          if (fits(next.length)) {
            assertEquals(plainly(edits[kind](held, a, b, make)), expected, kind);
            model = plainly(next);
          } else {assertThrows(
              () => edits[kind](held, a, b, make),
              Error,
              kind === "cut" ? "" : "state.it ",
            );}
        }
        assertEquals(JSON.stringify([...held]), JSON.stringify(model), kind);
        fresh.state.it = model;
        assertEquals([world.hash(), state.before, state.after], [fresh.hash(), 0, 0], kind);
      }
    };
    const actions = fc.array(fc.tuple(kinds, fc.nat(9), fc.nat(9)), { minLength: 25 });
    fc.assert(fc.property(actions, check), { seed: 1, numRuns: fits(520) ? 3 : 15 });
  });
}

Deno.test("a list passes for an array wherever the language asks", () => {
  const state = stateOf({ path: field.list(4, field.int) }), { path } = state;
  path.push(3, 1);
  assert(Array.isArray(path) && 1 in path && !(2 in path) && !((-1) in path));
  assertEquals([Object.entries(path), { ...path }], [[["0", 3], ["1", 1]], { 0: 3, 1: 1 }]);
  assertEquals([[0].concat(path), `${path}`, Deno.inspect(path)], [[0, 3, 1], "3,1", "[ 3, 1 ]"]);
  assertEquals(path, [3, 1]);
  assertEquals(structuredClone(detach(state)), { path: [3, 1] });
});

Deno.test("a list that drops keeps the newest items, at either end", () => {
  const { ring } = stateOf({ ring: field.list(3, field.int, { whenFull: "drop" }) });
  let model = [];
  for (let i = 0; i < 60; i++) {
    const values = [i, -i - 1, i + 100].slice(i % 4), isFront = i % 7 < 3;
    model = isFront ? [...values, ...model].slice(0, 3) : [...model, ...values].slice(-3);
    assertEquals(isFront ? ring.unshift(...values) : ring.push(...values), model.length);
    assertEquals([...ring], model);
  }
  assertThrows(() => ring.push(NaN), RangeError, "state.ring[2] holds");
  assertThrows(() => ring.push(1, 2, 3, 4), RangeError, "at most 3 items, not 4");
  assertEquals([...ring], model);
});

Deno.test("a write that does not fit a shape names its place, and changes nothing", () => {
  const fields = { bag: field.array(5, slot), path: field.list(2, field.vector) };
  const world = matchOf({ heroes: table(3, fields) }).createWorld();
  const hero = world.state.heroes.spawn(2), good = [1, 2, 3, 4].map(slotOf);
  hero.path.push({ x: 1, y: 1 });
  const hash = world.hash();
  for (
    const [write, why] of [
      [() => hero.bag[4].count--, "heroes[2].bag[4].count holds a whole number from 0 to 99"],
      [() => hero.bag = [...good, { count: 1, tags: [1, NaN] }], "heroes[2].bag[4].tags[1] holds"],
      [() => hero.bag = good, "heroes[2].bag holds 5 items, not 4"],
      [() => hero.bag[1] = { cuont: 1, tags: [] }, "heroes[2].bag[1] holds { count, tags }, and"],
      [() => hero.bag[1].cuont = 1, "cuont"],
      [() => hero.bag[5] = good[0], "5"],
      [() => hero.bag.length = 0, "length"],
      [() => hero.bag.push(good[0]), "heroes[2].bag always has 5 items"],
      [() => hero.path[1] = { x: 0, y: 0 }, "heroes[2].path has 1 items, so no [1]"],
      [() => hero.path[-1] = { x: 0, y: 0 }, "heroes[2].path has no [-1]"],
      [() => hero.path[0.5] = { x: 0, y: 0 }, "heroes[2].path has no [0.5]"],
      [() => hero.path.length = 2, "heroes[2].path has 1 items"],
      [() => hero.path.unshift({ x: 0 }), "heroes[2].path[0].y holds"],
      [() => hero.path = {}, "heroes[2].path holds an array"],
      [() => delete hero.path[0], "0"],
    ]
  ) assertThrows(write, Error, why);
  assertEquals(world.hash(), hash);
});

Deno.test("a swap of live views is caught, and one of copies works", () => {
  const pair = field.record({ n: field.int, at: field.vector });
  const items = () => [1, 2].map((n) => ({ n, at: { x: n, y: 0 } }));
  for (const type of [field.array(2, pair), field.list(2, pair)]) {
    const state = stateOf({ it: type, a: field.vector, b: field.vector }), { it } = state;
    for (
      const swap of [
        () => [it[0], it[1]] = [it[1], it[0]],
        () => [it[0], it[1]] = [{ ...it[1] }, { ...it[0] }],
        () => [it[0].at, it[1].at] = [it[1].at, it[0].at],
        () => [state.a, state.b] = [state.b, state.a],
        () => [, it[1]] = [it[0], it[0], it.reverse()],
      ]
    ) {
      state.it = items();
      assertThrows(swap, RangeError, "has been overwritten since it was read");
    }
    state.it = items();
    [it[0], it[1]] = [detach(it[1]), detach(it[0])];
    assertEquals(detach(it), items().reverse());
    // There and back is no swap, since each is read after it was written.
    state.a = it[0].at;
    it[0].at = state.a;
    state.b = it[0].at;
    assertEquals(state.b.x, 2);
  }
});

Deno.test("a grid behaves as rows of cells, paged or not, across rollbacks and States", () => {
  const cell = field.record({ hp: field.int, at: field.vector });
  for (const [width, height, numbers] of [[3, 4, "plain"], [23, 9, "plain"], [23, 9, "fixed"]]) {
    const match = matchOf({ map: field.grid(width, height, cell) }, { numbers });
    const [world, saved, other] = [1, 2, 3].map(() => match.createWorld()), { map } = world.state;
    const cellOf = (hp) => ({ hp, at: { x: hp, y: 0 } });
    let model = structuredClone(map.rows), savedModel = structuredClone(model);
    const x = fc.integer({ min: -2, max: width }), y = fc.integer({ min: -2, max: height });
    for (const [kind, a, b, n] of fc.sample(fc.tuple(fc.nat(6), x, y, fc.nat(9)), { seed: 1 })) {
      const found = model[b]?.[a];
      assertEquals(detach(map.get(a, b)), found);
      if (kind === 0) (savedModel = structuredClone(model)) && saved.copyFrom(world);
      else if (kind === 1) (model = structuredClone(savedModel)) && world.copyFrom(saved);
      else if (kind === 2) {
        map.fill(cellOf(n), { x: a, y: b, width: n, height: 3 });
        const isIn = (x, y) => x >= a && x < a + n && y >= b && y < b + 3;
        model = model.map((row, y) => row.map((it, x) => isIn(x, y) ? cellOf(n) : it));
      } else if (!found) assertThrows(() => map.set(a, b, cellOf(n)), RangeError, "has no cell");
      else if (kind === 3) map.set(a, b, model[b][a] = cellOf(n));
      else if (kind === 4) map.get(a, b).hp = found.hp = n;
      else if (kind === 5) map.get(a, b).at.y = found.at.y = n;
      else map.get(a, b).at = found.at = { x: n, y: n };
      other.state.map.rows = model;
      assertEquals(world.hash(), other.hash());
    }
    decodeState(encodeState(world), saved);
    assertEquals(saved.state.map.rows, model);
    assertThrows(() => map.get(0.5, 1), RangeError, "in whole numbers, not (0.5, 1)");
    assertThrows(() => map.rows[0][0] = cellOf(1), TypeError);
    assertThrows(() => map.rows = model.slice(1), RangeError, `holds ${height} items`);
  }
});

Deno.test("a rollback of a large grid copies only what changed, and its State is a few bytes", () => {
  const setup = ({ state }) => state.tiles.fill(7);
  const match = matchOf({ tiles: field.grid(512, 512, field.int) }, { setup });
  const world = match.createWorld(), { base } = world.block.layout.regions.find((it) => it.paged);
  world.state.tiles.set(300, 400, 1);
  assertLess(encodeState(world).length, 64);
  // Behind the stamps' back: a copy of the whole would undo it.
  world.block.words[base] = 99;
  withInvariants(false, () => world.copyFrom(match.start));
  assertEquals([world.state.tiles.get(300, 400), world.state.tiles.get(0, 0)], [7, 99]);
});

Deno.test("a desync report names each number once, as the game reads it, also over the wire", () => {
  const hero = { hp: field.number, bag: field.array(5, slot), level: field.range(3, 9) };
  const match = matchOf({
    ...{ heroes: table(3, hero), tiles: field.grid(30, 20, field.int), wind: field.vector },
  }, { setup: ({ state }) => state.heroes.spawn(2) });
  const world = match.createWorld(), { heroes, tiles, wind } = world.state, row = heroes.at(2);
  Object.assign(row, { hp: 0.1, level: 4 }).bag[4] = { count: 2, tags: [5e-324] };
  tiles.set(7, 3, 1);
  wind.y = 1.5;
  const differences = diffBlocks(match.start.block, world.block);
  assertEquals(differences.map(Object.values), [
    ["heroes[2].hp", 0, 0.1],
    ["heroes[2].bag[4].count", 0, 2],
    ["heroes[2].bag[4].tags.length", 0, 1],
    ["heroes[2].bag[4].tags[0]", 0, 5e-324],
    ["heroes[2].level", 3, 4],
    ["state.tiles[3][7]", 0, 1],
    ["state.wind.y", 0, 1.5],
  ]);
  for (const [limit, count] of [[1, 0], [2, 1], [5, 3], [6, 4], [10, 7]]) {
    const packed = packDifferences(differences, limit);
    assert(packed.every(({ left, right }) => (left | 0) === left && (right | 0) === right));
    assertEquals(unpackDifferences(packed), differences.slice(0, count));
  }
  for (let length = 10; length < 40; length++) {
    const long = { field: `heroes[2].${"é".repeat(length)}[4].count`, left: 0.5, right: 1 };
    const packed = packDifferences([long], 5), [{ field }] = unpackDifferences(packed);
    assertLess(new TextEncoder().encode(packed[0].field).length, 49);
    assert(/^heroes\[2\]\.é+(\.\.\.é+)?\[4\]\.count$/.test(field), field);
  }
});

Deno.test("a shape that cannot be is refused with the reason", () => {
  for (
    const [declare, why] of [
      [() => field.array(0, field.int), "An array's length is a whole number from 1, not 0"],
      [() => field.list(2, { x: field.int }), "A list's item has no type"],
      [() => field.list(2, field.int, { whenfull: "drop" }), 'Did you mean "whenFull"?'],
      [() => field.list(2, field.int, { whenFull: "grow" }), 'not "grow"'],
      [() => field.record({}), "at least one member"],
      [() => field.record({ rows: table(1, {}) }), "member rows has no type"],
      [() => field.grid(5000, 5000, field.int), "at most 16777216 words"],
    ]
  ) assertThrows(declare, Error, why);
});

Deno.test("detach leaves no view in ordinary arrays and objects, however deep", () => {
  const state = stateOf({ bag: field.list(3, slot), at: field.vector });
  for (
    const gather of [
      () => state.bag.filter(() => true),
      () => [...state.bag],
      () => ({ ...state }),
      () => ({ none: null, parts: [[state.at], { first: { ...state.bag[0] } }] }),
    ]
  ) {
    Object.assign(state, { bag: [1, 3].map(slotOf), at: { x: 1, y: 2 } });
    const before = JSON.stringify(gather()), kept = detach(gather());
    Object.assign(state, { bag: [], at: { x: 0, y: 0 } });
    assertEquals(JSON.stringify(structuredClone(kept)), before);
  }
  for (const other of [new Map(), new Int32Array(1), null, 3]) assert(detach(other) === other);
});

Deno.test("no write through a grid's rows is lost in silence", () => {
  const cell = field.record({ hp: field.int, at: field.vector, loot: field.list(2, field.vector) });
  const { map } = stateOf({ map: field.grid(2, 2, cell) });
  map.get(1, 0).loot.push({ x: 1, y: 1 });
  for (
    const write of [
      (rows) => rows[0] = [],
      (rows) => rows[0][1].hp = 1,
      (rows) => rows[0][1].at.x = 1,
      (rows) => rows[0][1].loot.pop(),
      (rows) => rows[0][1].loot[0].y = 2,
    ]
  ) assertThrows(() => write(map.rows), TypeError);
  const area = { x: 0, y: 0, w: 1, h: 1 };
  assertThrows(() => map.fill(map.get(0, 0), area), RangeError, "width: undefined");
});
