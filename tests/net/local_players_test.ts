// Several players on one connection, as their client sees them.
import { assert, assertEquals, assertGreater, assertRejects, assertThrows } from "@std/assert";
import { runners } from "../support/runners.ts";
import { gather, heard, namesOf, seatsOf, tap, wait } from "./evening.ts";
import { assertSound, since } from "./scene.ts";

const couch = (size) => ({ locals: Array.from({ length: size - 1 }, () => ({})) });
const rowOf = (world, { seat }) => world.state.rows.at(seat);

Deno.test("each of four local players is shown their own input on the next tick", () => {
  const room = gather([{}, couch(4)], { network: { delayMs: 100 } }), client = room.clients[1];
  room.run({ seconds: 2 });
  room.startMeasuring();
  client.players.forEach((player, i) => player.setInput({ move: i % 2 ? 1 : -1 }));
  const { tick } = client.world;
  wait(room, "tick", () => client.world.tick > tick);
  const shown = (world) => client.players.map((player) => rowOf(world, player).x);
  assertEquals([shown(client.world), shown(room.world)], [[-1, 1, -1, 1], [0, 0, 0, 0]]);
  room.run({ seconds: 1 });
  assertEquals([since(room, 1, "rollbacks"), since(room, 1, "missedInputs")], [0, 0]);
  assertEquals(since(room, 1, "extraSeatTicks"), 3 * since(room, 1, "confirmedTicks"));
});

Deno.test("commands of several players on one tick are predicted in the room's order", () => {
  const room = gather([couch(3)], { network: { delayMs: 50 } }), [client] = room.clients;
  room.run({ seconds: 2 });
  room.startMeasuring();
  for (let value = 0; value < 12; value++) {
    for (const player of client.players) player.sendCommand("mark", { value });
    room.run({ seconds: 13 / 60 });
  }
  room.run({ seconds: 1 });
  assertEquals(client.players.map((it) => rowOf(room.world, it).marks), [12, 12, 12]);
  assertEquals([client.world.state.order, since(room, 0, "rollbacks")], [
    room.world.state.order,
    0,
  ]);
});

Deno.test("the longest commands of four players all get through a bad link", () => {
  const room = gather([couch(4)], { network: "mobile" }, runners), [client] = room.clients;
  for (const player of client.players) {
    for (let i = 0; i < 12; i++) player.sendCommand("x".repeat(i % 2 ? 256 : 1));
  }
  const said = () => client.players.map(({ seat }) => room.world.state.runners.at(seat).said);
  wait(room, "commands", () => said().every((count) => count === 12));
  assertSound(room);
});

Deno.test("a party comes back whole from a cut, a reload and a server's restart", () => {
  const troubles = [
    (room) => room.cut(1, { seconds: 4 }),
    (room) => room.restartClient(1),
    (room) => room.restartServer(room.simulation),
  ];
  for (const trouble of troubles) {
    const room = gather([{}, couch(3)], { network: "wifi", tickRate: 20 });
    trouble(room);
    room.run({ seconds: 7 });
    const client = room.clients[1];
    assertEquals(seatsOf(client), [1, 2, 3]);
    client.players.forEach(tap);
    assertSound(room);
    assertEquals(client.players.map((it) => rowOf(room.world, it).taps), [1, 1, 1]);
  }
});

Deno.test("adding and dropping players, the first too, costs the others nothing", async () => {
  for (let seed = 1; seed <= 4; seed++) {
    const room = gather([couch(2)], { seed, network: { delayMs: 13 * seed } });
    const [client] = room.clients, [first, second] = client.players;
    const changes = heard(client, "players"), statuses = heard(client, "status");
    let taps = 0, missedTicks = 0;
    const play = (seconds) => {
      for (let i = 0; i < seconds * 20; i++, taps++) {
        tap(second);
        room.run({ seconds: 0.05, until: () => (missedTicks += missed(), false) });
      }
    };
    const missed = () => room.world.players.at(second.seat).missedTicks;
    room.run({ seconds: 1 + seed / 240 });
    room.startMeasuring();

    const adding = client.addPlayer({ name: "Third", team: "red" });
    client.on("players", (players) => players.length === 3 && tap(players[2]));
    play(1);
    const third = await adding, leaving = first.leave();
    play(1);
    await leaving;
    room.run({ seconds: 0.5 });

    assertEquals([client.players, client.seat, first.seat], [[second, third], 1, -1]);
    assertEquals(changes.map(({ length }) => length), [3, 2]);
    assertEquals([rowOf(room.world, second).taps, rowOf(room.world, third).taps], [taps, 1]);
    assertEquals([statuses, missedTicks, since(room, 0, "statesApplied")], [[], 0, 0]);
    assertEquals(namesOf(client), ["Guest 1", "Third"]);
    assertEquals(first.sendCommand("hello"), false);
    assertSound(room);
  }
});

Deno.test("a player who leaves at any moment, even before the ticket, frees only that seat", () => {
  for (let ms = 0; ms <= 400; ms += 50) {
    for (const index of [0, 1]) {
      const room = gather([], { network: { delayMs: 30 }, tickRate: 20 });
      const client = room.join({ name: "A", locals: [{ name: "B" }, { name: "C" }] });
      room.run({ seconds: ms / 1000 });
      if (ms === 400) room.cut(0, { seconds: 2 });
      client.players[index].leave();
      room.run({ seconds: 4 });
      const names = client.players.map(({ seat }) => room.world.players.at(seat).name);
      assertEquals([names, room.world.players.size], [[index ? "A" : "B", "C"], 2], `at ${ms} ms`);
    }
  }
});

