// The TCP port under slow, idle and greedy clients.
import { once } from "node:events";
import { connect } from "node:net";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { connect as connectTls } from "node:tls";
import { assert, assertEquals, assertLess, assertLessOrEqual } from "@std/assert";
import { selfSign } from "../../net/host/server/certificate.ts";
import { Listener } from "../../net/host/server/listener.ts";
import { FairQueue } from "../../net/host/server/fair_queue.ts";
import { until } from "../support/processes.ts";

const get = (path) => `GET ${path} HTTP/1.1\r\nhost: a\r\n\r\n`;

async function listen(
  { requestMs = 60_000, respond = undefined, tls = undefined, ...limits } = {},
) {
  const listener = new Listener({ maxSessions: 9, ...limits }, tls, {
    requestMs,
    idleMs: 6e5,
  });
  const asked = [], sockets = [];
  listener.handler = {
    async respond(request) {
      asked.push(request.target);
      if (request.method === "POST") await request.body(1e6);
      return await respond?.(request) ?? new Response(`<${request.target}>`);
    },
  };
  const port = await listener.listen("127.0.0.1", 0);
  return {
    asked,
    async dial(sent = "", isSecure = !!tls) {
      const at = { port, host: "127.0.0.1", rejectUnauthorized: false };
      const socket = Object.assign(isSecure ? connectTls(at) : connect(at), { heard: "" });
      sockets.push(socket.on("data", (it) => socket.heard += it).on("error", () => {}));
      await once(socket, isSecure ? "secureConnect" : "connect");
      socket.write(sent);
      const hears = (text) => until(text, () => socket.heard.includes(text));
      return Object.assign(socket, { hears });
    },
    async [Symbol.asyncDispose]() {
      for (const socket of sockets) socket.destroy();
      await listener.close();
    },
  };
}

Deno.test("a request that drips is closed, and one that is idle or being answered is not", async () => {
  const release = Promise.withResolvers();
  const respond = ({ target }) => target === "/slow" ? release.promise : undefined;
  await using server = await listen({ requestMs: 1000, respond });
  const [idle, waiting] = [await server.dial(get("/a")), await server.dial(get("/slow"))];
  const post = "POST / HTTP/1.1\r\nhost: a\r\n";
  const drips = [
    ["", "\r\n"],
    ["GET / HTTP/1.1\r\n", "x: y\r\n"],
    [`${post}content-length: 99999\r\n\r\n`, "x"],
    [`${post}transfer-encoding: chunked\r\n\r\n`, "1\r\nx\r\n"],
  ];
  await Promise.all([["", ""], ...drips, ...drips].map(async ([start, drop], i) => {
    const isReused = i > drips.length, socket = await server.dial(isReused ? get("/first") : "");
    if (isReused) await socket.hears("</first>");
    socket.write(start);
    await until(`${start}${drop} to be closed`, () => {
      socket.write(drop);
      return socket.closed;
    });
  }));
  release.resolve();
  idle.write(get("/b"));
  await Promise.all([idle.hears("</b>"), waiting.hears("</slow>")]);
});

Deno.test("idle connections give way to new ones", async () => {
  await using server = await listen({ maxConnectionsPerAddress: 1 });
  const sockets = [];
  for (let i = 0; i < 10; i++) {
    sockets.push(await server.dial(get("/a")));
    await sockets[i].hears("</a>");
  }
  await until("the oldest to close", () => sockets[1].closed);
  assertEquals(sockets.filter(({ closed }) => closed).length, 2);
});

Deno.test("a rush is taken a request at a time, and a probe does not wait behind it", async () => {
  await using server = await listen();
  const probe = await server.dial();
  const rush = await Promise.all(Array.from({ length: 100 }, () => server.dial()));
  for (const socket of rush) socket.write(get("/rush").repeat(500));
  let most = 0, sentAt;
  while (!server.asked.includes("/healthz")) {
    const before = server.asked.length;
    if (sentAt === undefined && before >= 150) sentAt = before, probe.write(get("/healthz"));
    await setImmediate();
    most = Math.max(most, server.asked.length - before);
  }
  assertLessOrEqual(most, 2);
  assertLess(server.asked.indexOf("/healthz") - sentAt, 50);
});

Deno.test("datagrams are read while there is a queue of jobs", async () => {
  const socket = Deno.listenDatagram({ transport: "udp", hostname: "127.0.0.1", port: 0 });
  const queue = new FairQueue(), doneAt = [];
  let done = 0;
  const reading = (async () => {
    for await (const _ of socket) doneAt.push(done);
  })();
  await Promise.all(Array.from({ length: 100 }, async () => {
    await queue.take("lane");
    socket.send(Uint8Array.of(done++), socket.addr);
    for (const endMs = performance.now() + 1; performance.now() < endMs;);
  }));
  await until("the last datagram", () => doneAt.length === 100);
  socket.close();
  await reading.catch(() => {});
  assertLess(Math.max(...doneAt.map((at, sentAt) => at - sentAt)), 20);
});

Deno.test("requests are answered in order, however their bytes are split or ended", async () => {
  const big = "x".repeat(300_000);
  const respond = ({ target }) => target === "/big" ? new Response(`<${big}>`) : undefined;
  await using server = await listen({ respond });
  const sent = `${get("/a")}POST /b HTTP/1.1\r\nhost: a\r\ncontent-length: 2000\r\n\r\n` +
    `${"\n".repeat(4).padEnd(2000)}${get("/big")}${get("/c")}`;
  await Promise.all([0, 1, 26, 27, 28, 60, 82, 1024, sent.length - 1].map(async (at) => {
    const socket = await server.dial(sent.slice(0, at));
    await sleep(5);
    await once(socket.end(sent.slice(at)), "close");
    assert(socket.heard.match(/<.*?>/g).join("") === `</a></b><${big}></c>`, `split at ${at}`);
  }));
});

Deno.test("over TLS a large answer arrives whole, and a handshake that fails or stalls is closed", async () => {
  const big = `<${"x".repeat(300_000)}>`, tls = await selfSign(Date.now());
  const respond = ({ target }) => target === "/big" ? new Response(big) : undefined;
  await using server = await listen({ tls, respond });
  const socket = await server.dial(get("/big") + get("/a"));
  await Promise.all([socket.hears(big), socket.hears("</a>")]);
  await using hasty = await listen({ tls, requestMs: 100 });
  const strangers = [];
  for (const sent of ["", get("/"), "\x16\x03\x01\x02"]) {
    strangers.push(await hasty.dial(sent, false), (await hasty.dial(sent, false)).end());
    (await hasty.dial(sent, false)).resetAndDestroy();
  }
  await until("them to be closed", () => strangers.every(({ closed }) => closed));
  assertEquals(hasty.asked, []);
});
