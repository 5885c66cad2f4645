import { element } from "../parts/dom.ts";
import { watchChanges } from "./changes.ts";

/** A value of up to this many characters is a figure, and is written large. */
const FIGURE_LENGTH = 10;

/** The state of a game that has nothing to draw, in the picture's place. */
export class StateView {
  readonly element: HTMLElement = element("dl", { className: "tw-state" });
  readonly #hasChanged = watchChanges();

  /** Each line is a name, a space and a value. */
  show(lines: readonly string[]): void {
    if (!this.#hasChanged(lines)) return;
    this.element.replaceChildren(...lines.map((line) => {
      const [name] = line.split(" "), value = line.slice(name.length + 1);
      const className = value.length <= FIGURE_LENGTH ? "tw-figure" : "";
      return element("div", { className }, element("dt", {}, name), " ", element("dd", {}, value));
    }));
  }
}
