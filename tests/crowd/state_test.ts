import { assertEquals, assertNotEquals } from "@std/assert";
import { Narrowing } from "../../engine/game/narrowing.ts";
import { defineGame, fixed, input, OfflineMatch, vector } from "../../mod.ts";
import { navigation } from "../../navigation.ts";
import { siege } from "../../tools/determinism/siege.ts";
import { wallWithDoor, yard } from "./yard.ts";

Deno.test("a world that is rolled back, or copied to a new one, goes on as it would have", () => {
  const [straight, rolled] = [0, 1].map(() => new OfflineMatch(siege, { seed: 3 }));
  const { world } = rolled, saved = world.match.createWorld(), centre = { x: 0, y: 0 };
  const near = (of) => Array.from(of.navigation.crowd.within(centre, 6), (it) => it.handle);
  for (let lap = 0; lap < 15; lap++) {
    saved.copyFrom(world);
    rolled.step(3);
    near(world);
    world.copyFrom(saved);
    assertEquals(near(world), near(straight.world));
    assertEquals(near(saved), near(straight.world));
    for (const match of [straight, rolled]) match.step(8);
    assertEquals(world.hash(), straight.world.hash());
  }
  assertNotEquals(near(world), []);
});

Deno.test("agents do the same to the bit in a world that lacks those far from them", () => {
  const [whole, part] = [true, false].map((keepsFar) => {
    const { crowd, run } = yard({ walls: wallWithDoor(2), radii: [0.3, 2], agents: 200 });
    for (let i = 0; i < 120; i++) {
      // The far ones are larger and more, so the grid's cells and its size both differ.
      const isFar = i % 4 > 0, side = i % 8 ? -1 : 1;
      const position = isFar
        ? { x: 30 + i % 25, y: 30 - i / 2 }
        : { x: side * (3 + i / 30), y: i % 3 };
      const agent = crowd.add({ position, radius: isFar ? 2 : 0.3, team: Number(isFar) })!;
      crowd.moveTo(agent, isFar ? { x: 50, y: 0 } : { x: -8 * side, y: 4 });
    }
    if (!keepsFar) { for (const agent of crowd) if (agent.team) crowd.remove(agent); }
    run(8);
    return JSON.stringify([...crowd].filter((agent) => !agent.team));
  });
  assertEquals(part, whole);
});

Deno.test("a game of Fixed gets the same crowd as one of plain numbers", () => {
  const [plain, inSteps] = (["plain", "fixed"] as const).map((numbers) => {
    const number = numbers === "plain" ? (x) => x : fixed;
    const at = numbers === "plain" ? (x, y) => ({ x, y }) : vector;
    const level = { bounds: { x: -20, y: -20, width: 40, height: 40 }, walls: wallWithDoor(2) };
    const game = defineGame({
      name: "styles",
      version: 1,
      maxPlayers: 1,
      numbers,
      input: { act: input.button() },
      navigation: navigation({ level, radii: [0.4], crowd: { agents: 4 } }),
      step: (world) => world.navigation.crowd.step(),
    });
    const match = new OfflineMatch(game), { crowd } = match.world.navigation;
    const [a, b, c] = [1, 2, 3].map((y) =>
      crowd.add({ position: at(-3, y), radius: number(0.4), speed: number(3.3) })
    );
    crowd.moveTo(a, at(4, 5), number(0.5));
    crowd.chase(b, crowd.nearest(at(-3, 0), number(2)), number(0.7));
    crowd.steer(c, at(0.3, -0.6));
    crowd.push(c, at(-1, 1), 9);
    match.step(150);
    const scale = numbers === "plain" ? 65536 : 1;
    return [a, b, c].map(({ position: { x, y } }) => [x * scale, y * scale]);
  });
  assertEquals(inSteps, plain);
});

Deno.test("a row that is left out of a world takes its agent along, and the rest steps", () => {
  const match = new OfflineMatch(siege, { seed: 4 }), truth = match.world;
  const copy = truth.match.createWorld(), { crowd } = copy.navigation, { rules } = truth.match;
  const narrowing = new Narrowing(rules, { isSecret: true });
  for (let team = 0; team < 2; team++) {
    match.step(20);
    narrowing.keepAll(truth);
    for (const unit of truth.state.units) if (unit.index % 2 === team) narrowing.omit(unit);
    narrowing.copyTo(copy);
    const teams = new Set(Array.from(crowd.within({ x: 0, y: 0 }, 99), (agent) => agent.team));
    assertEquals([...teams].sort(), [1 - team, 2]);
    copy.advance(rules.createFrame());
  }
});
