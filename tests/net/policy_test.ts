// The policy sees only the link, so it must do well on links that no profile describes.
import {
  assertEquals,
  assertGreater,
  assertGreaterOrEqual,
  assertLess,
  assertLessOrEqual,
} from "@std/assert";
import { measureMatch } from "../../bench/network/match.ts";
import { LossyLink } from "../../net/simulator/lossy_link.ts";
import { conditionsOf, PROFILES } from "../../net/simulator/profiles.ts";
import { assertSound, scene, since, testBothModes } from "./scene.ts";
import { find, tapDown, tapUp } from "./wiretap.ts";

function report(match: ReturnType<typeof scene>, settleSeconds: number, seconds: number) {
  match.run({ seconds: settleSeconds });
  match.startMeasuring();
  match.run({ seconds });
  return match.report();
}

Deno.test("arena bots meet the targets on each profile", () => {
  const targets = {
    lan: { rate: 0.05, lead: 3, buffer: 2 },
    wifi: { rate: 0.2, lead: 6, buffer: 3 },
    mobile: { rate: 1, lead: 13, buffer: 5.5 },
    awful: { rate: 3, lead: 21, buffer: 8.5 },
  };
  // One short match, so the buffers get half a tick more than the mean of many long ones has.
  for (const network of ["lan", "wifi", "mobile", "awful"] as const) {
    const got = measureMatch({ network, tickRate: 60, redundancy: "auto", seconds: 30 }, 1);
    const { rate, lead, buffer } = targets[network];
    assertLessOrEqual(Math.max(got.missed, got.lockstepStall, got.rollbackStall), rate, network);
    assertLessOrEqual(got.leadTicks, lead, network);
    assertLessOrEqual(got.bufferTicks, buffer, network);
    assertEquals(got.faults, 0);
    if (network !== "wifi") continue;
    assertLessOrEqual(got.upBytes, 3000);
    assertLessOrEqual(got.downBytes, 4500);
  }
});

Deno.test("redundancy rises fast when a link turns bad, and falls slowly when it heals", () => {
  const match = scene({ players: 1 }), [client] = match.clients;
  const copies = () => [client.network.inputRedundancy, client.network.frameRedundancy];
  assertEquals(copies(), [2, 2]);
  match.setNetwork(0, "awful");
  match.run({ seconds: 5 });
  assertGreaterOrEqual(Math.min(...copies()), 6);
  match.setNetwork(0, "lan");
  match.run({ seconds: 5 });
  assertGreaterOrEqual(Math.min(...copies()), 4);
  match.run({ seconds: 90 });
  assertEquals(copies(), [2, 2]);
});

Deno.test("a fixed redundancy stays fixed", () => {
  const match = scene({ network: "awful", room: { redundancy: 4 } });
  const { inputRedundancy, frameRedundancy } = report(match, 0, 10);
  assertEquals([inputRedundancy, frameRedundancy].map((k) => k.toFixed(3)), ["4.000", "4.000"]);
});

Deno.test("loss in one direction costs copies and delay only in that direction", () => {
  for (const lossy of ["up", "down"] as const) {
    const match = scene({ players: 1, network: { delayMs: 30 }, client: { mode: "lockstep" } });
    const clean = report(match, 0, 5);
    match.peers[0][lossy].conditions = conditionsOf({ delayMs: 30, loss: 0.1, meanRun: 2 });
    const got = report(match, 10, 120), isUp = lossy === "up";
    assertGreater(isUp ? got.inputRedundancy : got.frameRedundancy, 4);
    assertLess(isUp ? got.frameRedundancy : got.inputRedundancy, 2.01);
    assertLess(isUp ? got.bufferTicks - clean.bufferTicks : got.leadTicks - clean.leadTicks, 0.5);
    assertLess(Math.max(got.missedInputRate, got.stallRate), 0.01);
  }
});

testBothModes("no delay at all, and a round trip of over a second, both play well", (client) => {
  for (const delayMs of [0, 600]) {
    const match = scene({ network: { delayMs, loss: 0.02 }, client, bots: true });
    const got = report(match, 10, 120);
    assertLess(Math.max(got.missedInputRate, got.stallRate), 0.005, `${delayMs} ms`);
    assertLess(got.leadTicks, 2 * delayMs * 0.06 + 4);
    assertSound(match);
  }
});

Deno.test("a peer whose acknowledgements stop is sent no more than before", () => {
  const match = scene({ network: "wifi", bots: true }), [peer] = match.peers;
  const usual = report(match, 5, 10), stuckTick = match.world.tick;
  tapUp(peer, (messages) => [{ ...find(messages, "input")!, clientAckServerTick: stuckTick }]);
  tapDown(
    peer,
    (messages) =>
      messages.map((each) =>
        each.type === "ack" ? { ...each, serverLastInputTick: each.serverTickProcessed } : each
      ),
  );
  const got = report(match, 5, 10);
  assertLess(got.downBytesPerSecond, 1.1 * usual.downBytesPerSecond);
  assertLess(got.upBytesPerSecond, 1.1 * usual.upBytesPerSecond);
  assertSound(match);
});

Deno.test("a client that is not heard for two seconds is sent nothing", () => {
  const match = scene();
  match.peers[0].up.cutUntilMs = Infinity;
  report(match, 2.1, 5);
  assertEquals(since(match, 0, "downBytes"), 0);
});

Deno.test("at 15 Hz on a lossy link, copies do not wait for the next tick", () => {
  const match = scene({ tickRate: 15, network: "mobile", client: { mode: "lockstep" } });
  const got = report(match, 5, 120);
  assertLess(Math.max(got.missedInputRate, got.stallRate), 0.01);
  assertLessOrEqual(got.leadTicks, 5);
});

Deno.test("a simulated link has the loss, run length, repeats and delay of its profile", () => {
  const link = new LossyLink("awful", 1), { loss, meanRun, duplicates } = PROFILES.awful;
  const count = 200_000, copies = new Uint8Array(count), delays: number[] = [];
  for (let i = 0; i < count + 20; i++) {
    if (i < count) link.send(new Uint8Array(Int32Array.of(i).buffer), i * 10);
    while (link.nextArrivalMs <= i * 10) {
      const atMs = link.nextArrivalMs, [sent] = new Int32Array(link.take(atMs)!.buffer);
      copies[sent]++;
      delays.push(atMs - sent * 10);
    }
  }
  const share = (times: number) => copies.filter((each) => each === times).length / count;
  const runs = copies.filter((each, i) => each === 0 && copies[i - 1] !== 0).length;
  const measured = [
    share(0) / loss,
    share(0) * count / runs / meanRun,
    share(2) / (1 - loss) / duplicates,
  ];
  for (const ratio of measured) assertLess(Math.abs(ratio - 1), 0.05);
  delays.sort((a, b) => a - b);
  assertEquals([delays[0], delays.at(-1)!].map(Math.round), [60, 140]);
});

Deno.test("the same seed gives the same match, and another seed another", () => {
  const [a, b, c] = [5, 5, 6].map((seed) => {
    const match = scene({ network: "awful", bots: true, seed });
    return [report(match, 0, 5), match.world.hash()];
  });
  assertEquals(a, b);
  assertEquals(a[1] === c[1], false);
});
