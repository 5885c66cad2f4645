// A game that hangs, a process that is paused and a log that stalls, on real processes.
import { assert, assertEquals, assertGreater, assertMatch } from "@std/assert";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "../../net/connect/connect.ts";
import { openUdp } from "../../net/host/udp_transport.ts";
import { freePort, readMetrics, ROOT, runTask, spawnServer, until } from "../support/processes.ts";
import { playsOn } from "./support.ts";
import trouble, { misbehaviour } from "./trouble.ts";

misbehaviour.isOn = false;

const GAME = ["--game", `${ROOT}tests/host/trouble.ts`, "--max-load-percent", 100];
const FOREVER = "busy 1000000000";

async function play({ url }, room, settings = {}) {
  const client = connect(trouble, { server: url, transport: openUdp, room, settings });
  await until("the client to be live", () => client.status === "live" || client.closed);
  return Object.assign(client, { [Symbol.dispose]: () => client.disconnect() });
}

for (const workers of [1, 2]) {
  Deno.test(`an endless step or setup ends one room for good (workers: ${workers})`, async () => {
    const data = await Deno.makeTempDir();
    await using _ = { [Symbol.asyncDispose]: () => Deno.remove(data, { recursive: true }) };
    const args = [...GAME, "--workers", workers, "--data", data];
    await using server = await spawnServer(args);
    using ann = await play(server, "a"), bob = await play(server, "b");
    using guilty = await play(server, "guilty");
    guilty.sendCommand(FOREVER);
    const fault = await server.logged("fault");
    assertMatch(fault.message, /^Room guilty: .* tick \d+: step did not return within 1200 ms/);
    assertEquals((await until("the close", () => guilty.closed)).reason, "fault");
    using stillborn = await play(server, "never", { setupMs: 1e9 });
    assertMatch(stillborn.closed.detail, /failed while setting up/);
    for (const client of [ann, bob]) await playsOn(client);
    assertEquals([ann.seat, bob.seat, ann.totals.desyncs, bob.totals.desyncs], [0, 0, 0, 0]);
    assertEquals((await server.metrics())['tickwire_faults_total{cause="hang"}'], 2);
    assertEquals(await server.stop(), 0);

    await using again = await spawnServer(args);
    assertEquals((await again.rooms()).map(({ name }) => name).sort(), ["a", "b"]);
    if (workers > 1) return;
    const replay = [`${data}/${fault.match}.replay`, "--game", GAME[1]];
    const verified = await runTask("replay", ["verify", ...replay]);
    assertMatch(verified.stdout, /every hash agrees[^]*step did not return/, verified.stderr);
    const rerun = await runTask("replay", ["rerun", ...replay]);
    assertMatch(rerun.stdout, /step did not return/, rerun.stderr);
  });
}

Deno.test("pauses that land in a game's step close no room", async () => {
  await using server = await spawnServer([...GAME, "--max-step-ms", 200]);
  using ann = await play(server, "a", { stepUs: 3000 });
  using bob = await play(server, "b", { stepUs: 3000 });
  for (let i = 0; i < 12; i++) {
    server.signal("SIGSTOP");
    await sleep(300);
    server.signal("SIGCONT");
    for (const client of [ann, bob]) await playsOn(client, 20);
  }
  assertEquals(server.log.filter(({ event }) => event === "fault"), []);
  assertEquals([ann.totals.desyncs, bob.totals.desyncs], [0, 0]);
});

for (const [name, sink] of [["is a pipe that no one reads", ""], ["is full", "> /dev/full"]]) {
  Deno.test({
    name: `play goes on while the log's sink ${name}, and the server still stops`,
    ignore: Deno.build.os !== "linux",
    async fn() {
      const port = freePort(), url = `http://127.0.0.1:${port}`;
      const server = new Deno.Command("sh", {
        args: ["-c", `exec "$0" "$@" ${sink}`, Deno.execPath()]
          .concat("run", "-A", `${ROOT}server.ts`, "--port", `${port}`, ...GAME.map(String)),
        ...{ stdin: "null", stdout: "piped", stderr: "null" },
      }).spawn();
      try {
        await until("the server", () => readMetrics(url));
        using ann = await play({ url }, "a", { chatty: true });
        await until("drops", async () => (await readMetrics(url)).tickwire_log_lines_dropped_total);
        await playsOn(ann, 60);
        assertGreater((await readMetrics(url)).tickwire_log_lines_dropped_total, 30);
      } finally {
        server.kill();
        const timer = setTimeout(() => server.kill("SIGKILL"), 30_000);
        const { success } = await server.status;
        clearTimeout(timer);
        await server.stdout.cancel();
        assert(success);
      }
    },
  });
}
