// Someone who asks for tickets and never connects, among players who do.
import { assert, assertEquals, assertLess } from "@std/assert";
import { Random } from "../../mod.ts";
import { every } from "../../net/lobby/clock.ts";
import tally from "../record/games/tally.ts";
import { openClub } from "./club.ts";

const SEEDS = Number(Deno.env.get("TICKWIRE_SEEDS") ?? 6);
/** Its first datagram comes two seconds after its ticket was made. */
const SLOW = { delayMs: 400 };

function idle({ clock, post }, everyMs: number, request = {}) {
  let count = 0;
  return every(clock, everyMs, () => post(`idle${count++}`, request));
}

const isLive = ({ client }) => client.status === "live";

Deno.test("eight players make two full matches, whoever else asks for tickets", async () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    const random = new Random(seed), pick = (...all) => all[random.int(0, all.length - 1)];
    const scene = {
      ...{ seed, servers: [1, 1, 3][seed % 3], threadDelayMs: pick(1, 20), workers: pick(1, 2) },
      ...{ everyMs: pick(500, 500, 100), gapMs: pick(0, 0, 300, 2500), reserve: pick(0, 0, 3) },
    };
    const club = await openClub({ ...scene, game: tally }), players = [];
    idle(club, scene.everyMs, { reserve: scene.reserve });
    await club.clock.run(random.int(0, 6000));
    for (let i = 0; i < 8; i++) {
      const network = pick("lan", "wifi", "mobile", SLOW);
      players.push(club.fleet.join(`p${i}`, { network, presence: pick(true, false) }));
      await club.clock.run(random.float() * 2 * scene.gapMs);
    }
    const what = JSON.stringify(scene);
    await club.until(what, () => players.every(isLive) && club.worlds().flat().length === 8);
    assertEquals(club.worlds().map(({ length }) => length), [4, 4], what);
    // Five seconds of tickets, in rooms of four or with `reserve` of one, and some that are emptying.
    const rooms = 5000 / scene.everyMs / (scene.reserve ? 1 : 4);
    assertLess(club.rooms().length, 2 * rooms + 9, what);
  }
});

Deno.test("a rush with no idler in it fills its rooms with few joins, and at once", async () => {
  for (const [network, limitMs] of [["wifi", 1200], [SLOW, 6000]]) {
    const club = await openClub({ game: tally });
    const players = Array.from({ length: 40 }, (_, i) => club.fleet.join(`p${i}`, { network }));
    await club.until("tickets", () => players.every(({ grant }) => grant));
    const firstRooms = players.map(({ grant }) => grant.room);
    await club.until("everyone", () => players.every(isLive), limitMs);
    assertEquals(players.map(({ grant }) => grant.room), firstRooms);
    assertEquals(club.rooms().length, 10);
  }
});

Deno.test("a named room, or a server's only one, takes its four players among idlers", async () => {
  for (const [room, everyMs] of [["den", 500], ["den", 60], [undefined, 200]]) {
    const club = await openClub({ game: tally, maxRooms: 1 }), players = [];
    idle(club, everyMs, { room });
    for (const network of ["lan", "mobile", "wifi", SLOW]) {
      await club.clock.run(1100);
      players.push(club.fleet.join(`p${players.length}`, { room, network }));
    }
    await club.until("everyone", () => players.every(isLive) && club.worlds()[0].length === 4);
    assertEquals(await club.answer("late", { room }), "full");
  }
});

Deno.test("one too many for a named room hears that it is full, and pushes no one out", async () => {
  const { fleet, until, worlds } = await openClub({ game: tally });
  const players = [1, 2, 3, 4, 5].map((i) =>
    fleet.join(`p${i}`, { room: "den", network: "mobile" })
  );
  await until("a refusal", () => players.some(({ refusal }) => refusal?.refused === "full"));
  await until("the rest", () => worlds()[0]?.length === 4);
  assert(players.every(({ grant, refusal }) => !grant !== !refusal));
});
