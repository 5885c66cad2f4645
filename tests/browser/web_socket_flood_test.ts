// A stranger's WebSocket cannot keep the server's thread to itself.
import { assert } from "@std/assert";
import { createServer } from "node:http";
import { createConnection } from "node:net";
import { Tunnels } from "../../net/host/server/tunnels.ts";
import { acceptWebSocket } from "../../net/host/server/web_socket.ts";
import { until } from "../support/processes.ts";

const UPGRADE = "GET /ws HTTP/1.1\r\nhost: a\r\nconnection: upgrade\r\nupgrade: websocket\r\n" +
  "sec-websocket-version: 13\r\nsec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";

for (const [kind, opcode] of Object.entries({ messages: 2, pings: 9, pongs: 10 })) {
  Deno.test(`a flood of empty ${kind} is read between other work, and ends the socket`, async () => {
    const tunnels = new Tunnels({ maxDatagramsPerSecond: 2 }, () => {});
    const server = createServer()
      .on("upgrade", (...upgrade) => acceptWebSocket(upgrade, "127.0.0.1", tunnels));
    await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
    const socket = createConnection(server.address().port, "127.0.0.1").on("error", () => {});
    let read = 0,
      mostInATurn = 0,
      turn = setImmediate(function count() {
        mostInATurn = Math.max(mostInATurn, tunnels.drops.size - read);
        read = tunnels.drops.size;
        turn = setImmediate(count);
      });
    try {
      socket.resume().write(UPGRADE);
      await until("the tunnel", () => tunnels.size === 1);
      socket.write(new Uint8Array(6 * 500).map((_, i) => [0x80 | opcode, 0x80][i % 6] ?? 0));
      await until("its end", () => tunnels.size === 0, 20_000);
      if (kind === "messages") assert(read > 0 && mostInATurn < 10, `${mostInATurn} in a turn`);
    } finally {
      clearImmediate(turn);
      socket.destroy();
      await new Promise((closed) => server.close(closed));
    }
  });
}
