// `deno task test:releases`: the slow half of releases_test.ts.
import { assert, assertEquals, assertGreater } from "@std/assert";
import { launchChromium } from "../support/chromium.ts";
import { Process, spawnServer } from "../support/processes.ts";
import { testWith } from "../support/programs.ts";
import { RELEASES, RESTATED_FILE } from "./releases.ts";

/** By game: text that its own page has and the default page lacks, and the axis that D pushes. */
const PAGES = {
  coins: { mark: "#1d2738", axis: "moveX" },
  football: { mark: "Tickwire Football", axis: "run" },
};

Deno.test("what is declared in other words today still has the type that was released", async () => {
  await using check = new Process(Deno.execPath(), ["check", RESTATED_FILE]);
  assertEquals(await check.exited, 0, check.stderr);
});

for (const { name, folder, sums, results } of RELEASES) {
  Deno.test(`${name}'s programs pass the type check`, async () => {
    const paths = Object.keys(sums).filter((path) => path.endsWith(".ts"));
    await using check = new Process(Deno.execPath(), ["check", ...paths.map((it) => folder + it)]);
    assertEquals(await check.exited, 0, check.stderr);
  });

  for (const [path, { identity }] of Object.entries(results)) {
    if (!(identity.name in PAGES)) continue;
    testWith("chromium", `${name}'s ${path} plays in its own page`, async (_, chromium) => {
      await using server = await spawnServer(["--game", folder + path, "--bots", 1]);
      const { mark, axis } = PAGES[identity.name];
      const script = await (await fetch(`${server.url}/page.js`)).text();
      assert(script.includes(mark), `Another page was served: ${script.slice(0, 200)}`);
      await using browser = await launchChromium(chromium);
      const tab = await browser.open(server.url);
      await tab.waitForFunction(() => globalThis.tickwire?.scene?.entities.size > 0);

      await tab.keyboard.down("KeyD");
      await tab.waitForFunction((axis) => {
        const { confirmed, seat } = tickwire.connection;
        return confirmed?.players.at(seat)?.input[axis] > 0;
      }, axis);
      const { hashChecks, desyncs } = await tab.evaluate(() => tickwire.connection.totals);
      assertGreater(hashChecks, 0);
      assertEquals([desyncs, tab.problems], [0, []]);
    });
  }
}
