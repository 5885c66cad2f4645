import { assert, assertAlmostEquals, assertEquals, assertLess, assertThrows } from "@std/assert";
import { shooter } from "../../bench/network/shooter.ts";
import { defineGame, field, input, KillCam, OfflineMatch, View } from "../../mod.ts";
import { LiveScrubber } from "../../ui/inspector/live_scrubber.ts";
import { bushes } from "./bushes.ts";
import { assertSound, testBothModes, warmMatch } from "./scene.ts";

/** Its one thing is as many metres along as there have been ticks, and every tenth has an event. */
const counter = defineGame({
  ...{ name: "counter", version: 1, maxPlayers: 1, numbers: "plain", tickRate: 50 },
  input: { tap: input.button() },
  state: { x: field.int, noise: field.array(200, field.int) },
  events: { beat: {} },
  step(world) {
    world.state.x++;
    for (let i = 0; i < 200; i++) world.state.noise[i] = world.random.bits() | 0;
    if (world.tick % 10 === 0) world.emit("beat", world.tick);
  },
});

function offline(options) {
  const match = new OfflineMatch(counter), cam = new KillCam(match, options);
  match.step(100);
  return { match, cam };
}

Deno.test("a View draws a clip smoothly at any speed, and each of its events comes once", () => {
  for (const speed of [0.1, 0.5, 1, 3.7, 1000]) {
    const { match, cam } = offline({ seconds: 1 }), beats = [];
    const view = new View(cam, ({ state }) => [{ key: 0, position: { x: state.x, y: 0 } }]);
    cam.on("event", ({ key }) => beats.push(key));
    assert(cam.play({ seconds: 0.6, toTick: 90, speed }));
    let last;
    for (let nowMs = 0; cam.isPlaying; nowMs += 16) {
      // The match goes on, and soon has nothing left of the clip's ticks.
      if (nowMs < 1500) match.step();
      cam.update(nowMs);
      view.update(nowMs);
      if (!cam.isPlaying) break;
      last = view.entities.get(0).x;
      assertAlmostEquals(last, Math.min(60 + speed * nowMs / 20, 90), 1e-6);
    }
    assertEquals([last, beats, view.entities.size], [90, [70, 80, 90], 0]);
  }
});

Deno.test("it keeps to its seconds and to its bytes", () => {
  const firstTick = (options) => {
    const { cam } = offline(options);
    assert(cam.play());
    return cam.world.tick;
  };
  assertEquals(firstTick({ seconds: 0.5 }), 75);
  // A tick has 800 bytes that nothing can shorten.
  assertLess(100 - firstTick({ maxBytes: 8000 }), 10);
  assertEquals(firstTick({ maxBytes: 0 }), 99);
});

Deno.test("it can pause, stop in a listener, and says when it has nothing to play", () => {
  const { match, cam } = offline({ seconds: 1 });
  assertEquals([cam.play({ toTick: 20 }), cam.world], [false, undefined]);
  cam.play({ speed: 0 });
  for (const nowMs of [0, 500]) cam.update(nowMs);
  assertEquals(cam.world.tick, 50);
  let heard = 0;
  cam.on("event", () => (heard++, cam.stop()));
  cam.speed = 2;
  cam.update(1000);
  assertEquals([heard, cam.isPlaying], [1, false]);
  assertThrows(() => cam.speed = -1, RangeError, "speed");
  assertThrows(() => new KillCam(match, { seconds: NaN }), RangeError, "seconds");
  cam.close();
  match.step(10);
  assertEquals(cam.play(), false);
});

testBothModes("a client replays what the server had, up to the event that it answers", (client) => {
  const hashes = new Map(), stepped = (hash) => match && hashes.set(match.world.tick, hash);
  let match = undefined, shot;
  match = warmMatch(shooter(300), {
    network: "mobile",
    tickRate: 20,
    client,
    listener: { stepped },
  });
  const [player] = match.clients, cam = new KillCam(player);
  match.run({ seconds: 2 });
  player.on("event", (event) => {
    if (event.stage === "confirmed" && !shot) cam.play({ seconds: 1, toTick: (shot = event).tick });
  });
  assert(match.run({ seconds: 2, until: () => cam.isPlaying }));
  const shown = new Set();
  for (; cam.isPlaying; cam.update(match.nowMs)) {
    shown.add(cam.world.tick);
    assertEquals(cam.world.hash(), hashes.get(cam.world.tick));
    match.run({ seconds: 0.02 });
  }
  assertEquals([shown.size, Math.max(...shown)], [21, shot.tick]);
  assertSound(match);
});

Deno.test("under views a clip and the inspector show the player's view, online and offline", () => {
  const game = bushes({ hasBodies: true });
  const online = warmMatch(game, { network: "mobile" }), local = new OfflineMatch(game);
  local.addPlayer();
  local.addBot();
  local.step(5);
  const cases = [
    [online.clients[0], () => online.run({ seconds: 0.05 })],
    [local, () => local.step()],
  ];
  for (const [source, tick] of cases) {
    const cam = new KillCam(source), scrubber = new LiveScrubber(source), hashes = new Map();
    for (let i = 0; i < 20; i++, tick()) {
      const world = source.confirmed ?? source.world;
      hashes.set(world.tick, world.hash());
    }
    const check = (world) => {
      assertEquals([world.isPartial, world.state.heroes.size, world.state.prize], [true, 1, 0]);
      if (hashes.has(world.tick)) assertEquals(world.hash(), hashes.get(world.tick));
    };
    assert(cam.play({ speed: 3 }));
    for (let nowMs = 0; cam.isPlaying; cam.update(nowMs += 40)) {
      [cam.world, cam.previous].forEach(check);
    }
    for (let at = scrubber.firstTick; at <= scrubber.lastTick; at++) {
      scrubber.seek(at);
      check(scrubber.read().confirmed.world);
    }
  }
});
