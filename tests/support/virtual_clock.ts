import { setImmediate } from "node:timers";
import { VirtualClock } from "../../net/simulator/virtual_clock.ts";

/** A virtual clock at 0 ms, on this runtime's event loop. */
export function virtualClock(): VirtualClock {
  return new VirtualClock(() => new Promise((resolve) => setImmediate(resolve)));
}
