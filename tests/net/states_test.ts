import { assert, assertEquals, assertGreater, assertLess, assertLessOrEqual } from "@std/assert";
import { defineGame, fixed, input, vector } from "../../mod.ts";
import { MAX_DATAGRAM_BYTES } from "../../net/protocol/limits.ts";
import type { StatePart } from "../../net/protocol/server_messages.ts";
import { encodeState } from "../../net/protocol/state_codec.ts";
import type { Desync } from "../../net/room/listener.ts";
import {
  assertSound,
  runTicks,
  scene,
  secondsUntilLive,
  since,
  testBothModes,
  warmMatch,
} from "./scene.ts";
import { find, tapDown } from "./wiretap.ts";

type Match = ReturnType<typeof scene>;

function stateOf(match: Match): StatePart {
  const bytes = encodeState(match.simulation);
  return { type: "state", tick: match.world.tick, part: 0, parts: 1, bytes };
}

/** From now on client 0 gets Acks, and the States that the returned function is given. */
function withholdFrames(match: Match) {
  const due: StatePart[] = [];
  tapDown(
    match.peers[0],
    (messages) => [find(messages, "ack")!, ...due.splice(0, 1)].filter(Boolean),
  );
  return (...states: StatePart[]) => {
    due.push(...states);
    runTicks(match, states.length + 1);
  };
}

Deno.test("a State ahead of the prediction is applied, and the clock moves up", () => {
  const match = scene(), [client] = match.clients, held: StatePart[] = [];
  tapDown(match.peers[0], () => held.length > 0 ? held.splice(0) : undefined);
  // Its clock stands still, so that it knows nothing of the 20 ticks that pass.
  const clock = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(match.peers[0]), "localMs")!;
  let lostMs = 0;
  Object.defineProperty(match.peers[0], "localMs", {
    get: () => clock.get!.call(match.peers[0]) - lostMs,
  });
  match.pause(0, { seconds: 20 / 60 });
  runTicks(match, 20);
  lostMs = 20_000 / 60;
  const state = stateOf(match);
  assertGreater(state.tick, client.world!.tick + 10);
  held.push(state);
  runTicks(match, 3);
  assertEquals([since(match, 0, "statesApplied"), client.confirmed!.tick], [1, state.tick]);
  assertGreater(client.world!.tick, state.tick);
  match.peers[0].tamperDown = undefined;
  match.run({ seconds: 1 });
  assertSound(match);
});

Deno.test("a State that is no newer than the last is dropped and counted", () => {
  const match = scene(), deliver = withholdFrames(match);
  runTicks(match, 3);
  const older = stateOf(match);
  runTicks(match, 2);
  const newer = stateOf(match);
  deliver(newer, older, newer);
  assertEquals([since(match, 0, "statesApplied"), since(match, 0, "statesDropped")], [1, 2]);
  assertEquals(match.clients[0].confirmed!.tick, newer.tick);
});

Deno.test("a State that does not have its hash replaces nothing", () => {
  const match = scene(), deliver = withholdFrames(match);
  runTicks(match, 3);
  const state = stateOf(match), hash = match.clients[0].confirmed!.hash();
  state.bytes[4] ^= 1;
  deliver(state);
  assertEquals([since(match, 0, "statesApplied"), since(match, 0, "statesDropped")], [0, 1]);
  assertEquals(match.clients[0].confirmed!.hash(), hash);
});

Deno.test("a State that differs from the prediction is replayed up to the present", () => {
  const hashes = new Map<number, number>();
  let ticks = 0;
  const listener = { stepped: (hash: number) => hashes.set(++ticks, hash) };
  const match = scene({ network: { delayMs: 60 }, listener }), [client] = match.clients;
  const deliver = withholdFrames(match);
  client.setInput({ move: -1 });
  match.clients[1].setInput({ move: 1 });
  match.run({ seconds: 1, until: () => match.world.state.runners.at(1)!.x === 2 });
  assertEquals(client.world!.state.runners.at(1)!.x, 0);
  const state = stateOf(match);
  deliver(state);
  match.run({ seconds: 1, until: () => since(match, 0, "rollbacks") > 0 });
  const tick = client.world!.tick, hash = client.world!.hash();
  assertGreater(tick, state.tick + 8);
  runTicks(match, 20);
  assertEquals([since(match, 0, "rollbacks"), hash], [1, hashes.get(tick)]);
});

