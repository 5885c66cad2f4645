// No transport lets datagrams grow old in a queue, however slow its far side is.
import { assert, assertEquals } from "@std/assert";
import { createServer } from "node:http";
import { WebSocket } from "ws";
import { Random } from "../../engine/math/random.ts";
import { DatagramQueue } from "../../net/connect/datagram_queue.ts";
import { openWebSocket } from "../../net/connect/websocket.ts";
import { openWebTransport } from "../../net/connect/webtransport.ts";
import { PingWindow } from "../../net/host/server/ping_window.ts";
import { acceptWebSocket } from "../../net/host/server/web_socket.ts";
import { until } from "../support/processes.ts";

const LISTENER = { receive() {}, closed() {} }, SIGNAL = new AbortController().signal;
const stamped = (nowMs, bytes = 40) =>
  new Uint8Array(new Float64Array(bytes / 8).fill(nowMs).buffer);
const stampOf = (datagram) => new Float64Array(new Uint8Array(datagram).buffer)[0];
const settle = async () => {
  for (let i = 0; i < 20; i++) await undefined;
};

/** Replaces `performance.now`, until it is disposed of. */
function clock() {
  const it = { nowMs: 0, [Symbol.dispose]: () => delete performance.now };
  performance.now = () => it.nowMs;
  return it;
}

/** A browser's WebTransport with these settings, whose writes finish when they are told to. */
function webTransport(settings = []) {
  const real = globalThis.WebTransport,
    written = [],
    it = { written, finish() {}, isClosed: false };
  const write = (datagram) =>
    new Promise((finish) => it.finish = finish).then(() => written.push(stampOf(datagram)));
  const datagrams = Object.fromEntries(settings.map((name) => [name, 1]));
  Object.assign(datagrams, {
    readable: new ReadableStream(),
    writable: new WritableStream({ write }),
  });
  globalThis.WebTransport = class {
    ready = Promise.resolve();
    closed = new Promise(() => {});
    datagrams = datagrams;
    close = () => it.isClosed = true;
  };
  return Object.assign(it, {
    datagrams,
    open: () => openWebTransport({ webTransport: { url: "https://127.0.0.1/" } }, LISTENER, SIGNAL),
    [Symbol.dispose]: () => globalThis.WebTransport = real,
  });
}

Deno.test("a WebTransport that writes slowly sends fresh datagrams, and the last one", async () => {
  for (const writeMs of [5, 20, 35, 70, 200]) {
    using time = clock();
    using browser = webTransport();
    const transport = await browser.open();
    let lastMs = 0;
    for (; time.nowMs < 4000; time.nowMs += 5) {
      if (time.nowMs % 15 === 0 && time.nowMs < 3000) transport.send(stamped(lastMs = time.nowMs));
      if (time.nowMs === 3000) transport.close();
      await settle();
      if (time.nowMs % writeMs > 0) continue;
      const before = browser.written.length;
      browser.finish();
      await settle();
      const ageMs = time.nowMs - (browser.written[before] ?? time.nowMs);
      // The very last may have waited through a whole write.
      assert(ageMs <= 50 + writeMs * (time.nowMs < 3000 ? 1 : 2), `${ageMs} ms at ${writeMs} ms`);
    }
    assertEquals([browser.written.at(-1), browser.isClosed], [lastMs, true]);
    if (writeMs < 15) assertEquals(browser.written.length, 200);
  }
});

Deno.test("a browser's queues are set under whichever names it has", async () => {
  for (const length of ["HighWaterMark", "MaxBufferedDatagrams"]) {
    const names = ["incoming", "outgoing"].flatMap((way) => [way + length, `${way}MaxAge`]);
    using browser = webTransport(names);
    await browser.open();
    assertEquals(names.map((name) => browser.datagrams[name]), [32, 500, 32, 100]);
  }
});

Deno.test("a client's WebSocket that has stalled is given only what is fresh", async () => {
  for (const stallMs of [50, 500, 5000]) {
    using time = clock();
    const written = [];
    let socket;
    class Socket {
      OPEN = 1;
      readyState = 1;
      bufferedAmount = 0;
      constructor() {
        socket = this;
        queueMicrotask(() => this.onopen());
      }
      send(datagram) {
        written.push(stampOf(datagram));
        this.bufferedAmount += datagram.length;
      }
    }
    const transport = await openWebSocket({}, LISTENER, SIGNAL, Socket);
    for (; time.nowMs < stallMs + 1000; time.nowMs += 10) {
      // As in Firefox, the count never comes down to 0.
      if (time.nowMs >= stallMs) socket.bufferedAmount = 40;
      transport.send(stamped(time.nowMs));
    }
    assertEquals(written.filter((sentMs) => sentMs > 150 && sentMs < stallMs - 50), []);
    assertEquals(written.filter((sentMs) => sentMs >= stallMs).length, 100);
  }
});

