// Takes a running world's bodies over to a game whose rules have been edited.
import { CarryError } from "../state/carry.ts";
import { type AnyPhysics, sceneOf } from "./physics.ts";
import { POOLS } from "./storage/layout.ts";
import type { Scene } from "./storage/scene.ts";
import { kindOf } from "./storage/shape_rows.ts";
import { BODY, BODY_IS, JOINT, SHAPE, SHAPE_IS, SHAPE_KIND } from "./storage/tables.ts";

const TABLES = ["header", ...POOLS, "contacts"] as const;

/** For each table, the words of a row that say what it is and what it belongs to, and their bits. */
const STRUCTURE = {
  bodies: [
    [BODY.HANDLE, -1],
    [BODY.FLAGS, BODY_IS.MOVABLE | BODY_IS.DISABLED],
    [BODY.FIRST_SHAPE, -1],
  ],
  shapes: [[SHAPE.HANDLE, -1], [SHAPE.FLAGS, SHAPE_IS.KIND], [SHAPE.BODY, -1], [SHAPE.NEXT, -1]],
  polygons: [[0, -1]],
  joints: [[JOINT.HANDLE, -1], [JOINT.BODY_A, -1], [JOINT.BODY_B, -1]],
} as const;

/** What `setup` can give a body. Words that belong together are one. */
const BODY_SETTINGS = [
  [BODY.INVERSE_MASS, BODY.INVERSE_INERTIA, BODY.CENTER_X, BODY.CENTER_Y],
  [BODY.GRAVITY_SCALE],
  [BODY.LINEAR_DAMPING],
  [BODY.ANGULAR_DAMPING],
  [BODY.X, BODY.Y],
  [BODY.COS, BODY.SIN],
  [BODY.VELOCITY_X, BODY.VELOCITY_Y],
  [BODY.ANGULAR_VELOCITY],
];

/** The four worlds of a carry. `to` is at tick 0, and is overwritten. */
export interface CarriedPhysics {
  readonly from: AnyPhysics;
  readonly to: AnyPhysics;
  /** Tick 0 under the old rules, and under the new. */
  readonly oldStart: AnyPhysics;
  readonly newStart: AnyPhysics;
  /** What a `user` word becomes, since it may be the handle of a row that has moved. */
  user(word: number): number;
}

/**
 * Copies the bodies, and then applies what the edit changed in `setup`, such as a wall's place or a
 * ball's bounce, wherever play has left that as it was. Throws a {@linkcode CarryError}.
 */
export function carryPhysics(worlds: CarriedPhysics): void {
  const [from, to] = [sceneOf(worlds.from), sceneOf(worlds.to)];
  const [oldStart, newStart] = [sceneOf(worlds.oldStart), sceneOf(worlds.newStart)];
  checkStructure(oldStart, newStart);
  copyTables(from, to);
  // Asleep, a body would not notice that the ground has moved or that gravity has changed.
  for (const body of worlds.to.bodies) worlds.to.bodies.wake(body);
  to.markEdited();
  applyEdits(to, oldStart, newStart);
  for (const [name, word] of [["bodies", BODY.USER], ["shapes", SHAPE.USER]] as const) {
    const read = (scene: Scene, i: number, at: number): number | undefined =>
      i < scene[name].length ? scene.words[scene[name].at(i) + at] : undefined;
    for (let i = 0; i < to[name].length; i++) {
      const isAsSetUp = [0, word].every((at) => read(to, i, at) === read(oldStart, i, at));
      const user = isAsSetUp ? read(newStart, i, word)! : worlds.user(read(to, i, word)!);
      to.words[to[name].at(i) + word] = user;
    }
  }
}

function checkStructure(before: Scene, after: Scene): void {
  for (const name of POOLS) {
    const [a, b] = [before[name], after[name]];
    let isSame = a.length === b.length;
    for (let i = 0; isSame && i < a.length; i++) {
      isSame = STRUCTURE[name].every(([word, bits]) => {
        // With another capacity the same handle has other bits, which `copyTables` reports.
        if (word === 0) return !before.words[a.at(i)] === !after.words[b.at(i)];
        return ((before.words[a.at(i) + word] ^ after.words[b.at(i) + word]) & bits) === 0;
      });
    }
    if (!isSame) throw new CarryError(`setup now makes other ${name}`);
  }
}

function copyTables(from: Scene, to: Scene): void {
  for (const name of TABLES) {
    const source = from.layout[name], target = to.layout[name], rows = from.words[source.countAt];
    // A handle holds its row's index in as many bits as the capacity needs.
    const keepsHandles = name === "header" || name === "contacts" || rows === 0 ||
      from[name].indexMask === to[name].indexMask;
    if (rows > target.capacity || !keepsHandles) {
      throw new CarryError(
        `${target.name} went from ${source.capacity} to ${target.capacity} rows`,
      );
    }
    to.words.set(from.words.subarray(source.countAt, from.block.end(source)), target.countAt);
  }
  const shift = to.layout.polygons.base - from.layout.polygons.base;
  for (let i = 0; i < to.shapes.length; i++) {
    if (isPolygon(to, i)) to.words[to.shapes.at(i) + SHAPE.POLYGON_ROW] += shift;
  }
  to.block.touchAll();
}

/** A three-way merge, in which play wins. */
function applyEdits(world: Scene, oldStart: Scene, newStart: Scene): void {
  for (const name of POOLS) {
    for (let i = 0; i < Math.min(oldStart[name].length, world[name].length); i++) {
      const [now, before, after] = [world, oldStart, newStart].map((scene) => {
        return scene.words.subarray(scene[name].at(i), scene[name].at(i + 1));
      });
      if (now[0] !== before[0]) continue;
      for (const words of editable(name, now.length, name === "shapes" && isPolygon(world, i))) {
        if (words.every((at) => now[at] === before[at])) words.forEach((at) => now[at] = after[at]);
      }
      if (name === "bodies") now[BODY.FLAGS] ^= editedFlags(now, before, after) & ~BODY_IS.AWAKE;
    }
  }
  world.block.touchAll();
}

/** The bits of a body's flags that the edit changed and play did not. */
function editedFlags(now: Int32Array, before: Int32Array, after: Int32Array): number {
  return (before[BODY.FLAGS] ^ after[BODY.FLAGS]) & ~(before[BODY.FLAGS] ^ now[BODY.FLAGS]);
}

/** The groups of a row's words that an edit may replace. */
function editable(name: typeof POOLS[number], stride: number, hasPolygon: boolean): number[][] {
  if (name === "bodies") return BODY_SETTINGS;
  const isKept = (word: number): boolean =>
    name === "joints"
      ? word >= JOINT.IMPULSE_LOCK_1
      : name === "shapes" && (word === SHAPE.USER || (hasPolygon && word === SHAPE.POLYGON_ROW));
  return Array.from({ length: stride }, (_, word) => [word])
    .filter(([word]) => word > 0 && !isKept(word));
}

function isPolygon({ words, shapes }: Scene, index: number): boolean {
  return kindOf(words, shapes.at(index)) === SHAPE_KIND.POLYGON;
}
