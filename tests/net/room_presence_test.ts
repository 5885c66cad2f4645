// What a room shows outside its world, and how its people go on to another match.
import { assert, assertEquals, assertGreater, assertLess, assertLessOrEqual } from "@std/assert";
import { TEAM } from "../../engine/game/door.ts";
import { Random } from "../../mod.ts";
import { DocumentReceiver, DocumentSender } from "../../net/protocol/document.ts";
import { charactersOf, cleanName, MAX_SHOWN_NAME_BYTES } from "../../net/protocol/names.ts";
import { Recording } from "../../net/record/recording.ts";
import { Intermission, MAX_INTERMISSION_MS } from "../../net/room/intermission.ts";
import { bareRoom, parlour } from "./bare_room.ts";

const namesOf = ({ presence }) => presence.people.map(({ name }) => name);
const named = (name, seat = 0) => ({ names: [{ seat, name }] });

Deno.test("a name keeps 24 characters of any script, and nothing that harms its neighbours", () => {
  for (const character of ["a", "ж", "字", "한", "कि", "น้ำ", "🇫🇮", "👍🏽"]) {
    assertEquals(cleanName(character.repeat(30)), character.repeat(24));
  }
  for (const text of ["नमस्ते क्षत्रिय", "ลำดับที่", "தமிழ்", "مُحَمَّد", "ｶﾞｷﾞ", "👨‍👩‍👧‍👦🇫🇮🇯🇵1️⃣", "e\u0301z"]) {
    assertEquals(
      charactersOf(text),
      Array.from(new Intl.Segmenter().segment(text), (it) => it.segment),
    );
  }
  assertEquals(cleanName(" A\u202eb\0\x1b[c\n\td\u2066 "), "Ab[c d");
  assertEquals(cleanName("می\u200cخواهم 👩‍🚀"), "می\u200cخواهم 👩‍🚀");
  for (const blank of ["", " \n", "\u200d", "\u3164", "\u0301", "\u2800", "\ud800"]) {
    assertEquals(cleanName(blank, "Guest"), "Guest");
  }
  const pieces = [..."aé \n\0\u0301\u200d\u202e\ufeff字", "👨‍👩‍👧‍👦", "🇫", "\ud83d"],
    random = new Random(1);
  for (let i = 0; i < 300; i++) {
    const pick = () => pieces[random.int(0, pieces.length - 1)];
    const name = cleanName(Array.from({ length: random.int(0, 90) }, pick).join(""));
    assertLessOrEqual(new TextEncoder().encode(name).length, MAX_SHOWN_NAME_BYTES);
    assertLessOrEqual(charactersOf(name).length, 24);
    assertEquals([cleanName(name), /[\p{Cc}\p{Cs}\u202e]/u.test(name)], [name, false]);
  }
});

Deno.test("a document arrives whole, in order and in the end, however it changes and is lost", () => {
  for (let seed = 1; seed <= 30; seed++) {
    const random = new Random(seed), receiver = new DocumentReceiver(), inFlight = [];
    const sender = new DocumentSender({ partBytes: 8, maxParts: 32 });
    const post = (deliver) => {
      for (let i = random.int(-1, 2); i > 0; i--) inFlight.push(deliver);
    };
    let written = 0, read = 0, lastSentMs = 0;
    for (let nowMs = 0; nowMs < 20_000; nowMs += 20) {
      if (nowMs < 5000) sender.set(new Uint8Array(++written + 6).fill(written));
      const part = sender.next(nowMs, 50), ack = receiver.takeAck();
      if (ack) post(() => sender.acknowledge(ack));
      if (part) {
        lastSentMs = nowMs;
        post(() => {
          const whole = receiver.receive(part);
          if (!whole) return;
          assertGreater(whole[0], read);
          assertEquals(whole, new Uint8Array((read = whole[0]) + 6).fill(read));
        });
      }
      for (let i = 0; i < 2; i++) inFlight.splice(random.int(0, inFlight.length), 1)[0]?.();
      if (nowMs === 5000) assertGreater(read, 1, "Changes starved it.");
    }
    assertEquals([read, sender.isDelivered], [written, true]);
    assertLess(lastSentMs, 15_000);
  }
});

