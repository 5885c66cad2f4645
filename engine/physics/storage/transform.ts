/**
 * Rigid transforms, and points taken between a body's local space and the world. Each function
 * takes a body's address.
 *
 * @module
 */
import * as numbers from "./numbers.ts";
import { BODY } from "./tables.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { Q16_TO_Q24, Q24, Q30, round, roundQ30 } = numbers;

const { X, Y, COS, SIN, CENTER_X, CENTER_Y } = BODY;
/** 2π × 2^24, to two decimals. */
const TWO_PI_Q24 = Math.round(2 * Math.PI * Q24 * 100) / 100;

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
  cos = 1;
  sin = 0;
  x = 0;
  y = 0;

  /** Sets the rotation to a Q24 angle: Taylor's series for a small part of it, doubled back up. */
  setRotationQ24(angle: number): void {
    let x = angle * (1 / Q24), halvings = 0;
    for (; Math.abs(x) > 0.125; halvings++) x *= 0.5;
    // Up to 1/8, the first terms left out (x^8 / 8! and x^7 / 7!) are under 2^-30.
    const square = x * x;
    this.cos = roundQ30(1 - square * (1 / 2 - square * (1 / 24 - square * (1 / 720))));
    this.sin = roundQ30(x * (1 - square * (1 / 6 - square * (1 / 120))));
    for (; halvings > 0; halvings--) {
      const { cos, sin } = this;
      this.cos = roundQ30(cos * cos - sin * sin);
      this.sin = roundQ30(2 * sin * cos);
    }
  }

  /** Sets the rotation to any Q16 angle. */
  setRotationQ16(angle: number): void {
    this.setRotationQ24(
      round(angle * Q16_TO_Q24 - round(angle * Q16_TO_Q24 / TWO_PI_Q24) * TWO_PI_Q24),
    );
  }
}
