import type { WorldPart } from "../state/world_part.ts";
import type { LagInput } from "./input_lag.ts";
import type { Schema } from "./schema.ts";

/** A part of a game's worlds. Only the part and the world know the type of what it is attached to. */
export type GamePart = WorldPart<unknown, never>;

/** What a plan reads of the definition that it is in. */
export type Planned = Schema & { readonly physics?: unknown; readonly views?: unknown };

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
  readonly create: (definition: Planned) => GamePart;
  /** The hidden fields that it adds to each input, if any. */
  readonly lag: LagInput | undefined;

  constructor(member: PartPlan["member"], create: PartPlan["create"], lag?: LagInput) {
    this.member = member;
    this.create = create;
    this.lag = lag;
  }
}

/** The plans in a definition. A game of release 1 may keep anything of its own by those names. */
export function plansOf(definition: Partial<Record<PartPlan["member"], unknown>>): PartPlan[] {
  return PART_MEMBERS.flatMap((member) => {
    const plan = definition[member];
    return plan instanceof PartPlan && plan.member === member ? [plan] : [];
  });
}
