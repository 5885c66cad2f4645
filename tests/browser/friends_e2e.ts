// Two and three people spend an evening in real Chromium, against real servers.
import { assert, assertEquals, assertNotEquals } from "@std/assert";
import { Buffer } from "node:buffer";
import { openUdp } from "../../host.ts";
import { connect } from "../../mod.ts";
import { launchChromium } from "../support/chromium.ts";
import { freePort, until } from "../support/processes.ts";
import { testWith } from "../support/programs.ts";
import party from "./party/game.ts";
import { sweep } from "./party/overlaps.ts";
import { drawLess, live, placeOf, press, rename, serve, shows } from "./support.ts";

const CYRILLIC = "Константинопольскийгерой";
const TAB = { before: drawLess, permissions: ["clipboard-read", "clipboard-write"] };

function rowOf(tab, name) {
  return tab.locator(".tw-roster li:visible").filter({ hasText: name });
}

/** Waits until the server has these inputs from a tab's players. */
function runs(tab, ...ways) {
  return tab.waitForFunction((ways) => {
    const { confirmed, players } = tickwire.connection;
    return `${players.map(({ seat }) => confirmed.players.at(seat)?.input.run)}` === `${ways}`;
  }, ways);
}

function inPhase(tab, phase) {
  return tab.waitForFunction((phase) => tickwire.connection.confirmed?.phase === phase, phase);
}

/** A refusal is an HTTP error, which the browser logs. */
function problemsOf(...tabs) {
  return tabs.flatMap((tab) => tab.problems).filter((it) => !/Failed to load resource/.test(it));
}

