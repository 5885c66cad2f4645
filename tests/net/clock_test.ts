import { assertAlmostEquals, assertEquals, assertLess, assertLessOrEqual } from "@std/assert";
import { plainCipher } from "../../net/simulator/plain_cipher.ts";
import { Simulator } from "../../net/simulator/simulator.ts";
import { runners } from "../support/runners.ts";
import { assertSound, scene, since, testBothModes } from "./scene.ts";

/** Each client's mean lead and buffer over the next `seconds`. */
function means(match: ReturnType<typeof scene>, seconds: number) {
  match.startMeasuring();
  match.run({ seconds });
  return match.clients.map((_, i) => ({
    lead: since(match, i, "leadSum") / since(match, i, "liveMs"),
    buffer: since(match, i, "bufferSum") / since(match, i, "liveMs"),
  }));
}

testBothModes("a late, fast clock and a slow one keep the same lead for an hour", (client) => {
  const options = { players: 1, network: "wifi", client, cipher: plainCipher } as const;
  const match = new Simulator(runners, { ...options, bots: false });
  match.peers[0].clockRate = 0.99;
  match.run({ seconds: 2 });
  match.join();
  match.peers[1].clockRate = 1.01;
  match.run({ seconds: 4 });
  for (let second = 0; second < 3600; second++) {
    const [slow, fast] = means(match, 1);
    assertAlmostEquals(fast.lead, slow.lead, 2, `After ${second} s`);
  }
  assertSound(match);
});

testBothModes("a round trip that steps to 300 ms and back is absorbed", (client) => {
  const near = { delayMs: 15 }, far = { delayMs: 150 };
  const match = scene({ network: near, client, bots: true });
  const [usual] = means(match, 5), [distant] = means(scene({ network: far, client }), 5);
  const stalledMs = match.clients[0].totals.stalledMs;

  match.setNetwork(0, far);
  match.run({ seconds: 3 });
  const [raised] = means(match, 1);
  assertAlmostEquals(raised.lead, distant.lead, 1);
  assertAlmostEquals(raised.buffer, distant.buffer, 1);

  match.setNetwork(0, near);
  match.run({ seconds: 15 });
  const [lowered] = means(match, 1);
  assertAlmostEquals(lowered.lead, usual.lead, 1);
  assertAlmostEquals(lowered.buffer, usual.buffer, 1);

  const allowedMs = client.mode === "lockstep" ? 250 : 0;
  assertLessOrEqual(match.clients[0].totals.stalledMs - stalledMs, allowedMs);
  assertEquals(match.clients[1].totals.stalledMs, 0);
  assertSound(match);
});

testBothModes("a server that is paused for 2 s neither races nor drops anyone", (client) => {
  const match = scene({ players: 4, network: "wifi", client, bots: true });
  const usual = means(match, 5), tick = match.world.tick;
  match.serverPausedUntilMs = match.nowMs + 2000;
  match.run({ seconds: 2.1 });
  assertLess(match.world.tick - tick, 10);
  match.run({ seconds: 5 });
  means(match, 2).forEach(({ lead }, i) => assertAlmostEquals(lead, usual[i].lead, 1));
  assertLess(match.report().missedInputRate, 0.01);
  assertEquals([...match.world.players].map((player) => player.connected), Array(4).fill(true));
  assertSound(match);
});

Deno.test("a clock that runs at double speed moves its player no further", () => {
  const match = scene();
  match.peers[0].clockRate = 2;
  for (const client of match.clients) client.setInput({ move: 1 });
  const tick = match.world.tick;
  match.run({ seconds: 10 });
  assertAlmostEquals(match.world.tick - tick, 600, 1);
  assertLessOrEqual(match.world.state.runners.at(0)!.x, match.world.tick - tick);
});

testBothModes("a page that draws at 30 or 144 frames a second misses no input", (client) => {
  const match = scene({ network: "wifi", client, bots: true });
  match.peers[0].frameMs = 1000 / 30;
  match.peers[1].frameMs = 1000 / 144;
  match.run({ seconds: 10 });
  match.startMeasuring();
  match.run({ seconds: 30 });
  assertLess(match.report().missedInputRate, 0.005);
  assertSound(match);
});
