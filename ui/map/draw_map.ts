import { checkMembers, suggest } from "../../engine/members.ts";
import type { ArtLayer, MapArt } from "./art.ts";
import { Brush, type Stroke } from "./brush.ts";
import { createCanvas, Images } from "./images.ts";

/** The side of a chunk's canvas, which takes 256 kB. */
const CHUNK_PIXELS = 256;
/** Chunks are dropped, the longest unseen first, while there are more than this… */
const KEPT_CHUNKS = 128;
/** …and they have been out of sight for so many calls. A frame makes one for each set of layers. */
const UNSEEN_CALLS = 16;
/** Below this zoom a chunk has too many tiles to paint again for each frame of an animation. */
const MIN_ANIMATED_ZOOM = 0.25;

const OPTIONS = { of: "the options of drawMap", names: ["layers", "smooth", "nowMs"] };

/** What {@linkcode drawMap} takes. */
export interface DrawMapOptions {
  /** The names of the layers and groups to draw. By default all, over the map's background. */
  readonly layers?: readonly string[];
  /** Whether images are blurred where they are enlarged. By default they keep sharp pixels. */
  readonly smooth?: boolean;
  /** The time for animated tiles: `performance.now()` by default. */
  readonly nowMs?: number;
}

const painters = new WeakMap<MapArt, Painter>();

/**
 * Draws the part of a map that is in view, on a `Stage` or on any context whose units are metres
 * with y upward, and which is not turned. The first call fetches the images.
 *
 * ```ts
 * import { drawMap, type MapArt, type Scene } from "@tickwire/tickwire/browser";
 *
 * // With `import { art } from "./level.map.ts"`:
 * function draw({ stage }: Scene, art: MapArt): void {
 *   drawMap(stage, art, { layers: ["ground"] });
 *   stage.circle({ x: 4, y: 4 }, 0.5, "gold");
 *   drawMap(stage, art, { layers: ["treetops"] });
 * }
 * ```
 */
export function drawMap(
  stage: { readonly context: CanvasRenderingContext2D },
  art: MapArt,
  options: DrawMapOptions = {},
): void {
  checkMembers(options, OPTIONS, true);
  if (!painters.has(art)) {
    if (!art?.map) throw new TypeError('drawMap takes the "art" that a map\'s module exports.');
    painters.set(art, new Painter(art));
  }
  painters.get(art)!.draw(stage.context, options);
}

interface Chunk {
  /** None while there is nothing in it. */
  context?: CanvasRenderingContext2D;
  /** The times for which it is right. */
  fromMs: number;
  untilMs: number;
  seenAt: number;
}

/** Paints layers that move together into square chunks, so that a frame copies a few canvases. */
class Painter {
  readonly #art: MapArt;
  readonly #brush: Brush;
  /** From the longest unseen. */
  readonly #chunks = new Map<string, Chunk>();
  /** A canvas that no chunk has. */
  #spare: CanvasRenderingContext2D | undefined;
  #calls = 0;

  constructor(art: MapArt) {
    this.#art = art;
    const outdate = () => this.#chunks.forEach((chunk) => chunk.untilMs = -Infinity);
    this.#brush = new Brush(art, new Images(art.images, outdate));
  }

