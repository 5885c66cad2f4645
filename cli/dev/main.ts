// `deno run dev`: a server that follows its game's files as they are edited.
import { createInterface } from "node:readline";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { builtInGames } from "../../games/built_in.ts";
import { findGame } from "../../net/host/load_game.ts";
import { printLog } from "../../net/host/log.ts";
import type { Log } from "../../net/lobby/log.ts";
import type { Mistake } from "../../ui/dev/status.ts";
import { onStopSignal, runCommand, UsageError } from "../command/mod.ts";
import { SERVER_FLAGS } from "../server/flags.ts";
import { readServerOptions } from "../server/options.ts";
import { DevServer } from "./dev_server.ts";
import { isSame, logMistake } from "./mistakes.ts";
import { type Edition, GameFiles } from "./game_files.ts";

/** Where Vite serves a page unless it is told otherwise. */
const VITE_ORIGINS = ["http://localhost:5173", "http://127.0.0.1:5173"];
const RETRY_MS = 100;

await runCommand({
  name: "deno run dev",
  summary: "Runs a server that follows edits: save a file, and each match goes on under the new " +
    "rules, data or page.",
  flags: SERVER_FLAGS,
  environment: true,
  notes: "Type r and Enter to start the matches again. Vite's usual origin is allowed.",
}, async (flags) => {
  if (flags.redis !== undefined) {
    throw new UsageError("A server that follows edits is in no fleet. Leave --redis out.");
  }
  const allowOrigin = [...flags.allowOrigin, ...VITE_ORIGINS], log = printLog(flags.log);
  const optionsFor = await readServerOptions({ ...flags, allowOrigin }, { writesMaps: true });
  const gameUrl = (await findGame(flags.game, builtInGames)).href;
  using files = new GameFiles(gameUrl, log);
  const first = await firstThatLoads(files, log);
  const server = await DevServer.start({ gameUrl, files, optionsFor, log }, first);
  // A handler runs on the rooms' thread, so with one an endless loop at the top of a module would
  // outlast Ctrl-C.
  if (flags.data !== undefined) onStopSignal(() => server.stop());
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    server.fail(event.reason);
  });
  addEventListener("error", (event) => {
    event.preventDefault();
    server.fail(event.error);
  });
  // A job in the background would be stopped for reading its terminal.
  if (Deno.stdin.isTerminal() && Deno.stdout.isTerminal()) {
    createInterface({ input: process.stdin }).on("line", (line) => {
      if (line.trim() === "r") server.restart();
    });
  }
  await server.stopped;
});

/** There is no server without a game, so a mistake that is there from the start is waited out. */
async function firstThatLoads(files: GameFiles, log: Log): Promise<Edition> {
  let told: Mistake | undefined;
  for (;; await sleep(RETRY_MS)) {
    const edition = await files.next(), mistake = edition?.rules.mistake;
    if (edition?.rules.made) return edition;
    if (!mistake || isSame(mistake, told)) continue;
    told = mistake;
    logMistake(log, mistake);
    log({ level: "info", event: "waiting", message: "The server starts when that is mended." });
  }
}
