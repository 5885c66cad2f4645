// One server's lobby, shards and rooms in virtual time, with slow messages between its threads.
import { assert, assertAlmostEquals, assertEquals, assertGreater } from "@std/assert";
import { setImmediate } from "node:timers/promises";
import { signAdmission } from "../../host.ts";
import { defineGame } from "../../mod.ts";
import { plainCipher } from "../../net/simulator/plain_cipher.ts";
import { SimulatedPlayer } from "../../net/simulator/player.ts";
import { SimulatedServer } from "../../net/simulator/server.ts";
import { VirtualClock } from "../../net/simulator/virtual_clock.ts";
import { runners } from "../support/runners.ts";

const SECRET = "a secret of some length";

async function openServer(
  seed: number,
  { room = {}, ...options } = {},
  definition = runners.schema,
) {
  const clock = new VirtualClock(() => setImmediate());
  const server = new SimulatedServer(defineGame(definition), {
    ...{ url: "http://a", seed, clock, secret: SECRET, tickRate: 10, threadDelayMs: 150 },
    room: { cipher: plainCipher, ...room },
    ...options,
  });
  await server.start();
  const join = (player: string, room?: string, spectate = false) => {
    const admission = signAdmission(SECRET, { player, expiresAtMs: 1e12 });
    return new SimulatedPlayer(runners, {
      ...{ seed: seed++, clock, cipher: plainCipher, request: { admission, room, spectate } },
      entrance: () => server,
      serverAt: () => server,
    });
  };
  const rooms = () => server.shards.flatMap((shard) => shard.rooms);
  /** Each room's people by seat, once it is checked that the lobby and the worlds agree on them. */
  const seating = () => {
    const inWorlds = rooms().map(({ label, world }) => {
      const people = [...world.players].filter(({ id }) => !id.startsWith("tickwire:"));
      return [label.room, Object.fromEntries(people.map(({ id, seat }) => [id, seat]))];
    });
    const inLobby = server.lobby.rooms.map(({ label, seats }) => {
      return [label.room, Object.fromEntries(seats.players.map((id) => [id, seats.seatOf(id)]))];
    });
    assertEquals(Object.fromEntries(inWorlds), Object.fromEntries(inLobby));
    return Object.fromEntries(inWorlds);
  };
  return { clock, server, join, rooms, seating };
}

Deno.test("a rush of joins fills rooms evenly over the workers, and never overfills one", async () => {
  const { clock, server, join, seating } = await openServer(1, { players: 3, workers: 2 });
  const players = Array.from({ length: 12 }, (_, i) => join(`p${i}`));
  await clock.run(3000);
  assert(players.every(({ client }) => client.status === "live"));
  assertEquals(Object.values(seating()).map((room) => Object.keys(room).length), [3, 3, 3, 3]);
  assertEquals(server.shards.map(({ rooms }) => rooms.length), [2, 2]);
});

Deno.test("a player whose join crosses their own goodbye ends up seated, once", async () => {
  for (let gapMs = 0; gapMs <= 400; gapMs += 10) {
    const { clock, join, seating } = await openServer(gapMs, {
      threadDelayMs: gapMs % 20 ? 150 : 1,
    });
    join("host", "den");
    const first = join("ann", "den");
    await clock.run(1500);
    first.leave();
    await clock.run(gapMs + 2);
    const second = join("ann", "den");
    await clock.run(2000);
    assertEquals([gapMs, second.client.status], [gapMs, "live"]);
    assertEquals(seating(), { den: { host: 0, ann: 1 } });
  }
});

Deno.test("a player whose join crosses the end of their seat's time ends up seated", async () => {
  for (let gapMs = 2600; gapMs <= 3400; gapMs += 25) {
    const { clock, join, seating } = await openServer(gapMs, { room: { keepSeatMs: 3000 } });
    join("host", "den");
    const first = join("ann", "den");
    await clock.run(1500);
    first.kill();
    await clock.run(gapMs);
    const second = join("ann", "den");
    await clock.run(2000);
    assertEquals([gapMs, second.client.status], [gapMs, "live"]);
    assertEquals(seating(), { den: { host: 0, ann: 1 } });
  }
});

