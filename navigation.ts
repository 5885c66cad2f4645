/**
 * Paths, sight and crowds, as a part of a world: deterministic, rolled back and hashed like all else.
 * A game asks for it with {@linkcode navigation}, and reaches it as `world.navigation`.
 *
 * @module
 */
export type * from "./engine/navigation/crowd/mod.ts";
export type {
  Figure,
  Figures,
  NavigationLevel,
  Rectangle,
  Tiles,
} from "./engine/navigation/level/definitions.ts";
export type { AgentSize, Navigation, Path } from "./engine/navigation/navigation.ts";
export type { ObstacleId, ObstacleOptions, Obstacles } from "./engine/navigation/obstacles.ts";
export { navigation, type NavigationOptions } from "./engine/navigation/part.ts";
export type { Vision, VisionOutlines } from "./engine/navigation/sight/vision.ts";
