/**
 * What the mover keeps in a character's row, and what others can foresee from it. No force acts on
 * a kinematic body, so the words of its acceleration are free.
 *
 * @module
 */
import { round } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { BODY, BODY_IS, NONE } from "../storage/tables.ts";

/** The mover's words in a body's row. */
export const CHARACTER = {
  /** The handle of the shape that its last move ended on, or 0. */
  GROUND: BODY.ACCELERATION_X,
  /** How fast its weight would be falling, had a dynamic ground not held it. */
  FALL_VELOCITY: BODY.ACCELERATION_Y,
  /** The `mask` of its last move, under the bit `CRUSHED`. */
  STATE: BODY.ANGULAR_ACCELERATION,
} as const;

/** The parts of `CHARACTER.STATE`. */
export const MASK = 0xffff, CRUSHED = 0x10000;

/** The tallest stack of characters that moves as one. It also ends a ring of them. */
export const MAX_STACK = 16;

/** Whether the body at an address is one that the mover moves. */
export function isCharacter(words: Int32Array, body: number): boolean {
  return (words[body + BODY.FLAGS] & BODY_IS.CHARACTER) !== 0;
}

/** Whether the body at an address is dynamic, so that its next move can only be guessed. */
export function isDynamic(words: Int32Array, body: number): boolean {
  return (words[body + BODY.FLAGS] & BODY_IS.DYNAMIC) !== 0;
}

/** Whether a character is carried by a dynamic body. */
export function isRiding(words: Int32Array, body: number): boolean {
  return (words[body + BODY.FLAGS] & BODY_IS.RIDING) !== 0;
}

/** Whether a character's velocity is already that of the coming tick. A sleeper has no plan. */
export function isPlanned(words: Int32Array, body: number): boolean {
  return (~words[body + BODY.FLAGS] & (BODY_IS.PLANNED | BODY_IS.AWAKE)) === 0;
}

/** The address of the shape that a character was left standing on, or `NONE`. */
export function groundOf(scene: Scene, body: number): number {
  const handle = scene.words[body + CHARACTER.GROUND];
  return scene.shapes.has(handle) ? scene.shapes.find(handle) : NONE;
}

/** The address of that shape's body, or `NONE`. */
export function carrierOf(scene: Scene, body: number): number {
  const ground = groundOf(scene, body);
  return ground === NONE ? NONE : scene.bodyOf(ground);
}

/** Whether one character stands on another, or on a stack that does. */
export function ridesOn(scene: Scene, rider: number, carrier: number): boolean {
  for (let i = 0; i < MAX_STACK && rider !== NONE && isCharacter(scene.words, rider); i++) {
    rider = carrierOf(scene, rider);
    if (rider === carrier) return true;
  }
  return false;
}

/** How far the velocity in the word at an address takes a body in a tick. */
export function travel(scene: Scene, at: number): number {
  return round(scene.words[at] / scene.tickRate) | 0;
}
