import { assert, assertEquals, assertNotEquals, assertThrows } from "@std/assert";
import fc from "fast-check";
import { Match } from "../../engine/game/match.ts";
import { toFixed } from "../../engine/math/numbers.ts";
import { defineGame, detach, field, input, NONE, OfflineMatch, table } from "../../mod.ts";

const gameOf = (state, more = {}) =>
  defineGame({
    ...{
      name: "fields",
      version: 1,
      maxPlayers: 1,
      numbers: "plain",
      input: { go: input.button() },
      step() {},
    },
    ...{ state, ...more },
  });
const worldOf = (state, more) => new Match(gameOf(state, more)).createWorld();

const hero = {
  ...{ hp: field.number, gold: field.int, speed: field.fixed, at: field.vector },
  ...{ level: field.range(1, 20), foe: field.handle(), name: field.text(8) },
};

function heroIn(more) {
  const world = worldOf({ heroes: table(4, hero) }, more);
  return { world, row: world.state.heroes.spawn(2) };
}

Deno.test("field.number gives back any finite double, from the same words on every machine", () => {
  for (const numbers of ["plain", "fixed"]) {
    const { state, block } = worldOf({ hp: field.number }, { numbers });
    const check = (value) => {
      state.hp = value;
      assert(Object.is(state.hp, value + 0));
    };
    const doubles = fc.double({ noNaN: true, noDefaultInfinity: true });
    fc.assert(fc.property(doubles, check), { seed: 1, numRuns: 300, examples: [[-0], [5e-324]] });
    state.hp = 0.1;
    assertEquals([...block.words.slice(-2)], [0x3fb99999, 0x9999999a | 0]);
  }
});

Deno.test("a plain write rounds to the nearest step, and -0 hashes as 0", () => {
  const { world, row } = heroIn(), blank = world.hash();
  for (const value of [-0, -1e-9]) {
    Object.assign(row, { hp: -0, gold: value, speed: value, at: { x: value, y: value }, foe: -0 });
    assertEquals(world.hash(), blank);
    assert([row.hp, row.gold, row.speed, row.at.x].every((read) => Object.is(read, 0)));
  }
  for (let value = -32768; value < 32767; value += 123.4567) {
    row.gold = row.speed = row.at.y = value;
    const step = toFixed(value, "value") / 65536;
    assertEquals([row.gold, row.speed, row.at.y], [Math.round(value), step, step]);
  }
});

Deno.test("a value that a field cannot hold is refused by name, and changes nothing", () => {
  const { world, row } = heroIn(), never = [NaN, Infinity, -Infinity, "1", undefined, null, 1n];
  Object.assign(row, { hp: 1, gold: 2, speed: 3, at: { x: 4, y: 5 }, level: 6, name: "Ann" });
  const hash = world.hash();
  const outside = {
    ...{ hp: [], gold: [2 ** 31 - 0.5, -(2 ** 31) - 1], speed: [32768, -32768.001] },
    ...{ level: [0.4, 20.5], foe: [-1, 0.5, 2 ** 31] },
  };
  for (const [key, values] of Object.entries(outside)) {
    for (const value of [...never, ...values]) {
      assertThrows(() => row[key] = value, RangeError, `heroes[2].${key} holds`);
    }
  }
  for (const y of [...never, 32768]) {
    assertThrows(() => row.at = { x: 9, y }, RangeError, "heroes[2].at.y holds");
    assertThrows(() => row.at.y = y, RangeError, "heroes[2].at.y holds");
  }
  assertThrows(() => row.at = undefined, RangeError, "heroes[2].at holds a vector");
  assertThrows(() => row.at.z = 1, TypeError);
  assertThrows(() => row.name = 5, RangeError, "heroes[2].name holds text");
  assertEquals([world.hash(), row.foe], [hash, NONE]);
});

Deno.test("a range starts nearest to 0, and holds both its ends and no more, in either style", () => {
  const ends = [-(2 ** 31), -7, 0, 3, 2 ** 31 - 1];
  for (const numbers of ["plain", "fixed"]) {
    for (const min of ends) {
      for (const max of ends.filter((end) => end >= min)) {
        const { state } = worldOf({ n: field.range(min, max) }, { numbers });
        assertEquals(state.n, min > 0 ? min : Math.min(max, 0));
        for (const end of [min, max]) assertEquals((state.n = end + 0.2, state.n), end);
        for (const past of [min - 1, max + 1]) assertThrows(() => state.n = past, RangeError);
      }
    }
  }
  assertThrows(() => field.range(2, 1), RangeError, "not 2 to 1");
  assertThrows(() => field.range(0, 0.5), RangeError, "not 0 to 0.5");
});

