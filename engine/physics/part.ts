import type { Numbers } from "../math/numbers.ts";
import { Block } from "../state/block.ts";
import { Layout } from "../state/layout.ts";
import type { WorldPart } from "../state/world_part.ts";
import type { PhysicsOptions } from "./definitions.ts";
import { OPTIONS_FORM } from "./forms.ts";
import type { FractionIn } from "./fractions.ts";
import { layOutPhysics, Physics } from "./physics.ts";
import { unitsOf } from "./units.ts";

/** Rises with every change to the physics that alters a world's bits. */
export const PHYSICS_VERSION = 2;

/** A game's `world.physics`, from options in the game's style. */
export function physicsPart<Style extends Numbers = "fixed">(
  given: PhysicsOptions<number> | undefined,
  numbers?: Style,
): WorldPart<Physics<FractionIn<Style>>> {
  const units = unitsOf<FractionIn<Style>>(numbers);
  const options = given ? units.definition("physics.", given, OPTIONS_FORM) : undefined;
  return {
    name: "physics",
    version: options ? PHYSICS_VERSION : 1,
    options,
    layOut(gameLayout) {
      // A game without physics has room for nothing, which can lie outside its block.
      const layout = options ? gameLayout : new Layout();
      const regions = layOutPhysics(layout, options ?? { bodies: 0 });
      return (block, tickRate) =>
        new Physics(options ? block : new Block(layout), regions, tickRate, units);
    },
  };
}
