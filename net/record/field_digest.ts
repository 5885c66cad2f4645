// Worlds of different rules have different hashes, even where they agree on every field that both
// have. This compares them by name. A handle in the physics depends on its pool's capacity, but the
// order of handles is that of their making under any rules, so those are compared by age.
import { mix } from "../../engine/state/block.ts";
import { type Branch, isBranch, memberOf, namesIn, pathTo, type Tree } from "./tree.ts";

/** The name of the field at `path`, the same in every row and item: `state.heroes[].bag[].count`. */
export function fieldAt(path: string): string {
  return path.replace(/\[\d+\]/g, "[]");
}

/** A 32-bit hash of a world's tree, whatever the order of its fields, and without those `ignored`. */
export function digestOf(world: Branch, ignored: ReadonlySet<string>): number {
  const ages = new Map<string, string>();
  for (const pool of namesIn(world.physics)) {
    namesIn(memberOf(world.physics, pool))
      .forEach((handle, age) => ages.set(`physics.${pool}[${handle}]`, `${pool} ${age}`));
  }
  function sum(tree: Tree, path: string, seed: number): number {
    // Most of a world is its physics, where nothing is ignored, and no path below a row is needed.
    const isNamed = path !== "" || tree === world;
    if (!isBranch(tree)) {
      return mixText(seed, typeof tree === "string" && ages.get(tree) || `=${tree}`);
    }
    let total = seed;
    for (const name in tree) {
      const inner = isNamed ? pathTo(path, name) : "", age = ages.get(inner);
      if (inner !== "" && ignored.has(fieldAt(inner))) continue;
      total = total + sum(tree[name], age ? "" : inner, mixText(seed, age ?? name)) | 0;
    }
    return total;
  }
  return sum(world, "", 1);
}

/** `world`, with the bodies, shapes and joints called as in `model`, where that has as many. */
export function withHandlesOf(model: Branch, world: Branch): Branch {
  if (!isBranch(world.physics)) return world;
  const paths = new Map<string, string>();
  const pools = Object.entries(world.physics).map(([pool, rows]) => {
    if (!isBranch(rows)) return [pool, rows];
    const handles = Object.keys(rows), theirs = namesIn(memberOf(model.physics, pool));
    const names = theirs.length === handles.length ? theirs : handles, at = `physics.${pool}`;
    handles.forEach((handle, i) => paths.set(`${at}[${handle}]`, `${at}[${names[i]}]`));
    return [pool, Object.fromEntries(handles.map((handle, i) => [names[i], rows[handle]]))];
  });
  function repoint(tree: Tree): Tree {
    if (!isBranch(tree)) return typeof tree === "string" && paths.get(tree) || tree;
    return Object.fromEntries(Object.entries(tree).map(([name, it]) => [name, repoint(it)]));
  }
  return repoint({ ...world, physics: Object.fromEntries(pools) }) as Branch;
}

function mixText(hash: number, text: string): number {
  for (let i = 0; i < text.length; i++) hash = mix(hash, text.charCodeAt(i));
  return mix(mix(hash, text.length), 0);
}
