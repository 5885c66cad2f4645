// A client that is refused for now keeps trying, ever more slowly, and says so.
import { assert, assertEquals, assertRejects, assertThrows } from "@std/assert";
import { Random } from "../../engine/math/random.ts";
import { openUdp, startServer } from "../../host.ts";
import { connect } from "../../mod.ts";
import { Retries } from "../../net/connect/retries.ts";
import { noticeOf } from "../../ui/page/notices.ts";
import { until } from "../support/processes.ts";
import { runners } from "../support/runners.ts";

/** When a client that is refused every time tries, over two minutes, and when it gives up. */
function refusedAlways(seed, { retryForMs = Infinity, hasPlayed = false } = {}) {
  const random = new Random(seed), retries = new Retries(() => random.float()), triesMs = [];
  if (hasPlayed) retries.arrived();
  for (let nowMs = 0; nowMs < 120_000; nowMs = retries.dueMs) {
    if (retries.isSpent(nowMs)) return { triesMs, gaveUpMs: nowMs };
    triesMs.push(nowMs);
    retries.refused(nowMs, retryForMs);
    retries.pause(nowMs, hasPlayed);
  }
  return { triesMs };
}

Deno.test("a refused crowd thins out, spreads out, and never stops for long", () => {
  for (const hasPlayed of [false, true]) {
    const crowd = Array.from({ length: 200 }, (_, seed) => refusedAlways(seed, { hasPlayed }));
    const all = crowd.flatMap((it) => it.triesMs);
    const perSecond = (second) => all.filter((ms) => Math.floor(ms / 1000) === second).length;
    assert(perSecond(1) > 250);
    for (let second = 15; second < 110; second++) {
      const tries = perSecond(second);
      assert(tries > 15 && tries < (hasPlayed ? 130 : 75), `${tries} tries in second ${second}`);
    }
    for (const { triesMs } of crowd) {
      assert(triesMs.every((ms, i) => ms - (triesMs[i - 1] ?? 0) <= 7500));
    }
  }
});

Deno.test("a newcomer gives up on time, and one who has played never does", () => {
  for (const retryForMs of [0, 100, 5000, 30_000, 100_000]) {
    assertEquals(refusedAlways(1, { retryForMs }).gaveUpMs, retryForMs);
    assertEquals(refusedAlways(1, { retryForMs, hasPlayed: true }).gaveUpMs, undefined);
  }
});

Deno.test("a ticket that was long waited for gets its time to work, and no more", () => {
  const retries = new Retries(() => 0.5);
  retries.isSpent(0);
  retries.refused(0, 30_000);
  retries.granted(29_000);
  retries.granted(32_000);
  assertEquals([retries.isSpent(34_999), retries.isSpent(35_000)], [false, true]);
});

Deno.test("a newcomer waits for a place, says so, and takes it", async (t) => {
  const cases = [
    ["on a full server", { maxRooms: 1 }, { room: "two" }],
    ["in a full room, if asked to", { players: 1 }, { room: "one", retryForMs: Infinity }],
  ];
  for (const [name, limits, options] of cases) {
    await t.step(name, async () => {
      await using stack = new AsyncDisposableStack();
      const server = await startServer({ game: runners, port: 0, log() {}, ...limits });
      stack.defer(() => server.stop());
      const join = (it) => {
        const player = connect(runners, { server: server.url, transport: openUdp, ...it });
        return stack.adopt(player, () => player.disconnect());
      };
      const first = join({ room: "one" });
      await first.live();

      const second = join(options), hasty = join({ ...options, retryForMs: 300 });
      await assertRejects(() => hasty.live());
      assertEquals([hasty.problem.code, hasty.problem.message], ["full", hasty.closed.detail]);
      const { code, retryAtMs } = await until("a refusal", () => second.problem);
      assertEquals([second.status, code, typeof retryAtMs], ["connecting", "full", "number"]);
      const { title, text } = noticeOf({ connection: second, visit: options }, { nowMs: 0 });
      assert(/Waiting for a place.*Trying again[^.]*\.$/.test(`${title} ${text}`), text);

      first.leave();
      await second.live();
      assertEquals(second.problem, undefined);
    });
  }
});

Deno.test("retryForMs must be a length of time", () => {
  for (const retryForMs of [-1, NaN, "5", null]) {
    assertThrows(() => connect(runners, { manual: true, retryForMs }), RangeError, "retryForMs");
  }
});
