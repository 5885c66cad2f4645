/**
 * From a body's own frame to the world's and back. Each function takes a body's address.
 *
 * @module
 */
import { Q30, whole } from "./numbers.ts";
import { BODY } from "./tables.ts";

const { X, Y, COS, SIN, CENTER_X, CENTER_Y } = BODY;

/** The world's x of the body's point (x, y). */
export function worldX(words: Int32Array, body: number, x: number, y: number): number {
  return words[body + X] +
      whole((words[body + COS] * (1 / Q30)) * x - (words[body + SIN] * (1 / Q30)) * y) | 0;
}

/** The world's y of the body's point (x, y). */
export function worldY(words: Int32Array, body: number, x: number, y: number): number {
  return words[body + Y] +
      whole((words[body + SIN] * (1 / Q30)) * x + (words[body + COS] * (1 / Q30)) * y) | 0;
}

/** The body's x of the world's point (x, y). */
export function localX(words: Int32Array, body: number, x: number, y: number): number {
  const dx = x - words[body + X], dy = y - words[body + Y];
  return whole((words[body + COS] * dx + words[body + SIN] * dy) * (1 / Q30)) | 0;
}

/** The body's y of the world's point (x, y). */
export function localY(words: Int32Array, body: number, x: number, y: number): number {
  const dx = x - words[body + X], dy = y - words[body + Y];
  return whole((words[body + COS] * dy - words[body + SIN] * dx) * (1 / Q30)) | 0;
}

/** The world's x of the centre of mass. */
export function centerX(words: Int32Array, body: number): number {
  return worldX(words, body, words[body + CENTER_X], words[body + CENTER_Y]);
}

/** The world's y of the centre of mass. */
export function centerY(words: Int32Array, body: number): number {
  return worldY(words, body, words[body + CENTER_X], words[body + CENTER_Y]);
}
