import { addStyle, element } from "./dom.ts";
import type { Point } from "./stage.ts";

/** How far a thumb goes, in CSS pixels, to push a stick all the way. */
const THROW = 44;

const STYLE = `
.tw-touch { position: absolute; inset: 0; display: flex; pointer-events: none; overflow: hidden;
  user-select: none; -webkit-user-select: none; container-type: size }
.tw-touch[hidden] { display: none }
.tw-touch > div { --u: 4px; flex: 1; position: relative; touch-action: none; pointer-events: auto }
@container (height < 300px) or (width < 360px) { .tw-touch > div { --u: 3px } }
.tw-stick, .tw-stick > i, .tw-touch b { box-sizing: border-box; border-radius: 50%; color: #fffc;
  border: 2px solid #ffffff26; background: #ffffff08; display: grid; place-items: center;
  font: 600 calc(4px + 2.25 * var(--u)) system-ui, sans-serif; aspect-ratio: 1 }
.tw-stick { position: absolute; width: calc(27 * var(--u)); left: calc(6 * var(--u));
  bottom: calc(7 * var(--u)) }
.tw-touch > div + div > .tw-stick { left: auto; right: calc(6 * var(--u)) }
.tw-stick > i { width: calc(13 * var(--u)); background: #ffffff1c }
.tw-touch > .tw-keys { position: absolute; right: calc(5 * var(--u)); bottom: calc(8 * var(--u));
  display: flex; gap: calc(3 * var(--u)); flex-flow: row-reverse wrap-reverse; max-width: 45% }
.tw-touch > div + div:has(.tw-stick) + .tw-keys { bottom: calc(38 * var(--u)) }
.tw-touch b { width: calc(17 * var(--u)); background: #ffffff1a }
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
      this.#stick(this.move, "Move"),
      hasAim ? this.#stick(this.aim, "Aim") : element("div"),
      element(
        "div",
        { className: "tw-keys" },
        ...labels.map(([name, label]) => this.#button(name, label)),
      ),
    );
  }

  #stick(value: Point, label: string): HTMLElement {
    const knob = element("i", {}, label), base = element("div", { className: "tw-stick" }, knob);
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
