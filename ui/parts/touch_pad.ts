import { addStyle, element } from "./dom.ts";
import type { Point } from "./stage.ts";

/** How far a thumb goes, in CSS pixels, to push a stick all the way. */
const THROW = 44;

const STYLE = `
.tw-touch { position: absolute; inset: 0; display: flex; pointer-events: none; overflow: hidden;
  user-select: none; -webkit-user-select: none }
.tw-touch[hidden] { display: none }
.tw-touch > div { flex: 1; position: relative; touch-action: none; pointer-events: auto }
.tw-stick, .tw-stick > i, .tw-touch b { border-radius: 50%; border: 2px solid #ffffff26;
  background: #ffffff08; display: grid; place-items: center }
.tw-stick { position: absolute; width: 108px; height: 108px; left: 24px; bottom: 28px }
.tw-touch > div + div > .tw-stick { left: auto; right: 24px }
.tw-stick > i { width: 52px; height: 52px; background: #ffffff1c }
.tw-touch > .tw-keys { position: absolute; right: 20px; bottom: 32px; display: flex; gap: 12px;
  flex-flow: row-reverse wrap-reverse; max-width: 45% }
.tw-touch > div + div:has(.tw-stick) + .tw-keys { bottom: 152px }
.tw-touch b { width: 68px; height: 68px; color: #fffc; font: 600 13px system-ui, sans-serif;
  background: #ffffff1a }
.tw-touch b.tw-down { background: #ffffff50 }`;

/** Sticks and buttons on the screen. A stick is centred wherever a thumb lands in its half. */
export class TouchPad {
  readonly element: HTMLElement;
  readonly move: Point = { x: 0, y: 0 };
  readonly aim: Point = { x: 0, y: 0 };
  /** The names of the buttons that are held. */
  readonly held: Set<string> = new Set();
  readonly #changed: () => void;

  /** `labels` has the text on each button, by its name. */
  constructor(labels: [string, string][], hasAim: boolean, changed: () => void) {
    addStyle(STYLE);
    this.#changed = changed;
    this.element = element(
      "div",
      { className: "tw-touch", ariaHidden: "true" },
      this.#stick(this.move),
      hasAim ? this.#stick(this.aim) : element("div"),
      element(
        "div",
        { className: "tw-keys" },
        ...labels.map(([name, label]) => this.#button(name, label)),
      ),
    );
  }

  #stick(value: Point): HTMLElement {
    const knob = element("i"), base = element("div", { className: "tw-stick" }, knob);
    const zone = element("div", {}, base);
    let centre: Point;
    const push = (x: number, y: number): void => {
      const length = Math.max(Math.hypot(x, y), THROW);
      Object.assign(value, { x: x / length, y: -y / length });
      knob.style.translate = `${value.x * THROW}px ${-value.y * THROW}px`;
    };
    this.#follow(zone, ({ type, clientX: x, clientY: y }) => {
      if (type === "pointerdown") {
        const { left, top, width } = base.getBoundingClientRect();
        base.style.translate = `${x - left - width / 2}px ${y - top - width / 2}px`;
        centre = { x, y };
      }
      push(x - centre.x, y - centre.y);
    }, () => {
      base.style.translate = "";
      push(0, 0);
    });
    return zone;
  }

  #button(name: string, label: string): HTMLElement {
    const face = element("b", {}, label);
    const set = (isDown: boolean): void => {
      face.classList.toggle("tw-down", isDown);
      if (isDown) this.held.add(name);
      else this.held.delete(name);
    };
    this.#follow(face, () => set(true), () => set(false));
    return face;
  }

  /** Follows the first finger on `target` until it lifts, wherever it wanders. */
  #follow(target: HTMLElement, moved: (event: PointerEvent) => void, lifted: () => void): void {
    let finger: number | undefined;
    const move = (event: PointerEvent): void => {
      if (event.type === "pointerdown" && event.pointerType !== "mouse") finger ??= event.pointerId;
      if (event.pointerId !== finger) return;
      moved(event);
      this.#changed();
    };
    const lift = ({ pointerId }: PointerEvent): void => {
      if (pointerId !== finger) return;
      finger = undefined;
      lifted();
      this.#changed();
    };
    target.onpointerdown = move;
    target.onpointermove = move;
    target.onpointerup = lift;
    target.onpointercancel = lift;
  }
}
