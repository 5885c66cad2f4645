import { assertEquals, assertGreater } from "@std/assert";
import { shooter } from "../../bench/network/shooter.ts";
import { LocalPlay } from "../../engine/game/local_play.ts";
import { Match } from "../../engine/game/match.ts";
import { Views } from "../../engine/views/views.ts";

const SHOWN_TICK = 40;

/** Seat 1 is hidden from seat 0 until `SHOWN_TICK`. By then it is back from a stroll, at rest. */
function play(limitMs, stroll) {
  const game = shooter(limitMs, {
    views: {
      audience: ({ seat }) => seat,
      hide({ tick, state }, audience, hide) {
        const other = state.heroes.at(1 - audience);
        if (other && tick < SHOWN_TICK) hide(other);
      },
    },
  });
  const local = new LocalPlay(new Match(game, {})), { world } = local, views = new Views(world);
  const [, stroller] = [local.addPlayer(), local.addPlayer()], ticks = [];
  local.step();
  const { body } = world.state.heroes.at(1), home = world.physics.bodies.position(body);
  const view = views.see([0]);
  while (world.tick < 2 * SHOWN_TICK) {
    stroller.setInput({ x: world.tick < SHOWN_TICK - 3 ? stroll : 0 });
    if (world.tick === SHOWN_TICK - 2) world.physics.bodies.setPosition(body, home);
    local.step();
    views.advance(local.frame, () => [[0]]);
    ticks.push({ hash: view.world.hash(), patch: view.patch.slice() });
  }
  return ticks;
}

Deno.test("a view does not tell where a body was just before it came into sight", () => {
  assertEquals(play(300, 1), play(300, -1));
});

Deno.test("the history costs a view no patch", () => {
  const patched = (limitMs) =>
    play(limitMs, 1).flatMap(({ patch }, i) => patch.length > 0 ? [i] : []);
  assertGreater(patched(undefined).length, 0);
  assertEquals(patched(300), patched(undefined));
});
