// Who gets into a room and keeps it open: parties, tickets, the lock, bots and stand-ins.
import { assert, assertEquals, assertGreater, assertLessOrEqual } from "@std/assert";
import { READY } from "../../engine/game/door.ts";
import { Random } from "../../mod.ts";
import { MAX_VISIT_MS } from "../../net/room/vacancy.ts";
import { bareRoom, grantOf, parlour } from "./bare_room.ts";

const idsOf = ({ world }) => Array.from(world.players, ({ id }) => id.replace(/.*bot\D*/, "bot"));
const connectedOf = ({ world }) => Array.from(world.players, ({ connected }) => connected);
const violationsOf = (room) => room.told("violated").map(({ kind }) => kind);

Deno.test("four seats of one session play apart, and are lost and back together", async () => {
  const room = await bareRoom(parlour()), party = await room.join([3, 0, 4, 1]);
  assertEquals([party.ticket.seat, party.ticket.seats], [3, [3, 0, 4, 1]]);
  for (const seat of party.seats) {
    for (let i = 0; i <= seat; i++) party.press(seat);
    party.say("hi", { seat });
  }
  await room.run(600);
  assertEquals(room.world.state.shots.slice(0, 5), [1, 2, 0, 4, 5]);
  assertEquals([...room.world.state.said].sort(), ["0hi", "1hi", "3hi", "4hi"]);
  party.isSilent = true;
  await room.clock.runUntil(() => connectedOf(room).includes(false), 3000);
  assertEquals(connectedOf(room), [false, false, false, false]);
  const again = room.dial((await room.admit([3, 0, 4, 1], { returning: true })).ticket);
  await room.clock.runUntil(() => connectedOf(room).includes(true), 3000);
  assertEquals([connectedOf(room), again.ticket.seatKept], [[true, true, true, true], true]);
  again.leave();
  await room.run(500);
  assertEquals([room.told("closed"), violationsOf(room)], [["finished"], []]);
});

Deno.test("a seat is added to a live session and dropped from it, and the rest miss no input", async () => {
  const room = await bareRoom(parlour()), party = await room.join([0]);
  const { session } = party.ticket, { ticket } = await room.admit([0, 1], { session });
  assertEquals([ticket.session, ticket.seats, room.shard.sessions], [session, [0, 1], 1]);
  await room.run(500);
  assertEquals(idsOf(room), ["p0"], "A seat waits for an Input of its own.");
  assertEquals([room.told("sessionEnded").length, room.told("arrived")], [1, [1, 2]]);
  party.seats.push(1);
  await room.run(500);
  assertEquals(idsOf(room), ["p0", "p1"]);
  room.call("unseat", 0, "left", "");
  party.say("late", { seat: 0 });
  for (let i = 0; i < 10; i++) {
    await room.run(100);
    assertEquals(room.world.players.at(1).missedTicks, 0);
  }
  assertEquals([idsOf(room), party.closed, violationsOf(room)], [["p1"], undefined, []]);
  assert(!room.world.state.said.includes("1late"));
  party.seats.push(2);
  await room.run(200);
  assertEquals(violationsOf(room)[0], "seat");
  room.call("unseat", 1, "removed", "Out.");
  await room.run(200);
  assertEquals(party.closed, { type: "close", reason: "removed", detail: "Out." });
});

Deno.test("a goodbye voids no newer grant, whose ticket then has its usual time", async () => {
  for (const isUsed of [true, false]) {
    const room = await bareRoom(parlour()), old = await room.join([0]);
    await room.join([1]);
    const { ticket } = await room.admit([0]);
    old.leave();
    await room.run(5000);
    if (isUsed) room.dial(ticket);
    await room.run(11_000);
    assertEquals(idsOf(room), isUsed ? ["p0", "p1"] : ["p1"]);
  }
});

Deno.test("a held ticket waits at the door, until it is let in or told to join again", async () => {
  const room = await bareRoom(parlour());
  const first = await room.join([0], { isHeld: true });
  const second = await room.join([1, 2], { isHeld: true });
  assertEquals([room.told("arrived"), first.heard, idsOf(room)], [[1, 2], {}, []]);
  room.call("release", 1);
  for (const seat of [1, 2]) room.call("unseat", seat, "restarting", "A detail too long to send.");
  const { ticket } = await room.admit([3]);
  room.call("unseat", 3, "restarting", "");
  await room.run(5000);
  const late = room.dial(ticket);
  await room.run(300);
  assertEquals(idsOf(room), ["p0"]);
  assertEquals([second.closed.reason, late.closed.reason], ["restarting", "restarting"]);
  await room.run(11_000);
  assertEquals(room.shard.sessions, 1);
});

