// Dimensional analysis with one unit: the 65,536 by which a `Fixed` exceeds its value.
import { ONE } from "../../../engine/math/fixed.ts";

/** What is known of a number. */
export interface Scale {
  /** It is its meaning times 65,536 to this power: 0 if ordinary, 1 for a `Fixed`. NaN if unknown. */
  readonly power: number;
  /** Its value, if that is written out. */
  readonly constant?: number;
  /** What shows that it is not in raw steps, as any other ordinary number might be. */
  readonly proof?: "count" | "fraction";
}

export const UNKNOWN: Scale = { power: NaN };
export const ORDINARY: Scale = { power: 0 };
export const COUNT: Scale = { power: 0, proof: "count" };
export const FRACTION: Scale = { power: 0, proof: "fraction" };
export const FIXED: Scale = { power: 1 };

/** The scale of a number that is written out. */
export function constant(value: number): Scale {
  return { power: 0, constant: value, proof: Number.isInteger(value) ? undefined : "fraction" };
}

/** Whether it is right at any scale, as 0 is, or looks like raw steps, as 65536 and 0x4000 do. */
export function fitsAny({ constant }: Scale): boolean {
  return constant !== undefined && (constant % 256 === 0 || Math.abs(constant) >= ONE / 2 - 1);
}

/** Whether two numbers cannot be added or compared. */
export function clash(a: Scale, b: Scale): boolean {
  return !fitsAny(a) && !fitsAny(b) && Math.abs(a.power - b.power) > 0;
}

/** The scale of a number that may be any of `scales`, or their sum. */
export function common(scales: readonly Scale[]): Scale {
  const [first, ...others] = scales.filter((scale) => !fitsAny(scale));
  if (!first || others.some(({ power }) => power !== first.power)) return UNKNOWN;
  // `random.int(1, 65536)` may well be in raw steps.
  if (first.power === 0 && scales.some((scale) => scale.constant && fitsAny(scale))) return UNKNOWN;
  const isProven = others.every(({ proof }) => proof === first.proof);
  return { power: first.power, proof: isProven ? first.proof : undefined };
}

/** The power that multiplying by a number adds. */
export function powerAsFactor({ power, constant }: Scale): number {
  if (constant === undefined) return power;
  const size = Math.abs(constant);
  if (size === ONE || size === 1 / ONE) return Math.sign(size - 1);
  // 256 may be half of a conversion, and 32768 a half in raw steps.
  return [size, 1 / size].some((constant) => fitsAny({ power, constant })) ? NaN : 0;
}
