import { assertEquals, assertRejects } from "@std/assert";
import { builtInGames } from "../../games/built_in.ts";
import { UsageError } from "../../cli/command/mod.ts";
import { loadGame } from "../../net/host/load_game.ts";
import { ROOT } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";

Deno.test("a game is found by its name, its folder or its module", async () => {
  for (const source of ["arena", `${ROOT}games/arena`, `${ROOT}games/arena/mod.ts`]) {
    assertEquals((await loadGame(source, builtInGames)).game.identity.name, "arena");
  }
});

Deno.test("a game that cannot be loaded is explained, with the line at fault", async () => {
  using folder = scratchFolder();
  const define = `import { defineGame } from "${import.meta.resolve("../../mod.ts")}";`;
  const cases = [
    ["syntax.ts", "const a = 1;\nconst b = ;", "syntax.ts:2: SyntaxError"],
    [
      "rules.ts",
      `${define}\n\nexport default defineGame({ name: "x" });`,
      "rules.ts:3: A game needs",
    ],
    ["other.ts", "export default 7;", "its default export is not a game"],
  ];
  for (const [name, source, text] of cases) {
    Deno.writeTextFileSync(`${folder.path}/${name}`, source);
    await assertRejects(() => loadGame(`${folder.path}/${name}`), UsageError, text);
  }
  await assertRejects(() => loadGame(folder.path), UsageError, "the folder has none of mod.ts");
});