Deno.test("a rollback client plays on States alone", () => {
  const match = scene({ room: { stateEvery: 6 }, bots: true, network: "wifi" });
  tapDown(match.peers[0], (messages) => messages.filter(({ type }) => type !== "frames"));
  match.clients[0].on("status", (status) => assert(false, `It became ${status}.`));
  match.run({ seconds: 10 });
  assertGreater(since(match, 0, "statesApplied"), 90);
  assertGreater(since(match, 0, "rollbacks"), 90);
  assertEquals([since(match, 0, "stalledMs"), since(match, 0, "desyncs")], [0, 0]);
  assertGreater(match.clients[0].world!.tick, match.world.tick);
});

testBothModes("a corrupted word is noticed, named to the server and repaired", (options) => {
  const reports: Desync[] = [], noticed: number[] = [];
  const listener = { desynced: (desync: Desync) => reports.push(desync) };
  const match = scene({ client: options, network: "mobile", bots: true, listener });
  const [client] = match.clients, tick = client.confirmed!.tick;
  client.on("desync", ({ tick }) => noticed.push(tick));
  client.confirmed!.state.runners.at(1)!.lives += 7;
  match.run({ seconds: 1 });
  assertEquals(noticed.length, 1);
  assertLess(noticed[0] - tick, 10);
  match.run({ seconds: 3 });
  const differences = [{ field: "runners[1].lives", left: 7, right: 0 }];
  assertEquals(reports, [{ seat: 0, player: "player-0", tick: noticed[0], differences }]);
  assertEquals([client.totals.desyncs, client.confirmed!.state.runners.at(1)!.lives], [1, 0]);
  assertEquals(match.clients[1].totals.desyncs, 0);
});

Deno.test("a client that differs again on every tick still names its fields to the server", () => {
  for (const network of ["lan", "wifi", "mobile"] as const) {
    const reports: Desync[] = [];
    const match = scene({ network, listener: { desynced: (desync) => reports.push(desync) } });
    match.peers[0].drive = () => match.clients[0].confirmed!.state.runners.at(1)!.lives++;
    match.run({ seconds: 10 });
    // Where a State overtakes lost frames, the two worlds cannot be brought to one tick.
    const named = reports.filter(({ differences }) => differences[0]?.field === "runners[1].lives");
    assertGreater(named.length, 0.5 * match.counters.desyncs, network);
  }
});

const heap = defineGame({
  name: "heap",
  version: 1,
  maxPlayers: 4,
  input: { move: input.axis() },
  physics: { bodies: 1001, shapes: 1003, contacts: 4000 },
  setup({ physics }) {
    const wall = (x: number, y: number, width: number, height: number) =>
      ({ type: "box", center: vector(x, y), width: fixed(width), height: fixed(height) }) as const;
    const shapes = [wall(0, -1, 44, 2), wall(-21, 20, 2, 44), wall(21, 20, 2, 44)];
    physics.bodies.create({ type: "static", shapes });
    for (let i = 0; i < 1000; i++) {
      const row = i >> 5, position = vector(-18.5 + 1.15 * (i & 31) + row % 2 / 2, 1 + 1.15 * row);
      physics.bodies.create({ position, shapes: [{ type: "circle", radius: fixed(0.5) }] });
    }
  },
  step: (world) => world.physics.step(),
});

Deno.test("a player joins a world of 1,000 bodies over mobile within 5 s", () => {
  const match = warmMatch(heap, { players: 0 });
  match.join({ network: "mobile", client: { mode: "lockstep" } });
  let largest = 0;
  match.peers[0].tamperUp = match.peers[0].tamperDown = (datagram) => {
    largest = Math.max(largest, datagram.length);
    return datagram;
  };
  assertLess(secondsUntilLive(match, 0), 5);
  assertGreater(match.clients[0].totals.downBytes, 20_000);
  assertLessOrEqual(largest, MAX_DATAGRAM_BYTES);
  assertSound(match);
});
