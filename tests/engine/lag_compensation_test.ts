import { assert, assertAlmostEquals, assertEquals, assertGreater, assertThrows } from "@std/assert";
import { carry } from "../../engine/game/carry.ts";
import { Match } from "../../engine/game/match.ts";
import { defineGame, fx, input, lagCompensation, OfflineMatch, Random, Replay } from "../../mod.ts";

/** At 50 Hz a tick is a whole number of milliseconds. */
const TICK_MS = 20;
const BASE = { name: "range", version: 1, maxPlayers: 1, tickRate: 1000 / TICK_MS };
const DISC = [{ type: "circle", radius: 0.5 }];

/** An empty world, and `tick`, which runs a function in `step` for a player with those lags. */
function range(options = {}) {
  let act;
  const game = defineGame({
    ...{ ...BASE, numbers: "plain", input: { fire: input.button() } },
    physics: { bodies: 40, gravity: { x: 0, y: 0 } },
    lagCompensation: lagCompensation({ limitMs: 200, ...options }),
    step(world) {
      act?.(world, world.players.at(0));
      world.physics.step();
    },
  });
  const match = new OfflineMatch(game), player = match.addPlayer();
  match.step();
  const tick = (action, $lagMs = 0, $leadMs = 0) => {
    let result;
    act = (world, player) => result = action?.(world, player);
    player.setInput({ $lagMs, $leadMs });
    match.step();
    act = undefined;
    return result;
  };
  /** A disc that goes up at 10 m/s, and so by 0.2 m a tick. */
  const runner = (x, more = {}) =>
    tick(({ physics }) =>
      physics.bodies.create({
        position: { x, y: 0 },
        velocity: { x: 0, y: 10 },
        shapes: DISC,
        ...more,
      })
    );
  /** What a player with that lag hits, who shoots along a level line. */
  const shoot = (y, lagMs) =>
    tick(
      (world, player) =>
        world.lagCompensation.seenBy(player).castRay({ x: 0, y }, { x: 20, y: 0 })?.body,
      lagMs,
    );
  return { game, match, tick, runner, shoot };
}

function scatter({ physics }, random, count) {
  const within = (size) => size * (2 * random.float() - 1);
  for (let i = 0; i < count; i++) {
    const category = 1 << i % 3;
    physics.bodies.create({
      type: ["dynamic", "dynamic", "kinematic", "static"][i % 4],
      position: { x: within(6), y: within(6) },
      ...i % 4 < 3 && { velocity: { x: within(5), y: within(5) }, angularVelocity: within(9) },
      shapes: [
        { type: "box", width: 1.5, height: 0.4, category },
        { type: "circle", radius: 0.3, center: { x: 1, y: 0 }, sensor: i % 5 === 0 },
      ],
    });
  }
}

function askEverything(bodies, seed) {
  const random = new Random(seed), within = (size) => random.int(-100, 100) / 100 * size;
  const from = { x: within(6), y: within(6) }, by = { x: within(12), y: within(12) };
  const filter = { mask: random.int(1, 7), sensors: seed % 2 === 0 };
  const query = { shape: { type: "box", width: 2, height: 1 }, position: from, ...filter };
  const overlaps = [], holders = [];
  bodies.overlap(query, overlaps);
  bodies.overlapPoint(from, holders, filter);
  const rays = [bodies.castRay(from, by, filter), bodies.castRayAll(from, by, filter)];
  return [rays, bodies.castShape(query, by), bodies.nearest(from, 5, filter), overlaps, holders];
}

