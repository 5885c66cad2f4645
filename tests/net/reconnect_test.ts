import { assert, assertEquals, assertGreater, assertLess, assertLessOrEqual } from "@std/assert";
import type { ClientStatus } from "../../mod.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { Client } from "../../net/client/client.ts";
import { Peer } from "../../net/simulator/peer.ts";
import { plainCipher } from "../../net/simulator/plain_cipher.ts";
import { Simulator } from "../../net/simulator/simulator.ts";
import { runners } from "../support/runners.ts";
import { assertSound, scene, secondsUntilLive, since, testBothModes } from "./scene.ts";

testBothModes("a player cut off for five seconds is back in control soon after", (client) => {
  for (const [catchUp, limit] of [["fast-forward", 2.5], ["jump", 1]] as const) {
    for (let seed = 1; seed <= 10; seed++) {
      const match = scene({ network: "mobile", client: { ...client, catchUp }, bots: true, seed });
      const statuses: ClientStatus[] = [];
      match.clients[0].on("status", (status) => statuses.push(status));
      match.cut(0, { seconds: 5 });
      match.run({ seconds: 5 });
      assertLess(secondsUntilLive(match, 0), limit, `${catchUp}, seed ${seed}`);
      assertEquals(statuses, ["reconnecting", "catching-up", "live"]);
      assertEquals([match.clients[0].seat, match.clients[0].totals.reconnects], [0, 1]);
      assertSound(match);
    }
  }
});

testBothModes("a hidden tab catches up in its seat, and sends no stale input", (client) => {
  for (const seconds of [1, 10, 50]) {
    const match = scene({ network: "wifi", client }), [hidden] = match.clients;
    match.pause(0, { seconds });
    match.run({ seconds: seconds - 0.1 });
    const sentBytes = hidden.totals.upBytes;
    match.run({ seconds: 0.2 });
    assertLess(hidden.totals.upBytes - sentBytes, 500);
    match.run({ seconds: 3 });
    assertEquals([hidden.seat, since(match, 1, "stalledMs")], [0, 0]);
    assertLess(match.world.tick - hidden.confirmed!.tick, 6);
    assertSound(match);
  }
});

testBothModes("a backlog of five seconds is played fast, easing off, without input", (client) => {
  const match = scene({ client }), [peer] = match.peers, steps: number[] = [];
  peer.frameMs = 1000 / 60;
  match.cut(0, { seconds: 5 });
  match.run({ seconds: 5 });
  let tick = peer.client.confirmed!.tick;
  peer.drive = () => {
    if (peer.client.status !== "catching-up") return;
    steps.push(peer.client.confirmed!.tick - tick);
    tick = peer.client.confirmed!.tick;
    peer.client.setInput({ fire: true });
    peer.client.setInput({ fire: false });
  };
  secondsUntilLive(match, 0);
  const played = steps.filter((ticks) => ticks > 0);
  assertGreater(played.length, 20);
  assertGreater(Math.max(...played), 4 * played.at(-1)!);
  assertEquals(since(match, 0, "statesApplied"), 0);
  assertSound(match);
  assertEquals(match.world.state.runners.at(0)!.shots, 0);
});

Deno.test("fast-forward stops within a drawn frame when its time is up", () => {
  const match = scene(), [peer] = match.peers;
  match.pause(0, { seconds: 3 });
  match.run({ seconds: 3.01 });
  const tick = peer.client.confirmed!.tick;
  let left = 5;
  peer.client.update(peer.localMs + 100, () => --left > 0);
  // Twice real time is owed whatever the budget, and then it is asked after each tick.
  assertEquals([peer.client.status, peer.client.confirmed!.tick], ["catching-up", tick + 12 + 4]);
});

testBothModes("a restarted process gets the same seat and score", (client) => {
  const match = scene({ players: 3, network: "mobile", client });
  match.clients[1].setInput({ fire: true });
  match.run({ seconds: 1 });
  match.restartClient(1);
  secondsUntilLive(match, 1);
  assertSound(match);
  const { seat, world, totals } = match.clients[1];
  assertEquals([seat, world!.state.runners.at(1)!.shots, totals.reconnects], [1, 1, 1]);
});

