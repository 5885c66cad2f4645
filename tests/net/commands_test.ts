import { assert, assertEquals, assertGreater, assertLess, assertThrows } from "@std/assert";
import { defineGame, input } from "../../mod.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { MAX_DATAGRAM_BYTES } from "../../net/protocol/limits.ts";
import type { SimulatorOptions } from "../../net/simulator/simulator.ts";
import { assertSound, scene, secondsUntilLive, testBothModes, warmMatch } from "./scene.ts";

/** A match, and what each seat has said in it by the server's account. */
function chatRoom(options: SimulatorOptions) {
  const heard: { tick: number; seat: number; text: string }[] = [];
  const chat = defineGame({
    name: "chat",
    version: 1,
    maxPlayers: 8,
    input: { idle: input.button() },
    step(world, { commands }) {
      for (const each of commands) if (world === server) heard.push({ ...each, tick: world.tick });
    },
  });
  const match = warmMatch(chat, { bots: false, ...options });
  const server: unknown = match.world;
  const saidBy = (seat: number) => heard.filter((each) => each.seat === seat).map((e) => e.text);
  return { match, heard, saidBy };
}

testBothModes("commands arrive in order and once, across loss and reconnection", (client) => {
  const { match, saidBy } = chatRoom({ network: "awful", client });
  const texts = Array.from({ length: 60 }, (_, i) => `message ${i} ✓`);
  texts.forEach((text, i) => {
    assert(match.clients[0].sendCommand(text));
    if (i % 20 === 10) match.cut(0, { seconds: 3 });
    match.run({ seconds: 0.25 });
  });
  match.run({ seconds: 6 });
  assertEquals(saidBy(0), texts);
  assertGreater(match.clients[0].totals.reconnects, 1);
  assertSound(match);
});

Deno.test("a new process's commands follow the old one's", () => {
  const { match, saidBy } = chatRoom({ network: "wifi" });
  match.clients[0].sendCommand("before");
  match.run({ seconds: 1 });
  match.restartClient(0);
  match.clients[0].sendCommand("after");
  match.run({ seconds: 2 });
  assertEquals(saidBy(0), ["before", "after"]);
});

Deno.test("a command that a restored room has lost is sent again", () => {
  const match = scene({ network: "wifi" }), said = () => match.world.state.runners.at(0)!.said;
  const saved: Simulation = match.simulation.match.createWorld();
  saved.copyFrom(match.simulation);
  match.clients[0].sendCommand("buy");
  match.run({ seconds: 0.25 });
  assertEquals(said(), 1);
  match.restartServer(saved);
  assertEquals(said(), 0);
  match.run({ seconds: 5 });
  assertEquals(said(), 1);
});

Deno.test("commands that do not fit a frame wait for the next", () => {
  const { match, heard } = chatRoom({ players: 8 });
  match.peers[0].tamperDown = (datagram) => {
    assert(datagram.length <= MAX_DATAGRAM_BYTES);
    return datagram;
  };
  match.clients.forEach((client, i) => client.sendCommand(`${i}`.repeat(256)));
  match.run({ seconds: 1 });
  assertEquals(heard.map(({ text }) => text.length), Array(8).fill(256));
  assertEquals(new Set(heard.map(({ tick }) => tick)).size, 8);
  assertSound(match);
});

Deno.test("commands are slowed to the room's rate, and none is lost to it", () => {
  const { match, saidBy } = chatRoom({ room: { commandsPerSecond: 5 } });
  const accepted = Array.from({ length: 100 }, (_, i) => `${i}`)
    .filter((text) => match.clients[0].sendCommand(text));
  assertEquals(accepted.length, 64);
  match.run({ seconds: 4 });
  assertLess(saidBy(0).length, 16 + 4 * 5 + 1);
  match.run({ seconds: 8 });
  assertEquals(saidBy(0), accepted);
});

Deno.test("a command that is too long is refused with its size", () => {
  assertThrows(() => scene().clients[0].sendCommand("é".repeat(129)), RangeError, "258");
});

Deno.test("a match that finishes shows everyone its last tick, and then says so", () => {
  const match = scene({ network: "mobile", client: { mode: "lockstep" } });
  match.clients[1].sendCommand("finish");
  match.run({ seconds: 1 });
  match.join();
  match.run({ seconds: 4 });
  for (const { closed, world } of match.clients.slice(0, 2)) {
    assertEquals([closed?.reason, world!.phase], ["finished", "finished"]);
  }
  assertEquals(match.clients[2].status, "connecting");
});

Deno.test("a match starts when its players are ready", () => {
  const duel = defineGame({
    name: "duel",
    version: 1,
    maxPlayers: 2,
    minPlayers: 2,
    input: { fire: input.button() },
    step() {},
  });
  const match = warmMatch(duel, { bots: false, network: "mobile" });
  match.clients[0].setReady();
  match.run({ seconds: 1 });
  assertEquals(match.world.phase, "lobby");
  match.restartClient(1);
  secondsUntilLive(match, 1);
  match.clients[1].setReady();
  match.run({ seconds: 1 });
  assertEquals(match.clients.map(({ confirmed }) => confirmed!.phase), ["playing", "playing"]);
});

Deno.test("a lost seat's commands are not run again, even if the news of the loss is lost", () => {
  const { match, heard } = chatRoom({ room: { keepSeatMs: 3000 } }), [peer] = match.peers;
  peer.client.sendCommand("buy");
  match.run({ seconds: 1 });
  match.cut(0, { seconds: 5 });
  match.run({ seconds: 4.9 });
  match.requestTicket(peer, () => {});
  match.run({ seconds: 3 });
  assertEquals([heard.length, peer.client.status, peer.client.totals.seatsLost], [1, "live", 1]);
});
