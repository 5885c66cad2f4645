import { AABB } from "./aabb.ts";

const { LEFT, BOTTOM, RIGHT, TOP } = AABB;
/** A path is this much wider than it was asked to be, so that no rounding hides an item from it. */
const PADDING = 2;

/** A box that moves in a straight line, and is shown each item of a grid that lies in its way. */
export abstract class Path {
  /** Where the box's centre starts, and how far it goes. */
  x = 0;
  y = 0;
  dx = 0;
  dy = 0;
  halfWidth = 0;
  halfHeight = 0;
  /** The bounds of the part of the way that still matters. */
  left = 0;
  bottom = 0;
  right = 0;
  top = 0;
  /** That part, from 0 to 1. */
  reach = 1;

  /** Looks at an item whose box the path crosses, and may `shorten` the path. */
  abstract visit(item: number): void;

  /** Becomes the way of a box that moves by (dx, dy). */
  begin(box: Int32Array, dx: number, dy: number): void {
    this.x = box[LEFT] + box[RIGHT] >> 1;
    this.y = box[BOTTOM] + box[TOP] >> 1;
    this.dx = dx;
    this.dy = dy;
    this.halfWidth = box[RIGHT] - this.x + PADDING;
    this.halfHeight = box[TOP] - this.y + PADDING;
    this.reach = 1;
    this.shorten();
  }

  /** Gives up what lies beyond `reach`. */
  shorten(): void {
    const { x, y, halfWidth, halfHeight, reach } = this;
    const dx = this.dx * reach | 0, dy = this.dy * reach | 0;
    this.left = x - halfWidth + Math.min(dx, 0);
    this.bottom = y - halfHeight + Math.min(dy, 0);
    this.right = x + halfWidth + Math.max(dx, 0);
    this.top = y + halfHeight + Math.max(dy, 0);
  }

  /** Whether it meets a box: the separating axis test, on x, on y and across the path. */
  crosses(boxes: Int32Array, box: number): boolean {
    const left = boxes[box + LEFT], bottom = boxes[box + BOTTOM];
    const right = boxes[box + RIGHT], top = boxes[box + TOP];
    if ((right - this.left | this.right - left | top - this.bottom | this.top - bottom) < 0) {
      return false;
    }
    // In halves, so that these are doubles from the start: as integers the products overflow.
    const dx = this.dx * 0.5, dy = this.dy * 0.5;
    return Math.abs(dx * (bottom + top - 2 * this.y) - dy * (left + right - 2 * this.x)) <=
      Math.abs(dx) * (top - bottom + 2 * this.halfHeight) +
        Math.abs(dy) * (right - left + 2 * this.halfWidth);
  }
}
