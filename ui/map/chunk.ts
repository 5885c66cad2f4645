import type { ArtLayer } from "./art.ts";
import type { Box, Brush, Stroke } from "./brush.ts";
import { createCanvas } from "./images.ts";

/** The side of a chunk's canvas, which takes 256 kB. */
export const CHUNK_PIXELS = 256;
/** Below this zoom tiles are too small for their animation to be worth painting. */
const MIN_ANIMATED_ZOOM = 0.25;

/** Which square of a map a chunk is, and how it is painted. */
export interface Place {
  readonly column: number;
  readonly row: number;
  /** The canvas's pixels for each of the map's. */
  readonly zoom: number;
  readonly smooth: boolean;
}

/** Some rows of a chunk's pixels, with few enough tiles to be painted in one go. */
export interface Band {
  readonly box: Box;
  /** Whether it shows nothing. */
  isBlank: boolean;
  /** The parts of it that are right only between the two times. */
  changing: readonly Box[];
  fromMs: number;
  untilMs: number;
}

/** One square of some layers, painted once. After that only its animated tiles are. */
export class Chunk {
  readonly #brush: Brush;
  readonly #layers: readonly ArtLayer[];
  readonly #place: Place;
  #bands: readonly Band[] = [];
  #context: CanvasRenderingContext2D | undefined;

  constructor(brush: Brush, layers: readonly ArtLayer[], place: Place) {
    this.#brush = brush;
    this.#layers = layers;
    this.#place = place;
    this.outdate();
  }

  /** `undefined` if there is nothing in it. */
  get canvas(): HTMLCanvasElement | undefined {
    return this.#context?.canvas;
  }

  /** Makes all of it due. Until it is painted again, it shows what it did. */
  outdate(): void {
    const { zoom } = this.#place;
    const height = Math.ceil(this.#brush.bandHeight(CHUNK_PIXELS / zoom) * zoom);
    this.#bands = Array.from({ length: Math.ceil(CHUNK_PIXELS / height) }, (_, i) => {
      const top = i * height, bottom = Math.min(top + height, CHUNK_PIXELS);
      const box = { left: 0, top, right: CHUNK_PIXELS, bottom };
      return { box, isBlank: false, changing: [box], fromMs: -Infinity, untilMs: -Infinity };
    });
  }

  /** Shows, until it is painted, what another chunk has of the same place at its own zoom. */
  borrow(other: Chunk): void {
    if (!other.canvas) return;
    const ours = this.#place, theirs = other.#place, ratio = ours.zoom / theirs.zoom;
    const x = (theirs.column * ratio - ours.column) * CHUNK_PIXELS, side = ratio * CHUNK_PIXELS;
    const y = (theirs.row * ratio - ours.row) * CHUNK_PIXELS;
    this.#context ??= createCanvas(CHUNK_PIXELS, CHUNK_PIXELS);
    this.#context.drawImage(other.canvas, x, y, side, side);
  }

  /** The bands that do not show what they should at this time. */
  dueAt(nowMs: number): Band[] {
    return this.#bands.filter(({ changing, fromMs, untilMs }) =>
      changing.length > 0 && (nowMs < fromMs || nowMs >= untilMs)
    );
  }

  /** Brings one of its bands up to date, and returns how many tiles that took. */
  paint(band: Band, nowMs: number): number {
    const strokes = band.changing.map((part) => this.#paint(part, nowMs));
    band.fromMs = nowMs;
    band.untilMs = strokes.reduce((least, { untilMs }) => Math.min(least, untilMs), Infinity);
    if (band.changing[0] === band.box) {
      band.isBlank = strokes[0].count === 0;
      band.changing = worthPaintingAlone(strokes[0].animated, band.box);
    }
    if (this.#bands.every(({ isBlank }) => isBlank)) this.discard();
    return strokes.reduce((sum, { count }) => sum + count, 0);
  }

  /** Gives up its canvas. */
  discard(): void {
    // Safari counts a canvas against its limit until it is collected.
    if (this.#context) this.#context.canvas.width = 0;
    this.#context = undefined;
  }

  #paint(part: Box, nowMs: number): Stroke {
    const { column, row, zoom, smooth } = this.#place;
    const context = this.#context ??= createCanvas(CHUNK_PIXELS, CHUNK_PIXELS);
    const x = Math.floor(part.left), width = Math.ceil(part.right) - x;
    const y = Math.floor(part.top), height = Math.ceil(part.bottom) - y;
    const corner = { left: column * CHUNK_PIXELS / zoom, top: row * CHUNK_PIXELS / zoom };
    const left = corner.left + x / zoom, top = corner.top + y / zoom;
    const stroke: Stroke = {
      ...{ context, corner, zoom, count: 0, untilMs: Infinity, animated: [] },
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

/** Parts that cover much of a band, as a sea's do, are painted faster all at once. */
function worthPaintingAlone(parts: readonly Box[], whole: Box): readonly Box[] {
  const areaOf = ({ left, top, right, bottom }: Box) => (right - left) * (bottom - top);
  return parts.reduce((sum, it) => sum + areaOf(it), 0) < areaOf(whole) / 4 ? parts : [whole];
}
