// What a client learns of its room, and how it goes from one match to the next.
import { assert, assertEquals, assertGreater, assertLess, assertThrows } from "@std/assert";
import { Replay, View } from "../../mod.ts";
import { simulate } from "../../testing.ts";
import { runners } from "../support/runners.ts";
import { evening, eveningGame, gather, heard, namesOf, seatsOf, tap, wait } from "./evening.ts";

const SLOW = { tickRate: 20, network: { delayMs: 30 } };

function finish(room) {
  room.clients[0].sendCommand("finish");
  wait(room, "end", () => room.world.phase === "finished");
}

const isIn = (match) => (client) => client.match === match && client.status === "live";

Deno.test("a new name reaches everyone over a bad link, and changes nothing else", () => {
  const joins = [{ name: "Ann", locals: [{ name: "Bo" }] }, { name: "Cy", spectate: true }];
  const room = gather(joins, { network: "mobile", tickRate: 20, isPrivate: true });
  const [party, watcher] = room.clients, statuses = heard(party, "status");
  party.players[1].setName("Ж".repeat(24));
  watcher.setName("Dee");
  room.run({ seconds: 3 });
  for (const client of room.clients) assertEquals(namesOf(client), ["Ann", "Ж".repeat(24), "Dee"]);
  assertEquals(party.presence.people.map(({ isYou }) => isYou), [true, true, false]);
  assertEquals([room.world.players.at(1).name, statuses], ["Bo", []]);
  assertEquals([watcher.presence.isPrivate, room.world.room.isPrivate], [true, true]);

  room.restartServer(room.simulation);
  room.run({ seconds: 6 });
  assertEquals(namesOf(watcher), ["Ann", "Ж".repeat(24), "Dee"], "wishes are said again");
});

Deno.test("every client is told the outcome once, whenever its link was down", () => {
  const games = [eveningGame({ rematch: undefined }), evening];
  const absences = [[0, 0], [0, 1], [0, 2.9], [0, 3.1], [0, 6], [0.1, 6], [0, 14]];
  for (const game of games) {
    for (const [from, seconds] of absences) {
      const joins = [{}, {}, { client: { mode: "lockstep" } }, { spectate: true }];
      const room = gather(joins, { ...SLOW, tickRate: 10 }, game);
      const told = room.clients.map((client) => heard(client, "outcome"));
      finish(room);
      room.run({ seconds: from });
      for (const index of [1, 2, 3]) room.cut(index, { seconds });
      room.run({ seconds: Math.max(seconds, 3) + 3 });
      room.clients.forEach(({ outcome, status, closed }, i) => {
        const state = closed?.reason ?? status, expected = game === evening ? "live" : "finished";
        assertEquals([told[i], [outcome], state], [room.outcomes, room.outcomes, expected]);
      });
    }
  }
});

Deno.test("a client that gets the Close and none of the last frames asks for the outcome", () => {
  const room = gather([{}, {}], SLOW, runners), client = room.clients[1];
  const statuses = heard(client, "status");
  room.peers[1].tamperDown = (datagram) =>
    room.world.phase === "finished" && !room.room.closedFor ? undefined : datagram;
  finish(room);
  room.room.close("finished", "All done.");
  wait(room, "close", () => client.closed);
  assertEquals([client.outcome, client.confirmed.phase], [room.outcomes[0], "playing"]);
  assertEquals([client.closed, statuses], [{ reason: "finished", detail: "All done." }, [
    "closed",
  ]]);
});

Deno.test("a client whose first world is from after the end is told the true outcome", () => {
  for (let ms = 0; ms <= 400; ms += 50) {
    const room = gather([{}, {}], SLOW), late = room.join({ spectate: true });
    const told = heard(late, "outcome");
    room.run({ seconds: ms / 1000 });
    finish(room);
    room.run({ seconds: 1 });
    assertEquals(told, room.outcomes, `at ${ms} ms`);
  }
});

Deno.test("a client that cannot ask for the outcome still closes as finished", () => {
  const room = gather([{}], SLOW, runners), [client] = room.clients;
  room.room.close("finished", "All done.");
  room.serverPausedUntilMs = Infinity;
  wait(room, "close", () => client.closed, 3.5);
  assertEquals([client.closed.reason, client.outcome], ["finished", undefined]);
});

