import type { Schema } from "./schema.ts";

/**
 * What `predictOnly` makes. It is typed as a bare function, since only then does TypeScript infer
 * the game's schema before it checks the call. `T` carries that schema into the call, and binds
 * nothing: whatever the game leaves undeclared is still `never` in it at that point.
 *
 * @ignore
 */
export type PredictionPlan<T extends Schema = Schema> = (world: T & never) => unknown;

/** What a plan has besides. */
export interface CheckedPlan {
  /** Throws unless the plan suits the rest of the definition. */
  checkAgainst(definition: Schema): void;
}

/** A definition's plan. A game of release 1 may keep anything of its own by that name. */
export function predictionPlanOf<P extends CheckedPlan>(definition: object): P | undefined {
  const predict: unknown = Reflect.get(definition, "predict");
  return typeof predict === "function" && "checkAgainst" in predict ? predict as never : undefined;
}
