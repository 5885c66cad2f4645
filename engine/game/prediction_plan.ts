import type { Schema, World } from "./contract.ts";
import type { Definition } from "./definition.ts";

/**
 * What `predictOnly` makes. It is typed as a bare function, since only then does TypeScript infer
 * the game's schema before it checks the call; and by way of a method, since what the game does not
 * declare is still `never` at that point.
 *
 * @ignore
 */
export type PredictionPlan<T extends Schema = Schema> = {
  own(world: World<T>, seat: number): unknown;
}["own"];

/** What a plan has besides. */
export interface CheckedPlan {
  /** Throws unless the plan suits the rest of the definition. */
  checkAgainst(definition: Definition): void;
}

/** A definition's plan. A game of release 1 may keep anything of its own by that name. */
export function predictionPlanOf<P extends CheckedPlan>(definition: object): P | undefined {
  const predict: unknown = Reflect.get(definition, "predict");
  return typeof predict === "function" && "checkAgainst" in predict ? predict as never : undefined;
}
