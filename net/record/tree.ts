// Values by name, as plain JSON data: what the inspector shows, and how two of them differ.

/** A leaf, or trees by name. A table's rows and an array's items are named by their index. */
export type Tree = null | boolean | number | string | Branch;

/** Trees by name. */
export interface Branch {
  readonly [name: string]: Tree;
}

/** A place at which two trees differ. A side is missing where its tree has no such field or row. */
export interface TreeDifference {
  /** As a game's code would write it, such as `state.tanks[3].position.x`. */
  readonly path: string;
  readonly left?: Tree;
  readonly right?: Tree;
}

/** Whether it has members, and so is no leaf. */
export function isBranch(tree: Tree | undefined): tree is Branch {
  return typeof tree === "object" && tree !== null;
}

/** A member of `tree`, if it has one. A field may well be called `constructor`. */
export function memberOf(tree: Tree | undefined, name: string): Tree | undefined {
  return isBranch(tree) && Object.hasOwn(tree, name) ? tree[name] : undefined;
}

/** The names in any of the trees: indices in rising order, and the others as they first come. */
export function namesIn(...trees: (Tree | undefined)[]): string[] {
  const names = trees.filter(isBranch).flatMap((tree) => Object.keys(tree));
  return Object.keys(Object.fromEntries(names.map((name) => [name, true])));
}

/** The path of a member of what is at `path`. The root's path is empty. */
export function pathTo(path: string, name: string): string {
  if (/^\d+$/.test(name)) return `${path}[${name}]`;
  return path === "" ? name : `${path}.${name}`;
}

/**
 * Compares by name, so the trees may come from other rules. Gives each leaf that differs, and as a
 * whole each row or field that only one of them has.
 */
export function compareTrees(left: Tree, right: Tree): TreeDifference[] {
  return [...differences(left, right, "")];
}

/** Whether {@linkcode compareTrees} would find nothing. It stops at the first difference. */
export function areEqual(left: Tree | undefined, right: Tree | undefined): boolean {
  return left === right || differences(left, right, "").next().done === true;
}

function* differences(
  left: Tree | undefined,
  right: Tree | undefined,
  path: string,
): Generator<TreeDifference> {
  if (isBranch(left) && isBranch(right)) {
    for (const name of namesIn(left, right)) {
      const a = memberOf(left, name), b = memberOf(right, name);
      if (a !== b) yield* differences(a, b, pathTo(path, name));
    }
  } else if (left !== right) {
    yield { path, ...left !== undefined && { left }, ...right !== undefined && { right } };
  }
}

/** Whether it is a vector, which reads best on one line. */
export function isVector(tree: Tree | undefined): boolean {
  return isBranch(tree) && Object.keys(tree).join() === "x,y";
}

/** A tree on one line, such as `{ seat: 2, at: (1.5, -3) }`. Text is quoted, with escapes. */
export function formatTree(tree: Tree | undefined): string {
  if (tree === undefined || tree === null) return "none";
  if (!isBranch(tree)) return JSON.stringify(tree);
  if (isVector(tree)) return `(${formatTree(tree.x)}, ${formatTree(tree.y)})`;
  const members = Object.entries(tree).map(([name, member]) => `${name}: ${formatTree(member)}`);
  return members.length === 0 ? "{}" : `{ ${members.join(", ")} }`;
}
