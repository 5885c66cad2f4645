// The inspector's hold on live play, on the simulator.
import { assert, assertEquals, assertGreater, assertLess } from "@std/assert";
import { field, OfflineMatch } from "../../../mod.ts";
import { describeTick } from "../../../net/record/inspect.ts";
import { LiveScrubber } from "../../../ui/inspector/live_scrubber.ts";
import { stepBy } from "../../../ui/inspector/scrubber.ts";
import { TickHistory } from "../../../net/client/tick_history.ts";
import { eventNotes, seatNotes } from "../../../ui/inspector/tick_notes.ts";
import { assertSound, testBothModes, warmMatch } from "../../net/scene.ts";
import { runners } from "../../support/runners.ts";
import depot from "./depot.ts";

/** A match whose first client is being inspected, with the server's hash of each tick. */
function inspected(game, options = {}) {
  const hashes = [];
  let tick;
  const listener = { sealed: (sealed) => tick = sealed, stepped: (hash) => hashes[tick] = hash };
  const match = warmMatch(game, { tickRate: 20, listener, ...options });
  return { match, hashes, scrubber: new LiveScrubber(match.clients[0]) };
}

/** Every tick that it holds, described as confirmed and as predicted. */
function* described(scrubber) {
  for (scrubber.seek(0);; stepBy(scrubber, 1)) {
    const { confirmed, predicted } = scrubber.read();
    yield [describeTick(confirmed, field), predicted && describeTick(predicted, field)];
    if (scrubber.tick === scrubber.lastTick) return;
  }
}

testBothModes("each of the last ten seconds' ticks is the server's, either way", (client) => {
  const { match, hashes, scrubber } = inspected(runners, { network: "mobile", client });
  match.run({ seconds: 12 });
  const { firstTick, lastTick } = scrubber;
  assertEquals([lastTick - firstTick + 1, lastTick], [200, match.clients[0].confirmed.tick]);
  for (const way of [-1, 1]) {
    for (let i = 1; i < 200; i++) {
      stepBy(scrubber, way);
      const tick = way < 0 ? lastTick - i : firstTick + i,
        { confirmed, predicted } = scrubber.read();
      assertEquals(confirmed.world.hash(), hashes[tick]);
      assertEquals(confirmed.previous?.hash(), tick > firstTick ? hashes[tick - 1] : undefined);
      assertEquals(predicted?.world.tick, client.mode === "rollback" ? tick : undefined);
    }
    stepBy(scrubber, way);
    assertEquals(scrubber.tick, way < 0 ? firstTick : lastTick);
  }
});

Deno.test("a long pause holds its tick in bounded memory, and the match goes on the same", () => {
  const { match, hashes, scrubber } = inspected(runners, { network: "mobile" });
  const untouched = warmMatch(runners, { tickRate: 20, network: "mobile" });
  match.run({ seconds: 5 });
  scrubber.pause();
  const { tick, firstTick } = scrubber;
  match.run({ seconds: 70 });
  untouched.run({ seconds: 75 });
  assertEquals([scrubber.tick, scrubber.read().confirmed.world.hash()], [tick, hashes[tick]]);
  assertEquals([scrubber.firstTick, scrubber.lastTick], [firstTick, firstTick + 400]);
  assertEquals(match.world.hash(), untouched.world.hash());

  scrubber.resume();
  assertSound(match);
  assertEquals(scrubber.tick, match.clients[0].confirmed.tick);
  // Back over the ticks that were not kept.
  stepBy(scrubber, -100);
  assertEquals(scrubber.tick, firstTick + 400);
});

Deno.test("another's move shows as mispredicted, with its input, command and event", () => {
  const { match, scrubber } = inspected(depot, { bots: false, network: { delayMs: 60 } });
  match.run({ seconds: 0.5 });
  match.clients[1].setInput({ push: 1, ring: true });
  match.clients[1].sendCommand("hello");
  match.run({ seconds: 0.7 });
  const ticks = [...described(scrubber)];
  const [tick, predicted] = ticks.find(([{ events }]) => events.length > 0);
  assertEquals([tick.world.state.travel, predicted.world.state.travel], [0.0625, 0]);
  const [own, other] = seatNotes(tick, predicted).map(({ fields }) =>
    fields.filter((note) => note.predicted !== undefined)
  );
  assertEquals(own, []);
  assertEquals(other, [
    { field: "push", value: "1", predicted: "0" },
    { field: "ring", value: "down +1", predicted: "up" },
  ]);
  const notes = ticks.flatMap((pair) => eventNotes(...pair));
  assertEquals(notes.map(({ title, detail }) => `${title} ${detail}`).sort(), [
    "rang key 0 { seat: 1, at: (0.25, 4) }",
    'seat 1 sent "hello"',
  ]);
});

Deno.test("inputs that the server filled in are marked, and a reconnect keeps the history", () => {
  const { match, scrubber } = inspected(runners);
  const { firstTick } = scrubber;
  match.cut(0, { seconds: 2 });
  match.run({ seconds: 6 });
  const ticks = [...described(scrubber)].map(([tick]) => tick);
  const missed = (seat) => ticks.filter(({ inputs }) => inputs[seat].missed).length;
  assertGreater(missed(0), 0);
  assertEquals([missed(1), ticks.at(-1).inputs[0].missed], [0, false]);
  assertEquals([scrubber.firstTick, scrubber.lastTick], [
    firstTick,
    match.clients[0].confirmed.tick,
  ]);
});

Deno.test("a new epoch replaces the history, but not under a pause", () => {
  for (const isPaused of [false, true]) {
    const { match, hashes, scrubber } = inspected(runners);
    const saved = match.world.match.createWorld();
    saved.copyFrom(match.world);
    match.run({ seconds: 9 });
    if (isPaused) scrubber.pause();
    const { tick } = scrubber, hash = hashes[tick];
    match.restartServer(saved);
    match.run({ seconds: 5 });
    if (isPaused) {
      assertEquals([scrubber.tick, scrubber.read().confirmed.world.hash()], [tick, hash]);
    }
    scrubber.resume();
    assertSound(match);
    assertLess(scrubber.tick, tick);
    assertEquals(scrubber.read().confirmed.world.hash(), match.clients[0].confirmed.hash());
  }
});

Deno.test("once it is closed it takes no more ticks", () => {
  const { match, scrubber } = inspected(runners);
  const { lastTick } = scrubber;
  assertEquals(scrubber.read().confirmed.world.hash(), match.clients[0].confirmed.hash());
  scrubber.close();
  match.run({ seconds: 1 });
  assertEquals(scrubber.lastTick, lastTick);
});

Deno.test("a history keeps to its bytes, and always has two ticks", () => {
  for (const bytes of [0, 100, 1000]) {
    const match = new OfflineMatch(runners), history = new TickHistory({ ticks: 600, bytes });
    for (let i = 0; i < 100; i++) {
      match.step();
      history.add(match.world);
    }
    const count = history.newest.tick - history.oldest.tick + 1;
    assert(count < 100);
    assertEquals(count, Math.max(Math.floor(bytes / history.newest.state.length), 2));
  }
});
