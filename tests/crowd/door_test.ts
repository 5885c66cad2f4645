import { assertSwapsSides } from "./swaps.ts";

Deno.test("two crowds get through a door from both sides, and come to rest", () => {
  assertSwapsSides({ count: 2, door: 0.9, radii: [0.4], tickRate: 120, thickness: 6 });
  assertSwapsSides({ count: 30, door: 1, radii: [0.4], tickRate: 20, thickness: 4 });
  assertSwapsSides({ count: 40, door: 2.5, radii: [0.3, 0.5, 1], tickRate: 10 });
  assertSwapsSides({ count: 60, door: 3, radii: [0.4], tickRate: 20, shared: true });
});
