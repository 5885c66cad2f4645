/**
 * Rigid transforms, and points taken between a body's local space and the world. Each function
 * takes a body's address.
 *
 * @module
 */
import * as numbers from "./numbers.ts";
import { BODY } from "./tables.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { Q30, round, UNIT } = numbers;

const { X, Y, COS, SIN, CENTER_X, CENTER_Y } = BODY;
const TWO_PI = 2 * Math.PI;
/** Enough for any angle that a step can reach, and an end to the loop for one that it cannot. */
const MAX_HALVINGS = 16;

/** The world's x of the body's point (x, y). */
export function worldX(words: Int32Array, body: number, x: number, y: number): number {
  return words[body + X] +
      round((words[body + COS] * (1 / Q30)) * x - (words[body + SIN] * (1 / Q30)) * y) | 0;
}

/** The world's y of the body's point (x, y). */
export function worldY(words: Int32Array, body: number, x: number, y: number): number {
  return words[body + Y] +
      round((words[body + SIN] * (1 / Q30)) * x + (words[body + COS] * (1 / Q30)) * y) | 0;
}

/** The body's x of the world's point (x, y). */
export function localX(words: Int32Array, body: number, x: number, y: number): number {
  const dx = x - words[body + X], dy = y - words[body + Y];
  return round((words[body + COS] * dx + words[body + SIN] * dy) * (1 / Q30)) | 0;
}

/** The body's y of the world's point (x, y). */
export function localY(words: Int32Array, body: number, x: number, y: number): number {
  const dx = x - words[body + X], dy = y - words[body + Y];
  return round((words[body + COS] * dy - words[body + SIN] * dx) * (1 / Q30)) | 0;
}

/** The world's x of the centre of mass. */
export function centerX(words: Int32Array, body: number): number {
  return worldX(words, body, words[body + CENTER_X], words[body + CENTER_Y]);
}

/** The world's y of the centre of mass. */
export function centerY(words: Int32Array, body: number): number {
  return worldY(words, body, words[body + CENTER_X], words[body + CENTER_Y]);
}

/** A rotation, as its cosine and sine, followed by a translation. */
export class Transform {
  /** The argument of `setRotation`, in radians. As a parameter it would be boxed. */
  angle = 0;
  cos = 1;
  sin = 0;
  x = 0;
  y = 0;

  /** Sets the rotation to `angle`: Taylor's series for a small part of it, doubled back up. */
  setRotation(): void {
    let x = this.angle, halvings = 0;
    for (; Math.abs(x) > 0.25 && halvings < MAX_HALVINGS; halvings++) x *= 0.5;
    // Up to 1/4, the first terms left out (x^10 / 10! and x^9 / 9!) are under 2^-36.
    const square = x * x;
    let cos = 1 - square * (1 / 2 - square * (1 / 24 - square * (1 / 720 - square * (1 / 40320))));
    let sin = x * (1 - square * (1 / 6 - square * (1 / 120 - square * (1 / 5040))));
    for (; halvings > 0; halvings--) {
      const doubled = 2 * sin * cos;
      cos = cos * cos - sin * sin;
      sin = doubled;
    }
    this.cos = cos;
    this.sin = sin;
  }

  /** Sets the rotation to any Q16 angle. */
  setRotationQ16(angle: number): void {
    if (angle === 0) {
      this.angle = this.sin = 0;
      this.cos = 1;
      return;
    }
    this.angle = angle / UNIT - round(angle / UNIT / TWO_PI) * TWO_PI;
    this.setRotation();
  }

  /** Becomes the pose of the body at an address. */
  load(words: Int32Array, body: number): void {
    this.cos = words[body + COS] * (1 / Q30);
    this.sin = words[body + SIN] * (1 / Q30);
    this.x = words[body + X];
    this.y = words[body + Y];
  }
}