  draw(context: CanvasRenderingContext2D, options: DrawMapOptions): void {
    const { layers, smooth = false, nowMs = performance.now() } = options;
    const { map, cell, background, parallaxOrigin } = this.#art, { width, height } = context.canvas;
    const { a, d, e, f } = context.getTransform(), metres = map.tileWidth / cell[0];
    // The screen's pixels for one of the map's, and where the map's upper left corner is.
    const scale = a * metres, left = e, top = f + d * metres * map.rows * cell[1];
    const sheets = this.#sheetsOf(layers);
    if (!(scale > 0)) return;
    // No finer than the images, and in steps, so that a camera that zooms seldom paints anew.
    const zoom = Math.min(1, 2 ** Math.ceil(Math.log2(scale) - 0.25));
    const side = CHUNK_PIXELS / zoom * scale;
    this.#calls++;

    context.save();
    context.resetTransform();
    context.imageSmoothingEnabled = smooth || scale < 1;
    if (background && !layers) {
      context.fillStyle = background;
      context.fillRect(left, top, map.columns * cell[0] * scale, map.rows * cell[1] * scale);
    }
    for (const sheet of sheets) {
      const [slowX, slowY] = sheet[0].parallax, name = sheet.map(({ layer }) => layer).join();
      const x = left + (1 - slowX) * (width / 2 - left - parallaxOrigin[0] * scale);
      const y = top + (1 - slowY) * (height / 2 - top - parallaxOrigin[1] * scale);
      for (let row = Math.floor(-y / side); y + row * side < height; row++) {
        for (let column = Math.floor(-x / side); x + column * side < width; column++) {
          const chunk = this.#chunk(`${name} ${zoom} ${smooth} ${column} ${row}`);
          if (nowMs < chunk.fromMs || nowMs >= chunk.untilMs) {
            this.#paint(chunk, sheet, { column, row, zoom, smooth, nowMs });
          }
          if (!chunk.context) continue;
          // Neighbours share a whole pixel as their border, or a seam would show.
          const x0 = Math.round(x + column * side), x1 = Math.round(x + (column + 1) * side);
          const y0 = Math.round(y + row * side), y1 = Math.round(y + (row + 1) * side);
          context.drawImage(chunk.context.canvas, x0, y0, x1 - x0, y1 - y0);
        }
      }
    }
    context.restore();
    this.#forget();
  }

  /** The layers to draw, in runs that have one parallax. */
  #sheetsOf(names: readonly string[] | undefined): ArtLayer[][] {
    const known = this.#art.map.layers.map(({ name, groups }) => [...groups, name]);
    const unknown = names?.find((name) => !known.some((ours) => ours.includes(name)));
    if (unknown !== undefined) {
      const hint = suggest(unknown, [...new Set(known.flat())]);
      throw new RangeError(`The map has no layer ${JSON.stringify(unknown)}. ${hint}`);
    }
    const sheets: ArtLayer[][] = [];
    for (const layer of this.#art.layers) {
      if (names && !known[layer.layer].some((name) => names.includes(name))) continue;
      if (`${sheets.at(-1)?.[0].parallax}` === `${layer.parallax}`) sheets.at(-1)!.push(layer);
      else sheets.push([layer]);
    }
    return sheets;
  }

  #chunk(key: string): Chunk {
    const chunk = this.#chunks.get(key) ?? { fromMs: 0, untilMs: -Infinity, seenAt: 0 };
    this.#chunks.delete(key);
    this.#chunks.set(key, chunk);
    chunk.seenAt = this.#calls;
    return chunk;
  }

  #paint(
    chunk: Chunk,
    sheet: readonly ArtLayer[],
    how: { column: number; row: number; zoom: number; smooth: boolean; nowMs: number },
  ): void {
    const { column, row, zoom, smooth, nowMs } = how, side = CHUNK_PIXELS / zoom;
    const context = chunk.context ?? this.#spare ?? createCanvas(CHUNK_PIXELS, CHUNK_PIXELS);
    if (context === this.#spare) this.#spare = undefined;
    context.resetTransform();
    context.clearRect(0, 0, CHUNK_PIXELS, CHUNK_PIXELS);
    context.imageSmoothingEnabled = smooth || zoom < 1;
    const left = column * side, top = row * side;
    const stroke: Stroke = {
      ...{ context, zoom, isUsed: false, untilMs: Infinity },
      box: { left, top, right: left + side, bottom: top + side },
      nowMs: zoom < MIN_ANIMATED_ZOOM ? undefined : nowMs,
    };
    for (const layer of sheet) this.#brush.paint(stroke, layer);
    chunk.untilMs = stroke.untilMs;
    chunk.fromMs = stroke.untilMs === Infinity ? -Infinity : nowMs;
    if (stroke.isUsed) chunk.context = context;
    else this.#spare = context;
  }

  #forget(): void {
    for (const [key, { context, seenAt }] of this.#chunks) {
      if (this.#chunks.size <= KEPT_CHUNKS || this.#calls - seenAt < UNSEEN_CALLS) return;
      this.#chunks.delete(key);
      // Safari counts a canvas against its limit until it is collected.
      if (context) context.canvas.width = 0;
    }
  }
}
