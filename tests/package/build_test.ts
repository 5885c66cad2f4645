// What can be known of the npm package without a registry. install_check.ts has the rest.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { readdirSync } from "node:fs";
import config from "../../deno.json" with { type: "json" };
import manifest from "../../package.json" with { type: "json" };
import { build } from "../../tools/package/build.js";
import { Process, ROOT } from "../support/processes.ts";
import { testWith } from "../support/programs.ts";
import { scratchFolder } from "../support/scratch.ts";

Deno.test("package.json and deno.json agree on the version, the exports and the libraries", () => {
  assertEquals(manifest.version, config.version);
  for (const [name, source] of Object.entries(config.exports)) {
    assertEquals(manifest.exports[name], source.replace(/^\.(.*)\.ts$/, "./dist$1.js"));
  }
  for (const [name, range] of Object.entries(manifest.dependencies)) {
    assertEquals(config.imports[name], `npm:${name}@${range}`);
  }
  for (
    const [, specifier, name] of Deno.readTextFileSync(`${ROOT}deps.ts`).matchAll(
      /"(npm:(.+)@[^/]+)/g,
    )
  ) {
    assertEquals(specifier, config.imports[name]);
  }
});

testWith("node", "the built package", async ({ step }, node) => {
  using scratch = scratchFolder();
  const dist = `${scratch.path}/dist`;
  build(dist);
  Deno.copyFileSync(`${ROOT}package.json`, `${scratch.path}/package.json`);
  async function tickwire(...args: string[]) {
    const env = { PATH: scratch.path };
    const process = new Process(node, [`${dist}/cli/npm/tickwire.js`, ...args], { env });
    await process.exited;
    return process;
  }

  await step("imports just the libraries that it declares", () => {
    const imported = readdirSync(dist, { recursive: true, encoding: "utf8" })
      .filter((path) => path.endsWith(".js"))
      .flatMap((path) => [
        ...Deno.readTextFileSync(`${dist}/${path}`)
          .matchAll(/(?:^(?:import|export) (?:.* from )?|\bimport\()"((?:@[^/]+\/)?[^."][^/"]*)/gm),
      ])
      .map(([, name]) => name).filter((name) => !name.startsWith("node:"));
    assertEquals(
      [...new Set(imported)].sort(),
      Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).sort(),
    );
  });

  await step("says how to get Deno where it is missing", async () => {
    const { code, stderr } = await tickwire("server");
    assertMatch(stderr, /^.* was not found\. Run `npm install deno`.*\n$/);
    assertEquals(code, 1);
  });

  await step("names every command, and its version, without Deno", async () => {
    const { stdout: help } = await tickwire("--help"), wrong = await tickwire("serve");
    const names = /^Unknown command "serve"\. Choose (.*)\.\n$/.exec(wrong.stderr)![1].split(", ");
    assertEquals(names, Array.from(help.matchAll(/^ {2}(\S+)/gm), ([, name]) => name));
    assertEquals(wrong.code, 2);
    assertEquals((await tickwire("--version")).stdout, `${manifest.version}\n`);
  });

  await step("refuses a Deno that is too old", async () => {
    Deno.writeTextFileSync(`${scratch.path}/deno`, "#!/bin/sh\necho 1.46.3 /old/deno", {
      mode: 0o755,
    });
    const { code, stderr } = await tickwire("server");
    assert(stderr.includes("/old/deno is 1.46.3"), stderr);
    assertEquals(code, 1);
  });
});
