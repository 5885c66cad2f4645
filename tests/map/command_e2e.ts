import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { ROOT, runTask, spawnServer, until } from "../support/processes.ts";
import { MapFolder, png } from "./support.ts";

/** It uses each kind of type, and says on each load what it has. */
const gameText = (numbers: string, real: string) =>
  `import { defineGame, type Fixed, input } from "tickwire";
import map from "./keep.map.ts";
import other from "./other.map.ts";
const { properties: { holds, hp } } = map.objectsOf("barrel")[0];
console.log(\`barrel: \${holds} \${hp} \${map.object("start").position.x}\`);
export default defineGame({
  name: "keep", version: 1, maxPlayers: 2, numbers: "${numbers}", input: { go: input.button() },
  data: { map, levels: [map, other] },
  physics: { shapes: map.countShapes({ layer: "ground" }) + 4 },
  setup({ data: { map, levels: [level] }, physics }) {
    map.addColliders(physics, { layer: "ground", category: 2 });
    const [{ position, properties }] = map.objectsOf("barrel");
    const mass: ${real} = properties.mass, holds: "oil" | "wine" = properties.holds;
    const slows: ${real} | undefined = map.tileAt(position, "plants")?.properties.slows;
    physics.bodies.create({ position, gravityScale: map.properties.gravity, user: properties.hp });
    for (const object of map.objects) if (object.class === "spawn") object.properties.team;
    const team: "red" = map.object("start").properties.team;
    const crates: ${real}[] = level.objectsOf("crate").map((crate) => crate.position.x);
    level.addColliders(physics, { class: "bush", category: level.layer("ground").name.length });
    // @ts-expect-error: No level has such a layer.
    () => level.layer("grund");
    // @ts-expect-error: A whole number is no Fixed.
    const hp: Fixed = properties.hp;
    // @ts-expect-error: There is no such class.
    map.objectsOf("barel");
    // @ts-expect-error: A barrel has no team.
    properties.team;
  },
  step() {},
});`;

/** Imports a second level, whose names are not all the first's. */
function addOther(folder: MapFolder) {
  const text = folder.read("keep.tmx").replace('"spawn"', '"crate"').replace('"sky"', '"roof"');
  return runTask("map", [folder.write("other.tmx", text)]);
}

Deno.test("map writes a module whose types follow the game's numbers", async () => {
  using folder = new MapFolder();
  const map = `${folder.path}/keep.tmx`, { stdout } = await runTask("map", [map, "--json"]);
  const { width, height, tiles, objects } = JSON.parse(stdout);
  assertEquals([width, height, tiles, objects], [20, 6, 39, 9]);
  assertMatch((await addOther(folder)).stdout, /in your game's data.*\n.*keep.tsx for code/);
  assertMatch((await addOther(folder)).stdout, /^Wrote .*\n$/);
  const games = [["plain", "number"], ["fixed", "Fixed"]]
    .map(([numbers, real]) => folder.write(`${numbers}.ts`, gameText(numbers, real)));
  const args = ["check", "--quiet", ...games];
  const checked = await new Deno.Command(Deno.execPath(), {
    args: [...args, "--config", "deno.json"],
    cwd: ROOT,
  }).output();
  assertEquals(new TextDecoder().decode(checked.stderr), "");

  await runTask("map", [map, "--out", `${folder.path}/out/level.js`]);
  const { default: level } = await import(`file://${folder.path}/out/level.js`);
  assertEquals(JSON.stringify(level), JSON.stringify(folder.load()));
  const refused = await runTask("map", [map, "--out", games[0]]);
  assertMatch(refused.stderr, /^\S+plain.ts is there already, and is not a map's\..*\n$/);
});

Deno.test("dev imports a map again when it, a tileset, a template or an image is saved", async () => {
  using folder = new MapFolder();
  const game = folder.write("game.ts", gameText("plain", "number"));
  await runTask("map", [`${folder.path}/keep.tmx`]);
  await addOther(folder);
  folder.edit("barrel.tx", "oil", "tar");
  await using server = await spawnServer(["--game", game, "--bots", 1], { task: "dev" });
  const loaded = (line: string) => until(line, () => server.stdout.includes(`barrel: ${line}\n`));
  await loaded("tar 40000 1.5");
  folder.edit("keep.tmx", 'x="24"', 'x="40"');
  await loaded("tar 40000 2.5");
  folder.edit("keep.tsx", "40000", "7");
  await loaded("tar 7 2.5");
  folder.edit("barrel.tx", "tar", "ale");
  await loaded("ale 7 2.5");

  const tree = png(24, 40, 99);
  folder.write("tree.png", tree);
  await until("the new image", async () => {
    return tree.equals(await (await fetch(`${server.url}/maps/keep/tree.png`)).bytes());
  });

  const status = async () => await (await fetch(`${server.url}/dev/status`)).json();
  Deno.renameSync(`${folder.path}/keep.tsx`, `${folder.path}/gone.tsx`);
  assertStringIncludes(
    (await server.logged("mistake")).message,
    "keep.tmx:16: Cannot read the tileset",
  );
  assertEquals((await status()).isPaused, true);
  Deno.renameSync(`${folder.path}/gone.tsx`, `${folder.path}/keep.tsx`);
  await until("play to go on", async () => !(await status()).isPaused);

  assert(!(server.stdout + server.stderr).includes("not in the game's data"));
  folder.edit("game.ts", "[map, other]", "[map], width: other.columns");
  assertMatch(
    (await server.logged("map")).message,
    /other.map.ts, which is not in the game's data/,
  );
});
