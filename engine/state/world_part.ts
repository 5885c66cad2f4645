import type { Block } from "./block.ts";
import type { Layout } from "./layout.ts";

/** A system, such as the physics, that keeps its state in a world's block beside the game's own. */
export interface WorldPart<Api = unknown, World = unknown> {
  /** The member of a world through which a game reaches it. */
  readonly name: string;
  /** Starts at 1, and rises with every change to the part that alters a world's bits. */
  readonly version: number;
  /** What the game declared for it, as plain data. It joins the game's checksum. */
  readonly options: unknown;
  /**
   * Adds its regions to a game's layout, and gives the means to attach it to each world. That has
   * its level, its state and the parts before this one, but is not yet at tick 0.
   */
  layOut(layout: Layout): (block: Block, tickRate: number, world: World) => Api;
  /** Runs on each tick just before the game's `step`. */
  beforeStep?(world: World): void;
}
