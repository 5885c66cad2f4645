import { assertEquals, assertThrows } from "@std/assert";
import { Block } from "../../engine/state/block.ts";
import { int } from "../../engine/state/field.ts";
import {
  invariant,
  InvariantError,
  invariants,
  withInvariants,
} from "../../engine/state/invariant.ts";
import { Layout } from "../../engine/state/layout.ts";
import { BlockTable, table, TableLayout } from "../../engine/state/table.ts";

Deno.test("a broken invariant names its rule and its subject", () => {
  invariant(true, "free rows are zeros");
  assertThrows(
    () => invariant(false, "free rows are zeros", "tanks"),
    InvariantError,
    "An invariant is broken in tanks: free rows are zeros.",
  );
});

Deno.test("the switch goes back to where it was, also after a throw", () => {
  const before = invariants.enabled;
  assertEquals(withInvariants(!before, () => invariants.enabled), !before);
  assertThrows(() => withInvariants(!before, () => invariant(false, "it holds")), InvariantError);
  assertEquals(invariants.enabled, before);
});

/** A table whose middle row of three is free. */
function tanks() {
  const layout = new Layout(), regions = new TableLayout(layout, "tanks", table(4, { hp: int }));
  const block = new Block(layout), rows = new BlockTable(block, regions);
  rows.remove([rows.spawn(), rows.spawn(), rows.spawn()][1]);
  return { ...regions, block, visit: () => withInvariants(true, () => [...rows].length) };
}

Deno.test("a loop over a table notices a wrong size, and a free row that would be passed over", () => {
  for (const [word, rule] of ["the size is", "no row below firstFree"].entries()) {
    const { block, totals, visit } = tanks();
    assertEquals(visit(), 2);
    block.words[totals.base + word]++;
    assertThrows(visit, InvariantError, `in tanks: ${rule}`);
  }
});

Deno.test("a copy notices a count out of range, and a block of another layout", () => {
  const copy = (from, layout) => withInvariants(true, () => new Block(layout).copyFrom(from));
  const { block, rows } = tanks();
  copy(block, block.layout);
  assertThrows(() => copy(block, new Layout()), InvariantError, "its own layout");
  for (const count of [-1, 5]) {
    block.words[rows.countAt] = count;
    assertThrows(() => copy(block, block.layout), InvariantError, "fit the capacity");
  }
});
