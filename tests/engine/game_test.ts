import { assert, assertEquals, assertNotEquals, assertThrows } from "@std/assert";
import { LocalPlay } from "../../engine/game/local_play.ts";
import { Match } from "../../engine/game/match.ts";
import { identityMismatch } from "../../engine/game/rules.ts";
import { defineGame, field, fixed, input, table, vector } from "../../mod.ts";

const define = (parts) =>
  defineGame({
    name: "toy",
    version: 1,
    maxPlayers: 4,
    input: { act: input.button() },
    step() {},
    ...parts,
  });
const start = (parts, config) => new LocalPlay(new Match(define(parts), config));
const run = (play, ticks) => Array.from({ length: ticks }, () => play.step());

Deno.test("a definition that cannot be played is refused with what it needs", () => {
  const refusals = [
    [{ name: "two words" }, "a name of 1 to 32 letters"],
    [{ version: 1.5 }, "a version that is a whole number"],
    [{ maxPlayers: 33 }, "maxPlayers from 1 to 32"],
    [{ minPlayers: 5 }, "minPlayers from 1 to maxPlayers"],
    [{ step: undefined }, "a step function"],
    [{ input: {} }, "1 to 32 input fields, not 0"],
    [{ input: { x: "i8" } }, "input.x has no type"],
    [{ state: { total: 0 } }, "state.total has no type"],
    [{ events: { boom: { size: null } } }, "boom.size has no type"],
    [{ settings: { laps: { min: 1, max: 9, default: 0 } } }, "laps is a whole number from 1 to 9"],
    [{ settings: { laps: 3 } }, "settings.laps has no default"],
    [{ data: { map: [1, 40000] } }, "data.map[1] holds a number from -32768"],
    [{ data: { when: new Date(0) } }, "data.when is not plain data"],
  ];
  for (const [parts, reason] of refusals) assertThrows(() => define(parts), Error, reason);
});

Deno.test("inputs that cannot fit a datagram are refused with the arithmetic", () => {
  const sticks = { a: input.axis(16), b: input.axis(16), c: input.axis(16) };
  assertEquals(define({ maxPlayers: 32, input: sticks }).maxPlayers, 32);
  assertThrows(
    () => define({ maxPlayers: 32, input: { ...sticks, d: input.angle(16) } }),
    RangeError,
    "32 players × (64 bits of values + 6 flags) = 280 bytes, and 224 fit",
  );
});

Deno.test("a room's settings are checked, filled in and part of the hash", () => {
  const game = define({
    settings: {
      laps: { min: 1, max: 9, default: 3 },
      track: { oneOf: ["oval", "hills"], default: "oval" },
      rain: { default: false },
    },
  });
  const open = (settings) => new Match(game, { settings }).createWorld();
  assertEquals(open({ track: "hills" }).settings, { laps: 3, track: "hills", rain: false });
  assertNotEquals(open({ rain: true }).hash(), open({}).hash());
  assertThrows(() => open({ laps: 2.5 }), RangeError, "from 1 to 9, not 2.5");
  assertThrows(() => open({ track: "moon" }), RangeError, 'oval or hills, not "moon"');
  assertThrows(() => open({ rain: 1 }), RangeError, "true or false, not 1");
  assertThrows(() => open({ toString: 1 }), RangeError, "It has laps, track, rain");
  assertThrows(() => new Match(game, { tickRate: 9 }), RangeError, "10 to 120, not 9");
});

Deno.test("data arrives frozen and in fixed point, and takes no room in the state", () => {
  const { world } = start({ data: { name: "pit", spots: [{ x: 1.5, y: -2 }] } });
  assertEquals(world.data, { name: "pit", spots: [vector(1.5, -2)] });
  assertThrows(() => world.data.spots[0].x = 0, TypeError);
  assertEquals(world.block.words.length, start({}).world.block.words.length);
});

Deno.test("stale data or another declaration is told apart before it can desync", () => {
  const parts = {
    data: { speed: 4.5 },
    state: { mood: field.oneOf("calm", "cross") },
    input: { gear: input.integer(0, 5) },
  };
  const against = (change) =>
    identityMismatch(define(parts).identity, define({ ...parts, ...change }).identity);
  assertEquals(against({}), undefined);
  assertEquals(against({ version: 2 }), "version 2 of toy, not 1");
  const changes = [
    { data: { speed: 4.6 } },
    { state: { mood: field.oneOf("cross", "calm") } },
    { state: { ...parts.state, pets: table(2, {}) } },
    { input: { gear: input.integer(0, 6) } },
    { input: { gear: input.integer(1, 6) } },
    { minPlayers: 2 },
  ];
  for (const change of changes) assertEquals(against(change), "other data or declarations for toy");
});

