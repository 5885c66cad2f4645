import { type Fixed, fixed } from "../math/fixed.ts";

/** JSON-like data, frozen, with each number in fixed point. */
export type FixedData<D> = D extends number ? Fixed
  : D extends object ? { readonly [K in keyof D]: FixedData<D[K]> }
  : D;

/** Converts a game's read-only data. `path` names the value in an error. */
export function toFixedData(value: unknown, path = "data"): unknown {
  if (value === undefined || value === null) return value;
  if (typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number") {
    try {
      return fixed(value);
    } catch (error) {
      throw new RangeError(`${path}: ${(error as Error).message}`);
    }
  }
  if (Array.isArray(value)) {
    return Object.freeze(value.map((item, i) => toFixedData(item, `${path}[${i}]`)));
  }
  if (Object.getPrototypeOf(value) !== Object.prototype) {
    throw new TypeError(
      `${path} is not plain data. Use numbers, text, booleans, arrays and objects.`,
    );
  }
  const entries = Object.entries(value).map(([key, v]) => [key, toFixedData(v, `${path}.${key}`)]);
  return Object.freeze(Object.fromEntries(entries));
}
