import { assert, assertEquals, assertMatch } from "@std/assert";
import { openUdp, startServer } from "../../host.ts";
import { connect } from "../../mod.ts";
import { freePort, runTask, spawnTask, until } from "../support/processes.ts";

Deno.test("a client behind the relay meets its delay and loss, on each worker's port", async () => {
  const listen = `127.0.0.1:${freePort()}`;
  // Two players are too few to open a second socket, so the second room gets a second worker.
  const game = new URL("../../games/arena/mod.ts", import.meta.url);
  const { default: arena } = await import(game.href), port = freePort();
  const server = await startServer({ game, port, advertise: listen, workers: 2, log() {} });
  await using relay = spawnTask("relay", [
    ...["--listen", listen, "--server", `127.0.0.1:${port}`],
    ...["--network", "wifi", "--delay", 60, "--loss", 0.2],
  ]);
  const players = [], ports = new Set();
  const transport = (to, ...rest) => (ports.add(to.udp.port), openUdp(to, ...rest));
  try {
    await relay.printed(/60 ± 5 ms and 20% loss/);
    for (const room of ["a", "b"]) {
      players.push(connect(arena, { server: listen, room, transport }));
    }
    await until(
      "a bad link",
      () =>
        players.every(({ network: { roundTripMs, lossUp, lossDown } }) =>
          roundTripMs > 110 && lossUp > 0.08 && lossDown > 0.08
        ),
    );
    assertEquals(ports.size, 2);
    assertEquals(await relay.stop(), 0);
    const [, received, delivered] = /(\d+) datagrams in and (\d+) out/.exec(relay.stdout);
    assert(+delivered > 0 && +delivered < +received);
  } finally {
    for (const player of players) player.disconnect();
    await server.stop();
  }
});

Deno.test("a relay that would feed itself, or whose port is taken, says so", async () => {
  const port = freePort(), at = (offset) => `127.0.0.1:${port + offset}`;
  const socket = Deno.listenDatagram({ transport: "udp", hostname: "127.0.0.1", port: port + 1 });
  const looped = await runTask("relay", ["--listen", at(0), "--server", at(3)]);
  const taken = await runTask("relay", ["--listen", at(0), "--server", at(16)]);
  socket.close();
  assertEquals([looped.code, taken.code], [2, 1]);
  assertMatch(looped.stderr, /^The relay could feed itself.*\n$/);
  assertMatch(taken.stderr, /^Cannot listen on .*a port is in use.*\n$/);
});
