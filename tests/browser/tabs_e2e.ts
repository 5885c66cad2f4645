// Which tab gets a seat, when tabs share a copy of `sessionStorage`, in real Chromium.
import { assertEquals } from "@std/assert";
import { launchChromium } from "../support/chromium.ts";
import { testWith } from "../support/programs.ts";
import { live, serve } from "./support.ts";

async function seatOf(tab) {
  await live(tab);
  return await tab.evaluate(() => tickwire.connection.seat);
}

testWith(
  "chromium",
  "a copied tab is another player, and a reloaded one the same",
  async (t, path) => {
    await using browser = await launchChromium(path);
    const contexts = {
      "with Web Locks": undefined,
      "without them, as on plain HTTP": () => delete Navigator.prototype.locks,
    };
    for (const [name, before] of Object.entries(contexts)) {
      await t.step(name, async () => {
        await using server = await serve([
          "--game",
          "tests/browser/plain_game.ts",
          "--tick-rate",
          15,
        ]);
        const first = await browser.open("about:blank");
        if (before) await first.context().addInitScript(before);
        await first.goto(`${server.url}/?room=den`);
        assertEquals(await seatOf(first), 0);
        assertEquals(await first.evaluate(() => "locks" in navigator), !before);

        const opening = first.context().waitForEvent("page");
        await first.evaluate(() => void open(location.href));
        const second = await opening;
        assertEquals([await seatOf(second), await seatOf(first)], [1, 0]);

        await second.reload();
        assertEquals(await seatOf(second), 1);

        // A page that crashes, or is discarded, hears no `pagehide`.
        await second.evaluate(() => Storage.prototype.removeItem = () => {});
        await second.reload();
        assertEquals([await seatOf(second), await seatOf(first)], [1, 0]);
        assertEquals(first.problems, []);
        await first.context().close();
      });
    }
  },
);
