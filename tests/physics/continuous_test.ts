import { assert, assertEquals } from "@std/assert";
import { Random } from "../../mod.ts";
import { atEachExtreme, box, capsule, chain, circle, Lab, near, polygon, segment } from "./lab.ts";

function projectiles(size, more) {
  const r = size / 2;
  return [
    circle(r, more),
    box(size, size, more),
    box(Math.min(10 * size, 50), size, more),
    capsule(r, size, more),
    polygon([[-0.6 * size, -r], [0.6 * size, -r], [0, 0.6 * size]], more),
  ];
}

/** Three square rooms, with the thinnest walls of each kind. */
function rooms(half) {
  const corners = [[-half, -half], [half, -half], [half, half], [-half, half]];
  return [
    chain(corners, { loop: true }),
    corners.map((from, i) => segment(from, corners[(i + 1) % 4])),
    [-half, half].flatMap((at) => [
      box(0.05, 2 * half, { center: [at, 0] }),
      box(2 * half, 0.05, { center: [0, at] }),
    ]),
  ];
}

Deno.test("nothing leaves a thin-walled room at 200 m/s, spinning or not", () => {
  const random = new Random(1);
  atEachExtreme((size, where) => {
    const half = Math.min(6 * size + 2, 100);
    for (const room of rooms(half)) {
      for (const shape of projectiles(size, { restitution: random.int(0, 2) / 2 })) {
        const lab = new Lab({ ...where, bodies: 8 }), aim = random.float() * 2 * Math.PI;
        lab.fix(room);
        const body = lab.add(shape, [0, 0], {
          velocity: [200 * Math.cos(aim), 200 * Math.sin(aim)],
          angularVelocity: random.int(-1, 1) * 40,
        });
        lab.run(2, () => {
          const { x, y } = lab.read(body);
          assert(Math.abs(x) < half && Math.abs(y) < half, `a ${shape.type} is at ${x}, ${y}`);
        });
      }
    }
  });
});

Deno.test("a crowd at 200 m/s presses nobody through a wall", () => {
  const random = new Random(2);
  for (const room of rooms(3)) {
    const lab = new Lab({ contacts: 1024 }), speed = () => random.int(-140, 140);
    lab.fix(room);
    const crowd = Array.from({ length: 36 }, (_, i) => {
      const size = [0.05, 0.2, 0.6][i % 3], more = { density: i % 5 === 0 ? 100 : 1 };
      const shape = i % 2 ? circle(size / 2, more) : box(size, size, more);
      const place = [0.9 * (i % 6) - 2.2, 0.9 * Math.floor(i / 6) - 2.2];
      return lab.add(shape, place, { velocity: [speed(), speed()], bullet: i % 4 === 0 });
    });
    lab.run(4);
    for (const { x, y } of crowd.map((body) => lab.read(body))) {
      assert(Math.abs(x) < 3 && Math.abs(y) < 3, `one is at ${x}, ${y}`);
    }
  }
});

Deno.test("a box sunk deep beside a chain's corner comes out on top", () => {
  const lab = new Lab();
  lab.fix(chain([[-2, 0.3], [3, 0.3], [5, 0], [9, 0]]));
  const crate = lab.add(box(0.82, 1.09), [2.736, 0.403], { angle: -2.56 });
  lab.run(2);
  assert(lab.read(crate).y > 0.6);
});

Deno.test("a bullet does not pass through a thin moving body", () => {
  atEachExtreme((size, where) => {
    for (const type of ["dynamic", "kinematic"]) {
      for (const vx of [0, -150, 30]) {
        const lab = new Lab({ ...where, gravity: [0, 0] });
        const plate = lab.add(box(0.05, 50, { density: 1000 }), [size + 17.3, 0], {
          type,
          velocity: [vx, 0],
        });
        const bullet = lab.add(circle(size / 2), [0, 0], { velocity: [200, 0], bullet: true });
        lab.run(1, () => assert(lab.read(bullet).x < lab.read(plate).x, `${type} at ${vx} m/s`));
      }
    }
  });
});

Deno.test("two bullets meet head on", () => {
  const lab = new Lab({ gravity: [0, 0] });
  const [a, b] = [1, -1].map((way) =>
    lab.add(circle(0.025), [-7.7 * way, 0], { velocity: [200 * way, 0], bullet: true })
  );
  lab.run(0.5, () => assert(lab.read(a).x < lab.read(b).x));
  near(lab.read(a).vx, 0, 0.5);
});

Deno.test("a bullet that crosses a thin sensor within a tick is noticed", () => {
  const lab = new Lab({ gravity: [0, 0] }), seen = [];
  lab.fix(box(0.05, 4, { sensor: true }), [8, 0]);
  const bullet = lab.add(circle(0.025), [0, 0], { velocity: [200, 0], bullet: true });
  lab.run(0.2, () => seen.push(...lab.events().map(({ type }) => type)));
  assertEquals(seen, ["begin", "end"]);
  near(lab.read(bullet).vx, 200, 0);
});

Deno.test("a fast body that only just misses a corner is not deflected", () => {
  for (const shape of [circle(0.1), box(0.2)]) {
    for (const speed of [3, 20, 200]) {
      const lab = new Lab({ gravity: [0, 0] });
      lab.fix(box(1), [2.03, -0.61]);
      const body = lab.add(shape, [0, 0], { velocity: [speed, 0] });
      lab.run(1);
      near(lab.read(body).x, speed, 0.001, `a ${shape.type} at ${speed} m/s`);
      near(lab.read(body).y, 0, 0);
    }
  }
});

Deno.test("a body that flies off for ever stops at the world's edge, and does not wrap", () => {
  const lab = new Lab({ tickRate: 10 }), body = lab.add(box(1), [2000, 0], { velocity: [200, 0] });
  lab.run(120, () => assert(lab.read(body).x > 2000 && lab.read(body).y < 0));
  assertEquals([lab.read(body).x, lab.read(body).y], [4096, -4096]);
});
