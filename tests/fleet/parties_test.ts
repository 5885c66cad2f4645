// Who gets which seats, and how they are given back: on a lone server, and through any of a fleet's.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { defineGame } from "../../mod.ts";
import { openClub } from "./club.ts";
import league from "./league.ts";

const den = { room: "den" }, cup = { match: "cup", expiresAtMs: 600_000 };
const withGuests = (count: number) => ({ claims: { guests: 3 }, locals: Array(count).fill({}) });

Deno.test("local players are seated together or not at all, and come back together", async () => {
  const { play, answer, grant, worlds, clock } = await openClub({ servers: 2 });
  await play("ann");
  await play("bob");
  assertEquals(await answer("cy", { ...den, ...withGuests(2) }), "full");
  const cy = await play("cy", withGuests(1));
  await clock.run(500);
  assertEquals(worlds(), [["ann", "bob", "cy", "tickwire:guest:1:cy"]]);
  const { ticket } = await grant(undefined, { resume: cy.grant.resume });
  assertEquals([ticket.seats, ticket.seatKept], [[2, 3], true]);
});

Deno.test("each local player shows an admission, or is one of so many guests", async () => {
  const { fleet, ask } = await openClub();
  const own = (id, claims) => ({ admission: fleet.admission(id, claims) });
  for (
    const [claims, locals, complaint] of [
      [{}, [{}], /allows 0 as guests/],
      [{ guests: 1 }, [{}, own("bob"), {}], /allows 1 as guests/],
      [{}, [own("ann")], /same player/],
      [den, [own("bob", { room: "loft" })], /room loft, not den/],
      [cup, [own("bob")], /one match, or none/],
      [{}, [own("bob", cup)], /one match, or none/],
      [cup, [own("bob", { ...cup, match: "other" })], /one match, or none/],
      [{}, [own("bob", { spectate: true })], /to watch/],
      [{ guests: 3 }, [{}, {}, {}, {}], /up to 3/],
      [{ guests: 1 }, [{ team: "rde" }], /no team "rde".*red/],
      [{ team: "green" }, [], /no team "green"/],
      [{ guests: 1 }, [own("bob", den), {}], /^den 0,1,2$/],
    ]
  ) {
    const { message, room, ticket } = await ask("ann", { claims, locals });
    assertMatch(message ?? `${room} ${ticket.seats}`, complaint);
  }
});

Deno.test("a player is added once however often it is asked, and stays dropped", async () => {
  const { play, grant, leave, machines } = await openClub();
  const ann = await play("ann", withGuests(0)), { lobby } = machines[0].server;
  const { resume, ticket: { session } } = ann.grant, seated = () => lobby.rooms[0].seats.size;
  const add = (resume) => grant(undefined, { resume, session, locals: [{}] });
  await add(resume);
  const two = await add(resume), three = await add(two.resume);
  assertEquals([three.ticket.seats, three.ticket.session, lobby.sessions], [[0, 1, 2], session, 1]);
  const left = await leave(three.resume, 1);
  assertEquals([await leave(three.resume, 1).then(seated), seated()], [2, 2]);
  assertEquals((await grant(undefined, left)).ticket.seats, [0, 2]);
  // The token of a client that never heard of an addition.
  await grant(undefined, { resume });
  assertEquals(seated(), 1);
});

Deno.test("a seat is free once a goodbye is answered, at any moment after its grant", async () => {
  for (const servers of [1, 3]) {
    const club = await openClub({ servers, players: 2, threadDelayMs: 60 });
    await club.play("host");
    for (let stayMs = 0; stayMs < 600; stayMs += 50) {
      const guest = club.fleet.join(`p${stayMs}`, den), askedMs = club.clock.now();
      await club.until("a grant", () => guest.grant || guest.refusal);
      assert(guest.grant && club.clock.now() - askedMs < 500, `after ${stayMs} ms`);
      await club.clock.run(stayMs);
      guest.kill();
      for (const _ of [1, 2]) assertEquals(await club.leave(guest.grant.resume), { left: true });
    }
    await club.clock.run(500);
    assertEquals(club.worlds(), [["host"]]);
  }
});

