// Random levels, played at random, with what must hold of a character after every tick.
import { assert } from "@std/assert";
import { fixed, Random, vector } from "../../mod.ts";
import { box, capsule, chain, circle, inFixed, near, polygon, segment } from "./lab.ts";
import { FIGURES, figures, ORDERS, ORIGINS, Stage } from "./mover_hero.ts";
import { between, draw, RATES } from "./sweep.ts";

/** Categories. */
const FIXED = 1, PLATFORM = 2, ONE_WAY = 4, LOOSE = 8, HERO = 16;
const HALF_WIDTH = 10, HEIGHT = 14;
/** No point of a platform is faster. */
const PLATFORM_SPEED = 6;

const TERRAINS = {
  hills(stage, any) {
    const points = [];
    for (let x = -HALF_WIDTH - 1; x < HALF_WIDTH + 4; x += any(0.1, 2.5)) {
      points.push([x, any(0, 2)]);
    }
    stage.fix(chain(points));
  },
  curves(stage, any) {
    const [height, length, step] = [any(0.3, 1.5), any(0.5, 2), any(0.1, 0.4)], points = [];
    for (let x = -HALF_WIDTH - 1; x < HALF_WIDTH + 1; x += step) {
      points.push([x, height * (1 + Math.sin(x / length))]);
    }
    stage.fix(chain(points));
  },
  tiles(stage, any, random) {
    const size = draw(random, [0.25, 0.5, 1]), corner = [[0, 0], [size, 0]];
    for (let x = -HALF_WIDTH, rows = 1; x < HALF_WIDTH; x += size) {
      const change = rows * size > 2 ? -1 : rows < 2 ? 1 : draw(random, [-1, 0, 0, 0, 1]);
      const full = Math.min(rows, rows + change);
      for (let y = Math.max(full - 3, 0); y < full; y++) {
        stage.fix(box(size), [x + size / 2, (y + 0.5) * size]);
      }
      if (change !== 0 && any(0, 1) < 0.6) {
        stage.fix(polygon([...corner, [change > 0 ? size : 0, size]]), [x, full * size]);
      }
      rows += change;
    }
  },
};

function anyShape(random, any, more) {
  const length = any(0.3, 3);
  return draw(random, [
    box(length, any(0.1, 1), more),
    circle(length / 4, more),
    capsule(any(0.05, 0.3), length, more),
    polygon([[-length / 2, 0], [length / 2, 0], [any(-1, 1), any(0.3, 1)]], more),
  ]);
}

/** Builds a level, and returns what has to be done before each tick. */
function build(stage, random, { moving, loose }) {
  const any = (low, high) => between(low, high)(random);
  const spot = (top = 6) => [any(-HALF_WIDTH, HALF_WIDTH), any(0.5, top)];
  const tilt = () => ({ angle: draw(random, [0, any(-3, 3), any(-0.5, 0.5)]) });
  const [left, right] = [-HALF_WIDTH, HALF_WIDTH], drivers = [];
  stage.fix(chain([[left, 0], [right, 0], [right, HEIGHT], [left, HEIGHT]], { loop: true }));
  draw(random, Object.values(TERRAINS))(stage, any, random);
  for (let i = random.int(0, 10); i > 0; i--) stage.fix(anyShape(random, any), spot(), tilt());
  const oneWay = { oneWay: true, category: ONE_WAY };
  const shelf = () => draw(random, [segment([-1, 0], [1, 0], oneWay), box(2, 0.25, oneWay)]);
  for (let i = random.int(0, 4); i > 0; i--) stage.fix(shelf(), spot());
  for (let i = moving ? random.int(2, 6) : 0; i > 0; i--) {
    const shape = random.int(0, 2) ? anyShape(random, any, { category: PLATFORM }) : shelf();
    const body = stage.platform(shape, spot(5), { angularVelocity: draw(random, [0, any(-1, 1)]) });
    const velocity = [draw(random, [0, any(-3, 3)]), draw(random, [0, any(-3, 3)])];
    const period = Math.ceil(any(0.3, 1) * stage.tickRate);
    drivers.push(() => {
      const sign = Math.floor(stage.ticks / period) % 2 ? -1 : 1;
      stage.drive(body, velocity.map((v) => v * sign));
    });
  }
  for (let i = loose ? random.int(2, 8) : 0; i > 0; i--) {
    const shape = anyShape(random, any, { category: LOOSE, density: draw(random, [1, 30]) });
    stage.add(shape, [any(-8, 8), any(6, 7.5)], tilt());
  }
  return () => drivers.forEach((drive) => drive());
}

