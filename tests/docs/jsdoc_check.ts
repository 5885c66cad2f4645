// `deno task test:jsdoc`: it type-checks every example, which is too slow for the suite.
import { assert } from "@std/assert";
import config from "../../deno.json" with { type: "json" };
import { Process } from "../support/processes.ts";
import { outputOf } from "./play_tutorial.ts";

const entryPoints = Object.values(config.exports);
const deno = (...args: string[]) => outputOf(new Process(Deno.execPath(), args));

// In one call, since the other entry points name the types of mod.ts.
Deno.test("every export has JSDoc, and names only exported types", async () => {
  await deno("doc", "--lint", ...entryPoints);
});

Deno.test("the examples in JSDoc compile and run", async () => {
  const output = await deno("test", "--doc", "-A", "engine", "net", ...entryPoints);
  assert(/ok \| [1-9]\d* passed/.test(output), output);
});
