// `deno run bot`, as real processes.
import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { BOT_FLAGS } from "../../cli/bot/flags.ts";
import { signAdmission } from "../../host.ts";
import { connect } from "../../mod.ts";
import { flagName } from "../../net/host/errors.ts";
import { runTask, spawnServer, spawnTask, until } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";
import loadoutGame from "./loadout_game.ts";

const env = { TICKWIRE_SECRET: "a secret that is long enough" };
const CONTRACT = `bots connected ticksPerSecond hashChecks desyncs missedInputRate stallRate
  leadTicks bufferTicks inputRedundancy frameRedundancy rollbacks statesApplied statesDropped
  reconnects seatsLost upBytesPerSecond downBytesPerSecond`.split(/\s+/);

const reportOf = (bots) => JSON.parse(bots.stdout.trim().split("\n").at(-1));
const players = async (server) => (await server.rooms()).flatMap((room) => room.players);

/** Waits until `count` bots have had this many more of their inputs sealed, each. */
async function played(server, count, ticks) {
  const sealed = async () => {
    const metrics = await server.metrics();
    return metrics.tickwire_inputs_total - metrics.tickwire_missed_inputs_total;
  };
  await until(
    "the bots",
    async () => (await players(server)).filter((it) => it.connected).length >= count,
  );
  const before = await sealed();
  await until("their inputs", async () => await sealed() >= before + count * ticks);
}

function assertOneLine(run, code, pattern) {
  assertEquals([run.code, run.stdout], [code, ""], run.stderr);
  assertMatch(run.stderr, /^[^\n]+\n$/);
  assertMatch(run.stderr, pattern);
}

Deno.test("bots on two threads sign their own admissions, play, report and leave", async () => {
  await using server = await spawnServer(["--players", 2], { env });
  await using bots = spawnTask("bot", [
    ...["--server", server.address, "--bots", 3, "--workers", 2, "--warmup", 0, "--json"],
    ...["--network", "wifi", "--max-seats-lost", 0],
  ], { env });
  await played(server, 3, 60);
  assertEquals((await server.rooms()).length, 2);
  assertEquals(await bots.stop("SIGINT"), 0, bots.stderr);

  const report = reportOf(bots);
  for (const field of CONTRACT) assertEquals(typeof report[field], "number", field);
  assertEquals([report.bots, report.connected, report.desyncs, report.joinMs.count], [3, 3, 0, 3]);
  assert(report.hashChecks > 0 && report.ticksPerSecond > 0 && report.upBytesPerSecond > 0);
  assert(report.roundTripMs.p50 >= 20 && report.confirmationMs.p50 >= 20, "wifi takes 30 ms");
  await until("free seats", async () => (await players(server)).length === 0, 30e3);
});

Deno.test("admission data is dealt to the bots in turn, and reaches the game whole", async () => {
  const game = ["--game", "tests/bots/loadout_game.ts"];
  const loadouts = [`{"team": "red", "guns": [1, 2]}`, "é".repeat(80)];
  await using server = await spawnServer(game, { env });
  await using bots = spawnTask("bot", [
    ...[...game, "--server", server.address, "--bots", 3, "--workers", 2],
    ...loadouts.flatMap((data) => ["--admission-data", data]),
  ], { env });
  const admission = signAdmission(env.TICKWIRE_SECRET, { player: "eye", expiresAtMs: 2 ** 48 });
  await played(server, 3, 1);
  const [{ name: room }] = await server.rooms();
  const eye = connect(loadoutGame, { server: server.url, room, admission, spectate: true });
  using _ = { [Symbol.dispose]: () => eye.disconnect() };
  await until("the three to be seen", () => eye.confirmed?.players.size === 3);

  const { players, state } = eye.confirmed;
  const seen = Array.from(players, ({ name, seat }) => [name, state.joiners.at(seat).data]);
  assertEquals(seen.sort(), [["Bot 1", loadouts[0]], ["Bot 2", loadouts[1]], [
    "Bot 3",
    loadouts[0],
  ]]);
  assertEquals(await bots.stop(), 0, bots.stderr);
});

