// A character with kinematic bodies: carried, pushed and crushed.
import { assert, assertEquals } from "@std/assert";
import { box, chain, near, segment, SURFACES, turn } from "./lab.ts";
import { figures, heightOf, ORIGINS, SKIN, Stage } from "./mover_hero.ts";
import { assume, between, EITHER, RATES, scaled, sweep } from "./sweep.ts";

const ANY = { figure: figures, tickRate: RATES, origin: ORIGINS };
const DECKS = {
  solid: (width) => SURFACES.box(width),
  thin: (width) => SURFACES.oneWay(width),
  thick: (width) => SURFACES.box(width, { oneWay: true }),
};
const decks = Object.keys(DECKS);

sweep("a character rides a platform that goes any way and turns about at once", {
  cases: 8,
  over: { ...ANY, deck: decks, vx: between(-20, 20), vy: between(-20, 20), run: [0, 0, 3] },
}, (c) => {
  const stage = new Stage(c), deck = stage.platform(DECKS[c.deck](20), [0, 0]);
  const hero = stage.enter(c.figure, [0, 0]);
  hero.run = c.run;
  for (const sign of [1, -1, 0, -1]) {
    stage.drive(deck, [sign * c.vx, sign * c.vy]);
    stage.play(0.3, () => {
      const { x, y } = stage.read(deck);
      assertEquals([hero.last.ground, hero.last.crushed, hero.last.wall], [deck, false, 0]);
      near(hero.x - x, c.run * stage.ticks / c.tickRate, 0.003, "along it, its place");
      near(hero.y - y, SKIN, 0.0003, "its gap");
    });
  }
});

sweep("a character keeps its place on a platform that rocks", {
  cases: 7,
  over: { ...ANY, deck: decks, spin: scaled(0.1, 3), x: between(-4, 4) },
}, (c) => {
  const stage = new Stage(c), deck = stage.platform(DECKS[c.deck](12), [0, 0]);
  const hero = stage.enter(c.figure, [c.x, 0]), ticks = Math.floor(0.6 / c.spin * c.tickRate);
  for (const sign of [1, -1, -1, 1]) {
    stage.bodies.setAngularVelocity(deck, Math.round(sign * c.spin * 65536));
    stage.play(Math.min(ticks / c.tickRate, 1), () => {
      assertEquals([hero.last.ground, hero.last.crushed], [deck, false]);
      const { angle } = stage.read(deck);
      near(turn([hero.x, hero.y], -angle)[1], 0.1, 0.2, "its height over it");
    });
  }
  near(hero.x, c.x, 0.03, "its place");
  near(hero.y, SKIN, 0.002, "its gap");
});

sweep("a character that jumps from a lift leaves it, and lands on it again", {
  cases: 10,
  over: { ...ANY, deck: decks, rise: between(-4, 12), vx: [0, 0, 2], jump: between(2, 9) },
  always: [{ figure: "capsule", tickRate: 60, deck: "thin", rise: 3, vx: 0, jump: 5 }],
}, (c) => {
  const stage = new Stage(c), deck = stage.platform(DECKS[c.deck](30), [0, 0]);
  const hero = stage.enter(c.figure, [0, 0]);
  stage.drive(deck, [c.vx, c.rise]);
  stage.play(0.2);
  hero.jump = c.jump;
  stage.tick();
  assert(!hero.last.grounded, "it did not leave");
  stage.play(2.8, () => assert(hero.y > stage.read(deck).y, "it fell through"));
  assertEquals(hero.last.ground, deck);
});

sweep("a character drops through a one-way platform that goes any way", {
  cases: 7,
  over: { ...ANY, deck: ["thin", "thick"], vx: between(-5, 5), vy: between(-8, 8), run: [0, 3] },
}, (c) => {
  const stage = new Stage(c), deck = stage.platform(DECKS[c.deck](30), [0, 0]);
  const hero = stage.enter(c.figure, [0, 0]);
  stage.drive(deck, [c.vx, c.vy]);
  stage.play(0.2);
  Object.assign(hero, { dropThrough: true, run: c.run });
  stage.play(0.7, () => assert(!hero.last.grounded, "it was caught"));
  assert(hero.y < stage.read(deck).y - 2);
});

sweep("a platform that comes from afar picks up a character, standing or falling", {
  cases: 7,
  over: { ...ANY, deck: decks, rise: scaled(1, 35), start: between(1, 5), standing: EITHER },
}, (c) => {
  const stage = new Stage(c), deck = stage.platform(DECKS[c.deck](4), [0, -c.start]);
  if (c.standing) stage.floor();
  const hero = stage.enter(c.figure, [0, 0]);
  stage.drive(deck, [0, c.rise]);
  stage.play(c.start / c.rise + 0.3, () => assert(hero.y > stage.read(deck).y, "it was passed"));
  assertEquals(hero.last.ground, deck);
});

