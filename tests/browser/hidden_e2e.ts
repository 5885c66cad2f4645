// All that a page in real Chromium holds is searched for a hero that it should not see.
import { assertEquals } from "@std/assert";
import { Buffer } from "node:buffer";
import { Writer } from "../../net/protocol/bits.ts";
import { Recording } from "../../net/record/recording.ts";
import { launchChromium, type Tab } from "../support/chromium.ts";
import { until } from "../support/processes.ts";
import { testWith } from "../support/programs.ts";
import { scratchFolder } from "../support/scratch.ts";
import { live, serve } from "./support.ts";

/** Every string and number of the heap, every buffer's bytes, the document and the storage. */
async function allThatItHolds(tab: Tab): Promise<Buffer> {
  const devtools = await tab.context().newCDPSession(tab), pieces: Buffer[] = [];
  devtools.on("HeapProfiler.addHeapSnapshotChunk", ({ chunk }) => pieces.push(Buffer.from(chunk)));
  await devtools.send("HeapProfiler.takeHeapSnapshot", { captureNumericValue: true });
  const prototypes = ["ArrayBuffer.prototype", "Object.getPrototypeOf(Int32Array.prototype)"];
  for (const expression of prototypes) {
    const { result } = await devtools.send("Runtime.evaluate", { expression });
    const { objects } = await devtools.send("Runtime.queryObjects", {
      prototypeObjectId: result.objectId!,
    });
    const { result: { value } } = await devtools.send("Runtime.callFunctionOn", {
      objectId: objects.objectId,
      returnByValue: true,
      functionDeclaration: `function () {
        const buffers = new Set(this.map((it) => ArrayBuffer.isView(it) ? it.buffer : it));
        return [...buffers].filter((it) => it instanceof ArrayBuffer && !it.detached)
          .map((it) => new Uint8Array(it).toBase64());
      }`,
    });
    for (const text of value) pieces.push(Buffer.from(text, "base64"));
  }
  const stored = await tab.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  return Buffer.concat([...pieces, Buffer.from(stored + await tab.content())]);
}

/** A word as a block holds it, as a State codes it, and in decimal. */
function formsOf(word: number): Uint8Array[] {
  const writer = new Writer();
  writer.zigzag(word);
  return [new Uint8Array(Int32Array.of(word).buffer), writer.copy(), Buffer.from(`${word}`)];
}

testWith("chromium", "a page holds nothing of a hidden hero, until it is seen", async (_, path) => {
  using data = scratchFolder();
  await using browser = await launchChromium(path);
  await using server = await serve(["--game", "tests/browser/ambush_game.ts", "--data", data.path]);
  const tab = await browser.open(server.url);
  await live(tab);
  await tab.waitForFunction(() => tickwire.connection.totals.hashChecks > 40);
  const inTheDark = await allThatItHolds(tab);

  await live(tab);
  await tab.evaluate(() => tickwire.connection.sendCommand("light"));
  const hero = await (await tab.waitForFunction(() => {
    const { state, physics } = tickwire.connection.confirmed, hero = state.heroes.at(0);
    return hero && { name: hero.name, gold: hero.gold, y: physics.bodies.position(hero.body).y };
  })).jsonValue();
  const inTheLight = await allThatItHolds(tab);

  const file = await until(
    "a replay",
    () => [...Deno.readDirSync(data.path)].find(({ name }) => name.includes(".replay")),
  );
  const { secret } = new Recording(Deno.readFileSync(`${data.path}/${file.name}`)).match;
  const traces = {
    name: [Buffer.from(hero.name)],
    gold: formsOf(hero.gold),
    place: formsOf(hero.y * 65536),
    secret: [Buffer.from(secret!), ...formsOf(parseInt(secret!.slice(0, 8), 16) | 0)],
  };
  const foundIn = (held: Buffer) =>
    Object.entries(traces).filter(([, forms]) => forms.some((it) => held.includes(it)))
      .map(([name]) => name);
  assertEquals(foundIn(inTheDark), []);
  assertEquals(foundIn(inTheLight), ["name", "gold", "place"]);

  for (const route of ["rooms", "metrics", file.name, `builds/../${file.name}`]) {
    const text = await (await fetch(`${server.url}/${route}`)).text();
    assertEquals(foundIn(Buffer.from(text)), [], route);
  }
  assertEquals(await tab.evaluate(() => tickwire.connection.totals.desyncs), 0);
  assertEquals(tab.problems, []);
});