/**
 * A minute of 100 datagrams a second, down a pipe that holds any amount. A `loss` makes it QUIC's,
 * and is the share of pings that do not come back.
 */
function throughPipe({ roundTripMs, perSecond, loss }) {
  const pongs = [], delays = [], random = new Random(1);
  let nowMs = 0, freeMs = 0;
  const window = new PingWindow(loss === undefined ? "reliable" : "lossy", (stampMs) => {
    if (random.float() < loss) return;
    pongs.push({ stampMs, atMs: Math.max(freeMs, nowMs) + roundTripMs(nowMs) });
  });
  const queue = new DatagramQueue({
    isReady: (atMs) => window.isOpen(atMs),
    write(datagram) {
      freeMs = Math.max(freeMs, nowMs) + 1000 / perSecond(nowMs);
      delays.push(freeMs - stampOf(datagram));
    },
  });
  for (; nowMs < 60_000; nowMs += 10) {
    while (pongs[0]?.atMs <= nowMs) window.pong(pongs.shift().stampMs, nowMs);
    queue.send(stamped(nowMs), nowMs);
  }
  return { sent: delays.length, meanMs: delays.reduce((a, b) => a + b) / delays.length };
}

Deno.test("a server keeps a short queue on a link that is too slow", () => {
  for (const loss of [undefined, 0, 0.36]) {
    for (const roundTripMs of [10, 100, 400]) {
      for (const perSecond of [50, 70, 90]) {
        const { sent, meanMs } = throughPipe({
          loss,
          roundTripMs: () => roundTripMs,
          perSecond: (nowMs) => nowMs < 2000 ? 1000 : perSecond,
        });
        // With no window the mean is from 3 to 28 s.
        const what = JSON.stringify({ meanMs, sent, loss, roundTripMs, perSecond });
        assert(
          meanMs < (loss === undefined ? 600 : 1000) + roundTripMs && sent > 0.7 * 60 * perSecond,
          what,
        );
      }
    }
  }
});

Deno.test("it holds nothing back on a long or lossy path, and little when one grows longer", () => {
  for (const loss of [undefined, 0, 0.36]) {
    const sent = (roundTripMs) => throughPipe({ loss, roundTripMs, perSecond: () => 1000 }).sent;
    for (const longMs of [10, 250, 800, 2000]) {
      assertEquals(sent(() => longMs), 6000);
      assert(sent((nowMs) => nowMs < 5000 ? 10 : longMs) >= 5940 - longMs / 10, `at ${longMs} ms`);
    }
    assertEquals(sent(() => Infinity), 6000);
  }
});

Deno.test("a page that is busy for a second is not taken for a slow WebTransport", () => {
  const roundTripMs = (nowMs) => 20 + Math.max(1000 - nowMs % 5000, 0) * (nowMs > 4000);
  assertEquals(throughPipe({ loss: 0, roundTripMs, perSecond: () => 1000 }).sent, 6000);
});

Deno.test("a reader that stops for a while gets the newest, and not all that it missed", async () => {
  let peer;
  const tunnels = {
    floodPerSecond: 1000,
    connect: (it) => (peer = it, { receive() {}, closed() {} }),
  };
  const server = createServer()
    .on("upgrade", (...upgrade) => acceptWebSocket(upgrade, "127.0.0.1", tunnels));
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const client = new WebSocket(`ws://127.0.0.1:${server.address().port}`), heard = [];
  const ended = new Promise((end) => client.on("close", end));
  client.on("message", (data) => heard.push(stampOf(data)));
  const { now } = performance;
  try {
    await until("the connection", () => peer);
    let pings = 0;
    client.on("ping", () => pings++);
    await until("a pong to be taken", () => (peer.send(stamped(-1)), pings > 1));
    client.pause();
    // A minute passes for the server alone.
    for (let ms = 0; ms <= 60_000; ms += 100) {
      performance.now = () => now.call(performance) + ms;
      peer.send(stamped(ms));
    }
    client.resume();
    await until("the newest", () => heard.includes(60_000));
    assertEquals(heard.filter((ms) => ms > 10_000), [60_000]);
  } finally {
    delete performance.now;
    peer?.close();
    await ended;
    await new Promise((closed) => server.close(closed));
  }
});
