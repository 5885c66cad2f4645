/**
 * Where the bodies that can move were on each of the last ticks, as words of the world's block.
 *
 * The history is a ring of slots, one for each tick, and a slot lists poses by rising index of
 * body, up to a handle of 0. A page holds eight poses of one slot, and the slots' pages take turns.
 * So the rows in use follow the most bodies that there have been and not the capacity, and a tick
 * costs the copy and the hash of one slot.
 *
 * @module
 */
import type { Scene } from "../physics/storage/scene.ts";
import { BODY, BODY_IS, NONE, SHAPE } from "../physics/storage/tables.ts";
import type { Layout, Region } from "../state/layout.ts";
import { PAGE_SHIFT, type Stamps } from "../state/pages.ts";

/** A pose's row. Its words are those of the body's. */
export const POSE = { HANDLE: 0, X: 1, Y: 2, COS: 3, SIN: 4, STRIDE: 5 } as const;

const HEADER = {
  /** The slot that was written last, and how many have been. */
  NEWEST: 0,
  LENGTH: 1,
} as const;

const PAGE_ROWS = 1 << PAGE_SHIFT;
/** The sign of a pose's handle, flipped when it is forgotten, so that it keeps its place in order. */
const FORGOTTEN = 1 << 31;

/** Where a game's history lies in its blocks. */
export interface HistoryLayout {
  readonly header: Region;
  readonly poses: Region;
  /** The categories of the bodies that it follows. */
  readonly mask: number;
}

/** How many ticks a history needs, to have one on either side of every time back to `limitMs`. */
export function slotsFor(limitMs: number, tickRate: number): number {
  return Math.ceil(limitMs * tickRate / 1000) + 1;
}

/** Adds a history of up to so many `slots` and `bodies` to a game's layout. */
export function layOutHistory(
  layout: Layout,
  { slots, bodies, mask }: { slots: number; bodies: number; mask: number },
): HistoryLayout {
  const rows = Math.ceil(bodies / PAGE_ROWS) * PAGE_ROWS * slots;
  return {
    header: layout.record("lagCompensation", ["newest", "length"]),
    poses: layout.pagedRows("lagCompensation.poses", rows, ["handle", "x", "y", "cos", "sin"]),
    mask,
  };
}

/** One world's history. A tick's `age` is 0 for the newest. */
export class PoseHistory {
  readonly #scene: Scene;
  readonly #words: Int32Array;
  readonly #layout: HistoryLayout;
  readonly #stamps: Stamps;
  readonly #slots: number;

  constructor(scene: Scene, layout: HistoryLayout, slots: number) {
    this.#scene = scene;
    this.#words = scene.words;
    this.#layout = layout;
    this.#stamps = scene.block.stampsOf(layout.poses);
    this.#slots = slots;
  }

  /** How many ticks it has. */
  get length(): number {
    return this.#words[this.#layout.header.base + HEADER.LENGTH];
  }

  /** Whether it follows the body at an address: one that is switched on, can move, and is masked. */
  follows(body: number): boolean {
    const words = this.#words, flags = words[body + BODY.FLAGS], { shapes } = this.#scene;
    if ((flags & BODY_IS.MOVABLE) === 0 || (flags & BODY_IS.DISABLED) !== 0) return false;
    for (let i = words[body + BODY.FIRST_SHAPE]; i !== NONE; i = words[shapes.at(i) + SHAPE.NEXT]) {
      if ((words[shapes.at(i) + SHAPE.FILTER] & this.#layout.mask) !== 0) return true;
    }
    return false;
  }

  /** Adds the bodies as they are now, in place of the oldest tick. */
  record(): void {
    const words = this.#words, header = this.#layout.header.base, { bodies } = this.#scene;
    const slot = words[header + HEADER.NEWEST] = (words[header + HEADER.NEWEST] + 1) % this.#slots;
    words[header + HEADER.LENGTH] = Math.min(this.length + 1, this.#slots);
    let count = 0;
    for (let index = 0, { length } = bodies; index < length; index++) {
      const body = bodies.at(index);
      if (!this.follows(body)) continue;
      if (count === this.#width) this.#widen();
      const pose = this.#edit(slot, count++);
      words[pose + POSE.HANDLE] = words[body + BODY.HANDLE];
      for (let i = 0; i < 4; i++) words[pose + POSE.X + i] = words[body + BODY.X + i];
    }
    for (; count < this.#width && words[this.#at(slot, count)] !== 0; count++) {
      const pose = this.#edit(slot, count);
      words.fill(0, pose, pose + POSE.STRIDE);
    }
  }

  /** The address of a body's pose on the tick of an age, or `NONE`. */
  find(handle: number, age: number): number {
    const slot = this.#slotOf(age), place = this.#placeOf(handle, slot);
    return place === NONE ? NONE : this.#at(slot, place);
  }

  /** Makes it as if a body had not been there on any tick so far. */
  forget(handle: number): void {
    for (let age = 0; age < this.length; age++) {
      const slot = this.#slotOf(age), place = this.#placeOf(handle, slot);
      if (place !== NONE) this.#words[this.#edit(slot, place)] ^= FORGOTTEN;
    }
  }

  /** Becomes as it was before tick 0. */
  clear(): void {
    const words = this.#words, { header, poses } = this.#layout;
    if (words[poses.countAt] > 0) this.#stamps.touchAll();
    words[poses.countAt] = 0;
    words[header.base + HEADER.NEWEST] = words[header.base + HEADER.LENGTH] = 0;
  }

  /** How many poses each slot has room for. */
  get #width(): number {
    return this.#words[this.#layout.poses.countAt] / this.#slots;
  }

  /** Gives each slot another page. */
  #widen(): void {
    const words = this.#words, { poses } = this.#layout, start = words[poses.countAt];
    const end = words[poses.countAt] = start + this.#slots * PAGE_ROWS;
    words.fill(0, poses.base + start * POSE.STRIDE, poses.base + end * POSE.STRIDE);
    for (let row = start; row < end; row += PAGE_ROWS) this.#stamps.touch(row);
  }

  #placeOf(handle: number, slot: number): number {
    const words = this.#words, { indexMask } = this.#scene.bodies, index = handle & indexMask;
    for (let low = 0, high = Math.min(this.#width, index + 1); low < high;) {
      const middle = low + high >> 1, found = words[this.#at(slot, middle)];
      if (found === handle) return middle;
      if (found !== 0 && (found & indexMask) < index) low = middle + 1;
      else high = middle;
    }
    return NONE;
  }

  #slotOf(age: number): number {
    return (this.#words[this.#layout.header.base + HEADER.NEWEST] + this.#slots - age) %
      this.#slots;
  }

  #rowOf(slot: number, place: number): number {
    return ((place >> PAGE_SHIFT) * this.#slots + slot << PAGE_SHIFT) + (place & PAGE_ROWS - 1);
  }

  #at(slot: number, place: number): number {
    return this.#layout.poses.base + this.#rowOf(slot, place) * POSE.STRIDE;
  }

  #edit(slot: number, place: number): number {
    this.#stamps.touch(this.#rowOf(slot, place));
    return this.#at(slot, place);
  }
}
