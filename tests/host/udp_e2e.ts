// Both values of `--udp` in real servers: play, permissions, and hosts with several addresses.
import { assertEquals, assertMatch } from "@std/assert";
import { openWebTransport } from "../../net/connect/webtransport.ts";
import { Process, spawnServer } from "../support/processes.ts";
import { findProgram } from "../support/programs.ts";
import { scratchFolder } from "../support/scratch.ts";
import { grant, host, play, playsOn, PUPPET, Rogue } from "./support.ts";

const isLinux = Deno.build.os === "linux";
/** Makes the interface that several_addresses.ts expects, and runs the rest of its arguments. */
const SET_UP = `ip link set lo up && ip link add one type veth peer name two &&
  ip link set one up && ip link set two up && exec "$@"`;
const IN_NAMESPACE = ["--map-root-user", "--net", "sh", "-c", SET_UP, "sh"];
const unshare = findProgram("unshare");
const hasNamespaces = !!unshare &&
  await new Process(unshare, [...IN_NAMESPACE, "true"]).exited === 0;

/** A test whose `run` gives what several_addresses.ts printed in a network namespace of its own. */
function testInNamespace(name: string, body) {
  Deno.test({
    name: hasNamespaces ? name : `${name} (needs unshare, ip and user namespaces)`,
    ignore: !hasNamespaces,
    fn: () =>
      body(async (...args: string[]) => {
        const program = [Deno.execPath(), "run", "-qA", "tests/host/several_addresses.ts", ...args];
        await using run = new Process(unshare!, [...IN_NAMESPACE, ...program]);
        return JSON.parse((await run.printed(/^result (.*)\n/m))[1]);
      }),
  });
}

for (const udp of isLinux ? ["standard", "batch"] : ["standard"]) {
  for (const workers of [1, 2]) {
    Deno.test(`${udp}: matches are played on ${workers} workers, and only batch holds FFI`, async () => {
      using scratch = scratchFolder();
      const game = `${scratch.path}/game.ts`;
      Deno.writeTextFileSync(
        game,
        `export { default } from "${PUPPET}";
        console.log("ffi", globalThis.Deno?.permissions.querySync({ name: "ffi" }).state);`,
      );
      await using server = await spawnServer(["--game", game, "--udp", udp, "--workers", workers]);
      using ann = await play(server, { room: "one" });
      using bob = await play(server, { room: "two" });
      await Promise.all([playsOn(ann), playsOn(bob)]);
      assertEquals([ann.transport, ann.totals.desyncs, bob.totals.desyncs], ["UDP", 0, 0]);
      const held = Array.from(server.stdout.matchAll(/^ffi (\w+)/gm), (it) => it[1] === "granted");
      assertEquals(held, Array(workers === 1 ? 1 : 1 + workers).fill(udp === "batch"));
      assertEquals(await server.stop(), 0);
    });

    Deno.test({
      name: `${udp}: on ${workers} workers, a wildcard answers from the address of the join`,
      ignore: !isLinux,
      async fn() {
        await using server = await host({ host: "0.0.0.0", open: true, udp, workers });
        for (const hostname of ["127.0.0.2", "127.0.0.1", "127.3.2.1"]) {
          const granted = await grant({ url: `http://${hostname}:${server.port}` }, {
            room: hostname.replaceAll(".", "-"),
          });
          await using rogue = new Rogue(granted);
          const socket = Deno.listenDatagram({ transport: "udp", hostname: "127.0.0.1", port: 0 });
          try {
            assertEquals(granted.udp.host, hostname);
            await socket.send(rogue.encrypt(), {
              transport: "udp",
              hostname,
              port: granted.udp.port,
            });
            assertEquals((await socket.receive())[1].hostname, hostname);
          } finally {
            socket.close();
          }
        }
      },
    });
  }

  // As behind a proxy on the same host: no connection tells the server of the address for UDP.
  testInNamespace(`${udp}: a wildcard answers from each address of an interface`, async (run) => {
    const pairs = await run("asked", udp);
    assertEquals(pairs.length, 4);
    for (const { asked, answered } of pairs) assertEquals(answered, asked);
  });

  testInNamespace(`${udp}: a send from an address that has gone fails alone`, async (run) => {
    assertEquals(await run("gone", udp), { replies: [1, 3, 5], errors: 3 });
  });
}

Deno.test({
  name: "WebTransport on a wildcard plays through a second address",
  // Deno lets go of a QUIC connection's resources only when it collects them.
  ...{ ignore: !isLinux, sanitizeOps: false, sanitizeResources: false },
  async fn() {
    await using server = await host({ host: "0.0.0.0", open: true, webtransport: undefined });
    // A QUIC client drops what comes from any other address than the one that it dialled.
    const url = `http://127.0.0.2:${server.port}`;
    assertMatch((await grant({ url })).webTransport.url, /127\.0\.0\.2/);
    using ann = await play({ url }, { transport: openWebTransport });
    await playsOn(ann);
  },
});

Deno.test("without the permission, --udp batch says so in one line", async () => {
  const flags = ["--allow-net", "--allow-read", "--allow-env", "--no-check", "-q"];
  await using server = new Process(Deno.execPath(), [
    ...["run", ...flags, "server.ts", "--port", 0, "--udp", "batch"],
  ]);
  assertEquals(await server.exited, 1);
  assertMatch(server.stderr, isLinux ? /^.*--udp batch.*--allow-ffi.*\n$/ : /^.*needs Linux.*\n$/);
});
