import { assert, assertEquals, assertLess, assertMatch, assertThrows } from "@std/assert";
import { laterEpoch } from "../../net/lobby/shard/epochs.ts";
import { TimeLimit } from "../../net/lobby/shard/time_limit.ts";
import { finish } from "../../net/protocol/slices.ts";
import { SimulatedThread } from "../../net/simulator/thread.ts";
import { VirtualClock } from "../../net/simulator/virtual_clock.ts";
import { crc32 as zlibCrc32 } from "node:zlib";
import { Random } from "../../engine/math/random.ts";
import arena from "../../games/arena/mod.ts";
import { Replay, ReplayError } from "../../mod.ts";
import { concatBytes, PREAMBLE, readRecords, wrapRecord } from "../../net/record/container.ts";
import { crc32 } from "../../net/record/crc32.ts";
import { FIRST_OPTIONAL_KIND, jsonRecord, KIND } from "../../net/record/records.ts";
import tally, { defineTally } from "./games/tally.ts";
import { Recorded } from "./support.ts";

const long = new Recorded(tally, { network: "mobile" }).run(2).say(0, "score").run(20);
const longFile = long.say(1, "score").say(1, "finish").run(5).end();
const shortFile = new Recorded(tally).run(0.5).end();

function failure(action: () => unknown): ReplayError {
  return assertThrows(action, ReplayError);
}

Deno.test("a recorded match plays again to the same hashes and result", () => {
  const replay = Replay.open(longFile);
  replay.verify(tally);
  assertEquals(Array.from(replay.frames(), ({ hash }) => hash), long.hashes.slice(1));
  assertEquals(replay.result, { scores: [1, 1] });
  assertEquals(replay.players.map(({ name }) => name).sort(), ["Player 1", "Player 2"]);
  assertEquals([replay.cutShort, replay.gaps], [false, []]);
});

Deno.test("a replay shows what each player pressed and said, without the game", () => {
  const recorded = new Recorded(tally, { bots: false }).run(1);
  recorded.match.clients[1].setInput({ move: -1 });
  const frames = [...Replay.open(recorded.say(1, "good luck").run(1).end()).frames()];
  assertEquals(frames.flatMap(({ commands }) => commands), [{ seat: 1, text: "good luck" }]);
  assertEquals(frames.at(-1)!.inputs, [
    { seat: 0, player: "player-0", missed: false, words: { move: 0 } },
    { seat: 1, player: "player-1", missed: false, words: { move: -1 } },
  ]);
});

Deno.test("a seek reaches any tick, in any order", () => {
  const replay = Replay.open(longFile), playback = replay.play(tally), random = new Random(3);
  const hashOf = (world: unknown) => (world as { hash(): number }).hash();
  const anywhere = Array.from({ length: 60 }, () => (random.bits() >>> 0) % replay.lastTick);
  for (const tick of [600, 599, 601, 0, 1, 1200, 1200, replay.lastTick, ...anywhere]) {
    playback.seek(tick);
    assertEquals(hashOf(playback.world), long.hashes[tick], `tick ${tick}`);
    assertEquals(hashOf(playback.previous), long.hashes[Math.max(tick - 1, 0)]);
  }
  for (const [asked, got] of [[-5, 0], [Infinity, replay.lastTick], [NaN, 0], [7.9, 7]]) {
    playback.seek(asked);
    assertEquals(playback.world.tick, got);
  }
});

Deno.test("a playback gives each event on its tick", () => {
  const playback = Replay.open(longFile).play(tally), seats = [];
  while (playback.step()) for (const event of playback.events()) seats.push(event.data.seat);
  assertEquals(seats, long.match.clients.map(({ seat }) => seat));
});

Deno.test("verifying names the first tick on which the game plays otherwise", () => {
  for (const driftTick of [1, 600, 777]) {
    const error = failure(() => Replay.open(longFile).verify(defineTally({ driftTick })));
    assertEquals(error.tick, driftTick);
    assertMatch(error.message, new RegExp(`^Tick ${driftTick} does not play as it was recorded`));
  }
});

Deno.test("a result that was rewritten, checksum and all, does not verify", () => {
  const records = [...readRecords(longFile)].map(({ kind, payload }) => {
    if (kind !== KIND.result) return wrapRecord(kind, payload);
    const honest = JSON.parse(new TextDecoder().decode(payload));
    return jsonRecord("result", { ...honest, result: { scores: [9, 1] } });
  });
  const forged = Replay.open(concatBytes([PREAMBLE, ...records]));
  assertMatch(failure(() => forged.verify(tally)).message, /does not give the recorded result/);
});

