import {
  assert,
  assertAlmostEquals,
  assertEquals,
  assertGreater,
  assertLess,
  assertMatch,
  assertThrows,
} from "@std/assert";
import { defineGame, input } from "../../mod.ts";
import { simulate } from "../../testing.ts";
import { Budget } from "../../net/client/budget.ts";
import { BusyThread, SocketWait } from "../../net/connect/busy_thread.ts";
import { DelayEstimate } from "../../net/protocol/delay_estimate.ts";
import type { JoinOptions } from "../../net/simulator/simulated_match.ts";
import { scene, since } from "./scene.ts";

/** Client 1 is the slow one. Client 0 fidgets, so that there is something to roll back. */
function slowScene(options: JoinOptions, seed = 1) {
  const match = scene({ players: 1, bots: true, network: "mobile", tickRate: 20, seed });
  const client = match.join(options), states: string[] = [];
  client.on("budget", ({ state }) => states.push(state));
  match.run({ seconds: 4 });
  match.startMeasuring();
  return { match, client, states };
}

Deno.test("at 30 ms a step a client keeps its inputs on time, and does not blame the link", () => {
  let missed = 0, ticks = 0;
  for (const seed of [1, 2, 3]) {
    const { match, client, states } = slowScene({ stepCostMs: 30 }, seed);
    match.run({ seconds: 15 });
    missed += since(match, 1, "missedInputs");
    ticks += since(match, 1, "confirmedTicks");
    assertEquals([states, client.options.mode], [["lockstep"], "rollback"]);
    assertAlmostEquals(client.budget!.stepMs, 30);
    assertAlmostEquals(client.network.roundTripMs, 100, 12);
    assertLess(client.network.jitterMs, 16);
  }
  assertGreater(ticks, 890);
  assertLess(missed / ticks, 0.015);
});

Deno.test("a client that is slow from its first tick, or all at once, loses hardly an input to it", () => {
  for (const isSudden of [false, true]) {
    let missed = 0;
    for (let seed = 1; seed <= 10; seed++) {
      const match = scene({ players: 1, bots: true, network: "mobile", tickRate: 20, seed });
      const client = match.join({ stepCostMs: isSudden ? 0 : 30 });
      assertEquals(client.budget, undefined);
      if (isSudden) match.run({ seconds: 1.5 });
      const { missedInputs } = client.totals;
      match.setStepCost(1, 30);
      match.run({ seconds: 2 });
      missed += client.totals.missedInputs - missedInputs;
      assertEquals(client.budget?.state, "lockstep");
    }
    // The link itself takes about 5.
    assertLess(missed, 15, isSudden ? "sudden" : "from the start");
  }
});

Deno.test("so does one that comes in by a State alone, as under views, with no step timed", () => {
  const game = defineGame({
    ...{ name: "fog", version: 1, maxPlayers: 2, tickRate: 20, input: { x: input.axis() } },
    views: { audience: ({ seat }) => seat, showInput: () => true },
    step() {},
  });
  let longestTurn = 0;
  for (let seed = 1; seed <= 10; seed++) {
    const match = simulate(game, { players: 1, network: "mobile", seed });
    match.run({ seconds: 1 });
    const { totals } = match.join({ stepCostMs: 30 });
    let before = 0;
    const until = (): boolean => {
      longestTurn = Math.max(longestTurn, totals.steps - before);
      return (before = totals.steps) > 12;
    };
    assert(match.run({ seconds: 3, until }));
  }
  assertLess(longestTurn, 4);
});

Deno.test("without a budget the same client is always stepping, and still knows its link", () => {
  const { match, client, states } = slowScene({ stepCostMs: 30, client: { stepBudget: "off" } });
  match.run({ seconds: 10 });
  assertEquals(states, []);
  assertGreater(since(match, 1, "steps") * 30, 0.8 * 10_000);
  assertAlmostEquals(client.network.roundTripMs, 100, 25);
});

Deno.test("a device that slows gets input delay, then lockstep, and rollback when it recovers", () => {
  const { match, client, states } = slowScene({ stepCostMs: 1 });
  const play = (stepCostMs: number, seconds: number) => {
    match.setStepCost(1, stepCostMs);
    match.run({ seconds });
    return client.world!.tick - client.confirmed!.tick;
  };
  assertGreater(play(1, 1), 1);
  play(10, 5);
  assertGreater(client.network.inputDelayTicks, 0.5);
  match.startMeasuring();
  play(10, 5);
  assertLess(since(match, 1, "steps") * 10, 0.55 * 5000);
  assertEquals(play(25, 3), 0);
  assertGreater(play(1, 14), 1);
  assertMatch(states.join(), /^delayed,lockstep,(delayed,)?fits$/);
});

