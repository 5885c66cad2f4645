// A hook that never answers holds up nothing, and what waits for it is bounded and counted.
import { assertEquals, assertStringIncludes } from "@std/assert";
import { CALL_TIMEOUT_MS, Hooks, MAX_WAITING } from "../../net/host/server/hooks.ts";
import type { ServerHooks } from "../../net/host/server/options.ts";
import type { LogEntry } from "../../net/lobby/log.ts";
import { virtualClock } from "../support/virtual_clock.ts";

const result = { match: "m", room: "den", tick: 7, players: [], result: { winner: "ann" } };
const never = () => new Promise<void>(() => {});

function hooked(given: ServerHooks) {
  const clock = virtualClock(), log: LogEntry[] = [];
  const logged = (event: string) => log.filter((entry) => entry.event === event);
  return { clock, logged, hooks: new Hooks(given, (entry) => log.push(entry), clock) };
}

Deno.test("a result hook that never answers is called again", async () => {
  let calls = 0;
  const { clock, hooks, logged } = hooked({ onResult: () => ++calls < 3 ? never() : undefined });
  assertEquals([await clock.wait(hooks.result(result), 3 * CALL_TIMEOUT_MS), calls], [true, 3]);
  assertEquals(logged("hook-failed")[0].fields!.result, JSON.stringify(result));
  assertEquals([hooks.report().failed.onResult, hooks.report().waiting.onResult], [2, 0]);
});

Deno.test("a result hook that is only slow is not called for ever", async () => {
  const { clock, hooks } = hooked({ onResult: () => clock.sleep(1.5 * CALL_TIMEOUT_MS) });
  assertEquals(await clock.wait(hooks.result(result)), true);
});

Deno.test("a stop logs the result of a hook that has not answered", async () => {
  const { clock, hooks, logged } = hooked({ onResult: never }), delivery = hooks.result(result);
  await clock.wait(hooks.stop());
  assertStringIncludes(logged("result-undelivered")[0].message, JSON.stringify(result));
  assertEquals([await delivery, hooks.report().dropped.onResult], [false, 1]);
});

Deno.test("reports for a hook that never answers are dropped and counted", () => {
  let calls = 0;
  const { hooks } = hooked({ onViolation: () => (calls++, never()) });
  const report = { match: "m", room: "den", seat: 0, player: "eve", count: 1, remove() {} };
  for (let i = 0; i < MAX_WAITING + 5; i++) hooks.violation({ ...report, kind: "range" });
  assertEquals([calls, hooks.report().dropped.onViolation], [MAX_WAITING, 5]);
});
