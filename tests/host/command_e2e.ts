// The server as a process: flags, signals, files and HTTPS.
import { fileURLToPath } from "node:url";
import { assert, assertEquals, assertLess, assertMatch, assertStringIncludes } from "@std/assert";
import { rulesOf } from "../../engine/game/rules.ts";
import { flagName } from "../../net/host/errors.ts";
import { SERVER_FLAGS } from "../../cli/server/flags.ts";
import { encodeJoinRequest } from "../../net/protocol/join.ts";
import { freePort, Process, ROOT, runTask, spawnServer, until } from "../support/processes.ts";
import { testWith } from "../support/programs.ts";
import { scratchFolder } from "../support/scratch.ts";
import puppet from "./puppet.ts";
import { admit, outcome, play, playsOn, PUPPET, SECRET } from "./support.ts";

const GAME = ["--game", fileURLToPath(PUPPET)];

async function assertFails(args: (string | number)[], status: number, text: string, env = {}) {
  const { code, stderr } = await runTask("server", args, { env });
  assertMatch(stderr, /^.+\n$/);
  assertStringIncludes(stderr, text);
  assertEquals(code, status);
}

Deno.test("a wrong call gets one line with the cause and the remedy, and status 2", async () => {
  const calls: [string[], string, object?][] = [
    [["--prot", "1"], "Did you mean --port?"],
    [["--tick-rate", "500"], "from 10 to 120"],
    [["--game", "no/such.ts"], "Give --game arena"],
    [["--players", "9"], "arena seats 8"],
    [["--setting", "rounds=many"], "rounds"],
    [["--host", "0.0.0.0"], "--open"],
    [["--cert", "LICENSE", "--key", "LICENSE"], "PEM"],
    [[], "TICKWIRE_PORT must be", { TICKWIRE_PORT: "http" }],
    [[], "16 characters", { TICKWIRE_SECRET: "" }],
  ];
  for (const [args, text, env] of calls) await assertFails(args, 2, text, env);
});

Deno.test("a port in use, in TCP or in UDP, gets one line and status 1", async () => {
  const at = { hostname: "127.0.0.1", port: freePort() };
  const line =
    `Cannot listen on 127.0.0.1:${at.port}: the port is in use. Choose another with --port.`;
  for (const take of [Deno.listen, () => Deno.listenDatagram({ ...at, transport: "udp" })]) {
    const taken = take(at);
    await assertFails(["--port", at.port], 1, line).finally(() => taken.close());
  }
});

Deno.test("--help and the manual name every flag", async () => {
  const { code, stdout } = await runTask("server", ["--help"]);
  const guide = ["operations", "security"]
    .map((page) => Deno.readTextFileSync(`${ROOT}docs/${page}.md`)).join();
  assertEquals(code, 0);
  for (const name of Object.keys(SERVER_FLAGS).map(flagName)) {
    for (const text of [stdout, guide]) assertMatch(text, new RegExp(`--${name}\\b(?!-)`));
  }
});

for (const [signal, workers] of [["SIGINT", "1"], ["SIGTERM", "2"]] as const) {
  Deno.test(`${signal} stops a server that was set up by its environment`, async () => {
    const env = { TICKWIRE_GAME: GAME[1], TICKWIRE_TICK_RATE: "20", TICKWIRE_WORKERS: workers };
    await using server = await spawnServer([], { env });
    using ann = await play(server, { name: "Ann" });
    assertEquals(ann.world!.tickRate, 20);
    assertEquals((await server.logged("joined")).name, "Ann");
    assertEquals(await server.stop(signal), 0);
    assertEquals((await until("the goodbye", () => ann.closed)).reason, "stopped");
    assertEquals([server.log.at(-1)!.event, server.stderr], ["stopped", ""]);
  });
}

