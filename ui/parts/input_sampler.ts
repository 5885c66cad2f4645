import { checkMembers } from "../../engine/members.ts";
import { DEAD_ZONE, Gamepads, type PadReading } from "./gamepads.ts";
import { isForBrowser } from "./keys.ts";
import type { Point } from "./stage.ts";
import { TouchPad } from "./touch_pad.ts";

const MOVE_KEYS = {
  left: ["KeyA", "ArrowLeft"],
  right: ["KeyD", "ArrowRight"],
  up: ["KeyW", "ArrowUp"],
  down: ["KeyS", "ArrowDown"],
};
/** The direction pad's buttons, and each stick's first axis, on the standard gamepad. */
const DIRECTION_PAD = { up: 12, down: 13, left: 14, right: 15 };
const LEFT_STICK = 0;
const RIGHT_STICK = 2;

/** What presses one of a game's buttons. */
export interface ButtonBinding {
  /** Values of `KeyboardEvent.code`, which name places and so suit any layout. */
  readonly keys?: readonly string[];
  /** Buttons of the standard gamepad: 0 is the lowest of the four, and 7 the right trigger. */
  readonly gamepad?: readonly number[];
  /** A mouse button: 0 is the main one. */
  readonly mouse?: number;
  /** The text of a button on a touch screen. */
  readonly touch?: string;
}

/** How devices map to a player's hands. */
export interface InputBindings<B extends string = string> {
  /** What presses each of the game's buttons. `hands.buttons` has the same names. */
  readonly buttons?: Readonly<Record<B, ButtonBinding>>;
  /** The keys that move: WASD and the arrows by default. */
  readonly moveKeys?: Readonly<Record<"left" | "right" | "up" | "down", readonly string[]>>;
  /** Whether a touch screen gets a second stick, for `aim`. */
  readonly aimStick?: boolean;
  /** Which gamepad, for several players at one machine. By default, any. */
  readonly gamepad?: number;
}

/** The members of {@linkcode InputBindings}. */
export const BINDINGS = ["buttons", "moveKeys", "aimStick", "gamepad"] as const;
const BUTTON_BINDING = ["keys", "gamepad", "mouse", "touch"];

/** Objects to a misspelt member of a button's binding, or of `moveKeys`. */
export function checkBindings({ buttons, moveKeys }: InputBindings, refuse: boolean): void {
  checkMembers(moveKeys ?? {}, { of: "moveKeys", names: Object.keys(MOVE_KEYS) }, refuse);
  for (const [name, binding] of Object.entries(buttons ?? {})) {
    checkMembers(binding, { of: `buttons.${name}`, names: BUTTON_BINDING }, refuse);
  }
}

/** What a player is doing, on whichever device. */
export interface Hands<B extends string = string> {
  /** The keys, the left stick or the left thumb: at most 1 long, with y upward. */
  readonly move: Readonly<Point>;
  /** The right stick or the right thumb, likewise. */
  readonly aim: Readonly<Point>;
  /** Where the mouse is in the window, unless a gamepad or a finger has been used since. */
  readonly pointer: Readonly<Point> | undefined;
  /** Whether each button is down. */
  readonly buttons: Readonly<Record<B, boolean>>;
  /** What was used last. The mouse counts as `keyboard`. */
  readonly device: "keyboard" | "gamepad" | "touch";
}

/**
 * Reads keyboard, mouse, gamepad and touch as one. It reports on every press and release as well
 * as on every {@linkcode poll}, so a tap between two drawn frames is not lost.
 */
export class InputSampler<B extends string = never> {
  readonly #bindings: InputBindings<B>;
  readonly #buttons: [string, ButtonBinding][];
  readonly #report: (hands: Hands<B>) => void;
  readonly #touch: TouchPad;
  readonly #gamepads = new Gamepads();
  readonly #keys = new Set<string>();
  readonly #mouse = new Set<number>();
  readonly #listening = new AbortController();
  #pointer: Point | undefined;
  #device: Hands["device"] = matchMedia("(pointer: coarse)").matches ? "touch" : "keyboard";

  /** `surface` takes clicks and holds the touch controls, so its `position` must not be static. */
  constructor(surface: HTMLElement, bindings: InputBindings<B>, report: (hands: Hands<B>) => void) {
    // It knows no game, so it cannot tell that the program is a new one, and only warns.
    checkMembers(bindings, { of: "an InputSampler's bindings", names: BINDINGS }, false);
    checkBindings(bindings, false);
    this.#bindings = bindings;
    this.#report = report;
    this.#buttons = Object.entries<ButtonBinding>(bindings.buttons ?? {});
    const labels = this.#buttons.flatMap(([name, { touch }]): [string, string][] =>
      touch === undefined ? [] : [[name, touch]]
    );
    this.#touch = new TouchPad(labels, bindings.aimStick ?? false, () => this.poll());
    this.#use(this.#device);
    surface.append(this.#touch.element);
    this.#listen(surface);
  }

