import { assertEquals, assertGreaterOrEqual } from "@std/assert";
import { soakServers } from "../fleet/soak/servers.ts";
import { soak } from "./soak.ts";

Deno.test("matches full of troubles keep every promise", () => {
  for (let seed = 1; seed <= 8; seed++) assertGreaterOrEqual(soak(seed, 150), 150);
});

Deno.test("lone servers and fleets full of troubles keep every promise", async () => {
  const events = new Set<string>();
  // One seed for each kind of store.
  for (const seed of [2, 3, 4]) {
    for (const { event } of (await soakServers(seed, 1)).log) events.add(event);
  }
  const reached = ["joined", "left", "finished", "restored", "handed-over", "redis-failed"];
  assertEquals(reached.filter((event) => !events.has(event)), []);
});
