// A character on what is fixed: slopes, curves, steps, tiles and one-way shelves.
import { assert, assertEquals } from "@std/assert";
import { box, chain, circle, near, polygon, segment } from "./lab.ts";
import { figures, heightOf, ORIGINS, SKIN, Stage } from "./mover_hero.ts";
import { assume, between, EITHER, RATES, scaled, sweep } from "./sweep.ts";

const ANY = { figure: figures, tickRate: RATES, origin: ORIGINS };
const SIDES = [1, -1];
const tan = (degrees) => Math.tan(degrees * Math.PI / 180);

/** Ground along points that go away from 0 on one side, as a chain or as a polygon for each edge. */
function lay(stage, points, side, solid) {
  if (side < 0) points = points.map(([x, y]) => [-x, y]).reverse();
  if (!solid) return stage.fix(chain(points));
  const piece = (to, i) => polygon([points[i], [points[i][0], -2], [to[0], -2], to]);
  stage.fix(points.slice(1).map(piece));
}

/** Walks into something for long enough to reach it, and checks that it then rests there. */
function assertComesToRest(stage, hero, seconds) {
  stage.play(seconds, () => {
    hero.assertGrounded();
    assert(hero.dx * hero.run >= -0.0002, `turned back by ${hero.dx}`);
  });
  stage.play(0.5, () => {
    hero.assertGrounded();
    hero.assertStill();
    assertEquals(hero.last.wall, Math.sign(hero.run));
  });
}

sweep("a character that walks up a slope into a steeper one is grounded and still", {
  cases: 10,
  over: {
    ...ANY,
    gentle: between(0, 50),
    steep: between(51, 88),
    speed: scaled(1, 15),
    side: SIDES,
    solid: EITHER,
  },
  always: [{ figure: "capsule", tickRate: 60, gentle: 45, steep: 55, speed: 4, side: 1 }],
}, (c) => {
  const stage = new Stage(c), y = 1.5 * tan(c.gentle);
  lay(stage, [[-3, 0], [1, 0], [2.5, y], [2.5 + 4 / tan(c.steep), y + 4]], c.side, c.solid);
  const hero = stage.enter(c.figure, [0, 0]);
  hero.run = c.side * c.speed;
  assertComesToRest(stage, hero, 2.7 / c.speed + 0.2);
  near(hero.x * c.side, 2.3, 0.25, "where it stops");
});

sweep("a character that walks into a curve stops where that gets too steep", {
  cases: 10,
  over: { ...ANY, radius: between(2, 6), edges: [8, 13, 30], speed: scaled(1, 15), side: SIDES },
}, (c) => {
  const stage = new Stage(c, { shapes: 64 }), points = [[-3, 0]];
  for (let i = 0; i <= c.edges; i++) {
    const angle = i / c.edges * Math.PI / 2;
    points.push([1 + c.radius * Math.sin(angle), c.radius * (1 - Math.cos(angle))]);
  }
  lay(stage, points, c.side);
  const hero = stage.enter(c.figure, [0, 0]);
  hero.run = c.side * c.speed;
  assertComesToRest(stage, hero, (1 + c.radius) / c.speed + 0.2);
  near(hero.y, c.radius * (1 - Math.cos(0.87)), 0.25 + c.radius / c.edges, "its height");
});

sweep("a character that walks under a sloping ceiling stops, and can walk back", {
  cases: 5,
  over: { ...ANY, slope: between(2, 80), speed: scaled(2, 15) },
}, (c) => {
  const stage = new Stage(c), height = heightOf(c.figure), length = 0.1 / tan(c.slope);
  stage.floor();
  const corner = [0.5, height + 0.1];
  stage.fix(segment(corner, [0.5 + length * 10 * (height + 0.1), 0]));
  const hero = stage.enter(c.figure, [0, 0]);
  hero.run = c.speed;
  assertComesToRest(stage, hero, (1 + length) / c.speed + 0.2);
  hero.run = -c.speed;
  stage.play(0.2, () => near(hero.dx, -c.speed / c.tickRate, 0.0001, "its step back"));
});