Deno.test("a server that is paused for 2 s neither races nor drops its players", async () => {
  await using server = await spawnServer(GAME);
  using ann = await play(server);
  await playsOn(ann);
  const startMs = performance.now(), [before] = await server.rooms();
  server.signal("SIGSTOP");
  await new Promise((go) => setTimeout(go, 2500));
  server.signal("SIGCONT");
  await playsOn(ann, 60);
  const [after] = await server.rooms();
  assertLess(after.tick - before.tick, (performance.now() - startMs - 2000) * 60 / 1000);
  assertEquals([after.match, after.players], [before.match, before.players]);
  assertEquals([ann.totals.seatsLost, ann.totals.desyncs], [0, 0]);
});

Deno.test("a secret file is read as an editor saves it, or refused", async () => {
  using folder = scratchFolder();
  const file = `${folder.path}/secret`;
  await Deno.writeTextFile(file, `\ufeff${SECRET}\r\n`);
  await using server = await spawnServer([...GAME, "--secret-file", file]);
  assertEquals(await outcome(server), "admission");
  assertEquals(await outcome(server, { admission: admit("ann") }), "granted");
  for (const text of [`# mine\n${SECRET}`, [...SECRET].join("\0"), `TICKWIRE_SECRET=${SECRET}`]) {
    await Deno.writeTextFile(file, text);
    await assertFails(["--secret-file", file], 2, "one line of UTF-8");
  }
});

Deno.test("a room that failed leaves a replay that repeats the fault", async () => {
  using folder = scratchFolder();
  await using server = await spawnServer([...GAME, "--data", folder.path]);
  using ann = await play(server);
  ann.sendCommand("throw");
  const { tick, match } = await server.logged("fault");
  await server.stop();
  const { stdout, stderr } = await runTask("replay", [
    "verify",
    ...GAME,
    `${folder.path}/${match}.replay`,
  ]);
  assertMatch(stdout + stderr, new RegExp(`repeats on tick ${tick}\\b[^]*A string broke`));
});

Deno.test("a worker that dies stops the server, with status 1", async () => {
  using folder = scratchFolder();
  const game = `${folder.path}/game.js`, trigger = JSON.stringify(`${folder.path}/trigger`);
  await Deno.writeTextFile(
    game,
    `import { existsSync } from "node:fs";
    export { default } from "${PUPPET}";
    const check = () => { if (existsSync(${trigger})) throw new Error("Struck."); };
    if ("WorkerGlobalScope" in globalThis) check(), setInterval(check, 20);`,
  );
  await using server = await spawnServer(["--game", game, "--workers", 2]);
  await Deno.writeTextFile(JSON.parse(trigger), "");
  assertStringIncludes((await server.logged("worker-died")).message, "Struck.");
  assertEquals(await server.exited, 1);
  await assertFails(["--game", game, "--workers", 2, "--port", 0], 1, "cannot load the game");
});

testWith("openssl", "--cert and --key serve HTTPS", async (_, openssl) => {
  using folder = scratchFolder();
  const [cert, key] = [`${folder.path}/cert.pem`, `${folder.path}/key.pem`];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test " +
    "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
  await new Process(openssl, [...request.split(" "), "-out", cert, "-keyout", key]).exited;
  await using server = await spawnServer([...GAME, "--cert", cert, "--key", key]);
  assertEquals(await outcome(server).catch(() => "no answer"), "no answer");
  using client = Deno.createHttpClient({ caCerts: [await Deno.readTextFile(cert)] });
  const body = encodeJoinRequest({ game: rulesOf(puppet).identity });
  const response = await fetch(`https://${server.address}/join`, { method: "POST", body, client });
  const { webSocket } = await response.json();
  assertEquals(webSocket, `wss://${server.address}/ws`);
  const socket = new WebSocket(webSocket, { client });
  assert(await new Promise((resolve) => socket.onopen = socket.onerror = resolve));
  assertEquals(socket.readyState, WebSocket.OPEN);
  socket.close();
  await new Promise((resolve) => socket.onclose = resolve);
});
