import { element } from "../parts/dom.ts";
import { watchChanges } from "./changes.ts";
import type { Row } from "./people.ts";

/** A list of players. */
export class Roster {
  readonly element: HTMLElement = element("ol", { className: "tw-roster" });
  readonly #hasChanged = watchChanges();
  readonly #tick: string;

  /** `tick` says what a row's tick means, such as "ready". */
  constructor(tick = "") {
    this.#tick = tick;
  }

  show(rows: readonly Row[]): void {
    if (this.#hasChanged(rows)) this.element.replaceChildren(...rows.map((it) => this.#line(it)));
  }

  #line({ name, color = "", tags, note = "", score = "", isSet }: Row): HTMLElement {
    const dot = element("i"), label = isSet ? this.#tick : `not ${this.#tick}`;
    const isOwn = tags.includes("you");
    const className = isOwn
      ? "tw-own"
      : tags.includes("away") || tags.includes("left")
      ? "tw-away"
      : "";
    dot.style.color = color;
    return element(
      "li",
      { className },
      dot,
      // `bdi` keeps a name that is written from the right from turning its neighbours round.
      element("bdi", { title: name }, name),
      element("small", {}, [note, ...tags].filter((it) => it && it !== "you").join(" · ")),
      element("small", { className: "tw-you" }, isOwn ? "you" : ""),
      element("b", {}, `${score}`),
      isSet === undefined ? "" : element(
        "span",
        { className: isSet ? "tw-tick tw-set" : "tw-tick", role: "img", ariaLabel: label },
        isSet ? "✓" : "",
      ),
    );
  }
}
