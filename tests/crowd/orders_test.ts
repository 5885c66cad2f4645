import {
  assert,
  assertAlmostEquals,
  assertEquals,
  assertGreater,
  assertLess,
  assertThrows,
} from "@std/assert";
import { Random } from "../../engine/math/random.ts";
import { clearance, distance, overlaps, Shivers, wallWithDoor, yard } from "./yard.ts";

const RATES = [10, 20, 60, 120];
const at = (x: number, y = 0) => ({ x, y });

Deno.test("an agent walks round a wall at its speed, and stops dead on its goal", () => {
  for (const tickRate of RATES) {
    const { crowd, run, world } = yard({ walls: wallWithDoor(2), tickRate });
    const from = at(-9, 12), to = at(7, 15), agent = crowd.add({ position: from, speed: 6 })!;
    const seconds = run(20, () => crowd.moveTo(agent, to));
    assertAlmostEquals(seconds, world.navigation.findPath(from, to).length / 6 + 0.3, 0.4);
    assertLess(distance(agent.position, to), 0.011);
    assertEquals({ ...agent.velocity }, at(0));
  }
});

Deno.test("two that meet head on pass without touching or shivering", () => {
  for (const tickRate of RATES) {
    for (const offset of [0, 0.01, -0.24, 0.5, -0.7]) {
      const { crowd, run } = yard({ tickRate }), shivers = new Shivers();
      const a = crowd.add({ position: at(-5) })!, b = crowd.add({ position: at(5, offset) })!;
      const seconds = run(5, () => {
        shivers.watch(crowd, tickRate);
        assertGreater(distance(a.position, b.position), 0.77);
        return [crowd.moveTo(a, at(5)), crowd.moveTo(b, at(-5, offset))].every(Boolean);
      });
      assertLess(seconds, 3.4);
      assertEquals(shivers.count, 0);
    }
  }
});

Deno.test("a column gathers round one goal, one in a wall or many close ones, and lies still", () => {
  const block = { x: 19, y: -1, width: 2, height: 2 }, random = new Random(1);
  for (const [walls, scatter] of [[[], 0], [[block], 0], [[], 0.7], [[], 1.5]] as const) {
    const { crowd, run, world } = yard({ walls: [...walls] }),
      off = () => random.between(-scatter, scatter);
    for (let i = 0; i < 40; i++) {
      crowd.moveTo(crowd.add({ position: at(5 - i) })!, at(20 + off(), off()));
    }
    run(25);
    const places = () => JSON.stringify(Array.from(crowd, (agent) => agent.position)),
      before = places();
    world.navigation.obstacles.add({ x: -50, y: 30, radius: 1 });
    run(2);
    assert(places() === before, `they still move, scattered by ${scatter}`);
    for (const agent of crowd) assert(agent.arrived && distance(agent.position, at(20)) < 6);
    assertLess(Math.max(...overlaps(crowd)), 0.1);
  }
});

Deno.test("an agent waits at a shut gate, goes on when it opens, and leaves a new building", () => {
  const { crowd, run, world } = yard({ walls: wallWithDoor(2) }), { obstacles } = world.navigation;
  const agent = crowd.add({ position: at(-10) })!;
  crowd.moveTo(agent, at(10));
  run(1);
  const gate = obstacles.add({ x: -0.5, y: -1, width: 1, height: 2 });
  run(5);
  assert(agent.arrived);
  assertAlmostEquals(agent.position.x, -0.9, 0.02);
  obstacles.remove(gate);
  run(5);
  assertAlmostEquals(agent.position.x, 10, 0.02);
  const building = { x: 8, y: -2, width: 5, height: 4 };
  obstacles.add(building);
  run(0.05);
  assertGreater(clearance(agent, [building]), -0.005);
});

Deno.test("a walker goes round a bent rank that holds, and moves none of it", () => {
  for (const tickRate of [10, 60]) {
    for (let y = -3; y <= 3; y += 0.75) {
      const { crowd, run } = yard({ tickRate });
      const rank = Array.from({ length: 13 }, (_, i) => {
        return crowd.add({ position: at(-0.04 * (i - 6) ** 2, 0.9 * (i - 6)) })!;
      });
      for (const agent of rank) crowd.hold(agent);
      const before = JSON.stringify(rank), walker = crowd.add({ position: at(-8, y) })!;
      assertLess(run(12, () => crowd.moveTo(walker, at(8))), 8, `from ${y} at ${tickRate} Hz`);
      assertLess(distance(walker.position, at(8)), 0.02);
      assertEquals(JSON.stringify(rank), before);
    }
  }
});

