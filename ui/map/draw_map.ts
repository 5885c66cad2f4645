import { checkMembers, suggest } from "../../engine/members.ts";
import type { ArtLayer, MapArt } from "./art.ts";
import { Brush } from "./brush.ts";
import { type Chunk, CHUNK_PIXELS } from "./chunk.ts";
import { Chunks } from "./chunks.ts";
import { Images } from "./images.ts";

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
 * with y upward, and which is not turned. The first call fetches the images, and a large
 * view fills in over several calls. Returns whether the picture is complete.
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
): boolean {
  checkMembers(options, OPTIONS, true);
  if (!painters.has(art)) {
    if (!art?.map) throw new TypeError('drawMap takes the "art" that a map\'s module exports.');
    painters.set(art, new Painter(art));
  }
  return painters.get(art)!.draw(stage.context, options);
}

/** Paints layers that move together into square chunks, so that a frame copies a few canvases. */
class Painter {
  readonly #art: MapArt;
  readonly #images: Images;
  readonly #chunks: Chunks;

  constructor(art: MapArt) {
    this.#art = art;
    this.#images = new Images(art.images, () => this.#chunks.outdate());
    this.#chunks = new Chunks(new Brush(art, this.#images));
  }

  draw(context: CanvasRenderingContext2D, options: DrawMapOptions): boolean {
    const { layers, smooth = false, nowMs = performance.now() } = options;
    const { map, cell, background, parallaxOrigin } = this.#art, { width, height } = context.canvas;
    const { a, d, e, f } = context.getTransform(), metres = map.tileWidth / cell[0];
    // The screen's pixels for one of the map's, and where the map's upper left corner is.
    const scale = a * metres, left = e, top = f + d * metres * map.rows * cell[1];
    const sheets = this.#sheetsOf(layers);
    if (!(scale > 0)) return true;
    // No finer than the images, and in steps, so that a camera that zooms seldom paints anew.
    const zoom = Math.min(1, 2 ** Math.ceil(Math.log2(scale) - 0.25));
    const side = CHUNK_PIXELS / zoom * scale;

    const shown: { chunk: Chunk; box: readonly [number, number, number, number] }[] = [];
    for (const sheet of sheets) {
      const [slowX, slowY] = sheet[0].parallax;
      const x = left + (1 - slowX) * (width / 2 - left - parallaxOrigin[0] * scale);
      const y = top + (1 - slowY) * (height / 2 - top - parallaxOrigin[1] * scale);
      for (let row = Math.floor(-y / side); y + row * side < height; row++) {
        for (let column = Math.floor(-x / side); x + column * side < width; column++) {
          // Neighbours share a whole pixel as their border, or a seam would show.
          const x0 = Math.round(x + column * side), x1 = Math.round(x + (column + 1) * side);
          const y0 = Math.round(y + row * side), y1 = Math.round(y + (row + 1) * side);
          const chunk = this.#chunks.show(sheet, { column, row, zoom, smooth });
          shown.push({ chunk, box: [x0, y0, x1 - x0, y1 - y0] });
        }
      }
    }
    const isWhole = this.#chunks.paint(nowMs);

    context.save();
    context.resetTransform();
    context.imageSmoothingEnabled = smooth || scale < 1;
    if (background && !layers) {
      context.fillStyle = background;
      context.fillRect(left, top, map.columns * cell[0] * scale, map.rows * cell[1] * scale);
    }
    for (const { chunk: { canvas }, box } of shown) if (canvas) context.drawImage(canvas, ...box);
    context.restore();
    return isWhole && this.#images.haveSettled;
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
}
