import { spawnSync } from "node:child_process";

/** The oldest release that Tickwire is tested on. */
const OLDEST = "2.9";
const NEED = `Tickwire's commands run on Deno ${OLDEST} or later`;
const REMEDY = "Run `npm install deno` in this project, or install it from https://deno.com.";
/** The `deno` that npm installs can be a script that passes no signal on. This finds the binary. */
const PROBE = `deno eval --no-config "console.log(Deno.version.deno + ' ' + Deno.execPath())"`;

/** The Deno on PATH, where npx puts a project's own first; or why there is none to use. */
export function findDeno(): { path: string } | { problem: string } {
  // Through a shell, since on Windows that script is a .cmd file.
  const { stdout } = spawnSync(PROBE, { shell: true, encoding: "utf8" });
  const [, version, path] = /^(\d+\.\d+\S*) (.+)$/m.exec(stdout ?? "") ?? [];
  if (path === undefined) return { problem: `${NEED}, which was not found. ${REMEDY}` };
  if (version.localeCompare(OLDEST, "en", { numeric: true }) >= 0) return { path };
  return { problem: `${NEED}, and ${path} is ${version}. ${REMEDY}` };
}