Deno.test("a second connection takes the seat, and the first is told why", () => {
  const match = scene({ network: "wifi" }), [old] = match.peers;
  const client = new Client(runners, {}, plainCipher);
  match.peers.push(new Peer(match, client, old.player, "wifi", 99));
  secondsUntilLive(match, 2);
  match.run({ seconds: 0.5 });
  assertEquals([client.seat, old.client.status, old.client.closed?.reason], [
    0,
    "closed",
    "replaced",
  ]);
  assert(match.world.players.at(0)!.connected);
});

Deno.test("a seat is kept for a minute, and then given up", () => {
  const match = scene();
  match.cut(0, { seconds: 62 });
  match.run({ seconds: 59 });
  assertEquals(match.world.players.at(0)!.connected, false);
  match.run({ seconds: 2 });
  assertEquals(match.world.players.at(0), undefined);
  secondsUntilLive(match, 0);
  assertEquals(match.clients[0].totals.seatsLost, 1);
});

Deno.test("a player who leaves frees the seat at once, and the last one closes the room", () => {
  const match = scene({ network: "wifi" });
  match.clients[0].leave(match.peers[0].localMs);
  match.run({ seconds: 0.2 });
  assertEquals([match.room.roster.seats[0], match.room.closedFor], [undefined, undefined]);
  match.clients[1].leave(match.peers[1].localMs);
  match.run({ seconds: 4 });
  assertEquals([match.room.closedFor, match.room.ended], ["finished", true]);
});

testBothModes("everyone sees a vanished player go on the same tick", (client) => {
  for (const moment of ["tick 0", "the prediction limit"]) {
    const options = { players: 3, network: "wifi", client, cipher: plainCipher } as const;
    const match = new Simulator(runners, options);
    match.join({ spectate: true });
    if (moment === "tick 0") match.run({ seconds: 1, until: () => !!match.world.players.at(0) });
    else {
      match.run({ seconds: 3 });
      match.cut(1, { seconds: 0.9 });
      match.run({ seconds: 0.7 });
    }
    match.pause(0, { seconds: 1000 });
    const worlds = () => [match.world, ...match.clients.slice(1).map((each) => each.confirmed)];
    // The world counts the ticks since the last input, so a later look tells the very tick.
    match.run({ seconds: 4 });
    const lastHeard = worlds().map((world) => {
      const player = (world as unknown as Simulation).players.at(0)!;
      return [player.connected, world!.tick - player.missedTicks];
    });
    assertEquals(lastHeard, Array(4).fill([false, lastHeard[0][1]]));
    assertEquals(match.clients.map(({ totals }) => totals.desyncs), [0, 0, 0, 0]);
    assertGreater(Math.min(...match.clients.slice(1).map(({ totals }) => totals.hashChecks)), 99);
  }
});

Deno.test("a spectator joins ten minutes in, falls 30 s behind, and catches up twice", () => {
  const match = scene({ tickRate: 30, bots: true });
  match.run({ seconds: 600 });
  const spectator = match.join({ spectate: true, network: "mobile" });
  spectator.setInput({ move: 1 });
  assertLess(secondsUntilLive(match, 2), 2);
  match.pause(2, { seconds: 30 });
  match.run({ seconds: 33 });
  assertLessOrEqual(match.world.tick - spectator.world!.tick, 10);
  assertEquals([spectator.seat, [...match.world.players].length], [undefined, 2]);
  assertSound(match);
});

testBothModes("clients follow a room that is restored to an earlier tick", (client) => {
  const match = scene({ players: 3, network: "mobile", client, bots: true });
  const saved = match.simulation.match.createWorld();
  saved.copyFrom(match.simulation);
  match.run({ seconds: 0.25 });
  match.restartServer(saved);
  match.run({ seconds: 4 });
  assertEquals(match.peers.map(({ ticket }) => [ticket!.epoch, ticket!.seatKept]), [
    [2, true],
    [2, true],
    [2, true],
  ]);
  assertSound(match);
});

Deno.test("a ticket from an earlier epoch is ignored", () => {
  const match = scene(), [peer] = match.peers, old = peer.ticket!;
  match.restartServer(match.simulation);
  match.run({ seconds: 4 });
  assertEquals(peer.client.connect(old, () => {}, peer.localMs), false);
  assertSound(match);
});
