import { Recent } from "../../recent.ts";
import type { Blocker } from "../blocker.ts";
import { cover, type Region } from "../level/figures.ts";
import type { Level } from "../level/level.ts";
import { type Bounds, boundsOf, type Polygon } from "../level/polygon.ts";
import { Squares } from "../level/squares.ts";
import { Chunk } from "./chunk.ts";
import { openGaps } from "./gaps.ts";
import { Mesh } from "./mesh.ts";
import type { Patch } from "./trapezoids.ts";

/** An agent may be this many metres nearer to a wall than its radius, so it fits a gap of its width. */
const SKIN = 1 / 512;
/** Metres a side, at least. A larger level has larger chunks, and so no more than 64 a side. */
const CHUNK_SIZE = 16, MAX_CHUNKS = 64;
const KEPT_CHUNKS = 2048;

/** For some chunks, the patches that may reach into each. */
type Spread = Map<number, Patch[]>;

/** Makes the meshes of one level, for agents of one radius. */
export class Mesher {
  /** The mesh with no obstacles. */
  readonly bare: Mesh;
  readonly #margin: number;
  readonly #squares: Squares;
  readonly #patches: Spread;
  readonly #bareChunks: readonly Chunk[];
  readonly #obstacles = new WeakMap<Blocker, Spread>();
  readonly #chunks = new Recent<Chunk>(KEPT_CHUNKS);

  constructor({ bounds, walls, pits, areas }: Level, radius: number) {
    this.#margin = Math.max(radius - SKIN, SKIN);
    this.#squares = chunksOf(bounds);
    this.#patches = this.#spread([
      ...areas.flatMap(({ regions, cost }) => patchesOf(regions, 0, cost)),
      ...patchesOf([...walls, ...pits], this.#margin, Infinity),
    ]);
    this.#bareChunks = Array.from({ length: this.#squares.count }, (_, i) => this.#cut(i, []));
    this.bare = new Mesh(this.#squares, this.#bareChunks);
  }

  /** Only chunks that have not lately had the same obstacles are cut anew. */
  meshWith(obstacles: readonly Blocker[]): Mesh {
    if (obstacles.length === 0) return this.bare;
    const bySquare = new Map<number, Blocker[]>();
    for (const obstacle of obstacles) {
      for (const square of this.#spreadOf(obstacle).keys()) append(bySquare, square, obstacle);
    }
    const chunks = [...this.#bareChunks];
    for (const [square, near] of bySquare) {
      const cut = (): Chunk =>
        this.#cut(square, near.flatMap((it) => this.#spreadOf(it).get(square)!));
      chunks[square] = this.#chunks.use(`${square} ${near.map(({ serial }) => serial)}`, cut);
    }
    return new Mesh(this.#squares, chunks);
  }

  #spreadOf(obstacle: Blocker): Spread {
    let spread = this.#obstacles.get(obstacle);
    if (!spread) {
      spread = this.#spread(patchesOf([obstacle], this.#margin, Infinity));
      this.#obstacles.set(obstacle, spread);
    }
    return spread;
  }

  /** A chunk is given only the rings of a patch that come near it. */
  #spread(patches: readonly Patch[]): Spread {
    const spread: Spread = new Map();
    for (const patch of patches) {
      const near = new Map<number, Polygon[]>();
      for (const ring of patch.rings) {
        this.#squares.visit(boundsOf(ring), 0, (square) => append(near, square, ring));
      }
      for (const [square, rings] of near) append(spread, square, { ...patch, rings });
    }
    return spread;
  }

  #cut(square: number, added: readonly Patch[]): Chunk {
    const own = this.#squares.boundsOf(square), all = this.#squares.bounds, margin = this.#margin;
    const box = {
      minX: Math.max(own.minX, all.minX + margin),
      minY: Math.max(own.minY, all.minY + margin),
      maxX: Math.min(own.maxX, all.maxX - margin),
      maxY: Math.min(own.maxY, all.maxY - margin),
    };
    return new Chunk(box, openGaps([...this.#patches.get(square) ?? [], ...added]));
  }
}

/** The squares by which a level is cut up. */
export function chunksOf(bounds: Bounds): Squares {
  const side = Math.max(bounds.maxX - bounds.minX, bounds.maxY - bounds.minY);
  let size = CHUNK_SIZE;
  while (side > size * MAX_CHUNKS) size *= 2;
  return new Squares(bounds, size);
}

function append<T>(lists: Map<number, T[]>, key: number, item: T): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

function patchesOf(regions: readonly Region[], margin: number, cost: number): Patch[] {
  return regions.flatMap((region) => cover(region, margin)).map((piece) => ({ ...piece, cost }));
}