sweep("a wall pushes a character along, and leaves it no speed", {
  cases: 7,
  over: { ...ANY, speed: scaled(0.3, 30), run: [0, -4], slope: [0, 0.3, -0.3] },
}, (c) => {
  const stage = new Stage(c), wall = stage.platform(box(0.1, 60), [-0.6, 0]);
  stage.fix(chain([[-5, 0], [1, 0], [61, 60 * c.slope]]));
  const hero = stage.enter(c.figure, [0, 0]);
  hero.run = c.run;
  stage.drive(wall, [c.speed, 0]);
  stage.play(1, () => {
    hero.assertGrounded();
    assert(!hero.last.crushed && hero.x > stage.read(wall).x + 0.45, "it is in the wall");
  });
  near(hero.x, stage.read(wall).x + 0.45 + SKIN, 0.0003, "x");
  assertEquals(hero.last.velocity.x, 0);
});

sweep("a character that is crushed is told so, and stays out of what is fixed", {
  cases: 13,
  over: {
    ...ANY,
    way: ["down", "sideways", "up"],
    speed: scaled(0.7, 25),
    thickness: [0.1, 0.5, 3],
    tilt: [0, 0, 0.02, -0.1],
    walls: ["chain", "segments", "tiles"],
  },
  always: [
    { figure: "capsule", tickRate: 60, way: "down", speed: 2, thickness: 0.5, tilt: 0 },
    { figure: "capsule", tickRate: 60, way: "sideways", speed: 2, thickness: 0.5, tilt: 0 },
  ],
}, (c) => {
  const stage = new Stage(c, { shapes: 128 }), top = heightOf(c.figure) + 0.3;
  const corners = [[-6, 0], [0.7, 0], [0.7, top], [-6, top]];
  if (c.walls === "segments") stage.fix(corners.map((p, i) => segment(p, corners[(i + 1) % 4])));
  else if (c.walls !== "tiles") stage.fix(chain(corners, { loop: true }));
  else {
    const tile = (x, y) => box(0.5, 0.5, { center: [x, y] }), tiles = [];
    for (let i = 0; i < 14; i++) {
      tiles.push(tile(0.95 - i / 2, -0.25), tile(0.95 - i / 2, top + 0.25));
    }
    for (let i = 0; i < 5; i++) tiles.push(tile(0.95, 0.25 + i / 2));
    stage.fix(tiles);
  }
  const [dx, dy] = { down: [0, -1], sideways: [1, 0], up: [0, 1] }[c.way];
  const away = c.thickness / 2 + 1.5, middle = heightOf(c.figure) / 2;
  const shape = dx ? box(c.thickness, 8) : box(8, c.thickness);
  const press = stage.platform(shape, [-dx * away, middle - dy * away], { angle: c.tilt });
  const hero = stage.enter(c.figure, [0, 0]);
  let crushed = false;
  assume(c.speed / c.tickRate < 0.5);
  stage.drive(press, [dx * c.speed, dy * c.speed]);
  stage.play((2 * away + 0.5) / c.speed + 1, () => {
    crushed ||= hero.last.crushed;
    assert(hero.y > 0 && hero.y < 0.3 && hero.x < 0.3, `it is at ${hero.x}, ${hero.y}`);
    const speed = Math.abs(hero.dx) * c.tickRate;
    assert(speed < 3.5 * c.speed + 6, `it is flung at ${speed} m/s`);
  });
  assert(crushed, "it was not told");
  assert(!hero.last.crushed && hero.last.grounded, "it is not free again");
});

sweep("a one-way lift that takes a character to the ceiling goes on without it", {
  cases: 3,
  over: { ...ANY, deck: ["thin", "thick"], rise: scaled(1, 10) },
}, (c) => {
  const stage = new Stage(c), deck = stage.platform(DECKS[c.deck](4), [0, 0]);
  stage.floor();
  stage.fix(segment([-9, 3], [9, 3]));
  const hero = stage.enter(c.figure, [0, 0]);
  stage.drive(deck, [0, c.rise]);
  stage.play(3 / c.rise + 1, () => assert(!hero.last.crushed && hero.y + heightOf(c.figure) < 3));
  near(hero.y, SKIN, 0.0003, "y");
});

sweep("a character walks at its own speed from a floor onto a platform that slides by", {
  cases: 5,
  over: { ...ANY, vx: between(-1, 1), run: between(2, 8) },
}, (c) => {
  const stage = new Stage(c), deck = stage.platform(SURFACES.box(20), [10, 0]);
  stage.fix(SURFACES.box(10), [-3, 0]);
  const hero = stage.enter(c.figure, [-2, 0]);
  stage.drive(deck, [c.vx, 0]);
  hero.run = c.run;
  stage.play(7 / c.run, () => {
    assertEquals([hero.last.grounded, hero.last.wall], [true, 0]);
    near(hero.dx * c.tickRate, c.run + c.vx / 2, Math.abs(c.vx) / 2 + 0.01, "its speed");
  });
  assertEquals(hero.last.ground, deck);
});
