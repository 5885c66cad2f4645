import { assertEquals, assertThrows } from "@std/assert";
import {
  invariant,
  InvariantError,
  invariants,
  withInvariants,
} from "../../engine/state/invariant.ts";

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