Deno.test("a replay is refused by another game, and by another version of its own", () => {
  const replay = Replay.open(shortFile);
  assertMatch(failure(() => replay.play(arena)).message, /the game "tally", not "arena"/);
  assertMatch(failure(() => replay.verify(defineTally({ version: 2 }))).message, /version 1 of/);
});

Deno.test("a file cut at any byte opens up to its last whole record, and says so", () => {
  const [{ end: headBytes }] = readRecords(shortFile);
  let lastTick = 0;
  for (let length = 1; length < shortFile.length; length++) {
    const cut = shortFile.subarray(0, length);
    if (length < headBytes) {
      assertMatch(failure(() => Replay.open(cut)).message, /cut short/);
      continue;
    }
    const replay = Replay.open(cut);
    assert(replay.cutShort && replay.lastTick >= lastTick);
    lastTick = replay.lastTick;
    replay.verify(tally);
  }
  assertEquals(lastTick, Replay.open(shortFile).lastTick);
});

Deno.test("a file whose end a power cut left as zeros is cut short, not damaged", () => {
  const replay = Replay.open(shortFile.slice().fill(0, shortFile.length - 100));
  assert(replay.cutShort && replay.lastTick > 0);
});

Deno.test("a change to any one bit of a file is noticed", () => {
  for (let at = 0; at < shortFile.length; at++) {
    const changed = shortFile.slice();
    changed[at] ^= 1 << at % 8;
    const { message } = failure(() => Replay.open(changed));
    if (at >= PREAMBLE.length) assertMatch(message, /^The file is damaged at byte \d+/);
  }
});

Deno.test("a file that lacks a record in its middle is damaged", () => {
  const records = Array.from(readRecords(shortFile), (it) => wrapRecord(it.kind, it.payload));
  const holed = concatBytes([PREAMBLE, ...records.toSpliced(4, 1)]);
  assertMatch(failure(() => Replay.open(holed)).message, /damaged at byte \d+.*in place of/);
});

Deno.test("an empty file, another kind of file and a newer format each get their own error", () => {
  const message = (file: Uint8Array) => failure(() => Replay.open(file)).message;
  assertMatch(message(new Uint8Array(0)), /is empty/);
  assertMatch(message(new TextEncoder().encode('{"replay":true}')), /not a Tickwire replay/);
  assertMatch(message(shortFile.filter((byte) => byte !== 13)), /text mode/);
  assertMatch(message(shortFile.with(8, 3)), /format 3.*Update Tickwire/);
});

Deno.test("a record that a later release adds as optional is skipped", () => {
  const withKind = (kind: number) =>
    concatBytes([long.chunks[0].bytes, wrapRecord(kind, PREAMBLE)]);
  assertEquals(Replay.open(withKind(FIRST_OPTIONAL_KIND)).match, "match-1");
  assertMatch(failure(() => Replay.open(withKind(99))).message, /kind 99/);
});

Deno.test("a replay with a gap plays on both sides of it, and does not verify", () => {
  const second = long.chunks.findLastIndex((chunk) => chunk.isCheckpoint);
  const kept = long.chunks.filter((_, i) => i < 50 || i >= second);
  const replay = Replay.open(concatBytes(kept.map((chunk) => chunk.bytes)));
  const [{ firstTick, lastTick }] = replay.gaps, playback = replay.play(tally);
  assertEquals(lastTick, 1200);
  playback.seek(firstTick + 10);
  assertEquals(playback.world.tick, 1200);
  assertEquals([...replay.frames()].at(-1)!.hash, long.hashes.at(-1));
  assertEquals(failure(() => replay.verify(tally)).tick, firstTick);
});

Deno.test("a room is restored to the last tick of its replay", () => {
  const recorded = new Recorded(tally, { network: "wifi" }).run(13);
  const clock = new SimulatedThread(new VirtualClock(() => Promise.resolve()));
  const workshop = {
    game: tally,
    system: { clock },
    limit: new TimeLimit({ clock, watchdog: clock, cpuMs: () => 0 }, 1000),
  };
  const { world } = finish(laterEpoch({ bytes: recorded.file }, workshop));
  assertEquals(world.hash(), recorded.hashes.at(-1));
});

Deno.test("the replay of eight arena bots grows by under 10 MB an hour", () => {
  const recorded = new Recorded(arena, { players: 8, client: { mode: "lockstep" } }).run(20);
  const file = recorded.end();
  Replay.open(file).verify(arena);
  assertLess(file.length * 3600 / 20, 10e6);
});

Deno.test("the checksum is zlib's CRC-32", () => {
  assertEquals(crc32(longFile), zlibCrc32(longFile));
});
