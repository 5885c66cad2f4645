// One match under `deno run dev`, through every kind of edit.
import {
  assert,
  assertEquals,
  assertGreater,
  assertMatch,
  assertStringIncludes,
} from "@std/assert";
import { signAdmission } from "../../host.ts";
import { Replay } from "../../mod.ts";
import { replayPaths } from "../record/support.ts";
import { launchChromium } from "../support/chromium.ts";
import { runTask, spawnServer, spawnTask, until } from "../support/processes.ts";
import { testWith } from "../support/programs.ts";
import { GAME, Project } from "./project.ts";

const SECRET = "a secret of some length";

Deno.test("a match under dev", async ({ step }) => {
  using project = new Project();
  const flags = ["--game", project.path, "--bots", 1, "--workers", 2];
  await using server = await spawnServer(flags, { task: "dev", env: { TICKWIRE_SECRET: SECRET } });
  const admission = signAdmission(SECRET, { player: "ann", data: "hat", expiresAtMs: 2e12 });
  const tab = {}, mistakes = () => server.log.filter(({ event }) => event === "mistake");
  let client;
  const purse = () => client.confirmed.state.purses.at(client.seat);
  /** As a page does. It does not wait for the server, as Vite's does not. */
  async function reload() {
    client?.disconnect();
    client = await project.connect(server, { tab, admission });
    await client.live();
    await until("a purse", purse);
    assertEquals([client.seat, purse().gift, client.totals.seatsLost], [1, "hat", 0]);
  }
  async function earn(expected) {
    const before = purse().coins;
    client.sendCommand("");
    await until("the coins", () => purse().coins !== before);
    assertEquals([purse().coins, client.totals.desyncs], [expected, 0]);
  }
  using _ = { [Symbol.dispose]: () => client?.disconnect() };
  await reload();
  await earn(1);

  await step("goes on under an edited number, a new field and other data", async () => {
    project.edit("tuning.ts", "1", "10");
    await reload();
    await earn(11);
    project.edit("game.ts", "{ coins:", "{ debt: field.int, coins:");
    project.edit("game.ts", "goal: 100", "goal: 200");
    await reload();
    await earn(21);
    assertEquals([purse().debt, client.confirmed.players.at(0).name], [0, "Bot 1"]);
  });

  await step("waits at a syntax error, which the client is told with its line", async () => {
    project.edit("game.ts", "state.clock += worth;", "state.clock += ;");
    await until("the problem", () => /game\.ts:15: Unexpected/.test(client.problem?.message));
    assertEquals([mistakes().length, mistakes()[0].line, await server.rooms()], [1, 15, []]);
    project.edit("game.ts", "state.clock += ;", "state.clock += worth;");
    await client.live();
    await earn(31);
  });

  await step("resumes from the last good tick once a step that throws is mended", async () => {
    const trap = "state.clock = -1; if (commands.length) state.nothing.here = 1; state.clock = 5;";
    project.edit("game.ts", "state.clock += worth;", trap);
    await reload();
    client.sendCommand("");
    const { message, line } = await server.logged("mistake", 2);
    assertEquals(line, 15);
    const tick = +/tick (\d+): Cannot set/.exec(message)[1], restores = server.log.length;
    project.edit("game.ts", trap, "");
    await reload();
    assertEquals(
      server.log.slice(restores).find(({ event }) => event === "restored").tick,
      tick - 1,
    );
    assertEquals(client.confirmed.state.clock, 5);
    await earn(41);
  });

  await step("keeps the match while setup throws, or a file is missing", async () => {
    project.edit("game.ts", "state.clock = 0;", "throw new Error('no level');");
    assertMatch((await server.logged("mistake", 3)).message, /game\.ts:12: no level$/);
    project.edit("game.ts", "throw new Error('no level');", "state.clock = 0;");
    await reload();
    Deno.removeSync(`${project.path}/tuning.ts`);
    assertStringIncludes((await server.logged("mistake", 4)).message, "tuning.ts");
    project.write("tuning.ts", "export const worth = 10;");
    await reload();
    await earn(51);
  });

  await step("keeps the match while setup or step never returns", async () => {
    for (
      const [line, call] of [["state.clock = 0;", "setup"], [
        "step({ state }, { changes, commands }) {",
        "step",
      ]]
    ) {
      const count = mistakes().length + 1;
      project.edit("game.ts", line, `${line} for (;;);`);
      assertStringIncludes(
        (await server.logged("mistake", count)).message,
        `${call} did not return`,
      );
      project.edit("game.ts", " for (;;);", "");
      await reload();
    }
    await earn(61);
  });

  await step("starts again, in the same seats, for a change that cannot be carried", async () => {
    project.edit("game.ts", "clock: field.int", "clock: field.fixed");
    await reload();
    assertStringIncludes(
      (await server.logged("not-carried")).message,
      "state.clock has another type",
    );
    await earn(10);
  });

  await step("tells a client that was not reloaded that it is the stale side", async () => {
    project.edit("game.ts", "step({ state }, { changes, commands }) {", "$& state.clock++;");
    await until("a problem", () => client.problem?.code === "game");
    assertStringIncludes(
      client.problem.message,
      "reload or update the client",
    );
  });

  await step("ends at Ctrl-C", async () => assertEquals(await server.stop("SIGINT"), 130));
});