Deno.test("joining again and again, with never a datagram, keeps a seat no longer", async () => {
  const { clock, server, join, seating } = await openServer(1, { room: { keepSeatMs: 5000 } });
  join("host", "den");
  const ann = join("ann", "den");
  await clock.run(1500);
  ann.peer.tamperUp = () => undefined;
  const sitter = () => server.shards[0].rooms[0].world.players.at(1)?.id;
  assertEquals(await clock.runUntil(() => sitter() !== "ann", 4900), false);
  assert(await clock.runUntil(() => sitter() !== "ann", 3700));
  ann.kill();
  await clock.run(16_000);
  assertEquals(seating(), { den: { host: 0 } });
});

Deno.test("the server's bots send commands no faster than a player may", async () => {
  const bot = (controls) => () => controls.sendCommand("hello");
  const { clock, server, rooms } = await openServer(1, { bots: 1, tickRate: 60 }, {
    ...runners.schema,
    bot,
  });
  await clock.wait(server.lobby.openForBots());
  await clock.run(10_000);
  assertAlmostEquals(rooms()[0].world.players.at(0).commandCount, 16 + 10 * 10, 3);
});

Deno.test("one who takes a seat the moment that it is freed never sees its last player", async () => {
  for (let seed = 1; seed <= 30; seed++) {
    const { clock, server, join, seating } = await openServer(seed, {
      players: 2,
      threadDelayMs: 1,
    });
    join("host", "den");
    const ann = join("ann", "den");
    await clock.run(1000 + 7 * seed);
    ann.leave();
    await clock.runUntil(() => server.lobby.rooms[0].seats.free === 1, 1000);
    const { client } = join("bob", "den"), seen = new Set();
    await clock.runUntil(() => !seen.add(client.confirmed?.players.at(1)?.id), 1000);
    assertEquals([seen.has("ann"), seen.has("bob")], [false, true]);
    assertEquals(seating(), { den: { host: 0, bob: 1 } });
  }
});

Deno.test("a player who joins two rooms at once holds one seat", async () => {
  for (let gapMs = 0; gapMs <= 600; gapMs += 30) {
    const { clock, join, seating } = await openServer(gapMs, { workers: 2 });
    join("host", "den");
    const first = join("ann", "den");
    await clock.run(gapMs);
    const second = join("ann", "loft");
    await clock.runUntil(() => second.grant !== undefined, 1000);
    first.kill();
    await clock.run(2000);
    assertEquals(seating(), { den: { host: 0 }, loft: { ann: 0 } });
  }
});

Deno.test("a room closes when its last person has gone, whatever bots remain", async () => {
  for (const bots of [0, 2]) {
    const { clock, server, join, seating } = await openServer(1, { bots });
    const ann = join("ann", "den");
    await clock.run(2000);
    assertEquals(seating(), { den: { ann: bots } });
    ann.leave();
    await clock.run(5000);
    assertEquals([seating(), server.lobby.sessions, server.shards[0].sessions], [{}, 0, 0]);
  }
});

Deno.test("a room that was opened for bots waits for its first person", async () => {
  const { clock, server, join, rooms } = await openServer(1, { bots: 2 });
  await clock.wait(server.lobby.openForBots());
  const watcher = join("eve", undefined, true);
  await clock.run(30_000);
  assertEquals(watcher.client.status, "live");
  assertEquals([...rooms()[0].world.players].map(({ name, ready }) => [name, ready]), [
    ["Bot 1", true],
    ["Bot 2", true],
  ]);
  assertGreater(rooms()[0].world.state.runners.at(0).shots, 0);
});
