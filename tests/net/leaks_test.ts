import { assertEquals } from "@std/assert";
import { assertNoLeak } from "./leaks.ts";

Deno.test("a side is told the same, byte for byte, whatever happens out of its sight", () => {
  const kinds = new Set([1, 2].flatMap((seed) => [...assertNoLeak(seed)]));
  const expected = ["ack", "frames", "state", "hints", "chat", "document", "repair"];
  assertEquals(expected.filter((kind) => !kinds.has(kind)), []);
});
