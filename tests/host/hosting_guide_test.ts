// The program of docs/hosting.md, run as it is printed.
import { assertEquals } from "@std/assert";
import { Guide } from "../docs/guide.ts";
import { freePort, Process, ROOT, until } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";
import { admit, play, PUPPET, SECRET } from "./support.ts";

Deno.test("a result reaches a backend that was down, across a kill -9 of its server", async () => {
  using folder = scratchFolder();
  const guide = new Guide("hosting.md");
  guide.saveFilesIn(folder.path);
  Deno.writeTextFileSync(`${folder.path}/game.ts`, `export { default } from "${PUPPET}";`);
  const refused: string[] = [], taken: string[] = [];
  let isUp = false;
  const at = { hostname: "127.0.0.1", port: 0, onListen() {} };
  await using backend = Deno.serve(at, async (request) => {
    const status = isUp ? 204 : 500;
    (isUp ? taken : refused).push(await request.text());
    return new Response(null, { status });
  });
  const port = freePort(), BACKEND = `http://127.0.0.1:${backend.addr.port}`;
  const start = () =>
    new Process(
      Deno.execPath(),
      ["run", "--config", `${ROOT}deno.json`, ...guide.argumentsOf("deno run")],
      { cwd: folder.path, env: { PORT: `${port}`, BACKEND, TICKWIRE_SECRET: SECRET } },
    );

  await using first = start();
  await first.printed(/Serving puppet/);
  using ann = await play({ url: `http://127.0.0.1:${port}` }, { admission: admit("ann") });
  ann.sendCommand("finish");
  await first.printed(/The backend answered 500/);
  await first.stop("SIGKILL");

  isUp = true;
  await using second = start();
  await second.printed(/Serving puppet/);
  assertEquals(await until("the result", () => taken[0]), refused[0]);
  assertEquals(JSON.parse(taken[0]).result, { heard: 1, loadout: 0 });
  assertEquals(await second.stop(), 0);
});
