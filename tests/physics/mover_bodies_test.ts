// A character with dynamic bodies: struck by them, stopped by them, and pushing and weighing on them.
import { assert, assertEquals } from "@std/assert";
import { box, circle, near, SOLIDS } from "./lab.ts";
import { figures, heightOf, ORIGINS, SKIN, Stage } from "./mover_hero.ts";
import { assume, between, RATES, scaled, sweep } from "./sweep.ts";

const ANY = { figure: figures, tickRate: RATES, origin: ORIGINS };

sweep("nothing that is thrown at a character moves it", {
  cases: 13,
  over: {
    ...ANY,
    solid: Object.keys(SOLIDS),
    size: scaled(0.1, 1),
    density: [0.1, 1, 1000],
    speed: scaled(3, 100),
    from: between(0, 3.14),
    height: between(0.1, 1),
  },
  always: [{
    ...{ figure: "capsule", tickRate: 60, solid: "circle", size: 0.2, density: 1 },
    ...{ speed: 20, from: 0, height: 0.5 },
  }],
}, (c) => {
  const stage = new Stage(c), [cos, sin] = [Math.cos(c.from), Math.sin(c.from)];
  stage.floor();
  const hero = stage.enter(c.figure, [0, 0]),
    y = Math.max(c.height * heightOf(c.figure), c.size * 0.7);
  const velocity = [-c.speed * cos, -c.speed * sin],
    shape = SOLIDS[c.solid](c.size, { density: c.density });
  stage.add(shape, [3 * cos, y + 3 * sin], { velocity, gravityScale: 0 });
  stage.play(3 / c.speed + 0.4, () => {
    hero.assertStill();
    assert(hero.last.grounded && !hero.last.crushed);
  });
});

sweep("a small thing that is shot at a falling character does not carry it off", {
  cases: 5,
  over: { ...ANY, speed: scaled(5, 60), x: between(-0.3, 0.3) },
}, (c) => {
  const stage = new Stage(c), hero = stage.enter(c.figure, [0, 0]);
  stage.add(circle(0.1), [c.x, -2], { velocity: [0, c.speed] });
  stage.play(1, () => assert(hero.y < 0.1 && Math.abs(hero.x) < 0.6, `at ${hero.x}, ${hero.y}`));
});

sweep("by default a crate stops a character, and stays where it is", {
  cases: 5,
  over: { ...ANY, speed: scaled(1, 15), density: [0.1, 1, 100] },
}, (c) => {
  const stage = new Stage(c), crate = stage.add(box(1, 1, { density: c.density }), [2, 0.5]);
  stage.floor();
  const hero = stage.enter(c.figure, [0, 0]);
  hero.run = c.speed;
  stage.play(1.2 / c.speed + 0.2);
  stage.play(0.7, () => assertEquals(hero.last.wall, 1));
  near(stage.read(crate).x, 2, 0.01, "the crate");
  near(hero.x, 1.1, 0.01, "the character");
});

sweep(
  "a character pushes a crate if it is stronger than the crate's friction, and no faster than it walks",
  {
    cases: 8,
    over: { ...ANY, speed: between(1.5, 5), mass: scaled(1, 200), strength: [0.5, 0.9, 2, 5, 25] },
  },
  (c) => {
    const stage = new Stage(c), friction = 0.6 * c.mass * 10;
    const crate = stage.add(box(2, 1, { density: c.mass / 2 }), [1.5, 0.5]);
    stage.floor();
    const hero = stage.enter(c.figure, [0, 0], { pushForce: c.strength * friction });
    hero.run = c.speed;
    stage.play(1.5);
    const before = stage.read(crate).x;
    stage.play(1, () => {
      assert(hero.last.grounded && hero.dx >= 0 && stage.read(crate).x - hero.x > 1.395);
      assert(stage.read(crate).vx < c.speed + 0.01, "the crate is flung");
    });
    if (c.strength < 1) return near(stage.read(crate).x, 1.5, 0.02, "the crate");
    near(stage.read(crate).x - before, c.speed - 3 / c.tickRate, 0.1 + 3 / c.tickRate, "its speed");
  },
);

