// What Tiled's rasterizer cannot judge: a moving camera, and how much one frame paints.
import { assert, assertEquals, assertLess } from "@std/assert";
import { launchChromium } from "../support/chromium.ts";
import { runTask, spawnServer } from "../support/processes.ts";
import { testWith } from "../support/programs.ts";
import { MapFolder, png } from "./support.ts";

const GAME = `import { defineGame, input } from "tickwire";
export default defineGame({
  name: "wide", version: 1, maxPlayers: 1, input: { go: input.button() }, step() {},
});`;
/** \`x\` and \`y\` are Tiled's pixel in the middle of the view. */
const PAGE = `import { drawMap } from "tickwire/browser";
import { art } from "./wide.map.ts";
globalThis.paint = (layers, { x = 1600, y = 1600, scale = 1, side = 400, nowMs = 0 } = {}) => {
  const context = new OffscreenCanvas(side, side).getContext("2d");
  const [left, top] = [side / 2 - x * scale, side / 2 - y * scale];
  context.setTransform(16 * scale, 0, 0, -16 * scale, left, top + 3200 * scale);
  const isWhole = drawMap({ context }, art, { layers, nowMs });
  return { isWhole, bytes: context.getImageData(0, 0, side, side).data };
};`;
const REPEATS = ["00", "10", "01", "11"];

function wideMap(): string {
  const layer = (name: string, gid: number) =>
    `<layer name="${name}" width="200" height="200"><data encoding="csv">${
      Array(40_000).fill(gid)
    }</data></layer>`;
  const images = REPEATS.map((name) =>
    `<imagelayer name="${name}" repeatx="${name[0]}" repeaty="${name[1]}" offsetx="1590"
      offsety="1500" parallaxx="0.5"><image source="tree.png"/></imagelayer>`
  );
  return `<map width="200" height="200" tilewidth="16" tileheight="16" parallaxoriginx="1600"
    parallaxoriginy="1560"><tileset firstgid="1" source="keep.tsx"/>
    <group name="tiles">${layer("ground", 2)}${layer("sea", 7)}</group>
    <group name="far" parallaxx="0.5" parallaxy="0.5" offsety="5">${images.join("")}</group></map>`;
}

testWith("chromium", "a page draws a wide map", async ({ step }, chromium) => {
  using folder = new MapFolder();
  folder.write("game.ts", GAME);
  folder.write("page.ts", PAGE);
  folder.edit("keep.tsx", ' trans="ff00ff"', "");
  folder.write("tree.png", png(24, 40));
  assertEquals((await runTask("map", [folder.write("wide.tmx", wideMap())])).stderr, "");
  await using server = await spawnServer(["--game", `${folder.path}/game.ts`]);
  await using browser = await launchChromium(chromium);
  const tab = await browser.open(server.url);
  await tab.waitForFunction(() => globalThis.paint?.(["00"]).isWhole);

  await step("with parallax about its origin, and images repeated each way", async () => {
    const wrong = await tab.evaluate(async (names) => {
      const source = new OffscreenCanvas(24, 40).getContext("2d"), wrong = [];
      source.drawImage(
        await createImageBitmap(await (await fetch("maps/wide/tree.png")).blob()),
        0,
        0,
      );
      const tree = source.getImageData(0, 0, 24, 40).data;
      for (const name of names) {
        for (const [x, y] of [[1600, 1560], [1200, 1700], [2000, 1400], [-4000, 1500]]) {
          // Tiled moves a layer by (1 - factor) × (the view's middle - the origin).
          const left = 1590 + 0.75 * (x - 1600) - (x - 200);
          const top = 1505 + 0.5 * (y - 1560) - (y - 200);
          const within = (at, size, repeats) => repeats === "1" ? (at % size + size) % size : at;
          const isRight = paint([name], { x, y }).bytes.every((byte, i) => {
            const u = within((i >> 2) % 400 - left, 24, name[0]);
            const v = within(Math.floor(i / 1600) - top, 40, name[1]);
            return byte === (u >= 0 && u < 24 && tree[(v * 24 + u) * 4 + i % 4] || 0);
          });
          if (!isRight) wrong.push(`${name} at ${x}, ${y}`);
        }
      }
      return wrong;
    }, REPEATS);
    assertEquals(wrong, []);
  });

  await step("a part in each frame, with no hole once it is whole or as it zooms", async () => {
    const runs = await tab.evaluate(() => {
      const { prototype } = CanvasRenderingContext2D, { drawImage } = prototype;
      let draws = 0, nowMs = 0;
      prototype.drawImage = function (...args) {
        draws++;
        drawImage.apply(this, args);
      };
      return [1 / 8, 1 / 4, 1 / 16].map((scale) =>
        Array.from({ length: 24 }, () => {
          draws = 0;
          // The sea moves on sooner than it can all be painted.
          const { bytes } = paint(["tiles"], { scale, side: 3200 * scale, nowMs: nowMs += 100 });
          return { draws, hasHole: bytes.some((byte, i) => i % 4 === 3 && byte === 0) };
        })
      );
    });
    for (const { draws } of runs.flat()) assertLess(draws, 8000);
    assert(runs[0][0].hasHole && !runs[0][23].hasHole);
    assert([...runs[1], ...runs[2]].every(({ hasHole }) => !hasHole));
    assertEquals([runs[0][23].draws, runs[2][23].draws], [0, 0]);
  });
  assertEquals(tab.problems, []);
});
