import type { Numbers } from "../../math/numbers.ts";
import { checkMembers } from "../../members.ts";
import { type AnyPhysics, sceneOf } from "../../physics/physics.ts";
import { checkInteger, checkObject } from "../../physics/storage/validation.ts";
import { unitsOf } from "../../physics/units.ts";
import type { Block } from "../../state/block.ts";
import type { Layout } from "../../state/layout.ts";
import { BlockTable, table, TableLayout } from "../../state/table.ts";
import type { Terrain } from "../terrain.ts";
import { AGENT_FIELDS } from "./agent.ts";
import { Arguments } from "./arguments.ts";
import { Crowd } from "./crowd.ts";
import { Solids } from "./solids.ts";
import type { Stage } from "./stage.ts";

/** Rises with every change to crowds that alters a world's bits. */
export const CROWD_VERSION = 1;

/** What `navigation` takes as `crowd`. */
export interface CrowdOptions {
  /** The most agents at one time, up to 65,536. */
  readonly agents: number;
  /** The categories of the physics' shapes that agents walk round. All by default, and 0 for none. */
  readonly mask?: number;
  /**
   * How many nodes the searches for routes may visit in a step, after which the rest wait. By
   * default 8 for each of `agents`, and at least 4,000.
   */
  readonly searchBudget?: number;
}

/** What a crowd needs of its world. */
interface Host {
  readonly tick: number;
  readonly physics: AnyPhysics;
}

const OPTIONS = { of: "navigation's crowd", names: ["agents", "mask", "searchBudget"] };

/** Adds the agents' table to a game's layout, and gives the means to attach a crowd to each world. */
export function layOutCrowd<N extends number>(
  layout: Layout,
  options: CrowdOptions,
  numbers: Numbers,
): (block: Block, tickRate: number, world: Host, terrain: Terrain) => Crowd<N> {
  checkObject("navigation's crowd", options);
  checkMembers(options, OPTIONS, true);
  const agents = checkInteger("crowd.agents", options.agents, 1, 1 << 16);
  const mask = checkInteger("crowd.mask", options.mask ?? 0xffff, -0x10000, 0xffff) & 0xffff;
  const { searchBudget = Math.max(4000, 8 * agents) } = options;
  checkInteger("crowd.searchBudget", searchBudget, 1, 1e9);
  const rows = new TableLayout(layout, "navigation.agents", table(agents, AGENT_FIELDS), numbers);
  return (block, tickRate, world, terrain) => {
    const scene = sceneOf(world.physics);
    const stage: Stage = {
      words: block.words,
      table: new BlockTable(block, rows) as unknown as BlockTable,
      terrain,
      surfaces: [],
      scene,
      world,
      tickRate,
      solids: new Solids(scene, mask),
      searchBudget,
    };
    return new Crowd(stage, block, new Arguments(stage, unitsOf<N>(numbers)));
  };
}
