import { assert, assertEquals, assertThrows } from "@std/assert";
import { fixed, fx, moveCharacter, Random, vector } from "../../mod.ts";
import { box, capsule, chain, circle, inFixed, Lab, near, polygon, segment } from "./lab.ts";

/** A character 1.8 m tall, played as a game would: gravity is added, and the rest is kept. */
class Hero {
  velocity = vector();

  constructor(lab, shape) {
    this.lab = lab;
    this.shape = shape;
  }

  enter(x = 0, feet = 0) {
    this.body = this.lab.add(this.shape, [x, feet + 0.9], { type: "kinematic" });
    this.play(0.3);
  }

  get x() {
    return this.lab.read(this.body).x;
  }

  get feet() {
    return this.lab.read(this.body).y - 0.9;
  }

  play(seconds, { run = 0, jump, each, ...options } = {}) {
    const { lab: { physics, tickRate }, velocity } = this;
    if (jump) velocity.y = fixed(jump);
    for (let i = 0; i < Math.max(1, Math.round(seconds * tickRate)); i++) {
      velocity.x = fixed(run);
      velocity.y -= fixed(10 / tickRate);
      this.last = structuredClone(moveCharacter(physics, this.body, velocity, inFixed(options)));
      velocity.y = this.last.velocity.y;
      physics.step();
      each?.();
    }
  }
}

/** A test for a round and a square character, at each end of the range. */
function scenario(name, play) {
  Deno.test(name, () => {
    for (const shape of [capsule(0.4, 1), box(0.8, 1.8)]) {
      for (const [tickRate, origin] of [[60, [0, 0]], [10, [1990, -1990]], [120, [-1990, 0]]]) {
        const lab = new Lab({ tickRate, origin });
        try {
          play(lab, new Hero(lab, shape));
        } catch (cause) {
          throw new Error(`A ${shape.type} at ${tickRate} Hz: ${cause.message}`, { cause });
        }
      }
    }
  });
}

const grounded = (hero) => () => assert(hero.last.grounded, `in the air at x = ${hero.x}`);

scenario("a character climbs a 45° slope and stays grounded down the other side", (lab, hero) => {
  lab.fix(chain([[-5, 0], [2, 0], [6, 4], [10, 0], [30, 0]]));
  hero.enter();
  hero.play(1, { run: 6, each: grounded(hero) });
  near(hero.feet, 4, 0.01);
  hero.play(1, { run: 6, each: grounded(hero) });
  near(hero.x, 12, 0.02);
  near(hero.feet, 0, 0.002);
});

scenario("a character stands still on a slope", (lab, hero) => {
  lab.fix(polygon([[-5, -5], [5, -5], [5, 5]]));
  hero.enter(0, 0.5);
  const { x, feet } = hero;
  hero.play(5, { each: grounded(hero) });
  near(hero.x, x, 0);
  near(hero.feet, feet, 0.0001);
  near(fx.toFloat(hero.last.groundNormal.x), -Math.SQRT1_2, 0.001);
});

scenario("a character refuses a 60° slope, and slides back if it jumps at it", (lab, hero) => {
  lab.floor();
  lab.fix(polygon([[2, 0], [7, 0], [7, 5 * Math.sqrt(3)]]));
  hero.enter();
  hero.play(2, { run: 4, each: () => near(hero.feet, 0, 0.003) });
  assertEquals(hero.last.wall, 1);
  hero.play(2.5, { run: 4, jump: 6, each: () => assert(hero.feet < 1.9) });
  assert(hero.last.grounded);
  near(hero.feet, 0, 0.003);
  hero.play(1, { run: 2, maxSlope: Math.PI / 3 });
  assert(hero.feet > 3);
});

