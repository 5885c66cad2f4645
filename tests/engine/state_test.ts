import { assert, assertEquals, assertNotEquals, assertThrows } from "@std/assert";
import fc from "fast-check";
import { Block } from "../../engine/state/block.ts";
import { diffBlocks } from "../../engine/state/diff.ts";
import { Layout } from "../../engine/state/layout.ts";
import { BlockTable, TableLayout } from "../../engine/state/table.ts";
import { field, fixed, table, vector } from "../../mod.ts";

const crate = {
  count: field.int,
  weight: field.fixed,
  at: field.vector,
  open: field.bool,
  kind: field.oneOf("wood", "iron"),
  on: field.handle(),
  label: field.text(6),
};

/** Gives a function that makes blocks of one layout, each with a table of crates. */
function warehouses(capacity) {
  const layout = new Layout(), place = new TableLayout(layout, "crates", table(capacity, crate));
  return () => {
    const block = new Block(layout);
    return { block, crates: new BlockTable(block, place) };
  };
}

const indices = (rows) => [...rows].map((row) => row.index);

Deno.test("every kind of field gives back what was written, and a new row is blank", () => {
  const { crates } = warehouses(2)(), below = crates.spawn(), row = crates.spawn();
  const read = ({ count, weight, at, open, kind, on, label }) => (
    { count, weight, at: { x: at.x, y: at.y }, open, kind, on, label }
  );
  const blank = { count: 0, weight: 0, at: vector(), open: false, kind: "wood", on: 0, label: "" };
  const full = { count: -7, weight: fixed(2.5), at: vector(1, -2), open: true, kind: "iron" };
  Object.assign(row, Object.assign(full, { on: below.handle, label: "größ" }));
  assertEquals([read(below), read(row)], [blank, full]);
  assert(crates.get(row.on) === below);
  crates.remove(row);
  assertEquals(read(crates.spawn()), blank);
});

Deno.test("assigning a vector copies it, and text is cut between characters", () => {
  const { crates } = warehouses(2)(), a = crates.spawn(), b = crates.spawn();
  a.at.x = 5;
  b.at = a.at;
  a.at.x = 6;
  assertEquals(b.at.x, 5);
  a.label = "abc🙂";
  b.label = "a\ud800";
  assertEquals([a.label, b.label], ["abc", "a\ufffd"]);
});

Deno.test("a full table gives no row, and the lowest free row is used first", () => {
  const { crates } = warehouses(3)(), rows = [crates.spawn(), crates.spawn(), crates.spawn()];
  assertEquals([crates.spawn(), crates.spawn(1), crates.spawn(3)], [
    undefined,
    undefined,
    undefined,
  ]);
  for (const i of [2, 0, 0]) crates.remove(rows[i]);
  assertEquals([crates.size, crates.spawn().index, crates.spawn().index], [1, 0, 2]);
  assertEquals([crates.at(-1), crates.at(0.5), crates.at(NaN)], [undefined, undefined, undefined]);
});

Deno.test("a handle goes stale when its row is removed, though the place is used again", () => {
  const { crates } = warehouses(1)(), stale = [];
  for (let i = 0; i < 8191; i++) {
    const row = crates.spawn();
    stale.push(row.handle);
    crates.remove(row);
  }
  assertEquals(new Set(stale).size, stale.length);
  assertEquals(crates.get(0), undefined);
  const { handle } = crates.spawn();
  assertEquals(stale.filter((old) => crates.get(old)), [handle], "only a whole lap repeats one");
});

Deno.test("a handle of one table names nothing in another, and all share one limit", () => {
  const layout = new Layout();
  const places = ["crates", "barrels"].map((name) =>
    new TableLayout(layout, name, table(2, crate))
  );
  const block = new Block(layout), [crates, barrels] = places.map((p) => new BlockTable(block, p));
  const a = crates.spawn(), b = barrels.spawn();
  assert(crates.get(a.handle) === a && barrels.get(b.handle) === b);
  assertEquals([crates.get(b.handle), barrels.get(a.handle)], [undefined, undefined]);
  new TableLayout(layout, "tiles", table(65536, {}));
  assertThrows(
    () => new TableLayout(layout, "trees", table(65536, {})),
    RangeError,
    "hold 131072 rows, and trees brings them to 131076",
  );
});

Deno.test("JSON and a log show a row's values, and not the block behind it", () => {
  const { crates } = warehouses(2)(), row = crates.spawn(1);
  row.at = { x: 3, y: 4 };
  const [{ index, at, kind }] = JSON.parse(JSON.stringify(crates));
  assertEquals([index, at, kind], [1, { x: 3, y: 4 }, "wood"]);
  assertEquals(Deno.inspect(row.at), "{ x: 3, y: 4 }");
  assertEquals(Deno.inspect(row), Deno.inspect(JSON.parse(JSON.stringify(row))));
});

