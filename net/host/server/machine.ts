import { Random } from "../../../engine/math/random.ts";
import type { System } from "../../lobby/system.ts";
import { systemClock } from "../system_clock.ts";

/** A `Random` whose next number cannot be worked out from its earlier ones. */
class SecureRandom extends Random {
  constructor() {
    super(0);
  }

  override bits(): number {
    return crypto.getRandomValues(new Int32Array(1))[0];
  }
}

/** This machine's clocks, and its secure generator. */
export const machine: System = {
  clock: systemClock,
  unixMs: () => Date.now(),
  isoTime: () => new Date().toISOString(),
  random: new SecureRandom(),
};
