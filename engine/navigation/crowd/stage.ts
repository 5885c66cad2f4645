import type { Scene } from "../../physics/storage/scene.ts";
import type { BlockTable } from "../../state/table.ts";
import type { Surface } from "../surface.ts";
import type { Terrain } from "../terrain.ts";
import { AGENT } from "./agent.ts";
import type { Solids } from "./solids.ts";
import { METRE } from "./units.ts";

/** One world's crowd as the passes of a step see it: the rows, and what they walk among. */
export interface Stage {
  readonly words: Int32Array;
  readonly table: BlockTable;
  readonly terrain: Terrain;
  /** By size, those that agents stand on in this step. */
  readonly surfaces: Surface[];
  readonly scene: Scene;
  readonly world: { readonly tick: number };
  readonly tickRate: number;
  readonly solids: Solids;
  /** The work that searches for routes may do in a step. */
  readonly searchBudget: number;
}

/** The size of the agent at an address. A hot reload may leave one that is larger than any. */
export function sizeOf({ terrain, words }: Stage, row: number): number {
  const { radii } = terrain;
  return terrain.sizeOf(Math.min(words[row + AGENT.RADIUS] * METRE, radii[radii.length - 1]));
}

/** Where the agent at an address can stand. */
export function surfaceOf(stage: Stage, row: number): Surface {
  return stage.terrain.surface(sizeOf(stage, row));
}

/** The address of the row that an agent chases, or -1 if that has gone. */
export function targetOf({ table, words }: Stage, row: number): number {
  const target = table.get(words[row + AGENT.TARGET]);
  return target ? table.start(target.index) : -1;
}

/** The distance in metres between the points at two addresses. */
export function distanceBetween(words: Int32Array, a: number, b: number): number {
  const x = words[a] - words[b], y = words[a + 1] - words[b + 1];
  return Math.sqrt(x * x + y * y) * METRE;
}

/** The index of the agent at an address. */
export function indexOf({ table }: Stage, row: number): number {
  return (row - table.start(0)) / (table.start(1) - table.start(0)) | 0;
}
