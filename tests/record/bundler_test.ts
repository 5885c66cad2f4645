import { assert, assertEquals, assertMatch, assertThrows } from "@std/assert";
import { pathToFileURL } from "node:url";
import { Rules } from "../../engine/game/rules.ts";
import { Bundler } from "../../ui/host/bundle.ts";
import { scratchFolder } from "../support/scratch.ts";

Deno.test("a bundler that is kept", async ({ step }) => {
  using folder = scratchFolder();
  using bundler = new Bundler();
  const path = `${folder.path}/my gäme.ts`, url = pathToFileURL(path).href;
  function bundled(text, options) {
    Deno.writeTextFileSync(path, text);
    return bundler.bundle(`export * from ${JSON.stringify(url)};`, options);
  }
  const run = ({ script }) => import(`data:text/javascript,${encodeURIComponent(script)}`);

  await step("follows each edit, with its defines and banner", async () => {
    for (const n of [1, 2]) {
      const options = { define: { TENS: "10" }, banner: `const HUNDREDS = ${n}00;` };
      const made = await bundled(`export const n: number = HUNDREDS + TENS + ${n};`, options);
      assertEquals([(await run(made)).n, made.inputs], [101 * n + 10, [url]]);
    }
  });

  await step("names the place of a mistake, and a file that is missing", async () => {
    const { problem } = await bundled(`\nconst a = "é" +;`, {});
    assertEquals(problem, `${path}:2:16: Unexpected ";"`);
    const missing = await bundled(`import "./gone.ts";`, {});
    assertMatch(missing.problem, /:1:8: /);
    assert(missing.inputs.at(-1).endsWith("/gone.ts"));
  });

  await step("can share this copy of Tickwire, and map a stack to the source", async () => {
    const made = await bundled(
      `import { defineGame, input } from "tickwire";
      export const game = defineGame({
        name: "a", version: 1, maxPlayers: 1, input: { a: input.button() },
        step() { throw new Error("no"); },
      });`,
      { readable: true, externalTickwire: true, banner: "// one\n// two" },
    );
    const { game } = await run(made);
    assert(game instanceof Rules);
    assertEquals(made.inputs, [url]);
    assertMatch(assertThrows(() => game.schema.step()).stack, /me\.ts:4:/);
  });

  await step("gives up what is not done when it is closed", async () => {
    const pending = [bundled("", {}), bundled("", {})];
    bundler.close();
    for (const made of pending) assertMatch((await made).problem, /closed/);
  });
});
