// What a set of hashes means, beside those that are committed.
import { PHYSICS_VERSION } from "../../engine/physics/part.ts";
import { simulationVersion } from "../../engine/version.ts";

/** The simulation version of the scenes, which use every part. */
export const VERSION: number = simulationVersion([{ version: PHYSICS_VERSION }]);

/** Each scene's hash. */
export type Hashes = Readonly<Record<string, string>>;

/** The contents of `expected.json`. */
export interface Expected {
  readonly simulationVersion: number;
  readonly hashes: Hashes;
}

/** The scenes whose hashes differ, or that only one side has. */
export function differences(left: Hashes, right: Hashes): string[] {
  return Object.keys({ ...left, ...right }).filter((scene) => left[scene] !== right[scene]);
}

/** Why `hashes` cannot stand as this version's, if they cannot. `updating` asks to record them. */
export function objection(
  hashes: Hashes,
  version: number,
  expected: Expected,
  updating: boolean,
): string | undefined {
  if (version !== expected.simulationVersion) {
    if (updating) return undefined;
    return `The simulation's version is ${version}, but the committed hashes are those of ` +
      `${expected.simulationVersion}. Run again with --update.`;
  }
  // A scene may be added or dropped, but one that is there must not change within a version.
  const changed = differences(hashes, expected.hashes)
    .filter((scene) => !updating || scene in hashes && scene in expected.hashes);
  if (changed.length === 0) return undefined;
  return `Results have changed within simulation version ${version}: ${changed.join(", ")}. If ` +
    `that is meant, raise the version of what changed (PHYSICS_VERSION, SIMULATION_VERSION, ` +
    `NAVIGATION_VERSION, CROWD_VERSION or the arena's) and run again with --update.`;
}
