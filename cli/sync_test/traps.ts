import { watchWraps } from "../../engine/math/wrap.ts";
import { Finding, placeOf } from "./finding.ts";

const USE_RANDOM = "It differs on every machine. Use world.random, which is part of the state.";
const USE_TICKS = "No two machines read the same time. Count with world.tick, or sum world.dt.";
const USE_FX =
  "Engines round it differently. Use fx.sin, fx.cos, fx.atan2, fx.sqrt and vec.length, " +
  "multiply for a power, or put a table of values in the game's data.";
const USE_CODE_UNITS = "It follows the player's language. Compare text with < and ===.";

/** What the language lets each engine approximate in its own way. */
const APPROXIMATED = ("sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh " +
  "exp expm1 log log2 log10 log1p pow cbrt hypot").split(" ");

type Report = (what: string, remedy: string) => void;
let report: Report | undefined;

/**
 * Puts a trap on every source of chance, time and platform-dependent arithmetic, until the result
 * is disposed of. They pass each call on, and spring only within {@linkcode watched}. Set them
 * before the game loads, so that `const { random } = Math` takes a trap too.
 */
export function setTraps(): Disposable {
  const undo: (() => void)[] = [];

  function trap(owner: object, key: string, name: string, remedy: string): void {
    const original = Reflect.get(owner, key), spring = () => report?.(`${name} was called`, remedy);
    const handler: ProxyHandler<typeof original> = {
      apply: (target, self, args) => (spring(), Reflect.apply(target, self, args)),
      construct(target, args, newTarget) {
        // A date that is given its time reads no clock.
        if (args.length === 0) spring();
        return Reflect.construct(target, args, newTarget);
      },
    };
    Reflect.set(owner, key, new Proxy(original, handler));
    undo.push(() => Reflect.set(owner, key, original));
  }

  trap(Math, "random", "Math.random", USE_RANDOM);
  trap(crypto, "getRandomValues", "crypto.getRandomValues", USE_RANDOM);
  trap(crypto, "randomUUID", "crypto.randomUUID", USE_RANDOM);
  trap(Date, "now", "Date.now", USE_TICKS);
  trap(globalThis, "Date", "new Date()", USE_TICKS);
  trap(performance, "now", "performance.now", USE_TICKS);
  trap(String.prototype, "localeCompare", "localeCompare", USE_CODE_UNITS);
  for (const name of APPROXIMATED) trap(Math, name, `Math.${name}`, USE_FX);
  return { [Symbol.dispose]: () => undo.reverse().forEach((restore) => restore()) };
}

/** Runs the game's code for `tick`, and throws a {@linkcode Finding} for its first mistake. */
export function watched<T>(tick: number, run: () => T): T {
  // Noted and thrown afterwards, since the game might catch what is thrown through it.
  let finding: Finding | undefined;
  report = (what, remedy) =>
    finding ??= new Finding(tick, `${what}${placeOf(new Error())}.`, remedy);
  watchWraps(reportWrap);
  try {
    const result = run();
    if (!finding) return result;
  } catch (error) {
    const remedy = tick === 0
      ? "No match could start. Look at the game's level and setup, and at the data that they read."
      : "On a server this would close the room. The game must take any input and command.";
    finding ??= new Finding(tick, `the game threw${placeOf(error)}: ${error}`, remedy);
  } finally {
    report = undefined;
    watchWraps(undefined);
  }
  throw finding;
}

function reportWrap(value: number, field: string | undefined): void {
  if (field === undefined && !Number.isFinite(value)) {
    report?.(
      "fixed-point arithmetic divided by zero, or was given something that is no number",
      "The result is 0. Test the divisor first.",
    );
  } else if (field === undefined) {
    report?.(
      `fixed-point arithmetic overflowed, with a result of ${Math.round(value / 65536)}`,
      "The range is -32768 to 32767, so nothing over 181 can be squared. Use vec.within or " +
        "vec.distance for distances, fx.scale for ratios, or larger units.",
    );
  } else if (Number.isInteger(value)) {
    report?.(
      `${value} overflowed the 32 bits of ${field}`,
      "Keep it in range. Multiply fixed-point numbers with fx.mul, not *. If it is meant to wrap, " +
        "say so with `| 0`.",
    );
  } else {
    report?.(
      `${value} was written to ${field}, which holds whole numbers,`,
      "The fraction is lost. Round it with Math.floor, or declare a field.fixed and compute it " +
        "with fixed(0.5), fx.mul and fx.div.",
    );
  }
}
