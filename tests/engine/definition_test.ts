import { assert, assertAlmostEquals, assertEquals, assertThrows } from "@std/assert";
import { rulesOf } from "../../engine/game/rules.ts";
import { nearestName } from "../../engine/members.ts";
import { connect, defineGame, field, fixed, input, OfflineMatch, whole } from "../../mod.ts";
import { configure } from "../../net/host/server/config.ts";
import { simulate } from "../../testing.ts";
import { warningsOf } from "../support/warnings.ts";

const BASE = { name: "base", version: 1, maxPlayers: 2, input: { go: input.button() }, step() {} };
const plain = (changes = {}) => defineGame({ ...BASE, numbers: "plain", ...changes });

Deno.test("a plain game reads its inputs, time and data in ordinary units", () => {
  const data = { price: 300, big: 1e12, tiny: 1e-9, list: [{ zero: -0 }] };
  const game = plain({
    data,
    tickRate: 20,
    input: { run: input.axis(), aim: input.angle(), slot: input.integer(1, 9) },
    level: (match) => match.data.price + 1,
  });
  const match = new OfflineMatch(game), player = match.addPlayer(), { world } = match;
  for (let run = -1; run <= 1; run += 1 / 64) {
    player.setInput({ run, aim: run * 3, slot: 4 });
    match.step(2);
    const { input } = world.players.at(0);
    assertAlmostEquals(input.run, run, 0.5 / 127 + 1e-12);
    assertAlmostEquals(input.aim, run * 3, Math.PI / 1024);
    assertEquals(input.slot, 4);
  }
  assertEquals([world.players.at(0).input.run, world.dt, world.level], [1, 0.05, 301]);
  assertEquals([1000 - world.data.price, world.data.big, world.data.tiny], [700, 1e12, 1e-9]);
  assert(Object.is(world.data.list[0].zero, 0) && Object.isFrozen(world.data.list[0]));
  assert(!Object.isFrozen(data));
  for (const bad of [NaN, Infinity]) {
    assertThrows(() => plain({ data: { a: [bad] } }), RangeError, "data.a[0]");
  }
});

Deno.test("chance draws alike in both styles, in each one's units, also for a bot", () => {
  let botDraw;
  const bot = ({ random }) => () => botDraw = random.fixed(0.25, 0.5);
  const match = new OfflineMatch(plain({ bot }), { seed: 5 }), { random } = match.world;
  const twin = new OfflineMatch(defineGame(BASE), { seed: 5 }).world.random;
  let heads = 0;
  for (let i = 0; i < 1000; i++) {
    assertEquals(fixed(random.fixed(-1.5, 2)), twin.fixed(fixed(-1.5), fixed(2)));
    assertEquals(random.int(1, 6), twin.int(1, 6));
    assertEquals(random.between(3, 5), 3 + 2 * twin.float());
    assertEquals(random.pick("abc"), "abc"[twin.int(0, 2)]);
    heads += random.chance(0.25);
    twin.bits();
  }
  assertAlmostEquals(heads, 250, 50);
  for (const [low, high] of [[0, 2.5], [NaN, 1], [3, 2]]) {
    assertThrows(() => random.int(low, high), RangeError, "random.int");
  }
  assertThrows(() => random.pick([]), RangeError, "nothing to pick");
  match.addBot();
  match.step(2);
  assert(botDraw >= 0.25 && botDraw <= 0.5);
});

Deno.test("a Fixed game's data keeps what is marked whole", () => {
  const data = { speed: 2, price: whole(300), map: whole([[0xff8800, -1]]) };
  const { world } = new OfflineMatch(defineGame({ ...BASE, data }));
  assertEquals(world.data, { speed: fixed(2), price: 300, map: [[0xff8800, -1]] });
  assertThrows(() => defineGame({ ...BASE, data: { a: whole([1.5]) } }), RangeError, "data.a[0]");
});

Deno.test("the style of numbers is part of a game's identity, and its tick rate is not", () => {
  const checksum = (changes) => rulesOf(defineGame({ ...BASE, ...changes })).identity.checksum;
  assertEquals([checksum({ numbers: "fixed" }), checksum({ tickRate: 20 })], [
    checksum(),
    checksum(),
  ]);
  assert(checksum({ numbers: "plain" }) !== checksum());
});