Deno.test("dev waits for a game that is broken from the start, and records each version", async () => {
  using project = new Project();
  const data = `${project.path}/matches`, log = ["--log", "json"];
  project.write("game.ts", GAME.replace("maxPlayers: 4", "maxPlayers: 99"));
  await using dev = spawnTask("dev", [
    "--game",
    project.path,
    "--port",
    0,
    "--bots",
    2,
    "--data",
    data,
    ...log,
  ]);
  await dev.printed(/game\.ts:4: A game needs maxPlayers/);
  project.write("game.ts", GAME);
  const replays = () =>
    replayPaths(data).sort().map((path) => Replay.open(Deno.readFileSync(path)));
  await until("the first build", () => replays()[0].builds.length > 0);
  project.edit("tuning.ts", "1", "2");
  await until("some play", () => replays().filter(({ builds }) => builds.length > 0).length === 2);
  assertEquals(await dev.stop(), 0);
  assertEquals(new Set(replays().map(({ builds }) => builds[0].hash)).size, 2);
  const { code, stdout, stderr } = await runTask("replay", ["verify", ...replayPaths(data)]);
  assertEquals(code, 0, stdout + stderr);
});

testWith("chromium", "an edit under dev reaches two open pages", async ({ step }, chromium) => {
  using project = new Project();
  await using server = await spawnServer(["--game", project.path], { task: "dev" });
  await using browser = await launchChromium(chromium);
  const tabs = [await browser.open(server.url), await browser.open(server.url)];
  const standing = (tab, has = "coins") =>
    tab.waitForFunction((has) => {
      const { status, confirmed, seat } = globalThis.tickwire?.connection ?? {};
      const purse = status === "live" && confirmed.state.purses.at(seat);
      return purse && has in purse && [seat, purse.coins];
    }, has).then((answer) => answer.jsonValue());
  async function earn(tab, coins) {
    await standing(tab);
    await tab.evaluate(() => tickwire.connection.sendCommand(""));
    await until("the coins", async () => (await standing(tab))[1] === coins);
  }
  for (const [tab, coins] of [[tabs[0], 1], [tabs[1], 1], [tabs[1], 2]]) await earn(tab, coins);
  const before = await Promise.all(tabs.map((tab) => standing(tab)));

  await step("with their seats and scores kept", async () => {
    project.edit("tuning.ts", "1", "10");
    project.edit("game.ts", "{ coins:", "{ debt: field.int, coins:");
    assertEquals(await Promise.all(tabs.map((tab) => standing(tab, "debt"))), before);
    await earn(tabs[1], 12);
  });

  await step("and so does a mistake, with its line, as text", async () => {
    project.edit("tuning.ts", "10;", "10;\n</pre><b>");
    for (const tab of tabs) await tab.getByRole("alert").getByText("2 | </pre><b>").waitFor();
    project.edit("tuning.ts", "\n</pre><b>", "");
    for (const tab of tabs) await tab.getByRole("alert").waitFor({ state: "detached" });
    await earn(tabs[0], 11);
  });

  await step("and a new page, which the match does not stop for", async () => {
    const [{ epoch, tick }] = await server.rooms();
    project.write(
      "page.ts",
      `import { openPage } from "tickwire/browser";
      import game from "./game.ts";
      openPage(game, { title: "Purses" });`,
    );
    for (const tab of tabs) await tab.waitForFunction(() => document.title === "Purses");
    assertEquals(await standing(tabs[0]), [before[0][0], 11]);
    const [room] = await server.rooms();
    assertEquals(room.epoch, epoch);
    assertGreater(room.tick, tick);
    assert(!server.log.some(({ event }) => event === "left"));
  });

  await step("and new rules wait for a page that can follow them", async () => {
    project.edit("page.ts", "import game from", "import { game } from");
    project.edit("game.ts", "goal: 100", "goal: 5");
    await tabs[0].getByRole("alert").getByText("Play goes on from the last good tick").waitFor();
    project.edit("page.ts", "import { game } from", "import game from");
    await tabs[0].getByRole("alert").waitFor({ state: "detached" });
    assertEquals(await standing(tabs[0]), [before[0][0], 11]);
  });

  await step("and a promise of the game's that is rejected", async () => {
    const lost = "if (typeof Deno === 'object') Promise.reject(new Error('Lost.')); export default";
    project.edit("game.ts", "export default", lost);
    await tabs[0].getByRole("alert").getByText("Lost.", { exact: true }).waitFor();
    project.edit("game.ts", lost, "export default");
    await tabs[0].getByRole("alert").waitFor({ state: "detached" });
  });

  await step("and what the page itself throws is shown", async () => {
    project.edit("page.ts", 'title: "Purses"', "draw: () => nowhere");
    await tabs[0].getByRole("alert").getByText("nowhere is not defined").waitFor();
  });
});
