import { assert, assertEquals, assertGreater, assertThrows } from "@std/assert";
import arena from "../../games/arena/mod.ts";
import { defineGame, field, input } from "../../mod.ts";
import { withInvariants } from "../../engine/state/invariant.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { assertSound, testBothModes, warmMatch } from "./scene.ts";

/** Its `step` throws once a button has been held for `limit` ticks. */
const fragile = (limit: number) =>
  defineGame({
    name: "fragile",
    version: 1,
    maxPlayers: 2,
    input: { squeeze: input.button() },
    state: { strain: field.int },
    step({ players, state }) {
      state.strain = players.at(1)?.input.squeeze.down ? state.strain + 1 : 0;
      if (state.strain >= limit) throw new Error("It broke.");
    },
  });

testBothModes("a game that throws ends its room, and its players are told", (client) => {
  const match = warmMatch(fragile(1), {
    client,
    network: "mobile",
    bots: false,
    listener: { faulted() {} },
  });
  match.clients[1].setInput({ squeeze: true });
  match.run({ seconds: 2 });
  assertEquals(match.clients.map(({ closed }) => closed?.reason), ["fault", "fault"]);
});

Deno.test("a game that throws only on a wrong guess plays on", () => {
  const errors: unknown[] = [], listener = { faulted: (error: unknown) => errors.push(error) };
  const match = warmMatch(fragile(10), { network: { delayMs: 100 }, bots: false, listener });
  match.clients[1].setInput({ squeeze: true });
  match.run({ seconds: 0.1 });
  match.clients[1].setInput({ squeeze: false });
  match.run({ seconds: 1 });
  assertGreater(errors.length, 0);
  assertGreater(match.clients[0].world!.tick, match.world.tick);
  assertSound(match);
});

Deno.test("the simulator throws what the game throws", () => {
  const match = warmMatch(fragile(1), { bots: false });
  match.clients[1].setInput({ squeeze: true });
  assertThrows(() => match.run({ seconds: 1 }), Error, "It broke.");
});

testBothModes(
  "damage to the first words of any region is repaired",
  (client) =>
    withInvariants(false, () => {
      const match = warmMatch(arena, { client, bots: false, listener: { faulted() {} } });
      const [{ confirmed, totals }] = match.clients, { block } = confirmed as unknown as Simulation;
      for (const { name, countAt, base, stride, capacity } of block.layout.regions) {
        if (stride * capacity === 0 || block.words[countAt] === 0) continue;
        for (const at of [countAt, base]) {
          block.words[at] ^= 1;
          block.touchAll();
          match.run({ seconds: 1 });
          assertEquals(match.clients[0].status, "live", name);
          const checks = totals.hashChecks, desyncs = totals.desyncs;
          match.run({ seconds: 0.2 });
          assert(totals.hashChecks > checks && totals.desyncs === desyncs, name);
        }
      }
      assertGreater(totals.desyncs, 10);
    }),
);
