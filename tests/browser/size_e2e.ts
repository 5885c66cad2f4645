// A page pays only for what it imports. `deno task bench:size` says how much that is.
import { assertEquals } from "@std/assert";
import { bundleExports, CLIENT, PARTS } from "../../bench/support/bundles.ts";
import { Bundler } from "../../ui/host/bundle.ts";

const ROOT = new URL("../../", import.meta.url).href;

/** Files and folders that serve one part alone. Every part is also looked for by its own name. */
const MODULES = {
  math: ["engine/math/math.ts", "engine/math/elementary/"],
  vec2: ["engine/math/vec2.ts"],
  moveCharacter: ["engine/physics/character/"],
  OfflineMatch: ["net/simulator/offline.ts", "net/record/memory_recorder.ts"],
  Replay: ["net/record/replay.ts", "net/record/playhead.ts"],
  navigation: ["engine/navigation/"],
  lagCompensation: ["engine/rewind/"],
  predictOnly: ["net/client/partial/"],
  TileMap: ["engine/map/"],
  drawMap: ["ui/map/"],
  openPage: ["ui/page/"],
  drawPhysics: ["ui/parts/debug_draw.ts"],
  InputSampler: ["ui/parts/input_sampler.ts", "ui/parts/touch_pad.ts"],
  NetworkPanel: ["ui/parts/network_panel.ts", "ui/parts/graph.ts"],
  Stage: ["ui/parts/stage.ts"],
  startFrameLoop: ["ui/parts/frame_loop.ts"],
};

Deno.test("a bundle holds only the parts that it uses", async (t) => {
  using bundler = new Bundler();

  /** What a bundle of these exports holds. A source map names only modules that left some code. */
  async function contents(names: readonly string[]) {
    const script = await bundleExports(bundler, names, { readable: true });
    const [code, map] = script.split(/\/\/# sourceMappingURL=.*base64,/);
    const modules = JSON.parse(atob(map)).sources.map((url) => url.replace(ROOT, ""));
    const under = (...paths) => modules.filter((it) => paths.some((path) => it.startsWith(path)));
    // The bundler calls a namespace `NAME_exports`.
    const declares = (part) =>
      new RegExp(`^(var|class|(async )?function) ${part}(_exports)?\\b`, "m").test(code);
    const parts = PARTS.filter((part) =>
      declares(part) || under(...MODULES[part] ?? []).length > 0
    );
    return { parts, under, declares };
  }

  await t.step("a part that is used is found, by its name and in each of its modules", async () => {
    const { under, declares } = await contents([...CLIENT, ...PARTS]);
    assertEquals(PARTS.filter((part) => !declares(part)), []);
    assertEquals(Object.keys(MODULES).filter((part) => !PARTS.includes(part)), []);
    assertEquals(Object.values(MODULES).flat().filter((path) => under(path).length === 0), []);
  });

  await t.step("the client holds no part, no page and no server", async () => {
    const { parts, under } = await contents(CLIENT);
    assertEquals(parts, []);
    assertEquals(under("ui/", "net/room/", "net/lobby/", "net/host/"), []);
  });

  await t.step("physics alone holds no game and no network", async () => {
    const { parts, under } = await contents(["createPhysics"]);
    assertEquals([parts, under("engine/game/", "net/")], [[], []]);
  });

  // Two halves, since a bundle for each part alone would take too long.
  for (
    const used of [
      ["moveCharacter", "OfflineMatch", "View", "InputSampler", "Stage"],
      ["Replay", "ReplayError", "NetworkPanel", "drawPhysics", "startFrameLoop", "math"],
    ]
  ) {
    await t.step(`${used.join(", ")} bring no other part`, async () => {
      const { parts, under } = await contents(used);
      assertEquals(parts.sort(), used.toSorted());
      // The rest of ui/, such as the inspector and the replay viewer, comes only with openPage.
      assertEquals(under("ui/"), under("ui/parts/"));
    });
  }

  await t.step("openPage brings none of the engine's optional parts", async () => {
    const optional = [
      "moveCharacter",
      "OfflineMatch",
      "navigation",
      "lagCompensation",
      "predictOnly",
      "TileMap",
      "drawMap",
    ];
    const { parts } = await contents([...CLIENT, "openPage"]);
    assertEquals(parts.filter((part) => optional.includes(part)), []);
  });
});
