// Football's page, and the one that a game without a page gets, in real Chromium.
import { assert, assertEquals } from "@std/assert";
import { launchChromium } from "../support/chromium.ts";
import { testWith } from "../support/programs.ts";
import { live, press, serve, serverHas, shows } from "./support.ts";

testWith("chromium", "other pages in a browser", async (t, path) => {
  await using browser = await launchChromium(path);

  await t.step("football: a player changes team, gets ready and plays", async () => {
    await using server = await serve(["--game", "football", "--bots", 1]);
    const tab = await browser.open(server.url);
    await live(tab);
    await press(tab, "Join red");
    await tab.waitForFunction(() => {
      const { confirmed, seat } = tickwire.connection;
      return confirmed.state.footballers.at(seat)?.team === "red";
    });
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
    await tab.keyboard.down("d");
    await serverHas(tab, "roll", 1);
    const { tick, places } = await tab.evaluate(() =>
      new Promise((resolve) => {
        const { canvas, context } = tickwire.scene.stage, seen = new Map();
        requestAnimationFrame(function look() {
          // The right edge of the ball, in a row of pixels that only it and the walls cross.
          const { tick } = tickwire.scene.world,
            top = tickwire.scene.stage.toWorld(canvas.getBoundingClientRect());
          const row = (top.y - 0.5) / tickwire.scene.stage.pixel;
          const pixels = context.getImageData(canvas.width / 4, row, canvas.width * 0.65, 1).data;
          const edge = pixels.findLastIndex((it) => it > 0);
          const places = seen.get(tick) ?? seen.set(tick, new Set()).get(tick);
          places.add(`${edge} ${pixels[edge]}`);
          if (places.size > 1 || seen.size > 70) resolve({ tick, places: places.size });
          else requestAnimationFrame(look);
        });
      })
    );
    assert(places > 1, `Up to tick ${tick}, the ball was drawn in one place for each tick.`);
    assertEquals(tab.problems.filter((it) => !it.includes("ERR_QUIC")), []);
  });
});
