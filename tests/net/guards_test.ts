// What a room does with datagrams that no honest client sends.
import { assert, assertEquals, assertGreater, assertLess, assertLessOrEqual } from "@std/assert";
import { defineGame, field, input } from "../../mod.ts";
import { chaCha } from "../../net/protocol/cipher.ts";
import type { ClientMessage, Input } from "../../net/protocol/client_messages.ts";
import type { Violation } from "../../net/room/listener.ts";
import type { SimulatorOptions } from "../../net/simulator/simulator.ts";
import { assertSound, scene, secondsUntilLive, since, warmMatch } from "./scene.ts";
import { find, serverMessages, tapDown, tapUp } from "./wiretap.ts";

type Match = ReturnType<typeof scene>;

const encryptedScene = (options?: SimulatorOptions) => scene({ ...options, cipher: chaCha });

/** A third party's address, and the bytes that the server has sent to it. */
function stranger(address = "stranger") {
  const path = {
    address,
    bytes: 0,
    send: (datagram: Uint8Array) => void (path.bytes += datagram.length),
  };
  return path;
}

/** Keeps client 0's next datagram from the server, and gives it. */
function intercept(match: Match) {
  let caught: Uint8Array | undefined;
  match.peers[0].tamperUp = (datagram) => void (caught = datagram);
  match.run({ seconds: 1, until: () => caught !== undefined });
  match.peers[0].tamperUp = undefined;
  return caught!;
}

/** A match in which client 0 cheats for a second. Gives the violations that were reported. */
function cheat(change: (input: Input) => ClientMessage[], options: SimulatorOptions = {}) {
  const violations: Violation[] = [];
  const match = scene({ ...options, listener: { violated: (each) => violations.push(each) } });
  tapUp(match.peers[0], (messages) => change(find(messages, "input")!));
  match.run({ seconds: 1 });
  const kinds = [...new Set(violations.map(({ kind, seat }) => `${kind} by ${seat}`))];
  const xs = [...match.world.state.runners].map(({ x }) => x);
  return { match, violations, kinds, xs };
}

Deno.test("nothing that a player says can be read on the wire", () => {
  const match = encryptedScene(), wire: number[] = [];
  match.peers[0].tamperUp = match.peers[1].tamperDown = (datagram) => {
    wire.push(...datagram);
    return datagram;
  };
  match.clients[0].sendCommand("attack at dawn");
  match.run({ seconds: 1 });
  assertEquals(match.clients[1].confirmed!.state.runners.at(0)!.said, 1);
  assert(!String.fromCharCode(...wire).includes("attack"));
});

Deno.test("a datagram with any bit changed is dropped, and gets no answer", () => {
  const match = encryptedScene(), datagram = intercept(match), path = stranger();
  const accepted = match.counters.datagramsIn;
  for (let bit = 0; bit < datagram.length * 8; bit++) {
    const changed = datagram.slice();
    changed[bit >> 3] ^= 1 << (bit & 7);
    match.room.receive(changed, path, match.nowMs);
  }
  assertEquals([match.counters.datagramsIn, path.bytes], [accepted, 0]);
  // Among those were numbers far ahead, which must not have locked the real sender out.
  match.room.receive(datagram, match.peers[0].path, match.nowMs);
  assertEquals(match.counters.datagramsIn, accepted + 1);
  assertSound(match);
});

Deno.test("short, oversized and nonsense datagrams are counted, and get no answer", () => {
  const match = encryptedScene(), path = stranger(), real = intercept(match);
  const oversized = new Uint8Array(549);
  oversized.set(real);
  for (const datagram of [new Uint8Array(0), real.subarray(0, 20), oversized, new Uint8Array(99)]) {
    match.room.receive(datagram, path, match.nowMs);
  }
  assertEquals([match.counters.drops.size, match.counters.drops.session, path.bytes], [3, 1, 0]);
  assertSound(match);
});

Deno.test("a datagram that is played back is dropped, however much later", () => {
  const match = encryptedScene(), datagram = intercept(match), path = stranger();
  match.room.receive(datagram, match.peers[0].path, match.nowMs);
  for (const seconds of [0, 1, 10]) {
    match.run({ seconds });
    match.room.receive(datagram, path, match.nowMs);
  }
  assertEquals([match.counters.drops.repeat, path.bytes], [3, 0]);
});

