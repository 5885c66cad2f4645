// Too long for the suite: large worlds over every kind of link, and in a replay.
import { assert, assertEquals, assertGreater, assertThrows } from "@std/assert";
import { Match } from "../../engine/game/match.ts";
import { concatBytes, PREAMBLE, readRecords, wrapRecord } from "../../net/record/container.ts";
import { ReplayError } from "../../net/record/error.ts";
import { Playhead } from "../../net/record/playhead.ts";
import { Recorder } from "../../net/record/recorder.ts";
import { Recording } from "../../net/record/recording.ts";
import { KIND } from "../../net/record/records.ts";
import { bulky } from "./bulky.ts";
import { assertGetsIn, lateJoin, link } from "./downloads.ts";

Deno.test("a State gets through at every profile, bandwidth and tick rate", () => {
  let seed = 0;
  for (const profile of ["lan", "wifi", "mobile", "awful"] as const) {
    for (
      const [kB, kbits, tickRate] of [[453, 500, 60], [200, 128, 120], [100, 48, 60], [60, 48, 10]]
    ) {
      const network = link(profile, kbits);
      const { match, client } = lateJoin(kB, { network }, { tickRate, seed: ++seed });
      // The download has at least a quarter of the link, after a slow start.
      assertGetsIn(
        match,
        client,
        10 + 4 * 8 * kB / kbits,
        `${profile} ${kB} kB ${kbits} kbit/s ${tickRate} Hz`,
      );
    }
  }
});

Deno.test("States of megabytes get through a mobile link", () => {
  for (const kB of [2900, 4500]) {
    const { match, client } = lateJoin(kB, { network: "mobile" });
    assertGetsIn(match, client, 90, `${kB} kB`);
  }
});

function restore(game: ReturnType<typeof bulky>, file: Uint8Array) {
  const recording = new Recording(file), playhead = new Playhead(recording, game);
  playhead.seek(recording.lastTick);
  return playhead.world;
}

/** Records a match of `rows`, and gives the file as it stood after each of the `ticks`. */
function record(rows: number, ticks: number[], end?: (recorder: Recorder) => void) {
  const game = bulky(rows, 64),
    match = new Match(game, { tickRate: 10 }),
    world = match.createWorld();
  const heading = { id: "a", room: "a", isPublic: false, epoch: 1, startedAt: "" };
  const recorder = Recorder.begin(world, heading), frame = match.rules.createFrame();
  const chunks: Uint8Array[] = [];
  const file = () => concatBytes([...chunks]);
  const files = ticks.map((tick) => {
    while (world.tick < tick) {
      recorder.sealed(world.tick + 1, new Uint8Array(0));
      world.advance(frame);
      recorder.stepped(world, world.hash());
      if (world.tick === ticks.at(-1)) end?.(recorder);
      chunks.push(...recorder.take().map(({ bytes }) => bytes));
    }
    return file();
  });
  return { game, world, files };
}

Deno.test("a checkpoint of over 16 MB is recorded, and restores its match", () => {
  const { game, world, files: [during, after] } = record(55_000, [105, 140]);
  assertEquals(new Recording(during).lastTick, 100);
  const { checkpoints, gaps } = new Recording(after);
  assertEquals([checkpoints.map(({ tick }) => tick), gaps], [[0, 100], []]);
  assertGreater(checkpoints[1].state.length, 2 ** 24);
  const restored = restore(game, after);
  assertEquals([restored.tick, restored.hash()], [140, world.hash()]);
});

Deno.test("a match that stops while its checkpoint is being coded loses no tick", () => {
  for (const reason of ["restarting", "stopped"] as const) {
    for (let tick = 99; tick <= 108; tick++) {
      const { game, world, files } = record(1500, [tick], (recorder) => recorder.closed(reason));
      const restored = restore(game, files[0]);
      assertEquals([restored.tick, restored.hash()], [tick, world.hash()]);
      if (reason === "restarting") {
        assertEquals(new Recording(files[0]).checkpoints.at(-1)!.tick, tick);
      }
    }
  }
});

Deno.test("a record of any length is read back, and its cut or damaged head is known", () => {
  for (const length of [0, 2 ** 24 - 1, 2 ** 24]) {
    const file = concatBytes([
      PREAMBLE,
      wrapRecord(KIND.checkpoint, new Uint8Array(length).fill(7)),
    ]);
    const [{ kind, payload, end }] = readRecords(file);
    assertEquals([kind, payload.length, end], [KIND.checkpoint, length, file.length]);
    assert(payload.every((byte) => byte === 7));
    if (length < 2 ** 24) continue;
    for (let at = PREAMBLE.length; at < PREAMBLE.length + 16; at++) {
      assertEquals([...readRecords(file.subarray(0, at + 1))], []);
      file[at] ^= 1;
      assertThrows(() => [...readRecords(file)], ReplayError, "damaged");
      file[at] ^= 1;
    }
  }
});