Deno.test("presence shows who is here, and then costs nothing; an old client gets none", async () => {
  const room = await bareRoom(parlour(), { bots: [0] });
  const old = await room.join([3], { presence: false }), pair = await room.join([2, 1]);
  const watcher = await room.join([], { spectatorName: "Eve" });
  await room.admit([4]);
  const shown = watcher.presence.people.map((it) => [it.name, it.seat, it.isBot, it.isHost]);
  assertEquals(shown, [
    ["Bot 1", 0, true, false],
    ["P1", 1, false, false],
    ["P2", 2, false, false],
    ["P3", 3, false, true],
    ["Eve", undefined, false, false],
  ]);
  const own = ({ shown }) =>
    shown.you.map((key) => shown.presence.people.find((it) => it.key === key).name);
  assertEquals([own(pair), own(watcher)], [["P2", "P1"], ["Eve"]]);
  assertEquals([pair.presence.room, pair.presence.isPrivate], ["den", true]);
  const { document } = pair.heard;
  await room.run(5000);
  assertEquals([pair.heard.document, pair.heard.documentAck], [document, undefined]);
  assertEquals(Object.keys(old.heard).sort(), ["ack", "challenge", "frames"]);
  assertEquals(["presence" in old.ticket, "seats" in old.ticket], [false, false]);
  old.isSilent = true;
  await room.run(2500);
  assertEquals(pair.presence.people[3].isConnected, false);
  room.call("unseat", 3, "left", "");
  await room.run(500);
  assertEquals(pair.presence.people.find((it) => it.isHost).seat, 2);
});

Deno.test("a name changes in play at a bounded rate, and nothing else does", async () => {
  const room = await bareRoom(parlour()), ann = await room.join([0]), seen = new Set();
  const fixed = await room.join([1], { grant: { shownName: "Ж".repeat(24), isNameFixed: true } });
  const watcher = await room.join([]);
  fixed.wish({ names: [{ seat: 1, name: "Other" }, { seat: 0, name: "Stolen" }] });
  watcher.wish(named("\u202eEve\n"));
  for (let i = 0; i < 25; i++) {
    ann.wish(named(`Ann ${i}`));
    await room.run(200);
    seen.add(namesOf(watcher)[0]);
  }
  assertLessOrEqual(seen.size, 1 + 4 + 5);
  await room.run(1500);
  assertEquals(namesOf(fixed), ["Ann 24", "Ж".repeat(24), "Eve"]);
  assertEquals(room.hosted.summary(0).players[0].name, "Ann 24");
  assertEquals(room.world.players.at(0).name, "P0");
  const back = await room.join([0], { returning: true, grant: { shownName: "P0" } });
  assertEquals(namesOf(back)[0], "Ann 24");
});

Deno.test("the fullest room's presence fits its datagrams and its rate, on an awful link", async () => {
  const room = await bareRoom(parlour({ maxPlayers: 32 }), { room: { maxSpectators: 40 } });
  const name = "น้ำ".repeat(24);
  for (let seat = 0; seat < 32; seat += 4) {
    const seats = [0, 1, 2, 3].map((i) => seat + i), arrival = { grant: { shownName: name } };
    room.dial((await room.admit(seats, arrival)).ticket);
  }
  for (let i = 0; i < 39; i++) room.dial((await room.admit([], { spectatorName: name })).ticket);
  const startMs = room.clock.now(), late = await room.join([], { network: "awful" });
  assert(await room.clock.runUntil(() => late.presence?.people.length === 64, 30_000));
  assertEquals(new Set(namesOf(late)), new Set([name]));
  assertLessOrEqual(late.documentBytes, 2000 + 4 * (room.clock.now() - startMs));
});

Deno.test("wishes that make no sense, or that were not asked for, are violations", async () => {
  const room = await bareRoom(parlour());
  const callers = [await room.join([0]), await room.join([1], { presence: false })];
  const part = {
    type: "document",
    version: 1,
    part: 0,
    parts: 1,
    bytes: Uint8Array.of(0, 0, 1, 0, 40),
  };
  for (const caller of callers) caller.extra.push(part);
  await room.run(500);
  const violations = room.told("violated").map(({ seat, kind }) => `${seat} ${kind}`);
  assertEquals(violations.sort(), ["0 malformed", "1 malformed"]);
});

