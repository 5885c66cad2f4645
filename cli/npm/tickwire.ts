#!/usr/bin/env node
// `npx tickwire COMMAND`: Node finds Deno, and runs the command with its task's permissions.
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { constants } from "node:os";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { findDeno } from "./find_deno.ts";

const HELP = `Usage: npx tickwire COMMAND [flags]

  init        Write a small game to start from.
  dev         Run a server that follows your edits, with the match going on.
  server      Run matches, and serve the game's page.
  bot         Play with headless clients, to test a game or load a server.
  sync-test   Find what would make a game desync.
  replay      Check, describe, compare and rerun replays.
  map         Turn a map from the Tiled editor into a module that a game imports.
  relay       Put a bad network in front of a server.

Each command explains its flags with --help.`;

/** The build writes these, from the tasks of deno.json. */
const commands: Record<string, { flags: string[]; script: string }> = readJson("commands.json");
const [name, ...args] = process.argv.slice(2);

if (name === undefined) exit(2, HELP);
if (["--help", "-h", "help"].includes(name)) exit(0, HELP);
if (["--version", "-v"].includes(name)) exit(0, readJson("../../../package.json").version);
if (!Object.hasOwn(commands, name)) {
  exit(2, `Unknown command ${JSON.stringify(name)}. Choose ${Object.keys(commands).join(", ")}.`);
}

const deno = findDeno();
if ("problem" in deno) exit(1, deno.problem);

const { flags, script } = commands[name];
const child = spawn(deno.path, [
  "run",
  "--unstable-net",
  // npm has installed and locked the packages. Deno should only read them.
  "--node-modules-dir=manual",
  "--no-lock",
  // A game that a bundler builds too may leave the extensions off its imports.
  "--sloppy-imports",
  // Installed from a folder, this is in a checkout, whose import map would give a game other code.
  ...existsSync(new URL("../../../deno.json", import.meta.url)) ? ["--no-config"] : [],
  ...flags,
  fileURLToPath(new URL(`../../${script}`, import.meta.url)),
  ...args,
], { stdio: "inherit", env: { DENO_NO_UPDATE_CHECK: "1", ...process.env } });

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  // Windows tells the whole console of a Ctrl-C, and its `kill` would allow no clean stop.
  process.on(signal, () => process.platform === "win32" || child.kill(signal));
}
child.on("error", ({ message }) => exit(1, `Cannot run ${deno.path}: ${message}.`));
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal!]));

function exit(status: number, text: string): never {
  (status === 0 ? console.log : console.error)(text);
  process.exit(status);
}

function readJson(path: string): ReturnType<typeof JSON.parse> {
  return JSON.parse(readFileSync(new URL(path, import.meta.url), "utf8"));
}