Deno.test("loops over a table can nest, break, and remove or add rows", () => {
  const { crates } = warehouses(8)(), pairs = [];
  for (let i = 0; i < 3; i++) crates.spawn();
  for (const a of crates) {
    for (const b of crates) {
      if (b === a) break;
      pairs.push([a.index, b.index]);
    }
  }
  assertEquals(pairs, [[1, 0], [2, 0], [2, 1]]);
  const seen = [];
  for (const row of crates) {
    if (seen.push(row.index) > 1) continue;
    crates.remove(crates.at(1));
    crates.spawn(5);
  }
  assertEquals(seen, [0, 2, 5]);
  const [first] = crates;
  assertEquals([first.index, indices(crates)], [0, [0, 2, 5]]);
});

Deno.test("an iterator that is asked again after its end stays ended, and spoils no later loop", () => {
  const { crates } = warehouses(2)(), walk = crates[Symbol.iterator](), pairs = [];
  crates.spawn();
  crates.spawn();
  assertEquals([1, 2, 3, 4].map(() => walk.next().done), [false, false, true, true]);
  walk.return();
  for (const a of crates) for (const b of crates) pairs.push(`${a.index}${b.index}`);
  assertEquals(pairs, ["00", "01", "10", "11"]);
});

Deno.test("a table behaves as a map does, across saves and restores into used blocks", () => {
  const action = fc.tuple(fc.constantFrom("spawn", "spawn", "place", "remove", "swap"), fc.nat(39));
  const check = (actions) => {
    const make = warehouses(40), model = new Map(), unmoved = make();
    let live = make(), spare = make();
    spare.block.words.fill(-99);
    for (const [kind, n] of actions) {
      let index = kind === "spawn" ? 0 : n;
      while (kind === "spawn" && model.has(index)) index++;
      if (kind === "swap") {
        spare.block.copyFrom(live.block);
        [live, spare] = [spare, live];
      } else if (kind === "remove") {
        if (model.delete(n)) {
          for (const { crates } of [live, unmoved]) crates.remove(crates.at(n));
        }
      } else if (index < 40 && !model.has(index)) {
        model.set(index, n);
        for (const { crates } of [live, unmoved]) {
          crates.spawn(kind === "place" ? n : undefined).count = n;
        }
      }
      assertEquals(new Map([...live.crates].map((row) => [row.index, row.count])), model);
      assertEquals([live.crates.size, live.block.hash()], [model.size, unmoved.block.hash()]);
    }
  };
  fc.assert(fc.property(fc.array(action, { size: "large" }), check), { seed: 1, numRuns: 20 });
});

Deno.test("any one bit of the state changes the hash, and nothing beyond the rows in use does", () => {
  const { block, crates } = warehouses(8)();
  for (let i = 0; i < 3; i++) crates.spawn();
  const hash = block.hash(), rows = block.layout.regions.at(-1);
  for (let at = rows.base; at < block.words.length; at++) {
    for (let bit = 0; bit < 32; bit++) {
      block.words[at] ^= 1 << bit;
      assertEquals(block.hash() !== hash, at < block.end(rows));
      block.words[at] ^= 1 << bit;
    }
  }
});

Deno.test("two rows that trade places change the hash", () => {
  const { block, crates } = warehouses(2)(), a = crates.spawn(), b = crates.spawn();
  [a.count, b.count] = [1, 2];
  const hash = block.hash();
  [a.count, b.count] = [2, 1];
  assertNotEquals(block.hash(), hash);
});

Deno.test("a diff names each field that differs, up to a limit", () => {
  const make = warehouses(8), left = make(), right = make();
  left.crates.spawn(3);
  right.block.copyFrom(left.block);
  assertEquals(diffBlocks(left.block, right.block), []);
  right.crates.at(3).at.y = 9;
  assertEquals(diffBlocks(left.block, right.block), [{
    field: "crates[3].at.y",
    left: 0,
    right: 9,
  }]);
  right.crates.spawn(4);
  const fields = diffBlocks(left.block, right.block, 2).map(({ field }) => field);
  assertEquals(fields, ["crates.size", "crates.length"]);
});

Deno.test("a table or a field that cannot be is refused with the reason", () => {
  assertThrows(() => table(0, {}), RangeError, "1 to 65536 rows, not 0");
  assertThrows(() => table(65537, {}), RangeError, "not 65537");
  assertThrows(() => table(1, { index: field.int }), TypeError, 'has "index" already');
  assertThrows(
    () => new TableLayout(new Layout(), "t", table(1, { a: 5 })),
    TypeError,
    "t.a has no",
  );
  assertThrows(() => field.text(0), RangeError, "1 to 1024 bytes, not 0");
  const row = warehouses(1)().crates.spawn();
  assertThrows(() => row.kind = "gold", RangeError, "crates[0].kind is wood or iron, not gold");
  assertThrows(() => row.cuont = 1, TypeError, "cuont");
});
