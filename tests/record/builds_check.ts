// `deno task test:builds`: what takes several bundles, and so is no part of the suite.
import { assert, assertEquals, assertMatch, assertNotEquals, assertRejects } from "@std/assert";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { startServer } from "../../host.ts";
import { importText } from "../../net/host/import_text.ts";
import { loadGame } from "../../net/host/load_game.ts";
import { makeBuild } from "../../ui/host/build.ts";
import { checkBuild } from "../../ui/host/build_file.ts";
import { launchChromium } from "../support/chromium.ts";
import { ROOT, spawnServer, spawnTask, until } from "../support/processes.ts";
import { testWith } from "../support/programs.ts";
import { scratchFolder } from "../support/scratch.ts";
import { fixturePath, writeMarbles } from "./marbles.ts";

async function loaded(game: string): Promise<string> {
  return (await loadGame(game)).module;
}

const built = async (game: string) => await makeBuild(await loaded(game), { name: "marbles" });

/** A copy of this checkout, less its history. */
function copyOfTickwire(folder: string): string {
  const filter = (path: string) =>
    !/^(\.git|node_modules|dist|docs|bench)\b/.test(path.slice(ROOT.length));
  cpSync(ROOT, folder, { recursive: true, filter });
  return folder;
}

/** Replaces text in the one file under `folder` that has it. */
function edit(folder: string, pattern: RegExp, replacement: string): void {
  const paths = readdirSync(folder, { recursive: true }).map((it) => `${folder}/${it}`)
    .filter((path) => path.endsWith(".ts") && pattern.test(Deno.readTextFileSync(path)));
  assertEquals(paths.length, 1, `${pattern}`);
  Deno.writeTextFileSync(paths[0], Deno.readTextFileSync(paths[0]).replace(pattern, replacement));
}

Deno.test("the same sources give the same build, in any folder and from any copy", async () => {
  using folder = scratchFolder();
  const here = await built(writeMarbles(`${folder.path}/a`));
  const cwd = copyOfTickwire(`${folder.path}/ein Ordner`), data = `${folder.path}/data`;
  const game = writeMarbles(`${folder.path}/zzz/größer #1`);
  await using _server = await spawnServer(["--game", game, "--data", data], { cwd });
  await until("the same build", () => existsSync(`${data}/builds/${here.hash}.js`), 120_000);
  const text = new TextDecoder().decode(here.bytes);
  assert(![folder.path, ROOT, "file:/", "node_modules"].some((it) => text.includes(it)));
  assertNotEquals(
    (await built(writeMarbles(`${folder.path}/b`, { glass: "steel" }))).hash,
    here.hash,
  );
});

Deno.test("rules that are edited after the load give no build, also to a later server", async () => {
  using folder = scratchFolder();
  Deno.writeTextFileSync(`${folder.path}/push.ts`, "export default 12;");
  const game = writeMarbles(folder.path, {
    "const ONE": `import push from "./push.ts"; const ONE`,
    "fixed(12)": "fixed(push)",
  });
  const url = await loaded(game), loadedMs = Date.now(), lines = [];
  await until("the file system's clock to move", () => {
    Deno.writeTextFileSync(`${folder.path}/push.ts`, "export default 13;");
    return Deno.statSync(`${folder.path}/push.ts`).mtime.getTime() > loadedMs + 1;
  });
  const options = { port: 0, data: `${folder.path}/data`, log: (line) => lines.push(line) };
  await using _server = await startServer({ game: new URL(url), ...options });
  const { message } = await until(
    "a warning",
    () => lines.find((it) => it.event === "build-failed"),
    120_000,
  );
  assertMatch(message, /push\.ts has changed since the server loaded it/);
});

Deno.test("a folder of older files that is put in the game's place gives no build", async () => {
  using folder = scratchFolder();
  writeMarbles(`${folder.path}/next`, { "fixed(12)": "fixed(13)" });
  const url = await loaded(writeMarbles(`${folder.path}/live`));
  Deno.renameSync(`${folder.path}/live`, `${folder.path}/last`);
  Deno.renameSync(`${folder.path}/next`, `${folder.path}/live`);
  await assertRejects(() => makeBuild(url, { name: "marbles" }), Error, "has changed");
});

