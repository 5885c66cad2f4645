import type { Numbers } from "../../engine/math/numbers.ts";
import { watchWraps } from "../../engine/math/wrap.ts";
import { InvariantError, invariants } from "../../engine/state/invariant.ts";
import { Finding } from "./finding.ts";
import { builtInHazards, type Hazard, type Invocation, POWER, type Remedy } from "./hazards.ts";
import { at, callerPlace, type Place, placeOf } from "./place.ts";

/** Answers in place of the hazards that the game's modules use as they load. */
export interface LoadListener {
  /** Whether it wants to. Finding a call's place is slow. */
  hears(hazard: Hazard): boolean;
  answer(hazard: Hazard, place: Place, call: Invocation, args: unknown[]): unknown;
}

let report: ((what: string, remedy: Remedy | string, place?: Place) => void) | undefined;
let loadListener: LoadListener | undefined;

/**
 * Puts a trap on every hazard and turns the engine's assertions on, in this thread, until the result
 * is disposed of. A trap passes each call on, but within {@linkcode watched} and
 * {@linkcode loading}. Set them before the game loads, so that `const { sin } = Math` takes one too.
 */
export function setTraps(): Disposable {
  const wereEnabled = invariants.enabled;
  const undo: (() => void)[] = [() => invariants.enabled = wereEnabled];
  invariants.enabled = true;
  for (const hazard of builtInHazards()) {
    const { owner, key } = hazard, original = Reflect.get(owner, key);
    const handler: ProxyHandler<typeof original> = {
      apply: (target, self, args) => spring(hazard, args, () => Reflect.apply(target, self, args)),
      construct(target, args, newTarget) {
        const call: Invocation = (others = args) => Reflect.construct(target, others, newTarget);
        // A date that is given its time reads no clock.
        return (args.length > 0 ? call() : spring(hazard, args, call)) as object;
      },
    };
    Reflect.set(owner, key, new Proxy(original, handler));
    undo.push(() => Reflect.set(owner, key, original));
  }
  return { [Symbol.dispose]: () => undo.reverse().forEach((restore) => restore()) };
}

/** Tells whoever watches that `hazard` is being used, and gives the call's result. */
export function spring(hazard: Hazard, args: unknown[], call: Invocation, place?: Place): unknown {
  report?.(
    hazard === POWER ? `${args.join(" ** ")} was computed` : `${hazard.name} was called`,
    hazard.remedy,
    place,
  );
  if (!loadListener?.hears(hazard) || hazard.isAgreed?.(args)) return call();
  place ??= callerPlace(spring);
  return place ? loadListener.answer(hazard, place, call, args) : call();
}

/** Loads the game, with `listener` answering for the hazards that it uses meanwhile. */
export async function loading<T>(listener: LoadListener, load: () => Promise<T>): Promise<T> {
  loadListener = listener;
  try {
    return await load();
  } finally {
    loadListener = undefined;
  }
}

/** Whether the game's rules are running, and not its bot or anything else that may use a hazard. */
export function isWatching(): boolean {
  return report !== undefined;
}

/** Runs the game's rules for `tick`, and throws a {@linkcode Finding} for their first mistake. */
export function watched<T>(tick: number, numbers: Numbers, run: () => T): T {
  // Noted and thrown afterwards, since the game might catch what is thrown through it.
  let finding: Finding | undefined;
  report = (what, remedy, place) => {
    const advice = typeof remedy === "string" ? remedy : remedy[numbers];
    finding ??= new Finding(tick, `${what}${at(place ?? placeOf(new Error()))}.`, advice);
  };
  // With plain numbers a write is rounded by design, and what does not fit throws.
  if (numbers === "fixed") watchWraps(reportWrap);
  try {
    const result = run();
    if (!finding) return result;
  } catch (error) {
    const remedy = tick === 0
      ? "No match could start. Look at the game's level and setup, and at the data that they read."
      : "On a server this would close the room. The game must take any input and command.";
    finding ??= thrown(tick, "the game", error, causeOf(error) + remedy);
  } finally {
    report = undefined;
    watchWraps(undefined);
  }
  throw finding;
}

/** The finding for an error that came out of `who`. */
export function thrown(tick: number, who: string, error: unknown, remedy: string): Finding {
  const where = at(placeOf(error));
  if (!(error instanceof InvariantError)) {
    return new Finding(tick, `${who} threw${where}: ${error}`, remedy);
  }
  return new Finding(
    tick,
    `an assertion in the engine failed${where}: ${error.message}`,
    "This is a fault of Tickwire's. Please report it, with the game and this command.",
  );
}

/** Where to look, if `error` refuses what is no finite number. That is made far from its write. */
function causeOf(error: unknown): string {
  return error instanceof RangeError && /, not (NaN|-?Infinity)\.$/.test(error.message)
    ? "Look for a division by zero, the root of a negative number, or an undefined operand. "
    : "";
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
