// Bodies on hinges.
import { Random } from "../../../mod.ts";
import { toWorld } from "../geometry.ts";
import { jointGaps } from "../quality.ts";
import { bin, disc, strays, USUAL } from "../scene.ts";
import type { Body, Hinge, Point, Pose, Scene } from "../scene.ts";

/** A square net of discs with about `count` hinges, hung from every third of its top row. */
export function net(count = 1104, size = 1, seed = 1): Scene {
  const random = new Random(seed), side = Math.round(0.5 + Math.sqrt(count / 2)), cell = size / 2;
  const bodies: Body[] = [], hinges: Hinge[] = [], gust = random.between(2, 4);
  for (let row = 0; row < side; row++) {
    for (let column = 0; column < side; column++) {
      const x = column * cell, y = -row * cell, b = bodies.length, shapes = [disc(0.3 * cell)];
      const held = row === 0 && (column % 3 === 0 || column === side - 1);
      bodies.push(
        held ? { type: "static", x, y, shapes } : { x, y, vx: gust * row / side, shapes },
      );
      if (column > 0) hinges.push({ a: b - 1, b, anchor: { x: x - cell / 2, y } });
      if (row > 0) hinges.push({ a: b - side, b, anchor: { x, y: y + cell / 2 } });
    }
  }
  const scene: Scene = {
    ...USUAL,
    name: "net",
    bodies,
    hinges,
    fault: (poses) => tornHinges(scene, poses, cell),
  };
  return scene;
}

/** A capsule of a ragdoll. It hangs from its `parent` bone by a hinge at `from`. */
interface Bone {
  readonly from: Point;
  readonly to: Point;
  readonly radius: number;
  readonly parent?: number;
  readonly limit?: Hinge["limit"];
}

/** Hips, chest and head, then an arm and a leg for each side. It stands 1.8 m tall, about y = 0. */
const BONES: readonly Bone[] = [
  { from: { x: 0, y: 0.08 }, to: { x: 0, y: 0.2 }, radius: 0.12 },
  { from: { x: 0, y: 0.28 }, to: { x: 0, y: 0.48 }, radius: 0.13, parent: 0, limit: [-0.5, 0.5] },
  { from: { x: 0, y: 0.7 }, to: { x: 0, y: 0.78 }, radius: 0.1, parent: 1, limit: [-0.6, 0.6] },
  ...[-1, 1].flatMap((side, i): Bone[] => {
    const at = (x: number, y: number): Point => ({ x: side * x, y }), arm = 3 + 4 * i;
    const bend = (most: number): Hinge["limit"] => side > 0 ? [-most, 0.1] : [-0.1, most];
    return [
      { from: at(0.17, 0.5), to: at(0.42, 0.5), radius: 0.05, parent: 1, limit: [-1.3, 1.3] },
      { from: at(0.46, 0.5), to: at(0.72, 0.5), radius: 0.045, parent: arm, limit: bend(2) },
      { from: at(0.09, -0.02), to: at(0.12, -0.4), radius: 0.07, parent: 0, limit: [-1, 1] },
      {
        from: at(0.12, -0.45),
        to: at(0.12, -0.85),
        radius: 0.055,
        parent: arm + 2,
        limit: bend(2),
      },
    ];
  }),
];

/** Ragdolls of 11 capsules and 10 limited hinges, which fall into a bin in ten rows. */
export function ragdolls(count = 50, size = 1, seed = 1): Scene {
  const random = new Random(seed), bodies: Body[] = [], hinges: Hinge[] = [];
  const columns = Math.ceil(count / 10), cell = 2 * size, half = columns * cell / 2;
  const scaled = ({ x, y }: Point): Point => ({ x: x * size, y: y * size });
  for (let i = 0; i < count; i++) {
    const first = bodies.length, angle = random.between(-3, 3);
    const x = (i % columns + 0.5) * cell - half, y = (Math.floor(i / columns) + 0.5) * cell;
    for (const { from, to, radius, parent, limit } of BONES) {
      const end = scaled({ x: (to.x - from.x) / 2, y: (to.y - from.y) / 2 });
      const anchor = toWorld({ x, y, angle }, scaled(from));
      if (parent !== undefined) hinges.push({ a: first + parent, b: bodies.length, anchor, limit });
      const start = { x: -end.x, y: -end.y };
      bodies.push({
        ...toWorld({ ...anchor, angle }, end),
        angle,
        shapes: [{ type: "capsule", from: start, to: end, radius: radius * size }],
      });
    }
  }
  const scene: Scene = {
    ...USUAL,
    name: "ragdolls",
    walls: bin(half, 11 * cell),
    bodies,
    hinges,
    fault: (poses) =>
      strays(poses, "in the heap", ({ x, y }) => Math.abs(x) < half && y > 0 && y < 5 * cell) ??
        tornHinges(scene, poses, 0.3 * size),
  };
  return scene;
}

function tornHinges(scene: Scene, poses: readonly Pose[], most: number): string | undefined {
  const torn = jointGaps(scene, poses).filter((gap) => !(gap < most)).length;
  return torn > 0 ? `${torn} hinges have come apart` : undefined;
}