sweep("a light crate passes a push on to the heavy ones behind it", {
  cases: 4,
  over: { ...ANY, speed: between(1.5, 4), mass: scaled(1, 40), more: [1, 3], strength: [0.7, 3] },
}, (c) => {
  const stage = new Stage(c), friction = 0.6 * (1 + c.more * c.mass) * 10;
  stage.floor();
  let last = stage.add(box(1), [1, 0.5]);
  for (let i = 0; i < c.more; i++) last = stage.add(box(1, 1, { density: c.mass }), [2 + i, 0.5]);
  const hero = stage.enter(c.figure, [0, 0], { pushForce: c.strength * friction });
  hero.run = c.speed;
  stage.play(1);
  const before = stage.read(last).x;
  stage.play(1, () => assert(stage.read(last).vx < c.speed + 0.05, "the crate is flung"));
  const travel = stage.read(last).x - before;
  if (c.strength < 1) near(travel, 0, 0.02, "its travel");
  else near(travel, c.speed - 3 / c.tickRate, 0.1 + 3 / c.tickRate, "its speed");
});

sweep("a character that pushes a crate against a wall does not squeeze it", {
  cases: 3,
  over: { ...ANY, speed: between(1, 8), mass: scaled(5, 50) },
}, (c) => {
  const stage = new Stage(c), crate = stage.add(box(1, 1, { density: c.mass }), [1, 0.5]);
  stage.floor();
  stage.fix(box(1, 4), [3, 2]);
  const hero = stage.enter(c.figure, [0, 0], { pushForce: 500 });
  hero.run = c.speed;
  stage.play(3);
  stage.play(0.5, () => near(hero.dx, 0, 0.001, "its step"));
  near(stage.read(crate).x, 2, 0.02, "the crate");
  near(hero.x, 1.1, 0.02, "the character");
});

sweep("a character stands still on a crate, whatever they weigh", {
  cases: 5,
  over: { ...ANY, mass: [0, 1, 80], density: scaled(1, 100), drop: [0, 1] },
}, (c) => {
  const stage = new Stage(c), crate = stage.add(box(1, 1, { density: c.density }), [0, 0.5]);
  stage.floor();
  const hero = stage.enter(c.figure, [0.1, 1 + c.drop], { mass: c.mass });
  stage.play(2);
  stage.play(1, () => {
    assertEquals([hero.last.ground, hero.last.crushed], [crate, false]);
    near(Math.hypot(hero.dx, hero.dy) * c.tickRate, 0, 0.03, "its speed");
  });
  near(hero.y, 1, 0.1, "y");
  near(hero.x, 0.1, 0.02, "x");
});

sweep("a sprung raft sinks under a character by its weight, and not at all by default", {
  cases: 5,
  over: { ...ANY, mass: [0, 20, 80], raft: scaled(20, 200), hertz: between(1, 2) },
}, (c) => {
  const stage = new Stage(c), shape = box(4, 0.5, { density: c.raft / 2 });
  const raft = stage.add(shape, [0, -0.25], { gravityScale: 0 });
  const spring = { hertz: c.hertz, dampingRatio: 0.7 };
  stage.join("prismatic", stage.fix([]), raft, { anchor: [0, -0.25], axis: [0, 1], spring });
  const hero = stage.enter(c.figure, [1, 0], { mass: c.mass });
  stage.play(6, () => hero.assertGrounded());
  const sag = c.mass * 10 / (c.raft * (2 * Math.PI * c.hertz) ** 2);
  near(stage.read(raft).y + 0.25, -sag, 0.005 + sag / 20, "the raft");
  near(hero.y, stage.read(raft).y + 0.25 + SKIN, 0.005, "the character");
});

