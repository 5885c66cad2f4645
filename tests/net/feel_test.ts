// What a player sees and hears.
import { assert, assertAlmostEquals, assertEquals, assertGreater, assertLess } from "@std/assert";
import { type EventNotice, type Fixed, View } from "../../mod.ts";
import type { runners } from "../support/runners.ts";
import { assertSound, runTicks, scene, since, testBothModes } from "./scene.ts";
import { tapUp } from "./wiretap.ts";

type Match = ReturnType<typeof scene>;
const FRAME_MS = 1000 / 144;

function tap(match: Match, index: number) {
  match.clients[index].setInput({ fire: true });
  match.clients[index].setInput({ fire: false });
}

function listen(match: Match, index: number) {
  const notices: EventNotice[] = [];
  match.clients[index].on("event", (notice) => notices.push(notice));
  return notices;
}

/** Draws client 0 at 144 Hz, and gives the list of places at which it has drawn runner 1. */
function draw(match: Match) {
  const [peer] = match.peers, drawn: number[] = [];
  const view = new View<typeof runners.schema>(peer.client, (world, add) => {
    const { x, lives } = world.state.runners.at(1)!;
    add({
      key: 1,
      position: { x: x << 16 as number as Fixed, y: 0 as Fixed },
      life: lives,
      data: undefined,
    });
  });
  peer.frameMs = FRAME_MS;
  peer.drive = () => {
    view.update(peer.localMs);
    drawn.push(view.entities.get(1)!.x);
  };
  return drawn;
}

const stepsOf = (places: number[]) => places.slice(1).map((x, i) => x - places[i]);

Deno.test("an opponent who runs steadily causes no rollback and no jump, at 200 ms", () => {
  const match = scene({ network: { delayMs: 100 } });
  match.clients[1].setInput({ move: 1 });
  match.run({ seconds: 2 });
  match.startMeasuring();
  const drawn = draw(match);
  match.run({ seconds: 10 });
  assertEquals(since(match, 0, "rollbacks"), 0);
  for (const step of stepsOf(drawn)) assertAlmostEquals(step, 60 / 144, 0.03);
});

Deno.test("with the strict hold, that opponent is predicted to stop after six ticks", () => {
  const match = scene({ network: { delayMs: 100 }, client: { remoteHold: "strict" } });
  match.clients[1].setInput({ move: 1 });
  match.run({ seconds: 2 });
  const { world, confirmed } = match.clients[0];
  assertEquals(world!.state.runners.at(1)!.x - confirmed!.state.runners.at(1)!.x, 6);
});

Deno.test("prediction pauses at its limit when frames stop, and opponents stop before that", () => {
  const match = scene({ network: { delayMs: 30 } }), [client] = match.clients;
  match.clients[1].setInput({ move: 1 });
  match.run({ seconds: 1 });
  match.cut(0, { seconds: 5 });
  match.run({ seconds: 0.9 });
  const { world, confirmed } = client;
  assertEquals(world!.tick - confirmed!.tick, 30);
  assertLess(world!.state.runners.at(1)!.x - confirmed!.state.runners.at(1)!.x, 15);
  assertGreater(since(match, 0, "stalledMs"), 300);
});

Deno.test("rollbacks over ticks that were already predicted report no desync", () => {
  const match = scene({ players: 4, network: "awful", bots: true });
  match.run({ seconds: 20 });
  assertGreater(match.report().rollbacks, 500);
  assertSound(match);
});

Deno.test("the player's own input shows on the next tick, however long the link", () => {
  const match = scene({ network: { delayMs: 75 } }), [client] = match.clients;
  client.setInput({ move: 1 });
  match.run({ seconds: 1 / 59 });
  assertGreater(client.world!.state.runners.at(0)!.x, 0);
});

Deno.test("input delay trades delay for shallower rollbacks", () => {
  const [undelayed, ...delayed] = ([0, 3, "auto"] as const).map((inputDelay) => {
    const match = scene({ network: "mobile", client: { inputDelay } }), [client] = match.clients;
    // The depth varies with each loss, so the three are compared at the same moments.
    const depths = Array.from({ length: 60 }, () => {
      match.run({ seconds: 1 / 60 });
      return client.world!.tick - client.confirmed!.tick;
    });
    const startMs = match.nowMs;
    client.setInput({ move: 1 });
    match.run({ seconds: 1, until: () => client.world!.state.runners.at(0)!.x > 0 });
    const delayTicks = Math.floor((match.nowMs - startMs) * 0.06);
    assertEquals(delayTicks, inputDelay === 0 ? 0 : 3);
    return depths;
  });
  const shallower = undelayed.map((depth) => depth - 3);
  assertEquals(delayed, [shallower, shallower]);
});

Deno.test("input delay that covers the lead leaves no rollback at all", () => {
  const rollbacks = [0, 6].map((inputDelay) => {
    const match = scene({ network: { delayMs: 15 }, client: { inputDelay }, bots: true });
    match.run({ seconds: 10 });
    return since(match, 0, "rollbacks");
  });
  assertGreater(rollbacks[0], 10);
  assertEquals(rollbacks[1], 0);
});

