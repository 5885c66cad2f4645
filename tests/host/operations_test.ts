// What an operator sees and sets: metrics, health, overload, addresses and logs.
import { assert, assertEquals, assertLessOrEqual, assertStringIncludes } from "@std/assert";
import { formatEntry } from "../../net/host/log.ts";
import { Phases } from "../../net/lobby/shard/phases.ts";
import { freePort, ROOT, until } from "../support/processes.ts";
import { grant, host, http, outcome, play, playsOn, Rogue } from "./support.ts";

Deno.test("workers share the rooms, each on its own port, and metrics sum over them", async () => {
  const port = freePort();
  await using server = await host({ workers: 2, port });
  await using ann = await Rogue.seated(server, { room: "a" });
  await until("a tick", async () => (await server.metrics()).tickwire_inputs_total);
  const names = Object.keys(await server.metrics());
  await using bob = await Rogue.seated(server, { room: "b" });
  assertEquals([ann.grant.udp.port, bob.grant.udp.port], [port, port + 1]);
  assertEquals((await server.rooms()).map(({ worker }) => worker), [0, 1]);
  const metrics = await server.metrics();
  assertEquals([metrics.tickwire_rooms, metrics.tickwire_players], [2, 2]);
  assertEquals(metrics.tickwire_tick_seconds_count, metrics.tickwire_ticks_total);
  for (const name of ["datagrams_received", "bytes_sent", "missed_inputs"]) {
    assert(metrics[`tickwire_${name}_total`] > 0, name);
  }
  assertEquals(Object.keys(metrics), names, "A label grew with the players.");
  const guide = await Deno.readTextFile(`${ROOT}docs/operations.md`);
  for (const name of names) {
    assertStringIncludes(guide, name.replace(/^tickwire_|(_bucket|_sum|_count)?({.*)?$/g, ""));
  }
});

Deno.test("an overloaded server opens no room, keeps its old ones, and recovers", async () => {
  await using server = await host({ maxLoadPercent: 1 });
  await using ann = await Rogue.seated(server, { room: "old" });
  await until("the overload", async () => (await http(server, "/readyz")).status === 503);
  assertEquals((await server.metrics()).tickwire_workers_overloaded, 1);
  assertEquals(await outcome(server, { room: "new" }), "unavailable");
  assertEquals((await http(server, "/healthz")).status, 200);
  using bob = await play(server, { room: "old" });
  await playsOn(bob);
  bob.leave();
  await ann.repeatUntil("close", () => [{ type: "close", reason: "left", detail: "" }]);
  await until("a new room", async () => await outcome(server, { room: "new" }) === "granted");
});

Deno.test("/healthz fails while a worker's ticks have stopped, and new rooms go elsewhere", async () => {
  await using server = await host({ workers: 2, maxStepMs: 60_000 });
  await using ann = await Rogue.seated(server, { room: "stuck" });
  await using _bob = await Rogue.seated(server, { room: "b" });
  await until("the failure", async () => {
    await ann.send(ann.encrypt({ type: "command", number: 0, text: "busy 3500" }));
    return (await http(server, "/healthz")).status === 503;
  });
  await grant(server, { room: "c" });
  assertEquals((await server.rooms()).find(({ name }) => name === "c")?.worker, 1);
});

Deno.test("rooms are spread over the tick", () => {
  const phases = new Phases(16, () => 4),
    place = (nowMs: number) => phases.place(nowMs, (startMs) => ({ startMs }));
  const rooms = Array.from({ length: 32 }, (_, i) => place(99 + i));
  const slots = Map.groupBy(rooms, ({ startMs }) => startMs % 16);
  assert(slots.size >= 4);
  for (const sharing of slots.values()) {
    assertLessOrEqual(sharing.length, Math.ceil(32 / slots.size));
  }
  phases.release(rooms[1]);
  assertEquals(place(500).startMs % 16, rooms[1].startMs % 16);
});

Deno.test("cheap rooms share a wake until its time is used", () => {
  const starts = (rooms: number) => {
    const phases = new Phases(16);
    return Array.from(
      { length: rooms },
      () => phases.place(99, (startMs) => ({ startMs })).startMs,
    );
  };
  assertEquals(new Set(starts(15)).size, 1);
  assertEquals([...Map.groupBy(starts(200), (it) => it).values()].map((it) => it.length), [
    50,
    50,
    50,
    50,
  ]);
});

Deno.test("--advertise replaces the address, with the same offsets", async () => {
  const options = { open: true, workers: 2, port: freePort(), advertise: "game.example:9000" };
  await using server = await host(options);
  assertEquals((await grant(server, { room: "a" })).udp, { host: "game.example", port: 9000 });
  assertEquals((await grant(server, { room: "b" })).udp, { host: "game.example", port: 9001 });
});

Deno.test("each transport can have a public address of its own", async () => {
  const direct = { open: true, trustProxy: true, advertise: "udp.example:9000" };
  const proxied = { "x-forwarded-host": "play.example", "x-forwarded-proto": "https" };
  await using plain = await host(direct);
  assertEquals((await grant(plain, {}, proxied)).webSocket, "wss://play.example/ws");
  await using server = await host({
    ...direct,
    webtransport: 0,
    advertiseWebsocket: "wss://ws.example/one/ws",
    advertiseWebtransport: "quic.example:4433",
  });
  const { udp, webSocket, webTransport } = await grant(server, {}, proxied);
  assertEquals(
    [udp.host, webSocket, webTransport?.url],
    ["udp.example", "wss://ws.example/one/ws", "https://quic.example:4433/"],
  );
});

Deno.test("a player's text cannot start a line of the log or move the cursor", () => {
  const message = "Eve\n12:00:00 Stopped.\x1b[2J\u202e\u009b";
  const entry = { level: "warn", event: "e", message } as const, at = new Date(0);
  assertEquals(
    formatEntry(entry, "text", at),
    String.raw`00:00:00 warn: Eve\u000a12:00:00 Stopped.\u001b[2J\u202e\u009b`,
  );
  const json = formatEntry(entry, "json", at);
  assert(/^[ -~]+$/.test(json));
  assertEquals(JSON.parse(json).message, message);
});
