// What the replay command does with builds that are missing, altered or up to no good.
import { assert, assertEquals, assertMatch, assertRejects } from "@std/assert";
import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { Sandbox } from "../../cli/replay/sandbox.ts";
import { ReplayError } from "../../mod.ts";
import { buildChunk } from "../../net/record/build.ts";
import { concatBytes } from "../../net/record/container.ts";
import { packBuild } from "../../ui/host/build_file.ts";
import { sha256 } from "../../ui/host/resource.ts";
import { runTask } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";
import tally from "./games/tally.ts";
import { Recorded } from "./support.ts";

/** What a build whose `verify` has this body says was thrown. `before` runs as it loads. */
async function verifyWith(body: string, { before = "", seconds = 60 } = {}) {
  await using sandbox = new Sandbox(60);
  const script = `${before}; export const replayer = { verify() { ${body} } };`;
  await sandbox.open("build.js", script, new Uint8Array());
  sandbox.timeoutSeconds = seconds;
  return await sandbox.verify(0);
}

Deno.test("a build can read, write, import, run and reach nothing", async () => {
  using folder = scratchFolder();
  let requests = 0;
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response(`${++requests}`, { headers: { "content-type": "text/javascript" } }),
  );
  const secret = `${folder.path}/secret.json`, url = `http://127.0.0.1:${server.addr.port}/a.js`;
  Deno.writeTextFileSync(secret, "1");
  const json = `"${pathToFileURL(secret)}", { with: { type: "json" } }`;
  const attempts = [
    `Deno.readFile("${secret}")`,
    `Deno.writeTextFile("${folder.path}/written", "")`,
    `(await import("node:fs")).readFileSync("${secret}")`,
    `import(${json})`,
    `import('data:text/javascript,import a from "${pathToFileURL(secret)}" with { type: "json" }')`,
    `import("${url}")`,
    `fetch("${url}")`,
    `Deno.env.get("HOME")`,
    `new Deno.Command(Deno.execPath(), { args: ["--version"] }).output()`,
    `localStorage.setItem("a", "b")`,
    `caches.open("a")`,
  ];
  const before = `const allowed = [];
    ${
    ["1", ...attempts].map((it, i) => `try { await (${it}); allowed.push(${i}); } catch {}`).join(
      "\n",
    )
  }`;
  assertEquals(await verifyWith("return { thrown: allowed.join() };", { before }), "0");
  assertEquals([requests, existsSync(`${folder.path}/written`)], [0, false]);
});

Deno.test("a build that hangs, floods, quits or babbles is stopped, with one line", async () => {
  const write = "Deno.stdout.writeSync";
  for (
    const [body, cause, seconds] of [
      ["for (;;);", "no answer in 0.2 s", 0.2],
      [`for (const bytes = new Uint8Array(1 << 20);;) ${write}(bytes);`, "an answer of over"],
      ["Deno.exit(0);", "without an answer"],
      ["throw new Error('No.');", "build failed: No."],
    ]
  ) await assertRejects(() => verifyWith(body, { seconds }), ReplayError, cause);
  assertEquals(
    await verifyWith("console.log('Hello.'); return { thrown: 'A fault.' };"),
    "A fault.",
  );
});

Deno.test("a build that cannot be used gets one line, and a name that is no hash is no path", async () => {
  using folder = scratchFolder();
  const file = new Recorded(tally).run(0.5).end(), builds = `${folder.path}/builds`;
  Deno.mkdirSync(builds);
  function naming(name: string, hash: string, bytes?: Uint8Array): string {
    if (bytes) Deno.writeFileSync(`${builds}/${hash}.js`, bytes);
    const path = `${folder.path}/${name}.replay`;
    Deno.writeFileSync(path, concatBytes([file, buildChunk({ hash, epoch: 1 }).bytes]));
    return path;
  }
  const pack = (script: string) => packBuild({ game: "tally", page: "", files: new Map() }, script);
  const rude = await pack(`throw new Error("\\x1b]0;title\\x07\\u202e\\nsecond line");`);
  const newer = new TextEncoder().encode(`// tickwire build {"format":2}\n`);
  const other = new TextEncoder().encode("export {};");
  const cases = [
    [naming("missing", "a".repeat(64)), /is missing: it should be at .*builds.a{64}\.js\.$/],
    [naming("altered", "b".repeat(64), rude.bytes), /has been altered: .*builds.b{64}\.js /],
    [naming("newer", await sha256(newer), newer), /of a later release: update Tickwire/],
    [naming("other", await sha256(other), other), /is not a Tickwire build/],
    [naming("rude", rude.hash, rude.bytes), /build failed: \ufffd\]0;title\ufffd\ufffd$/],
    [naming("path", "../evil", rude.bytes), /It is of the game "tally", and names no build\. Give/],
  ];
  const [verified, info] = await Promise.all([
    runTask("replay", ["verify", ...cases.map(([path]) => path)]),
    runTask("replay", ["info", cases[0][0]]),
  ]);
  const lines = verified.stderr.trimEnd().split("\n");
  assertEquals([verified.code, verified.stdout, lines.length], [1, "", cases.length]);
  cases.forEach(([, cause], i) => assertMatch(lines[i], cause));
  assert(info.code === 0 && /Build +a{64}\n +The replay's build is missing/.test(info.stdout));
});
