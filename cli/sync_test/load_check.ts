// A module may compute with a hazard for its bot or its page, which is sound, or for its rules,
// which is not, and its text does not tell which. An experiment does: load it again with other
// results at that place, and see whether the same frames make the same worlds.
import type { Numbers } from "../../engine/math/numbers.ts";
import { inFreshThread, type RerunErrand } from "./errand.ts";
import { Finding, KEEP_STATE_IN_BLOCK } from "./finding.ts";
import { type LoadUse, OTHERS } from "./load.ts";
import { at } from "./place.ts";

/** The search ends once this many places are found. */
const MAX_CULPRITS = 10;

/** What to play again. */
export type Rerun = Omit<RerunErrand, "kind" | "alteration">;

interface Culprit {
  readonly use: LoadUse;
  readonly changes: number | "data";
}

/**
 * Throws a {@linkcode Finding} that names those of `uses` on which the game's data or its worlds
 * depend. An altered value can keep a loop from ending, so a thread gets `limitMs`. It gives
 * those that could not be tested, because the game did not load or end with other values there.
 */
export async function checkLoadUses(
  uses: readonly LoadUse[],
  rerun: Rerun,
  { limitMs, numbers }: { limitMs: number; numbers: Numbers },
): Promise<LoadUse[]> {
  const culprits: Culprit[] = [], untested = new Set<LoadUse>();

  function alter(group: readonly LoadUse[], other: number) {
    const alteration = { uses: group, other };
    return inFreshThread({ kind: "rerun", ...rerun, alteration }, { limitMs, late: "unknown" });
  }

  /** Most games have no culprit, so all places are altered at once, and halved only on need. */
  async function search(group: readonly LoadUse[]): Promise<void> {
    for (let other = 0; other < OTHERS.length && culprits.length < MAX_CULPRITS; other++) {
      const answer = await alter(group, other);
      if (answer === "same") continue;
      if (group.length > 1) {
        await search(group.slice(0, group.length >> 1));
        return await search(group.slice(group.length >> 1));
      }
      if (answer !== "unknown") return void culprits.push({ use: group[0], changes: answer });
      untested.add(group[0]);
    }
  }

  if (uses.length > 0) await search(uses);
  if (culprits.length === 0) return [...untested];
  // The control: with nothing altered, nothing may differ.
  const control = await alter([], 0);
  if (control !== "same" && control !== "unknown") {
    const what = "a newly loaded copy of the game came out otherwise.";
    throw new Finding(control === "data" ? 0 : control, what, KEEP_STATE_IN_BLOCK);
  }
  const lines = culprits.map(({ use: { name, place }, changes }) =>
    `\n  ${name}${at(place)} changes ` +
    (changes === "data" ? "the game's data or declarations" : `tick ${changes}`)
  );
  throw new Finding(
    0,
    `the game depends on what its modules computed as they loaded:${lines.join("")}`,
    [...new Set(culprits.map(({ use }) => use.remedy[numbers]))].join("\n"),
  );
}
