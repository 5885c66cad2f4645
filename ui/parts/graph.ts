import { element, setText } from "./dom.ts";

/** Samples across a graph. */
const SAMPLES = 100;
/** The scale goes this far past the highest sample. */
const HEADROOM = 1.15;
const ARROWS = ["↑", "↓"];
const COLORS = ["#5cc8ff", "#ffb454"];

/** What a graph shows. */
export interface GraphSpec {
  readonly title: string;
  /** Says what it means, on hovering. */
  readonly hint: string;
  readonly unit: string;
  /** The scale goes at least this high, so that a calm line looks calm. */
  readonly floor: number;
  readonly decimals?: number;
}

/** The recent past of one figure, or of a pair: toward the server, and from it. */
export class Graph {
  readonly element: HTMLElement;
  readonly #spec: GraphSpec;
  readonly #canvas = element("canvas");
  readonly #figures = COLORS.map((color) => {
    const figure = element("b");
    figure.style.color = color;
    return figure;
  });
  readonly #samples: number[][] = [];

  constructor(spec: GraphSpec) {
    this.#spec = spec;
    this.element = element(
      "figure",
      { title: spec.hint },
      element("figcaption", {}, spec.title, ...this.#figures, element("small", {}, spec.unit)),
      this.#canvas,
    );
  }

  add(values: number[]): void {
    this.#samples.push(values);
    if (this.#samples.length > SAMPLES) this.#samples.shift();
  }

  draw(): void {
    const canvas = this.#canvas, context = canvas.getContext("2d")!, samples = this.#samples;
    const { floor, decimals = 0 } = this.#spec, density = devicePixelRatio;
    const width = canvas.clientWidth * density, height = canvas.clientHeight * density;
    // Setting its size also clears it.
    Object.assign(canvas, { width, height });
    const top = HEADROOM * Math.max(floor, ...samples.flat());
    const xOf = (i: number): number => width * (1 - (samples.length - 1 - i) / (SAMPLES - 1));
    const yOf = (value: number): number => (height - density) * (1 - value / top);
    context.lineWidth = 1.5 * density;
    context.lineJoin = "round";
    samples.at(-1)?.forEach((newest, line, { length }) => {
      setText(this.#figures[line], (length > 1 ? ARROWS[line] : "") + newest.toFixed(decimals));
      context.beginPath();
      samples.forEach((sample, i) => context.lineTo(xOf(i), yOf(sample[line])));
      context.strokeStyle = COLORS[line];
      context.stroke();
      context.lineTo(width, height);
      context.lineTo(xOf(0), height);
      context.fillStyle = `${COLORS[line]}1f`;
      context.fill();
    });
  }
}