Deno.test("the next match starts clean on the same client, with seats, teams and names", () => {
  const joins = [{ team: "blue", locals: [{ team: "blue" }] }, {}, {}, { spectate: true }];
  const room = gather(joins, SLOW), [party, friend, idler] = room.clients;
  const view = new View(
    party,
    (world, add) => add({ key: "dot", position: { x: world.tick, y: 0 } }),
  );
  const statuses = heard(party, "status"), matches = heard(party, "match");
  const events = heard(party, "event");
  party.setName("Ann");
  party.setInput({ move: 1 });
  party.setReady();
  tap(party);
  room.run({ seconds: 0.5 });
  finish(room);
  party.proposeSettings({ laps: 5 });
  party.wantRematch();
  friend.wantRematch({ type: "click" });
  wait(room, "countdown", () => idler.presence.rematch?.startsInMs > 0);
  const { rematch } = idler.presence, leftMs = rematch.startsInMs;
  room.run({ seconds: 0.5 });
  assertLess(rematch.startsInMs, leftMs - 400);
  view.update(0);
  const dot = view.entities.get("dot");

  wait(room, "close", () => party.isEnding);
  party.sendCommand("mark", { value: 1 });
  wait(room, "next match", () => matches.length > 0);
  assertEquals([party.world, party.outcome, party.presence], [undefined, undefined, undefined]);
  wait(room, "play", () => room.clients.every(isIn("simulated-2")));
  tap(party);
  room.run({ seconds: 1 });
  view.update(0);
  assertEquals([view.removed, view.added], [[dot], [view.entities.get("dot")]]);
  assertLess(view.added[0].x, dot.x, "the next match's dot is there at once");

  assertEquals(matches, [{ match: "simulated-2", follows: "simulated" }]);
  assertEquals([statuses, party.totals.reconnects], [["catching-up", "live"], 0]);
  assertEquals(room.clients.map(seatsOf), [[0, 1], [2], [-1], [-1]]);
  const { settings, players, state } = room.world, { x, taps, marks } = state.rows.at(0);
  assertEquals(Array.from(players, (it) => `${it.team} ${it.ready}`), [
    "blue false",
    "blue false",
    "red false",
  ]);
  assertEquals([settings.laps, taps, marks, namesOf(friend)[0]], [5, 1, 0, "Ann"]);
  assertGreater(x, 0, "a key that is held stays held");
  assertEquals(events.filter(({ first }) => first).map(({ key }) => key), [6, 6]);

  finish(room);
  room.run({ seconds: 4 });
  assertEquals(party.match, "simulated-2", "an agreement is to one match");
});

Deno.test("one who is cut off, or reloads, at any moment of the changeover keeps the seat", () => {
  const troubles = [(room) => room.cut(1, { seconds: 4 }), (room) => room.restartClient(1)];
  for (const trouble of troubles) {
    // The next match opens 3 s after the end.
    for (const ms of [500, 2800, 2950, 3010, 3050, 3120, 3200, 3300, 3400]) {
      const room = gather([{}, { locals: [{}] }], SLOW);
      finish(room);
      for (const client of room.clients) client.wantRematch();
      room.run({ seconds: ms / 1000 });
      trouble(room);
      const client = room.clients[1];
      client.setName("Back");
      wait(room, `play after ${ms} ms`, () => room.clients.every(isIn("simulated-2")));
      assertEquals([seatsOf(client), client.totals.seatsLost], [[1, 2], 0], `at ${ms} ms`);
    }
  }
});

Deno.test("one who sleeps through the end and the changeover hears the outcome, and plays on", () => {
  const room = gather([{}, {}, {}], SLOW), sleeper = room.clients[2], log = [];
  for (const name of ["outcome", "match"]) sleeper.on(name, ({ match }) => log.push(name, match));
  room.pause(2, { seconds: 9 });
  room.cut(2, { seconds: 9 });
  finish(room);
  room.clients[0].wantRematch();
  room.clients[1].wantRematch();
  wait(room, "play", () => room.clients.every(isIn("simulated-2")));
  assertEquals([log, sleeper.seat], [["outcome", "simulated", "match", "simulated-2"], 2]);
});

Deno.test("a wish that cannot be is refused at the call", () => {
  const [client] = gather([{}]).clients, [plain] = gather([{}], {}, runners).clients;
  assertThrows(() => client.proposeSettings({ night: true }), RangeError, "hostMaySet");
  assertThrows(() => client.proposeSettings({ laps: 10 }), RangeError, "from 1 to 9");
  assertThrows(() => client.setName(7), TypeError, "A name is text");
  assertThrows(() => plain.wantRematch(), Error, "rematch: true");
});

Deno.test("an author can play an evening: bots that yield, a stand-in, and three matches", () => {
  const game = eveningGame({
    maxPlayers: 3,
    botsYield: true,
    step(world, frame) {
      evening.schema.step(world, frame);
      if (world.tick === 200) world.finish();
    },
  });
  const room = simulate(game, { ...SLOW, players: 1, serverBots: 2, rematch: true });
  const bots = () => Array.from(room.world.players).filter(({ bot }) => bot).length;
  const guest = room.join({ bot: false });
  room.run({ seconds: 1 });
  assertEquals([bots(), room.world.phase], [1, "lobby"]);
  room.cut(1, { seconds: 4 });
  room.run({ seconds: 3.5 });
  assertGreater(room.world.state.rows.at(guest.seat).x, 0);
  guest.leave();
  room.run({ seconds: 1 });
  assertEquals(bots(), 2);
  assert(room.run({ seconds: 60, until: () => room.outcomes.length === 3 }));
  assertEquals(room.outcomes.map(({ match }) => match), [
    "simulated",
    "simulated-2",
    "simulated-3",
  ]);
  assertEquals(Replay.open(room.replay()).result, room.result);
});
