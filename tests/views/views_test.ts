import { assert, assertEquals, assertLess, assertNotEquals, assertThrows } from "@std/assert";
import { chacha20 } from "../../deps.ts";
import { carry } from "../../engine/game/carry.ts";
import { Match } from "../../engine/game/match.ts";
import { secretFrom } from "../../engine/views/secret.ts";
import { defineGame, field, input, OfflineMatch, table } from "../../mod.ts";
import { eventsOf, Theatre } from "./theatre.ts";

/** Ten units that walk, of which the odd ones are seat 1's. */
function gameWith(views = {}, parts = {}) {
  return defineGame({
    name: "toy",
    version: 1,
    maxPlayers: 3,
    input: { steer: input.axis(), act: input.button() },
    commands: { whisper: { to: field.range(0, 2) } },
    state: { units: table(300, { x: field.int, gold: field.int }), deck: field.int },
    events: { beep: { x: field.int } },
    setup({ state, secret }) {
      for (let i = 0; i < 10; i++) state.units.spawn().x = 1000 * i;
      state.deck = secret.bits();
    },
    step({ state }) {
      for (const unit of state.units) unit.gold += ++unit.x;
    },
    views: {
      audience: ({ seat }) => seat,
      hide({ state }, seat, hide) {
        for (const unit of state.units) if (unit.index % 2 !== seat) hide(unit);
      },
      serverOnly: ["deck"],
      ...views,
    },
    ...parts,
  });
}

function seated(game, wanted = [[0]]) {
  const theatre = new Theatre(game, wanted);
  const players = [0, 1, 2].map(() => theatre.play.addPlayer({ data: "loadout" }));
  return { theatre, players, first: theatre.step() };
}

Deno.test("what follows from visible things needs no patch, even in fields that are hidden", () => {
  const { theatre } = seated(gameWith({ hide: ({ state }, _, hide) => hide(state.units, "gold") }));
  for (let tick = 0; tick < 20; tick++) assertEquals(theatre.step()[0].patch.length, 0);
  assertEquals({ ...theatre.onlookers[0].world.state.units.at(1) }.gold, 0);
  assertEquals(theatre.onlookers[0].world.state.units.at(1).x, 1021);
});

Deno.test("a word that is off by a little, and hidden draws of public chance, cost few bytes", () => {
  const slips = [
    ({ state }) => state.units.at(4).x += 2,
    ({ random }) => [random.bits(), random.bits(), random.bits()],
  ];
  for (const slip of slips) {
    const { theatre } = seated(gameWith({}, { step: (world) => world.isPartial || slip(world) }));
    const { length } = theatre.step()[0].patch;
    assert(length > 0 && length <= 4, `${length} bytes`);
  }
});

Deno.test("a spawn that the view puts in a hidden row's place is not sent whole", () => {
  const { theatre } = seated(gameWith({}, {
    step({ state: { units }, tick }) {
      if (tick === 2) Object.assign(units.spawn(), { x: 0x12345678, gold: 0x7654321 });
    },
  }));
  assertLess(theatre.step()[0].patch.length, 7);
  assertEquals(theatre.onlookers[0].world.state.units.at(10).x, 0x12345678);
});

Deno.test("true events that are not hidden are heard, and a view's false ones are not", () => {
  const { theatre } = seated(gameWith({ hideEvent: ({ key }) => key === 3 }, {
    step(world) {
      const { units } = world.state;
      for (const key of [0, 1, 3]) if (units.at(key)) world.emit("beep", key, { x: units.size });
      if (!units.at(1)) world.emit("beep", 99);
      if (units.size === 5) world.finish();
    },
  }));
  const { world } = theatre.onlookers[0];
  assertEquals(eventsOf(world).map(({ key, data }) => [key, data.x]), [[0, 10], [1, 10]]);
  assertEquals(world.phase, "playing");
});

Deno.test("an audience has its own inputs and commands, those it is shown, and no one's data", () => {
  const { theatre, players, first } = seated(
    gameWith({
      showInput: ({ seat }, audience) => seat === 2 && (audience === 0 ? ["act"] : true),
      showCommand: ({ data }, { seat }) => data?.to === seat,
    }),
    [[0], [1], [2]],
  );
  assertEquals(first[0].frame.changes.map(({ data }) => data), ["", "", ""]);
  for (const player of players) player.setInput({ steer: 1, act: true });
  players[2].sendCommand("whisper", { to: 1 });
  const known = theatre.step().map(({ frame }) => [
    [...frame.inputs].map(Math.sign).join(""),
    frame.commands.length,
  ]);
  assertEquals(known, [["110001", 0], ["001111", 1], ["000011", 1]]);
  assertEquals(theatre.onlookers.map(({ world }) => world.players.at(2).commandCount), [0, 0, 1]);
});

