// How long an edit under `deno run dev` takes to reach a running match, and a page that plays in it.
import { cpSync, readdirSync } from "node:fs";
import { flag, runCommand, RunError } from "../cli/command/mod.ts";
import { launchChromium } from "../tests/support/chromium.ts";
import { ROOT, spawnServer, until } from "../tests/support/processes.ts";
import { findProgram } from "../tests/support/programs.ts";
import { scratchFolder } from "../tests/support/scratch.ts";
import { head, row } from "./support/markdown.ts";

/** Each game's folder, and the module that is edited. */
const GAMES = { tutorial: "game.ts", football: "referee.ts", arena: "tanks.ts" };

interface EditedPage {
  readonly edition?: number;
  readonly tickwire?: { readonly connection: { readonly status: string } };
}

await runCommand({
  name: "deno task bench:reload",
  summary: "Times edits to each sample's rules, from the save to the first new tick.",
  flags: { edits: flag.integer({ min: 1, max: 100, default: 10, help: "Saves for each game." }) },
}, async ({ edits }) => {
  const chromium = findProgram("chromium");
  if (!chromium) throw new RunError("This needs chromium on the PATH.");
  head("Game", "On the server, ms", "In the page, ms");
  for (const [name, file] of Object.entries(GAMES)) {
    using scratch = scratchFolder();
    copyGame(name, scratch.path);
    await using server = await spawnServer(["--game", scratch.path, "--bots", 3], { task: "dev" });
    await using browser = await launchChromium(chromium);
    const tab = await browser.open(server.url), serverMs: number[] = [], pageMs: number[] = [];
    const plays = (edition: number): Promise<unknown> =>
      tab.waitForFunction((wanted) => {
        const { edition = 0, tickwire } = globalThis as EditedPage;
        return edition === wanted && tickwire?.connection.status === "live";
      }, edition);
    await plays(0);
    for (let edition = 1; edition <= edits; edition++) {
      const savedMs = performance.now(),
        line = `Object.assign(globalThis, { edition: ${edition} });\n`;
      Deno.writeTextFileSync(`${scratch.path}/${file}`, line, { append: true });
      const { tick } = await server.logged("restored", edition);
      await until("a new tick", async () => (await server.rooms())[0].tick > Number(tick));
      serverMs.push(performance.now() - savedMs);
      await plays(edition);
      pageMs.push(performance.now() - savedMs);
      await tab.waitForTimeout(500);
    }
    row(name, rangeOf(serverMs), rangeOf(pageMs));
  }
});

function copyGame(name: string, folder: string): void {
  cpSync(`${ROOT}games/${name}`, folder, { recursive: true });
  for (const path of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    if (!path.endsWith(".ts")) continue;
    const text = Deno.readTextFileSync(`${folder}/${path}`)
      .replace(/"(\.\.\/){2,}mod\.ts"/g, '"tickwire"')
      .replace(/"(\.\.\/){2,}browser\.ts"/g, '"tickwire/browser"');
    Deno.writeTextFileSync(`${folder}/${path}`, text);
  }
}

function rangeOf(times: number[]): string {
  return `${Math.round(Math.min(...times))} to ${Math.round(Math.max(...times))}`;
}
