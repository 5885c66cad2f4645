import { assert, assertEquals } from "@std/assert";
import { gzipSync } from "node:zlib";
import "../../mod.ts";
import { bundle } from "../../ui/host/bundle.ts";

const LIMIT_BYTES = 60_000;
/** All that a game needs to be defined, played over a network and drawn. Physics comes with it. */
const CLIENT = "connect, defineGame, field, fixed, fx, input, table, vec, vector, View";

Deno.test("the client with its physics is under 60 KB, minified and gzipped", async () => {
  const { script, problem, inputs } = await bundle(`export { ${CLIENT} } from "tickwire";`);
  assertEquals(problem, undefined);
  assert(inputs.some((url) => url.endsWith("/physics/solver/contact_solver.ts")));
  const bytes = gzipSync(script, { level: 9 }).length;
  console.log(`The client is ${script.length} bytes minified, and ${bytes} gzipped.`);
  assert(bytes < LIMIT_BYTES, `It is ${bytes - LIMIT_BYTES} bytes over.`);
});