testWith("chromium", "friends in a browser", async (t, path) => {
  await using stack = new AsyncDisposableStack();
  const data = await Deno.makeTempDir();
  stack.defer(() => Deno.remove(data, { recursive: true }));
  const server = stack.use(await serve(["--game", "tests/browser/party/game.ts", "--data", data]));
  const browser = stack.use(await launchChromium(path));
  const ann = await browser.open(`${server.url}/?name=Ann`, TAB), first = await placeOf(ann);
  await press(ann, "Invite");
  await shows(ann, "Link copied");
  const bo = await browser.open(await ann.evaluate(() => navigator.clipboard.readText()), TAB);
  const cy = await browser.open(`${server.url}/?spectate=${first.room}`, TAB);

  await t.step("a name changes at once, whole, and costs no seat", async () => {
    const before = await placeOf(bo);
    await rename(bo, `${CYRILLIC}ещё`);
    assertEquals(await bo.getByLabel("Your name").inputValue(), CYRILLIC);
    await rowOf(ann, CYRILLIC).waitFor();
    assertEquals(await placeOf(bo), before);
    await live(cy);
    await rename(cy, "Cy");
    await shows(ann, "Spectators: Cy");
    await bo.keyboard.down("d");
    await runs(bo, 1);
    await bo.keyboard.up("d");
  });

  await t.step("the lobby has sides, and a ready that can be taken back", async () => {
    assertEquals(await ann.getByRole("button", { name: /^Join / }).allTextContents(), [
      "Join blue",
    ]);
    await press(bo, "Join red");
    await shows(ann, "Each side needs a player.");
    await press(ann, "I am ready");
    await rowOf(bo, "Ann").getByLabel("ready", { exact: true }).waitFor();
    await press(ann, "Not ready");
    await rowOf(bo, "Ann").getByLabel("not ready").waitFor();
    await press(bo, "Join blue");
    for (const tab of [ann, bo]) await press(tab, "I am ready");
    await inPhase(cy, "playing");
  });

  await t.step("a second player joins at one keyboard, and is there after a reload", async () => {
    await inPhase(ann, "playing");
    await ann.keyboard.press("Enter");
    await rowOf(bo, "Ann (2)").waitFor();
    await ann.reload();
    await shows(ann, "Arrows, Enter");
    for (const key of ["a", "ArrowRight"]) await ann.keyboard.down(key);
    await runs(ann, -1, 1);
    for (const key of ["a", "ArrowRight"]) await ann.keyboard.up(key);
    assertEquals(await ann.evaluate(() => tickwire.scene.seats), [0, 2]);
    await press(ann, "P2 leaves");
    await rowOf(bo, "Ann (2)").waitFor({ state: "detached" });
    assertEquals(await placeOf(ann), first);
  });

  await t.step("a replay keeps the seat, with the controls let go", async () => {
    const { name } = [...Deno.readDirSync(data)].find((it) => it.name.includes(first.match));
    const buffer = Buffer.from(await Deno.readFile(`${data}/${name}`));
    await ann.keyboard.down("d");
    await runs(ann, 1);
    await ann.locator("[type=file]").setInputFiles({ name, mimeType: "", buffer });
    await shows(ann, "Your seat is kept");
    await runs(ann, 0);
    await press(ann, "Back to the match");
    await runs(ann, 1);
    await ann.keyboard.up("d");
    assertEquals(await placeOf(ann), first);
  });

  await t.step("a mistyped code, or a locked room, costs nobody their place", async () => {
    await press(ann, "Rooms");
    await ann.getByLabel("Room code").fill("mistyped");
    await ann.keyboard.press("Enter");
    await shows(ann, "There is no room “mistyped”");
    await press(ann, "Stay here");
    assertEquals(await placeOf(ann), first);
    await ann.evaluate(() => tickwire.connection.sendCommand("lock"));
    await cy.waitForFunction(() => tickwire.connection.presence.isLocked);
    await press(cy, "Play");
    await shows(cy, "This room is locked");
    await press(cy, "Stay here");
  });

  await t.step("all see who won and who has agreed, and go on together", async () => {
    await press(bo, "Win");
    await shows(bo, "You win the match");
    for (const tab of [ann, cy]) await tab.getByRole("alert").getByText(CYRILLIC).waitFor();
    assertEquals(await bo.getByRole("combobox").count(), 0);
    await ann.getByLabel("Weather").selectOption("rain");
    await bo.locator("output").getByText("Rain").waitFor();
    await press(ann, "Play again");
    await shows(cy, /1 of 2 agreed\. Next match in \d+ s/);
    await rowOf(bo, "Ann").getByLabel("playing again", { exact: true }).waitFor();
    await press(bo, "Play again");
    for (const tab of [ann, bo, cy]) await inPhase(tab, "lobby");
    const places = await Promise.all([ann, bo, cy].map(placeOf)), { match } = places[0];
    assertNotEquals(match, first.match);
    assertEquals(places, [0, 1, undefined].map((seat) => ({ room: first.room, match, seat })));
    assertEquals(await cy.evaluate(() => tickwire.scene.world.settings.weather), "rain");
    await rowOf(cy, CYRILLIC).waitFor();
  });

  await t.step(
    "Play seats a spectator there, and a tab that is opened is another player",
    async () => {
      await press(cy, "Play");
      await rowOf(ann, "Cy").waitFor();
      const [copy] = await Promise.all([
        cy.waitForEvent("popup"),
        cy.evaluate(() => void open(location.href)),
      ]);
      const places = await Promise.all([cy, copy].map(placeOf));
      assertEquals(places.map(({ room, seat }) => [room, seat]), [[first.room, 2], [
        first.room,
        3,
      ]]);
      await copy.evaluate(() => tickwire.connection.leave());
      await copy.close();
    },
  );

  await t.step(
    "the result stays when the winner leaves, and is not their successor's",
    async () => {
      for (const tab of [ann, bo, cy]) await press(tab, "I am ready");
      await inPhase(cy, "playing");
      await press(cy, "Win");
      await shows(ann, "Cy wins the match");
      await press(cy, "Watch");
      await rowOf(ann, "Cy").getByText("won · left").waitFor();
      await rename(cy, "Di");
      await press(cy, "Play the next match");
      await rowOf(ann, "Di").getByLabel("playing again", { exact: true }).waitFor();
      assertEquals((await placeOf(cy)).seat, 2);
      for (const tab of [ann, cy]) await shows(tab, "Cy wins the match");
      for (const tab of [ann, bo]) await press(tab, "Play again");
      await inPhase(cy, "lobby");
      assertEquals((await placeOf(cy)).seat, 2);
    },
  );

  await t.step("when the first at a keyboard leaves, the name box is the next one's", async () => {
    await press(ann, "Add a player");
    await ann.getByLabel("P2's name").fill("Eve");
    await rowOf(bo, "Eve").waitFor();
    await press(ann, "P1 leaves");
    await until("the name", async () => await ann.getByLabel("Your name").inputValue() === "Eve");
    assertEquals(problemsOf(ann, bo, cy), []);
    await Promise.all([ann, bo, cy].map((tab) => tab.close()));
  });

  await t.step("nothing overlaps or is cut with eight long names, at any size", async () => {
    const nameOf = (i) => `${"W".repeat(23)}${i}`;
    const others = Array.from({ length: 8 }, (_, i) => {
      const options = { room: "crowd", name: nameOf(i), mode: "lockstep", transport: openUdp };
      return () => connect(party, { server: server.url, spectate: i === 7, ...options });
    });
    const address = `${server.url}/?room=crowd&name=${nameOf(8)}`;
    const phone = await browser.open(address, {
      before: drawLess,
      hasTouch: true,
      isMobile: true,
      deviceScaleFactor: 1,
    });
    await live(phone);
    const crowd = others.map((join) => join());
    stack.defer(() => crowd.forEach((it) => it.disconnect()));
    await rowOf(phone, "W").nth(7).waitFor();
    await shows(phone, "Spectators");
    await shows(phone, "The left thumb runs.");
    const flaws = await sweep(phone, "lobby");
    for (const it of crowd.slice(0, 7)) it.setReady();
    await phone.getByText("I am ready").tap();
    await shows(phone, "Last lap!");
    flaws.push(...await sweep(phone, "play"));
    for (const panel of ["Network", "Inspect", "Rooms"]) {
      const button = phone.getByRole("button", { name: panel, exact: true });
      await button.tap();
      await button.and(phone.locator("[aria-pressed=true]")).waitFor();
      flaws.push(...await sweep(phone, panel));
      await button.tap();
    }
    crowd[0].sendCommand("win");
    await until("the intermission", () => crowd[0].presence.rematch);
    crowd[0].wantRematch();
    await shows(phone, "1 of 8 agreed");
    flaws.push(...await sweep(phone, "final"));
    assertEquals([flaws, phone.problems], [[], []]);
    await phone.close();
  });

  const tugArgs = ["--game", "tests/browser/tug_game.ts", "--port", freePort()];
  await using tug = await serve(tugArgs);
  const left = await browser.open(`${tug.url}/?name=Left&room=café`, TAB);
  const right = await browser.open(`${tug.url}/?name=Right&room=café`, TAB);
  let third;

  await t.step("a bad room name and a full room each have a button that helps", async () => {
    for (const tab of [left, right]) {
      await press(tab, "Use “cafe”");
      await live(tab);
    }
    third = await browser.open(left.url(), TAB);
    await shows(third, "This room is full");
    await third.getByRole("status").getByRole("button", { name: "Watch" }).click();
    await shows(third, "Watching · Room cafe");
  });

  await t.step("a game with no picture shows its state large, and who won", async () => {
    await left.keyboard.press("Space");
    const figure = right.locator("dd").getByText("-1");
    assert((await figure.boundingBox()).height >= 40);
    // Its link is down at the end, and until the room has closed.
    await right.evaluate(() => tickwire.connection.cut(Infinity));
    await left.keyboard.press("Space");
    for (const tab of [left, third]) await shows(tab, "Even wins");
    await left.waitForFunction(() => tickwire.connection.closed);
    await right.evaluate(() => tickwire.connection.cut(0));
    await shows(right, "Even wins");
  });

  await t.step("with no rematch, Play again meets by the room's name", async () => {
    await press(third, "Watch the next match");
    await shows(third, "Waiting for the next match");
    for (const tab of [right, left]) await press(tab, "Play again");
    for (const name of ["Left", "Right"]) {
      await third.locator(".tw-scores").getByText(name).waitFor();
    }
    await inPhase(third, "playing");
    for (const tab of [left, right, third]) assertEquals((await placeOf(tab)).room, "cafe");
    assertEquals(problemsOf(left, right, third), []);
  });

  await t.step(
    "after a restart all are together again, and nobody has pressed a button",
    async () => {
      await tug.stop();
      await shows(left, "The server has stopped");
      stack.use(await serve(tugArgs));
      await shows(left, "The server was restarted");
      await shows(third, "Watching · Room cafe");
      for (const name of ["Left", "Right"]) await rowOf(third, name).waitFor();
      await third.getByText("Waiting for the next match").waitFor({ state: "hidden" });
    },
  );
});