for (const run of [0.5, 5]) {
  scenario(`a character takes 0.3 m stairs up and down at ${run} m/s`, (lab, hero) => {
    lab.floor();
    for (let i = 1; i <= 3; i++) lab.fix(box(4 - i, 0.3), [3 + i / 2, 0.3 * i - 0.15]);
    hero.enter();
    hero.play(4.5 / run, { run, each: grounded(hero) });
    near(hero.feet, 0.9, 0.003);
    near(hero.x, 4.5, 0.05);
    hero.play(4.5 / run, { run: -run, each: grounded(hero) });
    near(hero.feet, 0, 0.003);
  });
}

scenario("a character takes a step in a chain, and stops at one of 0.4 m", (lab, hero) => {
  lab.fix(chain([[-5, 0], [1, 0], [1, 0.3], [3, 0.3], [3, 0.7], [9, 0.7]]));
  hero.enter();
  hero.play(3, { run: 2, each: grounded(hero) });
  near(hero.feet, 0.3, 0.003);
  near(hero.x, 2.6, 0.005);
  assertEquals([hero.last.wall, hero.last.velocity.x], [1, 0]);
});

scenario("a character crosses tiles without slowing, and falls off their end", (lab, hero) => {
  for (let i = 0; i < 10; i++) lab.fix(box(1), [i, -0.5]);
  hero.enter();
  hero.play(3, { run: 3, each: grounded(hero) });
  near(hero.x, 9, 0.005);
  hero.play(1, { run: 3 });
  assert(!hero.last.grounded && hero.feet < -1);
});

scenario("a jump slides up a wall, and ends at the ceiling", (lab, hero) => {
  lab.fix(chain([[-5, 0], [1, 0], [1, 3], [-5, 3]], { loop: true }));
  hero.enter(0.5);
  let top = 0, bumps = 0;
  hero.play(1.5, {
    run: 3,
    jump: 8,
    each: () => (top = Math.max(top, hero.feet), bumps += hero.last.ceiling),
  });
  near(top, 1.2, 0.005);
  near(hero.x, 0.6, 0.003);
  assertEquals([bumps, hero.last.grounded], [1, true]);
});

scenario("a character wedged between steep slopes can jump out", (lab, hero) => {
  lab.fix(chain([[-3, 9], [0, 0], [3, 9]]));
  hero.enter(0.2, 3);
  hero.play(2);
  assert(hero.last.grounded);
});

scenario("a character rides a moving platform, until a wall sweeps it off", (lab, hero) => {
  const platform = lab.add(box(4, 0.5), [0, -0.25], { type: "kinematic" });
  lab.fix(box(1, 2), [-5, 1.1]);
  hero.enter();
  for (const [vx, vy] of [[2, 3], [1, -6], [-3, 3]]) {
    lab.bodies.setVelocity(platform, vector(vx, vy));
    hero.play(1, { each: grounded(hero) });
    near(hero.x, lab.read(platform).x, 0.005);
    near(hero.feet, lab.read(platform).y + 0.25, 0.003);
    assertEquals(hero.last.ground, platform);
  }
  lab.bodies.setVelocity(platform, vector(-3, 0));
  hero.play(1.8);
  near(hero.x, -4.1, 0.003);
});

for (const shape of [segment([-2, 0], [2, 0]), box(4, 0.2, { center: [0, -0.1] })]) {
  scenario(`a character jumps up through a one-way ${shape.type}, and drops back`, (lab, hero) => {
    lab.floor();
    lab.fix({ ...shape, oneWay: true }, [0, 2]);
    hero.enter();
    hero.play(2, { jump: 5 });
    near(hero.feet, 0, 0.002, "after too low a jump, it");
    hero.play(2, { jump: 8 });
    near(hero.feet, 2, 0.002);
    hero.play(0, { dropThrough: true });
    hero.play(1);
    hero.play(0.5, { dropThrough: true, each: grounded(hero) });
    near(hero.feet, 0, 0.002);
  });
}

scenario("a rising one-way platform picks a character up", (lab, hero) => {
  lab.floor();
  lab.add(box(4, 0.2, { oneWay: true }), [0, -1.03], { type: "kinematic", velocity: [0, 2] });
  hero.enter();
  hero.play(1.7);
  near(hero.feet, 3.07, 0.005);
});

