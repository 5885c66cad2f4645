import { assertEquals, assertGreaterOrEqual } from "@std/assert";
import { soakServers } from "../fleet/soak/servers.ts";
import { soak } from "./soak.ts";

Deno.test("matches full of troubles keep every promise", () => {
  for (let seed = 1; seed <= 8; seed++) assertGreaterOrEqual(soak(seed, 150), 150);
});

Deno.test("lone servers and fleets full of troubles keep every promise", async () => {
  const unseen = new Set(["joined", "left", "finished", "restored", "handed-over", "redis-failed"]);
  // One seed for each kind of store, one with views, and more until a server has been drained.
  for (let seed = 2; seed <= 5 || unseen.size > 0 && seed <= 16; seed++) {
    for (const { event } of (await soakServers(seed, 1)).log) unseen.delete(event);
  }
  assertEquals([...unseen], []);
});