Deno.test("rules that read a file beside them give no build, and say which", async () => {
  using folder = scratchFolder();
  Deno.writeTextFileSync(`${folder.path}/push.txt`, "12");
  const game = writeMarbles(folder.path, {
    "const ONE": `const push = +Deno.readTextFileSync(new URL("push.txt", import.meta.url));
      const ONE`,
    "fixed(12)": "fixed(push)",
  });
  const { message } = await assertRejects(() => built(game), Error);
  assertMatch(message, /do not load by themselves .*push\.txt/);
});

Deno.test("a page that is broken or joins by itself is left out, as are files past the bound", async () => {
  using folder = scratchFolder();
  async function filesWith(name: string, page?: string) {
    const game = writeMarbles(`${folder.path}/${name}`), pages = `${folder.path}/${name}/page`;
    if (page) Deno.writeTextFileSync(`${pages}/main.ts`, page);
    Deno.writeFileSync(`${pages}/music.ogg`, new Uint8Array(8 * 2 ** 20));
    Deno.writeTextFileSync(`${pages}/a\u2028b.txt`, "");
    const { hash, bytes } = await built(game), text = new TextDecoder().decode(bytes);
    assert(!text.includes("its own loop") && (await importText(text, "build.js")).replayer);
    return [...(await checkBuild(hash, bytes, "")).files.keys()];
  }
  assertEquals(await filesWith("sound"), ["/a\u2028b.txt", "/look.txt"]);
  assertEquals(await filesWith("broken", "openPage(;"), []);
  assertEquals(await filesWith("own", `console.log("its own loop");`), []);
});

testWith("chromium", "once the engine has changed", async ({ step }, chromium) => {
  using folder = scratchFolder();
  const cwd = copyOfTickwire(`${folder.path}/tickwire`);
  edit(`${cwd}/engine`, /(SIMULATION_VERSION = )/, "$1 1 + ");
  edit(`${cwd}/engine/state`, /0x243f6a88/, "0x243f6a89");
  edit(`${cwd}/engine/math`, /(export function fixed\(.*\{\n)/, "$1 value *= 1.01;");
  async function replay(...args: string[]): Promise<string> {
    const process = spawnTask("replay", args, { cwd });
    assertEquals([await process.exited, process.stderr], [0, ""]);
    return process.stdout;
  }
  const [arena, football, marbles] = ["arena", "football", "marbles"].map((name) =>
    fixturePath(`release-1/${name}.replay`)
  );

  await step("the samples' files and a stored build's verify as they are", async () => {
    const stdout = await replay("verify", arena, football, fixturePath("build-1/marbles.replay"));
    assertEquals(stdout.match(/every hash agrees/g).length, 3);
    assertMatch(await replay("verify", arena, "--game", "arena"), /every hash agrees/);
    assertMatch(
      await replay("rerun", football, "--game", "football"),
      /first difference is on tick 0/,
    );
  });

  await step("an author's verify with the source, however it imports Tickwire", async () => {
    const spellings = [
      "tickwire",
      "@tickwire/tickwire",
      "../tickwire/mod.ts",
      `${ROOT}mod.ts`,
      "../moved/mod.ts",
    ];
    for (const [i, spelling] of spellings.entries()) {
      writeMarbles(`${folder.path}/${i}`, { '"tickwire"': `"${spelling}"` });
      assertMatch(
        await replay("verify", marbles, "--game", `${folder.path}/${i}`),
        /every hash agrees/,
      );
    }
    const fault = [fixturePath("format-1-fault.replay"), "--game", "tests/record/games/tally.ts"];
    assertMatch(await replay("verify", ...fault), /fault repeats[^]*at breakDown .*tally\.ts:\d+/);
  });

  await step("and play in the page of a server that has that source", async () => {
    await using server = await spawnServer(["--game", `${folder.path}/0`], { cwd });
    await using browser = await launchChromium(chromium);
    const tab = await browser.open(server.url);
    await tab.locator("input[type=file]").setInputFiles(marbles);
    const frame = await until(
      "a frame",
      () => tab.frames().find((it) => it.url().includes("release-1/marbles")),
      120_000,
    );
    await frame.waitForFunction(() => globalThis.drawn?.tick > 120 && drawn.look === "glass");
  });
});
