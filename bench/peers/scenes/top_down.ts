// Rooms seen from above, with no gravity or friction.
import { Random } from "../../../mod.ts";
import { type Hull, hullsOf, separation } from "../geometry.ts";
import { disc, room, strays, USUAL, wall } from "../scene.ts";
import type { Body, Controls, Point, Pose, Scene } from "../scene.ts";
import { anyShape } from "./shapes.ts";

const FROM_ABOVE = { ...USUAL, gravity: 0, friction: 0 } as const;

/** Perfectly elastic discs among square pillars. */
export function bounce(count = 32, size = 1, seed = 1): Scene {
  const random = new Random(seed), across = Math.ceil(Math.sqrt(count)), lanes = across + 1;
  const side = (2 * lanes + 1) * size;
  const pillars = Array.from({ length: across * across }, (_, i) => {
    const x = 2.5 + 2 * (i % across), y = 2.5 + 2 * Math.floor(i / across);
    return wall(x * size, y * size, size, size);
  });
  const bodies = Array.from({ length: count }, (_, i): Body => {
    const speed = (): number => random.int(-565, 565) / 100;
    const x = (1.5 + 2 * (i % lanes)) * size, y = (1.5 + 2 * Math.floor(i / lanes)) * size;
    return { x, y, vx: speed(), vy: speed(), shapes: [disc((i % 4 === 0 ? 0.35 : 0.15) * size)] };
  });
  const walls = [...room(side), ...pillars];
  const fault = (poses: readonly Pose[]) => roomFault(poses, side, walls);
  return { ...FROM_ABOVE, name: "bounce", steps: 6000, restitution: 1, walls, bodies, fault };
}

/** A crowd among pillars. On every tick each walker is given its velocity, round a wide circle. */
export function crowd(count = 500, size = 1, seed = 1, rate = 20): Scene {
  const random = new Random(seed), cell = 1.25 * size, lapTicks = 10 * rate;
  const { side, fixed, free } = grid(count, cell, 25);
  const walls = [...room(side), ...fixed.map(({ x, y }) => wall(x, y, size, size))];
  const bodies = free.map((at) => ({ ...at, lockRotation: true, shapes: [disc(0.4 * size)] }));
  const headings = compass(lapTicks);
  const walkers = bodies.map(() => ({
    start: Math.floor(random.float() * lapTicks),
    turn: random.int(0, 1) === 0 ? 1 : lapTicks - 1,
    speed: random.between(1.5, 3) * size,
  }));
  return {
    ...FROM_ABOVE,
    name: "crowd",
    rate,
    steps: 30 * rate,
    walls,
    bodies,
    play(tick, controls) {
      for (let i = 0; i < count; i++) {
        const { start, turn, speed } = walkers[i];
        const { x, y } = headings[(start + turn * tick) % lapTicks];
        controls.setVelocity(i, speed * x, speed * y);
      }
    },
    fault(poses) {
      const idle = poses.filter(({ x, y }, i) =>
        Math.hypot(x - free[i].x, y - free[i].y) < size / 4
      );
      return idle.length > count / 2 ? "the crowd has not moved" : roomFault(poses, side, walls);
    },
  };
}

/** Rays of 20 m, in fans of 20, among 100 moving shapes and 100 or so fixed ones. */
export function rays(count = 1000, size = 1, seed = 1): Scene {
  const random = new Random(seed), cell = 4 * size, reach = 20 * size, headings = compass(997);
  const { side, fixed, free } = grid(100, cell, 1);
  const place = (at: Point, radius: number): Body => (
    { ...at, angle: random.between(-3, 3), shapes: [anyShape(random, radius * size)] }
  );
  const walls = room(side).concat(
    fixed.map((at) => ({ ...place(at, random.between(0.8, 1.6)), type: "static" })),
  );
  const bodies = free.map((at) => (
    { ...place(at, 0.5), vx: random.between(-3, 3), vy: random.between(-3, 3) }
  ));
  // The cells' corners, which no fixed shape reaches.
  const corner = (): number => cell * random.int(1, Math.round(side / cell) - 1);
  const eyes = Array.from({ length: Math.ceil(count / 20) }, () => ({ x: corner(), y: corner() }));
  const eyeOf = (ray: number): Point => eyes[Math.floor(ray / 20)];
  const headingOf = (ray: number, tick: number): Point => headings[(50 * ray + 7 * tick) % 997];
  return {
    ...FROM_ABOVE,
    name: "rays",
    restitution: 0.8,
    walls,
    bodies,
    play(tick, controls) {
      for (let i = 0; i < count; i++) {
        const eye = eyeOf(i), heading = headingOf(i, tick);
        controls.castRay(eye.x, eye.y, reach * heading.x, reach * heading.y);
      }
    },
    fault(poses, controls) {
      const hulls = [...bodies, ...walls].flatMap((body, i) => hullsOf(body, poses[i]));
      for (let i = 0; i < count; i += 7) {
        if (!castsTruly(controls, hulls, eyeOf(i), headingOf(i, 0), reach)) {
          return `ray ${i} is wrong`;
        }
      }
      return roomFault(poses, side, walls);
    },
  };
}

/** Whether a ray passes through nothing, and ends on a surface or at its full length. */
function castsTruly(
  controls: Controls,
  hulls: readonly Hull[],
  eye: Point,
  heading: Point,
  reach: number,
): boolean {
  const clearance = (...points: Point[]): number =>
    Math.min(...hulls.map((hull) => separation({ points, radius: 0 }, hull)));
  const tolerance = 0.01;
  // The engines differ, by design, on a ray that starts inside a shape.
  if (clearance(eye) < tolerance) return true;
  const fraction = controls.castRay(eye.x, eye.y, reach * heading.x, reach * heading.y);
  const end = { x: eye.x + fraction * reach * heading.x, y: eye.y + fraction * reach * heading.y };
  return clearance(eye, end) > -tolerance && (fraction === 1 || clearance(end) < tolerance);
}

/** The centres of a square room's cells: `count` that are free, and a fixed one before each `run` of them. */
function grid(
  count: number,
  cell: number,
  run: number,
): { side: number; fixed: Point[]; free: Point[] } {
  const period = run + 1, fixed: Point[] = [], free: Point[] = [];
  // An odd number of columns staggers the fixed cells from row to row.
  const columns = Math.ceil(Math.sqrt(count * period / (period - 1))) | 1;
  for (let i = 0; free.length < count; i++) {
    const centre = { x: (i % columns + 0.5) * cell, y: (Math.floor(i / columns) + 0.5) * cell };
    (i % period === 0 ? fixed : free).push(centre);
  }
  return { side: columns * cell, fixed, free };
}

/** Unit vectors, evenly round the circle. */
function compass(count: number): Point[] {
  return Array.from({ length: count }, (_, i) => (
    { x: Math.cos(2 * Math.PI * i / count), y: Math.sin(2 * Math.PI * i / count) }
  ));
}

function roomFault(
  poses: readonly Pose[],
  side: number,
  walls: readonly Body[],
): string | undefined {
  const hulls = walls.flatMap((body) => hullsOf(body));
  return strays(
    poses,
    "in the open",
    (at) =>
      Math.min(at.x, at.y) > 0 && Math.max(at.x, at.y) < side &&
      hulls.every((hull) => separation({ points: [at], radius: 0 }, hull) > 0),
  );
}
