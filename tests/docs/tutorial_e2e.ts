import { assert, assertEquals, assertMatch } from "@std/assert";
import { scratchFolder } from "../support/scratch.ts";
import { Process, ROOT, runTask, spawnTask } from "../support/processes.ts";
import { testWith } from "../support/programs.ts";
import { outputOf, playTutorial, tutorial } from "./play_tutorial.ts";

function filesIn(folder: string): Record<string, string> {
  const names = Array.from(Deno.readDirSync(folder), ({ name }) => name);
  return Object.fromEntries(names.map((it) => [it, Deno.readTextFileSync(`${folder}/${it}`)]));
}

Deno.test("init writes the tutorial's files as printed, and they are under 90 lines", async () => {
  using scratch = scratchFolder();
  const folder = `${scratch.path}/my game`;
  const output = await outputOf(spawnTask("init", [folder]));
  assertEquals(filesIn(folder), tutorial.files);
  assert(output.includes(`dev --game "${folder}/game.ts"`), output);
  assert(Object.values(tutorial.files).join("").split("\n").length <= 90);
});

Deno.test("init writes nothing where one of its files is there already", async () => {
  using scratch = scratchFolder();
  Deno.writeTextFileSync(`${scratch.path}/page.ts`, "mine");
  const { code, stderr } = await runTask("init", [scratch.path]);
  assertMatch(stderr, /^Cannot write the game: .*page\.ts is there already\. .*\n$/);
  assertEquals([code, filesIn(scratch.path)], [1, { "page.ts": "mine" }]);
});

Deno.test("the tutorial's own test passes", async () => {
  using scratch = scratchFolder();
  tutorial.saveFilesIn(scratch.path);
  const args = ["test", "--no-check", "--config", `${ROOT}deno.json`, scratch.path];
  assertMatch(await outputOf(new Process(Deno.execPath(), args)), /1 passed/);
});

testWith(
  "chromium",
  "the tutorial's game plays in two browsers and under load",
  async (_, path) => {
    using scratch = scratchFolder();
    tutorial.saveFilesIn(scratch.path);
    const inScratch = (arg: string) => arg in tutorial.files ? `${scratch.path}/${arg}` : arg;
    await playTutorial((command, args) => spawnTask(command, args.map(inScratch)), path);
  },
);