Deno.test("a walker goes round bodies of every shape, and is shoved by one that moves", () => {
  const shapes = [
    { type: "circle", radius: 2 },
    { type: "box", width: 1, height: 7 },
    { type: "capsule", from: at(-1, -3), to: at(1, 3), radius: 0.3 },
  ] as const;
  for (const shape of shapes) {
    for (const type of ["static", "dynamic"] as const) {
      for (const y of [0, 0.3, -1.5]) {
        const { crowd, run, world: { physics } } = yard();
        physics.bodies.create({ type, shapes: [shape] });
        const agent = crowd.add({ position: at(-8, y) })!;
        const seconds = run(9, () => {
          assertGreater(physics.nearest(agent.position, 50)!.distance, 0.39);
          return crowd.moveTo(agent, at(8));
        });
        assertLess(seconds, 6.5, `${type} ${shape.type} from ${y}`);
      }
    }
  }
  const walls = [{ x: 6, y: -9, width: 1, height: 18 }], { crowd, run, world } = yard({ walls });
  const shoved = crowd.add({ position: at(2) })!,
    owner = crowd.add({ position: at(2, 2), user: 7 })!;
  world.physics.bodies.create({ type: "kinematic", velocity: at(2), shapes: [shapes[1]], user: 7 });
  run(2);
  assertAlmostEquals(shoved.position.x, 4.9, 0.15);
  assertEquals(owner.position.x, 2);
  run(2, () => assertGreater(clearance(shoved, walls), -0.005));
});

Deno.test("a walker whose goal is taken by a tower or a body rests beside it", () => {
  const { crowd, run, world } = yard();
  crowd.add({ position: at(5), radius: 1.5, static: true });
  world.physics.bodies.create({
    type: "static",
    position: at(5, 20),
    shapes: [{ type: "box", width: 3, height: 3 }],
  });
  for (const y of [0, 20]) {
    const agent = crowd.add({ position: at(-3, y) })!;
    assertLess(run(12, () => crowd.moveTo(agent, at(5.2, y))), Infinity);
    assertLess(distance(agent.position, at(5, y)), 3);
  }
});

Deno.test("chasers follow a target through a door, surround it, and stop when it has gone", () => {
  for (const tickRate of [10, 30]) {
    const { crowd, run } = yard({ walls: wallWithDoor(2), tickRate });
    const prey = crowd.add({ position: at(-4, 6), speed: 5 })!;
    const pack = Array.from({ length: 8 }, (_, i) => crowd.add({ position: at(-12 - i, 8) })!);
    const seconds = run(30, () => {
      if (prey.order !== "hold" && crowd.moveTo(prey, at(8, 14))) crowd.hold(prey);
      return pack.map((agent) => crowd.chase(agent, prey, 1)).every(Boolean);
    });
    assertLess(seconds, 16);
    for (const agent of pack) assertLess(distance(agent.position, prey.position), 1.82);
    crowd.remove(prey);
    run(0.2);
    for (const agent of pack) assertEquals([agent.order, agent.target], ["stop", 0]);
  }
});

Deno.test("a stick moves an agent by its tilt, along walls, and not through one that holds", () => {
  for (const tickRate of RATES) {
    const { crowd, run } = yard({ walls: wallWithDoor(1), tickRate });
    const hero = crowd.add({ position: at(-20, 9), speed: 8 })!;
    for (const [tilt, speed] of [[0.5, 4], [3, 8], [0, 0]]) {
      run(0.5, () => crowd.steer(hero, at(tilt)));
      assertAlmostEquals(hero.velocity.x, speed, 0.01);
    }
    run(3, () => crowd.steer(hero, at(1, 1)));
    assertAlmostEquals(hero.position.x, -0.9, 0.005);
    assertGreater(hero.velocity.y, 3);
    crowd.hold(crowd.add({ position: at(0) })!);
    crowd.teleport(hero, at(-3));
    run(2, () => crowd.steer(hero, at(1)));
    assertLess(hero.position.x, -0.7);
  }
});

