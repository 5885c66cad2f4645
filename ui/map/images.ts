import type { ArtImage } from "./art.ts";

/** A map's images, as they arrive. It keeps one copy of each for each tint that a layer has. */
export class Images {
  readonly #loaded: (HTMLCanvasElement | undefined)[] = [];
  readonly #tinted = new Map<string, HTMLCanvasElement>();
  #awaited: number;

  /** Starts to fetch them, and calls `onLoad` after each. */
  constructor(images: readonly ArtImage[], onLoad: () => void) {
    this.#awaited = images.length;
    images.forEach(({ url, key }, index) => {
      const image = new Image();
      image.onload = () => {
        this.#awaited--;
        const context = copyOf(image);
        if (key !== undefined) clearColor(context, parseInt(key, 16));
        this.#loaded[index] = context.canvas;
        onLoad();
      };
      image.onerror = () => {
        this.#awaited--;
        console.warn(`Tickwire: the map's image ${url} did not load. Import the map again.`);
      };
      image.src = url;
    });
  }

  /** Whether each has arrived, or failed to. */
  get haveSettled(): boolean {
    return this.#awaited === 0;
  }

  /** `undefined` until it has arrived. */
  get(index: number, tint: readonly number[] | undefined): HTMLCanvasElement | undefined {
    const image = this.#loaded[index];
    if (!image || !tint) return image;
    const key = `${index} ${tint}`;
    if (!this.#tinted.has(key)) {
      const context = copyOf(image);
      editPixels(context, (bytes, at) => tint.forEach((share, i) => bytes[at + i] *= share));
      this.#tinted.set(key, context.canvas);
    }
    return this.#tinted.get(key);
  }
}

/** The context of a new canvas. */
export function createCanvas(width: number, height: number): CanvasRenderingContext2D {
  return Object.assign(document.createElement("canvas"), { width, height }).getContext("2d")!;
}

function copyOf(image: HTMLImageElement | HTMLCanvasElement): CanvasRenderingContext2D {
  const context = createCanvas(image.width, image.height);
  context.drawImage(image, 0, 0);
  return context;
}

function clearColor(context: CanvasRenderingContext2D, rgb: number): void {
  editPixels(context, (bytes, at) => {
    if ((bytes[at] << 16 | bytes[at + 1] << 8 | bytes[at + 2]) === rgb) bytes[at + 3] = 0;
  });
}

function editPixels(
  context: CanvasRenderingContext2D,
  edit: (bytes: Uint8ClampedArray, at: number) => void,
): void {
  const pixels = context.getImageData(0, 0, context.canvas.width, context.canvas.height);
  const bytes = pixels.data;
  for (let at = 0; at < bytes.length; at += 4) edit(bytes, at);
  context.putImageData(pixels, 0, 0);
}
