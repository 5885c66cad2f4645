// What a room's people keep when its rules are edited.
import { assertEquals } from "@std/assert";
import { KeptMatch } from "../../cli/dev/kept_match.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import { bareRoom, MATCH, parlour } from "../net/bare_room.ts";

const TEAMS = { teams: ["a", "b"] };
const EDITS = {
  "the same declarations": [{ room: TEAMS }, { room: TEAMS }, false],
  "a start by hand": [{ room: TEAMS }, { room: TEAMS }, true],
  "a game that gains room": [{}, { room: {} }, false],
  "a game that gains teams": [{ room: {} }, { room: TEAMS }, false],
};

for (const [name, [before, after, restart]] of Object.entries(EDITS)) {
  Deno.test(`the host, the bots and the room's privacy outlast ${name}`, async () => {
    const [old, edited] = [before, after].map((it) => parlour({ rematch: true, ...it }));
    const room = await bareRoom(old, { bots: [0] });
    for (const seat of [3, 2]) await room.join([seat]);
    await room.clock.wait(room.call("close", "restarting", ""));
    const kept = new KeptMatch({ id: MATCH, room: "den", isPublic: false }, rulesOf(old));
    for (const chunk of room.told("recorded")) kept.append(chunk);
    const limit = { run: (_, work) => work() };
    const { bytes } = kept.sequel(rulesOf(edited), { restart, tickRate: 10, limit });

    const next = await bareRoom(edited);
    await next.clock.wait(next.call("close", "restarting", ""));
    await next.restore(bytes);
    const { presence } = await next.join([2], { returning: true }), { world } = next;
    assertEquals(presence.people.find(({ isHost }) => isHost).seat, 3);
    assertEquals(Array.from(world.players, ({ bot }) => bot), [true, false, false]);
    assertEquals(world.room.isPrivate, true);
  });
}
