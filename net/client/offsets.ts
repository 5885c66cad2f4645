import type { Pose } from "./entities.ts";

type Key = string | number;

/** Where entities are drawn, relative to where they are. Each offset fades away. */
export class Offsets {
  readonly #offsets = new Map<Key, Pose>();

  /** Adds to an entity's offset, or replaces one that is of another life. */
  add(key: Key, offset: Pose): void {
    const earlier = this.#offsets.get(key);
    this.#offsets.set(key, earlier?.life === offset.life ? addScaled(offset, earlier, 1) : offset);
  }

  /** Shrinks an entity's offset to `fade` of itself, and moves `pose` by it. A respawn ends it. */
  apply(key: Key, pose: Pose, fade: number): void {
    const offset = this.#offsets.get(key);
    if (!offset) return;
    if (offset.life !== pose.life) this.#offsets.delete(key);
    else addScaled(pose, addScaled(offset, offset, fade - 1), 1);
  }

  delete(key: Key): void {
    this.#offsets.delete(key);
  }
}

/** `a - b`, turning the short way round; `undefined` unless both are of one life. */
export function difference(a: Pose | undefined, b: Pose): Pose | undefined {
  if (a?.life !== b.life) return undefined;
  return { x: a.x - b.x, y: a.y - b.y, angle: shortestTurn(a.angle - b.angle), life: b.life };
}

/** The turn from -π to π that ends where `radians` does. */
export function shortestTurn(radians: number): number {
  return radians - 2 * Math.PI * Math.round(radians / (2 * Math.PI));
}

export function addScaled(pose: Pose, change: Pose, factor: number): Pose {
  pose.x += change.x * factor;
  pose.y += change.y * factor;
  pose.angle += change.angle * factor;
  return pose;
}
