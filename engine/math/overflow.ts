import type { Fixed } from "./fixed.ts";

let onOverflow: ((value: number) => void) | undefined;

/** Has `listener` told of each fixed-point result that does not fit; `undefined` ends that. */
export function watchOverflow(listener: ((value: number) => void) | undefined): void {
  onOverflow = listener;
}

/** Rounds a raw result toward zero and wraps it into 32 bits. */
export function wrap(raw: number): Fixed {
  if (onOverflow !== undefined && !(raw > -2147483649 && raw < 2147483648)) onOverflow(raw / 65536);
  return (raw | 0) as Fixed;
}
