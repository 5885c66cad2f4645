// The inspector and the replay viewer in real Chromium, on a game with a thousand rows.
import { assert, assertEquals, assertLess, assertStringIncludes } from "@std/assert";
import { Buffer } from "node:buffer";
import tally from "../../record/games/tally.ts";
import { Recorded } from "../../record/support.ts";
import { launchChromium } from "../../support/chromium.ts";
import { testWith } from "../../support/programs.ts";
import { live, press, serve, serverHas, shows } from "../support.ts";
import depot from "./depot.ts";

const MARKUP = "<img src=x onerror=alert(1)>";

testWith("chromium", "the inspector in a browser", async (t, path) => {
  await using server = await serve([
    "--game",
    "tests/browser/inspector/depot.ts",
    "--tick-rate",
    20,
  ]);
  await using browser = await launchChromium(path);
  const viewport = { width: 360, height: 640 };
  const tab = await browser.open(`${server.url}/?name=${encodeURIComponent(MARKUP)}`, { viewport });
  const inspector = tab.getByLabel("Inspector"), lines = tab.getByRole("treeitem");
  const shownTick = () => tab.evaluate(() => tickwire.scene.world.tick);
  const reaches = (tick) => tab.waitForFunction((it) => tickwire.scene?.world.tick === it, tick);
  const confirms = (tick) =>
    tab.waitForFunction((it) => tickwire.connection.confirmed.tick > it, tick);
  const replay = new Recorded(depot, { tickRate: 10 }).run(8).end();
  const choose = (bytes) =>
    tab.locator("[type=file]").setInputFiles({
      name: "a",
      mimeType: "",
      buffer: Buffer.from(bytes),
    });
  await live(tab);

  await t.step("a pause holds the picture while the player plays on", async () => {
    await tab.keyboard.press("Backquote");
    await confirms(await shownTick() + 3);
    await press(tab, "Pause");
    await shows(tab, "Resume");
    const tick = await shownTick();
    await tab.keyboard.down("ArrowRight");
    await serverHas(tab, "push", 1);
    await tab.keyboard.up("ArrowRight");
    assertEquals(await shownTick(), tick);
    await tab.keyboard.press("Comma");
    await reaches(tick - 1);
    await press(tab, "On a tick");
    await reaches(tick);
    assertEquals(await tab.getByLabel("Tick", { exact: true }).inputValue(), `${tick}`);
  });

  await t.step("a thousand rows scroll, and keys in the search box are text", async () => {
    await lines.filter({ hasText: "1000 rows" }).click();
    await tab.locator(".tw-lines").evaluate((it) => it.scrollTop = 990 * 22);
    await lines.getByText("at (990, -1.5), weight 0.35").waitFor();
    assertLess(await lines.count(), 20);
    const tick = await shownTick();
    await tab.getByLabel("Find a field").pressSequentially("players[0].name");
    await lines.getByText(JSON.stringify(MARKUP)).waitFor();
    await tab.keyboard.press("Enter");
    assertEquals(await shownTick(), tick);
    await press(tab, /^Inputs/);
    await inspector.getByRole("cell").getByText(MARKUP).waitFor();
    assert(await inspector.evaluate((it) => it.scrollWidth <= innerWidth));
  });

  await t.step("it is open after a reload, and a problem shows during play", async () => {
    await tab.reload();
    await live(tab);
    await inspector.getByText("mispredicted").waitFor();
    await tab.evaluate(() =>
      Object.defineProperty(tickwire.connection, "problem", {
        get: () => ({ message: "The server is stale." }),
        set() {},
      })
    );
    await shows(tab, "The server is stale.");
    assert(await tab.locator(".tw-card").isHidden());
  });

  await t.step("a replay names its match, takes keys, and clears an old error", async () => {
    await choose(replay);
    await shows(tab, "match match-1");
    await tab.keyboard.press("Space");
    await shows(tab, "Resume");
    await tab.getByLabel("Tick", { exact: true }).fill("40");
    await tab.keyboard.press("Enter");
    await reaches(40);
    await choose("Dear diary");
    await shows(tab, "This replay cannot be played");
    await tab.keyboard.press("ArrowLeft");
    await reaches(39);
    await tab.locator(".tw-card").waitFor({ state: "hidden" });
  });

  await t.step("in a frame, the page shows what it is sent and joins nothing", async () => {
    const requests = [];
    tab.on("request", (request) => requests.push(request.url()));
    // Spelt out, since stored builds will go on expecting just this.
    await tab.evaluate((bytes) => {
      const frame = Object.assign(document.createElement("iframe"), { src: "?viewer" });
      addEventListener("message", ({ data, source }) => {
        if (data === "tickwire:viewer") source.postMessage(Uint8Array.from(bytes));
      });
      document.body.append(frame);
    }, [...replay]);
    const caption = tab.frameLocator("iframe").locator("footer small");
    assertStringIncludes(await caption.textContent(), "Room den");
    assertEquals(requests.filter((url) => url.includes("/join")), []);
    assertEquals(tab.problems, []);
  });

  await t.step(
    "a replay whose build the server lacks is refused, and the open one stays",
    async () => {
      await choose(new Recorded(tally).run(1).end());
      await shows(tab, "This replay cannot be played");
      assertStringIncludes(await tab.locator(".tw-card p").textContent(), "tally");
      assertEquals([await tab.locator(".tw-frame").count(), await shownTick()], [0, 39]);
    },
  );
});
