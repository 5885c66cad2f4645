import { assertEquals, assertRejects } from "@std/assert";
import { SessionFile } from "../../cli/bot/session_file.ts";
import { UsageError } from "../../cli/command/mod.ts";
import { scratchFolder } from "../support/scratch.ts";

const game = { name: "arena", version: 1, simulation: 1, checksum: 0 };

Deno.test("tokens outlive the process, also through an editor that adds a mark", async () => {
  using folder = scratchFolder();
  const path = `${folder.path}/session`;
  const first = await SessionFile.open(path, game);
  first.set(0, "forgotten");
  first.set(2, "kept");
  first.set(0, undefined);
  await first.flush();
  const text = Deno.readTextFileSync(path);
  Deno.writeTextFileSync(path, "\ufeff" + text.replaceAll("\n", "\r\n"));
  assertEquals((await SessionFile.open(path, game)).tokens, [undefined, undefined, "kept"]);
  assertEquals([...Deno.readDirSync(folder.path)].length, 1);
});

Deno.test({
  name: "a file that others could read is made its owner's alone",
  ignore: Deno.build.os === "windows",
  async fn() {
    using folder = scratchFolder();
    const path = `${folder.path}/session`;
    Deno.writeTextFileSync(path, "", { mode: 0o644 });
    await SessionFile.open(path, game);
    assertEquals(Deno.statSync(path).mode & 0o777, 0o600);
  },
});

Deno.test("a file that holds anything else is refused, and left as it is", async () => {
  using folder = scratchFolder();
  const path = `${folder.path}/session`;
  const valid = { kind: "tickwire-session", format: 1, game: "arena", tokens: [] };
  const cases = [
    ["my notes", "it holds something else"],
    [JSON.stringify(valid).slice(0, -5), "it is damaged"],
    [JSON.stringify({ ...valid, tokens: [7] }), "it is damaged"],
    [JSON.stringify({ ...valid, format: 2 }), "it has format 2"],
    [JSON.stringify({ ...valid, game: "football" }), 'for the game "football"'],
  ];
  for (const [text, reason] of cases) {
    Deno.writeTextFileSync(path, text);
    await assertRejects(() => SessionFile.open(path, game), UsageError, reason);
    assertEquals(Deno.readTextFileSync(path), text);
  }
  const missing = `${folder.path}/no/session`;
  await assertRejects(() => SessionFile.open(missing, game), UsageError, "folder does not exist");
});
