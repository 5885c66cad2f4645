// One tick as plain JSON data: what the page's inspector shows, and `replay show` prints.
import type { World } from "../../engine/game/contract.ts";
import type { GameEvent } from "../../engine/game/events.ts";
import type { Frame, SeatChange } from "../../engine/game/frame.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { type Branch, compareTrees, formatTree, type Tree } from "./tree.ts";
import { type FieldTypes, WorldReader } from "./world_tree.ts";

/** A tick of a match, from any copy of the engine. */
export interface TickSource {
  /** The world after the tick. */
  readonly world: World;
  /** The world one tick earlier. Without it, or if it is of another tick, nothing is marked. */
  readonly previous?: World;
  /** The frame that made the tick. A `RecordedFrame` will do. */
  readonly frame?: Frame;
  /** What the tick emitted. */
  readonly events?: readonly GameEvent[];
}

/** What a tick did to a leaf, or to a whole row. */
export interface TickChange {
  /** Such as `state.tanks[3].health`. */
  readonly path: string;
  /** Missing for a row that the tick added. */
  readonly before?: Tree;
  /** Missing for a row that the tick removed. */
  readonly after?: Tree;
}

/** What a seat played on a tick. */
export interface SeatInput {
  readonly seat: number;
  readonly name: string;
  /** Whether the player's own input came too late, so that the server filled in. */
  readonly missed: boolean;
  readonly input: Branch;
}

/** A command. A typed one has a `type` and `data`, and no text. */
export interface SeatCommand {
  readonly seat: number;
  readonly text: string;
  readonly type?: string;
  readonly data?: Branch;
}

/** All that there is to know of one tick, in metres, seconds and radians. */
export interface TickDescription {
  readonly tick: number;
  /** See {@linkcode describeWorld}. */
  readonly world: Branch;
  readonly changes: readonly TickChange[];
  readonly inputs: readonly SeatInput[];
  readonly seatChanges: readonly SeatChange[];
  readonly commands: readonly SeatCommand[];
  readonly events: readonly { type: string; key: number; data: Branch }[];
}

/**
 * A world as a tree of `phase`, `state`, `players`, `physics` and `random`. A handle is the path of
 * what it names. `types` is the `field` export of the engine that made the world.
 */
export function describeWorld(world: World, types: FieldTypes): Branch {
  return new WorldReader(world, types).tree();
}

/** A command on one line: its text in quotes, or its type and fields. */
export function formatCommand({ text, type, data }: SeatCommand): string {
  return type === undefined ? formatTree(text) : `${type} ${formatTree(data)}`;
}

/** Describes a tick. `types` is the `field` export of the engine that made the world. */
export function describeTick(source: TickSource, types: FieldTypes): TickDescription {
  const { world, previous, frame, events = [] } = source;
  const reader = new WorldReader(world, types), tree = reader.tree();
  const differences = previous?.tick === world.tick - 1
    ? compareTrees(describeWorld(previous, types), tree)
    : [];
  return {
    tick: world.tick,
    world: tree,
    changes: differences.map(({ path, left, right }) => ({
      path,
      ...left !== undefined && { before: left },
      ...right !== undefined && { after: right },
    })),
    inputs: Array.from((world as Simulation).players, ({ seat, name, missedTicks, input }) => (
      { seat, name, missed: missedTicks > 0, input: reader.input(input) }
    )),
    seatChanges: frame?.changes.map((change) => ({ ...change })) ?? [],
    commands: frame?.commands.map(({ seat, text, type, data }) => (
      { seat, text, ...type !== undefined && { type, data: reader.command(type, data) } }
    )) ?? [],
    events: events.map((event) => ({
      type: event.type,
      key: event.key,
      data: reader.event(event),
    })),
  };
}
