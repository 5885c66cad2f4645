import { assert, assertAlmostEquals, assertGreater } from "@std/assert";
import { GCProfiler } from "node:v8";
import { allocatedBytes } from "../../bench/allocation.ts";
import { RECORDED_TICKS, RecordedMatch } from "../../bench/support/recorded_match.ts";
import { withInvariants } from "../../engine/state/invariant.ts";
import arena from "../../games/arena/mod.ts";

const SMALLEST_OBJECT_BYTES = 16;

Deno.test("garbage is counted in full, however often the collector runs meanwhile", () => {
  const doubles = Array.from({ length: 1000 }, (_, i) => i + 0.5), kept = [];
  const collections = new GCProfiler();
  collections.start();
  for (const copies of [30, 300, 3000, 30_000]) {
    const bytes = allocatedBytes(() => {
      for (let i = 0; i < copies; i++) kept[0] = doubles.slice();
    });
    assertAlmostEquals(bytes / (copies * doubles.length * 8), 1, 0.1, `of ${copies} copies`);
  }
  assertGreater(collections.stop().statistics.length, 0);
});

Deno.test("once it is compiled, a tick of the arena leaves no garbage", () =>
  withInvariants(false, () => {
    const match = new RecordedMatch(arena, 8), kept = [];
    // Under one byte a tick leaves room only for a rare path that is still interpreted.
    const laps = [];
    do laps.push(allocatedBytes(() => match.lap())); while (
      laps.at(-1) >= RECORDED_TICKS && laps.length < 200
    );
    assert(laps.at(-1) < RECORDED_TICKS, `Bytes in each lap: ${laps}.`);

    // The control comes last, when the interpreter's garbage can no longer pass it.
    const wasteful = allocatedBytes(() => {
      for (let i = 0; i < RECORDED_TICKS; i++) kept[0] = { tick: match.tick() };
    });
    assertGreater(wasteful, SMALLEST_OBJECT_BYTES * RECORDED_TICKS);
  }));
