import { assertEquals, assertRejects } from "@std/assert";
import { SessionFile } from "../../net/host/bots/session_file.ts";
import { UsageError } from "../../net/host/cli/mod.ts";

const game = { name: "arena", version: 1, simulation: 1, checksum: 0 };

function scratch() {
  const folder = Deno.makeTempDirSync();
  const remove = () => Deno.removeSync(folder, { recursive: true });
  return { folder, path: `${folder}/session`, [Symbol.dispose]: remove };
}

Deno.test("tokens outlive the process, also through an editor that adds a mark", async () => {
  using files = scratch();
  const first = await SessionFile.open(files.path, game);
  first.set(0, "forgotten");
  first.set(2, "kept");
  first.set(0, undefined);
  await first.flush();
  const text = Deno.readTextFileSync(files.path);
  Deno.writeTextFileSync(files.path, "\ufeff" + text.replaceAll("\n", "\r\n"));
  assertEquals((await SessionFile.open(files.path, game)).tokens, [undefined, undefined, "kept"]);
  assertEquals([...Deno.readDirSync(files.folder)].length, 1);
});

Deno.test({
  name: "a file that others could read is made its owner's alone",
  ignore: Deno.build.os === "windows",
  async fn() {
    using files = scratch();
    Deno.writeTextFileSync(files.path, "", { mode: 0o644 });
    await SessionFile.open(files.path, game);
    assertEquals(Deno.statSync(files.path).mode & 0o777, 0o600);
  },
});

Deno.test("a file that holds anything else is refused, and left as it is", async () => {
  using files = scratch();
  const valid = { kind: "tickwire-session", format: 1, game: "arena", tokens: [] };
  const cases = [
    ["my notes", "it holds something else"],
    [JSON.stringify(valid).slice(0, -5), "it is damaged"],
    [JSON.stringify({ ...valid, tokens: [7] }), "it is damaged"],
    [JSON.stringify({ ...valid, format: 2 }), "it has format 2"],
    [JSON.stringify({ ...valid, game: "football" }), 'for the game "football"'],
  ];
  for (const [text, reason] of cases) {
    Deno.writeTextFileSync(files.path, text);
    await assertRejects(() => SessionFile.open(files.path, game), UsageError, reason);
    assertEquals(Deno.readTextFileSync(files.path), text);
  }
  const missing = `${files.folder}/no/session`;
  await assertRejects(() => SessionFile.open(missing, game), UsageError, "folder does not exist");
});
