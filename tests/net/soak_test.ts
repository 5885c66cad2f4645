import { assertGreaterOrEqual } from "@std/assert";
import { soak } from "./soak.ts";

Deno.test("matches full of troubles keep every promise", () => {
  for (let seed = 1; seed <= 8; seed++) assertGreaterOrEqual(soak(seed, 150), 150);
});
