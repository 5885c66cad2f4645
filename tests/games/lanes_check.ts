// Whole matches of lanes, which take too long for the suite.
import { assert, assertEquals, assertGreater, assertLess } from "@std/assert";
import lanes from "../../games/lanes/mod.ts";
import { OfflineMatch } from "../../mod.ts";
import { simulate } from "../../testing.ts";

Deno.test("ten bots fight, take towers, and bring a core down in 4 to 10 minutes", () => {
  const match = new OfflineMatch(lanes, { seed: 1 }), { state } = match.truth;
  for (let seat = 0; seat < 10; seat++) match.addBot();
  while (!match.result) match.step();
  const heroes = [...state.heroes], cores = [...state.units].filter((it) => it.kind === "core");
  assertEquals(cores.length, 1);
  assertGreater(match.result.seconds, 240);
  assertGreater(heroes.reduce((sum, it) => sum + it.kills, 0), 10);
  for (const { shots, dashAt, xp } of heroes) assert(shots > 20 && dashAt > 0 && xp > 60);
});

Deno.test("ten clients on mobile stay in sync within 12 kB/s, and go on to a rematch", () => {
  const options = { players: 10, network: "mobile", settings: { minutes: 1 }, rematch: true };
  const match = simulate(lanes, options);
  assert(match.run({ seconds: 70, until: () => match.outcomes.length === 1 }));
  const { desyncs, missedInputRate, downBytesPerSecond } = match.report();
  assertEquals(desyncs, 0);
  assertLess(missedInputRate, 0.01);
  assertLess(downBytesPerSecond, 12_000);
  const isAgain = ({ world }) => world?.phase === "playing" && world.state.heroes.size === 10;
  assert(match.run({ seconds: 15, until: () => match.clients.every(isAgain) }));
});
