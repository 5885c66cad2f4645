/**
 * The edge of the API. Beneath it every quantity is a count of steps of 1/65,536, whichever style a
 * game writes in. A `place` names an argument for an error, as in `setVelocity: velocity`.
 *
 * @module
 */
import type { Fixed } from "../math/fixed.ts";
import type { Numbers, Vec2 } from "../math/numbers.ts";
import type { Vector } from "../math/vector.ts";
import { checkForm, type Form, fromPlain } from "./form.ts";
import type { NumbersOf, VectorOf } from "./fractions.ts";
import { takeBound, takeInteger, takeNumber, takeVector } from "./plain_values.ts";
import { toWord, UNIT } from "./storage/numbers.ts";
import { checkFixed, checkVector } from "./storage/validation.ts";

/** How one style's numbers come in and go out. Limits are in steps. */
export interface Units<N extends number> {
  readonly numbers: NumbersOf<N>;
  /** Whether a result is filled again by the next call, which spares the garbage. */
  readonly reuses: boolean;

  number(place: string, value: N, low?: number, high?: number): Fixed;
  vector(place: string, value: Readonly<VectorOf<N>>, limit: number): Readonly<Vector>;
  integer(place: string, value: number): number;
  /** A greatest force, which is left out for none. */
  bound(place: string, value: N | undefined): Fixed | undefined;
  /** A push, checked. It is never stored, so a plain one need not fit a word. */
  amount(place: string, value: N, name: string): number;
  amountVector(place: string, value: Readonly<VectorOf<N>>): Readonly<Vec2>;
  /** An object of a form, in steps. Its members' names are appended to `place`. */
  definition<T>(place: string, value: object, form: Form<T>): T;

  show(steps: number): N;
  /** The same for a whole number of steps that may not fit a word. */
  showAmount(steps: number): N;
  showVector(x: number, y: number, out?: VectorOf<N>): VectorOf<N>;
  /** Returns the `count` of results that have been written to the start of `out`. */
  endList(out: unknown[], count: number): number;
}

/** In steps, the greatest plain force or impulse. A double holds each step of it. */
const MAX_AMOUNT = 1e9 * UNIT;

/** Values pass as they are, to the checks of limits that both styles share. */
const FIXED: Units<Fixed> = {
  numbers: "fixed",
  reuses: true,
  number: (_place, value) => value,
  vector: (_place, value) => value,
  integer: (_place, value) => value,
  bound: (_place, value) => value,
  amount: (_place, value, name) => checkFixed(name, value),
  amountVector(_place, value) {
    checkVector("A force or impulse", value);
    return value;
  },
  definition<T>(_place: string, value: object, form: Form<T>) {
    checkForm(value, form);
    return value as T;
  },
  show: (steps) => steps as Fixed,
  showAmount: (steps) => toWord(steps) as Fixed,
  showVector(x, y, out) {
    if (out === undefined) return { x, y } as Vector;
    out.x = x as Fixed;
    out.y = y as Fixed;
    return out;
  },
  endList: (_out, count) => count,
};

const PLAIN: Units<number> = {
  numbers: "plain",
  reuses: false,
  number: (place, value, low, high) => takeNumber(place, "", value, low, high),
  vector: (place, value, limit) => takeVector(place, "", value, limit),
  integer: (place, value) => takeInteger(place, "", value),
  bound: (place, value) => value === undefined ? value : takeBound(place, "", value),
  amount: (place, value) => takeNumber(place, "", value, -MAX_AMOUNT, MAX_AMOUNT),
  amountVector: (place, value) => takeVector(place, "", value, MAX_AMOUNT),
  definition: fromPlain,
  show: (steps) => steps / UNIT,
  showAmount: (steps) => steps / UNIT,
  showVector(x, y, out) {
    if (out === undefined) return { x: x / UNIT, y: y / UNIT };
    out.x = x / UNIT;
    out.y = y / UNIT;
    return out;
  },
  endList: (out, count) => out.length = count,
};

/** The units of a style, whose fractions the caller knows to be of type `N`. */
export function unitsOf<N extends number>(numbers: Numbers = "fixed"): Units<N> {
  if (numbers === "fixed" || numbers === "plain") {
    return (numbers === "fixed" ? FIXED : PLAIN) as unknown as Units<N>;
  }
  throw new TypeError(`numbers is ${JSON.stringify(numbers)}, but must be "plain" or "fixed".`);
}