Deno.test("a datagram sent back to its sender does not open: each way has its own key", () => {
  const match = encryptedScene();
  match.peers[0].tamperDown = () => undefined;
  match.run({ seconds: 0.2 });
  const { totals } = match.clients[0], dropped = totals.droppedDatagrams;
  match.clients[0].receive(intercept(match), match.peers[0].localMs);
  const { clientKey, serverKey } = match.peers[0].ticket!;
  assert(`${clientKey}` !== `${serverKey}`);
  assertEquals(totals.droppedDatagrams, dropped + 1);
});

Deno.test("a client whose address changes plays on within a second", () => {
  const match = encryptedScene({ network: "mobile", bots: true });
  match.clients[0].on("status", (status) => assert(false, `It became ${status}.`));
  match.peers[0].moveTo("another tower");
  match.run({ seconds: 1 });
  assertLess(match.world.tick - match.clients[0].confirmed!.tick, 10);
  assertSound(match);
});

Deno.test("copies that win the race from another address move nothing and amplify nothing", () => {
  const match = encryptedScene({ network: "wifi" }), path = stranger();
  let copiedBytes = 0;
  match.peers[0].tamperUp = (datagram) => {
    copiedBytes += datagram.length;
    match.room.receive(datagram, path, match.nowMs);
    assertLessOrEqual(path.bytes, copiedBytes);
    return datagram;
  };
  match.run({ seconds: 5 });
  assertEquals(since(match, 0, "stalledMs"), 0);
  assertSound(match);
});

Deno.test("an address gets no more than it sent until it answers the challenge", () => {
  const match = scene();
  match.join();
  const peer = match.peers[2];
  let upBytes = 0, downBytes = 0;
  // The least that a datagram can hold, which is less than a challenge.
  tapUp(peer, () => []);
  const empty = peer.tamperUp!;
  peer.tamperUp = (datagram) => {
    const sent = empty(datagram)!;
    upBytes += sent.length;
    return sent;
  };
  peer.tamperDown = (datagram) => {
    assertLessOrEqual(downBytes += datagram.length, upBytes);
    return datagram;
  };
  match.run({ seconds: 2 });
  assertGreater(downBytes, 0);
  assertEquals(match.world.players.at(2), undefined);
});

Deno.test("a wrong answer to the challenge proves nothing", () => {
  const match = scene();
  match.join();
  tapDown(match.peers[2], (messages) => {
    return messages.map((each) => each.type === "challenge" ? { ...each, token: 1 } : each);
  });
  match.run({ seconds: 2 });
  assertEquals([match.clients[2].status, match.world.players.at(2)], ["connecting", undefined]);
});

Deno.test("a ticket that is not used in time is worth nothing, and frees its seat", () => {
  for (const spectate of [false, true]) {
    const match = scene({ room: { ticketMs: 1000 } }), held: Uint8Array[] = [];
    match.join({ spectate });
    match.peers[2].tamperUp = (datagram) => void held.push(datagram);
    match.run({ seconds: 1.5 });
    match.room.receive(held[0], match.peers[2].path, match.nowMs);
    assertEquals([match.counters.drops.session, match.room.roster.seats[2]], [1, undefined]);
  }
});

Deno.test("input for another seat moves no one", () => {
  const { kinds, xs } = cheat((each) => [{ ...each, seat: 1, inputs: [Int32Array.of(1, 0, 0)] }]);
  assertEquals([kinds, xs], [["seat by 0"], [0, 0]]);
});

Deno.test("input outside its declared range is refused", () => {
  const { kinds, xs } = cheat((each) => [{ ...each, inputs: [Int32Array.of(2, 0, 0)] }]);
  assertEquals([kinds, xs], [["range by 0"], [0, 0]]);
});

