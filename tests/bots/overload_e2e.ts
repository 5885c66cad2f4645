// `deno run bot`, when it or its server has too much to do.
import { assert, assertEquals, assertGreater, assertStringIncludes } from "@std/assert";
import { runTask, spawnServer, spawnTask, until } from "../support/processes.ts";

const reportOf = (bots) => JSON.parse(bots.stdout.trim().split("\n").at(-1));

Deno.test("a swamped tester keeps its bots connected, and blames only itself", async () => {
  const game = ["--game", "tests/bots/heavy_game.ts"];
  await using server = await spawnServer([...game, "--tick-rate", 20]);
  const run = await runTask("bot", [
    ...[...game, "--server", server.address, "--mode", "lockstep"],
    ...["--bots", 256, "--duration", 8, "--json"],
  ]);
  const { tester, reconnects, failures, failedTries } = reportOf(run);
  assert(tester.tooSlow);
  assertStringIncludes(run.stderr, "The tester was too slow");
  const blamed = Object.keys({ ...failures, ...failedTries });
  // A server that shares its cores with this tester may be right to turn some away.
  assertEquals(blamed.filter((cause) => !["tester", "full", "unavailable"].includes(cause)), []);
  assertEquals(reconnects, 0);
});

Deno.test("a refused bot keeps trying, gets the next free seat, and reports its tries", async () => {
  await using server = await spawnServer(["--players", 1]);
  const flags = ["--server", server.address, "--room", "one", "--mode", "lockstep", "--json"];
  const seated = async () => (await server.rooms())[0]?.players.find((it) => it.connected)?.id;
  await using first = spawnTask("bot", flags);
  await until("the first bot", seated);
  const firstId = await seated();
  await using second = spawnTask("bot", flags);
  await server.logged("refused");
  await first.stop();
  await until("the second bot", async () => ![undefined, firstId].includes(await seated()), 30e3);
  await second.stop();
  const { connected, failedTries } = reportOf(second);
  assertEquals(connected, 1);
  assertGreater(failedTries.full, 0);
});