sweep("a character walks over whatever is lower than a step, and stops at what is higher", {
  cases: 13,
  over: {
    ...ANY,
    kind: ["box", "bevel", "spike", "pebble", "tiles"],
    height: between(0.06, 0.6),
    speed: scaled(0.5, 12),
  },
}, (c) => {
  const stage = new Stage(c), h = c.height;
  assume(Math.abs(h - 0.36) > 0.01 && (c.kind !== "pebble" || h < 0.35 || h > 0.45));
  stage.floor();
  stage.fix(
    {
      box: () => box(2, h, { center: [1, h / 2] }),
      bevel: () => polygon([[0, 0], [2, 0], [2, h], [h / 2, h]]),
      spike: () => polygon([[0, 0], [h, 0], [h / 2, h]]),
      pebble: () => circle(h / 2, { center: [h / 2, h / 2] }),
      tiles: () => [0, 1].map((i) => box(2, 0.3, { center: [1, h - 0.15 - 0.3 * i] })),
    }[c.kind](),
    [0.5, 0],
  );
  const hero = stage.enter(c.figure, [0, 0]);
  hero.run = c.speed;
  if (h > 0.36) return assertComesToRest(stage, hero, 0.6 / c.speed + 0.2);
  stage.play(1.5 / c.speed, () => {
    hero.assertGrounded();
    near(hero.dx, c.speed / c.tickRate, 0.0003, "its step");
  });
});

sweep("a character climbs any stairs whose steps are low enough", {
  cases: 5,
  over: { ...ANY, rise: between(0.06, 0.35), tread: between(0.2, 0.6), speed: scaled(1, 10) },
}, (c) => {
  const stage = new Stage(c), points = [[-3, 0]];
  for (let i = 0; i < 6; i++) {
    points.push([1 + i * c.tread, i * c.rise], [1 + i * c.tread, (i + 1) * c.rise]);
  }
  stage.fix(chain([...points, [20, 6 * c.rise]]));
  const hero = stage.enter(c.figure, [0, 0]);
  hero.run = c.speed;
  stage.play(5 / c.speed, () => {
    hero.assertGrounded();
    near(hero.dx, c.speed / c.tickRate, 0.0003, "its step");
  });
  near(hero.y, 6 * c.rise + SKIN, 0.0003, "its height");
});

sweep(
  "a character that falls down a wall of tiles lands on no seam, however near one a tick ends",
  {
    cases: 6,
    over: { ...ANY, figure: ["box"], above: between(0.0014, 0.0017), side: SIDES },
  },
  (c) => {
    const stage = new Stage(c);
    for (const y of [-1.5, -0.5, 0.5, 1.5]) stage.fix(box(1), [c.side * (0.9 + SKIN), y]);
    const hero = stage.enter(c.figure, [0, c.above - SKIN]);
    hero.run = c.side;
    stage.play(0.3, () => assert(!hero.last.grounded, `it stands at ${hero.y}`));
  },
);

