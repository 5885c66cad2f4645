// Worlds of different rules have different hashes, even where they agree on every field that both
// have. This compares them by name.
import { mix } from "../../engine/state/block.ts";
import { type Branch, isBranch, pathTo, type Tree } from "./tree.ts";

/** The path of a row: of a table, a player, or a thing in the physics. */
const ROW = /^(state\.[^.[]+|players|physics\.\w+)\[\d+\]/;

/** The name of the field at `path`, the same in every row: `state.tanks[].health`. */
export function fieldAt(path: string): string {
  return path.replace(ROW, "$1[]");
}

/** A 32-bit hash of a world's tree, whatever the order of its fields, and without those `ignored`. */
export function digestOf(world: Branch, ignored: ReadonlySet<string>): number {
  function sum(tree: Tree, path: string, seed: number): number {
    if (ignored.size > 0 && ignored.has(fieldAt(path))) return 0;
    if (!isBranch(tree)) return mixText(seed, `=${tree}`);
    let total = seed;
    for (const name in tree) {
      total = total + sum(tree[name], pathTo(path, name), mixText(seed, name)) | 0;
    }
    return total;
  }
  return sum(world, "", 1);
}

function mixText(hash: number, text: string): number {
  for (let i = 0; i < text.length; i++) hash = mix(hash, text.charCodeAt(i));
  return mix(mix(hash, text.length), 0);
}