Deno.test("a late goodbye voids no newer grant, and one from before a restart counts", async () => {
  const { play, leave, worlds, clock, machines: [machine] } = await openClub();
  await play("host");
  const first = await play("ann");
  first.kill();
  const second = await play("ann");
  await leave(first.grant.resume);
  second.kill();
  await clock.wait(machine.stop());
  await clock.wait(machine.start());
  assertEquals(worlds(), [["host", "ann"]]);
  await leave(second.grant.resume);
  await clock.run(500);
  assertEquals(worlds(), [["host"]]);
});

Deno.test("a join can refuse to open a room", async () => {
  for (const servers of [1, 2]) {
    const { play, answer, rooms } = await openClub({ servers });
    for (const room of ["den", undefined]) {
      assertEquals(await answer("ann", { room, create: false }), "absent");
    }
    assertEquals(rooms(), []);
    await play("bob");
    assertEquals(await answer("ann", { ...den, create: false }), "granted");
  }
});

Deno.test("a locked room takes those who have a seat or watch, also after a restart", async () => {
  const { play, ask, answer, grant, leave, clock, machines: [machine] } = await openClub();
  const ann = await play("ann", { room: undefined, ...withGuests(0) }), { room } = ann.grant;
  const bob = await play("bob", { room });
  ann.client.sendCommand("lock");
  bob.kill();
  await leave(bob.grant.resume);
  await clock.run(1000);
  await clock.wait(machine.stop());
  await clock.wait(machine.start());
  assertEquals([
    await answer("cy", { room }),
    await answer(undefined, { resume: ann.grant.resume, locals: [{}] }),
    await answer("cy", { room, spectate: true }),
    await answer(undefined, { resume: ann.grant.resume }),
    (await grant("di")).room === room,
  ], ["locked", "locked", "granted", "granted", false]);
  // The game has seen him leave, so he would be new to it.
  assertMatch(
    (await ask(undefined, { resume: bob.grant.resume })).message,
    /seat has been given up.* is locked/,
  );
  ann.client.sendCommand("unlock");
  await clock.run(5000);
  assertEquals(await answer("cy", { room }), "granted");
});

Deno.test("reserved seats are for those who name the room, for half a minute", async () => {
  const { play, ask, clock } = await openClub();
  const roomOf = async (id, join) => (await play(id, { room: undefined, ...join })).grant.room;
  const first = await roomOf("ann");
  await roomOf("bob");
  const second = await roomOf("cy", { reserve: 2 });
  assert(second !== first);
  assertEquals([await roomOf("di"), await roomOf("ed", { room: second })], [second, second]);
  assertEquals([await roomOf("flo"), await roomOf("gus")], [first, first]);
  assertEquals((await ask("hal", { create: false })).refused, "absent");
  await clock.run(30_000);
  assertEquals(await roomOf("hal"), second);
  assertEquals((await ask("ivy", { reserve: 4 })).retry, false);
});

Deno.test("bots give up their seats to people and come back, if the game says so", async () => {
  const { play, leave, answer, worlds, clock } = await openClub({ bots: 3 });
  const bots =
    async () => (await clock.run(500), worlds()[0].filter((id) => /:bot:/.test(id)).length);
  const people = [], counts = [];
  for (const id of ["ann", "bob", "cy", "di"]) {
    people.push(await play(id)), counts.push(await bots());
  }
  assertEquals(await answer("ed", den), "full");
  for (const { grant } of people.slice(1)) await leave(grant.resume), counts.push(await bots());
  assertEquals(counts, [3, 2, 1, 0, 1, 2, 3]);

  const stubborn = await openClub({
    bots: 3,
    game: defineGame({ ...league.schema, botsYield: false }),
  });
  await stubborn.play("ann", withGuests(1));
  assertEquals(await stubborn.answer("bob", den), "full");
});
