import { assertAlmostEquals, assertEquals, assertNotEquals, assertThrows } from "@std/assert";
import { defineGame, field, fx, input, OfflineMatch, table, View } from "../../mod.ts";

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