Deno.test("an intermission asks when all have agreed or the first has waited, and never ends late", () => {
  const asks = (votesAt) => {
    const intermission = new Intermission(30), times = [];
    for (let nowMs = 0; !intermission.isOver; nowMs += 100) {
      assertLessOrEqual(nowMs, MAX_INTERMISSION_MS + 5000);
      const agreed = votesAt(nowMs / 1000);
      if (intermission.update({ agreed, undecided: 2 - agreed }, nowMs)) times.push(nowMs / 1000);
    }
    return times.slice(0, 2);
  };
  assertEquals(asks(() => 0), []);
  assertEquals(asks(() => 2), [3, 8]);
  assertEquals(asks((s) => s < 10 ? 0 : s < 20 ? 1 : 2), [20, 25]);
  assertEquals(asks((s) => s < 10 || s >= 20 ? 1 : 0), [50, 55]);
  for (let from = 0; from < 300; from += 13) {
    assertEquals(asks((s) => s < from ? 0 : 1)[0], Math.min(from + 30, 300));
  }
});

async function finished(rematch, options = {}, changes = {}) {
  const room = await bareRoom(parlour({ rematch, ...changes }), options);
  const [ann, bob] = [await room.join([2]), await room.join([1])];
  ann.say("finish");
  await room.run(600);
  return { room, ann, bob };
}

Deno.test("those who agree keep their seats, names and teams, with the game's and the host's settings", async () => {
  const rematch = { seconds: 5, hostMaySet: ["rounds"], settings: () => ({ map: "b" }) };
  const game = parlour({ rematch, minPlayers: 6, room: { teams: ["red", "blue"] } });
  const room = await bareRoom(game, { bots: [0] });
  const [ann, bob, cy] = [await room.join([2]), await room.join([1]), await room.join([3])];
  const old = await room.join([4], { presence: false }), watcher = await room.join([]);
  ann.say(TEAM, { data: { team: "red" } });
  for (const text of ["lock", "finish"]) ann.say(text);
  await room.run(3800);
  assertEquals(old.closed, { type: "close", reason: "finished", detail: "The match is over." });
  assertEquals(await room.admit([4], { presence: false }), "closed");
  const newcomer = await room.join([5]);
  assertEquals([room.world.players.has(5), newcomer.presence.people.at(-2).seat], [false, 5]);
  ann.wish({ wantsRematch: true, settings: { rounds: 7, map: "a" }, ...named("Ann", 2) });
  for (const it of [bob, newcomer, watcher]) {
    it.wish({ wantsRematch: true, settings: { rounds: 1 } });
  }
  await room.run(600);
  const settings = { rounds: 7, map: "b" }, { startsAtTick } = cy.shown;
  assertEquals(cy.presence.rematch, { settings, hostMaySet: ["rounds"], isStarting: false });
  assertEquals(cy.presence.people.filter((it) => it.wantsRematch).map((it) => it.seat), [1, 2, 5]);
  await room.clock.runUntil(() => room.told("rematch").length > 0, 6000);
  assertLessOrEqual(Math.abs(room.world.tick - startsAtTick), 1);
  const [{ people, ...next }] = room.told("rematch");
  assertEquals(next, { settings, watchers: ["p3"], bots: [0] });
  assertEquals(people.map(({ seat, player }) => [seat, player.name, player.team]), [
    [2, "Ann", "red"],
    [1, "P1", room.world.players.at(1).team],
    [5, "P5", undefined],
  ]);
  room.call("close", "finished", "");
  await room.run(300);
  for (const { closed } of [ann, cy, watcher]) assertEquals(closed.follows, true);
  assertEquals(room.told("finished").length, 1);
});

Deno.test("a vote outlasts its session, until the next one says otherwise", async () => {
  const { room, ann, bob } = await finished(true);
  const agreed = () => bob.presence.people.map(({ wantsRematch }) => wantsRematch);
  ann.wish({ wantsRematch: true });
  await room.run(400);
  const reloaded = await room.join([2], { returning: true });
  assertEquals(agreed(), [false, true]);
  reloaded.wish({ wantsRematch: false });
  await room.run(500);
  assertEquals([agreed(), bob.shown.startsAtTick], [[false, false], undefined]);
});

Deno.test("a match with nobody to wait for closes after its last frames, as without rematch", async () => {
  for (const [rematch, id, presence] of [[false], [true, "ranked-7"], [true, undefined, false]]) {
    const room = await bareRoom(parlour({ rematch }), { id });
    const ann = await room.join([0], { presence: presence ?? true });
    ann.say("finish");
    await room.run(2900);
    assert(!ann.closed);
    await room.run(700);
    assertEquals([ann.closed.follows, room.told("closed")], [undefined, ["finished"]]);
  }
});

