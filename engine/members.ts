// Catches misspelt members in what an author hands to the library.

/** Warnings that are remembered, so that each is given once. After so many there are no more. */
const MAX_WARNINGS = 64;
const warned = new Set<string>();

/** The members that an object may have. */
export interface Members {
  /** What an author calls the object, as in `the game's definition`. */
  readonly of: string;
  readonly names: readonly string[];
}

/**
 * Objects to a member that `value` should not have, with the nearest right name. It throws if
 * `refuse` is set, and otherwise warns once: release 1 ignored such members, so its programs may
 * have them, and must keep running.
 */
export function checkMembers(value: object, { of, names }: Members, refuse: boolean): void {
  for (const key in value) {
    if (names.includes(key)) continue;
    complain(`Unknown member ${JSON.stringify(key)} in ${of}. ${suggest(key, names)}`, refuse);
  }
}

/** Throws `message` if `refuse` is set, and otherwise warns of it once. */
export function complain(message: string, refuse: boolean): void {
  if (refuse) throw new TypeError(message);
  if (warned.has(message) || warned.size >= MAX_WARNINGS) return;
  warned.add(message);
  console.warn(`Tickwire: ${message}`);
}

/** A sentence that names the likeliest of `names` to have been meant, or else all of them. */
export function suggest(typed: string, names: readonly string[]): string {
  const nearest = nearestName(typed, names);
  return nearest ? `Did you mean "${nearest}"?` : `It has ${names.join(", ") || "none"}.`;
}

/** The one of `names` that `typed` is most likely a slip for, if any is near enough. */
export function nearestName(typed: string, names: readonly string[]): string | undefined {
  let nearest: string | undefined, fewest = Math.floor(Math.min(2, typed.length / 2)) + 1;
  for (const name of names) {
    const edits = editDistance(typed.toLowerCase(), name.toLowerCase());
    if (edits < fewest) [nearest, fewest] = [name, edits];
  }
  return nearest;
}

/** Levenshtein's distance, keeping one row of the table. */
function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + Number(a[i] !== b[j])));
    }
    row = next;
  }
  return row[b.length];
}
