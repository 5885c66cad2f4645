import { assertEquals, assertGreater } from "@std/assert";
import { fixed, OfflineMatch, TileMap } from "../../mod.ts";
import { navigation } from "../../navigation.ts";
import { gameWith } from "./support.ts";

Deno.test("a map is a level for navigation: a walled room with a pillar, in both styles", () => {
  const map = new TileMap({
    ...{ columns: 9, rows: 7, tileWidth: 16, tileHeight: 16, pixelsPerMetre: 16 },
    tiles: [{ tileset: "", id: 0, properties: { solid: true } }],
    layers: [{
      name: "",
      rows: ["1*9", "1 0*7 1", "1 0*7 1", "1 0*3 1 0*3 1", "1 0*7 1", "1 0*7 1", "1*9"],
    }],
  });
  for (const [numbers, real] of [["plain", Number], ["fixed", fixed]]) {
    const game = gameWith(map, { numbers, navigation: navigation({ level: { map } }) });
    const { navigation: ways } = new OfflineMatch(game).world;
    const at = (x, y) => ({ x: real(x), y: real(y) }), west = at(2, 3.5), east = at(7, 3.5);
    const { reached, points } = ways.findPath(west, east);
    assertEquals([reached, ways.canSee(west, east), ways.canSee(west, at(7, 5.5))], [
      true,
      false,
      true,
    ]);
    assertGreater(Math.max(...points.map(({ y }) => Math.abs(y - west.y))), real(0.99));
  }
});
