// The rules are edited, and an ordinary server is not restarted.
import { assertEquals, assertMatch, assertRejects, assertStringIncludes } from "@std/assert";
import { spawnServer, until } from "../support/processes.ts";
import { Project } from "./project.ts";

const EDITS = {
  "the code of a step": ["tuning.ts", "1", "2"],
  "the code of setup": ["game.ts", "state.clock = 0", "state.clock = 7"],
  "the data": ["game.ts", "goal: 100", "goal: 200"],
  "the version": ["game.ts", "version: 1", "version: 2"],
};

Deno.test("a client with edited rules says that the server is stale", async ({ step }) => {
  using project = new Project();
  await using server = await spawnServer(["--game", project.path]);
  for (const [what, [file, before, after]] of Object.entries(EDITS)) {
    await step(what, async () => {
      project.edit(file, before, after);
      // On a busy machine the first answer can be that it does not know yet.
      await until(
        "the server to know",
        async () => (await (await fetch(`${server.url}/stale`)).json()).stale,
      );
      using client = await project.connect(server);
      const { code, message } = await until("a problem", () => client.problem);
      assertEquals(code, "game");
      assertStringIncludes(message, "The server is stale");
      if (file === "tuning.ts") {
        assertMatch(
          (await server.logged("desync")).message,
          /state\.clock is \d+ there and \d+ here/,
        );
      }
      project.edit(file, after, before);
    });
  }
  assertStringIncludes((await server.logged("game-changed")).message, "tuning.ts has changed");
});

Deno.test("a client that drops needless States has no problem", async () => {
  using project = new Project();
  await using server = await spawnServer(["--game", project.path, "--state-every", 5]);
  using client = await project.connect(server, { mode: "lockstep" });
  await until("the States", () => client.totals.statesDropped > 10);
  assertEquals(client.problem, undefined);
});

Deno.test("a client with other rules than a fresh server's says that it is stale itself", async () => {
  using ours = new Project();
  await using server = await spawnServer(["--game", ours.path]);
  await until(
    "the server to know",
    async () => (await (await fetch(`${server.url}/stale`)).json()).stale === false,
  );
  for (const [file, before, after] of Object.values(EDITS).slice(0, 2)) {
    using theirs = new Project();
    theirs.edit(file, before, after);
    using client = await theirs.connect(server);
    assertStringIncludes(
      (await until("a problem", () => client.problem)).message,
      "update the client",
    );
  }
  using theirs = new Project();
  theirs.edit(...EDITS["the data"]);
  using client = await theirs.connect(server);
  await assertRejects(() => client.live(), Error, "Update the client");
});