sweep("to a character, a floor, wall, ceiling or slope of tiles is one long shape", {
  cases: 10,
  over: {
    ...ANY,
    turn: [0, 90, 180, 270, 45, 30, 135, -20],
    size: [0.25, 0.5, 1],
    along: between(-9, 9),
    into: scaled(0.05, 20),
    gap: [0, 0.01, 0.3],
    topDown: EITHER,
  },
}, (c) => {
  const angle = c.turn * Math.PI / 180, [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const [long, tiled] = [false, true].map((tiles) => {
    const stage = new Stage(c, { bodies: 128 }), path = [];
    if (!tiles) stage.fix(box(24, c.size, { center: [0, -c.size / 2] }), [0, 0], { angle });
    for (let x = -12 + c.size / 2; tiles && x < 12; x += c.size) {
      const y = -c.size / 2;
      stage.fix(box(c.size), [x * cos - y * sin, x * sin + y * cos], { angle });
    }
    // Clear of the surface whichever way it faces.
    const out = c.gap + 0.4 * (Math.abs(sin) + Math.abs(cos)) +
      (heightOf(c.figure) / 2 - 0.4) * Math.abs(cos);
    const hero = stage.enter(c.figure, [-out * sin, out * cos - heightOf(c.figure) / 2]);
    const velocity = [c.along * cos + c.into * sin, c.along * sin - c.into * cos];
    assume(Math.hypot(...velocity) < 12);
    if (c.topDown) hero.heading = velocity;
    else [hero.run, hero.jump] = velocity;
    stage.play(0.6, () => path.push([hero.x, hero.y]));
    return path;
  });
  long.forEach(([x, y], i) =>
    near(Math.hypot(x - tiled[i][0], y - tiled[i][1]), 0, 0.005, "apart")
  );
});

sweep("a character that is put into a floor of tiles or edges comes straight up out of it", {
  cases: 7,
  over: { ...ANY, x: between(-1, 1), depth: scaled(0.001, 0.39), solid: EITHER },
}, (c) => {
  const stage = new Stage(c);
  lay(stage, [-3, -2, -1, -0.5, 0, 0.25, 0.5, 1, 2, 3].map((x) => [x, 0]), 1, c.solid);
  const hero = stage.enter(c.figure, [c.x, -c.depth]);
  stage.tick();
  hero.assertGrounded();
  assert(!hero.last.crushed);
  near(hero.x, c.x, 0.002, "x");
  near(hero.y, SKIN, 0.0003, "y");
});

sweep("to a character, a row of one-way tiles is one long shelf", {
  cases: 10,
  over: { ...ANY, x: between(-0.5, 0.5), jump: between(5.5, 7.5), thin: EITHER, run: [0, 0, 0.7] },
}, (c) => {
  const [long, tiled] = [[12], Array(12).fill(1)].map((widths) => {
    const stage = new Stage(c), path = [], oneWay = { oneWay: true };
    stage.floor();
    widths.forEach((width, i) => {
      const shape = c.thin
        ? segment([0, 0], [width, 0], oneWay)
        : box(width, 0.5, { center: [width / 2, -0.25], ...oneWay });
      stage.fix(shape, [i - 6, 2]);
    });
    const hero = stage.enter(c.figure, [c.x, 0]);
    Object.assign(hero, { jump: c.jump, run: c.run });
    stage.play(1.6, () => path.push(hero.y));
    hero.dropThrough = true;
    stage.play(0.9, () => path.push(hero.y));
    near(hero.y, SKIN, 0.0003, "after dropping through, its height");
    return path;
  });
  long.forEach((y, i) => near(tiled[i], y, 0.001, `its height in tick ${i}`));
});

sweep("a character is carried by a conveyor, and says how fast", {
  cases: 3,
  over: { ...ANY, belt: between(-5, 5), run: [0, 2] },
}, (c) => {
  const stage = new Stage(c);
  stage.floor(100, { surfaceSpeed: c.belt });
  const hero = stage.enter(c.figure, [0, 0]);
  hero.run = c.run;
  stage.play(1);
  near(hero.x, c.belt + c.run, 0.005, "x");
  near(hero.last.groundVelocity.x / 65536, c.belt, 0.002, "the ground's speed");
});

sweep("a character begins to touch a solid once, however it leans on it or walks along", {
  cases: 7,
  over: { ...ANY, speed: scaled(0.5, 10), lean: between(-0.3, 0.3), type: ["static", "kinematic"] },
}, (c) => {
  const stage = new Stage(c), seen = [];
  const floor = stage.add(box(40, 1), [0, -0.5], { type: c.type, angle: c.lean / 100 });
  const wall = stage.add(box(1, 8), [2, 1], { type: c.type, angle: c.lean });
  const hero = stage.enter(c.figure, [0, 0.1], { shape: { events: true } });
  const watch = () => {
    for (const { type, bodyA, bodyB } of stage.events()) {
      if (type !== "hit") seen.push([type, bodyA === hero.body ? bodyB : bodyA]);
    }
  };
  stage.play(0.3, watch);
  hero.run = c.speed;
  stage.play(2 / c.speed + 1, watch);
  assertEquals(seen, [["begin", floor], ["begin", wall]]);
  hero.run = -c.speed;
  stage.play(0.3, watch);
  assertEquals(seen.slice(2), [["end", wall]]);
});