Deno.test("every query answers as the world of that many ticks ago did, and changes nothing", () => {
  const [asked, left] = [range(), range()], past = [];
  let hits = 0;
  for (const { tick } of [asked, left]) tick((world) => scatter(world, world.random, 30));
  for (let i = 0; i < 150; i++) {
    const copy = asked.match.world.match.createWorld();
    copy.copyFrom(asked.match.world);
    past.unshift(copy);
    past.length = Math.min(past.length, 11);
    const age = i * 7 % past.length,
      ask = (world, player) => askEverything(world.lagCompensation.seenBy(player), i);
    const answers = asked.tick(ask, age * TICK_MS);
    assertEquals(answers, askEverything(past[age].physics, i), `on tick ${i}, ${age} ago`);
    hits += answers[0][1].length;
    left.tick(undefined, age * TICK_MS);
    assertEquals(asked.match.world.hash(), left.match.world.hash());
  }
  assertGreater(hits, 50);
});

Deno.test("between two ticks a body is between its two poses, and never further back than the limit", () => {
  const { match, tick, runner } = range(), body = runner(5, { angularVelocity: 5 });
  match.step(12);
  for (let lagMs = 0; lagMs <= 260; lagMs += 7) {
    tick(({ physics: { bodies }, lagCompensation }, player) => {
      const seen = lagCompensation.seenBy(player), seconds = Math.min(lagMs, 200) / 1000;
      assertAlmostEquals(seen.position(body).y, bodies.position(body).y - 10 * seconds, 0.001);
      assertAlmostEquals(
        Math.sin(bodies.angle(body) - seen.angle(body)),
        Math.sin(5 * seconds),
        0.002,
      );
    }, lagMs);
  }
});

Deno.test("what a player predicted is taken from the newer part of the picture", () => {
  const { match, tick, runner } = range(), own = runner(2), other = runner(5);
  match.step(12);
  for (const predicted of [own, (body) => body === own]) {
    tick(
      ({ physics, lagCompensation }, player) => {
        const seen = lagCompensation.seenBy(player, predicted);
        const behind = (body) => physics.bodies.position(body).y - seen.position(body).y;
        assertAlmostEquals(behind(own), 0.1, 0.001);
        assertAlmostEquals(behind(other), 1.5, 0.001);
      },
      150,
      140,
    );
  }
});

Deno.test("a body cannot be hit before the shooter could have seen it", () => {
  for (let waited = 0; waited < 10; waited++) {
    const { match, runner, shoot } = range();
    match.step(12);
    const body = runner(5, { velocity: { x: 0, y: 0 } });
    match.step(waited);
    assertEquals(shoot(0, 5.5 * TICK_MS), waited >= 5 ? body : undefined, `after ${waited} ticks`);
  }
});

Deno.test("a body that is gone, switched off or forgotten is not hit, and shields nothing", () => {
  const fates = [
    ({ physics }, body) => physics.bodies.destroy(body),
    ({ physics }, body) => physics.bodies.setEnabled(body, false),
    ({ lagCompensation }, body) => lagCompensation.forget(body),
    // Its row is taken by another, which must not get its past.
    ({ physics }, body) => {
      physics.bodies.destroy(body);
      physics.bodies.create({ position: { x: 3, y: 0 }, shapes: DISC });
    },
  ];
  for (const fate of fates) {
    const { match, tick, runner, shoot } = range(), still = { velocity: { x: 0, y: 0 } };
    const near = runner(3, still), far = runner(6, still);
    match.step(12);
    assertEquals(shoot(0, 150), near);
    tick((world) => fate(world, near));
    assertEquals(shoot(0, 150), far);
  }
});

Deno.test("a body that has been moved away is hit where it was seen, until the picture catches up", () => {
  const { match, tick, runner, shoot } = range(), body = runner(5, { velocity: { x: 0, y: 0 } });
  match.step(12);
  tick(({ physics }) => physics.bodies.setPosition(body, { x: 5, y: 50 }));
  assertEquals([shoot(0, 100), shoot(50, 100)], [body, undefined]);
  match.step(5);
  assertEquals([shoot(0, 100), shoot(50, 100)], [undefined, body]);
});

