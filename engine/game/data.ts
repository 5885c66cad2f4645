import type { Fixed } from "../math/fixed.ts";
import { type Numbers, outOfRange, toFixed } from "../math/numbers.ts";
import { StyledData } from "./styled_data.ts";

/** Data that {@linkcode whole} has marked. */
export class Whole<D> {
  readonly #value: D;

  /** Call {@linkcode whole}. */
  constructor(value: D) {
    this.#value = value;
  }

  /**
   * What was marked.
   *
   * @ignore
   */
  unwrap(): D {
    return this.#value;
  }
}

/**
 * Keeps a number in `data`, or every number in a part of it, an ordinary integer where the others
 * become `Fixed`: a price, a count, a colour, a map of tiles.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { defineGame, fixed, input, OfflineMatch, whole } from "@tickwire/tickwire";
 *
 * const game = defineGame({
 *   name: "shop",
 *   version: 1,
 *   maxPlayers: 1,
 *   input: { buy: input.button() },
 *   data: { speed: 4.5, prices: whole({ sword: 300, castle: 90_000 }) },
 *   step() {},
 * });
 * const { data } = new OfflineMatch(game).world;
 * assertEquals([data.speed, 1000 - data.prices.sword], [fixed(4.5), 700]);
 * ```
 */
export function whole<D>(value: D): Whole<D> {
  return new Whole(value);
}

/**
 * JSON-like data, frozen, as it was typed.
 *
 * @ignore
 */
export type PlainData<D> = D extends Whole<infer W> ? PlainData<W>
  : D extends StyledData ? D
  : D extends object ? { readonly [K in keyof D]: PlainData<D[K]> }
  : D;

/** JSON-like data, frozen, with each number in fixed point unless it is marked `whole`. */
export type FixedData<D> = D extends number ? Fixed
  : D extends Whole<infer W> ? PlainData<W>
  : D extends StyledData<infer F> ? F
  : D extends object ? { readonly [K in keyof D]: FixedData<D[K]> }
  : D;

/**
 * The data `D`, in a game whose fractions are `N`.
 *
 * @ignore
 */
export type Data<D, N extends number> = number extends N ? PlainData<D> : FixedData<D>;

/** A frozen copy of a game's read-only data. `path` names the value in an error. */
export function loadData(value: unknown, numbers: Numbers | "whole", path = "data"): unknown {
  if (value === undefined || value === null) return value;
  if (typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number") return loadNumber(value, numbers, path);
  if (value instanceof Whole) return loadData(value.unwrap(), "whole", path);
  if (value instanceof StyledData) return numbers === "fixed" ? value.inFixed() : value;
  if (Array.isArray(value)) {
    return Object.freeze(value.map((item, i) => loadData(item, numbers, `${path}[${i}]`)));
  }
  if (Object.getPrototypeOf(value) !== Object.prototype) {
    throw new TypeError(
      `${path} is not plain data. Use numbers, text, booleans, arrays and objects.`,
    );
  }
  const entries = Object.entries(value)
    .map(([key, member]) => [key, loadData(member, numbers, `${path}.${key}`)]);
  return Object.freeze(Object.fromEntries(entries));
}

function loadNumber(value: number, numbers: Numbers | "whole", path: string): number {
  if (numbers === "fixed") return toFixed(value, path);
  if (numbers === "whole" && !Number.isSafeInteger(value)) {
    throw outOfRange(path, "a whole number", value);
  }
  if (!Number.isFinite(value)) throw outOfRange(path, "a finite number", value);
  // The checksum cannot tell -0 from 0, so a game must not be able to.
  return value + 0;
}