Deno.test("bots whose admission data a server ignores leave, and say why", async () => {
  await using server = await spawnServer();
  const args = ["--server", server.address, "--bots", 2, "--admission-data", "red", "--json"];
  const bots = await runTask("bot", args, { env });
  assertEquals([bots.code, reportOf(bots).failures], [1, { admission: 2 }]);
  assertStringIncludes(bots.stderr, "The server has no secret, so it ignored --admission-data");
});

Deno.test("killed bots return to their seats from a file that only its owner can read", async () => {
  using folder = scratchFolder();
  const file = `${folder.path}/bots.session`;
  await using server = await spawnServer();
  const args = ["--server", server.address, "--bots", 2, "--session", file, "--json"];
  await using killed = spawnTask("bot", args);
  await played(server, 2, 10);
  await until(
    "both tokens",
    () => JSON.parse(Deno.readTextFileSync(file)).tokens.filter(Boolean).length === 2,
  );
  await killed.stop("SIGKILL");
  const seats = async () => (await players(server)).map(({ seat, id }) => [seat, id]);
  const before = await seats();

  await using again = spawnTask("bot", [...args, "--transport", "websocket", "--mode", "lockstep"]);
  await until(
    "new tickets",
    async () => (await server.metrics())['tickwire_joins_total{outcome="granted"}'] >= 4,
  );
  await played(server, 2, 30);
  assertEquals(await again.stop(), 0, again.stderr);
  assertEquals(await seats(), before);
  assert(reportOf(again).reconnects >= 2);
  assertEquals(reportOf(again).seatsLost, 0);
  if (Deno.build.os !== "windows") assertEquals(Deno.statSync(file).mode & 0o777, 0o600);
});

Deno.test("a tester that is held up says so, and a threshold sets its status", async () => {
  await using server = await spawnServer();
  await using bots = spawnTask("bot", [
    ...["--server", server.address, "--warmup", 0, "--max-missed-input-rate", 0.001],
  ]);
  await played(server, 1, 40);
  const missed = async () => (await server.metrics()).tickwire_missed_inputs_total;
  const before = await missed();
  bots.signal("SIGSTOP");
  await until("missed inputs", async () => await missed() > before + 20);
  bots.signal("SIGCONT");
  await played(server, 1, 30);
  assertEquals(await bots.stop(), 1);
  assertMatch(bots.stdout, /Connected +1 of 1 bots[^]*Round trip +\d/);
  assertStringIncludes(bots.stderr, "The tester was too slow");
  assertMatch(bots.stderr, /missedInputRate is [\d.]+, over --max-missed-input-rate 0.001/);
});

Deno.test("churn makes bots drop, restart and leave, and all are back at the end", async () => {
  await using server = await spawnServer(["--tick-rate", 20]);
  await using bots = spawnTask("bot", [
    ...["--server", server.address, "--bots", 8, "--mode", "lockstep", "--seed", 1, "--json"],
    ...["--churn", "--churn-every", 0.3, "--warmup", 0],
  ]);
  await server.logged("left");
  await server.logged("back");
  assertEquals(await bots.stop(), 0, bots.stderr);
  const { churn, connected, reconnects, seatsLost, joinMs } = reportOf(bots);
  assert(churn.dropped > 0 && churn.restarted > 0 && churn.left > 0, JSON.stringify(churn));
  assertEquals([connected, seatsLost, joinMs.count], [8, 0, 8 + churn.restarted + churn.left]);
  assert(reconnects >= churn.restarted);
});