Deno.test("input beyond the window is refused", () => {
  const { match, kinds } = cheat((each) => [
    { ...each, newestTick: each.newestTick + 200, inputs: [Int32Array.of(1, 0, 0)] },
  ]);
  match.run({ seconds: 4 });
  assertEquals([kinds, match.world.state.runners.at(0)!.x], [["window by 0"], 0]);
});

Deno.test("a sealed tick cannot be rewritten", () => {
  const { xs } = cheat((each) => [
    { ...each, newestTick: each.clientAckServerTick, inputs: [Int32Array.of(1, 0, 0)] },
  ]);
  assertEquals(xs, [0, 0]);
});

Deno.test("a game's own check refuses an input, and a hook can remove the player", () => {
  const wary = defineGame({
    name: "wary",
    version: 1,
    maxPlayers: 2,
    input: { bet: input.integer(0, 100) },
    state: { pot: field.int },
    checkInput: ({ bet }) => bet <= 10,
    step(world) {
      for (const { input } of world.players) world.state.pot += input.bet;
    },
  });
  const violated = ({ kind, player, count }: Violation) => {
    if (count === 5) match.unseat(player, "removed", `Five times ${kind}.`);
  };
  const match = warmMatch(wary, { bots: false, listener: { violated } });
  match.clients[0].setInput({ bet: 100 });
  match.run({ seconds: 1 });
  assertEquals([match.world.state.pot, match.world.players.at(0)], [0, undefined]);
  assertEquals(match.clients[0].closed, { reason: "removed", detail: "Five times check." });
});

Deno.test("a session that sends too fast is counted and cut short, and others notice nothing", () => {
  const violations: Violation[] = [], violated = (each: Violation) => violations.push(each);
  const match = scene({ room: { datagramsPerSecond: 100 }, listener: { violated } });
  const accepted = match.counters.datagramsIn;
  match.peers[0].clockRate = 20;
  match.run({ seconds: 5 });
  assertLess(match.counters.datagramsIn - accepted, 5 * 160 + 210);
  assertEquals(violations.find(({ kind }) => kind === "flood")?.seat, 0);
  assertEquals([since(match, 1, "missedInputs"), since(match, 1, "stalledMs")], [0, 0]);
});

Deno.test("a session that asks for everything gets no more than its download limit", () => {
  const match = scene({ room: { downloadBytesPerSecond: 2000 }, bots: true, players: 8 });
  match.run({ seconds: 15 });
  tapUp(match.peers[0], (messages) => [
    ...messages,
    { type: "frameRequest", firstTick: match.world.tick - 800, count: 800 },
    { type: "stateRequest", mismatchTick: 0 },
  ]);
  let extra = 0;
  match.peers[0].tamperDown = (datagram) => {
    if (!serverMessages(datagram).some(({ type }) => type === "ack")) extra += datagram.length;
    return datagram;
  };
  match.run({ seconds: 10 });
  assertGreater(extra, 10_000);
  assertLess(extra, 22_000);
});

Deno.test("repeated hash mismatches are counted for their player, twice a second at most", () => {
  let mismatchTick = 0;
  const { violations } = cheat((each) => {
    const claim = () => ({ type: "stateRequest", mismatchTick: ++mismatchTick } as const);
    return [each, claim(), claim()];
  });
  assertEquals(violations.map(({ kind, count }) => [kind, count]), [["desync", 1], ["desync", 2]]);
});

Deno.test("spectators past the limit are refused, and their input and commands do nothing", () => {
  const match = scene({ room: { maxSpectators: 1 } });
  match.join({ spectate: true });
  secondsUntilLive(match, 2);
  match.join({ spectate: true });
  tapUp(match.peers[2], (messages) => [
    {
      ...find(messages, "input")!,
      newestTick: match.world.tick + 5,
      inputs: [Int32Array.of(1, 0, 0)],
    },
    { type: "command", number: 0, text: "finish" },
  ]);
  match.run({ seconds: 2 });
  assertEquals([match.clients[3].status, match.world.phase], ["connecting", "playing"]);
  assertEquals(match.world.state.runners.at(0)!.x, 0);
});

Deno.test("a datagram that is stuffed with messages is malformed", () => {
  assertEquals(cheat((each) => Array(25).fill(each)).kinds, ["malformed by 0"]);
});
