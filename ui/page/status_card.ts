import { button, element, setText } from "../parts/dom.ts";
import { setShown, watchChanges } from "./changes.ts";
import type { Notice } from "./notices.ts";

/** Shows a {@linkcode Notice} over the picture. */
export class StatusCard {
  readonly #title = element("h2");
  readonly #text = element("p");
  readonly #bar = element("progress", { ariaLabel: "Progress" });
  readonly #buttons = element("footer");
  readonly #said = element("small");
  readonly #details = element("details", {}, element("summary", {}, "Details"), this.#said);
  readonly #hasOtherButtons = watchChanges();
  #notice: Notice | undefined;
  readonly element: HTMLElement = element(
    "section",
    { className: "tw-card", role: "status", hidden: true },
    ...[this.#title, this.#text, this.#bar, this.#buttons, this.#details],
  );

  show(notice: Notice | undefined): void {
    this.#notice = notice;
    setShown(this.element, notice);
    if (!notice) return;
    const { title, text = "", details = "", progress, actions = [], isAside = false } = notice;
    this.element.classList.toggle("tw-aside", isAside);
    setText(this.#title, title);
    setText(this.#text, text);
    setText(this.#said, details);
    setShown(this.#details, details && details !== `${title}.`);
    setShown(this.#bar, progress !== undefined);
    if (typeof progress === "number") this.#bar.value = progress;
    else this.#bar.removeAttribute("value");
    if (!this.#hasOtherButtons(actions.map(({ label }) => label))) return;
    this.#buttons.replaceChildren(...actions.map(({ label }, i) => {
      return button(label, () => this.#notice?.actions?.[i].run(), i === 0 ? "tw-main" : "");
    }));
  }
}
