// A scene, as plain data that every engine builds from. Lengths are in metres.

/** A point, or a vector. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

/** Where a body's origin lies, and how it is turned. */
export interface Pose extends Point {
  readonly angle: number;
}

/** A convex shape in its body's space. A polygon's corners run anticlockwise. */
export type Shape =
  | { readonly type: "disc"; readonly radius: number }
  | {
    readonly type: "box";
    readonly width: number;
    readonly height: number;
    readonly center: Point;
  }
  | { readonly type: "capsule"; readonly from: Point; readonly to: Point; readonly radius: number }
  | { readonly type: "polygon"; readonly points: readonly Point[] };

/** A body as it starts. It is dynamic, upright and at rest unless it says otherwise. */
export interface Body extends Point {
  readonly shapes: readonly Shape[];
  readonly type?: "static" | "kinematic" | "dynamic";
  readonly angle?: number;
  readonly vx?: number;
  readonly vy?: number;
  readonly spin?: number;
  readonly lockRotation?: boolean;
}

/** A hinge between two of a scene's `bodies`, which start at one angle and never collide. */
export interface Hinge {
  readonly a: number;
  readonly b: number;
  /** In the world, as the bodies start. */
  readonly anchor: Point;
  readonly limit?: readonly [lower: number, upper: number];
}

/** What a scene may do between steps. A body is named by its index in `bodies`. */
export interface Controls {
  setVelocity(body: number, vx: number, vy: number): void;
  /** Destroys a body, and makes it anew at another place. */
  respawn(body: number, x: number, y: number): void;
  /** The fraction of the way at which a ray first hits, or 1. */
  castRay(x: number, y: number, dx: number, dy: number): number;
}

/** A scene. Every density is 1. */
export interface Scene {
  readonly name: string;
  readonly steps: number;
  /** Steps in a second. */
  readonly rate: number;
  readonly gravity: number;
  readonly friction: number;
  readonly restitution: number;
  readonly sleeping: boolean;
  /** Static bodies that nothing refers to. */
  readonly walls: readonly Body[];
  readonly bodies: readonly Body[];
  readonly hinges: readonly Hinge[];
  /** Runs before each step, and is timed with it. It keeps no state, so a tick can be replayed. */
  play?(tick: number, controls: Controls): void;
  /** What is wrong with the world as it ended, if anything. */
  fault(poses: readonly Pose[], controls: Controls): string | undefined;
}

/** What a scene has unless it says otherwise. */
export const USUAL = {
  steps: 600,
  rate: 60,
  gravity: 10,
  friction: 0.6,
  restitution: 0,
  sleeping: false,
  walls: [],
  hinges: [],
} as const;

/** A disc about its body's origin. */
export function disc(radius: number): Shape {
  return { type: "disc", radius };
}

/** A box that is upright on its body. */
export function box(width: number, height = width, center: Point = { x: 0, y: 0 }): Shape {
  return { type: "box", width, height, center };
}

/** A static box, by its centre. */
export function wall(x: number, y: number, width: number, height: number): Body {
  return { type: "static", x, y, shapes: [box(width, height)] };
}

/** A floor at y = 0, and a wall at `half` to each side of x = 0. */
export function bin(half: number, height: number): Body[] {
  return [
    wall(0, -0.5, 2 * half + 2, 1),
    wall(-half - 0.5, height / 2, 1, height),
    wall(half + 0.5, height / 2, 1, height),
  ];
}

/** Four walls round the square from (0, 0) to (`side`, `side`). */
export function room(side: number): Body[] {
  return [
    wall(side / 2, -0.5, side + 2, 1),
    wall(side / 2, side + 0.5, side + 2, 1),
    wall(-0.5, side / 2, 1, side),
    wall(side + 0.5, side / 2, 1, side),
  ];
}

/** The fault of a scene in which some bodies are not where they `belong`. */
export function strays<P extends Point>(
  poses: readonly P[],
  place: string,
  belongs: (pose: P, index: number) => boolean,
): string | undefined {
  const count = poses.filter((pose, i) => !belongs(pose, i)).length;
  return count > 0 ? `${count} of ${poses.length} bodies are not ${place}` : undefined;
}
