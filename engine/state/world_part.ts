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
  /**
   * Whether it reads `match.origin` when it is next attached. A client of a game with views then runs
   * `setup` for it, without the secret, and keeps nothing else of that.
   */
  readonly readsSetup?: boolean;
  /**
   * The name of the field in which a game's row keeps the handle of its row in this part's tables.
   * Where the game's row is left out of a world, so is that one. So is a row of the part whose own
   * field `user` names one that is left out.
   */
  readonly handleField?: string;
  /** A table of its own whose rows, like static bodies, a prediction keeps without their owners. */
  readonly scenery?: string;
  /**
   * Takes out of a narrowed copy what the part keeps outside its tables about rows and bodies that
   * are gone. If the copy `isSecret`, every word must follow from what is left alone.
   */
  narrow?(api: Api, isSecret: boolean): void;
  /** Runs on each tick just before the game's `step`. */
  beforeStep?(world: World): void;
}
