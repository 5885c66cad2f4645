import { assert, assertEquals, assertGreater, assertLess, assertMatch } from "@std/assert";
import { Match } from "../../engine/game/match.ts";
import { LARGE_STATES } from "../../net/protocol/client_messages.ts";
import { codeState, decodeState } from "../../net/protocol/state_codec.ts";
import { bulky } from "./bulky.ts";
import { assertGetsIn, lateJoin, link, runToShare } from "./downloads.ts";
import { testBothModes } from "./scene.ts";
import { find, tapDown, tapUp } from "./wiretap.ts";

/** Over 20 s on this link, which is more than the frames that are kept without a download. */
const KB = 120, network = link("mobile", 64);

testBothModes("a State that outlasts the history of frames gets its player in", (options) => {
  const { match, client } = lateJoin(KB, { network, client: options }, { tickRate: 20 });
  assertGetsIn(match, client, 60);
  assertGreater(match.nowMs, 20_000);
});

Deno.test("a download goes on after an outage, for a player and for a spectator", () => {
  for (const [seconds, spectate] of [[1.2, false], [45, false], [30, true]] as const) {
    const room = { ticketMs: 1e6 };
    const { match, client } = lateJoin(KB, { network, spectate }, { room });
    runToShare(match, client, 0.5);
    match.cut(0, { seconds });
    assertGetsIn(match, client, seconds + 40, `${seconds} s`);
    assertLess(client.totals.downBytes, 2000 * KB);
  }
});

testBothModes("a desync is mended by a slow State, and play goes on meanwhile", (options) => {
  const { match, client } = lateJoin(KB, { client: options });
  assertGetsIn(match, client, 10);
  match.setNetwork(0, network);
  match.run({ seconds: 2 });
  (client.confirmed!.state as { sum: number }).sum++;
  runToShare(match, client, 0.9);
  assertEquals(client.status, "live");
  assertGetsIn(match, client, 30);
});

Deno.test("periodic States neither cut a download short nor flood a live player", () => {
  const { match, client } = lateJoin(KB, { network }, { room: { stateEvery: 1 } });
  assertGetsIn(match, client, 60);
  match.run({ seconds: 5 });
  assertEquals(client.status, "live");
});

Deno.test("a player who is fetching the world keeps the seat, and is not yet ready", () => {
  const { match, client } = lateJoin(KB, { network }, { room: { keepSeatMs: 5000 } });
  runToShare(match, client, 0.9);
  const player = () => match.world.players.at(0)!;
  assertEquals([player().connected, player().ready], [true, false]);
  assertGetsIn(match, client, 20);
  assert(player().ready);
});

Deno.test("a client whose link drops every full datagram is told so", () => {
  const { match, client } = lateJoin(KB, {});
  tapDown(match.peers[0], (messages) => find(messages, "state") ? undefined : messages);
  match.run({ seconds: 130 });
  assertMatch(client.closed!.detail, /^The world is 1\d\d kB, .* too slow .* 0% came in 2 minutes/);
});

Deno.test("a client that keeps asking for States that came too late is told so", () => {
  const { match, client } = lateJoin(KB / 2, { network });
  // It never gets the frames after a State, as if it had not kept them.
  tapDown(match.peers[0], (messages) => messages.filter(({ type }) => type !== "frames"));
  tapUp(match.peers[0], (messages) => [
    ...messages.filter(({ type }) => type !== "frameRequest"),
    { type: "stateRequest", mismatchTick: 0 },
  ]);
  match.run({ seconds: 90, until: () => !!client.closed });
  assertMatch(client.closed!.detail, /twice to no avail/);
});

Deno.test("a State of over 4 MB goes only to a client that says it takes one", () => {
  const { match, client } = lateJoin(4200, {}), newer = match.join();
  tapUp(
    match.peers[0],
    (all) => all.filter((it) => !("tick" in it && it.tick === LARGE_STATES.tick)),
  );
  match.run({ seconds: 5, until: () => !!client.closed && !!newer.download });
  assertMatch(client.closed!.detail, /^The world is 4\.\d MB, and this client takes at most 4 MB/);
  assertGreater(newer.download!.totalBytes, 4.1e6);
});

Deno.test("a large world is coded in slices, as it was at the first of them", () => {
  for (const [rows, least, most] of [[3000, 1, 1], [3900, 2, 3], [12_000, 4, 5]]) {
    const match = new Match(bulky(rows)), world = match.createWorld(), copy = match.createWorld();
    const frame = match.rules.createFrame();
    world.advance(frame);
    const hash = world.hash(), slices = codeState(world);
    let slice, count = 1;
    for (; !(slice = slices.next()).done; count++) world.advance(frame);
    assert(count >= least && count <= most, `${rows} rows took ${count} slices`);
    decodeState(slice.value, copy);
    assertEquals([copy.tick, copy.hash()], [1, hash]);
  }
});

Deno.test("a world whose one step uses up a drawn frame's budget still catches up", () => {
  const { match, client } = lateJoin(KB, { network }), [peer] = match.peers;
  const update = peer.client.update.bind(peer.client);
  peer.client.update = (nowMs) => update(nowMs, () => false);
  peer.frameMs = 100;
  assertGetsIn(match, client, 100);
});
