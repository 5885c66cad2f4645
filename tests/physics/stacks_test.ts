import { assert, assertEquals } from "@std/assert";
import { bounce, pile, pyramid } from "../../bench/peers/scenes.ts";
import { build } from "../../bench/peers/tickwire.ts";
import { fx, vector } from "../../mod.ts";
import { atEachExtreme, box, capsule, chain, circle, Lab, near } from "./lab.ts";

/** Where Box2D 3 and Rapier both leave the pyramid's top box. */
const REFERENCE_TOP = 19.47;

for (const tickRate of [60, 10]) {
  Deno.test(`the pyramid stands for 60 s at ${tickRate} Hz, without sleeping`, () => {
    const { physics, poses } = build({ ...pyramid(), rate: tickRate });
    for (let i = 0; i < 60 * tickRate; i++) physics.step();
    near(poses().at(-1).y, REFERENCE_TOP, 0.1);
    near(poses().at(-1).x, 0, 0.05);
  });
}

Deno.test("the pile loses no circle, and none sinks a tenth into another", () => {
  const scene = pile(), { physics, poses } = build(scene);
  for (let i = 0; i < scene.steps; i++) physics.step();
  const all = poses();
  assertEquals(scene.fault(all), undefined);
  assertEquals(physics.overflowed, undefined);
  let closest = 1;
  for (const a of all) {
    for (const b of all) if (a !== b) closest = Math.min(closest, Math.hypot(a.x - b.x, a.y - b.y));
  }
  near(closest, 1, 0.1);
});

Deno.test("the bounce scene keeps its energy within 2%", () => {
  for (const [seed, tickRate] of [[1, 60], [2, 60], [3, 10], [4, 120]]) {
    const scene = bounce(32, 1, seed),
      { physics, bodies, poses } = build({ ...scene, rate: tickRate });
    const energy = () =>
      bodies.reduce((sum, body) => {
        const { x, y } = physics.bodies.velocity(body, vector());
        return sum + fx.toFloat(physics.bodies.mass(body)) * (x * x + y * y);
      }, 0);
    const start = energy();
    for (let i = 0; i < 100 * tickRate; i++) physics.step();
    near(energy() / start, 1, 0.02, `energy at ${tickRate} Hz`);
    assertEquals(scene.fault(poses()), undefined);
  }
});

/** Stacks shapes of one height, and checks that they come to rest in place. */
function checkStack(size, where, shapes) {
  const lab = new Lab({ ...where, sleeping: false });
  lab.floor(200);
  const stack = shapes.map((shape, i) => lab.add(shape, [0, (i + 0.5) * size]));
  lab.run(10);
  let below = -size / 2;
  for (const body of stack) {
    const { x, y, vx, vy } = lab.read(body);
    near(y - below, size, size / 10, "the spacing");
    near(x, 0, size / 5, "x");
    near(Math.hypot(vx, vy), 0, 0.01 + size / 100, "the speed");
    below = y;
  }
}

Deno.test("every kind of shape rests with under a tenth of overlap", () => {
  atEachExtreme((size, where) => {
    const lying = { ...capsule(size / 2, 0), from: [-size / 2, 0], to: [size / 2, 0] };
    checkStack(size, where, [box(size), lying, box(size), box(size)]);
    checkStack(size, where, [circle(size / 2)]);
  });
});

Deno.test("a box 100 times heavier rests on a light one", () => {
  atEachExtreme((size, where) => {
    checkStack(size, where, [box(size), box(size, size, { density: 100 })]);
  }, { sizes: [0.05, 0.1, 0.25, 0.5, 1, 50] });
});

Deno.test("a column of four light boxes bears one 100 times heavier", () => {
  atEachExtreme((size, where) => {
    checkStack(size, where, [...Array(4).fill(box(size)), box(size, size, { density: 100 })]);
  }, { sizes: [0.05, 1, 20] });
});

Deno.test("a box four times as wide and 100 times heavier rests on a small one", () => {
  atEachExtreme((size, where) => {
    const lab = new Lab({ ...where, sleeping: false });
    lab.floor();
    const small = lab.add(box(size), [0, size / 2]),
      large = lab.add(box(4 * size, 4 * size, { density: 6.25 }), [0, 3 * size]);
    lab.run(10);
    near(lab.read(small).y, size / 2, size / 10, "the small one");
    near(lab.read(large).y - lab.read(small).y, 2.5 * size, size / 10, "the large one");
  }, { sizes: [0.05, 0.5, 12] });
});

Deno.test("a column of ten boxes stands", () => {
  atEachExtreme((size, where) => checkStack(size, where, Array(10).fill(box(size))), {
    sizes: [0.05, 1, 10],
  });
});

Deno.test("a crooked column of 20 boxes stands, and sleeps", () => {
  for (const size of [0.5, 1, 4]) {
    for (const [tickRate, offset] of [[20, 0.002], [60, 0.01], [60, 0.03]]) {
      const lab = new Lab({ tickRate });
      lab.floor();
      const top = Array.from(
        { length: 20 },
        (_, i) => lab.add(box(size), [i % 2 * offset * size, (i + 0.5) * size]),
      ).at(-1);
      lab.run(30);
      near(lab.read(top).y, 19.5 * size, size / 5, `the top of ${size} m boxes at ${tickRate} Hz`);
      assert(!lab.bodies.isAwake(top));
    }
  }
});

Deno.test("the smallest shape rests on the largest", () => {
  atEachExtreme((size, where) => {
    const lab = new Lab(where);
    lab.floor();
    const slab = lab.add(box(size), [0, size / 2]), pebble = lab.add(box(0.05), [10, size + 0.5]);
    lab.run(3);
    near(lab.read(pebble).y - lab.read(slab).y, 25.025, 0.005);
  }, { sizes: [50] });
});

Deno.test("a mass ratio of a million pushes nothing through the floor", () => {
  const lab = new Lab();
  lab.floor();
  const light = lab.add(box(0.5, 0.5, { density: 0.01 }), [0, 0.25]);
  const heavy = lab.add(box(2, 2, { density: 1000 }), [0, 3]);
  lab.run(5, () => assert(lab.read(light).y > 0 && lab.read(heavy).y > 0.9));
});

Deno.test("nothing snags on the seams of a chain", () => {
  const points = Array.from({ length: 81 }, (_, i) => [i / 2 - 5, 0]);
  for (const shape of [box(1), circle(0.5), capsule(0.25, 0.5)]) {
    for (const speed of [1, 10]) {
      const lab = new Lab();
      lab.fix(chain(points, { friction: 0 }));
      const body = lab.add(shape, [0, 0.5], { velocity: [speed, 0], lockRotation: true });
      lab.run(3, () => {
        near(lab.read(body).vx, speed, 0.001, "vx");
        near(lab.read(body).y, 0.5, 0.005, "y");
      });
    }
  }
});