Deno.test("the level is built once for a match, from its seed, settings and data", () => {
  const calls = [], settings = { big: { default: true } };
  const match = new Match(define({ settings, data: 2, level: (from) => [calls.push(from)] }), {
    seed: 9,
  });
  assert(match.createWorld().level === match.createWorld().level);
  assertEquals(calls, [{ seed: 9, settings: { big: true }, data: fixed(2) }]);
});

Deno.test("a match waits in its lobby until enough players are in and all are ready", () => {
  const play = start({ minPlayers: 2 }), phases = [];
  const after = (act) => (act(), run(play, 2), phases.push(play.world.phase));
  let slow;
  after(() => play.addPlayer());
  after(() => slow = play.addPlayer({ ready: false }));
  after(() => slow.setReady());
  after(() => slow.leave());
  assertEquals(phases, ["lobby", "lobby", "playing", "playing"]);
});

Deno.test("step sees seats change and commands arrive, each once and in order", () => {
  const seen = [];
  const play = start({
    step({ players }, { changes, commands }) {
      for (const { kind, seat } of changes) seen.push(`${kind} ${players.at(seat)?.name}`);
      for (const { seat, text } of commands) seen.push(`${seat}: ${text}`);
    },
  });
  const player = play.addPlayer({ name: "Red" });
  player.sendCommand("buy");
  player.sendCommand("sell");
  run(play, 3);
  player.leave();
  run(play, 3);
  assertEquals(seen, ["joined Red", "ready Red", "0: buy", "0: sell", "left undefined"]);
});

Deno.test("a finished match only counts its ticks", () => {
  const play = start({
    state: { steps: field.int },
    step: (world) => ++world.state.steps === 3 && world.finish(),
  });
  run(play, 5);
  assertEquals([play.world.phase, play.world.state.steps, play.world.tick], ["finished", 3, 5]);
});

Deno.test("events last for one tick, start blank, stay out of the hash and are bounded", () => {
  const events = { boom: { at: field.vector, size: field.int } };
  const play = start({
    events,
    step(world) {
      if (world.tick === 1) world.emit("boom", 7).at = vector(1, 2);
      if (world.tick === 2) { for (let i = 0; i < 300; i++) world.emit("boom", i).size = i; }
      if (world.tick === 4) world.emit("bang", 0);
    },
  });
  const log = play.world.events, quiet = start({ events });
  play.step();
  const first = log.copy(0, 1);
  play.step();
  assertEquals(first, { type: "boom", key: 7, tick: 1, data: { at: vector(1, 2), size: 0 } });
  assertEquals([log.count, log.copy(255, 2).data.size, log.copy(0, 2).data.at], [
    256,
    255,
    vector(),
  ]);
  play.step();
  run(quiet, 3);
  assertEquals([log.count, play.world.hash()], [0, quiet.world.hash()]);
  assertThrows(() => play.step(), TypeError, 'No event is called "bang"');
});

Deno.test("a game can tell how many events a tick dropped, in step and after it", () => {
  const emitted = [0, 255, 256, 257, 1000, 3];
  const play = start({
    events: { boom: {} },
    state: { before: field.int, after: field.int },
    step(world) {
      world.state.before = world.droppedEvents;
      for (let i = 0; i < emitted[world.tick - 1]; i++) world.emit("boom", i);
      world.state.after = world.droppedEvents;
    },
  });
  const { world } = play, copy = world.match.createWorld();
  for (const dropped of [0, 0, 0, 1, 744, 0]) {
    play.step();
    copy.copyFrom(world);
    assertEquals([world.state.before, world.state.after], [0, dropped]);
    assertEquals([world.droppedEvents, copy.droppedEvents], [dropped, dropped]);
  }
});

Deno.test("a restored world draws the same random numbers again", () => {
  const play = start({
    state: { roll: field.int },
    step: (world) => world.state.roll = world.random.bits(),
  });
  const saved = play.world.match.createWorld(), roll = () => (play.step(), play.world.state.roll);
  play.step();
  saved.copyFrom(play.world);
  const rolls = [roll(), roll()];
  play.world.copyFrom(saved);
  assertEquals([roll(), roll()], rolls);
  assertNotEquals(rolls[0], rolls[1]);
});

Deno.test("seconds become ticks at the match's rate", () => {
  const { world } = start({}, { tickRate: 15 });
  assertEquals([world.ticks(2), world.ticks(0.11), world.dt], [30, 2, fixed(1 / 15)]);
});

Deno.test("a game that declares no physics has none in its block, and can make no body", () => {
  const game = defineGame({
    name: "still",
    version: 1,
    maxPlayers: 1,
    input: { act: input.button() },
    step() {},
  });
  const { physics, block } = new Match(game).createWorld();
  assertEquals(block.layout.regions.filter(({ name }) => name.startsWith("physics")), []);
  assertEquals([...physics.shapes], []);
  assertThrows(() => physics.bodies.create({}), RangeError, "bodies");
});
