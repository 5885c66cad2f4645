// Characters with each other, in every order of the calls.
import { assert, assertEquals } from "@std/assert";
import { box, chain, near, segment, SURFACES } from "./lab.ts";
import { figures, heightOf, ORDERS, ORIGINS, SKIN, Stage } from "./mover_hero.ts";
import { between, EITHER, RATES, scaled, sweep } from "./sweep.ts";

const ANY = { figure: figures, tickRate: RATES, origin: ORIGINS, order: ORDERS };
const WIDTH = 0.8 + SKIN;

const row = (stage, figure, count) =>
  Array.from({ length: count }, (_, i) => stage.enter(figure, [i * WIDTH, 0]));
const stack = (stage, figure, count) =>
  Array.from({ length: count }, (_, i) => stage.enter(figure, [0, i * (heightOf(figure) + SKIN)]));

function assertStacked(heroes) {
  heroes.slice(1).forEach((hero, i) => {
    assertEquals([hero.last.ground, hero.last.crushed], [heroes[i].body, false]);
    near(hero.x, heroes[i].x, 0.001, "a rider's x");
    near(hero.y - heroes[i].y, heightOf(hero.figure) + SKIN, 0.0005, "a rider's height");
  });
}

sweep("two characters that walk together come to rest, touching", {
  cases: 10,
  over: { ...ANY, apart: between(0.81, 2), left: scaled(1, 20), right: [0, 4, 9], topDown: EITHER },
  always: [60, 10].map((tickRate) => ({
    figure: "capsule",
    tickRate,
    apart: 0.86,
    left: 4,
    right: 4,
  })),
}, (c) => {
  const stage = new Stage(c);
  stage.floor();
  const a = stage.enter(c.figure, [0, 0]), b = stage.enter(c.figure, [c.apart, 0]);
  [a.run, b.run] = [c.left, -c.right];
  if (c.topDown) [a.heading, b.heading] = [[c.left, 0], [-c.right, 0]];
  stage.play(1.3 / c.left + 0.2, () => {
    assert(b.x - a.x > 0.8 && a.dx >= 0 && b.dx <= 0, `they are at ${a.x} and ${b.x}`);
    if (c.right === 0) b.assertStill();
  });
  stage.play(0.3, () => [a, b].forEach((hero) => hero.assertStill()));
  near(b.x - a.x, WIDTH, 0.0003, "their distance");
});

sweep("a queue of characters walks on at full speed", {
  cases: 3,
  over: { ...ANY, order: ["forward", "backward"], speed: scaled(1, 10) },
}, (c) => {
  const stage = new Stage(c), heroes = row(stage, c.figure, 4);
  stage.floor();
  for (const hero of heroes) hero.run = c.speed;
  stage.play(4 / c.tickRate);
  stage.play(
    0.5,
    () => heroes.forEach(({ dx }) => near(dx, c.speed / c.tickRate, 0.0003, "a step")),
  );
});

sweep("characters side by side and on top of each other ride a platform as one", {
  cases: 7,
  over: { ...ANY, vx: between(-15, 15), vy: between(-15, 15), stacked: EITHER },
}, (c) => {
  const stage = new Stage(c), deck = stage.platform(SURFACES.box(20), [0, 0]);
  const heroes = (c.stacked ? stack : row)(stage, c.figure, 3);
  stage.play(0.7);
  const places = heroes.map(({ x, y }) => [x, y]);
  for (const sign of [1, -1, 0, 1]) {
    stage.drive(deck, [sign * c.vx, sign * c.vy]);
    stage.play(0.2, () => {
      const { x, y } = stage.read(deck);
      heroes.forEach((hero, i) => {
        assert(hero.last.grounded && !hero.last.crushed);
        near(Math.hypot(hero.x - x - places[i][0], hero.y - y - places[i][1]), 0, 0.0005, "a slip");
      });
    });
  }
});

sweep("a character carries those on its head as it walks, climbs and jumps", {
  cases: 7,
  over: { ...ANY, speed: scaled(1, 8), count: [2, 3, 4], wait: [0.1, 0.7] },
}, (c) => {
  const stage = new Stage(c), heroes = stack(stage, c.figure, c.count), [carrier] = heroes;
  stage.fix(chain([[-9, 0], [1, 0], [1, 0.3], [2, 0.3], [3, 1], [30, 1]]));
  stage.play(c.wait + 0.1);
  carrier.run = c.speed;
  stage.play(4 / c.speed, () => {
    assertStacked(heroes);
    near(carrier.dx, c.speed / c.tickRate, 0.0003, "its step");
  });
  let top = 0;
  carrier.jump = 5;
  stage.play(1.2, () => (assertStacked(heroes), top = Math.max(top, carrier.y)));
  assert(top > 2.2 && carrier.last.grounded);
});

