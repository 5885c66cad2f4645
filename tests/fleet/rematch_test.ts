// A room from one match to the next, and what those who come late are told.
import { assert, assertEquals, assertMatch, assertThrows } from "@std/assert";
import { signAdmission } from "../../host.ts";
import { openClub } from "./club.ts";

const STEP_MS = Number(Deno.env.get("TICKWIRE_STEP_MS") ?? 230);

async function finish({ until }, player): Promise<string> {
  const { match } = player.client;
  player.client.sendCommand("finish");
  await until("the result", () => player.client.outcome?.match === match);
  return match;
}

const isPast = (match: string) => ({ client }) =>
  client.status === "live" && client.match !== match;

Deno.test("those who agree keep their seats and teams, and the others watch", async () => {
  for (const [servers, workers] of [[1, 1], [1, 2], [3, 2]]) {
    const club = await openClub({ servers, workers, maxRooms: 1, threadDelayMs: 40 });
    const ann = await club.play("ann", { team: "blue" }), bob = await club.play("bob");
    const cy = await club.play("cy", { team: "blue" }), all = [ann, bob, cy];
    const firstToken = cy.grant.resume;
    for (const _ of [1, 2]) {
      const match = await finish(club, ann);
      for (const { client } of [ann, cy]) client.wantRematch();
      await club.until(
        "the rematch",
        () => all.every(isPast(match)) && club.worlds()[0]?.length === 2,
      );
      assertEquals(all.map(({ grant }) => [grant.room, grant.follows, grant.ticket.seat]), [
        ["den", match, 0],
        ["den", match, undefined],
        ["den", match, 2],
      ]);
    }
    await club.clock.run(1000);
    const sides = club.fleet.reported.map(({ players }) => players.map((it) => it.id + it.team));
    assertEquals(sides, [["annblue", "bobred", "cyblue"], ["annblue", "cyblue"]]);
    const [{ room: _, ...first }] = club.fleet.reported;
    for (let i = 0; i < servers; i++) {
      const old = await club.ask(undefined, { resume: firstToken });
      assertEquals([old.refused, old.outcome], ["ended", first]);
      const { ticket, outcome } = await club.grant(undefined, {
        resume: firstToken,
        presence: true,
      });
      assertEquals([ticket.match, ticket.seat, outcome], [ann.client.match, 2, first]);
    }
  }
});

Deno.test("one who was away over the changeover gets a seat if one is free, unless removed", async () => {
  const club = await openClub({ players: 3 }), { lobby } = club.machines[0].server;
  const ann = await club.play("ann"), away = [await club.play("bob"), await club.play("cy")];
  for (const player of away) player.kill();
  await club.clock.run(2500);
  const match = await finish(club, ann);
  lobby.rooms[0].bar("eve");
  ann.client.wantRematch();
  await club.until("the rematch", () => isPast(match)(ann));
  await club.play("di");
  const seats = [];
  for (const { grant: { resume } } of away) {
    const { ticket, outcome } = await club.grant(undefined, { resume, presence: true });
    assertEquals(outcome.match, match);
    seats.push(ticket.seat);
    if (ticket.seat) await club.play("bob");
  }
  assertEquals([seats, await club.answer("eve", { room: "den" })], [[2, undefined], "removed"]);
});

Deno.test("one who was away until the rematch was locked watches it, and has the result", async () => {
  for (const [servers, maxSpectators] of [[1, 1], [2, 1], [1, 0]]) {
    const club = await openClub({ servers, room: { maxSpectators } });
    const ann = await club.play("ann"), bob = await club.play("bob");
    bob.kill();
    await club.clock.run(2500);
    const match = await finish(club, ann);
    ann.client.wantRematch();
    await club.until("the rematch", () => isPast(match)(ann));
    ann.client.sendCommand("lock");
    await club.clock.run(1000);
    const back = await club.ask(undefined, { resume: bob.grant.resume, presence: true });
    assertEquals(
      [back.refused, back.ticket?.seat, back.outcome?.match],
      [maxSpectators ? undefined : "full", undefined, match],
    );
  }
});

Deno.test("whenever a server dies or stops in a changeover, one result and one rematch follow", async () => {
  for (const servers of [1, 2]) {
    for (const upset of ["kill", "stop"]) {
      for (let afterMs = 0; afterMs < 700; afterMs += STEP_MS) {
        const what = `${upset} of 1 in ${servers} after ${afterMs} ms`;
        const club = await openClub({ servers, seed: afterMs, threadDelayMs: 60 });
        const pair = [await club.play("ann"), await club.play("bob")];
        const match = await finish(club, pair[0]), owner = club.ownerOf(match);
        await club.until("the report", () => club.fleet.reported.length);
        await club.until("the intermission", () => pair[0].client.presence.rematch);
        await club.clock.run(3000);
        for (const { client } of pair) client.wantRematch();
        await club.clock.run(afterMs);
        // Like any match, a rematch is not in the store for its first moments.
        const mayBeLost = upset === "kill" && !club.ownerOf(match) && afterMs < 500;
        await club.clock.wait(Promise.resolve(owner[upset]()));
        await club.clock.wait(owner.start());
        const isSettled = (it) => it.client.closed || isPast(match)(it);
        await club.until(what, () => {
          assert(club.rooms().filter(({ world }) => world.phase !== "finished").length <= 1, what);
          return pair.every(isSettled);
        }, 40_000);
        assertEquals(new Set(club.fleet.offered.map((it) => JSON.stringify(it))).size, 1, what);
        const next = pair.map(({ client }) => client.closed ? "over" : client.match);
        assertEquals(next[0], next[1], what);
        assertMatch(next[0], mayBeLost ? /-2$|over/ : /-2$/, what);
      }
    }
  }
});

