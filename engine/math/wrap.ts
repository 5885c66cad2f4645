import type { Fixed } from "./fixed_type.ts";

/** Hears of a value that 32 bits cannot hold, and of the field it was written to, if any. */
export type WrapListener = (value: number, field: string | undefined) => void;

let listener: WrapListener | undefined;

/** Reports every lossy result and write to `next`; `undefined` ends that. */
export function watchWraps(next: WrapListener | undefined): void {
  listener = next;
}

/** Rounds a raw result toward zero and wraps it into 32 bits. */
export function wrap(raw: number): Fixed {
  if (listener !== undefined && !(raw > -0x80000001 && raw < 0x80000000)) listener(raw, undefined);
  return (raw | 0) as Fixed;
}

/** The word that `field` stores for `value`, which should be a whole 32-bit number already. */
export function wrapForField(value: number, field: string): number {
  if (listener !== undefined && (value | 0) !== value) listener(value, field);
  return value | 0;
}