Deno.test("a run that cannot start, or loses its server, says why and exits 1", async () => {
  // Each listens, and none of them answers as it should.
  const deaf = Deno.listenDatagram({ transport: "udp", hostname: "127.0.0.1", port: 0 });
  using _ = { [Symbol.dispose]: () => deaf.close() };
  using hung = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  await using server = await spawnServer(["--advertise", `127.0.0.1:${deaf.addr.port}`]);
  await using older = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (it) => {
    const body = JSON.stringify({ ...await it.json(), protocol: 0 });
    return await fetch(`${server.url}/join`, { method: "POST", body });
  });
  const run = (port, ...args) => runTask("bot", ["--server", `127.0.0.1:${port}`, ...args]);
  const stopped = async () => {
    await using stopping = await spawnServer();
    const bots = run(stopping.port, "--json");
    await played(stopping, 1, 1);
    await stopping.stop();
    return await bots;
  };
  const runs = await Promise.all([
    run(hung.addr.port, "--bots", 3),
    run(server.port),
    run(server.port, "--game", "football"),
    run(older.addr.port),
    stopped(),
  ]);
  assertOneLine(runs[0], 1, /Cannot reach a Tickwire server at 127.0.0.1:\d+: it does not answer/);
  assertOneLine(runs[1], 1, /silent over UDP/);
  assertOneLine(runs[2], 1, /Give both the same --game/);
  assertOneLine(runs[3], 1, /protocol 0 .* Update the client/);
  assertEquals([runs[4].code, reportOf(runs[4]).failures], [1, { stopped: 1 }]);
});

Deno.test("a wrong call is one line and status 2, and --help has every flag", async () => {
  using unused = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const run = (line, options?) =>
    runTask("bot", ["--server", `127.0.0.1:${unused.addr.port}`, ...line.split(" ")], options);
  const cases = {
    "--bot 2": /Did you mean --bots/,
    "--bots many": /--bots must be a whole number from 1/,
    "--game nowhere": /Cannot load the game "nowhere"/,
    "--ramp 5 --duration 5": /leaves nothing of --duration/,
    "--admission-data red": /--admission-data needs a secret/,
    "--session deno.json": /it holds something else/,
  };
  await Promise.all(
    Object.entries(cases).map(async ([line, text]) => assertOneLine(await run(line), 2, text)),
  );
  assertOneLine(await run("--json", { env: { TICKWIRE_SECRET: "short" } }), 2, /at least 16/);
  assertOneLine(await run(`--admission-data ${"é".repeat(80)}!`, { env }), 2, /up to 160 bytes/);
  const { stdout } = await run("--help");
  for (const key of Object.keys(BOT_FLAGS)) assertStringIncludes(stdout, `  --${flagName(key)}`);
});

Deno.test("bots stay for a rematch only when they are asked to", async () => {
  const game = ["--game", "tests/bots/rematch_game.ts"];
  const joinsOf = async (flags) => {
    await using server = await spawnServer(game);
    await using bots = spawnTask("bot", [...game, "--server", server.address, "--json", ...flags]);
    await server.logged("finished", 2);
    assertEquals(await bots.stop(), 0, bots.stderr);
    const { joinMs, reconnects, seatsLost } = reportOf(bots);
    return [Math.min(joinMs.count, 2), reconnects, seatsLost];
  };
  assertEquals(await Promise.all([joinsOf(["--rematch"]), joinsOf([])]), [[1, 0, 0], [2, 0, 0]]);
});

Deno.test("bots go on to the next match when one finishes, and fail when its game throws", async () => {
  const game = ["--game", "tests/bots/brief_game.ts"];
  const finishing = async () => {
    await using server = await spawnServer(game);
    await using bots = spawnTask("bot", [...game, "--server", server.address, "--json"]);
    await server.logged("joined", 2);
    assertEquals(await bots.stop(), 0, bots.stderr);
    assert(reportOf(bots).joinMs.count >= 2);
  };
  const throwing = async () => {
    await using server = await spawnServer([...game, "--setting", "throws=1"]);
    const bots = await runTask("bot", [...game, "--server", server.address, "--json"]);
    assertEquals([bots.code, reportOf(bots).failures], [1, { fault: 1 }]);
    assertMatch(bots.stderr, /1 of 1 bots failed. The game failed on tick \d+/);
  };
  await Promise.all([finishing(), throwing()]);
});