Deno.test("a correction is blended away over a few frames, and a respawn is not", () => {
  const match = scene({ network: { delayMs: 100 } }), drawn = draw(match);
  match.clients[1].setInput({ move: 1 });
  match.run({ seconds: 1 });
  // The news comes 14 ticks late, and so is a jump of 14.
  assertLess(Math.max(...stepsOf(drawn)), 3);
  assertAlmostEquals(drawn.at(-1)!, match.clients[0].world!.state.runners.at(1)!.x, 1.01);
  match.clients[1].setInput({ move: 0 });
  match.run({ seconds: 1 });
  const far = drawn.at(-1)!;
  drawn.length = 0;
  match.clients[1].sendCommand("respawn");
  match.run({ seconds: 1 });
  assertEquals([...new Set(drawn.map(Math.round))], [Math.round(far), 0]);
  assertSound(match);
});

Deno.test("each shot is predicted once and confirmed once, however often it is replayed", () => {
  const match = scene({ players: 4, network: "awful", bots: true }), notices = listen(match, 0);
  match.peers[0].drive = undefined;
  match.clients[0].setInput({ fire: false });
  match.run({ seconds: 1 });
  notices.length = 0;
  const first = match.world.state.runners.at(0)!.shots + 1;
  for (let shot = 0; shot < 200; shot++) {
    tap(match, 0);
    match.run({ seconds: 0.15 });
  }
  match.run({ seconds: 1 });
  let moved = 0;
  for (let key = first; key < first + 200; key++) {
    const own = notices.filter((notice) => notice.key === key);
    assertEquals(own.map(({ stage, first }) => [stage, first]), [
      ["predicted", true],
      ["confirmed", false],
    ]);
    if (own[0].tick !== own[1].tick) moved++;
  }
  assertGreater(moved, 0);
  const others = notices.filter(({ key }) => key >> 16 !== 0);
  const firsts = others.filter(({ first }) => first).map(({ key }) => key);
  assert(firsts.length > 0 && new Set(firsts).size === firsts.length);
});

Deno.test("a shot that the server never takes is cancelled", () => {
  const match = scene({ network: "wifi" }), notices = listen(match, 0);
  tapUp(
    match.peers[0],
    (messages) => messages.map((each) => each.type === "input" ? { ...each, inputs: [] } : each),
  );
  runTicks(match, 90);
  tap(match, 0);
  match.run({ seconds: 1 });
  assertEquals(notices.map(({ stage }) => stage), ["predicted", "cancelled"]);
});

testBothModes("events that are met in a backlog are flagged", (client) => {
  const match = scene({ network: "wifi", client }), notices = listen(match, 0);
  match.cut(0, { seconds: 3 });
  match.run({ seconds: 1 });
  tap(match, 1);
  match.run({ seconds: 5 });
  tap(match, 1);
  match.run({ seconds: 1 });
  const confirmed = notices.filter(({ stage }) => stage === "confirmed");
  assertEquals(confirmed.map(({ catchingUp }) => catchingUp), [true, false]);
});

Deno.test("a client tells its ping and its loss in each direction", () => {
  const match = scene({ network: { delayMs: 40 } });
  match.peers[0].up.conditions = { ...match.peers[0].up.conditions, loss: 0.1 };
  match.run({ seconds: 60 });
  const { roundTripMs, lossUp, lossDown } = match.clients[0].network;
  assertAlmostEquals(roundTripMs, 80, 2);
  assertAlmostEquals(lossUp, 0.1, 0.03);
  assertEquals(lossDown, 0);
});

Deno.test("a client changes its mode in mid-match, and both modes share a room", () => {
  const match = scene({ network: "mobile", bots: true }), [client] = match.clients;
  for (const mode of ["lockstep", "rollback", "lockstep"] as const) {
    client.configure({ mode });
    match.run({ seconds: 2 });
    assertEquals(client.world!.tick > match.world.tick, mode === "rollback");
    assertSound(match);
  }
});

testBothModes("periodic States cost no event and no stall", (client) => {
  const [plain, periodic] = [0, 6].map((stateEvery) => {
    const match = scene({ network: "wifi", client, room: { stateEvery } });
    const notices = listen(match, 0);
    for (let shot = 0; shot < 300; shot++) {
      tap(match, shot % 2);
      match.run({ seconds: 0.07 });
    }
    match.run({ seconds: 1 });
    const confirmed = notices.filter(({ stage }) => stage === "confirmed").length;
    return [confirmed, since(match, 0, "stalledMs") < 20];
  });
  assertEquals([plain, periodic], [[300, true], [300, true]]);
});

Deno.test("an input delay of a whole second is steady", () => {
  const match = scene({ tickRate: 30, client: { inputDelay: 30 }, bots: true });
  match.clients[0].on("status", (status) => assert(false, `It became ${status}.`));
  match.run({ seconds: 10 });
  assertEquals(since(match, 0, "missedInputs"), 0);
});

Deno.test("what was predicted is cancelled when the client closes", () => {
  const match = scene({ network: "mobile" }), notices = listen(match, 0);
  tap(match, 0);
  match.run({ seconds: 0.04 });
  match.clients[0].leave(match.peers[0].localMs);
  assertEquals(notices.map(({ stage }) => stage), ["predicted", "cancelled"]);
});
