import { assertEquals, assertMatch } from "@std/assert";
import { field, math, table, vec2 } from "../../mod.ts";
import { gameWith, messageFor, test } from "./support.ts";

const plain = {
  numbers: "plain",
  state: {
    tanks: table(4, {
      cooldown: field.int,
      speed: field.fixed,
      fuel: field.number,
      bag: field.array(5, field.record({ count: field.range(0, 99) })),
      path: field.list(3, field.vector),
    }),
    stage: field.oneOf("day", "night"),
    level: field.range(0, 9),
    tiles: field.grid(4, 3, field.oneOf("grass", "wall")),
    gold: field.fixed,
  },
};

Deno.test("a plain game may use math and vec2, and write what has to be rounded", async () => {
  const { stages } = await test(
    gameWith((tank, { tick }) => {
      tank.cooldown = tank.bag[1].count = tick / 7;
      tank.speed = math.sin(tick) * vec2.length({ x: tick, y: 1 });
      tank.fuel += math.pow(1.1, tick / 9) + math.hypot(tick, 2) + math.exp(0.3) + math.log(tick);
    }, plain),
    24,
  );
  assertEquals(stages.fields.map(({ name }) => name), ["stage"]);
});

Deno.test("a plain game that calls Math.sin or its kin is told of math, and never of fx", async () => {
  for (const name of ["sin", "pow", "hypot"]) {
    const message = await messageFor(() => Math[name](1.5, 1.5), plain);
    assertMatch(message, new RegExp(`^Tick 20: Math.${name} was called.*\n.*math.sin.*vec2`));
    assertEquals(message.match(/\b(fx|vec)\.|fixed\(/), null);
  }
});

Deno.test("a write of NaN is reported with its field and its line", async () => {
  const writes = {
    "tanks.*speed": (tank) => tank.speed = 0 / tank.speed,
    "tanks.*fuel": (tank) => tank.fuel = Math.sqrt(-1),
    "tanks.*bag.*count": (tank) => tank.bag[2].count = 1 / tank.fuel,
    "state.gold": (_, { state }) => state.gold += state.missing,
  };
  for (const [name, write] of Object.entries(writes)) {
    assertMatch(
      await messageFor(write, plain),
      new RegExp(`^Tick 20: .*plain_test.ts:\\d+.* ${name} .*(NaN|Infinity).\n.*division by zero`),
    );
  }
});

Deno.test("a difference names its place within a shape, and values as the game reads them", async () => {
  const writes = {
    "tanks[3].bag[4].count was 1 and is now 2.": (tank, n) => tank.bag[4].count = n,
    "tanks[3].speed was 0.25 and is now 0.5.": (tank, n) => tank.speed = n / 4,
    "tanks[3].fuel was 0.1 and is now 0.2.": (tank, n) => tank.fuel = n / 10,
    "tanks[3].path[0].y was 1.5 and is now 3.": (tank, n) => tank.path = [{ x: 0, y: n * 1.5 }],
    "state.gold was 0.5 and is now 1.": (_, n, state) => state.gold = n / 2,
  };
  for (const [difference, write] of Object.entries(writes)) {
    let count = 0;
    const message = await messageFor((tank, { state }) => write(tank, ++count, state), plain);
    assertEquals(message.split("\n")[0], `Tick 20: after a rollback, ${difference}`);
  }
});
