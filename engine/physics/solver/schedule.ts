/**
 * The order in which the solver takes its constraints.
 *
 * They are made in the order of their shapes, so each tends to share a body with the one before,
 * and must wait for its result. Greedy graph colouring sorts them into runs that share none, which
 * the processor can overlap. A colour follows from the constraints that come earlier in the same
 * island, so islands can share the runs and still not affect each other.
 *
 * @module
 */
import { MAX_CONTACTS } from "../storage/limits.ts";
import * as scratch from "./workspace.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { MARK, MOTION_IS, workspace } = scratch;

const { marks, solving } = workspace;
/** The last colour takes all that the others have no room for. */
const COLOURS = 8, MAX_KINDS = 3;

const runs = new Uint8Array(MAX_CONTACTS);
const starts = new Int32Array(MAX_KINDS * COLOURS + 1);

/** The constraints of one kind come together, and within a kind those of one colour. */
export const schedule = new class {
  /** What was added, in the order of adding, and once `sort` has run the place of each. */
  readonly items = new Int32Array(MAX_CONTACTS);
  readonly places = new Int32Array(MAX_CONTACTS);
  count = 0;

  /** Starts again, for constraints among the bodies that the solver is moving. */
  clear(): void {
    this.count = 0;
    for (let i = 0; i < starts.length; i++) starts[i] = 0;
    for (let i = 0; i < workspace.solvingCount; i++) marks[solving[i] + MARK.COLOURS] = 0;
  }

  /** Adds a constraint between two motions. `item` is the caller's own name for it. */
  add(item: number, kind: number, a: number, b: number): void {
    // What is not dynamic is never changed, so any number of a run may share it.
    const takenA = marks[a + MARK.FLAGS] & MOTION_IS.DYNAMIC ? marks[a + MARK.COLOURS] : 0;
    const takenB = marks[b + MARK.FLAGS] & MOTION_IS.DYNAMIC ? marks[b + MARK.COLOURS] : 0;
    const free = ~(takenA | takenB) | 1 << COLOURS - 1, colour = free & -free;
    marks[a + MARK.COLOURS] = takenA | colour;
    marks[b + MARK.COLOURS] = takenB | colour;
    const run = runs[this.count] = kind * COLOURS + 31 - Math.clz32(colour);
    this.items[this.count++] = item;
    starts[run + 1]++;
  }

  /** Fills `places`, by a counting sort. */
  sort(): void {
    for (let run = 1; run < starts.length; run++) starts[run] += starts[run - 1];
    for (let i = 0; i < this.count; i++) this.places[i] = starts[runs[i]]++;
  }

  /** After `sort`, how many are of this kind or an earlier one. */
  endOf(kind: number): number {
    return starts[(kind + 1) * COLOURS - 1];
  }
}();
