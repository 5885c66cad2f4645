// `deno task determinism`: plays the same scenes on every JavaScript engine that is installed.
import { fileURLToPath } from "node:url";
import { flag, runCommand, RunError } from "../cli/command/mod.ts";
import { type Engine, listEngines } from "./determinism/engines.ts";
import {
  differences,
  type Expected,
  type Hashes,
  objection,
  VERSION,
} from "./determinism/verdict.ts";

const SCENES = fileURLToPath(new URL("./determinism/script.ts", import.meta.url));
const EXPECTED = new URL("./determinism/expected.json", import.meta.url);

await runCommand({
  name: "deno task determinism",
  summary: "Checks that every installed JavaScript engine gives the committed hashes. With " +
    "TICKWIRE_REQUIRE_PROGRAMS=1, an engine that is missing is a failure.",
  flags: {
    update: flag.toggle({ help: "Record the hashes of a new simulation version." }),
  },
}, async ({ update }) => {
  const engines = listEngines(), missing = engines.filter(({ command }) => !command);
  for (const { name, remedy } of missing) console.log(`${name} was not found: ${remedy}.`);
  if (missing.length > 0 && Deno.env.get("TICKWIRE_REQUIRE_PROGRAMS")) {
    throw new RunError(`${missing[0].name} is missing. Run tools/determinism/install.sh.`);
  }
  const hashes = await playOnAll(engines.filter(({ command }) => command));
  const expected: Expected = JSON.parse(await Deno.readTextFile(EXPECTED));
  const problem = objection(hashes, VERSION, expected, update);
  if (problem) throw new RunError(problem);
  if (update) {
    const record: Expected = { simulationVersion: VERSION, hashes };
    await Deno.writeTextFile(EXPECTED, JSON.stringify(record, null, 2) + "\n");
  }
  console.log(`These are the hashes of simulation version ${VERSION}.`);
});

/** Gives the hashes on which the engines agree, and throws if they do not. */
async function playOnAll(engines: readonly Engine[]): Promise<Hashes> {
  const script = await Deno.makeTempFile({ prefix: "tickwire-scenes-", suffix: ".js" });
  try {
    await run("The bundler", [Deno.execPath(), "bundle", "--format=iife", "-o", script, SCENES]);
    const results: Hashes[] = [];
    for (const { name, command } of engines) {
      const hashes: Hashes = JSON.parse(await run(name, [...command!, script]));
      if (results.length === 0) printRow("engine", Object.keys(hashes));
      printRow(name, Object.values(hashes));
      results.push(hashes);
    }
    results.forEach((hashes, i) => {
      const scenes = differences(hashes, results[0]).join(", ");
      if (scenes) {
        throw new RunError(`${engines[i].name} differs from ${engines[0].name}: ${scenes}.`);
      }
    });
    return results[0];
  } finally {
    await Deno.remove(script);
  }
}

function printRow(name: string, cells: readonly string[]): void {
  console.log(name.padEnd(26) + cells.map((cell) => cell.padEnd(13)).join("").trimEnd());
}

async function run(name: string, [program, ...args]: readonly string[]): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(program, { args }).output();
  const [out, errors] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  if (!success) throw new RunError(`${name} failed: ${(errors || out).trim().split("\n")[0]}`);
  return out;
}
