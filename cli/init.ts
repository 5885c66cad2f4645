// `deno run init`: writes the tutorial's game, for an author to start from.
import { join } from "node:path";
import { oneLine, runCommand, RunError, UsageError } from "./command/mod.ts";

const TEMPLATES = new URL("../games/tutorial/", import.meta.url);

await runCommand({
  name: "deno run init",
  summary: "Writes a small game and its page into FOLDER, which is the present one by default. " +
    "It overwrites nothing.",
  operands: "[FOLDER]",
  flags: {},
}, (_, [folder = ".", extra]) => {
  if (extra !== undefined) {
    throw new UsageError(`Unexpected ${JSON.stringify(extra)}. Name one folder, or none.`);
  }
  const names = Array.from(Deno.readDirSync(TEMPLATES), ({ name }) => name).sort();
  const paths = names.map((name) => join(folder, name));
  try {
    Deno.mkdirSync(folder || ".", { recursive: true });
    // All are looked for first, so that a refusal leaves no half of a game behind.
    const present = Array.from(Deno.readDirSync(folder || "."), ({ name }) => name);
    const taken = paths.find((_, i) => present.includes(names[i]));
    if (taken) throw new Error(`${taken} is there already`);
    names.forEach((name, i) => {
      Deno.writeFileSync(paths[i], Deno.readFileSync(new URL(name, TEMPLATES)), {
        createNew: true,
      });
    });
  } catch (error) {
    throw new RunError(`Cannot write the game: ${oneLine(error)}. Name another folder.`);
  }
  const game = join(folder, "game.ts");
  const flag = `--game ${/^[\w./\\-]+$/.test(game) ? game : JSON.stringify(game)}`;
  console.log(`Wrote ${paths.join(", ")}. Play it, check it and load it with:

  deno run dev ${flag} --bots 1
  deno run sync-test ${flag}
  deno run bot ${flag} --bots 40 --duration 10`);
});
