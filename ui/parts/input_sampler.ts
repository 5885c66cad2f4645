import { checkMembers } from "../../engine/members.ts";
import { BINDINGS, type ButtonBinding, checkBindings, type InputBindings } from "./bindings.ts";
import { Gamepads, LEFT_STICK, RIGHT_STICK, stick } from "./gamepads.ts";
import type { KeyUse } from "./key_map.ts";
import { isForBrowser, releaseFocus, watchControls } from "./keys.ts";
import { LocalPlayers } from "./local_players.ts";
import type { Point } from "./stage.ts";
import { TouchPad } from "./touch_pad.ts";

/** The direction pad's buttons, on the standard gamepad. */
const DIRECTION_PAD = { up: 12, down: 13, left: 14, right: 15 };
const AT_REST: Point = { x: 0, y: 0 };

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
 * as on every {@linkcode poll}, so a tap between two drawn frames is not lost. With `localPlayers`
 * in its bindings it reports for each player in play, by their index in that list.
 */
export class InputSampler<B extends string = never> {
  /**
   * Hears that a newcomer has pressed a join key, or Start on a gamepad. Call {@linkcode add} with
   * that player once there is a seat for them.
   */
  onJoin: ((player: number) => void) | undefined;
  readonly #onlyGamepad: number | undefined;
  readonly #buttons: [string, ButtonBinding][];
  readonly #report: (hands: Hands<B>, player: number) => void;
  readonly #local: LocalPlayers;
  readonly #touch: TouchPad;
  readonly #gamepads = new Gamepads();
  readonly #keys = new Set<string>();
  readonly #mouse = new Set<number>();
  readonly #listening = new AbortController();
  /** What each player used last. */
  readonly #devices: Hands["device"][] = [];
  #pointer: Point | undefined;

  /** `surface` takes clicks and holds the touch controls, so its `position` must not be static. */
  constructor(
    surface: HTMLElement,
    bindings: InputBindings<B>,
    report: (hands: Hands<B>, player: number) => void,
  ) {
    // It knows no game, so it cannot tell that the program is a new one, and only warns.
    checkMembers(bindings, { of: "an InputSampler's bindings", names: BINDINGS }, false);
    checkBindings(bindings, false);
    this.#onlyGamepad = bindings.gamepad;
    this.#report = report;
    this.#local = new LocalPlayers(bindings);
    this.#buttons = Object.entries<ButtonBinding>(bindings.buttons ?? {});
    const labels = this.#buttons.flatMap(([name, { touch }]): [string, string][] =>
      touch === undefined ? [] : [[name, touch]]
    );
    this.#touch = new TouchPad(labels, bindings.aimStick ?? false, () => this.poll());
    this.#use(matchMedia("(pointer: coarse)").matches ? "touch" : "keyboard");
    surface.append(this.#touch.element);
    this.#listen(surface);
  }

  /** The players in play, ascending: `[0]` at first. */
  get players(): readonly number[] {
    return this.#local.players;
  }

  /** Whether `localPlayers` has a place that is not in play. */
  get canAdd(): boolean {
    return this.#local.free.length > 0;
  }

  /** What a newcomer presses to join, such as "Enter, or Start on a gamepad", if one can. */
  get joinHint(): string | undefined {
    return this.#local.joinHint;
  }

  /** Puts a player in play: by default the lowest who is free. Returns who, if anyone was. */
  add(player?: number): number | undefined {
    return this.#local.add(player);
  }

  /** Takes a player out of play, unless it is the last, and frees their keys and gamepad. */
  remove(player: number): void {
    this.#local.remove(player);
  }

  /** What a player plays with, such as "WASD, Space" or "Gamepad 2". */
  describe(player: number): string {
    return this.#local.describe(player);
  }

  /** Reports the hands now. Call it on each drawn frame, since a gamepad raises no events. */
  poll(): void {
    // No frames come to a hidden tab, so what a gamepad reported last would stand.
    const pads = document.hidden ? [] : this.#gamepads.read(performance.now());
    const wanted = pads.filter(({ index }) => index === (this.#onlyGamepad ?? index));
    for (const asker of this.#local.readPads(wanted)) this.onJoin?.(asker);
    for (const player of this.players) this.#report(this.#handsOf(player), player);
  }

  /** Stops listening, and removes the touch controls. */
  close(): void {
    this.#listening.abort();
    this.#touch.element.remove();
  }

  #handsOf(player: number): Hands<B> {
    const isFirst = player === this.players[0], touch = isFirst ? this.#touch : undefined;
    const pad = this.#local.pushedPadOf(player), axes = pad?.axes ?? [];
    if (pad) this.#use("gamepad", player);
    const held = this.#local.keysOf(player).filter(({ code }) => this.#keys.has(code));
    const isHeld = (kind: KeyUse["kind"], name: string, gamepad: readonly number[]): boolean =>
      held.some((it) => it.kind === kind && it.name === name) ||
      gamepad.some((index) => pad?.pressed[index]);
    const push = (way: keyof typeof DIRECTION_PAD): number =>
      isHeld("move", way, [DIRECTION_PAD[way]]) ? 1 : 0;
    const keys = { x: push("right") - push("left"), y: push("up") - push("down") };
    const buttons = this.#buttons.map(([name, { gamepad = [], mouse = -1 }]) => [
      name,
      isHeld("button", name, gamepad) ||
      (isFirst && (this.#mouse.has(mouse) || this.#touch.held.has(name))),
    ]);
    return {
      move: firstPushed(keys, stick(axes, LEFT_STICK), touch?.move ?? AT_REST),
      aim: firstPushed(stick(axes, RIGHT_STICK), touch?.aim ?? AT_REST),
      pointer: isFirst ? this.#pointer : undefined,
      buttons: Object.fromEntries(buttons),
      device: this.#devices[player] ?? (this.#local.padOf(player) ? "gamepad" : "keyboard"),
    };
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

    watchControls(this.#listening.signal);
    on(globalThis, "keydown", (event) => isForBrowser(event) || this.#press(event));
    on(globalThis, "keyup", ({ code }) => this.#keys.delete(code));
    on(globalThis, "pointermove", ({ pointerType, clientX: x, clientY: y }) => {
      if (pointerType !== "mouse") return;
      this.#use("keyboard");
      this.#pointer = { x, y };
    });
    on(surface, "pointerdown", ({ pointerType }) => {
      if (pointerType === "mouse") return;
      this.#use("touch");
      this.#local.steered(this.players[0]);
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

  #press(event: KeyboardEvent): void {
    const { code, repeat } = event, owner = this.#local.ownerOf(code);
    const asker = owner === undefined && this.onJoin ? this.#local.askerOf(code) : undefined;
    if (owner === undefined && asker === undefined) return;
    event.preventDefault();
    releaseFocus();
    if (owner !== undefined) {
      this.#keys.add(code);
      this.#use("keyboard", owner);
      this.#local.steered(owner);
    } else if (!repeat) this.onJoin!(asker!);
  }

  #use(device: Hands["device"], player: number = this.players[0]): void {
    this.#devices[player] = device;
    if (player !== this.players[0]) return;
    this.#touch.element.hidden = device !== "touch";
    if (device !== "keyboard") this.#pointer = undefined;
  }
}

function firstPushed(...sticks: Point[]): Point {
  const { x, y } = sticks.find(({ x, y }) => x !== 0 || y !== 0) ?? AT_REST;
  const length = Math.max(Math.hypot(x, y), 1);
  return { x: x / length, y: y / length };
}