Deno.test("walls, and bodies outside the mask, are where they are now", () => {
  const { match, runner, shoot } = range({ mask: 2 });
  const marked = runner(5, { shapes: [{ ...DISC[0], category: 2 }] }), unmarked = runner(8);
  match.step(20);
  const y = (body) => match.world.physics.bodies.position(body).y;
  assertEquals(shoot(y(marked) - 2, 200), marked);
  assertEquals(shoot(y(unmarked), 200), unmarked);
  const wall = runner(2, {
    ...{ type: "static", velocity: undefined },
    shapes: [{ type: "box", width: 1, height: 60, category: 2 }],
  });
  assertEquals(shoot(y(marked) - 2, 200), wall);
});

Deno.test("a query that throws leaves every body in the present", () => {
  const { match, tick, runner } = range();
  runner(5);
  match.step(12);
  tick((world, player) => {
    const hash = world.hash(), seen = world.lagCompensation.seenBy(player);
    assertThrows(() => seen.castRay({ x: NaN, y: 0 }, { x: 1, y: 0 }), Error, "castRay: origin");
    assertEquals(world.hash(), hash);
    assertThrows(() => world.lagCompensation.seenBy(0), RangeError, "one of world.players");
  }, 100);
});

Deno.test("after an edit to the rules, shots go back only as far as the edit", () => {
  const { game, match, runner } = range(), body = runner(5);
  match.step(12);
  const world = carry(match.world, new Match(game, {})), frame = game.createFrame();
  const { y } = world.physics.bodies.position(body);
  frame.inputs[1] = 200;
  for (let i = 0; i < 3; i++) world.advance(frame);
  assertEquals(world.lagCompensation.seenBy({ seat: 0 }).position(body).y, y);
});

Deno.test("offline, in Fixed, a player aims at the blend that was drawn, and the replay agrees", () => {
  const lags = [];
  const game = defineGame({
    ...{ ...BASE, maxPlayers: 2, input: { fire: input.button() }, physics: {} },
    lagCompensation: lagCompensation({ limitMs: 100 }),
    setup: ({ physics }) => physics.bodies.create({ shapes: [{ type: "circle", radius: fx.ONE }] }),
    step(world) {
      for (const player of world.players) {
        const seen = world.lagCompensation.seenBy(player), [body] = world.physics.bodies;
        if (player.seat === 1) assertEquals(seen.lagMs, 0, "a bot sees the world itself");
        else if (player.input.fire.presses > 0) lags.push(seen.position(body).y);
      }
      world.physics.step();
    },
  });
  const match = new OfflineMatch(game, { record: true }), player = match.addPlayer(), drawn = [];
  match.addBot();
  for (let frame = 0; frame < 100; frame++) {
    match.update(frame * 7);
    player.setInput({ fire: frame % 10 === 5 });
    if (frame % 10 !== 5) continue;
    const [from, to] = [match.previous, match.world].map(({ physics: { bodies } }) =>
      bodies.position([...bodies][0]).y
    );
    drawn.push(from + (to - from) * match.fraction);
  }
  assertEquals(lags.length, 10);
  lags.forEach((y, i) => assertAlmostEquals(y, drawn[i], 2));
  const played = lags.splice(0), playback = Replay.open(match.replay()).play(game);
  while (playback.step());
  assertEquals(lags, played);
});

Deno.test("options that cannot be are refused by name", () => {
  for (const options of [undefined, {}, { limitMs: 0 }, { limitMs: 1001 }, { limitMs: 1.5 }]) {
    assertThrows(() => lagCompensation(options), Error, "limitMs");
  }
  assertThrows(() => lagCompensation({ limit: 100 }), TypeError, "limitMs");
  const bare = { ...BASE, input: { fire: input.button() }, step() {} };
  const plan = lagCompensation({ limitMs: 100 });
  assertThrows(() => defineGame({ ...bare, lagCompensation: plan }), TypeError, "physics");
  assert(range().game.identity.checksum !== range({ limitMs: 199 }).game.identity.checksum);
});
