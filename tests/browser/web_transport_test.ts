// The WebTransport listener, with Deno's own client in place of a browser's.
import { assert, assertEquals, assertNotEquals, assertRejects } from "@std/assert";
import { X509Certificate } from "node:crypto";
import { openWebTransport } from "../../net/connect/webtransport.ts";
import { selfSign } from "../../net/host/server/certificate.ts";
import { listenWebTransport } from "../../net/host/server/web_transport.ts";
import { until } from "../support/processes.ts";

const DAY_MS = 86_400_000;
// Deno lets go of a QUIC connection's resources only when it collects them.
const test = (name, fn) => Deno.test({ name, fn, sanitizeOps: false, sanitizeResources: false });

/** A listener that sends every datagram back. */
async function echo(options = {}, calendar = undefined) {
  const state = { ended: 0 };
  const listener = await listenWebTransport({
    ...{ hostname: "127.0.0.1", port: 0, tls: undefined, log: console.log },
    connect: (peer) => ({ receive: (it) => peer.send(it), closed: () => state.ended++ }),
    ...options,
  }, calendar);
  return Object.assign(state, { listener, [Symbol.asyncDispose]: () => listener.close() });
}

async function dial({ listener }, certificateHash = listener.certificateHash) {
  const webTransport = { url: `https://127.0.0.1:${listener.port}/`, certificateHash };
  const client = { heard: [], isClosed: false };
  const transport = await openWebTransport({ webTransport }, {
    receive: (datagram) => client.heard.push(datagram[0]),
    closed: () => client.isClosed = true,
  }, new AbortController().signal);
  const echoes = (byte) =>
    until("an echo", () => transport.send(Uint8Array.of(byte)) ?? client.heard.includes(byte));
  return Object.assign(client, { transport, echoes });
}

test("a burst of datagrams comes back whole, and the server hears of the end", async () => {
  await using server = await echo();
  const client = await dial(server);
  await client.echoes(255);
  // UDP may lose one. A queue of a single datagram, at either end, would lose some of every burst.
  let burst = 0;
  await until("a whole burst", async () => {
    const mark = burst++ % 255;
    for (let i = 0; i < 16; i++) client.transport.send(new Uint8Array(548).fill(mark));
    return await until("it", () => client.heard.filter((it) => it === mark).length === 16, 2000);
  });
  client.transport.close();
  await until("the end", () => server.ended === 1);
});

test("the certificate is renewed, and a session from before plays on", async () => {
  // So long ago that the first one is due, though still good.
  let nowMs = Date.now() - 6 * DAY_MS;
  await using server = await echo({}, { now: () => nowMs, checkEveryMs: 10 });
  const oldHash = server.listener.certificateHash, old = await dial(server);
  nowMs = Date.now();
  await until("a new certificate", () => server.listener.certificateHash !== oldHash);
  await (await dial(server)).echoes(1);
  await old.echoes(2);
  await assertRejects(() => dial(server, oldHash), Error, "no WebTransport session");
});

test("a certificate lasts under 14 days, and is renewed long before its end", async () => {
  const nowMs = Date.now(), { cert, hash, renewAtMs } = await selfSign(nowMs);
  const { validFrom, validTo } = new X509Certificate(cert);
  assert(Date.parse(validFrom) < nowMs - DAY_MS && Date.parse(validTo) > renewAtMs + DAY_MS);
  assert(Date.parse(validTo) - Date.parse(validFrom) < 14 * DAY_MS);
  assertNotEquals((await selfSign(nowMs)).hash, hash);
});

test("the operator's certificate is shown, and no hash is given out for it", async () => {
  const tls = await selfSign(Date.now());
  await using server = await echo({ tls });
  assertEquals(server.listener.certificateHash, undefined);
  await (await dial(server, tls.hash)).echoes(1);
});

test("a session that the server has no place for is ended", async () => {
  await using server = await echo({ connect: () => undefined });
  const client = await dial(server).catch(() => ({ isClosed: true }));
  await until("the end", () => client.isClosed);
});

test("closing the listener ends its sessions", async () => {
  const server = await echo(), client = await dial(server);
  await client.echoes(1);
  await server.listener.close();
  await until("both ends to hear", () => client.isClosed && server.ended === 1);
});
