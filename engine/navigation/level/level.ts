import type { Physics } from "../../physics/physics.ts";
import { Scale } from "../scale.ts";
import type { NavigationLevel, Rectangle } from "./definitions.ts";
import { checkList, checkNumber, checkObject, regionOf, regionsOf } from "./figures.ts";
import type { Region } from "./figures.ts";
import { type Bounds, boundsOf } from "./polygon.ts";
import { MAX_COST, MIN_COST, readTiles } from "./tiles.ts";

/** A level, checked and in one form, as plain data. */
export interface Level {
  readonly bounds: Bounds;
  readonly walls: readonly Region[];
  readonly pits: readonly Region[];
  readonly bushes: readonly Region[];
  readonly areas: readonly { readonly regions: readonly Region[]; readonly cost: number }[];
  readonly staticBodies: boolean;
}

const NAME = "navigation's level";
const MEMBERS = ["map", "tiles", "bounds", "walls", "pits", "bushes", "areas", "staticBodies"];
const MAX_SIDE = 4096;

/** Throws on the first thing that a level cannot have. */
export function readLevel(level: NavigationLevel): Level {
  checkObject(NAME, level, MEMBERS);
  const { map, staticBodies = false } = level, tiles = level.tiles && readTiles(level.tiles);
  if (map && (typeof map.outlines !== "function" || Reflect.get(map, "numbers") === "fixed")) {
    throw new TypeError(
      `${NAME}.map is what a map's module exports, in plain metres. Import that.`,
    );
  }
  const clumps = tiles?.clumps ?? [];
  const tiled = (kind: string): Region[] =>
    clumps.filter((clump) => clump.kind === kind).flatMap(({ regions }) => regions);
  const areas = checkList(`${NAME}.areas`, level.areas ?? []).map((area, i) => {
    const name = `${NAME}.areas[${i}]`;
    checkObject(name, area, ["figures", "cost"]);
    const cost = checkNumber(`${name}.cost`, area.cost, MIN_COST, MAX_COST);
    return { regions: regionsOf(`${name}.figures`, area.figures), cost };
  });
  return {
    bounds: readBounds(level.bounds ?? map?.bounds ?? tiles?.bounds),
    walls: [
      ...regionsOf(`${NAME}.map`, map?.outlines()),
      ...regionsOf(`${NAME}.walls`, level.walls),
      ...tiled("wall"),
    ],
    pits: [...regionsOf(`${NAME}.pits`, level.pits), ...tiled("pit")],
    bushes: [...regionsOf(`${NAME}.bushes`, level.bushes), ...tiled("bush")],
    areas: [
      ...clumps.flatMap(({ kind, regions }) =>
        typeof kind === "number" ? { regions, cost: kind } : []
      ),
      ...areas,
    ],
    staticBodies,
  };
}

/** A level with a wall for each shape of a static body that is solid now. */
export function withStaticBodies(level: Level, physics: Physics): Level {
  const { bodies, shapes } = physics, walls = [...level.walls];
  for (const id of shapes) {
    const { body, points, radius, sensor } = shapes.describe(id);
    if (sensor || bodies.type(body) !== "static") continue;
    if (!shapes.isEnabled(id) || !bodies.isEnabled(body)) continue;
    const figure = { points: points.map((point) => bodies.worldPoint(body, point)), radius };
    walls.push(regionOf("A static body", figure, new Scale(physics.numbers).unit));
  }
  return { ...level, walls };
}

function readBounds(given: Rectangle | undefined): Bounds {
  if (!given) {
    throw new TypeError(`${NAME} needs a map, tiles, or bounds: { x, y, width, height }.`);
  }
  checkNumber(`${NAME}.bounds.width`, given.width, 0.01, MAX_SIDE);
  checkNumber(`${NAME}.bounds.height`, given.height, 0.01, MAX_SIDE);
  return boundsOf(regionOf(`${NAME}.bounds`, given).rings[0]);
}