/** Whether a character, made smaller by `inset`, overlaps anything of some categories. */
function overlaps(hero, mask, inset, [dx, dy] = [0, 0]) {
  const { physics, bodies } = hero.lab, position = bodies.position(hero.body, vector());
  position.x += fixed(dx);
  position.y += fixed(dy);
  hero.outlines ??= {};
  const shape = hero.outlines[inset] ??= inFixed(FIGURES[hero.figure](inset));
  return physics.overlap({ shape, position, mask, ignore: hero.body }, []) > 0;
}

function check(hero, { moving, loose, count }, jammed) {
  const { lab: { tickRate, bodies }, last, before, run, dx, dy } = hero, alone = count === 1;
  const calm = !moving && !loose && alone;
  assert(Math.abs(hero.x) < HALF_WIDTH && hero.y > 0 && hero.y < HEIGHT, "it left the world");
  assert(!overlaps(hero, FIXED, 0), "it sank into fixed ground");
  assert(last.crushed || !overlaps(hero, PLATFORM, 0.004), "it sank into a platform");
  assert(moving || loose || !last.crushed, "it is crushed by nothing");
  // Those that have been crushed together may have no room to part.
  hero.tangled = !alone && overlaps(hero, HERO, 0.004);
  assert(!hero.tangled || jammed || loose, "it sank into a character");
  // A character that is stood on may have its turn later, and go where its rider cannot.
  const onHero = hero.lab.heroes.some(({ body }) => body === last.ground);
  if (last.grounded && !loose && !onHero && (alone || !moving)) {
    assert(overlaps(hero, 0xffff, alone ? -0.003 : -0.02), "it stands on nothing");
  }
  const own = Math.hypot(...hero.heading ?? [run, hero.asked]);
  // Another character may carry it as fast as that can fall.
  const carried = (moving ? 4 * PLATFORM_SPEED : 0) + (alone ? 0 : 25);
  const { maxSlope = fixed(0.88), stepHeight = fixed(0.35) } = hero.options;
  const steps = hero.heading ? 0.001 : (stepHeight / 65536 + 0.05) * Math.ceil(51 / tickRate);
  const most = (own * 2 / Math.cos(maxSlope / 65536) + carried) / tickRate + steps;
  assert(loose || Math.hypot(dx, dy) <= most, `it was flung by ${dx}, ${dy}`);
  if (!calm) return;
  if (hero.heading) {
    const progress = dx * hero.heading[0] + dy * hero.heading[1];
    return assert(progress >= -0.0003 * own, `it was turned back by ${dx}, ${dy}`);
  }
  hero.hanging = !last.grounded && Math.hypot(dx, dy) < 0.0001 ? hero.hanging + 1 : 0;
  assert(!(hero.hanging > 3), "it hangs in the air");
  if (hero.asked > 0 && before.grounded) {
    assert(!last.grounded || last.ceiling || last.wall !== 0, "it did not jump");
  }
  if (!before.grounded || !last.grounded || hero.asked > 0 || hero.dropped) return;
  // A one-way shelf puts a character whose feet are just in it back on top.
  const onShelf = overlaps(hero, ONE_WAY, -0.003);
  if (run === 0 && onShelf) return near(Math.hypot(dx, dy), 0, 0.012, "its creep");
  if (run === 0) return assert(Math.hypot(dx, dy) < 0.0003, `it crept by ${dx}, ${dy}`);
  // Meeting a wall as it climbs a step, it may settle back by a hair, once.
  const settles = last.wall !== 0 && before.wall === 0;
  assert(dx * Math.sign(run) > (settles ? -0.02 : -0.0003), `it was turned back by ${dx}`);
  // At great speed it may meet more edges in a slice than the mover follows.
  if (last.wall === 0 && !onShelf && Math.abs(run) < 50) {
    assert(Math.abs(dx) > 0.9 * Math.abs(run) / tickRate - 0.0003, `it stuck, and went ${dx}`);
  } else if (dx === 0 && last.wall !== 0) {
    near(dy, 0, 0.0003, "against a wall, its shiver");
    const meets = (offset) => overlaps(hero, FIXED | ONE_WAY, 0, offset);
    assert(meets([0.02 * last.wall, 0]) || meets([0, 0.004]), "it is stopped by nothing");
  }
  assert(bodies.exists(last.ground) && last.groundNormal.y > 0, "its ground is none");
}

