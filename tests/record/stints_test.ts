import { assertEquals, assertRejects } from "@std/assert";
import { Replay, ReplayError } from "../../mod.ts";
import { buildChunk } from "../../net/record/build.ts";
import { concatBytes, readRecords } from "../../net/record/container.ts";
import { examine } from "../../net/record/examiner.ts";
import { Recording } from "../../net/record/recording.ts";
import { jsonRecord } from "../../net/record/records.ts";
import { replayerOf } from "../../net/record/replayer.ts";
import { fileOfStint, openStint, stintsOf } from "../../net/record/stints.ts";
import { defineTally } from "./games/tally.ts";
import { Recorded } from "./support.ts";

const [A, B] = ["a".repeat(64), "b".repeat(64)];
const naming = (hash: string, epoch: number) => buildChunk({ hash, epoch }).bytes;

/** Its code drifts on ticks 50 and 170, and it is restored on tick 150. */
function restoredMatch(): Uint8Array {
  const both = defineTally({ driftTick: 50 }), { step } = both.schema;
  both.schema.step = (world, frame) => {
    step(world, frame);
    if (world.tick === 170) world.state.drift++;
  };
  const recorded = new Recorded(both, { tickRate: 10 }).run(15);
  recorded.chunks.push({ bytes: jsonRecord("epoch", { epoch: 3 }), isCheckpoint: false });
  return recorded.run(6).end();
}

Deno.test("a replay may name its builds anywhere, in any order, and more than once", () => {
  const file = restoredMatch();
  for (const { end } of readRecords(file)) {
    const parts = [
      file.subarray(0, end),
      naming(B, 3),
      naming(A, 1),
      file.subarray(end),
      naming(A, 1),
      naming(B, 4),
    ];
    const { builds, cutShort } = Replay.open(concatBytes(parts));
    assertEquals([builds, cutShort], [[{ hash: A, epoch: 1 }, { hash: B, epoch: 3 }], false]);
  }
});

Deno.test("ticks that name no build are played by a neighbour that fits, or are said to have none", async () => {
  const games = { [A]: defineTally({ driftTick: 50 }), [B]: defineTally({ driftTick: 170 }) };
  const played = new Recording(restoredMatch()).lastTick;
  function buildsFor(...names: Uint8Array[]) {
    const file = concatBytes([restoredMatch(), ...names]);
    return Promise.all(
      stintsOf(new Recording(file), file).map((stint) => {
        const verify = (build) => replayerOf(games[build]).verify(stint.file, stint.fromTick);
        return openStint(stint, (build) => Promise.resolve(build), verify);
      }),
    );
  }
  assertEquals(await buildsFor(naming(A, 1), naming(B, 4)), [A, B]);
  await assertRejects(
    () => buildsFor(naming(A, 1)),
    ReplayError,
    `Ticks 151 to ${played} were run by code that has no build`,
  );
  await assertRejects(() => buildsFor(naming(B, 3)), ReplayError, "Ticks 1 to 150 were run by");
});

Deno.test("a match that was restored under edited code plays, each part by its own build", async () => {
  const file = concatBytes([restoredMatch(), naming(A, 1), naming(B, 3)]);
  const recording = new Recording(file), stints = stintsOf(recording, file);
  const games = { [A]: defineTally({ driftTick: 50 }), [B]: defineTally({ driftTick: 170 }) };
  assertEquals(stints.map((it) => [it.build, it.fromTick, it.lastTick]), [[A, 0, 150], [
    B,
    150,
    210,
  ]]);
  for (const stint of stints) {
    const replayer = replayerOf(games[stint.build]);
    await assertRejects(() => examine(replayer, file).verify(0), ReplayError);
    await examine(replayer, stint.file).verify(stint.fromTick);
    const playback = replayer.play(fileOfStint(recording, stint));
    while (playback.step());
    assertEquals(playback.world.tick, stint.lastTick);
  }
  const wrong = examine(replayerOf(games[A]), file).verify(150);
  assertEquals((await assertRejects(() => wrong, ReplayError)).tick, 170);
});
