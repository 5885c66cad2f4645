import { assertAlmostEquals, assertThrows } from "@std/assert";
import { carry } from "../../engine/game/carry.ts";
import { Match } from "../../engine/game/match.ts";
import { CarryError } from "../../engine/state/carry.ts";
import { TileMap } from "../../mod.ts";
import { gameWith } from "./support.ts";

const ONE = { plain: 1, fixed: 65536 };

function matchOn(rows: string[], numbers: string): Match {
  const map = new TileMap({
    ...{ columns: 8, rows: rows.length, tileWidth: 16, tileHeight: 16, pixelsPerMetre: 16 },
    tiles: [{ tileset: "cave", id: 0, properties: { solid: true } }],
    layers: [{ name: "ground", rows }],
  });
  const setup = ({ data, physics }) => void data.map.addColliders(physics);
  return new Match(gameWith(map, { numbers, physics: {}, setup }));
}

Deno.test("a wall that an edit moves is moved in the running match, and a new one restarts it", () => {
  const wallAt = (x: number) => [`0*${x} 1 0*${7 - x}`, `0*${x} 1 0*${7 - x}`, "1*8"];
  for (const [numbers, one] of Object.entries(ONE)) {
    const world = matchOn(wallAt(1), numbers).createWorld();
    for (let x = 2; x < 7; x++) {
      const { physics } = carry(world, matchOn(wallAt(x), numbers));
      const hit = physics.castRay({ x: 0, y: 2 * one }, { x: 8 * one, y: 0 });
      assertAlmostEquals(hit.point.x / one, x, 0.001, numbers);
    }
    assertThrows(() => carry(world, matchOn(["0*8", "0 1 0 1 0*4", "1*8"], numbers)), CarryError);
  }
});
