// Past a limit the refusal is clear, and those who are playing play on.
import { assert, assertEquals, assertLess, assertLessOrEqual } from "@std/assert";
import { AddressLimit } from "../../net/lobby/address_limit.ts";
import { until } from "../support/processes.ts";
import { grant, host, http, outcome, play, playsOn, Rogue } from "./support.ts";

Deno.test("100 players who join at once fill 13 rooms", async () => {
  await using server = await host({ ticketSeconds: 600 });
  const grants = await Promise.all(Array.from({ length: 100 }, () => grant(server)));
  assertEquals(new Set(grants.map(({ room }) => room)).size, 13);
  assertEquals(new Set(grants.map(({ room, ticket }) => `${room} ${ticket.seat}`)).size, 100);
  assertEquals(new Set(grants.map(({ udp }) => udp.port)).size, 4, "32 sessions to a socket");
});

Deno.test("a room closes when its last seat is given up, and a named one is private", async () => {
  await using server = await host();
  using ann = await play(server, { room: "ours" });
  using bob = await play(server);
  assertEquals((await server.rooms()).map((room) => room.public), [false, true]);
  await playsOn(bob);
  ann.leave();
  await until("the room to close", async () => (await server.rooms()).length === 1);
  assertEquals((await server.rooms())[0].name, bob.room);
});

Deno.test("rooms, seats and spectators have limits", async () => {
  await using server = await host({ maxRooms: 1, players: 2, maxSpectators: 1 });
  assertEquals(await outcome(server, { spectate: true }), "absent");
  assertEquals((await http(server, "/readyz")).status, 200);
  using ann = await play(server, { room: "a" });
  assertEquals(await outcome(server, { room: "b" }), "full");
  assertEquals((await http(server, "/readyz")).status, 503);
  using _bob = await play(server, { room: "a" });
  assertEquals(await outcome(server, { room: "a", spectate: true }), "granted");
  for (const spectate of [false, true]) {
    assertEquals(await outcome(server, { room: "a", spectate }), "full");
  }
  await playsOn(ann);
});

Deno.test("a server with all its sessions still lets a player back to a seat", async () => {
  await using server = await host({ maxSessions: 2 });
  const [{ resume }] = [await grant(server), await grant(server)];
  assertEquals(await outcome(server), "full");
  assertEquals(await outcome(server, { spectate: true }), "full");
  for (let i = 0; i < 10; i++) assertEquals(await outcome(server, { resume }), "granted");
  assertEquals((await server.metrics()).tickwire_sessions, 2);
});

Deno.test("a request over the limit is refused, whether or not it gives its length", async () => {
  await using server = await host({ maxRequestBytes: 256 });
  assertEquals(await outcome(server), "granted");
  const name = "x".repeat(200);
  assertEquals(await outcome(server, { name }), "size");
  assertEquals(await outcome(server, { name }, { "transfer-encoding": "chunked" }), "size");
});

Deno.test("a body that no one asked for cannot hold a connection open", async () => {
  await using server = await host();
  const headers = { connection: "keep-alive", "content-length": "900" };
  assertEquals((await http(server, "/healthz", { headers })).headers.connection, "close");
});

Deno.test("refused joins cannot fill the log", async () => {
  await using server = await host({ maxJoinsPerMinute: 1 });
  for (let i = 0; i < 50; i++) await outcome(server);
  assertLess(server.log.filter(({ event }) => event === "refused").length, 25);
  assertLess(45, (await server.metrics())['tickwire_joins_total{outcome="rate"}']);
});

Deno.test("an address earns its joins back, and a crowd of addresses is forgotten", () => {
  const limit = new AddressLimit(2), allows = (nowMs: number) => limit.allows("192.0.2.1", nowMs);
  assertEquals([0, 0, 29_000, 30_001, 30_002].map(allows), [true, true, false, true, false]);
  for (let i = 0; i < 50_000; i++) limit.allows(`10.0.${i >> 8}.${i & 255}`, 30_002);
  assert(allows(30_002));
});

Deno.test("one address cannot hold every connection", async () => {
  await using server = await host({ maxConnectionsPerAddress: 1 });
  using ann = await play(server, { transport: "websocket" });
  const headers = { connection: "upgrade", upgrade: "websocket" };
  assertEquals((await http(server, "/ws", { headers })).status, 429);
  const idle = [];
  for (let i = 0; i < 12; i++) idle.push(await Deno.connect({ port: server.port }));
  const answers = await Promise.all(
    idle.map(async (connection) => {
      await connection.write(new TextEncoder().encode("GET /healthz HTTP/1.1\r\nhost: a\r\n\r\n"));
      return await connection.read(new Uint8Array(1));
    }).map((answer) => answer.catch(() => null)),
  );
  for (const connection of idle) connection.close();
  assertLessOrEqual(answers.filter(Boolean).length, 7);
  await playsOn(ann);
  await until("connections to be taken again", () => http(server, "/healthz"));
});

Deno.test("a session that floods is cut to its rate, and reported", async () => {
  const kinds = new Set<string>();
  await using server = await host({
    maxDatagramsPerSecond: 10,
    onViolation: ({ kind }) => kinds.add(kind),
  });
  await using rogue = await Rogue.seated(server);
  for (let i = 0; i < 60; i++) await rogue.send(rogue.encrypt());
  await until("the report", () => kinds.has("flood"), 20_000);
  assert((await server.metrics())['tickwire_datagrams_dropped_total{reason="rate"}'] > 0);
});
