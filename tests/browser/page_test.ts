// What the server hands out for a page, and what it does not.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { createConnection } from "node:net";
import { text } from "node:stream/consumers";
import { ROOT, until } from "../support/processes.ts";
import { serve } from "./support.ts";

const SECRET = "not for visitors";

/** The answer to a request whose path is sent as it is: `fetch` would tidy it first. */
function ask(server, path) {
  const socket = createConnection(server.port, "127.0.0.1");
  socket.write(`GET ${path} HTTP/1.1\r\nhost: ${server.address}\r\nconnection: close\r\n\r\n`);
  return text(socket);
}

Deno.test("a game's own page", async (t) => {
  await using stack = new AsyncDisposableStack();
  const folder = await Deno.makeTempDir({ prefix: "my game é " });
  stack.defer(() => Deno.remove(folder, { recursive: true }));
  const write = (name, content) => Deno.writeTextFile(`${folder}/${name}`, content);
  await Deno.mkdir(`${folder}/page/art`, { recursive: true });
  await Deno.mkdir(`${folder}/page-private`);
  await Deno.mkdir(`${folder}/node_modules/greeting`, { recursive: true });
  const plain = new URL("./plain_game.ts", import.meta.url);
  await write("game.ts", `export { default } from "${plain}";`);
  await write("node_modules/greeting/package.json", `{ "name": "greeting", "main": "hi.js" }`);
  await write("node_modules/greeting/hi.js", `export default "from a package";`);
  await write("page/main.ts", `import hi from "greeting"; console.log(hi as string); // ${SECRET}`);
  await write("page/index.html", "<p>My own");
  await write("page/art/a ball.svg", "<svg/>");
  for (const name of ["secret.txt", "page/.secret.txt", "page-private/secret.txt"]) {
    await write(name, SECRET);
  }
  await Deno.symlink(`${folder}/secret.txt`, `${folder}/page/link.txt`);
  await Deno.symlink(folder, `${folder}/page/up`);
  const server = stack.use(await serve(["--game", folder]));
  const get = async (path) => await (await fetch(server.url + path)).text();

  await t.step("is served with its files, and its script bundled with its packages", async () => {
    assertEquals(await get("/?room=a"), "<p>My own");
    assertEquals(await get("/art/a%20ball.svg"), "<svg/>");
    assertStringIncludes(await get("/page.js"), "from a package");
  });

  await t.step("comes compressed, and is not sent again while it is the same", async () => {
    const first = await fetch(`${server.url}/page.js`, { method: "HEAD" });
    const headers = { "if-none-match": first.headers.get("etag") };
    assertEquals((await fetch(`${server.url}/page.js`, { headers })).status, 304);
    const request = "/page.js HTTP/1.1\r\naccept-encoding: gzip\r\nx:";
    assertStringIncludes((await ask(server, request)).toLowerCase(), "content-encoding: gzip");
  });

  await t.step("has no path that leads outside its own files", async () => {
    const paths = [
      ...["/secret.txt", "/game.ts", "/main.ts", "/page/main.ts", "/.secret.txt", "/art", "/art/"],
      ...["/../secret.txt", "/art/../../secret.txt", "/%2e%2e/secret.txt", "/..%2fsecret.txt"],
      ...["/..\\secret.txt", "/..%5csecret.txt", "/%252e%252e/secret.txt", "/index.html%00", "/%"],
      ...["/../page-private/secret.txt", "/link.txt", "/up/secret.txt", "/deno.json"],
      ...[`/${encodeURI(folder)}/secret.txt`, `/${ROOT}deno.json`],
    ];
    for (const path of paths) assert(/^HTTP\/1.1 40[04]/.test(await ask(server, path)), path);
    assert(!(await get("/page.js")).includes(SECRET));
  });

  await t.step(
    "names a mistake in the log alone, and is built again once it is mended",
    async () => {
      await write("page/main.ts", `\nimport "no-such-package";`);
      await until("the mistake", async () => (await get("/page.js")).includes("cannot be built"));
      const { message } = await server.logged("page-failed");
      assertStringIncludes(message, `main.ts:2:8: "no-such-package" is not installed`);
      assert(!(await get("/page.js")).includes(folder));

      await write("tuning.ts", `console.log("mended");`);
      await write("page/main.ts", `import "../tuning";`);
      await until("the new script", async () => (await get("/page.js")).includes("mended"));
      assertStringIncludes((await server.logged("game-changed")).message, "tuning.ts has changed");
    },
  );
});
