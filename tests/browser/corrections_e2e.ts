// Corrections and cancelled events, from real bots and a real page in one match.
import { assertEquals, assertGreater } from "@std/assert";
import { launchChromium } from "../support/chromium.ts";
import { runTask } from "../support/processes.ts";
import { testWith } from "../support/programs.ts";
import { drawLess, live, press, serve } from "./support.ts";

testWith(
  "chromium",
  "the panel and the bots' report give corrections in metres",
  async (_, path) => {
    await using server = await serve(["--bots", "3"]);
    await using browser = await launchChromium(path);
    const tab = await browser.open(server.url, { before: drawLess });
    await live(tab);
    await press(tab, "Network");
    await tab.getByRole("slider", { name: "Round trip" }).fill("150");
    await tab.getByText(/^Corrections: median [\d.]+ m, p95 [\d.]+ m · Events cancelled: [\d.]+%/)
      .waitFor();
    await press(tab, "lockstep");
    await tab.getByText("Corrections: none · Events cancelled: none predicted").waitFor();
    assertEquals(tab.problems, []);
    await tab.close();

    const flags = ["--bots", "2", "--duration", "6", "--network", "mobile", "--json"];
    const { stdout } = await runTask("bot", ["--server", server.url, ...flags]);
    const { correctionMetres, predictedEvents } = JSON.parse(stdout.trim().split("\n").at(-1));
    assertGreater(correctionMetres.p50, 0);
    assertGreater(predictedEvents, 0);
  },
);
