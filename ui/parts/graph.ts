import { element, setText } from "./dom.ts";
import { type Figures, HISTORY_MS, type LinkSample, scaleTop } from "./link_history.ts";

/** No line joins samples that are further apart, as around a time when the tab was hidden. */
const MAX_STEP_MS = 1000;
const ARROWS = ["↑", "↓"];
const COLORS = ["#5cc8ff", "#ffb454"];
const SILENCE_COLOR = "#4a1f28";

/** What a graph shows. */
export interface GraphSpec {
  readonly figure: keyof Figures;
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
  readonly #top = element("small");
  readonly #figures = COLORS.map((color) => {
    const figure = element("b");
    figure.style.color = color;
    return figure;
  });

  constructor(spec: GraphSpec) {
    this.#spec = spec;
    this.element = element(
      "figure",
      { title: spec.hint },
      element("figcaption", {}, spec.title, ...this.#figures, element("small", {}, spec.unit)),
      element("div", { className: "tw-plot" }, this.#top, element("small", {}, "0"), this.#canvas),
    );
  }

  draw(samples: readonly LinkSample[], nowMs: number): void {
    const { figure, floor, unit, decimals = 0 } = this.#spec;
    const top = scaleTop(Math.max(floor, ...samples.flatMap((sample) => sample[figure])));
    const newest = samples.at(-1)?.[figure] ?? [];
    setText(this.#top, `${top} ${unit}`);
    this.#figures.forEach((text, line) => {
      const arrow = newest.length > 1 ? ARROWS[line] : "";
      setText(text, arrow + (newest[line]?.toFixed(decimals) ?? (line === 0 ? "–" : "")));
    });
    this.#plot(samples, nowMs, top);
  }

  #plot(samples: readonly LinkSample[], nowMs: number, top: number): void {
    const canvas = this.#canvas, context = canvas.getContext("2d")!, density = devicePixelRatio;
    const width = canvas.clientWidth * density, height = canvas.clientHeight * density;
    // Setting its size also clears it.
    Object.assign(canvas, { width, height });
    const xOf = ({ atMs }: LinkSample): number => width * (1 - (nowMs - atMs) / HISTORY_MS);
    const yOf = (value: number): number => height - density - (height - 2 * density) * value / top;
    const steps = samples.slice(1).map((to, i) => [samples[i], to])
      .filter(([from, to]) => to.atMs - from.atMs <= MAX_STEP_MS);
    context.fillStyle = SILENCE_COLOR;
    for (const [from, to] of steps) {
      if (to.isSilent) context.fillRect(xOf(from), 0, xOf(to) - xOf(from) + 1, height);
    }
    context.lineWidth = 1.5 * density;
    context.lineCap = "round";
    COLORS.forEach((color, line) => {
      context.beginPath();
      for (const step of steps) {
        const [from, to] = step.map((sample) => sample[this.#spec.figure][line]);
        if (from === undefined || to === undefined) continue;
        context.moveTo(xOf(step[0]), yOf(from));
        context.lineTo(xOf(step[1]), yOf(to));
      }
      context.strokeStyle = color;
      context.stroke();
    });
  }
}
