import type { Point } from "./stage.ts";

/** Each stick's first axis, on the standard gamepad. */
export const LEFT_STICK = 0, RIGHT_STICK = 2;
/** A stick at rest is never quite centred. */
const DEAD_ZONE = 0.2;
/** Longer than a pedal takes to pass through its middle. */
const SETTLE_MS = 500;

/** What a player is doing with one gamepad. */
export interface PadReading {
  readonly index: number;
  /** The left stick's x and y, and then the right stick's if it is known to have one. */
  readonly axes: readonly number[];
  readonly pressed: readonly boolean[];
}

/** A gamepad's stick, rising from 0 at the edge of the dead zone. */
export function stick(axes: readonly number[], first: number): Point {
  const x = axes[first] ?? 0, y = -(axes[first + 1] ?? 0), length = Math.hypot(x, y);
  const gain = length > DEAD_ZONE ? (length - DEAD_ZONE) / (1 - DEAD_ZONE) / length : 0;
  return { x: x * gain, y: y * gain };
}

/** Whether someone is using a gamepad at this moment. */
export function isPushed({ axes, pressed }: PadReading): boolean {
  return pressed.includes(true) ||
    [stick(axes, LEFT_STICK), stick(axes, RIGHT_STICK)].some(({ x, y }) => x !== 0 || y !== 0);
}

/** Reads the gamepads, leaving out whatever only seems to be pushed. */
export class Gamepads {
  readonly #known = new Map<number, Calibration>();
  #isForbidden = false;

  read(nowMs: number): PadReading[] {
    const pads = this.#connected(), known = this.#known;
    for (const [index, { id }] of known) {
      if (!pads.some((pad) => pad.index === index && pad.id === id)) known.delete(index);
    }
    return pads.map((pad) => {
      if (!known.has(pad.index)) known.set(pad.index, new Calibration(pad));
      return known.get(pad.index)!.read(pad, nowMs);
    });
  }

  #connected(): Gamepad[] {
    try {
      return this.#isForbidden ? [] : [...navigator.getGamepads()].filter((pad) => pad !== null);
    } catch {
      // A page's policy may forbid it, and outside a secure context there may be no such method.
      this.#isForbidden = true;
      return [];
    }
  }
}

/**
 * A control counts once it has been seen at rest. A device that the browser does not know may have a
 * pedal, a throttle or a switch on any of them, and a trigger reads as half pulled until it is used.
 */
class Calibration {
  readonly id: string;
  /** From when each axis counts, if it stays centred until then. */
  readonly #countsFromMs: number[];
  readonly #wasReleased: boolean[];

  constructor({ id, mapping, axes, buttons }: Gamepad) {
    const isStandard = mapping !== "";
    this.id = id;
    // Every gamepad starts with its left stick. After that only the standard says what is where.
    this.#countsFromMs = axes.slice(0, isStandard ? 4 : 2)
      .map((value) => isStandard || isCentred(value) ? -Infinity : Infinity);
    this.#wasReleased = buttons.map(({ value }) => isStandard && !(value < 1));
  }

  read({ index, axes, buttons }: Gamepad, nowMs: number): PadReading {
    const fromMs = this.#countsFromMs;
    return {
      index,
      axes: fromMs.map((atMs, i) => {
        if (nowMs >= atMs) return axes[i] || 0;
        fromMs[i] = isCentred(axes[i]) ? Math.min(atMs, nowMs + SETTLE_MS) : Infinity;
        return 0;
      }),
      pressed: buttons.map(({ pressed }, i) => (this.#wasReleased[i] ||= !pressed) && pressed),
    };
  }
}

function isCentred(value: number): boolean {
  return Math.abs(value) <= DEAD_ZONE;
}