  /** Reports the hands now. Call it on each drawn frame, since a gamepad raises no events. */
  poll(): void {
    const moveKeys = this.#bindings.moveKeys ?? MOVE_KEYS, touch = this.#touch;
    const pad = this.#activeGamepad(), axes = pad?.axes ?? [];
    const isHeld = ({ keys = [], gamepad = [], mouse }: ButtonBinding): boolean =>
      keys.some((key) => this.#keys.has(key)) ||
      gamepad.some((index) => pad?.pressed[index]) ||
      (mouse !== undefined && this.#mouse.has(mouse));
    const push = (way: keyof typeof DIRECTION_PAD): number =>
      isHeld({ keys: moveKeys[way], gamepad: [DIRECTION_PAD[way]] }) ? 1 : 0;
    const keys = { x: push("right") - push("left"), y: push("up") - push("down") };
    const buttons = this.#buttons.map(([name, binding]) => [
      name,
      isHeld(binding) || touch.held.has(name),
    ]);
    this.#report({
      move: firstPushed(keys, stick(axes, LEFT_STICK), touch.move),
      aim: firstPushed(stick(axes, RIGHT_STICK), touch.aim),
      pointer: this.#pointer,
      buttons: Object.fromEntries(buttons),
      device: this.#device,
    });
  }

  /** Stops listening, and removes the touch controls. */
  close(): void {
    this.#listening.abort();
    this.#touch.element.remove();
  }

  #listen(surface: HTMLElement): void {
    const on = <K extends keyof WindowEventMap>(
      target: EventTarget,
      type: K,
      handle: (event: WindowEventMap[K]) => void,
    ): void =>
      target.addEventListener(type, (event) => {
        handle(event as WindowEventMap[K]);
        this.poll();
      }, { signal: this.#listening.signal });
    const bound = new Set([
      ...Object.values(this.#bindings.moveKeys ?? MOVE_KEYS).flat(),
      ...this.#buttons.flatMap(([, { keys = [] }]) => keys),
    ]);

    on(globalThis, "keydown", (event) => {
      if (!bound.has(event.code) || isForBrowser(event)) return;
      event.preventDefault();
      this.#keys.add(event.code);
      this.#use("keyboard");
    });
    on(globalThis, "keyup", ({ code }) => this.#keys.delete(code));
    on(globalThis, "pointermove", ({ pointerType, clientX: x, clientY: y }) => {
      if (pointerType !== "mouse") return;
      this.#use("keyboard");
      this.#pointer = { x, y };
    });
    on(surface, "pointerdown", ({ pointerType }) => {
      if (pointerType !== "mouse") this.#use("touch");
    });
    on(surface, "mousedown", ({ button, target }) => {
      const isControl = (target as Element).closest("button, input, select, a");
      if (this.#pointer && !isControl) this.#mouse.add(button);
    });
    on(globalThis, "mouseup", ({ button }) => this.#mouse.delete(button));
    on(surface, "contextmenu", (event) => event.preventDefault());
    document.addEventListener("visibilitychange", () => this.poll(), this.#listening);
    // A key that is let go in another window is never reported, and the player would run on.
    on(globalThis, "blur", () => {
      this.#keys.clear();
      this.#mouse.clear();
    });
  }

  /** The gamepad that is being used at this moment, if any is. */
  #activeGamepad(): PadReading | undefined {
    // No frames come to a hidden tab, so what it reported last would stand.
    if (document.hidden) return undefined;
    const wanted = this.#bindings.gamepad;
    for (const pad of this.#gamepads.read(performance.now())) {
      if (pad.index !== (wanted ?? pad.index)) continue;
      const { x, y } = firstPushed(stick(pad.axes, LEFT_STICK), stick(pad.axes, RIGHT_STICK));
      if (x === 0 && y === 0 && !pad.pressed.includes(true)) continue;
      this.#use("gamepad");
      return pad;
    }
  }

  #use(device: Hands["device"]): void {
    this.#device = device;
    this.#touch.element.hidden = device !== "touch";
    if (device !== "keyboard") this.#pointer = undefined;
  }
}

/** A gamepad's stick, rising from 0 at the edge of the dead zone. */
function stick(axes: readonly number[], first: number): Point {
  const x = axes[first] ?? 0, y = -(axes[first + 1] ?? 0), length = Math.hypot(x, y);
  const gain = length > DEAD_ZONE ? (length - DEAD_ZONE) / (1 - DEAD_ZONE) / length : 0;
  return { x: x * gain, y: y * gain };
}

function firstPushed(...sticks: Point[]): Point {
  const { x, y } = sticks.find(({ x, y }) => x !== 0 || y !== 0) ?? { x: 0, y: 0 };
  const length = Math.max(Math.hypot(x, y), 1);
  return { x: x / length, y: y / length };
}
