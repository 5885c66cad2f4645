// `deno task test:install`: `engines` is true of all that npm would install today.
import { assert, assertEquals } from "@std/assert";
import semver from "semver";
import manifest from "../../package.json" with { type: "json" };
import { testWith } from "../support/programs.ts";
import { scratchFolder } from "../support/scratch.ts";
import { Project } from "./project.ts";

testWith("npm", "every library runs on every Node that the package names", async (_, npm) => {
  using scratch = scratchFolder();
  const project = new Project(`${scratch.path}/project`);
  project.write("package.json", JSON.stringify({ ...manifest, scripts: {} }));
  await project.run(npm, "install", "--package-lock-only");
  const { packages } = JSON.parse(Deno.readTextFileSync(`${project.folder}/package-lock.json`));
  const needs = Object.entries(packages).filter(([path, { engines }]) => path && engines?.node)
    .map(([path, { engines }]) => [path, engines.node]);
  assert(needs.length > 3);
  assertEquals(needs.filter(([, range]) => !semver.subset(manifest.engines.node, range)), []);
});
