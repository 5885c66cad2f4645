// The real watchdog, which stops V8 at any instruction.
import { assert, assertEquals, assertThrows } from "@std/assert";
import { mock } from "node:test";
import { LocalPlay } from "../../engine/game/local_play.ts";
import { Match } from "../../engine/game/match.ts";
import { Savepoint } from "../../engine/game/savepoint.ts";
import { withInvariants } from "../../engine/state/invariant.ts";
import arena from "../../games/arena/mod.ts";
import football from "../../games/football/mod.ts";
import { STREAMS } from "../../net/host/log.ts";
import { thisThread } from "../../net/host/server/machine.ts";
import { VmWatchdog } from "../../net/host/server/vm_watchdog.ts";

Deno.test("the watchdog stops every kind of endless work, and passes errors on untouched", () => {
  const watchdog = new VmWatchdog(), cell = new Int32Array(new SharedArrayBuffer(4));
  const endless = [
    () => Atomics.wait(cell, 0, 0),
    () => /^(a+)+$/.test(`${"a".repeat(60)}b`),
    () => {
      for (;;) {
        try {
          for (;;);
        } catch { /* It would go on. */ }
      }
    },
  ];
  assertEquals(endless.map((work) => watchdog.run(10, work)), [false, false, false]);
  // Formatting a value can swallow the order to stop.
  thisThread();
  const print = mock.method(STREAMS.stdout, "print", () => true);
  for (const value of [5, { at: [1, 2] }]) {
    const chatter = () => {
      for (;;) console.log("hello", value);
    };
    for (let i = 0; i < 5; i++) assertEquals(watchdog.run(5, chatter), false);
  }
  print.mock.restore();
  const error = new Error("Mine."), { stack } = error;
  const thrown = assertThrows(() =>
    watchdog.run(60_000, () => {
      throw error;
    })
  );
  assert(thrown === error);
  assertEquals([error.stack, watchdog.run(60_000, () => {})], [stack, true]);
});

Deno.test("work that ends just as the timer fires does not take the process with it", () => {
  const watchdog = new VmWatchdog();
  for (let i = 0; i < 300; i++) {
    const work = () => {
      const endMs = performance.now() + 2 + i % 30 / 100;
      while (performance.now() < endMs);
    };
    assertEquals(watchdog.run(1, work), false);
  }
});

for (const game of [arena, football]) {
  Deno.test(`a step of ${game.schema.name} that is cut off anywhere can be taken back`, () =>
    withInvariants(false, () => {
      const match = new Match(game, { seed: 3 }), watchdog = new VmWatchdog();
      const truth = new LocalPlay(match), world = match.createWorld();
      const savepoint = new Savepoint(world);
      for (let seat = 0; seat < 4; seat++) truth.addBot();
      for (let tick = 1; tick <= 600; tick++) {
        const frame = truth.prepare();
        truth.world.advance(frame);
        savepoint.save();
        if (tick % 4 === 0) {
          watchdog.run(0.5, () => {
            for (;;) world.advance(frame);
          });
          savepoint.restore();
        }
        world.advance(frame);
        assertEquals(world.hash(), truth.world.hash(), `on tick ${tick}`);
      }
      assertEquals(world.phase, "playing");
    }));
}
