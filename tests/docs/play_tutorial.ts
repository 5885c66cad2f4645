// The tutorial's steps 4 to 6, for a checkout and for an installed package alike.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { launchChromium } from "../support/chromium.ts";
import type { Process } from "../support/processes.ts";
import { Guide } from "./guide.ts";

/** Starts one of Tickwire's commands in the game's folder. */
export type Start = (command: string, args: string[]) => Process;

export const tutorial = new Guide("tutorial.md");

/** What a process printed, once it has ended well. */
export async function outputOf(process: Process): Promise<string> {
  assertEquals(await process.exited, 0, process.stdout + process.stderr);
  return process.stdout;
}

/** Runs `body` while a server is up on a free port, and then expects a clean stop. */
export async function withServer(
  start: Start,
  args: string[],
  body: (url: string) => Promise<void>,
): Promise<void> {
  const server = start("server", [...args, "--port", "0"]);
  try {
    await body((await server.printed(/http:\/\/127\.0\.0\.1:\d+/))[0]);
  } finally {
    // Not SIGKILL, which would end the package's launcher and leave its server behind.
    await server.stop("SIGTERM");
  }
  assertMatch(await outputOf(server), /Stopped/);
}

/** The first request bundles the page, which on a busy machine can outlast a browser's patience. */
export async function awaitPage(url: string): Promise<void> {
  await (await fetch(`${url}/page.js`)).text();
}

export async function playTutorial(start: Start, chromiumPath: string): Promise<void> {
  const printed = (command: string) => tutorial.argumentsOf(`npx tickwire ${command}`);
  const syncTest = start("sync-test", [...printed("sync-test"), "--duration", "5"]);
  assertMatch(await outputOf(syncTest), /coins stayed in sync/);

  await withServer(start, printed("server"), async (url) => {
    await awaitPage(url);
    await playInTwoBrowsers(url, chromiumPath);
    // Fewer bots than printed, since other tests share the machine.
    const less = ["--server", url, "--bots", "10", "--duration", "5", "--json"];
    const output = await outputOf(start("bot", [...printed("bot"), ...less]));
    const { connected, desyncs, hashChecks } = JSON.parse(output.trim().split("\n").at(-1)!);
    assertEquals([connected, desyncs, hashChecks > 0], [10, 0, true]);
  });
}

async function playInTwoBrowsers(url: string, chromiumPath: string): Promise<void> {
  await using browser = await launchChromium(chromiumPath);
  const tabs = [await browser.open(url), await browser.open(url)], [first, second] = tabs;
  for (const tab of tabs) {
    await tab.waitForFunction(() => globalThis.tickwire?.connection.status === "live");
  }
  const seat = await second.evaluate(() => tickwire.connection.seat);
  await second.keyboard.down("KeyD");
  await first.waitForFunction((seat) => {
    const { players, state } = tickwire.connection.confirmed;
    return players.at(seat)?.input.moveX > 0 && state.discs.at(seat).falls > 0 &&
      tickwire.scene.entities.has(seat);
  }, seat);
  for (const tab of tabs) {
    const { hashChecks, desyncs } = await tab.evaluate(() => tickwire.connection.totals);
    assert(hashChecks > 0);
    assertEquals([desyncs, tab.problems], [0, []]);
  }
}
