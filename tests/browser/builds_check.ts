// `deno task test:builds`: old replays in the browser, after the game has changed.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { cpSync, readdirSync } from "node:fs";
import { Replay } from "../../mod.ts";
import { BALANCE_PATCH, fixturePath, writeMarbles } from "../record/marbles.ts";
import { replayPaths } from "../record/support.ts";
import { launchChromium } from "../support/chromium.ts";
import { runTask, spawnServer, until } from "../support/processes.ts";
import { testWith } from "../support/programs.ts";
import { scratchFolder } from "../support/scratch.ts";
import { shows } from "./support.ts";

const read = (path: string) => Replay.open(Deno.readFileSync(path));

/** Opens a replay, and gives the frame whose page is at `address`. */
async function framed(tab, path: string, address: string) {
  await tab.locator("input[type=file]").setInputFiles(path);
  return await until(address, () => tab.frames().find((it) => it.url().includes(address)));
}

/** Goes to the end of a replay, which passes only if the hashes on the way agree. */
async function playsToEnd(frame, path: string): Promise<void> {
  await frame.waitForFunction(() => globalThis.tickwire?.scene?.world.tick > 5);
  const { lastTick } = read(path);
  await frame.getByLabel("Seek").fill(`${lastTick}`);
  await frame.waitForFunction((tick) => tickwire.scene.world.tick === tick, lastTick);
}

testWith("chromium", "after a number is changed and a field added", async ({ step }, chromium) => {
  using folder = scratchFolder();
  const data = `${folder.path}/data`, game = writeMarbles(folder.path);
  const flags = ["--game", game, "--data", data, "--bots", 3];
  const recordOne = (known: string[]) =>
    until("a replay that names its build", () =>
      replayPaths(data).find((path) => {
        if (known.includes(path) || Deno.statSync(path).size === 0) return false;
        return read(path).builds.length > 0 && read(path).result !== undefined;
      }), 120_000);
  await using first = await spawnServer(flags);
  const old = await recordOne([]), [{ hash }] = read(old).builds;
  await first.stop();

  writeMarbles(folder.path, BALANCE_PATCH);
  cpSync(fixturePath("build-1/builds"), `${data}/builds`, { recursive: true });
  const known = replayPaths(data);
  await using server = await spawnServer(flags);
  const fresh = await recordOne(known);

  await step("the old file verifies, and reruns under the new rules", async () => {
    const verified = await runTask("replay", ["verify", old, fresh]);
    assertEquals([verified.code, verified.stderr], [0, ""]);
    const { stdout } = await runTask("replay", ["rerun", old, "--game", game]);
    assertMatch(
      stdout,
      /new rules have state\.marbles\[\]\.bumps\.\nThe first difference is on tick/,
    );
    assertMatch(stdout, /velocity\.x: -?\d\.\d+ \| -?\d\.\d+\n[^]*Recorded +finished on tick/);
    assertEquals(readdirSync(`${data}/builds`).length, 3);
  });

  await using browser = await launchChromium(chromium);
  const tab = await browser.open(`${server.url}/?spectate`), joins: string[] = [];
  tab.on("request", (it) => {
    if (it.url().endsWith("/join") && it.frame() !== tab.mainFrame()) joins.push(it.url());
  });

  await step("it plays in its own page, with its own files", async () => {
    const frame = await framed(tab, old, hash);
    await playsToEnd(frame, old);
    assertEquals(await frame.evaluate(() => [drawn.by, drawn.look]), ["the first page", "glass"]);
  });

  await step("so does a build of format 1, and a sample of release 1", async () => {
    const stored = fixturePath("build-1/marbles.replay"),
      sample = fixturePath("release-1/football.replay");
    await playsToEnd(await framed(tab, stored, read(stored).builds[0].hash), stored);
    await playsToEnd(await framed(tab, sample, "release-1/football"), sample);
  });

  await step("a new file plays in the page itself", async () => {
    await tab.locator("input[type=file]").setInputFiles(fresh);
    await until("the frame to go", () => tab.frames().length === 1);
    await playsToEnd(tab, fresh);
    assertEquals([joins, tab.problems.filter((it) => !it.includes("404"))], [[], []]);
  });

  await step("a build is served for good, unless it has been altered", async () => {
    const address = `${server.url}/builds/${hash}.js`, path = `${data}/builds/${hash}.js`;
    const response = await fetch(address);
    assertMatch(response.headers.get("cache-control"), /immutable/);
    assert(await response.text() === Deno.readTextFileSync(path));
    Deno.writeTextFileSync(path, "alert(1);", { append: true });
    await until("a refusal", async () => (await fetch(address, { method: "HEAD" })).status === 404);
    await tab.locator("input[type=file]").setInputFiles(old);
    await shows(tab, `missing or altered: it should be builds/${hash}.js`);
  });
});