Deno.test("an end that a deposed server played is told to no one who asks later", async () => {
  const club = await openClub({ servers: 2, room: { keepSeatMs: 5000 } }), { clock } = club;
  const ann = await club.play("ann"), { resume } = ann.grant;
  await clock.run(1000);
  club.ownerOf(ann.client.match).line.cutUntilMs = clock.now() + 6000;
  await finish(club, ann);
  ann.kill();
  await clock.run(7000);
  await club.until("the end", () => club.rooms().length === 0, 40_000);
  await clock.run(5000);
  for (const _ of club.machines) {
    const { refused, outcome } = await club.ask(undefined, { resume });
    assertEquals([refused, outcome, club.fleet.reported], ["ended", undefined, []]);
  }
});

Deno.test("a server that no other can relieve does not wait out an intermission", async () => {
  const club = await openClub({ stores: "both" }), ann = await club.play("ann");
  await finish(club, ann);
  const startMs = club.clock.now();
  await club.clock.wait(club.machines[0].stop());
  assert(club.clock.now() - startMs < 10_000);
  assertEquals(ann.client.closed?.reason, "finished");
});

Deno.test("a match that an admission names is played once, whatever restarts", async () => {
  for (const [servers, stores] of [[1, "disk"], [3, "registry"]]) {
    const club = await openClub({ servers, stores }), { fleet, clock, machines } = club;
    const claims = (team) => ({ match: "ranked-7", team, expiresAtMs: 600_000 });
    const join = (id, team) =>
      club.play(id, { room: undefined, team: "blue", claims: claims(team) });
    (await join("ann", "red")).leave();
    await clock.run(20_000);
    const [ann, bob] = [await join("ann", "red"), await join("bob", "red")];
    bob.kill();
    await finish(club, ann);
    ann.client.wantRematch();
    await club.until("the end", () => ann.client.closed);
    const [{ room, ...outcome }] = fleet.reported;
    assertEquals([room, outcome.match], ["ranked-7", "ranked-7"]);
    assertEquals(outcome.players.map(({ team }) => team), ["red", "red"]);
    const restartAll = async () => {
      for (const it of machines) it.kill();
      for (const it of machines) await clock.wait(it.start());
    };
    const forget = () => fleet.registry?.restart({ downMs: 100, isEmpty: true });
    for (const upset of [() => {}, forget, restartAll]) {
      await upset();
      await clock.run(upset.name ? 35_000 : 1000);
      for (const _ of machines) {
        const again = await club.ask("bob", { claims: claims("red") });
        const back = await club.ask(undefined, { resume: bob.grant.resume, presence: true });
        for (const it of [again, back]) assertEquals([it.refused, it.outcome], ["ended", outcome]);
      }
    }
    assertEquals([club.rooms(), new Set(fleet.offered.map(({ tick }) => tick)).size], [[], 1]);
  }
});

Deno.test("a match that an admission names seats no one else, and waits through a restart", async () => {
  for (const [servers, upset] of [[1, "stop"], [1, "kill"], [2, "stop"], [2, "kill"]]) {
    const club = await openClub({ servers }), { clock, answer } = club;
    const claims = { match: "cup", guests: 1, expiresAtMs: 200_000 }, room = "cup";
    const ann = await club.play("ann", { room, claims }), { resume } = ann.grant;
    const locals = [{ admission: club.fleet.admission("eve") }];
    assertEquals([
      await answer("eve", { room }),
      await answer(undefined, { resume, locals }),
      await answer("eve", { room, spectate: true }),
    ], ["locked", "admission", "granted"]);
    ann.leave();
    await clock.run(1000);
    const owner = club.ownerOf("cup");
    await clock.wait(Promise.resolve(owner[upset]()));
    await clock.wait(owner.start());
    await clock.run(30_000);
    assertEquals(await answer("bob", { claims, locals: [{}] }), "granted", `${upset} ${servers}`);
  }
});

Deno.test("a match's id must be safe as a file's name, and its admission short-lived", async () => {
  const sign = (match) =>
    signAdmission("a secret of some length", { player: "a", expiresAtMs: 1, match });
  const own = "20260131-184502-k3f9q2x7mb";
  for (const match of ["", "../x", "a/b", "a.b", "-rf", "NUL", "x".repeat(65), "é", 7, own]) {
    assertThrows(() => sign(match), RangeError, "match must");
  }
  const { ask, play } = await openClub(), brief = { room: "den", expiresAtMs: 60_000 };
  assertMatch((await ask("ann", { claims: { match: "m" } })).message, /within a day/);
  await play("ann", { claims: { ...brief, match: "m" } });
  assertMatch((await ask("bob", { claims: { ...brief, match: "n" } })).message, /another match/);
});
