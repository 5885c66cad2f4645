// The page of lanes in real Chromium: a mouse and a phone, with bots in the other seats.
import { assertEquals } from "@std/assert";
import { launchChromium, PHONE } from "../support/chromium.ts";
import { testWith } from "../support/programs.ts";
import { drawLess, live, placeOf, press, serve, serverHas, shows } from "./support.ts";

const MARKUP = "<img src onerror=f()>";

/** Waits until a field of the player's hero has this value on the server, or else any but 0. */
function heroHas(tab, name, value) {
  return tab.waitForFunction(([name, value]) => {
    const { confirmed, seat } = tickwire.connection, held = confirmed.state.heroes.at(seat)?.[name];
    return value === undefined ? held > 0 : held === value;
  }, [name, value]);
}

testWith("chromium", "lanes in a browser", async (t, path) => {
  await using server = await serve(["--game", "lanes", "--bots", 9, "--setting", "minutes=1"]);
  await using browser = await launchChromium(path);
  const desk = await browser.open(`${server.url}/?name=Ann`, { before: drawLess });
  const { room, match } = await placeOf(desk);
  const phone = await browser.open(`${server.url}/?join=${room}`, {
    ...{ ...PHONE, deviceScaleFactor: 0.5 },
    before: drawLess,
  });
  const tabs = [desk, phone];
  await live(phone);

  await t.step("each picks a hero", async () => {
    await desk.getByRole("button", { name: "mage" }).click();
    await phone.getByRole("button", { name: "knight" }).tap();
    await heroHas(desk, "role", "mage");
    await heroHas(phone, "role", "knight");
  });

  await t.step("a line reaches the other team only if it is for all, and stays text", async () => {
    const teamOf = (tab) =>
      tab.evaluate(() => tickwire.scene.world.players.at(tickwire.scene.seat).team);
    const team = await teamOf(desk);
    if (await teamOf(phone) === team) {
      await phone.getByRole("button", { name: /^Join (red|blue)/ }).tap();
      await heroHas(phone, "team", team === "blue" ? 1 : 0);
    }
    for (const line of ["Go left", `/all ${MARKUP}`]) {
      await desk.keyboard.press("Enter");
      await desk.getByRole("textbox", { name: "Chat" }).fill(line);
      await desk.keyboard.press("Enter");
      await desk.getByRole("textbox", { name: "Chat" }).waitFor({ state: "hidden" });
    }
    await shows(desk, "Go left");
    await shows(phone, MARKUP);
    assertEquals(await phone.getByRole("log").textContent(), `Ann (to all): ${MARKUP}`);
    await press(desk, "I am ready");
    await phone.getByRole("button", { name: "I am ready" }).tap();
    for (const tab of tabs) await tab.waitForFunction(() => tickwire.scene.world.state.clock > 0);
  });

  await t.step("a mouse walks to a place, shoots and dashes", async () => {
    const { goal, x, y } = await desk.evaluate(() => {
      const { stage, world, seat } = tickwire.scene, corner = stage.toWorld({ x: 0, y: 0 });
      const goal = { x: world.state.heroes.at(seat).team === 0 ? 9 : 95, y: 27 };
      return { goal, x: (goal.x - corner.x) / stage.pixel, y: (corner.y - goal.y) / stage.pixel };
    });
    await desk.mouse.click(x, y, { button: "right" });
    await desk.waitForFunction(({ x, y }) => {
      const { entities, world, seat } = tickwire.scene;
      const me = entities.get(world.state.heroes.at(seat).unit);
      return Math.hypot(me.x - x, me.y - y) < 1;
    }, goal);
    await desk.mouse.click(x, y);
    await heroHas(desk, "shots", 1);
    await desk.mouse.click(x, y, { button: "middle" });
    await heroHas(desk, "dashAt");
  });

  await t.step("one thumb walks, and the other aims, shoots as it lifts, and dashes", async () => {
    const screen = await phone.context().newCDPSession(phone);
    const touch = (type, ...points) =>
      screen.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: points.map(([x, y], id) => ({ x, y, id })),
      });
    await touch("touchStart", [80, 700], [310, 720]);
    await touch("touchMove", [150, 700], [310, 660]);
    await serverHas(phone, "moveX", 1);
    await serverHas(phone, "aim", Math.PI / 2);
    await heroHas(phone, "shots", 0);
    await touch("touchEnd");
    await heroHas(phone, "shots", 1);
    await phone.locator(".tw-touch").getByText("Dash").tap();
    await heroHas(phone, "dashAt");
  });

  await t.step("the match ends in sync, and both play again", async () => {
    for (const tab of tabs) {
      await tab.waitForFunction(() => tickwire.connection.outcome, null, { timeout: 120_000 });
      assertEquals(await tab.evaluate(() => tickwire.connection.totals.desyncs), 0);
    }
    for (const tab of tabs) await press(tab, "Play again");
    for (const tab of tabs) {
      await tab.waitForFunction((last) => tickwire.connection.match !== last, match);
      await tab.getByRole("button", { name: "knight" }).waitFor();
    }
    assertEquals(tabs.flatMap((it) => it.problems), []);
  });
});
