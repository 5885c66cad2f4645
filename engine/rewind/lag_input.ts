/**
 * How a frame says what a player saw. An input for tick T ends with two words: `$lagMs`, by which
 * the picture was older than world T - 1, and `$leadMs`, by which its predicted part was less so.
 * The second is 0 unless only a part is predicted, and a word that does not change costs one bit.
 *
 * @module
 */
import { integer } from "../game/input.ts";
import { pressesOf } from "../game/input_format.ts";
import type { InputWords, LagInput, LagStamper, PictureTime } from "../game/input_lag.ts";

/** Where the two words lie, from the end of an input. */
export const LAG = -2, LEAD = -1;

/** An idle player's words stay while they are this near, since each change is a rollback to others. */
const TOLERANCE_MS = 12;
/** The usual lag is a mean over about this long, which hides the beat of frames against ticks. */
const SMOOTHING_MS = 200;

/** The hidden input of a game that rewinds by up to `limitMs`. No word can say more than that. */
export function lagInput(limitMs: number): LagInput {
  return {
    fields: { $lagMs: integer(0, limitMs), $leadMs: integer(0, limitMs) },
    createStamper: (format) => new Stamper(format, limitMs),
    backdate(format, { words, at, tickMs }, earlier) {
      const end = at + format.size, newest = earlier(0)!.slice();
      if (!isPress(format, words.subarray(at, end))) return;
      let ticksAgo = 0;
      for (let input; (input = earlier(ticksAgo + 1)) && !isPress(format, newest, input);) {
        ticksAgo++;
      }
      const pressed = earlier(ticksAgo)!, lateMs = Math.round(ticksAgo * tickMs);
      const lagMs = pressed[format.size + LAG] + lateMs, leadMs = pressed[format.size + LEAD];
      copyAim(format, pressed, words, at);
      words[end + LAG] = Math.min(lagMs, limitMs);
      words[end + LEAD] = words[end + LAG] - Math.min(lagMs - leadMs, limitMs);
    },
  };
}

/**
 * A shot is aimed at the picture that was up when the button went down, which may be most of a tick
 * before the controls are sampled. So that picture and that aim are held until they have been.
 */
class Stamper implements LagStamper {
  seesWholeTicks = false;
  readonly #format: InputWords;
  readonly #limitMs: number;
  /** The controls as they were last watched, and as they were at the press that is being held. */
  readonly #watched: Int32Array;
  readonly #pressed: Int32Array;
  readonly #stamped: Int32Array;
  /** The picture that the next input answers. */
  #seenTick: number | undefined;
  #predictedTick = 0;
  /** Whether a button has gone down or up since the last input, so that its picture is held. */
  #isHolding = false;
  #usualLagMs: number | undefined;
  #usualLeadMs = 0;

  constructor(format: InputWords, limitMs: number) {
    this.#format = format;
    this.#limitMs = limitMs;
    this.#watched = new Int32Array(format.size);
    this.#pressed = new Int32Array(format.size);
    this.#stamped = new Int32Array(format.size);
  }

  watch(controls: Int32Array, { seenTick, predictedTick }: PictureTime): void {
    const format = this.#format;
    if (isPress(format, controls, this.#watched) || !this.#isHolding) {
      const seen = seenTick ?? predictedTick;
      this.#seenTick = seen === undefined ? seen : this.#asSeen(seen);
      this.#predictedTick = this.#asSeen(predictedTick ?? seen ?? 0);
      this.#pressed.set(controls);
      this.#isHolding = anyButton(format, (i) => controls[i] !== this.#watched[i]);
    }
    this.#watched.set(controls);
  }

  stamp(controls: Int32Array, tick: number, tickMs: number): Int32Array {
    const format = this.#format, { size } = format, stamped = this.#stamped;
    const isHeld = this.#isHolding;
    this.#isHolding = false;
    if (this.#seenTick === undefined) return controls;

    let hasChanged = false;
    for (let i = 0; i < size + LAG; i++) {
      hasChanged ||= stamped[i] !== controls[i];
      stamped[i] = controls[i];
    }
    if (isHeld) copyAim(format, this.#pressed, stamped, 0);

    const lagMs = this.#limited((tick - 1 - this.#seenTick) * tickMs);
    const leadMs = Math.max(lagMs - this.#limited((tick - 1 - this.#predictedTick) * tickMs), 0);
    const weight = this.#usualLagMs === undefined ? 1 : Math.min(tickMs / SMOOTHING_MS, 1);
    const usualLagMs = this.#usualLagMs = mix(this.#usualLagMs ?? 0, lagMs, weight);
    const usualLeadMs = this.#usualLeadMs = mix(this.#usualLeadMs, leadMs, weight);

    const mayBeShooting = isHeld || (hasChanged && anyButton(format, (i) => (controls[i] & 1) > 0));
    const driftMs = Math.max(
      Math.abs(usualLagMs - stamped[size + LAG]),
      Math.abs(usualLeadMs - stamped[size + LEAD]),
    );
    if (mayBeShooting || driftMs > TOLERANCE_MS) {
      stamped[size + LAG] = Math.round(mayBeShooting ? lagMs : usualLagMs);
      stamped[size + LEAD] = Math.round(mayBeShooting ? leadMs : usualLeadMs);
    }
    return stamped;
  }

  #asSeen(tick: number): number {
    return this.seesWholeTicks ? Math.floor(tick) + 1 : tick;
  }

  #limited(ms: number): number {
    return Math.min(Math.max(ms, 0), this.#limitMs);
  }
}

function mix(from: number, to: number, weight: number): number {
  return from + (to - from) * weight;
}

function anyButton({ fields }: InputWords, test: (field: number) => boolean): boolean {
  return fields.some(({ kind }, i) => kind === "button" && test(i));
}

/** Whether an input counts other presses than the one `before`, or with none before, any. */
function isPress(format: InputWords, input: Int32Array, before?: Int32Array): boolean {
  return anyButton(format, (i) => pressesOf(input[i]) !== pressesOf(before?.[i] ?? 0));
}

function copyAim({ fields }: InputWords, from: Int32Array, to: Int32Array, at: number): void {
  for (let i = 0; i < fields.length; i++) if (fields[i].kind === "angle") to[at + i] = from[i];
}
