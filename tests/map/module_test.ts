import { assertEquals, assertNotEquals } from "@std/assert";
import { writeModule } from "../../cli/map/write_module.ts";
import { MapFolder } from "./support.ts";

Deno.test("a module keeps the paths by which its project imports Tickwire", async () => {
  for (const [name, count] of [["keep.map.ts", 2], ["keep.map.js", 1]] as const) {
    using folder = new MapFolder();
    const write = () => writeModule(`${folder.path}/keep.tmx`, `${folder.path}/${name}`);
    await write();
    folder.edit(name, /from "tickwire(\/browser)?"/g, 'from "../library$1.ts"');
    const before = folder.read(name);
    folder.edit("keep.tmx", 'name="ground"', 'name="floor"');
    await write();
    assertNotEquals(folder.read(name), before);
    const paths = Array.from(
      folder.read(name).matchAll(/^import .* from "(.*)";/gm),
      (it) => it[1],
    );
    assertEquals(paths, ["../library.ts", "../library/browser.ts"].slice(0, count));
  }
});
