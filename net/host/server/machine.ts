import process from "node:process";
import { Random } from "../../../engine/math/random.ts";
import type { System, Thread } from "../../lobby/system.ts";
import { systemClock } from "../system_clock.ts";
import { wrapConsole } from "./game_console.ts";
import { VmWatchdog } from "./vm_watchdog.ts";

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

/** The thread that calls it, made ready to run a game's code. */
export function thisThread(): Thread {
  wrapConsole();
  const cpuMs = (): number => {
    const { user, system } = process.threadCpuUsage();
    return (user + system) / 1000;
  };
  return { ...machine, watchdog: new VmWatchdog(), cpuMs };
}
