import type { ArtLayer, ArtText, ArtTile, Frame, MapArt, Matrix } from "./art.ts";
import type { Images } from "./images.ts";

/** About how many cells of a layer are painted in one go. */
const BAND_CELLS = 1024;
/** By whether an image is repeated along x, and along y. */
const REPEATS = [["no-repeat", "repeat-y"], ["repeat-x", "repeat"]];

/** A rectangle of a map, in its pixels. */
export interface Box {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

/** One painting of the part of a map that is in `box`. */
export interface Stroke {
  readonly context: CanvasRenderingContext2D;
  readonly box: Box;
  /** The place in the map of the canvas's upper left corner. */
  readonly corner: Pick<Box, "left" | "top">;
  /** The canvas's pixels for each of the map's. */
  readonly zoom: number;
  /** `undefined` holds each animation at its first frame. */
  readonly nowMs: number | undefined;
  /** Set by the brush: how many things it has drawn, and when they will next look different. */
  count: number;
  untilMs: number;
  /** The brush adds the place of each animated tile, in the canvas's pixels. */
  readonly animated: Box[];
}

/** Paints a map's layers, tile by tile. */
export class Brush {
  readonly #art: MapArt;
  readonly #images: Images;
  /** How far each tile reaches from the corner of its cell, and how far any does. */
  readonly #reaches: readonly Box[];
  readonly #reach: Box;

  constructor(art: MapArt, images: Images) {
    this.#art = art;
    this.#images = images;
    this.#reaches = art.tiles.map(({ matrix }) => boxOf(matrix, 1, 1));
    this.#reach = this.#reaches.reduce((a, b) => ({
      left: Math.min(a.left, b.left),
      top: Math.min(a.top, b.top),
      right: Math.max(a.right, b.right),
      bottom: Math.max(a.bottom, b.bottom),
    }), { left: 0, top: 0, right: 0, bottom: 0 });
  }

  /** The height of a strip of this width that can be painted in one go, in the map's pixels. */
  bandHeight(width: number): number {
    const { map: { columns }, cell } = this.#art;
    return Math.ceil(BAND_CELLS / Math.min(columns, width / cell[0])) * cell[1];
  }

  paint(stroke: Stroke, layer: ArtLayer): void {
    const { cells } = this.#art.map.layers[layer.layer], { context, box } = stroke;
    context.globalAlpha = layer.opacity;
    if (cells) this.#paintCells(stroke, layer, cells);
    if (layer.image !== undefined) this.#paintImage(stroke, layer, layer.image);
    for (const { matrix, tile, text, opacity = 1 } of layer.sprites ?? []) {
      if (!meets(box, boxOf(matrix, text?.width ?? 1, text?.height ?? 1))) continue;
      context.globalAlpha = layer.opacity * opacity;
      place(stroke, matrix, 0, 0);
      if (text) write(context, text);
      else this.#paintTile(stroke, layer, this.#art.tiles[tile!]);
    }
  }

  #paintCells(stroke: Stroke, layer: ArtLayer, cells: ArrayLike<number>): void {
    const { map: { columns, rows }, cell: [width, height], order, tiles } = this.#art;
    const { box } = stroke, reach = this.#reach, [x, y] = layer.offset;
    const across = span(box.left - x - reach.right, box.right - x - reach.left, width, columns);
    const down = span(box.top - y - reach.bottom, box.bottom - y - reach.top, height, rows);
    if (order.startsWith("left")) across.reverse();
    if (order.endsWith("up")) down.reverse();
    for (const row of down) {
      for (const column of across) {
        const cell = cells[(rows - 1 - row) * columns + column];
        const left = x + column * width, top = y + row * height;
        if (cell === 0 || !meets(box, this.#reaches[cell - 1], left, top)) continue;
        place(stroke, tiles[cell - 1].matrix, left, top);
        this.#paintTile(stroke, layer, tiles[cell - 1]);
      }
    }
  }

  #paintTile(stroke: Stroke, { tint }: ArtLayer, { frames }: ArtTile): void {
    if (frames.length === 0) return;
    const { image: index, part } = frameOf(stroke, frames), image = this.#images.get(index, tint);
    if (image) stroke.context.drawImage(image, ...part, 0, 0, 1, 1);
  }

  #paintImage(stroke: Stroke, { offset, repeat, tint }: ArtLayer, index: number): void {
    const image = this.#images.get(index, tint), { context, box, corner, zoom } = stroke;
    if (!image) return;
    const [x, y] = offset, { width, height } = image, [alongX, alongY] = repeat ?? [false, false];
    const left = alongX ? box.left : x, right = alongX ? box.right : x + width;
    const top = alongY ? box.top : y, bottom = alongY ? box.bottom : y + height;
    if (!meets(box, { left, top, right, bottom })) return;
    // A pattern, since a gradient may be one pixel wide. It starts on a whole pixel, to stay sharp.
    const atX = Math.round((x - corner.left) * zoom), atY = Math.round((y - corner.top) * zoom);
    context.setTransform(zoom, 0, 0, zoom, atX, atY);
    context.fillStyle = context.createPattern(image, REPEATS[+alongX][+alongY])!;
    const side = context.canvas.width / zoom;
    context.fillRect(-atX / zoom, -atY / zoom, side, side);
    stroke.count++;
  }
}

