// Which of a row's own fields say where it is. No game declares that, so it goes by their names.
import { ONE } from "../../engine/math/fixed.ts";
import type { Contents } from "../../engine/state/layout.ts";

/** The fields that hold a row's place. */
export interface PlaceFields {
  /** The name of the vector. Without one, the row itself has the `x` and the `y`. */
  readonly vector: string | undefined;
  /** Steps of a `Fixed` in one unit of each, as the game reads it. */
  readonly xSteps: number;
  readonly ySteps: number;
}

/** A vector called `position` or `pos`, or else numbers called `x` and `y`. */
export function placeFieldsOf({ fields, numbers }: Contents): PlaceFields | undefined {
  const kindOf = (name: string): string => fields[name]?.type?.kind ?? "";
  const stepsIn = (name: string): number =>
    numbers === "fixed" && /^(fixed|vector)$/.test(kindOf(name)) ? 1 : ONE;
  const vector = ["position", "pos"].find((name) => kindOf(name) === "vector");
  const hasPair = ["x", "y"].every((name) => /^(fixed|number|int|range)$/.test(kindOf(name)));
  if (!vector && !hasPair) return undefined;
  return { vector, xSteps: stepsIn(vector ?? "x"), ySteps: stepsIn(vector ?? "y") };
}
