/**
 * Takes bodies out of a copy of a world, with all that hangs on them. Unlike destroying them, it
 * wakes nothing and reports nothing. The broad phase follows by the stamps, as after any restore.
 *
 * @module
 */
import { type Column, NO_ROW, rowAt } from "../state/narrow.ts";
import type { WordSet } from "../state/word_set.ts";
import type { Pool } from "./storage/pool.ts";
import type { Scene } from "./storage/scene.ts";
import { BODY, BODY_IS, isAsleep, JOINT, SHAPE, SHAPE_IS, SHAPE_KIND } from "./storage/tables.ts";

/** Adds to `omitted` every body that can move. */
export function omitMovableBodies({ words, bodies }: Scene, omitted: WordSet): void {
  for (let i = 0, count = bodies.length; i < count; i++) {
    const body = bodies.at(i);
    if (words[body + BODY.FLAGS] & BODY_IS.MOVABLE) omitted.add(body, 1);
  }
}

/**
 * Omits the bodies of omitted rows, or with `isKeeping`, keeps those of the rows that are kept. A
 * row's bodies are those whose `user` is its handle, and the one in its column among `columns`.
 */
export function followOwners(
  { block, words, bodies }: Scene,
  omitted: WordSet,
  columns: readonly Column[],
  isKeeping: boolean,
): void {
  for (let i = 0, count = bodies.length; i < count; i++) {
    const body = bodies.at(i), row = rowAt(block, words[body + BODY.USER]);
    if (row !== NO_ROW && omitted.has(row) !== isKeeping) follow(omitted, body, isKeeping);
  }
  for (let c = 0; c < columns.length; c++) {
    const { rows, offset } = columns[c];
    for (let row = rows.base, end = block.end(rows); row < end; row += rows.stride) {
      if (omitted.has(row) === isKeeping || !bodies.has(words[row + offset])) continue;
      follow(omitted, bodies.find(words[row + offset]), isKeeping);
    }
  }
}

function follow(omitted: WordSet, body: number, isKeeping: boolean): void {
  if (isKeeping) omitted.delete(body, 1);
  else omitted.add(body, 1);
}

/** Empties the rows of the omitted bodies, and of their shapes and joints. Settle the scene next. */
export function narrowScene(scene: Scene, omitted: WordSet): void {
  const { words, bodies, shapes, polygons, joints } = scene;
  closeIslands(scene, omitted);
  for (let i = 0, count = shapes.length; i < count; i++) {
    const shape = shapes.at(i);
    if (words[shape] === 0 || !omitted.has(scene.bodyOf(shape))) continue;
    if ((words[shape + SHAPE.FLAGS] & SHAPE_IS.KIND) === SHAPE_KIND.POLYGON) {
      polygons.erase(words[shape + SHAPE.POLYGON_ROW]);
    }
    shapes.erase(shape);
  }
  for (let i = 0, count = joints.length; i < count; i++) {
    const joint = joints.at(i);
    if (words[joint] === 0) continue;
    const a = bodies.at(words[joint + JOINT.BODY_A]), b = bodies.at(words[joint + JOINT.BODY_B]);
    if (omitted.has(a) || omitted.has(b)) joints.erase(joint);
  }
  eraseOmitted(words, bodies, omitted);
}

/** A sleeping island is a ring, which must pass over the bodies that go. */
function closeIslands({ words, bodies }: Scene, omitted: WordSet): void {
  for (let i = 0, count = bodies.length; i < count; i++) {
    const body = bodies.at(i);
    if (!isAsleep(words[body + BODY.FLAGS]) || omitted.has(body)) continue;
    let next = words[body + BODY.NEXT_IN_ISLAND];
    while (omitted.has(bodies.at(next))) next = words[bodies.at(next) + BODY.NEXT_IN_ISLAND];
    if (next === words[body + BODY.NEXT_IN_ISLAND]) continue;
    words[body + BODY.NEXT_IN_ISLAND] = next;
    bodies.touch(body);
  }
}

function eraseOmitted(words: Int32Array, pool: Pool, omitted: WordSet): void {
  for (let i = 0, count = pool.length; i < count; i++) {
    const row = pool.at(i);
    if (omitted.has(row) && words[row] !== 0) pool.erase(row);
  }
}
