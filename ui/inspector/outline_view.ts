import { formatTree, isBranch, type Tree } from "../../net/record/tree.ts";
import { button, element, setPressed, setText } from "../parts/dom.ts";
import { type Line, outline, summarize, type Versions } from "./outline.ts";

/** The height of a line in CSS pixels. All are alike, so that only those in sight need exist. */
const LINE_PX = 22;
const INDENT_PX = 11;

/** A world's tree, to fold, search and scroll. */
export class OutlineView {
  readonly element: HTMLElement;
  readonly #folds = new Map<string, boolean>();
  readonly #search = element("input", {
    type: "text",
    placeholder: "Find a field",
    ariaLabel: "Find a field",
    spellcheck: false,
    oninput: () => this.#choose(),
  });
  readonly #differences = button("Differences", () => {
    this.#onlyDifferences = !this.#onlyDifferences;
    this.#choose();
  });
  readonly #predictedTitle = element("span", { className: "tw-predicted" });
  /** As tall as all the lines together. */
  readonly #sheet = element("div", { role: "tree", ariaLabel: "State" });
  readonly #window = element("div", { className: "tw-lines" }, this.#sheet);
  /** Filled again and never replaced: a click is lost if its target goes before the button is up. */
  readonly #slots: LineView[] = [];
  #onlyDifferences = false;
  #root: Versions | undefined;
  #lines: Line[] = [];

  constructor() {
    this.#differences.title = "Show only what this tick changed, or was mispredicted";
    // Gives the keys back to the game.
    this.#search.onkeydown = ({ key }) => {
      if (key === "Enter" || key === "Escape") this.#search.blur();
    };
    const titles = [
      element("span", {}, "field"),
      element("span", {}, "value"),
      element("span", { className: "tw-before" }, "was"),
      this.#predictedTitle,
    ];
    this.element = element(
      "section",
      { className: "tw-outline" },
      element("div", { className: "tw-row" }, this.#search, this.#differences),
      element("div", { className: "tw-line tw-titles" }, ...titles),
      this.#window,
    );
    this.#window.onscroll = () => this.#paint();
    new ResizeObserver(() => this.#paint()).observe(this.#window);
  }

  /** Shows another tick, or none, with the same branches open. */
  show(root: Versions | undefined, hasPrediction: boolean): void {
    this.#root = root;
    setText(this.#predictedTitle, hasPrediction ? "predicted" : "");
    this.#flatten();
  }

  #choose(): void {
    setPressed(this.#differences, this.#onlyDifferences);
    this.#window.scrollTop = 0;
    this.#flatten();
  }

  #fold({ path, isOpen }: Line): void {
    if (isOpen === undefined) return;
    this.#folds.set(path, !isOpen);
    this.#flatten();
  }

  #flatten(): void {
    const choices = {
      folds: this.#folds,
      search: this.#search.value,
      onlyDifferences: this.#onlyDifferences,
    };
    this.#lines = this.#root ? outline(this.#root, choices) : [];
    this.#window.toggleAttribute("data-empty", this.#lines.length === 0);
    this.#sheet.style.height = `${this.#lines.length * LINE_PX}px`;
    this.#paint();
  }

  #paint(): void {
    const { scrollTop, clientHeight } = this.#window;
    const first = Math.max(Math.floor(scrollTop / LINE_PX), 0);
    while (this.#slots.length < clientHeight / LINE_PX + 1) {
      const slot = new LineView((line) => this.#fold(line));
      this.#slots.push(slot);
      this.#sheet.append(slot.element);
    }
    this.#slots.forEach((slot, i) => slot.show(this.#lines[first + i], (first + i) * LINE_PX));
  }
}

/** One line on the screen. */
class LineView {
  readonly #name = element("span");
  readonly #value = element("bdi");
  readonly #before = element("bdi", { className: "tw-before" });
  readonly #predicted = element("bdi", { className: "tw-predicted" });
  readonly element = element(
    "div",
    { className: "tw-line", role: "treeitem" },
    this.#name,
    this.#value,
    this.#before,
    this.#predicted,
  );
  #line: Line | undefined;

  constructor(fold: (line: Line) => void) {
    this.element.style.height = `${LINE_PX}px`;
    this.element.onclick = () => fold(this.#line!);
  }

  show(line: Line | undefined, topPx: number): void {
    const { style, classList } = this.element;
    this.#line = line;
    this.element.hidden = !line;
    if (!line) return;
    const { value, before, predicted, isOpen, isChanged, isMispredicted } = line;
    style.top = `${topPx}px`;
    this.#name.style.paddingLeft = `${line.depth * INDENT_PX}px`;
    this.element.setAttribute("aria-level", `${line.depth + 1}`);
    if (isOpen === undefined) this.element.removeAttribute("aria-expanded");
    else this.element.setAttribute("aria-expanded", `${isOpen}`);
    classList.toggle("tw-changed", isChanged);
    classList.toggle("tw-mispredicted", isMispredicted);
    classList.toggle("tw-absent", value === undefined);
    setCell(this.#name, line.name, line.path);
    setCell(this.#value, isOpen ? "" : textOf(value));
    setCell(this.#before, isChanged ? otherText(before, value, "(added)", "(removed)") : "");
    setCell(this.#predicted, isMispredicted ? otherText(predicted, value, "no row", "a row") : "");
  }
}

/** A cell may be cut short, so hovering gives it whole. */
function setCell(cell: HTMLElement, text: string, title = text): void {
  setText(cell, text);
  cell.title = title;
}

function textOf(tree: Tree | undefined): string {
  if (tree === undefined) return "";
  return isBranch(tree) ? summarize(tree) : formatTree(tree);
}

/** What to write of another version of `value`. A row that both have leaves that to its leaves. */
function otherText(
  other: Tree | undefined,
  value: Tree | undefined,
  ifRowIsMissing: string,
  ifRowIsExtra: string,
): string {
  if (other === undefined) return isBranch(value) ? ifRowIsMissing : "";
  if (isBranch(other)) return value === undefined ? ifRowIsExtra : "";
  return formatTree(other);
}
