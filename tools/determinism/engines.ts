// The JavaScript engines that can run the bundled scenes, and how to find each.
import { findProgram } from "../../tests/support/programs.ts";

/** A JavaScript engine. */
export interface Engine {
  readonly name: string;
  /** The command that runs a script, which follows it; `undefined` if it is not installed. */
  readonly command: readonly string[] | undefined;
  /** How to get it. */
  readonly remedy: string;
}

/** Where `tools/determinism/install.sh` puts Deno for arm64, unless the variable says otherwise. */
const ARM64_DENO = Deno.env.get("TICKWIRE_ARM64_DENO") ??
  `${Deno.env.get("HOME")}/.cache/tickwire/deno-arm64-${Deno.version.deno}/deno`;
/** Where Debian keeps arm64's C library. */
const ARM64_ROOT = "/usr/aarch64-linux-gnu";
const RUN = ["run", "--no-config", "--quiet"];

/** All four engines. */
export function listEngines(): Engine[] {
  const jsc = findProgram("jsc"), qemu = findProgram("qemu-aarch64");
  const spiderMonkey = findProgram("js140", "js128", "js115", "js102");
  return [
    { name: `V8 on ${Deno.build.arch}`, command: [Deno.execPath(), ...RUN], remedy: "" },
    {
      name: "JavaScriptCore",
      command: jsc ? [jsc] : undefined,
      remedy: "put jsc on PATH",
    },
    {
      name: "SpiderMonkey",
      command: spiderMonkey ? [spiderMonkey] : undefined,
      remedy: "put js102 or a later one on PATH",
    },
    {
      name: "V8 on arm64, under qemu",
      command: qemu && exists(ARM64_ROOT) && exists(ARM64_DENO)
        ? [qemu, "-L", ARM64_ROOT, ARM64_DENO, ...RUN]
        : undefined,
      remedy: `it needs qemu-aarch64, ${ARM64_ROOT} and ${ARM64_DENO}`,
    },
  ];
}

function exists(path: string): boolean {
  try {
    Deno.statSync(path);
    return true;
  } catch {
    return false;
  }
}