Deno.test("a spectator keeps a room open for ten minutes, and an unused ticket for its own time", async () => {
  const secondsOpen = async (prepare) => {
    const room = await bareRoom(parlour(), { bots: [1] }), player = await room.join([0]);
    await prepare(room);
    const startMs = room.clock.now();
    player.leave();
    assert(await room.clock.runUntil(() => !room.hosted, 2 * MAX_VISIT_MS));
    return Math.floor((room.clock.now() - startMs) / 1000 + 0.4);
  };
  assertEquals(await secondsOpen(() => {}), 0);
  assertEquals(await secondsOpen((room) => room.admit([])), 2);
  assertEquals(await secondsOpen((room) => room.admit([2])), 15);
  assertEquals(await secondsOpen((room) => void room.call("keepOpen", 30_000)), 30);
  assertEquals(await secondsOpen((room) => room.join([])), 600);
});

Deno.test("a locked room turns away whoever is on the way in, and takes its own people back", async () => {
  const room = await bareRoom(parlour({ room: {} })), host = await room.join([0]);
  const { ticket } = await room.admit([1, 2]);
  host.say("lock");
  await room.run(400);
  const late = room.dial(ticket), watcher = await room.join([]);
  assertEquals(late.closed.detail, "The room was locked before you got in.");
  assertEquals(room.told("lapsed").map(({ index }) => index), [1, 2]);
  assertEquals([await room.admit([3]), watcher.presence.isLocked], ["locked", true]);
  assertEquals(await room.admit([3, 4], { returning: true }), "locked");
  await room.admit([0, 5], { returning: true, session: host.ticket.session });
  host.seats.push(5);
  await room.run(400);
  assertEquals([idsOf(room), host.closed, room.told("lapsed").at(-1).index], [
    ["p0"],
    undefined,
    5,
  ]);
  (await room.join([0, 4], { returning: true })).say("unlock");
  await room.run(400);
  await room.join([3]);
  assertEquals([idsOf(room), room.told("locked")], [["p0", "p3"], [true, false]]);
});

for (const door of [undefined, {}]) {
  Deno.test(`bots never start a match without a ready person (${door ? "with" : "no"} door)`, async () => {
    let started = 0;
    for (let seed = 1; seed <= 12; seed++) {
      const random = new Random(seed), opensOn = random.int(20, 90), starts = [];
      const game = parlour({
        minPlayers: 2,
        room: door,
        canStart: ({ tick, players }) => tick > opensOn || (tick > 20 && players.size === 2),
        step({ phase, players }) {
          const people = [...players].filter(({ id }) => /^p\d/.test(id));
          if (phase === "playing") starts.push(people.some((it) => it.connected && it.ready));
        },
      });
      const room = await bareRoom(game, { seed, bots: [0, 1] });
      room.call("keepOpen", 60_000);
      const people = [await room.join([2]), await room.join([3])];
      for (let round = 0; round < 12 && starts.length === 0; round++) {
        for (const person of people) {
          const deed = random.int(0, 9);
          if (deed === 0) person.leave();
          else if (deed < 3) person.isSilent = !person.isSilent;
          else if (door) person.say(READY, { data: { ready: deed > 3 } });
          else person.ready = true;
        }
        await room.run(random.int(50, 1500));
      }
      assert(starts[0] ?? true, `Seed ${seed}.`);
      if (starts.length > 0) started++;
    }
    assertGreater(started, 3);
  });
}

Deno.test("bots are ready again after the game's unready, and a person's flag is not", async () => {
  const room = await bareRoom(parlour({ minPlayers: 4, room: {} }), { bots: [0, 1] });
  const person = await room.join([2]);
  const after = async (...command) => {
    person.say(...command);
    await room.run(600);
    return Array.from(room.world.players, ({ ready }) => ready);
  };
  person.ready = true;
  assertEquals(await after("hi"), [false, false, false]);
  assertEquals(await after(READY, { data: { ready: true } }), [true, true, true]);
  assertEquals(await after("unready"), [false, false, false]);
  assertEquals(await after(READY, { data: { ready: true } }), [true, true, true]);
});

