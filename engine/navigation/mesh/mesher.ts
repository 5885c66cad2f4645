import { cover, type Region } from "../level/figures.ts";
import type { Level } from "../level/level.ts";
import { type Bounds, boundsOf } from "../level/polygon.ts";
import { Squares } from "../level/squares.ts";
import { Recent } from "../recent.ts";
import { Chunk } from "./chunk.ts";
import { Mesh } from "./mesh.ts";
import type { Patch } from "./trapezoids.ts";

/** An agent may be this many metres nearer to a wall than its radius, so it fits a gap of its width. */
const SKIN = 1 / 512;
/** Metres a side, at least. A larger level has larger chunks, and so no more than 64 a side. */
const CHUNK_SIZE = 16, MAX_CHUNKS = 64;
const KEPT_CHUNKS = 2048;

/** Makes the meshes of one level, for agents of one radius. */
export class Mesher {
  /** The mesh with no obstacles. */
  readonly bare: Mesh;
  readonly #margin: number;
  readonly #squares: Squares;
  /** For each chunk, what the level has there. */
  readonly #patches: readonly (readonly Patch[])[];
  readonly #bareChunks: readonly Chunk[];
  readonly #chunks = new Recent<Chunk>(KEPT_CHUNKS);

  constructor({ bounds, walls, pits, areas }: Level, radius: number) {
    this.#margin = Math.max(radius - SKIN, SKIN);
    this.#squares = chunksOf(bounds);
    this.#patches = this.#spread([
      ...areas.flatMap(({ regions, cost }) => patchesOf(regions, 0, cost)),
      ...patchesOf([...walls, ...pits], this.#margin, Infinity),
    ]);
    this.#bareChunks = this.#patches.map((_, i) => this.#cut(i, []));
    this.bare = new Mesh(this.#squares, this.#bareChunks);
  }

  /** Only chunks that have not lately had the same obstacles are cut anew. */
  meshWith(obstacles: readonly Region[]): Mesh {
    if (obstacles.length === 0) return this.bare;
    const chunks = this.#spread(patchesOf(obstacles, this.#margin, Infinity)).map((added, i) => {
      if (added.length === 0) return this.#bareChunks[i];
      const key = `${i} ${added.map(({ rings }) => rings).join(" ")}`;
      return this.#chunks.get(key, () => this.#cut(i, added));
    });
    return new Mesh(this.#squares, chunks);
  }

  /** For each chunk, the patches that may reach into it. */
  #spread(patches: readonly Patch[]): Patch[][] {
    const spread: Patch[][] = Array.from({ length: this.#squares.count }, () => []);
    for (const { rings, cost } of patches) {
      const last = new Map<number, (typeof rings)[number][]>();
      for (const ring of rings) {
        this.#squares.visit(boundsOf(ring), 0, (square) => {
          if (!last.has(square)) {
            spread[square].push({ rings: last.set(square, []).get(square)!, cost });
          }
          last.get(square)!.push(ring);
        });
      }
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
    return new Chunk(box, [...this.#patches[square], ...added]);
  }
}

/** The squares by which a level is cut up. */
export function chunksOf(bounds: Bounds): Squares {
  const side = Math.max(bounds.maxX - bounds.minX, bounds.maxY - bounds.minY);
  let size = CHUNK_SIZE;
  while (side > size * MAX_CHUNKS) size *= 2;
  return new Squares(bounds, size);
}

function patchesOf(regions: readonly Region[], margin: number, cost: number): Patch[] {
  return regions.flatMap((region) => cover(region, margin)).map((rings) => ({ rings, cost }));
}
