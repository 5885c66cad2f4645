// What carries datagrams: UDP sockets, and WebSockets.
import { Buffer } from "node:buffer";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Duplex } from "node:stream";
import { assert, assertEquals, assertLess } from "@std/assert";
// @ts-types="@types/ws"
import { WebSocket } from "ws";
import { Tunnels } from "../../net/host/server/tunnels.ts";
import { type DatagramConn, UdpSocket } from "../../net/host/server/udp.ts";
import { acceptWebSocket } from "../../net/host/server/web_socket.ts";
import { until } from "../support/processes.ts";
import { grant, host, play, playsOn, Rogue } from "./support.ts";

const LIMITS = { maxSessions: 10, maxConnectionsPerAddress: undefined, maxDatagramsPerSecond: 10 };

Deno.test("a receive that throws does not end the loop, nor starve the timers", async () => {
  const addr = { transport: "udp", hostname: "127.0.0.1", port: 1 } as const;
  let receives = 0, handled = 0, receivesBeforeTimer = Infinity;
  setTimeout(() => receivesBeforeTimer = receives, 0);
  const connection: DatagramConn = {
    addr,
    receive() {
      if (++receives <= 120) return Promise.reject(new Deno.errors.ConnectionReset());
      return receives === 121 ? Promise.resolve([new Uint8Array(30), addr]) : new Promise(() => {});
    },
    send: () => Promise.reject(new Error("No route.")),
    close() {},
  };
  const socket = new UdpSocket(connection, () => handled++);
  socket.send(new Uint8Array(30), addr);
  await until("the datagram", () => handled === 1, 20_000);
  assertEquals(socket.errors, 121);
  assertLess(receivesBeforeTimer, 120);
});

Deno.test("a socket that cannot send keeps a bounded queue, and counts the rest", async () => {
  const addr = { transport: "udp", hostname: "127.0.0.1", port: 1 } as const;
  const room = Promise.withResolvers<number>(), receive = () => new Promise(() => {});
  let taken = 0;
  const socket = new UdpSocket({ addr, receive, send: () => (taken++, room.promise) }, () => {});
  for (let i = 0; i < 10_000; i++) socket.send(new Uint8Array(30), addr);
  assertEquals([taken, socket.errors], [4096, 10_000 - 4096]);
  room.resolve(30);
  await room.promise;
  socket.send(new Uint8Array(30), addr);
  assertEquals(taken, 4097);
});

Deno.test("short, oversized, forged and repeated datagrams are counted and not answered", async () => {
  await using server = await host();
  using ann = await play(server);
  await using owner = await Rogue.seated(server);
  const stranger = Deno.listenDatagram({ transport: "udp", hostname: "127.0.0.1", port: 0 });
  const answer = stranger.receive().then(() => true, () => false);
  const copied = owner.encrypt(), forged = owner.encrypt().map((byte, i) => i === 9 ? ~byte : byte);
  await owner.send(copied);
  const sent = {
    size: [new Uint8Array(0), new Uint8Array(3), new Uint8Array(549), new Uint8Array(9000)],
    session: [new Uint8Array(100).fill(255)],
    forged: [forged],
    repeat: [copied],
  };
  for (const [reason, datagrams] of Object.entries(sent)) {
    for (const datagram of datagrams) {
      await stranger.send(datagram, { transport: "udp", hostname: "127.0.0.1", port: server.port });
    }
    const name = `tickwire_datagrams_dropped_total{reason="${reason}"}`;
    await until(name, async () => (await server.metrics())[name] === datagrams.length);
  }
  await playsOn(ann);
  stranger.close();
  assertEquals(await answer, false);
});

for (const workers of [1, 2]) {
  Deno.test(`WebSocket and UDP players share a room (${workers} workers)`, async () => {
    await using server = await host({ workers });
    await grant(server, { room: "takes-the-first-worker" });
    using ann = await play(server, { transport: "websocket" });
    using bob = await play(server);
    assertEquals([ann.transport, ann.room], ["WebSocket", bob.room]);
    ann.setInput({ move: 1 });
    bob.sendCommand("hello");
    await until(
      "each to see the other",
      () => bob.world!.state.moved > 5 && ann.world!.state.heard,
    );
    assert(ann.totals.hashChecks > 0);
    assertEquals(ann.totals.desyncs, 0);
  });
}

Deno.test("a WebSocket message larger than a datagram ends its connection", async () => {
  await using server = await host();
  const socket = new WebSocket((await grant(server)).webSocket);
  await once(socket, "open");
  for (let i = 0; i < 3; i++) socket.send(new Uint8Array(300), { fin: false });
  const startMs = performance.now();
  await once(socket, "close");
  assertLess(performance.now() - startMs, 9000, "It was closed only for being idle.");
});

Deno.test("what waits for a WebSocket that does not read stays small", async () => {
  // At a lower rate, its pings would end the connection as a flood.
  const tunnels = new Tunnels({ ...LIMITS, maxDatagramsPerSecond: 2000 }, () => {});
  const listener = createServer();
  let wire: Duplex;
  listener.on("upgrade", (request, socket, head) => {
    acceptWebSocket([request, wire = socket, head], "127.0.0.1", tunnels);
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const reader = new WebSocket(`ws://127.0.0.1:${(listener.address() as AddressInfo).port}`);
  try {
    await once(reader, "open");
    reader.pause();
    // Far more than the kernel's own buffers take.
    for (let i = 0; i < 60_000; i++) {
      tunnels.send(0, new Uint8Array(500));
      if (i % 50 === 0) await new Promise((go) => setImmediate(go));
    }
    for (let i = 0; i < 1000; i++) reader.ping(Buffer.alloc(125));
    reader.send(new Uint8Array(1));
    await until("the pings to arrive", () => tunnels.drops.size === 1);
    assert(wire!.writableLength > 0, "The connection never filled up.");
    assertLess(wire!.writableLength, 34_000);
  } finally {
    reader.terminate();
    wire!.destroy();
    await once(listener.close(), "close");
  }
});

Deno.test("a tunnel is cut to a rate, and closed when it has earned no answer for ten seconds", () => {
  let delivered = 0, closed = 0;
  const tunnels = new Tunnels(LIMITS, () => delivered++);
  const tunnel = tunnels.connect({ address: "192.0.2.1", send() {}, close: () => closed++ });
  for (let i = 0; i < 1000; i++) tunnel.receive(new Uint8Array(30));
  assertLess(delivered, 200);
  assertEquals(delivered + tunnels.drops.rate, 1000);
  tunnels.sweep(performance.now());
  assertEquals([closed, tunnels.size], [0, 1]);
  tunnels.sweep(performance.now() + 10_000);
  assertEquals([closed, tunnels.size], [1, 0]);
});