Deno.test("a game's tick rate is the default everywhere, and an option comes before it", () => {
  const game = defineGame({ ...BASE, tickRate: 20 });
  for (const [options, expected] of [[{}, 20], [{ tickRate: 30 }, 30]]) {
    assertEquals(new OfflineMatch(game, options).world.tickRate, expected);
    assertEquals(simulate(game, options).world.tickRate, expected);
    assertEquals(configure({ game, ...options }, rulesOf(game)).tickRate, expected);
  }
  for (const tickRate of [9, 121, 20.5, "20"]) {
    assertThrows(() => defineGame({ ...BASE, tickRate }), TypeError, "a tickRate");
  }
});

Deno.test("a misspelt name is refused with the right one, or in a game of release 1 warned of", () => {
  const slips = {
    tickRate: (base) => defineGame({ ...base, tickrate: 20 }),
    checkInput: (base) => defineGame({ ...base, checkInputs() {} }),
    oneOf: (base) => defineGame({ ...base, settings: { a: { oneof: ["x"], default: false } } }),
    seed: (base) => new OfflineMatch(defineGame(base), { sead: 1 }),
    ready: (base) => new OfflineMatch(defineGame(base)).addPlayer({ redy: false }),
    network: (base) => simulate(defineGame(base), { netwrok: "awful" }),
    spectate: (base) => simulate(defineGame(base)).join({ spectator: true }),
    until: (base) => simulate(defineGame(base)).run({ seconds: 0, untill: () => true }),
    maxRooms: (base) => configure({ maxRoom: 1 }, rulesOf(defineGame(base))),
  };
  for (const [name, slip] of Object.entries(slips)) {
    const remedy = `Did you mean "${name}"?`;
    for (const newer of [{ numbers: "plain" }, { commands: { lock: {} } }]) {
      assertThrows(() => slip({ ...BASE, ...newer }), TypeError, remedy);
    }
    const warnings = warningsOf(() => [slip(BASE), slip(BASE)]);
    assertEquals(warnings.map((it) => it.includes(remedy)), [true], name);
  }
  assertThrows(() => connect(defineGame(BASE), { sever: "x" }), TypeError, 'mean "server"?');
  assertThrows(() => defineGame({ ...BASE, numbers: "plian" }), TypeError, '"plain" or "fixed"');
});

Deno.test("a game of release 1 that has members of its own by the new names runs as before", () => {
  const { checksum } = rulesOf(defineGame(BASE)).identity;
  for (const own of [{ commands: ["lock"] }, { commands: { lock() {} } }, { numbers: [1, 2] }]) {
    warningsOf(() =>
      assertEquals(rulesOf(defineGame({ ...BASE, ...own })).identity.checksum, checksum)
    );
  }
  for (const rematch of [null, "R", { key: "R" }, () => {}]) {
    warningsOf(() => assertEquals(rulesOf(defineGame({ ...BASE, rematch })).rematch, undefined));
  }
});

Deno.test("only a name that is near is suggested", () => {
  const names = ["x", "mask", "position"];
  assertEquals(["y", "msk", "POSITON", "colour"].map((it) => nearestName(it, names)), [
    undefined,
    "mask",
    "position",
    undefined,
  ]);
});

Deno.test("an event can be given its data as it is emitted", () => {
  const events = { hit: { by: field.int, at: field.vector } }, heard = [];
  const step = (world) => world.emit("hit", 1, { at: { x: 1.5, y: 2 } }).by = 3;
  const match = new OfflineMatch(plain({ events, step }));
  match.on("event", ({ data }) => heard.push(data));
  match.step();
  assertEquals(heard, [{ by: 3, at: { x: 1.5, y: 2 } }]);
});

Deno.test("a slip in an event's data, a time or a chance is an error in a plain game", () => {
  const { world } = new OfflineMatch(plain({ events: { hit: { by: field.int } } }));
  assertEquals(world.emit("hit", 1, { by: undefined }).by, 0);
  assertThrows(() => world.emit("hit", 1, { bye: 1 }), TypeError, 'Did you mean "by"?');
  for (const seconds of [NaN, Infinity, undefined, 1e9]) {
    assertThrows(() => world.ticks(seconds), RangeError, "world.ticks");
  }
  assertThrows(() => world.random.chance(NaN), RangeError, "random.chance");
});
