// Flattens a world's tree into the lines that are unfolded, each beside its other versions.
import {
  areEqual,
  type Branch,
  formatTree,
  isBranch,
  isVector,
  memberOf,
  namesIn,
  pathTo,
  type Tree,
} from "../../net/record/tree.ts";

/** A value on a tick, on the tick before, and as it was predicted. `undefined` is no such row. */
export interface Versions {
  readonly value: Tree | undefined;
  readonly before: Tree | undefined;
  readonly predicted: Tree | undefined;
}

/** One field, row or table. */
export interface Line extends Versions {
  readonly path: string;
  readonly name: string;
  readonly depth: number;
  /** `undefined` for a leaf. */
  readonly isOpen: boolean | undefined;
  /** Whether the tick changed it, or anything in it. */
  readonly isChanged: boolean;
  /** Whether it, or anything in it, was predicted otherwise. */
  readonly isMispredicted: boolean;
}

/** What the reader has chosen to see. */
export interface OutlineChoices {
  /** Whether a branch is open, for those that were folded or unfolded by hand. */
  readonly folds: ReadonlyMap<string, boolean>;
  /** Keeps only the paths that hold this, in any case, and opens the way to them. */
  readonly search: string;
  /** Keeps only what changed or was mispredicted. */
  readonly onlyDifferences: boolean;
}

/** A table with more rows than this starts folded, or it would hide all that follows. */
const MAX_OPEN_ROWS = 8;
/** A summary is cut by the panel's edge long before this many members. */
const MAX_SUMMARY_MEMBERS = 12;

/** The lines to show. Where a version is not known, pass the value itself, and nothing is marked. */
export function outline(root: Versions, choices: OutlineChoices): Line[] {
  const lines: Line[] = [];

  /** `search` is empty below a path that has matched. */
  function addMembers(parent: Versions, parentPath: string, depth: number, search: string): void {
    for (const name of namesIn(parent.value, parent.before, parent.predicted)) {
      const path = pathTo(parentPath, name), versions = membersOf(parent, name);
      const { value, before, predicted } = versions, shown = value ?? before ?? predicted;
      const isChanged = !areEqual(value, before), isMispredicted = !areEqual(value, predicted);
      if (choices.onlyDifferences && !isChanged && !isMispredicted) continue;
      const isMatch = path.toLowerCase().includes(search);
      const isSought = search !== "" || choices.onlyDifferences;
      const isOpen = isBranch(shown)
        ? !isMatch || (choices.folds.get(path) ?? (isSought || startsOpen(path, shown)))
        : undefined;
      lines.push({ ...versions, path, name, depth, isOpen, isChanged, isMispredicted });
      const count = lines.length;
      if (isOpen) addMembers(versions, path, depth + 1, isMatch ? "" : search);
      if (!isMatch && lines.length === count) lines.pop();
    }
  }

  addMembers(root, "", 0, choices.search.trim().toLowerCase());
  return lines;
}

/** What stands for a folded branch: a table's size, or a row's first members. */
export function summarize(branch: Branch): string {
  const names = Object.keys(branch);
  if (isVector(branch)) return formatTree(branch);
  if (names.every((name) => /^\d+$/.test(name))) {
    return names.length === 1 ? "1 row" : `${names.length} rows`;
  }
  return names.slice(0, MAX_SUMMARY_MEMBERS).map((name) => {
    const member = branch[name];
    return `${name} ${isBranch(member) ? summarize(member) : formatTree(member)}`;
  }).join(", ");
}

function membersOf({ value, before, predicted }: Versions, name: string): Versions {
  return {
    value: memberOf(value, name),
    before: memberOf(before, name),
    predicted: memberOf(predicted, name),
  };
}

function startsOpen(path: string, branch: Branch): boolean {
  if (path === "state" || isVector(branch)) return true;
  const isInState = /^state\.[^.[]+$/.test(path);
  return isInState && Object.keys(branch).length <= MAX_OPEN_ROWS;
}