/** Sets the transform for the next thing. Upright ones get whole pixels, or seams would show. */
function place(stroke: Stroke, [a, b, c, d, e, f]: Matrix, x: number, y: number): void {
  const { context, corner, zoom } = stroke;
  const left = (x + e - corner.left) * zoom, top = (y + f - corner.top) * zoom;
  const isUpright = a * b === 0 && Math.abs(a + b) > 1;
  const snap = isUpright ? Math.round : Number, snappedX = snap(left), snappedY = snap(top);
  const alongX = (n: number) => snap(left + n * zoom) - snappedX;
  const alongY = (n: number) => snap(top + n * zoom) - snappedY;
  context.setTransform(alongX(a), alongY(b), alongX(c), alongY(d), snappedX, snappedY);
  stroke.count++;
}

function frameOf(stroke: Stroke, frames: readonly Frame[]): Frame {
  const { nowMs } = stroke;
  if (frames.length === 1 || nowMs === undefined) return frames[0];
  const { a, b, c, d, e, f } = stroke.context.getTransform();
  stroke.animated.push(boxOf([a, b, c, d, e, f], 1, 1));
  let leftMs = -(nowMs % frames.reduce((sum, { ms = 0 }) => sum + ms, 0));
  for (const frame of frames) {
    leftMs += frame.ms ?? 0;
    if (!(leftMs > 0)) continue;
    stroke.untilMs = Math.min(stroke.untilMs, nowMs + leftMs);
    return frame;
  }
  return frames[0];
}

function write(context: CanvasRenderingContext2D, text: ArtText): void {
  const { font, color, width, height, align: [across, down], wraps } = text;
  context.font = font;
  context.fillStyle = color;
  const lines: string[] = [];
  for (const paragraph of text.text.split("\n")) {
    paragraph.split(" ").forEach((word, i) => {
      const longer = `${lines.at(-1)} ${word}`;
      if (i === 0 || wraps && context.measureText(longer).width > width) lines.push(word);
      else lines[lines.length - 1] = longer;
    });
  }
  // Firefox before 116 has no measure of the font itself, so its tallest and deepest glyphs stand in.
  const metrics = context.measureText("Åg|"), ascent = metrics.actualBoundingBoxAscent;
  const lineHeight = ascent + metrics.actualBoundingBoxDescent;
  const top = (height - lines.length * lineHeight) * down;
  context.save();
  context.beginPath();
  context.rect(0, 0, width, height);
  context.clip();
  lines.forEach((line, i) => {
    const left = (width - context.measureText(line).width) * across;
    context.fillText(line, left, top + ascent + i * lineHeight);
  });
  context.restore();
}

/** Whether `a` overlaps `b`, when that is moved by `x` and `y`. */
function meets(a: Box, b: Box, x = 0, y = 0): boolean {
  return b.left + x < a.right && b.right + x > a.left && b.top + y < a.bottom &&
    b.bottom + y > a.top;
}

function boxOf([a, b, c, d, x, y]: Matrix, width: number, height: number): Box {
  const { min, max } = Math;
  return {
    left: x + min(0, a * width) + min(0, c * height),
    top: y + min(0, b * width) + min(0, d * height),
    right: x + max(0, a * width) + max(0, c * height),
    bottom: y + max(0, b * width) + max(0, d * height),
  };
}

/** Those of `count` cells of one size whose corners lie between two places. */
function span(from: number, to: number, size: number, count: number): number[] {
  const first = Math.max(0, Math.floor(from / size) + 1);
  return Array.from({ length: Math.min(count, Math.ceil(to / size)) - first }, (_, i) => first + i);
}
