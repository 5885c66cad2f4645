// That the game of `deno task determinism` reaches what it is there to check.
import { assert, assertEquals, assertGreater } from "@std/assert";
import { math, OfflineMatch, vec2 } from "../../mod.ts";
import game from "../../tools/determinism/plain/game.ts";
import { PROBES } from "../../tools/determinism/plain/probes.ts";

Deno.test("the determinism game uses every export of math and vec2, and stores each result", () => {
  const exported = Object.entries({ math, vec2 })
    .flatMap(([space, members]) => Object.keys(members).map((name) => `${space}_${name}`));
  assertEquals(Object.keys(PROBES).sort(), exported.sort());

  const match = new OfflineMatch(game);
  const history = Array.from({ length: 50 }, () => (match.step(), [...match.world.state.readings]));
  Object.entries(PROBES).forEach(([name, probe], i) => {
    assert(new RegExp(`\\b${name.replace("_", "\\.")}\\b`).test(String(probe)), name);
    assertGreater(new Set(history.map((readings) => readings[i])).size, 1, name);
  });
});

Deno.test("its bots kick, command and scorch, and it meets each kind of error", () => {
  const match = new OfflineMatch(game, { seed: 1 }), { state } = match.world;
  const places = new Set<string>();
  let kicks = 0;
  match.on("event", () => kicks++);
  match.addBot();
  match.addBot();
  for (let i = 0; i < 50; i++) {
    match.step(16);
    places.add(state.complaint.split(" ")[0].replace(/\d/g, ""));
  }
  assertEquals(places.size, 7, [...places].join());
  assertGreater(kicks, 10);
  assert([...state.wisps].some((wisp) => wisp.heat > 0 && state.wisps.get(wisp.rival)));
  assert(state.scorch.rows.some((row) => row.some((heat) => heat > 0)));
});
