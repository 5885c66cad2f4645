// Run by `deno task test:binary`, and not with the suite: `deno compile` downloads Deno's runtime.
import { assertEquals, assertStringIncludes } from "@std/assert";
import { ROOT, runTask, ServerProcess } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";

Deno.test("the compiled server runs a match on workers, and serves its page", async () => {
  using scratch = scratchFolder();
  const flags = ["--port", 0, "--log", "json", "--workers", 2, "--bots", 2, "--data", "matches"];
  const options = { cwd: scratch.path };
  await using server = new ServerProcess(`${ROOT}dist/tickwire-server`, flags, options);
  server.port = (await server.logged("listening")).port as number;

  assertStringIncludes(await (await fetch(server.url)).text(), "page.js");
  assertStringIncludes(await (await fetch(`${server.url}/page.js`)).text(), "WebTransport");
  const bots = await runTask("bot", ["--server", server.address, "--bots", 2, "--duration", 5]);
  assertEquals(bots.code, 0, bots.stderr);
  assertEquals((await server.metrics()).tickwire_desyncs_total, 0);
  assertEquals(await server.stop(), 0);
  assertEquals(server.log.filter(({ level }) => level !== "info"), []);
});

Deno.test("the compiled server has lanes, with its map and its art", async () => {
  const flags = ["--port", 0, "--log", "json", "--game", "lanes"];
  await using server = new ServerProcess(`${ROOT}dist/tickwire-server`, flags, {});
  server.port = (await server.logged("listening")).port as number;
  assertStringIncludes(await (await fetch(`${server.url}/page.js`)).text(), "terrain.png");
  assertEquals((await (await fetch(`${server.url}/terrain.png`)).blob()).type, "image/png");
  assertEquals(await server.stop(), 0);
});
