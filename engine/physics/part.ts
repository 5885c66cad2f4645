import type { WorldPart } from "../state/world_part.ts";
import type { PhysicsOptions } from "./definitions.ts";
import { createPhysics, layOutPhysics, Physics } from "./physics.ts";

/** Rises with every change to the physics that alters a world's bits. */
export const PHYSICS_VERSION = 2;

/** What a game without physics has: room for nothing, so it can lie outside the block. */
const NO_PHYSICS: WorldPart<Physics> = {
  name: "physics",
  version: 1,
  options: undefined,
  layOut: () => (_block, tickRate) => createPhysics({ bodies: 0, tickRate }),
};

/** A game's `world.physics`. */
export function physicsPart(options: PhysicsOptions | undefined): WorldPart<Physics> {
  if (!options) return NO_PHYSICS;
  return {
    name: "physics",
    version: PHYSICS_VERSION,
    options,
    layOut(layout) {
      const regions = layOutPhysics(layout, options);
      return (block, tickRate) => new Physics(block, regions, tickRate);
    },
  };
}
