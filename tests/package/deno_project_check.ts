// Part of `deno task test:install`: a project with no lock file asks the registry for versions.
import { assertMatch } from "@std/assert";
import { relative } from "node:path";
import { Guide } from "../docs/guide.ts";
import { outputOf, tutorial } from "../docs/play_tutorial.ts";
import { Process, ROOT } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";

const root = new URL("../../", import.meta.url).href;

Deno.test("a Deno project with no configuration imports mod.ts and testing.ts", async () => {
  using scratch = scratchFolder();
  for (const name of ["game.ts", "game_test.ts"]) {
    const code = tutorial.files[name].replace('"tickwire"', `"${root}mod.ts"`)
      .replace('"tickwire/testing"', `"${root}testing.ts"`);
    Deno.writeTextFileSync(`${scratch.path}/${name}`, code);
  }
  const test = new Process(Deno.execPath(), ["test"], { cwd: scratch.path });
  assertMatch(await outputOf(test), /1 passed/);
});

Deno.test("a Deno project that links the checkout hosts its game and serves its page", async () => {
  using scratch = scratchFolder();
  tutorial.saveFilesIn(scratch.path);
  const config = new Guide("install.md").files["deno.json"];
  Deno.writeTextFileSync(
    `${scratch.path}/deno.json`,
    config.replaceAll("../tickwire", relative(scratch.path, ROOT)),
  );
  Deno.writeTextFileSync(
    `${scratch.path}/main.ts`,
    `import { startServer } from "tickwire/host";
    await using server = await startServer({ game: new URL("game.ts", import.meta.url), port: 0 });
    console.log((await (await fetch(server.url + "/page.js")).text()).match(/coinsTaken|^.*built.*/m)[0]);`,
  );
  const host = new Process(Deno.execPath(), ["run", "-A", "main.ts"], { cwd: scratch.path });
  assertMatch(await outputOf(host), /^coinsTaken$/m);
});
