import type { Buffer } from "node:buffer";
// @ts-types="@types/ws"
import { WebSocketServer } from "ws";
import { DatagramQueue } from "../../connect/datagram_queue.ts";
import { MAX_DATAGRAM_BYTES } from "../../protocol/limits.ts";
import { TokenBucket } from "../../protocol/token_bucket.ts";
import type { Upgrade } from "./listener.ts";
import { PingWindow } from "./ping_window.ts";
import type { Tunnels } from "./tunnels.ts";

/** The bound on memory, for a peer that does not read and that no pong gives away. */
const MAX_QUEUED_BYTES = 32_768;
/** How long a closing connection has for its last messages. */
const CLOSE_MS = 1000;

const server = new WebSocketServer({
  noServer: true,
  clientTracking: false,
  maxPayload: MAX_DATAGRAM_BYTES,
  // An answer to each ping would queue without limit before a client that does not read.
  autoPong: false,
  // One read may hold 10,000 empty messages, and no tick should wait for them all.
  allowSynchronousEvents: false,
});

/** Makes a WebSocket of a request, and a tunnel of that. Each binary message is one datagram. */
export function acceptWebSocket(upgrade: Upgrade, address: string, tunnels: Tunnels): void {
  server.handleUpgrade(...upgrade, (socket) => {
    const hasRoom = (): boolean => socket.bufferedAmount < MAX_QUEUED_BYTES;
    const pings = new PingWindow("reliable", (stampMs) => socket.ping(`${stampMs}`));
    const queue = new DatagramQueue({
      isReady: (nowMs) => hasRoom() && pings.isOpen(nowMs),
      write: (datagram) => socket.send(datagram),
    });
    const tunnel = tunnels.connect({
      address,
      send: (datagram) => queue.send(datagram, performance.now()),
      close() {
        queue.flush(performance.now(), true);
        const timer = setTimeout(() => socket.terminate(), CLOSE_MS);
        socket.once("close", () => clearTimeout(timer)).close();
      },
    });
    socket.on("message", (data) => tunnel.receive(data as Buffer));
    socket.on("ping", (data) => hasRoom() && socket.pong(data));
    socket.on("pong", (stamp) => {
      pings.pong(Number(`${stamp}`), performance.now());
      queue.flush(performance.now());
    });
    const flood = new TokenBucket(tunnels.floodPerSecond, tunnels.floodPerSecond);
    for (const kind of ["message", "ping", "pong"]) {
      socket.on(kind, () => flood.take(1, performance.now()) || socket.terminate());
    }
    socket.on("error", () => socket.terminate());
    socket.on("close", tunnel.closed);
  });
}