scenario("a crate stops a character, unless its mask lets it shove", (lab, hero) => {
  lab.floor();
  const crate = lab.add(box(1, 1, { category: 2 }), [2, 0.5]);
  hero.enter();
  hero.play(1, { run: 2 });
  near(lab.read(crate).x, 2, 0.01);
  hero.play(1, { run: 2, mask: 1 });
  near(lab.read(crate).x, 4, 0.05);
});

Deno.test("seen from above, a character slides along a wall into a corner, and sets off sensors", () => {
  const lab = new Lab({ gravity: [0, 0] }), seen = [];
  lab.fix(chain([[-5, -5], [5, -5], [5, 1], [-5, 1]], { loop: true }));
  lab.fix(circle(0.2, { sensor: true }), [3, 0.5]);
  const body = lab.add(circle(0.5), [0, 0], { type: "kinematic" });
  for (let i = 1; i <= 180; i++) {
    const { grounded, velocity } = moveCharacter(lab.physics, body, vector(2, 2), {
      topDown: true,
    });
    if (i === 60) assertEquals([grounded, velocity], [false, vector(2, 0)]);
    lab.physics.step();
    seen.push(...lab.events().map(({ type }) => type));
    near(lab.read(body).x, Math.min(i / 30, 4.5), 0.003);
  }
  near(lab.read(body).y, 0.5, 0.002);
  assertEquals(seen, ["begin", "end"]);
});

Deno.test("a character that runs and jumps at random over rubble never enters it, or hangs", () => {
  for (let seed = 0; seed < 24; seed++) {
    const random = new Random(seed), lab = new Lab({ tickRate: [60, 10, 120][seed % 3] });
    const points = [[-20, 20]], eighths = (low, high) => random.int(low, high) / 8;
    for (let x = -20; x <= 20; x += eighths(1, 20)) points.push([x, eighths(0, 12)]);
    lab.fix(chain([...points, [21, 0], [21, 20]], { loop: true }));
    for (let i = 0; i < 20; i++) {
      const shape = [box(eighths(1, 20), 0.3), circle(0.5), capsule(0.2, 1)][i % 3];
      lab.fix(shape, [eighths(-150, 150), eighths(0, 32)], { angle: eighths(0, 16) });
    }
    const shape = [capsule(0.4, 1), box(0.8, 1.8), circle(0.3), box(0.1)][seed % 4];
    const hero = new Hero(lab, shape);
    hero.enter(0, 9);
    const query = { shape: inFixed(shape), position: vector(), ignore: hero.body };
    const each = () => {
      lab.bodies.position(hero.body, query.position);
      assertEquals(lab.physics.overlap(query, []), 0, `seed ${seed}`);
      assert(hero.velocity.y > fixed(-25), `seed ${seed}`);
    };
    for (let i = 0; i < 20; i++) {
      const jump = hero.last.grounded && random.int(0, 1) * 7;
      hero.play(0.7, { run: random.int(-9, 9), jump, each });
    }
  }
});

Deno.test("only a kinematic body with one solid shape can be a character", () => {
  const lab = new Lab(), kinematic = { type: "kinematic" };
  for (const body of [lab.add(box(1), [0, 0]), lab.add([box(1), circle(1)], [5, 0], kinematic)]) {
    assertThrows(() => moveCharacter(lab.physics, body, vector()), TypeError, "one solid shape");
  }
});

Deno.test("a one-way platform lets a rigid body up through it, and then holds it", () => {
  for (const speed of [8, 40]) {
    const lab = new Lab(), ball = lab.add(circle(0.2), [0, 0], { velocity: [0, speed] });
    lab.fix(box(4, 0.2, { oneWay: true }), [0, 1.9]);
    lab.run(10);
    near(lab.read(ball).y, 2.2, 0.005);
  }
});