/** Plays a level, and returns it. `kind` says what moves in it, and how many characters play. */
export function playLevel(seed, kind, seconds, beforeTick) {
  const random = new Random(seed), any = (low, high) => between(low, high)(random);
  const settings = { tickRate: RATES, origin: ORIGINS, order: ORDERS };
  for (const key in settings) settings[key] = draw(random, settings[key]);
  const stage = new Stage(settings, { bodies: 512, gravity: [0, kind.topDown ? 0 : -10] });
  const drive = build(stage, random, kind);
  for (let i = 0; i < kind.count; i++) {
    const strength = random.int(0, 1) ? { mass: any(1, 80), pushForce: any(10, 900) } : {};
    const legs = random.int(0, 2)
      ? {}
      : { maxSlope: any(0.2, 1.4), stepHeight: draw(random, [0, any(0, 0.7)]) };
    const feet = [any(-0.1, 0.1) + (i % 3) * 1.1, 9.5 + Math.floor(i / 3) * 2];
    stage.enter(draw(random, figures), feet, { shape: { category: HERO }, ...strength, ...legs });
  }
  while (stage.ticks < seconds * stage.tickRate) {
    for (const hero of stage.heroes) {
      const acts = (perSecond) => random.float() * stage.tickRate < perSecond;
      const speed = () => draw(random, [0, any(-1, 1), any(-9, 9), -Math.sign(hero.x) * 4]);
      if (acts(1.5)) hero.run = speed();
      if (kind.dashes && acts(0.5)) hero.run = any(-250, 250);
      if (kind.topDown && (acts(1) || !hero.heading)) hero.heading = [speed(), any(-9, 4)];
      if (hero.last.grounded && acts(0.8)) hero.jump = any(2, 8);
      hero.dropped = hero.dropThrough = acts(0.3);
    }
    drive();
    beforeTick?.(stage);
    stage.tick();
    const jammed = stage.heroes.some((hero) => hero.last.crushed || hero.tangled);
    for (const [i, hero] of stage.heroes.entries()) {
      try {
        check(hero, kind, jammed);
      } catch (cause) {
        const where = `tick ${stage.ticks} at ${stage.tickRate} Hz, ${hero.figure} ${i}`;
        throw new Error(`${cause.message} (${where})`, { cause });
      }
    }
  }
  return stage;
}

export const LEVEL_KINDS = {
  "fixed ground": { count: 1 },
  "fixed ground and great speeds": { count: 1, dashes: true },
  "moving platforms": { count: 1, moving: true },
  "other characters": { count: 5 },
  "platforms and characters": { count: 4, moving: true },
  "platforms, characters and loose bodies": { count: 3, moving: true, loose: true },
  "walls seen from above": { count: 1, topDown: true },
  "a crowd seen from above": { count: 6, topDown: true, moving: true },
};