Deno.test("a player who cannot be added is refused with a code, and the rest play on", async () => {
  const room = gather([couch(4), couch(2)]), [full, client] = room.clients;
  const codeOf = async (adding) => {
    const code = assertRejects(() => adding).then(({ cause }) => cause?.code);
    room.run({ seconds: 1 });
    return await code;
  };
  assertEquals(await codeOf(full.addPlayer()), "full");
  assertEquals(await codeOf(client.addPlayer()), "full");
  full.players[3].leave();
  client.sendCommand("lock");
  room.run({ seconds: 1 });
  assertEquals(await codeOf(client.addPlayer()), "locked");
  await assertRejects(() => client.addPlayer({ team: "green" }), RangeError, "green");
  assertThrows(() => room.join(couch(5)), RangeError, "up to 4 players");
  assertSound(room);
  const late = client.addPlayer();
  client.leave();
  assertEquals([await codeOf(late), room.world.players.size], ["ended", 3]);
});

Deno.test("a newcomer in a seat just left gets nothing that was meant for its last holder", async () => {
  for (let lossMs = 0; lossMs <= 600; lossMs += 150) {
    const room = gather([couch(2)], { tickRate: 20, network: { delayMs: 20 } });
    const [client] = room.clients, [peer] = room.peers, leaver = client.players[1];
    const endMs = room.nowMs + lossMs;
    // Datagrams are lost for a while, and requests are not.
    peer.tamperUp = (datagram) => room.nowMs < endMs ? undefined : datagram;
    leaver.setName("Old");
    room.run({ seconds: 0.06 });
    leaver.leave();
    const adding = client.addPlayer({ name: "New" });
    room.run({ seconds: 2.5 });
    assertEquals([(await adding).seat, namesOf(client)[1]], [1, "New"], `lost for ${lossMs} ms`);
  }
});

Deno.test("a player whom the lock catches on the way in is out of the party, at any moment", () => {
  for (let ms = 0; ms <= 300; ms += 30) {
    const room = gather([{}, {}], { tickRate: 20, network: { delayMs: 30 } });
    const [host, client] = room.clients;
    client.addPlayer().catch(() => {});
    room.run({ seconds: ms / 1000 });
    room.cut(1, { seconds: 0.4 });
    host.sendCommand("lock");
    room.run({ seconds: 2 });
    const inside = Array.from(room.world.players, ({ seat }) => seat).slice(1);
    assertEquals(seatsOf(client), inside, `at ${ms} ms`);
  }
});

Deno.test("a party that comes back too late is told, and each lost seat is counted", () => {
  const room = gather([{}, couch(2)], { tickRate: 10, room: { keepSeatMs: 3000 } });
  const client = room.clients[1], losses = heard(client, "seatLost");
  room.cut(1, { seconds: 8 });
  room.run({ seconds: 7 });
  room.join();
  room.run({ seconds: 4 });
  assertEquals([seatsOf(client), losses, client.totals.seatsLost], [[2, 3], [{ seat: 2 }], 2]);
});

Deno.test("a player whom the server removes is gone from the party, and the rest stay", () => {
  const room = gather([couch(2)]), [client] = room.clients;
  room.unseat("player-0", "removed", "Bye.");
  room.run({ seconds: 1 });
  assertEquals(seatsOf(client), [1]);
  assertSound(room);
});

Deno.test("ready and team are each player's own, shown at once, and can be taken back", () => {
  const room = gather([{}, couch(2)], { network: { delayMs: 100 } }), client = room.clients[1];
  const standing = (world) => Array.from(world.players, (it) => `${it.team} ${it.ready}`).slice(1);
  // As a page might: on every drawn frame, and with a click's event.
  for (let i = 0; i < 100; i++) client.setReady({ type: "click" });
  client.players[1].chooseTeam("blue");
  room.run({ seconds: 0.04 });
  assertEquals(standing(client.world), ["blue true", "blue false"]);
  assertEquals(standing(room.world), ["blue false", "red false"]);
  client.setReady(false);
  room.run({ seconds: 1 });
  assertEquals(standing(room.world), ["blue false", "blue false"]);
  assertEquals(room.world.players.at(1).commandCount, 2);
  assertThrows(
    () => gather([{}], {}, runners).clients[0].chooseTeam("red"),
    RangeError,
    "no teams",
  );
});

Deno.test("bots at a client play every seat, and are ready again when the game takes it back", () => {
  const room = gather([{ bot: false }, { ...couch(2), bot: true }]);
  const isReady = () => [1, 2].every((seat) => room.world.players.at(seat).ready);
  assert(isReady());
  room.clients[0].sendCommand("unready");
  wait(room, "unready", () => !isReady());
  wait(room, "ready", isReady, 1);
  for (const player of room.clients[1].players) assertGreater(rowOf(room.world, player).x, 0);
});

Deno.test("a party that waits for seats asks only for those who are still in it", () => {
  for (const leaver of [0, 1, 2]) {
    const room = gather([couch(4)]), names = ["A", "B", "C"];
    const client = room.join({ name: "A", locals: [{ name: "B" }, { name: "C" }] });
    room.run({ seconds: 2 });
    assertEquals(seatsOf(client), [-1, -1, -1]);
    client.players[leaver].leave();
    wait(room, "seats", () => client.status === "live" && client.presence?.people.length === 6);
    assertEquals(seatsOf(client), [4, 5]);
    assertEquals(namesOf(client).slice(4), names.toSpliced(leaver, 1));
  }
});
