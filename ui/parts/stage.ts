import { charactersOf } from "../../net/protocol/names.ts";

/** A place or a direction, in ordinary numbers. */
export interface Point {
  /** Rightward. */
  x: number;
  /** Upward in a world, and downward on a screen. */
  y: number;
}

/** A rectangle of a world, in metres from its lower left corner. */
export interface Area extends Readonly<Point> {
  /** Its extent to the right. */
  readonly width: number;
  /** Its extent upward. */
  readonly height: number;
}

/** How {@linkcode Stage.text} writes. */
export interface TextStyle {
  /** In CSS pixels, whatever the zoom. 13 by default. */
  readonly size?: number;
  /** Any CSS colour. White by default. */
  readonly color?: string;
  /** In CSS pixels. A longer line is cut, and ends in an ellipsis. */
  readonly maxWidth?: number;
}

/** A canvas on which to draw in metres, with y upward, and which is sharp on any screen. */
export class Stage {
  /** CSS decides its size. */
  readonly canvas: HTMLCanvasElement;
  /** After {@linkcode begin}, its units are metres. */
  readonly context: CanvasRenderingContext2D;
  #size: Point = { x: 0, y: 0 };
  /** Where the world's origin is, in CSS pixels. */
  #origin: Point = { x: 0, y: 0 };
  #scale = 1;

  /** Takes a canvas over, and sets its resolution from here on. */
  constructor(canvas: HTMLCanvasElement) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d")!;
    new ResizeObserver(([{ contentRect: { width, height } }]) => {
      this.#size = { x: width, y: height };
    }).observe(canvas);
  }

  /** The length of one CSS pixel, in metres. */
  get pixel(): number {
    return 1 / this.#scale;
  }

  /** Clears the canvas, and centres `area` on it as large as it fits. Call it on each frame. */
  begin(area: Area): void {
    const { canvas, context } = this, { x: across, y: down } = this.#size;
    // Read anew each time: it changes with the zoom, and when a window moves to another screen.
    const density = devicePixelRatio;
    const width = Math.round(across * density), height = Math.round(down * density);
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
    }
    // A canvas has no size until it has been laid out.
    const scale = Math.min(across / area.width, down / area.height) || 1;
    const x = across / 2 - (area.x + area.width / 2) * scale;
    const y = down / 2 + (area.y + area.height / 2) * scale;
    this.#scale = scale;
    this.#origin = { x, y };
    clearCanvas(context);
    context.setTransform(scale * density, 0, 0, -scale * density, x * density, y * density);
    context.lineWidth = 2 / scale;
    context.lineCap = context.lineJoin = "round";
  }

  /** The place in the world under a point of the window, such as the mouse's. */
  toWorld({ x, y }: Readonly<Point>): Point {
    const { left, top } = this.canvas.getBoundingClientRect(), origin = this.#origin;
    return { x: (x - left - origin.x) / this.#scale, y: (origin.y - y + top) / this.#scale };
  }

  /** Fills a circle of `radius` metres with any CSS colour. */
  circle({ x, y }: Readonly<Point>, radius: number, color: string): void {
    const { context } = this;
    context.fillStyle = color;
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
  }

  /** Fills a rectangle, with corners of this radius. */
  box({ x, y, width, height }: Area, color: string, radius = 0): void {
    const { context } = this;
    context.fillStyle = color;
    context.beginPath();
    context.roundRect(x, y, width, height, radius);
    context.fill();
  }

  /** Writes one line, the right way up, centred on a point and outlined to stand on anything. */
  text({ x, y }: Readonly<Point>, text: string, style: TextStyle = {}): void {
    const { context, pixel } = this, { size = 13, color = "#fff", maxWidth } = style;
    context.save();
    context.transform(pixel, 0, 0, -pixel, x, y);
    context.font = `600 ${size}px system-ui, sans-serif`;
    context.textAlign = "center";
    context.textBaseline = "middle";
    context.lineWidth = 3;
    context.strokeStyle = "#0c1018b0";
    const line = maxWidth === undefined ? text : shortened(context, text, maxWidth);
    context.strokeText(line, 0, 0);
    context.fillStyle = color;
    context.fillText(line, 0, 0);
    context.restore();
  }
}

function shortened(context: CanvasRenderingContext2D, text: string, maxWidth: number): string {
  const { width } = context.measureText(text);
  if (width <= maxWidth) return text;
  const characters = charactersOf(text);
  for (let count = Math.floor(characters.length * maxWidth / width); count > 0; count--) {
    const line = `${characters.slice(0, count).join("").trimEnd()}…`;
    if (context.measureText(line).width <= maxWidth) return line;
  }
  return "…";
}

/** Clears a canvas, and all that has been set on its context. */
export function clearCanvas(context: CanvasRenderingContext2D): void {
  // Before version 17.2 Safari has no `reset`. Setting the size does the same, more slowly.
  if (context.reset) context.reset();
  else context.canvas.width += 0;
}
