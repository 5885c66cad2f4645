// Tiled itself is the judge: of what its files mean, and of how a map looks.
import { assert, assertEquals } from "@std/assert";
import { launchChromium } from "../support/chromium.ts";
import { runTask, spawnServer } from "../support/processes.ts";
import { findProgram, testWith } from "../support/programs.ts";
import { MapFolder, recoded } from "./support.ts";

testWith("tiled", "whatever Tiled exports a map as, it is the same level", async (_, tiled) => {
  using folder = new MapFolder();
  const level = folder.load().toJSON();
  const options = ["--embed-tilesets", "--detach-templates", "--resolve-types-and-properties"];
  folder.write("endless.tmx", recoded("zlib", { infinite: true }));
  folder.write("packed.tmx", recoded("zstd"));
  folder.write("elsewhere/.keep", "");
  for (
    const [from, flags] of [["keep", []], ["endless", options], ["packed", [
      "--minimize",
      options[0],
    ]]]
  ) {
    for (const [format, to] of [["tmx", "elsewhere/out.tmx"], ["json", "elsewhere/out.json"]]) {
      await folder.run(tiled, ...flags, "--export-map", format, `${from}.tmx`, to);
      assertEquals(folder.load(to).toJSON(), level, `${from} as ${format}`);
    }
  }
  await folder.run(tiled, "--export-tileset", "json", "keep.tsx", "keep.tsj");
  const properties = [{ name: "holds", value: "oil" }, {
    name: "mass",
    type: "float",
    value: 12.5,
  }];
  folder.write(
    "barrel.tj",
    JSON.stringify({
      type: "template",
      tileset: { firstgid: 1, source: "keep.tsj" },
      object: { name: "barrel", gid: 6, width: 32, height: 32, properties },
    }),
  );
  folder.write(
    "keep.tmx",
    folder.read("keep.tmx").replaceAll(".tsx", ".tsj").replaceAll(".tx", ".tj"),
  );
  assertEquals(folder.load().toJSON(), level);
});

const GAME = `import { defineGame, input } from "tickwire";
import map from "./keep.map.ts";
export default defineGame({
  name: "keep", version: 1, maxPlayers: 1, input: { go: input.button() }, data: { map }, step() {},
});`;
const PAGE = `import { drawMap } from "tickwire/browser";
import { art } from "./keep.map.ts";
globalThis.paint = (scale, nowMs = 0) => {
  const context = new OffscreenCanvas(320 * scale, 96 * scale).getContext("2d");
  context.setTransform(16 * scale, 0, 0, -16 * scale, 0, 96 * scale);
  drawMap({ context }, art, { nowMs, layers: ["sky", "ground", "yard"] });
  return context.getImageData(0, 0, 320 * scale, 96 * scale).data;
};`;

testWith("chromium", "a page draws a map from its server", async ({ step }, chromium) => {
  using folder = new MapFolder();
  folder.write("game.ts", GAME);
  folder.write("page.ts", PAGE);
  assertEquals((await runTask("map", [`${folder.path}/keep.tmx`])).stderr, "");
  await using server = await spawnServer(["--game", `${folder.path}/game.ts`]);
  await using browser = await launchChromium(chromium);
  const tab = await browser.open(server.url);
  // Until both images are there: a pixel of the floor, and one of the sky.
  await tab.waitForFunction(() => {
    const bytes = globalThis.paint?.(1);
    return bytes?.[(90 * 320 + 10) * 4 + 3] && bytes[(12 * 320 + 14) * 4 + 3];
  });

  const rasterizer = findProgram("tmxrasterizer");
  await step({
    name: "as Tiled does" + (rasterizer ? "" : " (needs tmxrasterizer, which is not on PATH)"),
    ignore: !rasterizer && !Deno.env.get("TICKWIRE_REQUIRE_PROGRAMS"),
    async fn() {
      // The rasterizer reads no templates.
      await folder.run("tiled", "--detach-templates", "--export-map", "keep.tmx", "whole.tmx");
      await folder.run(rasterizer, "--no-smoothing", "whole.tmx", "tiled.png");
      const unlike = await tab.evaluate(async (png) => {
        const image = await createImageBitmap(new Blob([Uint8Array.from(png)]));
        const context = new OffscreenCanvas(320, 96).getContext("2d");
        // Tiled makes room above for the layer that its group moves up.
        context.drawImage(image, 0, -8);
        const theirs = context.getImageData(0, 0, 320, 96).data;
        return paint(1).filter((byte, i) => Math.abs(byte - theirs[i]) > 3).length;
      }, [...Deno.readFileSync(`${folder.path}/tiled.png`)]);
      assertEquals(unlike, 0);
    },
  });
  await step("with no seam in the floor at any scale", async () => {
    for (const scale of [0.25, 0.5, 0.75, 1.25, 2.75]) {
      const alphas = await tab.evaluate((scale) => {
        const start = Math.floor(92 * scale) * 320 * scale * 4;
        return [...paint(scale).slice(start, start + 320 * scale * 4)].filter((_, i) =>
          i % 4 === 3
        );
      }, scale);
      assertEquals(Math.min(...alphas), 255, `at ${scale}`);
    }
  });
  await step("with its animations, and from a few canvases in between", async () => {
    const [first, second, again, draws] = await tab.evaluate(() => {
      const frames = [199, 200, 300].map((nowMs) => paint(1, nowMs).join());
      let draws = 0;
      for (const { prototype } of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D]) {
        prototype.drawImage = () => draws++;
      }
      paint(1, 310);
      const still = draws;
      paint(1, 510);
      return [...frames, [still, draws - still]];
    });
    assert(first !== second && first === again);
    assertEquals(draws, [2, 3], "two chunks, and then the one tile that has changed");
  });
  assertEquals(tab.problems, []);
});
