import { assertEquals, assertRejects } from "@std/assert";
import fc from "fast-check";
import { every, within } from "../../net/lobby/clock.ts";
import { virtualClock } from "../support/virtual_clock.ts";

Deno.test("timers fire by their time, then in the order set, unless they are cancelled", async () => {
  const timers = fc.array(fc.record({ delayMs: fc.nat(20), isCancelled: fc.boolean() }), {
    size: "medium",
  });
  const property = fc.asyncProperty(timers, async (timers) => {
    const clock = virtualClock(), fired: number[][] = [];
    timers.forEach(({ delayMs, isCancelled }, i) => {
      const cancel = clock.after(delayMs, () => fired.push([clock.now(), i]));
      if (isCancelled) cancel();
    });
    await clock.run(15);
    const due = timers.flatMap((it, i) =>
      it.isCancelled || it.delayMs > 15 ? [] : [[it.delayMs, i]]
    );
    assertEquals([fired, clock.now()], [due.sort((a, b) => a[0] - b[0]), 15]);
  });
  await fc.assert(property, { seed: 1 });
});

Deno.test("a chain of promises of any length settles before the next timer", async () => {
  const clock = virtualClock(), order: string[] = [];
  clock.sleep(5).then(async () => {
    for (let i = 0; i < 10_000; i++) await i;
    order.push("chain");
  });
  clock.after(5, () => order.push("timer"));
  await clock.run(5);
  assertEquals(order, ["chain", "timer"]);
});

Deno.test("a wait ends with its promise, or at its limit", async () => {
  const clock = virtualClock(), ticks: number[] = [];
  const stop = every(clock, 40, () => ticks.push(clock.now()) === 2 && stop());
  assertEquals(await clock.wait(within(clock, 100, clock.sleep(30).then(() => "soon"))), "soon");
  assertEquals(
    await clock.wait(within(clock, 100, clock.sleep(300).then(() => "late"))),
    undefined,
  );
  assertEquals([clock.now(), ticks], [130, [40, 80]]);
  await assertRejects(() => clock.wait(new Promise(() => {}), 1000), Error, "after 1000 ms");
});
