import { format } from "node:util";
import { STREAMS } from "../log.ts";
import { checkIn } from "./vm_watchdog.ts";

const { stdout, stderr } = STREAMS;
const OUTLETS = { log: stdout, info: stdout, debug: stdout, warn: stderr, error: stderr };
/** These format values too, but print for themselves. */
const OTHERS = ["assert", "dir", "group", "table", "trace"];

let isWrapped = false;

/**
 * Sends what a game prints under the watchdog the way of the log, where no tick waits for it. For all
 * other code, this thread's console stays as it was.
 */
export function wrapConsole(): void {
  if (isWrapped) return;
  isWrapped = true;
  for (const method of [...Object.keys(OUTLETS), ...OTHERS]) {
    const own = Reflect.get(console, method), outlet = Reflect.get(OUTLETS, method);
    Reflect.set(console, method, (...values: unknown[]): void => {
      if (checkIn() && outlet) outlet.print(format(...values));
      else Reflect.apply(own, console, values);
      checkIn();
    });
  }
}
