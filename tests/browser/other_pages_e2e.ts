// Football's page, and the one that a game without a page gets, in real Chromium.
import { assertEquals } from "@std/assert";
import { launchChromium } from "../support/chromium.ts";
import { until } from "../support/processes.ts";
import { testWith } from "../support/programs.ts";
import { live, press, serve, serverHas, shows } from "./support.ts";

testWith("chromium", "other pages in a browser", async (t, path) => {
  await using browser = await launchChromium(path);

  await t.step("football: a player changes team, gets ready and plays", async () => {
    await using server = await serve(["--game", "football", "--bots", 1]);
    const tab = await browser.open(server.url);
    await live(tab);
    await tab.locator(".tw-lobby li").getByText("bot", { exact: true }).waitFor();
    for (const team of ["red", "blue"]) {
      await press(tab, `Join ${team}`);
      await tab.waitForFunction((team) => {
        const { confirmed, seat } = tickwire.connection;
        return confirmed.players.at(seat).team === team;
      }, team);
    }
    await press(tab, "I am ready");
    await tab.waitForFunction(() => tickwire.connection.confirmed.phase === "playing");
    await tab.keyboard.down("ArrowRight");
    await tab.keyboard.down("Space");
    await serverHas(tab, "run", 1);
    await serverHas(tab, "kick", true);
    assertEquals(await tab.evaluate(() => tickwire.connection.totals.desyncs), 0);
    assertEquals(tab.problems, []);

    await server.stop();
    await shows(tab, "The server has stopped");
    await tab.close();
  });

  // It takes QUIC's packets and answers none, as a firewall would.
  const blocked = Deno.listenDatagram({ hostname: "127.0.0.1", port: 0, transport: "udp" });
  using _blocked = { [Symbol.dispose]: () => blocked.close() };
  await using server = await serve([
    ...["--game", "tests/browser/plain_game.ts", "--tick-rate", 15],
    ...["--advertise-webtransport", `127.0.0.1:${blocked.addr.port}`],
  ]);
  const tab = await browser.open(server.url);

  await t.step("where WebTransport is blocked, it falls back to WebSocket", async () => {
    await blocked.receive();
    await live(tab);
    assertEquals(await tab.evaluate(() => tickwire.connection.transport), "WebSocket");
  });

  await t.step("a tap that is over before the next frame counts, once", async () => {
    await shows(tab, "honks 0");
    await tab.evaluate(() => {
      for (const type of ["keydown", "keyup"]) {
        dispatchEvent(new KeyboardEvent(type, { code: "Space" }));
      }
    });
    await shows(tab, "honks 1");
  });

  await t.step("the debug drawing moves between ticks, at 15 Hz", async () => {
    // The test asks for the frames, since a busy machine's display has fewer of them than ticks.
    await tab.evaluate(() =>
      new Promise((held) => globalThis.requestAnimationFrame = (it) => held(globalThis.frame = it))
    );
    await until("the ball in three places within one tick", () =>
      tab.evaluate(() => {
        const { stage } = tickwire.scene, { canvas, context } = stage, placesByTick = {};
        const top = stage.toWorld(canvas.getBoundingClientRect()).y;
        const row = (top - 0.5) / stage.pixel * devicePixelRatio;
        dispatchEvent(new KeyboardEvent("keydown", { code: "KeyD" }));
        for (const endMs = performance.now() + 200; performance.now() < endMs;) {
          frame(performance.now());
          // In this part of this row of pixels there is nothing but the ball.
          const { data } = context.getImageData(canvas.width / 4, row, canvas.width * 0.65, 1);
          (placesByTick[tickwire.scene.world.tick] ??= new Set()).add(data.join());
        }
        dispatchEvent(new KeyboardEvent("keyup", { code: "KeyD" }));
        return Object.values(placesByTick).some((places) => places.size >= 3);
      }));
    assertEquals(tab.problems.filter((it) => !it.includes("ERR_QUIC")), []);
  });
});
