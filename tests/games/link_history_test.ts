// What the network panel shows, of links whose truth the simulator knows.
import { assert, assertAlmostEquals, assertEquals, assertLess } from "@std/assert";
import { defineGame, input } from "../../mod.ts";
import { simulate } from "../../testing.ts";
import { HISTORY_MS, LinkHistory, scaleTop } from "../../ui/parts/link_history.ts";

const game = defineGame({
  name: "idle",
  version: 1,
  maxPlayers: 2,
  input: { push: input.button() },
  step() {},
});

/** `watch` plays on, and gives the figures as they read at each moment. */
function panel(options, joining = {}) {
  const match = simulate(game, { players: 1, ...options }), history = new LinkHistory();
  const client = match.join(joining);
  const watch = (seconds, measured = client) => {
    const shown = [];
    const until = () => {
      if (history.update(measured, match.nowMs)) shown.push({ ...history.samples.at(-1) });
      return false;
    };
    match.run({ seconds, until });
    return shown;
  };
  watch(3);
  return { match, history, watch };
}

const meanLoss = (samples, way) =>
  samples.reduce((sum, { lossPercent }) => sum + lossPercent[way], 0) / samples.length;

Deno.test("a cut reads as 100% loss while it lasts, and stays in the graph at its true length", () => {
  for (const seconds of [1, 2, 5, 8]) {
    const { match, history, watch } = panel({ network: "wifi", seed: seconds });
    const startMs = match.nowMs;
    match.cut(1, { seconds });
    watch(0.75);
    for (const { lossPercent, roundTripMs } of watch(seconds - 0.75)) {
      assertEquals([lossPercent, roundTripMs], [[100, 100], []]);
    }
    assertEquals(watch(3).at(-1).isSilent, false);
    const silent = history.samples.filter(({ isSilent }) => isSilent);
    assertAlmostEquals(silent[0].atMs, startMs, 300);
    // A client that has given its session up comes back on its next try.
    assertAlmostEquals(silent.at(-1).atMs - startMs, seconds * 1000, seconds > 2 ? 2000 : 200);
    assertLess(Math.max(...watch(2).at(-1).lossPercent), 5);
  }
});

Deno.test("loss reads true each way, and falls within 3 s of a change from awful to wifi", () => {
  for (let seed = 1; seed <= 4; seed++) {
    const { match, watch } = panel({ network: "awful", seed });
    const awful = watch(25);
    match.setNetwork(1, "wifi");
    watch(3);
    const wifi = watch(2);
    for (const way of [0, 1]) {
      assertAlmostEquals(meanLoss(awful, way), 20, 5, `Seed ${seed}.`);
      assertLess(meanLoss(wifi, way), 4, `Seed ${seed}.`);
    }
  }
});

Deno.test("a slow game and a spectator are no outage", () => {
  for (const tickRate of [10, 60]) {
    for (const spectate of [false, true]) {
      const { watch } = panel({ tickRate }, { spectate });
      assert(watch(5).every(({ isSilent, lossPercent }) => !isSilent && lossPercent[1] === 0));
    }
  }
});

Deno.test("the history goes on with another connection, and keeps only its last seconds", () => {
  const { match, history, watch } = panel({});
  watch(15);
  watch(3, match.join({ spectate: true }));
  const { samples } = history;
  assertAlmostEquals(samples.at(-1).atMs - samples[0].atMs, HISTORY_MS, 200);
  for (const sample of samples) {
    assert(Object.values(sample).flat().every((value) => value >= 0), JSON.stringify(sample));
  }
});

Deno.test("a scale ends on the next round number", () => {
  const tops = [1, 5, 5.1, 10, 11, 20, 37, 100, 101, 1000, 4999].map(scaleTop);
  assertEquals(tops, [1, 5, 10, 10, 20, 20, 50, 100, 200, 1000, 5000]);
});
