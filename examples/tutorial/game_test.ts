import assert from "node:assert/strict";
import { test } from "node:test";
import { simulate } from "tickwire/testing";
import game from "./game.ts";

test("four bots on a mobile network take coins and stay in sync", () => {
  const match = simulate(game, { players: 4, network: "mobile" });
  match.run({ seconds: 20 });
  assert.ok(match.world.state.coinsTaken > 3);
  assert.equal(match.report().desyncs, 0);
});