Deno.test("a push goes through agents, stops at walls and bodies, and leaves the order standing", () => {
  for (const tickRate of RATES) {
    const { crowd, run, match, world } = yard({ walls: wallWithDoor(1, 0.1), tickRate });
    const hero = crowd.add({ position: at(-20, 9) })!;
    world.physics.bodies.create({
      type: "static",
      position: at(-2, 20),
      shapes: [{ type: "box", width: 9, height: 0.1 }],
    });
    crowd.hold(crowd.add({ position: at(-17, 9) })!);
    crowd.moveTo(hero, at(-20, 0));
    for (
      const [offset, ticks, end] of [[at(6), 4, at(-14, 9)], [at(30), 1, at(-0.45, 9)], [
        at(0, 15),
        2,
        at(-0.45, 19.55),
      ]] as const
    ) {
      crowd.push(hero, offset, ticks);
      match.step(ticks);
      assertLess(distance(hero.position, end), 0.01);
    }
    assertLess(run(12, () => hero.arrived), Infinity);
    assertLess(distance(hero.position, at(-20, 0)), 0.02);
  }
});

Deno.test("a heap of agents on one spot spreads out and rests", () => {
  const { crowd, run } = yard({ agents: 100 });
  while (crowd.add({ position: at(1, 1) }));
  run(15);
  assertLess(Math.max(...overlaps(crowd)), 0.15);
  for (const { velocity } of crowd) assertEquals({ ...velocity }, at(0));
});

Deno.test("whatever they are told, agents of every size stay out of walls", () => {
  for (let seed = 0; seed < 4; seed++) {
    const random = new Random(seed), radii = [0.2, 0.5, 1.1];
    const point = () => at(random.between(-12, 12), random.between(-12, 12));
    const walls = Array.from({ length: 12 }, () => {
      return { ...point(), width: random.between(0.1, 6), height: random.between(0.1, 6) };
    });
    const { crowd, run } = yard({ walls, radii, agents: 30, tickRate: RATES[seed % 3] });
    while (crowd.add({ position: point(), radius: radii[random.int(0, 2)], speed: 9 }));
    const agents = [...crowd], any = () => agents[random.int(0, agents.length - 1)];
    const orders = [
      () => crowd.moveTo(any(), point()),
      () => crowd.chase(any(), any()),
      () => crowd.steer(any(), point()),
      () => crowd.push(any(), point(), random.int(1, 5)),
      () => crowd.teleport(any(), point()),
      () => crowd.hold(any()),
    ];
    run(5, () => {
      orders[random.int(0, orders.length - 1)]();
      for (const agent of agents) assertGreater(clearance(agent, walls), -0.005, `seed ${seed}`);
    });
  }
});

Deno.test("when 1,000 get an order at once, a step searches for few, and none is left out", () => {
  const { crowd, match } = yard({ walls: wallWithDoor(4), agents: 1000, searchBudget: 2000 });
  for (let i = 0; i < 1000; i++) {
    crowd.moveTo(
      crowd.add({ position: at(-55 + i % 40, -38 + 3 * Math.floor(i / 40)) })!,
      at(30, 30),
    );
  }
  const planned = () => [...crowd].filter((agent) => agent.route !== "direct").length;
  for (let tick = 0, before = 0; before < 1000; tick++) {
    match.step();
    assertLess(planned() - before, 101);
    assertLess(tick, 30);
    before = planned();
  }
});

Deno.test("a slip names the call and what it should have been given", () => {
  const { crowd } = yard(), agent = crowd.add({ position: at(0) })!, position = at(0);
  const slips: [() => unknown, string][] = [
    [() => crowd.add({ position, radius: 2 }), "Add it to navigation's radii"],
    [() => crowd.add({ position, sped: 2 }), 'Did you mean "speed"?'],
    [() => crowd.add({}), "add: position holds a vector"],
    [() => crowd.moveTo(agent, at(NaN)), "moveTo: goal"],
    [() => crowd.moveTo({ index: 0, handle: 5 }, position), "moveTo takes an agent or its handle"],
    [() => crowd.push(agent, position, 0.2), "push: ticks is 0.2"],
    [() => crowd.nearest(agent, -1), "range"],
    [() => crowd.nearest(agent), "range"],
    [() => crowd.hold(12345), "ask crowd.get first"],
    [() => yard({ agents: 0 }), "crowd.agents is 0"],
  ];
  for (const [slip, message] of slips) assertThrows(slip, Error, message);
  assertEquals(crowd.size, 1);
});