Deno.test("an intermission adds nothing to the replay, and ends when it is forgone", async () => {
  const { room, ann } = await finished(true);
  await room.run(30_000);
  room.call("forgoRematch");
  await room.run(300);
  const { lastTick, result, isOver } = new Recording(room.replay());
  assertEquals([ann.closed.reason, ann.closed.follows, isOver], ["finished", undefined, true]);
  assertLessOrEqual(lastTick - result.tick, 31);
});

Deno.test("whatever rematch.settings does wrong is logged, and costs neither result nor rematch", async () => {
  let thread;
  const mistakes = [() => ({ rounds: 10 }), () => ({ round: 1 }), () => 3, () => null.rounds];
  for (const settings of [...mistakes, () => thread.spend(Infinity)]) {
    const room = await bareRoom(parlour({ rematch: { settings } })), ann = await room.join([0]);
    thread = room.shard.thread;
    ann.say("finish");
    ann.wish({ wantsRematch: true });
    await room.run(5000);
    assertEquals(room.told("finished").map(({ result }) => result), [1]);
    assertEquals(room.told("log").filter((it) => it.level === "error").map((it) => it.event), [
      "rematch-failed",
    ]);
    assertEquals(room.told("rematch")[0].settings, { rounds: 3, map: "a" });
  }
});

Deno.test("an intermission goes on after a restart, with its result and without those who left", async () => {
  const { room, bob } = await finished(true);
  await room.join([3]);
  await room.run(5000);
  bob.leave();
  await room.run(1000);
  await room.clock.wait(room.call("close", "restarting", ""));
  const { people, isFinished } = await room.restore();
  assertEquals([people, isFinished], [[{ seat: 2, id: "p2" }], true]);
  const quick = await room.join([3], { returning: true });
  quick.wish({ wantsRematch: true });
  await room.run(6000);
  assertEquals(room.told("rematch"), [], "It waits for the one who is on the way back.");
  (await room.join([2], { returning: true })).wish({ wantsRematch: true });
  await room.run(600);
  assertEquals(room.told("rematch")[0].people.map(({ seat }) => seat), [2, 3]);
  const [first, again] = room.told("finished");
  assertEquals(again, first);
});

Deno.test("a room that stops just as it has asked for the next match asks again when it is back", async () => {
  const { room, ann, bob } = await finished(true);
  for (const it of [ann, bob]) it.wish({ wantsRematch: true });
  await room.run(3000);
  await room.clock.wait(room.call("close", "restarting", ""));
  await room.run(200);
  assertEquals([room.told("rematch").length, ann.closed.reason], [1, "restarting"]);
  await room.restore();
  for (const seat of [1, 2]) {
    (await room.join([seat], { returning: true })).wish({ wantsRematch: true });
  }
  await room.run(4000);
  assertEquals(room.told("rematch").length, 2);
});

Deno.test("the host is the same after any number of restarts, whoever is back first", async () => {
  for (const order of [[3, 1, 2], [2, 3, 1], [1, 3, 2]]) {
    const room = await bareRoom(parlour({ rematch: { hostMaySet: ["rounds"] } }));
    let callers = [];
    for (const seat of order) await room.join([seat]);
    for (const hasFinished of [false, true]) {
      if (hasFinished) callers[0].say("finish");
      await room.run(600);
      await room.clock.wait(room.call("close", "restarting", ""));
      await room.restore();
      callers = [];
      for (const seat of [1, 2, 3]) callers.push(await room.join([seat], { returning: true }));
      assertEquals(callers[0].presence.people.find(({ isHost }) => isHost).seat, order[0]);
    }
    callers.forEach((it, i) => it.wish({ wantsRematch: true, settings: { rounds: 4 + i } }));
    await room.run(3500);
    const [{ people, settings }] = room.told("rematch");
    assertEquals([people.map(({ seat }) => seat), settings.rounds], [order, 3 + order[0]]);
  }
});

Deno.test("the stop of a game without rematch is recorded as release 1 recorded it", async () => {
  const room = await bareRoom(parlour());
  await room.join([1]);
  await room.clock.wait(room.call("close", "restarting", ""));
  assert(new TextDecoder().decode(room.replay()).includes('{"reason":"restarting"}'));
});
