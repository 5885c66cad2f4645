import type { VisionOutlines } from "../../engine/navigation/sight/vision.ts";

/** The fog is drawn this many times coarser than the canvas, which is quick and softens its edge. */
const COARSENESS = 4;

/** For each canvas, the one on which its fog is cut out. */
const layers = new WeakMap<CanvasRenderingContext2D, CanvasRenderingContext2D>();

/** How {@linkcode drawFog} draws. */
export interface FogOptions {
  /** Any CSS colour. A see-through dark blue if unset. */
  readonly color?: string;
}

/**
 * Covers all of a canvas that a vision does not see, on a context whose units are metres. A vision
 * works out its outlines once, so keep it for as long as its tick is shown.
 */
export function drawFog(
  context: CanvasRenderingContext2D,
  vision: { outlines(): VisionOutlines },
  { color = "#050814a0" }: FogOptions = {},
): void {
  const { seen, bushes } = vision.outlines(), { width, height } = context.canvas;
  if (width === 0 || height === 0) return;
  if (!layers.has(context)) layers.set(context, document.createElement("canvas").getContext("2d")!);
  const layer = layers.get(context)!;
  // This also clears it.
  layer.canvas.width = Math.ceil(width / COARSENESS);
  layer.canvas.height = Math.ceil(height / COARSENESS);
  layer.scale(layer.canvas.width / width, layer.canvas.height / height);
  layer.fillRect(0, 0, width, height);
  layer.save();
  const { a, b, c, d, e, f } = context.getTransform();
  layer.transform(a, b, c, d, e, f);
  layer.globalCompositeOperation = "destination-out";
  for (const polygon of seen) fill(layer, [polygon]);
  layer.globalCompositeOperation = "source-over";
  fill(layer, bushes);
  layer.restore();
  // The colour comes last, so that fog is no thicker where it was laid twice.
  layer.globalCompositeOperation = "source-in";
  layer.fillStyle = color;
  layer.fillRect(0, 0, width, height);

  context.save();
  context.resetTransform();
  context.drawImage(layer.canvas, 0, 0, width, height);
  context.restore();
}

function fill(context: CanvasRenderingContext2D, polygons: readonly (readonly number[])[]): void {
  context.beginPath();
  for (const corners of polygons) {
    context.moveTo(corners[0], corners[1]);
    for (let i = 2; i < corners.length; i += 2) context.lineTo(corners[i], corners[i + 1]);
  }
  context.fill();
}
