import { fixed, Random, type ShapeDefinition, type Vector, vector } from "../../mod.ts";

/** The maze is this many tiles of 1 m along each side, from the origin upward and rightward. */
export const MAZE_SIZE = 15;
/** The share of a perfect maze's walls that is knocked out, for loops and open ground. */
const OPENED_PERCENT = 45;
const STEPS = [[1, 0], [0, 1], [-1, 0], [0, -1]] as const;

/** A solid rectangle, in whole metres from its lower left corner. */
export interface Wall {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** A match's level. Every open tile can be reached from every other. */
export interface Maze {
  /** Whether each tile is a wall, at `y * MAZE_SIZE + x`. */
  readonly solid: readonly boolean[];
  /** The same tiles as rectangles, and four more that lie round the maze. */
  readonly walls: readonly Wall[];
  /** Centres of open tiles, where tanks start. */
  readonly spawns: readonly Readonly<Vector>[];
}

/** The maze of a seed: rooms on the even tiles, with a door or a wall between each two. */
export function buildMaze(seed: number): Maze {
  const random = new Random(seed);
  const solid = new Array<boolean>(MAZE_SIZE * MAZE_SIZE).fill(true);
  carve(solid, random, 0, 0);
  const spawns: Vector[] = [];
  forEachTile((x, y) => {
    if (x % 2 === 0 && y % 2 === 0) spawns.push(vector(x + 0.5, y + 0.5));
    if ((x + y) % 2 === 1 && random.int(1, 100) <= OPENED_PERCENT) solid[y * MAZE_SIZE + x] = false;
  });
  forEachTile((x, y) => {
    const alone = STEPS.every(([dx, dy]) => !isSolid(solid, x + dx, y + dy));
    if (alone && random.int(0, 1) === 0) solid[y * MAZE_SIZE + x] = false;
  });
  return { solid, walls: outline(solid), spawns };
}

/** A wall as the physics takes it. */
export function wallShape({ x, y, width, height }: Wall): ShapeDefinition {
  const center = vector(x + width / 2, y + height / 2);
  return { type: "box", center, width: fixed(width), height: fixed(height) };
}

function carve(solid: boolean[], random: Random, x: number, y: number): void {
  solid[y * MAZE_SIZE + x] = false;
  for (;;) {
    const ways = STEPS.filter(([dx, dy]) => isSolid(solid, x + 2 * dx, y + 2 * dy));
    if (ways.length === 0) return;
    const [dx, dy] = ways[random.int(0, ways.length - 1)];
    solid[(y + dy) * MAZE_SIZE + x + dx] = false;
    carve(solid, random, x + 2 * dx, y + 2 * dy);
  }
}

/** Every run is as long as it can be and runs overlap, so that no face has a seam to snag on. */
function outline(solid: readonly boolean[]): Wall[] {
  const walls: Wall[] = [
    { x: -1, y: -1, width: MAZE_SIZE + 2, height: 1 },
    { x: -1, y: MAZE_SIZE, width: MAZE_SIZE + 2, height: 1 },
    { x: -1, y: 0, width: 1, height: MAZE_SIZE },
    { x: MAZE_SIZE, y: 0, width: 1, height: MAZE_SIZE },
  ];
  forEachTile((x, y) => {
    let width = 0, height = 0;
    while (isSolid(solid, x + width, y)) width++;
    while (isSolid(solid, x, y + height)) height++;
    const first = !isSolid(solid, x - 1, y), lowest = !isSolid(solid, x, y - 1);
    const alone = first && lowest && width === 1 && height === 1;
    if (first && width > 1 || alone) walls.push({ x, y, width, height: 1 });
    if (lowest && height > 1) walls.push({ x, y, width: 1, height });
  });
  return walls;
}

function isSolid(solid: readonly boolean[], x: number, y: number): boolean {
  return x >= 0 && x < MAZE_SIZE && y >= 0 && y < MAZE_SIZE && solid[y * MAZE_SIZE + x];
}

function forEachTile(visit: (x: number, y: number) => void): void {
  for (let y = 0; y < MAZE_SIZE; y++) for (let x = 0; x < MAZE_SIZE; x++) visit(x, y);
}