Deno.test("secret chance is the cipher's key stream, whatever the seed, and survives an edit", () => {
  const secret = "0123456789abcdef".repeat(4), game = gameWith();
  const key = Uint8Array.from(secret.match(/../g), (digits) => parseInt(digits, 16));
  const stream = new Int32Array(chacha20(key, new Uint8Array(12), new Uint8Array(400)).buffer);
  for (const seed of [1, 2]) {
    const match = new Match(game, { seed, secret });
    let world = match.createWorld();
    const drawn = [world.state.deck];
    while (drawn.length < 100) {
      if (drawn.length === 50) world = carry(world, new Match(gameWith(), { seed, secret }));
      drawn.push(world.secret.bits());
    }
    assertEquals(drawn, [...stream]);
    assertEquals(JSON.stringify(match.config).includes(secret), false);
  }
  assertThrows(() => new Match(game, { secret: "hush" }), RangeError, "64 hexadecimal digits");
  const plain = new OfflineMatch(gameWith({}, { views: undefined, setup: undefined }));
  assertThrows(() => plain.world.secret, TypeError, "a game with views");
});

Deno.test("a client's match runs no setup, and has another identity than without views", () => {
  const game = gameWith({}, { setup: () => assert(false) });
  assertEquals(new Match(game).createWorld().state.units.size, 0);
  assertNotEquals(game.identity, gameWith({}, { views: undefined }).identity);
});

Deno.test("offline, people and bots see what they would online, and all of it at the end", () => {
  const seen = new Set();
  const match = new OfflineMatch(
    gameWith({ revealAtEnd: true, hideEvent: ({ key }, seat) => key !== seat }, {
      step(world) {
        for (const key of [0, 1]) world.emit("beep", key);
        if (world.tick === 5) world.finish();
      },
      bot: () => ({ state }) => seen.add([...state.units].map(({ index }) => index).join("")),
      result: ({ state }) => state.deck,
    }),
    { secret: secretFrom(9) },
  );
  const heard = [];
  match.on("event", ({ key }) => heard.push(key));
  match.addPlayer();
  assertEquals([match.world.state.units.size, match.previous.state.units.size], [0, 0]);
  match.addBot();
  match.step(4);
  assertEquals([...match.world.state.units].map(({ index }) => index), [0, 2, 4, 6, 8]);
  assertEquals([[...seen], heard], [["13579"], [0, 0, 0, 0]]);
  assertEquals([match.seenBy(1).state.units.at(1).x, match.truth.state.units.size], [1000, 10]);
  match.step();
  assertEquals([match.world.state.units.size, match.world.state.deck], [10, 0]);
  assertNotEquals(match.result, 0);
});

Deno.test("a slip in views is an error that says what to write", () => {
  const slips = [
    [{ hidde() {} }, "hide"],
    [{ audience: undefined }, "a function for views.audience"],
    [{ serverOnly: ["units.glod"] }, "units.gold"],
    [{ spectators: { delaySeconds: 0 } }, "delaySeconds"],
    [{ spectators: true }, "{ audience }"],
    [{ audience: () => undefined }, "a number or a string"],
    [{ hide: ({ players }, _, hide) => hide(players.at(0)) }, "Expected a row"],
    [{ hide: ({ state }, _, hide) => hide(state.units.at(0), "handle") }, "has no field"],
    [{ hide: ({ state }, _, hide) => hide.body(state.units.at(0)) }, "a body's handle"],
    [{ async hide() {} }, "neither async"],
    [{ *showCommand() {} }, "nor a generator"],
    [{ hide: ({ state }, _, hide) => hide(state.units.at(0), ["gold"]) }, 'no field ["gold"]'],
    [{ showInput: () => ["stear"] }, "steer"],
  ];
  for (const [views, message] of slips) {
    assertThrows(
      () => {
        const match = new OfflineMatch(gameWith(views));
        match.addPlayer();
        match.addBot();
        match.step();
      },
      TypeError,
      message,
    );
  }
});
