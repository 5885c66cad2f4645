// Agents in each other's way, of different sizes and speeds.
import { assert, assertEquals, assertGreater, assertLess } from "@std/assert";
import { carry } from "../../engine/game/carry.ts";
import { Match } from "../../engine/game/match.ts";
import { assertSwapsSides } from "./swaps.ts";
import { distance, wallWithDoor, yard } from "./yard.ts";

const RATES = [15, 60];
const at = (x: number, y = 0) => ({ x, y });

Deno.test("two crowds get through a door from both sides, and come to rest", () => {
  assertSwapsSides({ count: 2, door: 0.9, radii: [0.4], tickRate: 120, thickness: 6 });
  assertSwapsSides({ count: 30, door: 1, radii: [0.4], tickRate: 20, thickness: 4 });
  assertSwapsSides({ count: 40, door: 2.5, radii: [0.3, 0.5, 1], tickRate: 10 });
  assertSwapsSides({ count: 60, door: 3, radii: [0.4], tickRate: 20, shared: true });
});

Deno.test("two that meet in a passage pass, though one is turned out of sight of its way", () => {
  const walls = [{ x: -9, y: -4, width: 9, height: 7 }, { x: 2, y: -15, width: 9, height: 15 }];
  for (let lead = 0; lead < 2; lead += 0.1) {
    const { crowd, run } = yard({ walls });
    const south = crowd.add({ position: at(4, 5) })!,
      north = crowd.add({ position: at(1.6, -5 - lead) })!;
    const seconds = run(
      15,
      () => [crowd.moveTo(south, at(-1.5, -14.5)), crowd.moveTo(north, at(10, 19))].every(Boolean),
    );
    assertLess(seconds, 10, `with a lead of ${lead} m`);
  }
});

Deno.test("a walker stops on its goal among others that stand near it", () => {
  for (const tickRate of RATES) {
    for (let speed = 2; speed <= 8; speed++) {
      const { crowd, run } = yard({ tickRate });
      for (const position of [at(1), at(0, 1), at(0, -1), at(-1, 1), at(-1, -1)]) {
        crowd.add({ position });
      }
      const walker = crowd.add({ position: at(-4, 0.2), speed })!;
      assertLess(
        run(4, () => crowd.moveTo(walker, at(0))),
        4 / speed + 1,
        `${speed} m/s at ${tickRate} Hz`,
      );
    }
  }
});

Deno.test("small agents go through a gap at which a large one with their goal has come to rest", () => {
  for (const tickRate of RATES) {
    const { crowd, run } = yard({ walls: wallWithDoor(1), radii: [0.25, 0.8], tickRate });
    const large = crowd.add({ position: at(-3), radius: 0.8 })!, goal = at(12);
    run(2, () => crowd.moveTo(large, goal));
    const small = [-2, -1, 0, 1, 2].map((y) => crowd.add({ position: at(-5, y) })!);
    run(20, () => small.map((agent) => crowd.moveTo(agent, goal)).every(Boolean));
    for (const agent of small) assertLess(distance(agent.position, goal), 2);
  }
});

Deno.test("the quick do not carry the slow along a corridor", () => {
  for (const tickRate of RATES) {
    for (const width of [2, 2.4]) {
      const { crowd, run } = yard({ walls: wallWithDoor(width, 60), radii: [0.25, 0.8], tickRate });
      const slow = crowd.add({ position: at(0), radius: 0.8, speed: 1 })!;
      for (let i = 0; i < 10; i++) crowd.add({ position: at(-2 - i / 4, i % 2 - 0.5), speed: 7 });
      for (const agent of crowd) crowd.moveTo(agent, at(40));
      run(3);
      assertLess(slow.position.x, 3.3, `${width} m at ${tickRate} Hz`);
    }
  }
});

Deno.test("a chaser keeps a slower target in range, and does not stutter after it", () => {
  for (const tickRate of RATES) {
    for (const [range, speed] of [[5, 0.5], [5, 2.5], [2, 1.5]]) {
      const { crowd, run } = yard({ tickRate });
      const prey = crowd.add({ position: at(0), speed })!;
      const archer = crowd.add({ position: at(-range - 2), speed: 5 })!;
      crowd.moveTo(prey, at(50));
      run(3, () => crowd.chase(archer, prey, range));
      let stops = 0, stood = false;
      run(4, () => {
        assert(crowd.chase(archer, prey, range), `${speed} m/s at ${tickRate} Hz`);
        if (archer.arrived && !stood) stops++;
        stood = archer.arrived;
      });
      assertLess(stops, 7);
    }
  }
});

Deno.test("a bar that turns sweeps an agent before it", () => {
  for (const tickRate of RATES) {
    for (const angularVelocity of [-2, 1]) {
      const { crowd, run, world: { physics } } = yard({ tickRate });
      const shapes = [{ type: "box", width: 10, height: 0.4 }] as const;
      physics.bodies.create({ type: "kinematic", position: at(9, 9), angularVelocity, shapes });
      const agent = crowd.add({ position: at(9, 12) })!;
      run(2, () => assertGreater(physics.nearest(agent.position, 50)!.distance, 0.3));
      assertGreater(distance(agent.position, at(9, 12)), 1);
    }
  }
});

Deno.test("agents go on after a hot reload that moves their door and takes their size away", () => {
  const { crowd, run, world } = yard({ walls: wallWithDoor(3), radii: [0.4, 0.9] }), goal = at(9);
  const large = crowd.add({ position: at(-9), radius: 0.9 })!;
  crowd.moveTo(large, goal);
  crowd.chase(crowd.add({ position: at(-12) })!, large, 1);
  run(1);
  const walls = [{ x: -0.5, y: -40, width: 1, height: 45 }];
  const match = new Match(yard({ walls, radii: [0.5], agents: 9 }).game);
  const edited = carry(world, match), frame = match.rules.createFrame();
  for (let tick = 0; tick < 160; tick++) edited.advance(frame);
  const [leader, follower] = edited.navigation.crowd;
  assertLess(distance(leader.position, goal), 0.02);
  assertLess(distance(follower.position, goal), 2.32);
});

Deno.test("the inspector is shown each agent, and the way that it has yet to go", () => {
  const { crowd, run, world } = yard({ walls: wallWithDoor(2) }), goal = at(5, 9);
  const walker = crowd.add({ position: at(-5, 9) })!, chaser = crowd.add({ position: at(-9, 9) })!;
  crowd.add({ position: at(20), radius: 2, static: true });
  crowd.moveTo(walker, goal);
  crowd.chase(chaser, walker);
  run(0.2);
  const circles: number[][] = [], lines: number[][] = [];
  world.navigation.trace({
    circle: (x, y, radius) => circles.push([x, y, radius]),
    line: (x, y, toX, toY) => lines.push([x, y, toX, toY]),
    polygon() {},
  });
  assertEquals(circles, Array.from(crowd, ({ position: { x, y }, radius }) => [x, y, radius]));
  assertEquals(lines.pop(), [...circles[1].slice(0, 2), ...circles[0].slice(0, 2)]);
  let end = { ...walker.position };
  for (const [x, y, toX, toY] of lines) {
    assertEquals(at(x, y), end);
    end = at(toX, toY);
    assert(world.navigation.canWalk(at(x, y), end));
  }
  assertEquals(end, goal);
});
