import { assert, assertEquals, assertGreater, assertLess } from "@std/assert";
import type { Game } from "../../engine/game/contract.ts";
import { PatchError } from "../../engine/views/follower.ts";
import { maxPatchBytes } from "../../engine/views/patch/format.ts";
import { EVERYTHING } from "../../engine/views/spec.ts";
import { Random } from "../../mod.ts";
import { skirmish } from "./skirmish.ts";
import { Onlooker, Theatre } from "./theatre.ts";

const SEEDS = Number(Deno.env.get("TICKWIRE_VIEW_SEEDS") ?? 1);

function battle(seed: number, wanted: (number | string)[][]): Theatre {
  const theatre = new Theatre(skirmish as unknown as Game, wanted, { seed });
  for (let i = 0; i < 4; i++) theatre.play.addBot();
  return theatre;
}

Deno.test("clients never drift from the narrowed truth, whatever their step does", () => {
  let failures = 0, events = 0;
  for (let seed = 1; seed <= SEEDS; seed++) {
    const theatre = battle(seed, [[0], [1], [0, 1], [EVERYTHING], []]);
    for (let tick = 0; tick < 160; tick++) {
      for (const view of theatre.step()) {
        assertLess(view.patch.length, maxPatchBytes(view.world.match.rules));
        if (view.failure) failures++;
        events += view.world.events.count;
      }
    }
  }
  assertGreater(failures, 0);
  assertGreater(events, 50);
});

Deno.test("a client crosses to another view by one patch, also from one that has ended", () => {
  const { play, views } = battle(2, []);
  let view = views.see([0]);
  const onlooker = new Onlooker(view);
  for (let tick = 1; tick < 100; tick++) {
    const side = (tick / 7 | 0) % 2;
    play.step();
    views.advance(play.frame, () => tick < 50 ? [[side]] : [[0], [1]]);
    const next = views.see([side]);
    const { frame, patch } = next === view ? view : views.bridge(view, next, play.frame);
    onlooker.follower.advance(frame, patch);
    onlooker.assertHas((view = next).world);
  }
});

Deno.test("a tick that is taken again, after it was cut off, gives the same patch", () => {
  const theatre = battle(3, [[0]]);
  for (let tick = 0; tick < 60; tick++) {
    const [view] = theatre.step(), { patch } = view, hash = view.world.hash();
    if (tick % 5 !== 0) continue;
    view.world.block.words.fill(tick, view.world.match.rules.state.record.base);
    theatre.views.advance(theatre.play.frame, () => [[0]]);
    assertEquals([view.patch, view.world.hash()], [patch, hash]);
  }
});

Deno.test("bytes that are no patch are refused, or leave a world with counts in range", () => {
  const theatre = battle(4, [[0]]), random = new Random(4);
  const victim = new Onlooker(theatre.views.see([0])), { block } = victim.world;
  const before = victim.world.match.createWorld();
  let refused = 0;
  for (let tick = 0; tick < 40 * SEEDS; tick++) {
    before.copyFrom(theatre.onlookers[0].world);
    const [view] = theatre.step();
    for (let round = 0; round < 10; round++) {
      const bytes = round < 2
        ? Uint8Array.from({ length: random.int(1, 300) }, () => random.bits() | -round)
        : view.patch.map((byte) => random.chance(0.05) ? random.bits() : byte);
      victim.world.copyFrom(before);
      // Its step would throw, as the server's did.
      if (view.failure) bytes[0] |= 1;
      try {
        victim.follower.advance(view.frame, bytes);
      } catch (error) {
        if (!(error instanceof PatchError)) throw error;
        refused++;
      }
      for (const { countAt, capacity } of block.layout.regions) {
        assert(block.words[countAt] >= 0 && block.words[countAt] <= capacity);
      }
    }
  }
  assertGreater(refused, 40);
});
