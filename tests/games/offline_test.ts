import { assertAlmostEquals, assertEquals, assertNotEquals, assertThrows } from "@std/assert";
import { defineGame, field, fx, input, OfflineMatch, Replay, table, View } from "../../mod.ts";
import { simulate } from "../../testing.ts";

const race = defineGame({
  name: "race",
  version: 1,
  maxPlayers: 2,
  input: { run: input.axis(), honk: input.button() },
  state: { cars: table(2, { position: field.vector }) },
  events: { honk: { seat: field.int } },
  settings: { metres: { min: 1, max: 999, default: 999 } },
  step(world) {
    for (const { seat, input } of world.players) {
      const { position } = world.state.cars.at(seat) ?? world.state.cars.spawn(seat);
      position.x = fx.add(position.x, input.run);
      if (input.honk.presses > 0) world.emit("honk", world.tick).seat = seat;
      if (fx.toInt(position.x) >= world.settings.metres) world.finish();
    }
  },
  result: (world) => [...world.state.cars].map((car) => fx.toInt(car.position.x)),
});

Deno.test("two players at one keyboard each drive their own seat, to a result", () => {
  const match = new OfflineMatch(race, { settings: { metres: 5 } });
  match.addPlayer().setInput({ run: 1 });
  match.addPlayer().setInput({ run: -1 });
  match.step(3);
  assertEquals(match.result, undefined);
  match.step(10);
  assertEquals(match.result, [5, -5]);
});

Deno.test("the result stays that of the last tick, whoever leaves afterwards", () => {
  const result = (world) => [...world.players].map(({ name }) => name);
  const match = new OfflineMatch(defineGame({ ...race.schema, result }), {
    settings: { metres: 1 },
  });
  const player = match.addPlayer({ name: "Winner" });
  player.setInput({ run: 1 });
  match.step(2);
  player.leave();
  match.step();
  assertEquals([match.world.players.size, match.result], [0, ["Winner"]]);
});

Deno.test("drawn at 144 Hz, a 15 Hz match keeps time and moves evenly", () => {
  const match = new OfflineMatch(race, { tickRate: 15 });
  const view = new View(match, (world, add) => {
    for (const { index, position } of world.state.cars) add({ key: index, position });
  });
  match.addPlayer().setInput({ run: 1 });
  for (let frame = 0; frame < 1440; frame++) {
    match.update(5000 + frame * 1000 / 144);
    view.update(5000 + frame * 1000 / 144);
    if (match.world.tick > 1) {
      assertAlmostEquals(view.entities.get(0).x, frame * 15 / 144 - 2, 1e-6);
    }
  }
  assertEquals([match.world.tick, match.previous.tick], [149, 148]);
});

Deno.test("a hidden tab pauses an offline match, and a clock that steps back does no harm", () => {
  const match = new OfflineMatch(race, { tickRate: 20 });
  for (const nowMs of [0, 100, 60_000, 0, 50]) match.update(nowMs);
  assertEquals(match.world.tick, 2 + 5 + 1);
});

Deno.test("a tap between two ticks raises one event, already confirmed", () => {
  const match = new OfflineMatch(race), notices = [], player = match.addPlayer();
  match.on("event", (notice) => notices.push(notice));
  match.step(2);
  player.setInput({ honk: true });
  player.setInput({ honk: false });
  match.step(5);
  const event = { type: "honk", key: 3, tick: 3, data: { seat: 0 } };
  assertEquals(notices, [{ ...event, stage: "confirmed", first: true, catchingUp: false }]);
});

Deno.test("seats and commands are bounded, and a seat that was given up can be taken", () => {
  const match = new OfflineMatch(race), [first, second] = [match.addPlayer(), match.addBot()];
  assertThrows(() => match.addPlayer(), RangeError, "All 2 seats of race are taken");
  assertThrows(() => first.sendCommand("é".repeat(129)), RangeError, "256 bytes, and this has 258");
  assertEquals(Array.from({ length: 99 }, () => first.sendCommand("hi")).indexOf(false), 64);
  match.step();
  second.leave();
  match.step();
  assertEquals(match.addPlayer({ name: "Late" }).seat, 1);
  match.step();
  assertEquals([...match.world.players].map(({ name }) => name), ["Player 1", "Late"]);
});

Deno.test("bots play the same match from the same seed, also in a game that has no bot", () => {
  const play = (seed) => {
    const match = new OfflineMatch(race, { seed });
    match.addBot();
    match.step(300);
    return match.world.state.cars.at(0).position.x;
  };
  assertEquals(play(1), play(1));
  assertNotEquals(play(1), play(2));
});

Deno.test("an input that checkInput rejects plays offline as it does on a server", () => {
  const game = defineGame({
    name: "wary",
    version: 1,
    maxPlayers: 1,
    input: { bet: input.integer(0, 100), raise: input.button() },
    checkInput: (input) => input.bet <= 10,
    step() {},
  });
  // What `step` sees from the first rejected tick on: the last good input, and then a neutral one.
  const trace = (world, setInput, tick) => {
    const seen = [];
    setInput({ bet: 7, raise: true });
    for (let i = 0; i < 60; i++) tick();
    setInput({ bet: 11 });
    while (seen.length < 10) {
      tick();
      const { input: { bet, raise }, missedTicks } = world.players.at(0);
      if (missedTicks > 0) seen.push([bet, raise.down, raise.presses]);
    }
    return seen;
  };
  const offline = new OfflineMatch(game), player = offline.addPlayer();
  const online = simulate(game, { bots: false }), [client] = online.clients;
  const tickOnline = () => {
    const { tick } = online.world;
    online.run({ seconds: 1, until: () => online.world.tick > tick });
  };
  const expected = [...Array(6).fill([7, true, 0]), ...Array(4).fill([0, false, 0])];
  assertEquals(trace(online.world, (it) => client.setInput(it), tickOnline), expected);
  assertEquals(trace(offline.world, player.setInput, () => offline.step()), expected);
});

Deno.test("an offline and a simulated match each give their result, and a replay that verifies", () => {
  const settings = { metres: 700 }, offline = new OfflineMatch(race, { settings, record: true });
  const online = simulate(race, { settings, players: 0, bots: false });
  offline.addPlayer().setInput({ run: 1 });
  online.join({ id: "user-42", name: "Ann" }).setInput({ run: 1 });
  for (const seconds of [0, 1, 15]) {
    offline.step(60 * seconds);
    online.run({ seconds });
    for (const match of [offline, online]) {
      const replay = Replay.open(match.replay());
      replay.verify(race);
      assertEquals([replay.lastTick, replay.cutShort], [match.world.tick, false]);
      assertEquals(
        [replay.result, match.result],
        Array(2).fill(seconds === 15 ? [700] : undefined),
      );
    }
  }
  const [{ id, name }] = Replay.open(online.replay()).players;
  assertEquals([id, name], ["user-42", "Ann"]);
  assertThrows(() => online.join({ id: "é".repeat(33) }), RangeError, "1 to 64 bytes");
  assertThrows(() => new OfflineMatch(race).replay(), Error, "{ record: true }");
});

Deno.test("the replay of a match whose step threw ends on the tick before", () => {
  const step = (world) => assertNotEquals(world.tick, 30),
    game = defineGame({ ...race.schema, step });
  const offline = new OfflineMatch(game, { record: true }), online = simulate(game, { players: 0 });
  assertThrows(() => offline.step(40));
  assertThrows(() => online.run({ seconds: 1 }));
  offline.step(5);
  for (const match of [offline, online]) assertEquals(Replay.open(match.replay()).lastTick, 29);
});
