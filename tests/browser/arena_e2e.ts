// The arena's page in real Chromium, against a real server. One of each serves every step.
import { assert, assertEquals, assertNotEquals, assertStringIncludes } from "@std/assert";
import { Buffer } from "node:buffer";
import { launchChromium, PHONE } from "../support/chromium.ts";
import { spawnTask, until } from "../support/processes.ts";
import { testWith } from "../support/programs.ts";
import { live, openWay, placeOf, press, sendTarget, serve, serverHas } from "./support.ts";
import { answerToKey, drawLess, shootDown, shows, standing } from "./support.ts";

const MARKUP = "<img src onerror=f()>";
const SOAK_TICKS = 20 * 60;

testWith("chromium", "the arena in a browser", async (t, path) => {
  await using stack = new AsyncDisposableStack();
  const data = await Deno.makeTempDir();
  stack.defer(() => Deno.remove(data, { recursive: true }));
  const server = stack.use(await serve(["--data", data]));
  const browser = stack.use(await launchChromium(path)), opened = [];
  const open = async (query, options) => {
    const tab = await browser.open(`${server.url}/${query}`, options);
    opened.push(tab);
    await live(tab);
    return tab;
  };
  const tab = await open(`?name=${encodeURIComponent(MARKUP)}`, {
    permissions: ["clipboard-read", "clipboard-write"],
  });

  await t.step("with 150 ms more round trip, a key moves the tank on the next tick", async () => {
    await press(tab, "Network");
    await tab.getByRole("slider", { name: "Round trip" }).fill("150");
    await tab.getByRole("slider", { name: "Round trip" }).blur();
    await tab.waitForFunction(() => {
      const { network, status } = tickwire.connection;
      return status === "live" && network.roundTripMs > 140 && network.leadTicks >= 9;
    });
    const answer = await until("a steady frame", () => answerToKey(tab));
    // A frame may span several ticks. The tank must have driven in every one of them.
    const { ticks, fraction } = answer, metresPerTick = 4.5 / 60, message = JSON.stringify(answer);
    assert(answer.predictedMetres > (ticks - 0.1) * metresPerTick, message);
    assert(answer.drawnMetres > (ticks - 1.1 + fraction) * metresPerTick, message);
    assert(answer.isUnconfirmed, message);
  });

  const transportOf = (tab) => tab.evaluate(() => tickwire.connection.transport);
  const quic = await open("?room=quic", { before: drawLess });
  const tcp = await open("?room=tcp", {
    before: `(${drawLess})(); delete globalThis.WebTransport`,
  });
  const both = (act) => Promise.all([act(quic, "quic"), act(tcp, "tcp")]);

  await t.step("it takes WebTransport, and WebSocket where there is none", async () => {
    // On a machine so busy that a handshake takes over a second, WebSocket rightly wins.
    await until("WebTransport", async () => {
      if (await transportOf(quic) === "WebTransport") return true;
      await quic.reload();
      await live(quic);
    });
    assertEquals(await transportOf(tcp), "WebSocket");
    const bytes = await tcp.evaluate(() =>
      performance.getEntriesByName(`${location.origin}/page.js`)[0].encodedBodySize
    );
    console.log(`The arena's page is ${bytes} bytes as it is sent.`);
  });

  await t.step(
    "over each, the player moves and shoots a bot down",
    () =>
      both(async (tab, room) => {
        await standing(tab);
        const where = () =>
          tab.evaluate(() => {
            const { confirmed, seat } = tickwire.connection;
            return JSON.stringify(confirmed.state.tanks.at(seat).position);
          });
        const key = await openWay(tab), start = await where();
        await tab.keyboard.down(key);
        await until("the tank to move", async () => await where() !== start);
        await tab.keyboard.up(key);
        using _target = sendTarget(server, room);
        await shootDown(tab);
      }),
  );

  // These two play on beside UDP bots while other tabs take the next steps.
  const totalsOf = (tab) => tab.evaluate(() => ({ ...tickwire.connection.totals }));
  const soakStarts = await both(async (tab, room) => {
    stack.use(spawnTask("bot", ["--server", server.address, "--room", room, "--bots", 2]));
    await until(
      "the bots",
      () => tab.evaluate(() => tickwire.connection.confirmed.players.size > 2),
    );
    await tab.keyboard.down("Space");
    return await totalsOf(tab);
  });

  await t.step("the panel switches to lockstep, adds loss, and graphs the link", async () => {
    await tab.getByLabel("ghost").check();
    await press(tab, "lockstep");
    await tab.getByRole("slider", { name: "Loss" }).fill("20");
    await tab.waitForFunction(() => {
      const { world, confirmed, network } = tickwire.connection;
      return world === confirmed && network.lossDown > 0.05 && network.bufferTicks > 0;
    });
    const captions = await tab.locator("figcaption").allTextContents();
    assertEquals(captions.map((it) => /^[a-z ]+(?=↑?\d)/i.exec(it)?.[0]), [
      ...["Round trip", "Loss", "Redundancy", "Lead", "Buffer", "Rollbacks", "Bytes"],
    ]);
    await press(tab, "none");
    await press(tab, "rollback");
    await press(tab, "Network");
  });

  await t.step("a gamepad drives, aims and fires", async () => {
    // Chromium has no way to plug in a pretended gamepad, so this stands in for its API.
    await tab.evaluate(() => {
      navigator.getGamepads = () => [null, { index: 1, axes: [0, 1, 0, -1], buttons: [] }];
    });
    await serverHas(tab, "moveY", -1);
    await serverHas(tab, "aim", Math.PI / 2);
    await serverHas(tab, "fire", true);
    await tab.evaluate(() => delete navigator.getGamepads);
    await serverHas(tab, "fire", false);
  });

  await t.step("an invited phone sees the name as typed, and plays with two thumbs", async () => {
    await press(tab, "Invite");
    await shows(tab, "Link copied");
    const link = new URL(await tab.evaluate(() => navigator.clipboard.readText()));
    const phone = await open(link.search, PHONE);
    await phone.locator("li").getByText(MARKUP, { exact: true }).waitFor();
    assertEquals(await phone.locator("img").count() + await tab.locator("img").count(), 0);
    const sizes = await phone.evaluate(() => {
      const { canvas } = tickwire.scene.stage, { scrollWidth } = document.querySelector(".tw-bar");
      return [canvas.width, scrollWidth];
    });
    assertEquals(sizes, [2 * 390, 390]);

    const screen = await phone.context().newCDPSession(phone);
    const touch = (type, ...points) =>
      screen.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: points.map(([x, y], id) => ({ x, y, id })),
      });
    await touch("touchStart", [80, 700], [300, 700]);
    await touch("touchMove", [150, 700], [300, 630]);
    await serverHas(phone, "moveX", 1);
    await serverHas(phone, "aim", Math.PI / 2);
    await serverHas(phone, "fire", true);
    await touch("touchEnd");
    await serverHas(phone, "moveX", 0);

    await phone.getByLabel("Your name").fill("wasd ✓");
    await phone.keyboard.press("Enter");
    await tab.locator("li").getByText("wasd ✓").waitFor();
    await phone.close();
  });

  await t.step(
    "a player who stops to watch is told of the seat, and plays there again",
    async () => {
      const { match } = await placeOf(tab);
      await press(tab, "Watch");
      await shows(tab, "You gave up your seat");
      assertEquals((await placeOf(tab)).seat, undefined);
      await press(tab, "Play");
      await standing(tab);
      assertEquals((await placeOf(tab)).match, match);
    },
  );

  await t.step("a replay opens, seeks, pauses and speeds up; another file is refused", async () => {
    const choose = (buffer) =>
      tab.locator("[type=file]").setInputFiles({ name: "a.replay", mimeType: "", buffer });
    await choose(Buffer.from("Dear diary"));
    await shows(tab, "This replay cannot be played");
    await press(tab, "Close");

    const { match } = (await server.rooms()).find((room) => room.name === "tcp");
    const { name } = [...Deno.readDirSync(data)].find((it) => it.name.includes(match));
    await choose(Buffer.from(await Deno.readFile(`${data}/${name}`)));
    await press(tab, "Pause");
    const seek = tab.getByRole("slider", { name: "Seek" });
    const lastTick = Number(await seek.getAttribute("max"));
    const reaches = (tick) => tab.waitForFunction((it) => tickwire.scene.world.tick === it, tick);
    for (const tick of [lastTick - 1, 7, lastTick - 200]) {
      await seek.fill(`${tick}`);
      await reaches(tick);
    }
    await tab.getByLabel("Speed").selectOption("8×");
    await press(tab, "Play");
    await reaches(lastTick);
    await press(tab, "Back to the match");
    await live(tab);
    await tab.close();
  });

  await t.step("a refusal, and a mistake in the address, are shown with the reason", async () => {
    const lost = await browser.open(`${server.url}/?spectate=nowhere`);
    await shows(lost, "There is no room");
    assertStringIncludes(await lost.getByRole("status").first().textContent(), "nowhere");
    await lost.goto(`${server.url}/?mode=psychic`);
    await shows(lost, "rollback or lockstep, not psychic");
    await lost.close();
  });

  await t.step(
    "over each, 20 s beside UDP bots agree with the server's hashes",
    () =>
      both(async (tab, room) => {
        const start = soakStarts[room === "quic" ? 0 : 1];
        const isDone = (it) => it.confirmedTicks - start.confirmedTicks >= SOAK_TICKS;
        await until("20 s of play", async () => isDone(await totalsOf(tab)));
        const { hashChecks, desyncs } = await totalsOf(tab);
        assert(hashChecks - start.hashChecks > SOAK_TICKS / 4, `${hashChecks} hashes were checked`);
        assertEquals(desyncs, 0);
        await tab.keyboard.up("Space");
      }),
  );

  await t.step(
    "a reload, a frozen tab and a cut of 5 s return to the same seat and score",
    () =>
      both(async (tab) => {
        const before = await standing(tab);
        assertNotEquals(before.score, 0);
        await tab.reload();
        assertEquals(await standing(tab), before);

        const reconnects = () => tab.evaluate(() => tickwire.connection.totals.reconnects);
        const earlier = await reconnects();
        await press(tab, "Network");
        await press(tab, "Cut the link for 5 s");
        await shows(tab, "Reconnecting");
        await until("the link's return", async () => await reconnects() > earlier);
        assertEquals(await standing(tab), before);

        const life = await tab.context().newCDPSession(tab);
        await life.send("Page.setWebLifecycleState", { state: "frozen" });
        await new Promise((thaw) => setTimeout(thaw, 2000));
        await life.send("Page.setWebLifecycleState", { state: "active" });
        assertEquals(await standing(tab), before);
      }),
  );

  await t.step("no tab had an error in its console, a dialog, or a request to another site", () => {
    assertEquals(opened.flatMap((it) => it.problems), []);
  });
});
