import { hullAt, SCRATCH_HULL, transformHull } from "../collision/hull.ts";
import { Sweep } from "../collision/time_of_impact.ts";
import { Transform } from "../storage/transform.ts";

/** Who wins when obstacles leave a character no room: the lowest rank. */
export const RANK = {
  STATIC: 0,
  /** A kinematic body, or a dynamic one that is stood on. */
  PLATFORM: 1,
  CHARACTER: 2,
  DYNAMIC: 3,
} as const;

const transform = /* @__PURE__ */ new Transform();

/**
 * A shape near a character: how it moves through the tick, and how it lay when last measured. Times
 * are fractions of the tick, and velocities are distances in a tick.
 */
export class Obstacle {
  /** The shape's index and address, and its body's address. */
  index = 0;
  shape = 0;
  body = 0;
  rank: number = RANK.STATIC;
  oneWay = false;
  /** Whether it is a character that stands on this one, and so goes where this one does. */
  rider = false;
  /** Whether it is a character that has had its turn, and is bound for where this one is. */
  pushes = false;
  /** For a character, how far it is from this one before either moves. */
  startSeparation = 0;
  /** It is taken to start this far from where it is, and to follow `sweep` from there. */
  shiftX = 0;
  shiftY = 0;
  readonly sweep = new Sweep();

  /** When it was measured. */
  time = 0;
  /** How far off the character was, and in which direction. */
  separation = 0;
  normalX = 0;
  normalY = 0;
  /** If it is touched or turns: the ends of its side that faces the character, and the nearer. */
  x1 = 0;
  y1 = 0;
  x2 = 0;
  y2 = 0;
  pointX = 0;
  pointY = 0;
  /** Whether the character goes through it, as through the back of a chain. */
  passable = false;
  /** Whether it is solid and within the skin. */
  touching = false;
  /** A contact behind whose plane it lies, and which so stands for both. */
  hiddenBy: Obstacle | undefined;
  /** The velocity of its point that is nearest to the character. */
  velocityX = 0;
  velocityY = 0;

  /** How fast the character has to move along the normal, and what the solver could grant. */
  demand = 0;
  bound = 0;

  /** Returns its hull as it is at `time`. That of one which moves lasts until the next call. */
  place(hulls: Float64Array): number {
    const { dx, dy, angle, pivotX, pivotY } = this.sweep, time = this.time;
    const x = this.shiftX + dx * time, y = this.shiftY + dy * time;
    if (x === 0 && y === 0 && angle * time === 0) return hullAt(this.index);
    transform.angle = angle * time;
    transform.setRotation();
    transform.x = x + (pivotX - (transform.cos * pivotX - transform.sin * pivotY));
    transform.y = y + (pivotY - (transform.sin * pivotX + transform.cos * pivotY));
    transformHull(hulls, SCRATCH_HULL.SWEPT_A, hullAt(this.index), transform);
    return SCRATCH_HULL.SWEPT_A;
  }
}

/** Some of the obstacles. Its array only grows, to at most the world's capacity for shapes. */
export class ObstacleList {
  readonly items: Obstacle[] = [];
  count = 0;

  add(obstacle: Obstacle): void {
    this.items[this.count++] = obstacle;
  }
}
