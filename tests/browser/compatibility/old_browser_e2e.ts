// The page where the browser lacks something, forbids it or hides the tab, and in a full room.
import { assertEquals } from "@std/assert";
import arena from "../../../games/arena/mod.ts";
import { openUdp } from "../../../host.ts";
import { connect } from "../../../mod.ts";
import { OLDEST_BROWSERS, tooOld } from "../../../ui/page/old_browser.ts";
import { launchChromium } from "../../support/chromium.ts";
import { freePort, until } from "../../support/processes.ts";
import { testWith } from "../../support/programs.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { live, press, serve, serverHas, shows, standing } from "../support.ts";
import { newerThan } from "./data.ts";

/** Runs in the page. */
function takeAway(features) {
  const TypedArray = Object.getPrototypeOf(Int8Array);
  for (const [name, member] of features) {
    const owner = name === "TypedArray" ? TypedArray : globalThis[name];
    if (!member) delete globalThis[name];
    else if (name === "Window") delete globalThis[member];
    else if (member.endsWith("_static")) delete owner?.[member.replace("_static", "")];
    else for (const it of [owner, owner?.prototype]) Reflect.deleteProperty(it ?? {}, member);
  }
}

/** Runs in the page: what a sandbox and a visitor's settings can forbid. */
function forbid() {
  const refuse = () => {
    throw new DOMException("The operation is insecure.", "SecurityError");
  };
  for (const name of ["localStorage", "sessionStorage"]) {
    Object.defineProperty(globalThis, name, { get: refuse });
  }
  history.replaceState = globalThis.Worker = globalThis.WebTransport = refuse;
}

/** Runs in the page. Under Playwright no tab is ever hidden, so this does what the browser would. */
function hide() {
  const { setTimeout } = globalThis;
  globalThis.setTimeout = (run, ms) => setTimeout(run, Math.max(ms, 600_000));
  Object.defineProperty(document, "hidden", { value: true });
  document.dispatchEvent(new Event("visibilitychange"));
}

testWith("chromium", "a page on hard ground", async (t, path) => {
  await using stack = new AsyncDisposableStack();
  const args = [
    "--allow-origin",
    "*",
    "--port",
    freePort(),
    "--data",
    stack.use(scratchFolder()).path,
  ];
  const server = stack.use(await serve(args)), browser = stack.use(await launchChromium(path));
  const without = (features) => ({ before: `(${takeAway})(${JSON.stringify(features)})` });
  const plays = async (tab) => {
    await live(tab);
    await tab.keyboard.down("d");
    await serverHas(tab, "moveX", 1);
    await tab.keyboard.up("d");
  };

  await t.step("plays without all that any of the oldest browsers lacks", async () => {
    const tab = await browser.open(server.url, without(newerThan(OLDEST_BROWSERS)));
    const gone = () => [URL.canParse, [].toSorted, CanvasRenderingContext2D.prototype.reset];
    assertEquals(await tab.evaluate(gone), [undefined, undefined, undefined]);
    await plays(tab);
    await press(tab, "Network");
    await shows(tab, "Redundancy");
    await press(tab, "Inspect");
    await tab.getByRole("treeitem").first().waitFor();
    assertEquals(tab.problems, []);
    await tab.close();
  });

  await t.step("tells an older browser so, even one that cannot run the script", async () => {
    const tab = await browser.open(server.url, without([["AbortSignal", "timeout_static"]]));
    await shows(tab, tooOld());
    await tab.route(
      "**/page.js",
      (route) => route.fulfill({ contentType: "text/javascript", body: "@" }),
    );
    await tab.reload();
    assertEquals(await tab.locator("body").textContent(), tooOld());

    await tab.unrouteAll();
    const own = `<script type="module" src="page.js"></script>`;
    await tab.route(
      `${server.url}/`,
      (route) => route.fulfill({ contentType: "text/html", body: own }),
    );
    await tab.reload();
    assertEquals(await tab.locator("body").textContent(), tooOld());
    await tab.close();
  });

  await t.step(
    "plays where gamepads, storage, history and WebTransport are forbidden",
    async () => {
      const front = stack.use(
        Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
          const headers = { "content-type": "application/json" }, { method } = request;
          const body = method === "POST" ? await request.text() : undefined;
          const answer = await fetch(server.url + new URL(request.url).pathname, {
            method,
            headers,
            body,
          });
          const type = answer.headers.get("content-type");
          return new Response(await answer.text(), {
            headers: { "content-type": type, "permissions-policy": "gamepad=()" },
          });
        }),
      );
      const tab = await browser.open(`http://127.0.0.1:${front.addr.port}`, { before: forbid });
      assertEquals(
        await tab.evaluate(() => document.featurePolicy.allowsFeature("gamepad")),
        false,
      );
      await plays(tab);
      await tab.getByLabel("Your name").fill("Renamed");
      await tab.keyboard.press("Enter");
      await tab.locator("li").getByText("Renamed").waitFor();
      await press(tab, "Watch");
      await shows(tab, "Watching");
      assertEquals(tab.problems.filter((it) => !/permissions policy/i.test(it)), []);
      await tab.close();
    },
  );

  await t.step("waits for a seat in a full room, and says so", async () => {
    const others = Array.from(
      { length: 8 },
      () =>
        connect(arena, { server: server.url, room: "full", mode: "lockstep", transport: openUdp }),
    );
    stack.defer(() => others.forEach((it) => it.disconnect()));
    await Promise.all(others.map((it) => it.live()));
    const tab = await browser.open(`${server.url}/?room=full`);
    await shows(tab, "Waiting for a place");
    await shows(tab, "Trying again");
    others.forEach((it) => it.leave());
    await live(tab);
    await tab.close();
  });

  await t.step("comes back after a restart while hidden, with no timer of its own", async () => {
    const tabs = [], seats = [];
    for (const transport of ["websocket", "webtransport"]) {
      const tab = await browser.open(`${server.url}/?transport=${transport}`);
      seats.push(await standing(tab));
      await tab.evaluate(() => globalThis.requestAnimationFrame = () => 0);
      await tab.evaluate(hide);
      tabs.push(tab);
    }
    const all = (probe) =>
      until(
        `${probe}`,
        async () => (await Promise.all(tabs.map((tab) => tab.evaluate(probe)))).every(Boolean),
      );
    // What has not been written to the disk is not restored.
    const tick = await tabs[0].evaluate(() => tickwire.connection.confirmed.tick);
    await all(`tickwire.connection.confirmed.tick > ${tick + 120}`);
    await server.stop("SIGKILL");
    await all(() => tickwire.connection.problem?.code === "unreachable");
    stack.use(await serve(args));
    await all(() => tickwire.connection.status === "live");
    for (const [i, tab] of tabs.entries()) {
      assertEquals(await tab.evaluate(() => tickwire.connection.seat), seats[i].seat);
    }
  });
});
