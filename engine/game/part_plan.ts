import type { WorldPart } from "../state/world_part.ts";
import type { Definition } from "./definition.ts";
import type { LagInput } from "./input_lag.ts";
import type { Simulation } from "./simulation.ts";

/** The members of a definition that each ask for a part, in the order in which they are laid out. */
export const PART_MEMBERS = ["navigation", "lagCompensation"] as const;

/**
 * An optional part, as a definition asks for it. The game imports the function that makes one, so
 * no other game's bundle has the part's code.
 *
 * @ignore
 */
export class PartPlan {
  /** The member of the definition that it belongs under. */
  readonly member: typeof PART_MEMBERS[number];
  /** Checks the options against the rest of the definition, and makes the part. */
  readonly create: (definition: Definition) => WorldPart<unknown, Simulation>;
  /** The hidden fields that it adds to each input, if any. */
  readonly lag: LagInput | undefined;

  constructor(member: PartPlan["member"], create: PartPlan["create"], lag?: LagInput) {
    this.lag = lag;
    this.member = member;
    this.create = create;
  }
}

/** The plans in a definition. A game of release 1 may keep anything of its own by those names. */
export function plansOf(definition: Pick<Definition, PartPlan["member"]>): PartPlan[] {
  return PART_MEMBERS.flatMap((member) => {
    const plan: unknown = definition[member];
    return plan instanceof PartPlan && plan.member === member ? [plan] : [];
  });
}