Deno.test("bots that have a room to themselves start at once", async () => {
  const room = await bareRoom(parlour({ minPlayers: 2 }), { bots: [0, 1], isForBotsAlone: true });
  await room.run(400);
  assertEquals(room.world.phase, "playing");
});

Deno.test("a bot gives its seat to a person and takes it again, under the time limit", async () => {
  let costMs = 0;
  const bot = () => (room?.shard.thread.spend(costMs), () => {});
  let room = undefined;
  room = await bareRoom(parlour({ bot, botsYield: true }), { bots: [0, 1] });
  const stayer = await room.join([2]);
  room.call("setBots", [0]);
  const guest = await room.join([1]);
  assertEquals(idsOf(room), ["bot1", "p1", "p2"]);
  guest.leave();
  await room.run(300);
  room.call("setBots", [0, 1]);
  await room.run(300);
  assertEquals(idsOf(room), ["bot1", "bot2", "p2"]);
  costMs = Infinity;
  room.call("setBots", [0, 1, 3]);
  await room.run(3000);
  assertEquals(stayer.closed.reason, "fault");
});

const busyBot = ({ setInput, sendCommand }) => (world) => {
  setInput({ fire: world.tick % 2 === 0 });
  for (let i = 0; i < 5; i++) sendCommand("bot");
};

Deno.test("a stand-in plays a lost seat, and hands it back with nothing lost or doubled", async () => {
  for (let awayMs = 3000; awayMs < 3400; awayMs += 50) {
    const room = await bareRoom(parlour({ room: { standIn: true }, bot: busyBot }));
    const person = await room.join([0]), { shots, said } = room.world.state;
    person.say("a");
    person.press();
    await room.run(500);
    person.isSilent = true;
    person.say("b");
    await room.run(awayMs);
    assertGreater(shots[0], 3);
    person.isSilent = false;
    await room.clock.runUntil(() => connectedOf(room)[0], 1000);
    const [before, byBot] = [shots[0], said.filter((it) => it === "0bot").length];
    assertLessOrEqual(byBot, 16 + 10 * (awayMs - 1800) / 1000);
    person.press();
    person.say("c");
    await room.run(1000);
    assertEquals([shots[0], said.length], [before + 1, byBot + 3]);
    assertEquals(said.filter((it) => it !== "0bot"), ["0a", "0b", "0c"]);
  }
});

Deno.test("a stand-in plays on after a restore, and one that hangs ends only its match", async () => {
  let costMs = 0;
  const bot = (controls) => (world) => (room.shard.thread.spend(costMs), busyBot(controls)(world));
  const room = await bareRoom(parlour({ room: { standIn: true }, bot }));
  (await room.join([0])).isSilent = true;
  await room.run(2500);
  await room.clock.wait(room.call("close", "restarting", ""));
  await room.restore();
  const before = room.world.state.shots[0];
  await room.run(1000);
  assertGreater(room.world.state.shots[0], before + 3);
  costMs = Infinity;
  await room.run(3000);
  assertEquals(room.told("log").find((it) => it.event === "fault").fields.cause, "hang");
});

Deno.test("those who come from the last match are seated on one tick, unless one is too slow", async () => {
  for (const lateMs of [1000, 5000]) {
    const room = await bareRoom(parlour(), { grants: [grantOf(2), grantOf(1)], bots: [0] });
    const quick = await room.join([1], { returning: true });
    assertEquals(quick.ticket.seatKept, true);
    await room.run(lateMs);
    assertEquals(idsOf(room), lateMs < 3000 ? [] : ["bot1", "p1"]);
    await room.join([2], { returning: true });
    assertEquals(idsOf(room), ["bot1", "p1", "p2"]);
    assertEquals(quick.presence.people.find((it) => it.isHost).seat, 2);
  }
});

Deno.test("a lock frees the seats that are kept for those who have not come from the last match", async () => {
  const grants = [0, 1, 2].map((seat) => grantOf(seat));
  const room = await bareRoom(parlour({ room: {} }), { grants }), host = await room.join([0]);
  await room.admit([2], { returning: true });
  host.say("lock");
  await room.run(4000);
  assertEquals(room.told("locked"), [true]);
  assertEquals(room.told("lapsed").map(({ index }) => index), [1], "A ticket has its own time.");
});
