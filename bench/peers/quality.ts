// How well an engine keeps its constraints, from the poses of the bodies alone.
import { type Hull, hullsOf, separation, startOf, toLocal, toWorld } from "./geometry.ts";
import type { Pose, Scene } from "./scene.ts";

/** An error in metres, over many bodies or joints and many moments. */
export interface Spread {
  readonly mean: number;
  readonly worst: number;
}

/** A scene's errors. With no joints it has no `gap`. */
export interface Quality {
  /** Of each dynamic body's deepest overlap with anything. */
  readonly overlap: Spread;
  /** Of the distance between each hinge's two anchors. */
  readonly gap?: Spread;
}

/** Judges a scene by its poses at several moments. */
export function qualityOf(scene: Scene, moments: readonly (readonly Pose[])[]): Quality {
  const overlap = spreadOf(moments.flatMap((poses) => overlaps(scene, poses)));
  if (scene.hinges.length === 0) return { overlap };
  return { overlap, gap: spreadOf(moments.flatMap((poses) => jointGaps(scene, poses))) };
}

/** The distance between each hinge's two anchors. */
export function jointGaps({ bodies, hinges }: Scene, poses: readonly Pose[]): number[] {
  return hinges.map(({ a, b, anchor }) => {
    const [onA, onB] = [a, b].map((i) => toWorld(poses[i], toLocal(startOf(bodies[i]), anchor)));
    return Math.hypot(onA.x - onB.x, onA.y - onB.y);
  });
}

/** How deep each dynamic body is in whatever it overlaps most. */
export function overlaps(scene: Scene, poses: readonly Pose[]): number[] {
  const all = [...scene.bodies, ...scene.walls], depths = all.map(() => 0);
  const dynamic = all.map(({ type = "dynamic" }) => type === "dynamic");
  const joined = new Set(scene.hinges.flatMap(({ a, b }) => [`${a} ${b}`, `${b} ${a}`]));
  const parts = all
    .flatMap((body, i) => hullsOf(body, poses[i]).map((hull) => ({ i, hull, ...boundsOf(hull) })))
    .sort((a, b) => a.left - b.left);
  parts.forEach((a, first) => {
    for (let next = first + 1; next < parts.length && parts[next].left < a.right; next++) {
      const b = parts[next];
      if (a.i === b.i || a.top < b.bottom || b.top < a.bottom) continue;
      if (!(dynamic[a.i] || dynamic[b.i]) || joined.has(`${a.i} ${b.i}`)) continue;
      const depth = -separation(a.hull, b.hull);
      for (const { i } of [a, b]) depths[i] = Math.max(depths[i], depth);
    }
  });
  return depths.filter((_, i) => dynamic[i]);
}

function boundsOf({ points, radius }: Hull): Record<"left" | "right" | "bottom" | "top", number> {
  const xs = points.map(({ x }) => x), ys = points.map(({ y }) => y);
  return {
    left: Math.min(...xs) - radius,
    right: Math.max(...xs) + radius,
    bottom: Math.min(...ys) - radius,
    top: Math.max(...ys) + radius,
  };
}

function spreadOf(errors: readonly number[]): Spread {
  return {
    mean: errors.reduce((sum, error) => sum + error, 0) / errors.length,
    worst: errors.reduce((worst, error) => Math.max(worst, error), 0),
  };
}