sweep("a character hits its head when its rider does", {
  cases: 5,
  over: { ...ANY, room: between(0.01, 0.8), count: [2, 3] },
}, (c) => {
  const stage = new Stage(c), heroes = stack(stage, c.figure, c.count), [carrier] = heroes;
  const ceiling = c.count * heightOf(c.figure) + c.room;
  stage.floor();
  stage.fix(segment([-9, ceiling], [9, ceiling]));
  stage.play(0.2);
  let bumps = 0;
  carrier.jump = 6;
  stage.play(1, () => {
    assertStacked(heroes);
    assert(!carrier.last.crushed && carrier.y < c.room);
    bumps += carrier.last.ceiling;
  });
  assertEquals([bumps, carrier.last.grounded], [1, true]);
});

sweep("a character jumps off another's head and lands on it again", {
  cases: 3,
  over: { ...ANY, together: EITHER },
}, (c) => {
  const stage = new Stage(c), heroes = stack(stage, c.figure, 2), [carrier, rider] = heroes;
  stage.floor();
  stage.play(0.2);
  [rider.jump, carrier.jump] = [6, c.together ? 4 : 0];
  let top = 0;
  stage.play(1.5, () => {
    assert(rider.y - carrier.y > heightOf(c.figure) && carrier.y > 0);
    top = Math.max(top, rider.y - heightOf(c.figure));
  });
  assert(top > 1.75, `it reached ${top}`);
  assertStacked(heroes);
});

sweep("a wall pushes a row of characters, until it crushes them against another", {
  cases: 7,
  over: { ...ANY, speed: scaled(1, 4), count: [2, 3, 5], wait: [0.1, 0.7], topDown: EITHER },
}, (c) => {
  const stage = new Stage(c), heroes = row(stage, c.figure, c.count), end = c.count * WIDTH + 1.6;
  const wall = stage.platform(box(1, 9), [-1, 0]);
  stage.fix(chain([[-9, 0], [end, 0], [end, 9]]));
  if (c.topDown) heroes.forEach((hero) => hero.heading = [0, 0]);
  stage.play(c.wait + 0.1);
  stage.drive(wall, [c.speed, 0]);
  stage.play(1.6 / c.speed, () => {
    heroes.forEach(({ x, last }, i) => {
      const behind = i > 0 ? heroes[i - 1].x + 0.8 : stage.read(wall).x + 0.9;
      assert(x > behind && !last.crushed, `number ${i} is ${behind - x} deep`);
    });
  });
  near(heroes[0].x, stage.read(wall).x + 0.9 + SKIN, 0.0005, "the first");
  let crushed = false;
  stage.play(1 / c.speed, () => {
    crushed ||= heroes[0].last.crushed;
    assert(heroes.every(({ x, y }) => x < end - 0.4 && y > 0));
  });
  assert(crushed);
});

sweep("characters that are put in one place part, without being flung", {
  cases: 5,
  over: { ...ANY, count: [2, 3, 5], offset: [0, 0.001, 0.2], topDown: EITHER },
}, (c) => {
  const stage = new Stage(c);
  if (!c.topDown) stage.floor();
  for (let i = 0; i < c.count; i++) stage.enter(c.figure, [i * c.offset, 0]);
  const { heroes } = stage;
  if (c.topDown) heroes.forEach((hero) => hero.heading = [0, 0]);
  stage.play(3, () => {
    for (const { dx, last } of heroes) assert(Math.abs(dx) * c.tickRate < 10 && !last.crushed);
  });
  for (const a of heroes) {
    for (const b of heroes) {
      assert(a === b || Math.hypot(a.x - b.x, a.y - b.y) > 0.799, "not apart");
    }
  }
});

sweep("a crowd seen from above that makes for one point packs round it", {
  cases: 2,
  over: { ...ANY, figure: ["circle"], tickRate: [10, 20, 60], speed: scaled(2, 8) },
}, (c) => {
  const stage = new Stage(c), { heroes } = stage;
  for (let i = 0; i < 16; i++) {
    stage.enter(c.figure, [3 * Math.cos(i * 0.39), 3 * Math.sin(i * 0.39)]);
  }
  const steer = () =>
    heroes.forEach((hero) => hero.heading = [-hero.x, -hero.y].map((d) => d * c.speed / 3));
  steer();
  stage.play(2, () => {
    for (const a of heroes) {
      assert(!a.last.crushed && a.dx * a.heading[0] + a.dy * a.heading[1] > -0.001, "turned back");
      for (const b of heroes) assert(a === b || Math.hypot(a.x - b.x, a.y - b.y) > 0.8, "overlap");
    }
    steer();
  });
  assert(heroes.every(({ x, y }) => Math.hypot(x, y) < 2.5));
});
