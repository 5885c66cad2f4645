import { assertAlmostEquals, assertEquals, assertGreater } from "@std/assert";
import { defineGame, field, fx, input, table } from "../../mod.ts";
import { navigation } from "../../navigation.ts";
import { simulate } from "../../testing.ts";

/** Ways to keep one thing's place. Each gives the declarations, and a function that puts it at x. */
const STYLES = {
  "a body": [
    { physics: { gravity: { x: 0, y: 0 } }, setup: ({ physics }) => physics.bodies.create({}) },
    ({ physics: { bodies } }, x) => bodies.setPosition([...bodies][0], { x, y: 0 }),
  ],
  "a row's position": [
    {
      state: { all: table(1, { position: field.vector }) },
      setup: ({ state }) => state.all.spawn(),
    },
    ({ state }, x) => state.all.at(0).position.x = x,
  ],
  "an agent": [
    {
      navigation: navigation({
        level: { bounds: { x: -5, y: -5, width: 10, height: 10 } },
        crowd: { agents: 1 },
      }),
      setup: ({ navigation: { crowd } }) => crowd.add({ position: { x: 0, y: 0 } }),
    },
    ({ navigation: { crowd } }, x) => crowd.teleport([...crowd][0], { x, y: 0 }),
  ],
  "the state's x and y": [
    { state: { x: field.fixed, y: field.fixed } },
    ({ state }, x) => state.x = x,
  ],
};

/** Seat 0 moves the thing by 2 m while its button is down. A tap of seat 1 counts only if it is not. */
function play(numbers, [declarations, put], mode = "rollback") {
  const metres = numbers === "plain" ? 2 : 2 * fx.ONE;
  const game = defineGame({
    ...{ name: "lever", version: 1, maxPlayers: 2, numbers, tickRate: 20, ...declarations },
    input: { push: input.button() },
    events: { tap: {} },
    step(world) {
      const [lever, tapper] = [0, 1].map((seat) => world.players.at(seat)?.input.push);
      put(world, lever?.down ? metres : 0);
      if (tapper?.presses > 0 && !lever.down) world.emit("tap", world.tick);
    },
  });
  const match = simulate(game, { network: { delayMs: 100 }, bots: false, client: { mode } });
  const [lever, tapper] = [0, 1].map((seat) => (push) => {
    match.clients.find((client) => client.seat === seat).setInput({ push });
  });
  match.run({ seconds: 2 });
  for (const isTogether of [true, false, false, false]) {
    lever(isTogether);
    tapper(true);
    match.run({ seconds: 0.6 });
    lever(false);
    tapper(false);
    match.run({ seconds: 0.6 });
  }
  return match;
}

Deno.test("the report has the size of corrections in metres, however a game keeps its places", () => {
  for (const numbers of ["plain", "fixed"]) {
    for (const [name, style] of Object.entries(STYLES)) {
      const { count, mean, p50, max } = play(numbers, style).report().correctionMetres;
      assertEquals([count, mean, max], [2, 2, 2], `${name}, in ${numbers}`);
      assertAlmostEquals(p50, 2, 0.02);
    }
  }
});

Deno.test("it has the share of predicted events that were cancelled, since measuring began", () => {
  const match = play("plain", STYLES["a body"]);
  const { predictedEvents, cancelledEventRate } = match.report();
  assertGreater(predictedEvents, 3);
  assertEquals(cancelledEventRate, 1 / predictedEvents);
  match.startMeasuring();
  for (const report of [match.report(), play("plain", STYLES["a body"], "lockstep").report()]) {
    const { correctionMetres, predictedEvents, cancelledEventRate } = report;
    assertEquals([correctionMetres.count, predictedEvents, cancelledEventRate], [0, 0, 0]);
  }
});
