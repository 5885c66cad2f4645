import type { ArtLayer } from "./art.ts";
import type { Box, Brush, Stroke } from "./brush.ts";
import { createCanvas } from "./images.ts";

/** The side of a chunk's canvas, which takes 256 kB. */
export const CHUNK_PIXELS = 256;
/** Below this zoom tiles are too small for their animation to be worth painting. */
const MIN_ANIMATED_ZOOM = 0.25;
const WHOLE: Box = { left: 0, top: 0, right: CHUNK_PIXELS, bottom: CHUNK_PIXELS };

/** Which square of a map a chunk is, and how it is painted. */
export interface Place {
  readonly column: number;
  readonly row: number;
  /** The canvas's pixels for each of the map's. */
  readonly zoom: number;
  readonly smooth: boolean;
}

/** One square of some layers, painted once. After that only its animated tiles are. */
export class Chunk {
  readonly #brush: Brush;
  readonly #layers: readonly ArtLayer[];
  readonly #place: Place;
  #context: CanvasRenderingContext2D | undefined;
  /** The parts of the canvas that are right only between the two times. */
  #changing: readonly Box[] = [WHOLE];
  #fromMs = 0;
  #untilMs = 0;

  constructor(brush: Brush, layers: readonly ArtLayer[], place: Place) {
    this.#brush = brush;
    this.#layers = layers;
    this.#place = place;
  }

  /** `undefined` if there is nothing in it. */
  canvasAt(nowMs: number): HTMLCanvasElement | undefined {
    if (this.#changing.length > 0 && (nowMs < this.#fromMs || nowMs >= this.#untilMs)) {
      const strokes = this.#changing.map((part) => this.#paint(part, nowMs));
      this.#fromMs = nowMs;
      this.#untilMs = strokes.reduce((least, { untilMs }) => Math.min(least, untilMs), Infinity);
      if (this.#changing[0] === WHOLE) {
        if (!strokes[0].isUsed) this.discard();
        this.#changing = worthPaintingAlone(strokes[0].animated);
      }
    }
    return this.#context?.canvas;
  }

  /** Gives up its canvas. It is painted anew if it is asked for again. */
  discard(): void {
    // Safari counts a canvas against its limit until it is collected.
    if (this.#context) this.#context.canvas.width = 0;
    this.#context = undefined;
    this.#changing = [WHOLE];
    this.#untilMs = this.#fromMs;
  }

  #paint(part: Box, nowMs: number): Stroke {
    const { column, row, zoom, smooth } = this.#place;
    const context = this.#context ??= createCanvas(CHUNK_PIXELS, CHUNK_PIXELS);
    const x = Math.floor(part.left), width = Math.ceil(part.right) - x;
    const y = Math.floor(part.top), height = Math.ceil(part.bottom) - y;
    const corner = { left: column * CHUNK_PIXELS / zoom, top: row * CHUNK_PIXELS / zoom };
    const left = corner.left + x / zoom, top = corner.top + y / zoom;
    const stroke: Stroke = {
      ...{ context, corner, zoom, isUsed: false, untilMs: Infinity, animated: [] },
      box: { left, top, right: left + width / zoom, bottom: top + height / zoom },
      nowMs: zoom < MIN_ANIMATED_ZOOM ? undefined : nowMs,
    };
    context.save();
    context.beginPath();
    context.rect(x, y, width, height);
    context.clip();
    context.clearRect(x, y, width, height);
    context.imageSmoothingEnabled = smooth || zoom < 1;
    for (const layer of this.#layers) this.#brush.paint(stroke, layer);
    context.restore();
    return stroke;
  }
}

/** Parts that cover much of a chunk, as a sea's do, are painted faster all at once. */
function worthPaintingAlone(parts: readonly Box[]): readonly Box[] {
  const area = parts.reduce((sum, it) => sum + (it.right - it.left) * (it.bottom - it.top), 0);
  return area < CHUNK_PIXELS * CHUNK_PIXELS / 4 ? parts : [WHOLE];
}
