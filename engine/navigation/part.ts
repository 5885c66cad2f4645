import type { World } from "../game/contract.ts";
import { numbersOf } from "../game/definition.ts";
import { PartPlan, type Planned } from "../game/part_plan.ts";
import type { MatchContext, Simulation } from "../game/simulation.ts";
import { outOfRange } from "../math/numbers.ts";
import type { WorldPart } from "../state/world_part.ts";
import { Atlas, Editions } from "./atlas.ts";
import { Blockers } from "./blocker.ts";
import { CROWD_VERSION, type CrowdOptions, layOutCrowd } from "./crowd/part.ts";
import type { NavigationLevel } from "./level/definitions.ts";
import { checkList, checkNumber, checkObject } from "./level/figures.ts";
import { type Level, readLevel, withStaticBodies } from "./level/level.ts";
import { snap } from "./level/polygon.ts";
import { Navigator } from "./navigator.ts";
import { layOutObstacles, OBSTACLES } from "./obstacles.ts";
import { Scale } from "./scale.ts";
import { Terrain } from "./terrain.ts";

/** Rises with every change to paths or sight that alters a world's bits. */
export const NAVIGATION_VERSION = 1;

const MAX_RADII = 8, MAX_RADIUS = 100, MAX_OBSTACLES = 4096;

/** What {@linkcode navigation} takes. It is in plain metres, whatever the game's numbers. */
export interface NavigationOptions<W = World> {
  /** The level, or a function that makes it once a match, from the world's `level`, `data` or `seed`. */
  readonly level: NavigationLevel | ((world: W) => NavigationLevel);
  /** The radii of up to 8 sizes of agent, for each of which a mesh is made. `[0.5]` if unset. */
  readonly radii?: readonly number[];
  /** The most gates and buildings at one time, up to 4,096. 64 if unset. */
  readonly obstacles?: number;
  /** Gives the world a crowd of agents that walk by themselves. */
  readonly crowd?: CrowdOptions;
}

/**
 * Gives a game `world.navigation`: paths, sight and crowds.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { defineGame, input, OfflineMatch } from "@tickwire/tickwire";
 * import { navigation } from "@tickwire/tickwire/navigation";
 *
 * const game = defineGame({
 *   name: "example",
 *   version: 1,
 *   maxPlayers: 1,
 *   numbers: "plain",
 *   input: { act: input.button() },
 *   navigation: navigation({ level: { tiles: { size: 2, rows: ["...", ".#.", ".#."] } } }),
 *   step() {},
 * });
 * const { world } = new OfflineMatch(game), west = { x: 1, y: 1 }, east = { x: 5, y: 1 };
 * assertEquals(world.navigation.canSee(west, east), false);
 * assertEquals(world.navigation.findPath(west, east).points.at(-1), east);
 * ```
 */
export function navigation<W = World>(options: NavigationOptions<W>): PartPlan {
  checkObject("the options of navigation", options, ["level", "radii", "obstacles", "crowd"]);
  const { level, obstacles = 64, crowd } = options;
  if (!Number.isInteger(obstacles) || obstacles < 0 || obstacles > MAX_OBSTACLES) {
    throw outOfRange(
      "navigation's obstacles",
      `a whole number from 0 to ${MAX_OBSTACLES}`,
      obstacles,
    );
  }
  const checked = {
    level: typeof level === "function" ? level as LevelMaker : readLevel(level),
    radii: readRadii(options.radii ?? [0.5]),
    obstacles,
    crowd,
  };
  return new PartPlan("navigation", (definition) => navigationPart(checked, definition));
}

type LevelMaker = (world: unknown) => NavigationLevel;

interface CheckedOptions {
  readonly level: Level | LevelMaker;
  readonly radii: readonly number[];
  readonly obstacles: number;
  readonly crowd: CrowdOptions | undefined;
}

function navigationPart(
  options: CheckedOptions,
  definition: Planned,
): WorldPart<Navigator<number>, Simulation> {
  const numbers = numbersOf(definition), scale = new Scale<number>(numbers);
  const editionsOf = editionsByMatch(options), hasViews = definition.views !== undefined;
  const traits = { unit: scale.unit, hasViews, blockers: new Blockers() };
  return {
    name: "navigation",
    version: NAVIGATION_VERSION + (options.crowd ? CROWD_VERSION - 1 : 0),
    options,
    handleField: "agent",
    scenery: OBSTACLES,
    readsSetup: typeof options.level === "function" || !!options.level.staticBodies,
    layOut(layout) {
      const attachObstacles = layOutObstacles(layout, options.obstacles, traits);
      const attachCrowd = options.crowd && layOutCrowd<number>(layout, options.crowd, numbers);
      return (block, tickRate, world) => {
        const { match } = world;
        // Any world but the first comes after `setup`. Better to make the meshes now than in a step.
        if (match.origin) editionsOf(match);
        const obstacles = attachObstacles(block);
        const terrain = new Terrain(options.radii, obstacles, () => editionsOf(match));
        const crowd = attachCrowd?.(block, tickRate, world, terrain);
        return new Navigator(terrain, obstacles, crowd, scale);
      };
    },
  };
}

/** A level that is the same in every match is made ready only once. */
function editionsByMatch({ level, radii }: CheckedOptions): (match: MatchContext) => Editions {
  const byMatch = new WeakMap<MatchContext, Editions>();
  let common: Atlas | undefined;
  const atlasOf = ({ origin }: MatchContext): Atlas => {
    const own = typeof level === "function" ? readLevel(level(origin)) : level;
    if (own.staticBodies) return new Atlas(withStaticBodies(own, origin.physics), radii);
    return own === level ? common ??= new Atlas(own, radii) : new Atlas(own, radii);
  };
  return (match) => {
    if (!byMatch.has(match)) byMatch.set(match, new Editions(atlasOf(match)));
    return byMatch.get(match)!;
  };
}

function readRadii(given: readonly number[]): number[] {
  const radii = checkList("navigation's radii", given)
    .map((radius, i) => snap(checkNumber(`navigation's radii[${i}]`, radius, 0, MAX_RADIUS)));
  if (radii.length === 0 || radii.length > MAX_RADII) {
    throw outOfRange("navigation's radii", `1 to ${MAX_RADII} numbers`, radii.length);
  }
  return [...new Set(radii)].sort((a, b) => a - b);
}