sweep("a see-saw tips toward the heavier of two characters, and both stay on it", {
  cases: 5,
  over: { ...ANY, left: scaled(20, 100), right: scaled(20, 100), plank: scaled(10, 100) },
}, (c) => {
  assume(Math.abs(Math.log(c.left / c.right)) > 0.3);
  const stage = new Stage(c), plank = stage.add(box(6, 0.2, { density: c.plank / 1.2 }), [0, -0.1]);
  const limit = { lower: -0.3, upper: 0.3 };
  stage.join("revolute", stage.fix([]), plank, { anchor: [0, -0.1], limit });
  const heroes = [[-2, c.left], [2, c.right]].map(([x, mass]) =>
    stage.enter(c.figure, [x, 0], { mass })
  );
  stage.play(4, () => {
    for (const { last, dy } of heroes) {
      assertEquals([last.ground, last.crushed], [plank, false]);
      assert(Math.abs(dy) * c.tickRate < 6, "flung");
    }
  });
  near(stage.read(plank).angle, 0.3 * Math.sign(c.left - c.right), 0.02, "its angle");
  for (const { x } of heroes) near(Math.abs(x), 1.9, 0.25, "a character's place");
});

sweep("a character rides a lift that a motor drives, and does not hold it back", {
  cases: 5,
  over: { ...ANY, speed: between(-2, 4), axis: [[0, 1], [1, 0], [0.6, 0.8]], mass: [0, 70] },
}, (c) => {
  const stage = new Stage(c), lift = stage.add(box(3, 0.4, { density: 50 }), [0, -0.2]);
  const motor = { speed: c.speed, maxForce: 20_000 };
  const joint = stage.join("prismatic", stage.fix([]), lift, {
    anchor: [0, 0],
    axis: c.axis,
    motor,
  });
  const hero = stage.enter(c.figure, [0, 0], { mass: c.mass });
  stage.play(1.5, () => assertEquals([hero.last.ground, hero.last.crushed], [lift, false]));
  near(stage.travel(joint), c.speed * stage.ticks / c.tickRate, 0.1, "its travel");
  near(hero.y, stage.read(lift).y + 0.2 + SKIN, 0.005, "the character's height");
  near(hero.x, stage.read(lift).x, 0.01 + 1.1 * Math.abs(c.speed) / c.tickRate, "its place");
});

sweep("a character walks across a rope bridge", {
  cases: 3,
  over: { ...ANY, mass: [0, 60], speed: between(2, 5), length: [0.5, 1] },
}, (c) => {
  // Over a long tick, the corners of a box strike planks that have swung where they were not expected.
  assume(c.figure !== "box" || c.tickRate >= 30);
  const stage = new Stage(c), count = 6 / c.length;
  let last = stage.fix([box(4, 1, { center: [-2, -0.5] }), box(20, 1, { center: [16, -0.5] })]);
  const banks = last;
  for (let i = 0; i <= count; i++) {
    const plank = i === count
      ? banks
      : stage.add(box(c.length, 0.2, { density: 50 }), [(i + 0.5) * c.length, -0.1]);
    stage.join("revolute", last, plank, { anchor: [i * c.length, -0.1] });
    last = plank;
  }
  const hero = stage.enter(c.figure, [-1, 0], { mass: c.mass });
  stage.play(0.5);
  hero.run = c.speed;
  stage.play(9 / c.speed, () => {
    hero.assertGrounded();
    assert(
      hero.y > -0.7 && hero.y < 0.5 && !hero.last.crushed,
      `it is at ${hero.x}, ${hero.y}`,
    );
  });
  assert(hero.x > 7.5, `it got to ${hero.x}`);
});

sweep("what a character holds by a joint is not in its way", {
  cases: 2,
  over: { ...ANY, speed: between(1, 8) },
}, (c) => {
  const stage = new Stage(c), hero = stage.enter(c.figure, [0, 0]);
  stage.floor();
  stage.join("weld", hero.body, stage.add(box(1, 0.1), [0.7, 0.5]), { anchor: [0.2, 0.5] });
  hero.run = c.speed;
  stage.play(0.5, () => near(hero.dx, c.speed / c.tickRate, 0.0001, "its step"));
});