Deno.test("no tap is lost as a client changes between rollback and lockstep", () => {
  const { match, client, states } = slowScene({ stepCostMs: 1, bot: false });
  let presses = 0;
  client.on("tick", ({ world, isPredicted }) => {
    if (!isPredicted) presses += world.players.at(client.seat!)!.input.fire.presses;
  });
  for (let tap = 0; tap < 200; tap++) {
    match.setStepCost(1, tap < 50 ? 20 : 1);
    client.setInput({ fire: true });
    client.setInput({ fire: false });
    match.run({ seconds: 0.04 });
  }
  match.run({ seconds: 1 });
  assertEquals([presses, states.includes("lockstep"), states.at(-1)], [200, true, "fits"]);
});

/** How often the state changes in ten minutes at 60 Hz, with these costs for each 200 ms. */
function changesWith(stepMs: (window: number) => number) {
  const budget = new Budget();
  let changes = 0;
  for (let window = 0; window < 3000; window++) {
    const { state, costs } = budget;
    costs.addConfirmed(1, stepMs(window));
    costs.addPrediction({ steps: 1, spentMs: stepMs(window), rollbacks: 1, isNew: true });
    costs.update(window * 200);
    budget.review({ share: 0.5, tickMs: 1000 / 60, depthTicks: 10 }, window * 200);
    if (budget.state !== state) changes++;
  }
  return changes;
}

Deno.test("a budget does not flap, at any cost that wavers, nor for a hitch", () => {
  for (let ms = 0.2; ms < 6; ms *= 1.1) {
    assertLess(changesWith((window) => ms * (1 + 0.15 * Math.sin(window / 9))), 3, `${ms} ms`);
  }
  assertEquals(changesWith((window) => window % 5 ? 0.1 : 200), 0);
  // Four seconds fast and four slow would be 150 changes.
  assertLess(changesWith((window) => window % 40 < 20 ? 0.1 : 10), 8);
});

Deno.test("a wait in the socket excuses only as much lateness as it can explain", () => {
  const estimate = new DelayEstimate();
  const add = (transitMs: number, unreadMs: number) => {
    for (let i = 0; i < 200; i++) estimate.add(transitMs, 20 * i, unreadMs);
    return estimate.transitMs;
  };
  assertEquals([add(50, 0), add(80, 40)], [50, 50]);
  assertAlmostEquals(add(200, 40), 160, 1);
  assertAlmostEquals(add(30, 40), 30, 1);
});

Deno.test("a datagram may have waited only if its thread was busy until it was read", () => {
  const thread = new BusyThread(), wait = new SocketWait(thread), at = 1000;
  wait.ran(at, at + 1, at + 17);
  assertEquals(wait.read(at + 10), 0);
  wait.ran(at + 17, at + 47, at + 50);
  assertEquals([wait.read(at + 47), wait.read(at + 48), wait.read(at + 63)], [30, 31, 0]);
  wait.ran(at + 64, at + 65, at + 110);
  thread.note(at + 64, at + 90);
  assertEquals(wait.read(at + 91), 27, "after drawing");
  assertEquals(wait.read(at + 591), 527, "after a pause as well");
});

Deno.test("a page that draws for most of each frame excuses one frame and no more", () => {
  const thread = new BusyThread();
  for (let atMs = 0; atMs < 1600; atMs += 16) thread.note(atMs, atMs + 13);
  assertEquals(thread.heldUpMs(1598), 14);
});

Deno.test("a cost or a budget that cannot be is refused", () => {
  const match = scene({ players: 1 });
  assertThrows(() => match.join({ stepCostMs: -1 }), RangeError, "from 0 to 1000");
  assertThrows(() => match.setStepCost(0, NaN), RangeError, "not NaN");
  assertThrows(
    () => match.clients[0].configure({ stepBudget: 50 }),
    RangeError,
    "off, or 0.05 to 1",
  );
  assert(match.clients.length === 1);
});
