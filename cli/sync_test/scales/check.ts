// Operators take a `Fixed` for its raw integer, alike on every machine, so no match shows the
// mistake. Only the types do. The compiler is 24 MB, and so is the project's own, loaded on need.
import process from "node:process";
import { fileURLToPath } from "node:url";
import { oneLine } from "../../command/mod.ts";
import { Finding } from "../finding.ts";
import { formatPlace } from "../place.ts";
import type { MixUp } from "./mix_ups.ts";

/** What was found, or why nothing could be looked for. */
export interface ScaleReport {
  readonly mixUps: readonly MixUp[];
  readonly unchecked?: string;
}

/** Mix-ups that are described, at most. */
const MAX_DESCRIBED = 20;
const GET_COMPILER = "Run `npm install --save-dev typescript@6`.";

/** Looks for mix-ups in the modules at `urls`, of a game whose fractions are `Fixed`. */
export async function checkScales(urls: readonly string[]): Promise<ScaleReport> {
  const skipped = (unchecked: string): ScaleReport => ({ mixUps: [], unchecked });
  const paths = urls.filter((url) => /\.m?tsx?$/.test(url)).map((url) => fileURLToPath(url));
  if (paths.length === 0) return skipped("the game is not in TypeScript files.");
  if (!await hasCompiler()) return skipped(`that takes TypeScript 5.7 to 6. ${GET_COMPILER}`);
  try {
    const { programOf } = await import("./program.ts"), { mixUpsIn } = await import("./mix_ups.ts");
    const program = programOf(paths);
    return program ? { mixUps: mixUpsIn(program) } : skipped("Tickwire's types were not found.");
  } catch (error) {
    return skipped(`the compiler failed: ${oneLine(error)}`);
  }
}

/** Throws a {@linkcode Finding} if a mix-up is sure, or with `isStrict` if there is any. */
export function refuseMixUps({ mixUps }: ScaleReport, isStrict: boolean): void {
  const sure = mixUps.filter(({ isSure }) => isSure || isStrict);
  if (sure.length === 0) return;
  const what = `a Fixed is taken for an ordinary number, or the reverse:${describe(sure)}`;
  const doubts = doubtsOf(mixUps.filter((mixUp) => !sure.includes(mixUp)));
  const remedy = "Operators see a Fixed as its raw integer, which is 65,536 times its value.";
  throw new Finding(undefined, what, `${remedy}\n\n${doubts}`.trimEnd());
}

/** What a game that passed is told. Empty if there is nothing to say. */
export function scaleWarning({ mixUps, unchecked }: ScaleReport): string {
  return unchecked ? `Arithmetic on Fixed was not checked: ${unchecked}` : doubtsOf(mixUps);
}

function doubtsOf(mixUps: readonly MixUp[]): string {
  if (mixUps.length === 0) return "";
  return "Warning: these are 65,536 times off, unless raw steps are meant. If they are, say so " +
    `with \`as Fixed\` or \`as number\` on the operand:${describe(mixUps)}`;
}

function describe(mixUps: readonly MixUp[]): string {
  const more = mixUps.length - MAX_DESCRIBED;
  return mixUps.slice(0, MAX_DESCRIBED).map(({ place, expression, what, remedy }) =>
    `\n  ${formatPlace(place)}  ${expression}\n    ${what} ${remedy}`
  ).join("") + (more > 0 ? `\n  and ${more} more` : "");
}

async function hasCompiler(): Promise<boolean> {
  // As it loads it reads the settings of its watch mode, for which Deno would ask permission.
  const { env } = process;
  process.env = {};
  try {
    const { default: ts } = await import("typescript");
    // An older one cannot read Tickwire's types, and would find nothing. A newer has another API.
    return /^(5\.[7-9]|6)\./.test(ts.version);
  } catch {
    return false;
  } finally {
    process.env = env;
  }
}
