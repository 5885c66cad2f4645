// Rows hold Q16, and a step works in metres.

/** Metres in a step of Q16. */
export const METRE = 1 / 65536;

/** The nearest Q16 to a length or a speed. */
export function toSteps(metres: number): number {
  return Math.floor(metres * 65536 + 0.5) | 0;
}
