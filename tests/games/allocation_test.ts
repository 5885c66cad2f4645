import { assert, assertGreater } from "@std/assert";
import { allocatedBytes } from "../../bench/allocation.ts";
import { RECORDED_TICKS, RecordedMatch } from "../../bench/support/recorded_match.ts";
import arena from "../../games/arena/mod.ts";

Deno.test("once it is compiled, a tick of the arena leaves no garbage", () => {
  const match = new RecordedMatch(arena, 8), kept = [];
  const wasteful = () => {
    for (let i = 0; i < RECORDED_TICKS; i++) kept[0] = { tick: match.tick() };
  };
  assertGreater(allocatedBytes(wasteful) ?? Infinity, 16 * RECORDED_TICKS);

  // The smallest object has 16 bytes, so under one byte a tick leaves room only for a rare path
  // that is still interpreted.
  const laps = [];
  do laps.push(allocatedBytes(() => match.lap())); while (
    !(laps.at(-1) < RECORDED_TICKS) && laps.length < 200
  );
  assert(laps.at(-1) < RECORDED_TICKS, `Bytes in each lap: ${laps}.`);
});
