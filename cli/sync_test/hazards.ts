// All that gives one machine another value than the next: chance, clocks, the player's language,
// and the arithmetic that ECMAScript lets each engine approximate in its own way.
import type { Numbers } from "../../engine/math/numbers.ts";

/** How to mend a mistake, in each style of numbers. */
export type Remedy = Readonly<Record<Numbers, string>>;

/** Makes a trapped call, with its own arguments or with others. */
export type Invocation = (args?: unknown[]) => unknown;

/** What a machine would answer. It gives the same answers in every thread. */
export interface Machine {
  /** A random number from 0 up to 1. */
  draw(): number;
  /** What a clock that started at 0 reads. */
  elapsedMs(): number;
  /** Its own approximation of `value`. */
  approximate(value: number): number;
  /** Its own order of two texts. */
  collate(order: number): number;
}

/** Something that the rules must not depend on. */
export interface Hazard {
  /** What a report calls it. */
  readonly name: string;
  readonly remedy: Remedy;
  /** Whether one machine always gives one result, as it does not for chance or a clock. */
  readonly isRepeatable?: boolean;
  /** Whether engines agree on the result for these arguments. */
  isAgreed?(args: readonly unknown[]): boolean;
  /** The call's result on `machine`. */
  on(machine: Machine, call: Invocation, args: readonly unknown[]): unknown;
}

/** A hazard that is a function of the platform: `owner[key]`. */
export interface BuiltInHazard extends Hazard {
  readonly owner: object;
  readonly key: string;
}

const always = (remedy: string): Remedy => ({ plain: remedy, fixed: remedy });

const USE_RANDOM = always(
  "It differs on every machine. Use world.random, which is part of the state.",
);
const USE_TICKS = always(
  "No two machines read the same time. Count with world.tick, or sum world.dt.",
);
const USE_EXACT: Remedy = {
  plain: "Engines round it differently. Use Tickwire's math.sin, math.cos, math.atan2, math.pow, " +
    "math.exp, math.log or vec2.length, which are the same everywhere.",
  fixed: "Engines round it differently. Use fx.sin, fx.cos, fx.atan2, fx.sqrt and vec.length, " +
    "multiply for a power, or write the values out in the game's data.",
};
const USE_CODE_UNITS = always("It follows the player's language. Compare text with < and ===.");

const APPROXIMATED = ("sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh " +
  "exp expm1 log log2 log10 log1p pow cbrt hypot").split(" ");
const START_MS = Date.UTC(2025, 0, 1);

const approximate: Hazard["on"] = (machine, call) => machine.approximate(call() as number);
const nowMs = (machine: Machine): number => START_MS + machine.elapsedMs();

/** The `**` operator, on operands for which {@linkcode isAgreedPower} is false. */
export const POWER: Hazard = { name: "**", remedy: USE_EXACT, isRepeatable: true, on: approximate };

/** The platform's hazards, as they are in this thread. */
export function builtInHazards(): BuiltInHazard[] {
  function hazard(name: string, remedy: Remedy, on: Hazard["on"], path = name): BuiltInHazard {
    const keys = path.split("."), key = keys.pop()!;
    const owner = keys.reduce<object>((outer, name) => Reflect.get(outer, name), globalThis);
    return { name, remedy, on, key, owner };
  }
  const ofTemporal = (key: string, read: (time: Temporal.ZonedDateTime) => unknown) =>
    hazard(`Temporal.Now.${key}`, USE_TICKS, (machine) => {
      return read(Temporal.Instant.fromEpochMilliseconds(nowMs(machine)).toZonedDateTimeISO("UTC"));
    });
  return [
    hazard("Math.random", USE_RANDOM, (machine) => machine.draw()),
    hazard("crypto.getRandomValues", USE_RANDOM, (machine, call) => {
      const array = call() as Uint8Array, { buffer, byteOffset, byteLength } = array;
      const bytes = new Uint8Array(buffer, byteOffset, byteLength);
      for (let i = 0; i < byteLength; i++) bytes[i] = machine.draw() * 256;
      return array;
    }),
    hazard("crypto.randomUUID", USE_RANDOM, (machine) => {
      const digit = (): string => Math.floor(machine.draw() * 16).toString(16);
      return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, digit);
    }),
    hazard("Date.now", USE_TICKS, nowMs),
    hazard("new Date()", USE_TICKS, (machine, call) => {
      const time = nowMs(machine), date = call([time]);
      // Without `new` it gives text, and takes no time.
      return typeof date === "string" ? String(new Date(time)) : date;
    }, "Date"),
    hazard("performance.now", USE_TICKS, (machine) => machine.elapsedMs()),
    ofTemporal("instant", (time) => time.toInstant()),
    ofTemporal("zonedDateTimeISO", (time) => time),
    ofTemporal("plainDateTimeISO", (time) => time.toPlainDateTime()),
    ofTemporal("plainDateISO", (time) => time.toPlainDate()),
    ofTemporal("plainTimeISO", (time) => time.toPlainTime()),
    hazard(
      "localeCompare",
      USE_CODE_UNITS,
      (machine, call) => machine.collate(call() as number),
      "String.prototype.localeCompare",
    ),
    ...APPROXIMATED.map((key) => ({
      ...hazard(`Math.${key}`, USE_EXACT, approximate),
      isRepeatable: true,
      isAgreed: (args: readonly unknown[]) => isAgreedCall(key, args.map(Number)),
    })),
  ];
}

/**
 * Whether V8, SpiderMonkey and JavaScriptCore give one `base ** exponent`. They do where the
 * language defines it, where a whole power needs no rounding, and for a square and a square root,
 * which each computes as `x * x` and `Math.sqrt(x)`. They differ on a cube already.
 */
export function isAgreedPower(base: number, exponent: number): boolean {
  if (!Number.isFinite(base) || !Number.isFinite(exponent) || base === 0 || base === 1) return true;
  if (exponent === 0 || exponent === 2 || exponent === 0.5) return true;
  if (!Number.isInteger(exponent)) return base < 0;
  // Near the ends of a double's range an engine's intermediate results overflow.
  const size = Math.abs(base ** exponent);
  if (size < 1e-300 || size > 1e300) return false;
  const odd = oddPart(base);
  return odd === 1 || exponent > 0 && odd ** exponent <= Number.MAX_SAFE_INTEGER;
}

function isAgreedCall(key: string, args: readonly number[]): boolean {
  const [x, y] = args;
  if (key === "pow") return isAgreedPower(x, y);
  if (key === "log2") return Number.isSafeInteger(x) && x > 0 && oddPart(x) === 1;
  if (key === "log10") return /^10{0,15}$/.test(String(x));
  if (["log", "acos", "acosh"].includes(key)) return x === 1;
  return key !== "atan2" && args.every((value) => value === 0);
}

/** A finite number other than 0 is an odd whole number times a power of two. Gives the former. */
function oddPart(value: number): number {
  let odd = Math.abs(value);
  while (!Number.isInteger(odd)) odd *= 2;
  while (odd % 2 === 0) odd /= 2;
  return odd;
}
