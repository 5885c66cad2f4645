import { oneLine, RunError } from "../../net/host/errors.ts";
import { OFF } from "./flag.ts";
import { helpText } from "./help.ts";
import { type CommandSpec, type Flags, type FlagValues, parseCall } from "./parse.ts";
import { valuesOf } from "./variable.ts";

/** One Ctrl-C arrives again through each launcher above the process, such as npx. */
const SIGNAL_ECHO_MS = 500;

/** A command's work. It gives its exit status, or nothing for success. */
export type Main<F extends Flags> = (
  flags: FlagValues<F>,
  operands: string[],
) => number | void | Promise<number | void>;

/**
 * Runs a command: answers `--help`, checks the flags, calls `main`, and ends the process with its
 * status. Whatever is thrown becomes one line on standard error.
 */
export async function runCommand<F extends Flags>(
  spec: CommandSpec<F>,
  main: Main<F>,
  args: readonly string[] = Deno.args,
): Promise<never> {
  try {
    if (args.includes("--help") || args.includes("-h")) {
      console.log(helpText(spec));
      Deno.exit(0);
    }
    const { flags, operands } = parseCall(spec, args);
    Deno.exit(await main(flags, operands) ?? 0);
  } catch (error) {
    console.error(oneLine(error));
    if (error instanceof RunError) Deno.exit(error.exitStatus);
    if (wantsStack()) console.error(error);
    Deno.exit(1);
  }
}

/** Calls `stop` at the first SIGINT or SIGTERM. A second one ends the process at once. */
export function onStopSignal(stop: (signal: Deno.Signal) => void): void {
  let firstMs: number | undefined;
  const other = Deno.build.os === "windows" ? "SIGBREAK" : "SIGTERM";
  for (const signal of ["SIGINT", other] as const) {
    Deno.addSignalListener(signal, () => {
      if (firstMs === undefined) {
        firstMs = performance.now();
        stop(signal);
      } else if (performance.now() - firstMs > SIGNAL_ECHO_MS) Deno.exit(1);
    });
  }
}

/** An error that nobody foresaw is a bug, and `TICKWIRE_DEBUG=1` shows where it is. */
function wantsStack(): boolean {
  const variable = "TICKWIRE_DEBUG";
  const { state } = Deno.permissions.querySync({ name: "env", variable });
  return state === "granted" &&
    valuesOf(variable, Deno.env.get(variable)).some((text) => !OFF.test(text));
}