Deno.test("no two declarations that differ have one checksum", () => {
  const leaves = [
    ...[field.int, field.fixed, field.number, field.bool, field.handle(), field.vector],
    ...[field.range(0, 9), field.range(1, 9), field.text(3), field.text(4)],
    ...[field.oneOf("a", "b"), field.oneOf("b", "a")],
  ];
  const shapes = leaves.flatMap((leaf) => [
    ...[field.array(2, leaf), field.array(600, leaf), field.array(1, field.array(2, leaf))],
    ...[field.list(2, leaf), field.list(2, leaf, { whenFull: "drop" })],
    ...[field.grid(1, 2, leaf), field.grid(2, 1, leaf)],
    ...[field.record({ a: leaf }), field.record({ b: leaf })],
  ]);
  for (const [numbers, all] of [["plain", [...leaves, ...shapes]], ["fixed", shapes]]) {
    const checksums = all.map((it) => gameOf({ it }, { numbers }).identity.checksum);
    assertEquals(new Set(checksums).size, all.length);
  }
});

Deno.test("a spread, a clone, a log and JSON of any view give its values and nothing else", () => {
  const slot = field.record({ count: field.int, at: field.vector });
  const fields = { at: field.vector, bag: field.array(1, slot), map: field.grid(2, 1, field.int) };
  for (const numbers of ["plain", "fixed"]) {
    const more = { numbers, input: { fire: input.button() }, events: { hit: fields } };
    const match = new OfflineMatch(gameOf({ rows: table(1, fields), n: field.int }, more));
    match.addPlayer();
    match.step(2);
    const { world } = match, row = world.state.rows.spawn(), { input: held } = world.players.at(0);
    const at = { x: 1, y: 2 }, bag = [{ count: 3, at }];
    const values = { at, bag, map: { width: 2, height: 1, rows: [[4, 5]] } };
    const event = Object.assign(world.emit("hit", 0), values), fire = { down: false, presses: 0 };
    const ofRow = { handle: Object.assign(row, values).handle, index: 0, ...values };
    for (
      const [view, expected] of [
        ...[[row, ofRow], [event, values], [row.at, at], [row.bag, bag], [row.bag[0], bag[0]]],
        ...[[row.map, values.map], [held, { fire }], [held.fire, fire]],
      ]
    ) {
      assertEquals(structuredClone(view), expected);
      assertEquals(structuredClone({ ...view }), { ...expected });
      assertEquals(JSON.parse(JSON.stringify(view)), expected);
      assertEquals(Object.keys(view), Object.keys(expected));
      const logged = (it) => Deno.inspect(it, { depth: 9 });
      assertEquals(logged(view), logged(expected));
    }
    assertEquals(structuredClone(world.state), { n: 0, rows: { capacity: 1, rows: [ofRow] } });
    assertEquals(JSON.stringify(world.state), JSON.stringify({ rows: [ofRow], n: 0 }));
    const spread = { ...row.at }, copy = detach(row);
    row.at = { x: 7, y: 7 };
    row.map.set(0, 0, 7);
    assertEquals([spread, copy.at, copy.map.get(0, 0)], [at, at, 4]);
    assertNotEquals(detach(row.at), at);
  }
});

Deno.test("an event of a plain game has plain numbers and shapes, and starts blank", () => {
  const hit = { damage: field.fixed, path: field.list(3, field.vector) };
  const world = worldOf({}, { events: { hit } }), event = world.emit("hit", 1);
  event.damage = 2.5;
  event.path.push({ x: 0.5, y: 1 });
  assertThrows(() => event.damage = NaN, RangeError, "hit.damage holds");
  assertThrows(() => event.dammage = 1, TypeError);
  const { data } = world.events.copy(0, 0);
  world.events.clear();
  assertEquals(detach(world.emit("hit", 2)), { damage: 0, path: [] });
  assertEquals(data, { damage: 2.5, path: [{ x: 0.5, y: 1 }] });
});

Deno.test("a refusal says what it was given, in the state and in a command alike", () => {
  const { gold, hp, foe, name } = hero, fields = { gold, hp, foe, name };
  const match = new OfflineMatch(gameOf({ heroes: table(4, hero) }, { commands: { set: fields } }));
  const player = match.addPlayer(), row = match.world.state.heroes.spawn(2);
  for (
    const [value, words] of [
      [row, "the row heroes[2], whose handle is its .handle"],
      [row.at, "heroes[2].at"],
      [Object.create(null), "an object"],
      [[1], "an array"],
      [() => 1, "a function"],
      [3n, "3n"],
    ]
  ) {
    for (const key in fields) {
      const data = { gold: 0, hp: 0, foe: NONE, name: "", [key]: value };
      assertThrows(() => row[key] = value, RangeError, `, not ${words}.`);
      assertThrows(() => player.sendCommand("set", data), RangeError, `, not ${words}.`);
    }
  }
});

Deno.test("a slip in an event's name or key is refused", () => {
  const world = worldOf({}, { events: { hit: { damage: field.number } } });
  assertThrows(() => world.emit("hti", 1), TypeError, "It has hit.");
  assertThrows(() => world.emit("hits", 1), TypeError, 'Did you mean "hit"?');
  for (const key of [NaN, Infinity, undefined, { damage: 1 }]) {
    assertThrows(() => world.emit("hit", key), RangeError, "The key of a hit event holds");
  }
  assertEquals(world.events.count, 0);
});
