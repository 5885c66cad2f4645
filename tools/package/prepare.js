// @ts-check
// What npm runs before it packs Tickwire, or installs it from git or from a folder.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

// So that `npm pack` works in a fresh clone. The flags undo those that the outer npm may pass on.
if (!existsSync("node_modules/typescript")) {
  const flags = "--include=dev --global=false --dry-run=false --no-package-lock --ignore-scripts";
  execSync(`npm install --prefix . ${flags}`, { stdio: ["ignore", "ignore", "inherit"] });
}
const { build } = await import("./build.js");
build("dist");
