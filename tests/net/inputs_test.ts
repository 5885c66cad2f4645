import { assertEquals, assertGreater, assertLess } from "@std/assert";
import { defineGame, input } from "../../mod.ts";
import {
  assertSound,
  runTicks,
  scene,
  secondsUntilLive,
  since,
  testBothModes,
  warmMatch,
} from "./scene.ts";
import { find, tapUp } from "./wiretap.ts";

testBothModes("two lost input packets cost no input, with five copies and the lead", (client) => {
  const match = scene({ room: { redundancy: 5 }, client: { ...client, minSlackMs: 50 } });
  const firstLost = match.world.tick + 30;
  let lost = 0;
  tapUp(match.peers[0], (messages) => {
    const { newestTick } = find(messages, "input")!;
    if (newestTick !== firstLost && newestTick !== firstLost + 1) return messages;
    lost++;
  });
  match.run({ seconds: 2 });
  assertEquals([lost, since(match, 0, "missedInputs")], [2, 0]);
});

testBothModes("a silent player runs on for six ticks, and then stops for everyone", (client) => {
  const match = scene({ client, network: { delayMs: 30 } });
  const x = () => match.world.state.runners.at(0)!.x;
  match.clients[0].setInput({ move: 1 });
  match.run({ seconds: 1 });
  match.cut(0, { seconds: 5 });
  const steps: number[] = [];
  while (steps.length < 9) {
    const before = x();
    runTicks(match, 1);
    if (match.simulation.players.at(0)!.missedTicks > 0) steps.push(x() - before);
  }
  assertEquals(steps, [1, 1, 1, 1, 1, 1, 0, 0, 0]);
  match.run({ seconds: 0.2 });
  assertEquals(match.clients[1].world!.state.runners.at(0)!.x, x());
});

Deno.test("an aim is kept when the rest of a silent player's input turns neutral", () => {
  const match = scene();
  match.clients[0].setInput({ move: 1, aim: 2, fire: true });
  match.run({ seconds: 1 });
  const { input } = match.world.players.at(0)!, aim = input.aim;
  match.cut(0, { seconds: 5 });
  match.run({ seconds: 1 });
  assertEquals([input.move, input.fire.down, input.aim], [0, false, aim]);
  assertGreater(aim, 0);
});

testBothModes("a button that is down for 3 ms between ticks fires once, at 15 Hz", (client) => {
  const match = scene({ client, tickRate: 15, network: "wifi" });
  for (let taps = 1; taps <= 20; taps++) {
    match.clients[0].setInput({ fire: true });
    match.run({ seconds: 0.003 });
    match.clients[0].setInput({ fire: false });
    match.run({ seconds: 0.5 });
    assertEquals(match.world.state.runners.at(0)!.shots, taps);
  }
});

testBothModes("no tap is lost or doubled on a link that loses a fifth", (client) => {
  const match = scene({ client, network: "awful" });
  for (let taps = 0; taps < 300; taps++) {
    match.clients[0].setInput({ fire: true });
    match.run({ seconds: 0.01 + taps % 7 * 0.02 });
    match.clients[0].setInput({ fire: false });
    match.run({ seconds: 0.1 });
  }
  match.run({ seconds: 1 });
  assertGreater(since(match, 0, "missedInputs"), 0);
  assertEquals(match.world.state.runners.at(0)!.shots, 300);
});

Deno.test("reordered and repeated inputs apply once each, and the first value stands", () => {
  const match = scene({ room: { redundancy: 1 }, client: { minSlackMs: 200 } });
  const [peer] = match.peers, first = match.world.tick + 40, held = new Map<number, Uint8Array>();
  // Ticks 0 to 2 from `first` run right. The packet of the fourth claims that the second ran left.
  tapUp(peer, (messages) => {
    const input = find(messages, "input")!, n = input.newestTick - first;
    const words = (move: number) => Int32Array.of(move, 0, 0);
    if (n >= 0 && n <= 2) return [{ ...input, inputs: [words(1)] }];
    return n === 3 ? [{ ...input, inputs: [words(-1), words(1), words(0)] }] : messages;
  });
  const rewrite = peer.tamperUp!;
  let sent = peer.client.network.leadTicks + match.world.tick;
  tapUp(peer, (messages, datagram) => {
    sent = find(messages, "input")!.newestTick - first;
    if (sent < 0 || sent > 3) return messages;
    held.set(sent, rewrite(datagram)!);
  });
  match.run({ seconds: 2, until: () => sent === 3 });
  const { counters } = match, repeated = counters.repeatedInputs;
  for (const n of [2, 0, 2, 1, 3]) match.room.receive(held.get(n)!, peer.path, match.nowMs);
  assertEquals([counters.drops.repeat, counters.repeatedInputs - repeated], [1, 2]);
  match.run({ seconds: 1 });
  assertEquals([match.world.state.runners.at(0)!.x, since(match, 0, "missedInputs")], [3, 0]);
});

testBothModes("32 players who aim on every tick meet the targets on mobile", (client) => {
  const match = scene({ players: 32, network: "mobile", client });
  match.peers.forEach((peer, i) => {
    peer.drive = () => peer.client.setInput({ aim: match.nowMs / 300 + i });
  });
  match.run({ seconds: 5 });
  match.startMeasuring();
  match.run({ seconds: 20 });
  assertLess(match.report().missedInputRate, 0.01);
  assertLess(match.report().stallRate, 0.01);
  assertSound(match);
});

Deno.test("a game with 32 axes gets as many copies as one with two", () => {
  const axes = Object.fromEntries(Array.from({ length: 32 }, (_, i) => [`a${i}`, input.axis(12)]));
  const wide = defineGame({ name: "wide", version: 1, maxPlayers: 2, input: axes, step() {} });
  const match = warmMatch(wide, { network: "awful" });
  match.run({ seconds: 60 });
  assertLess(match.report().missedInputRate, 0.03);
});

Deno.test("a tap in the first moment of play counts, though the inputs before it are lost", () => {
  const match = scene({ players: 1 }), client = match.join({ network: { delayMs: 20 } });
  secondsUntilLive(match, 1);
  match.peers[1].up.cutUntilMs = match.nowMs + 200;
  while (match.peers[1].up.take(match.nowMs + 1000));
  match.run({ seconds: 0.05 });
  client.setInput({ fire: true });
  match.run({ seconds: 1 });
  assertEquals(match.world.state.runners.at(1)!.shots, 1);
});
