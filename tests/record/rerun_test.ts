import { assert, assertEquals, assertMatch, assertThrows } from "@std/assert";
import { rerunLines } from "../../cli/replay/rerun.ts";
import { checkTick, describe, showLines } from "../../cli/replay/show.ts";
import { ReplayError } from "../../mod.ts";
import { concatBytes } from "../../net/record/container.ts";
import { readFrames } from "../../net/record/frames.ts";
import { Recording } from "../../net/record/recording.ts";
import { rerun } from "../../net/record/rerun.ts";
import { scratchFolder } from "../support/scratch.ts";
import tally, { defineTally } from "./games/tally.ts";
import { loadMarbles } from "./marbles.ts";
import { examinedBy, Recorded } from "./support.ts";

Deno.test("a rerun", async ({ step }) => {
  using folder = scratchFolder();
  const marbles = await loadMarbles(folder.path);
  const file = new Recorded(marbles, { players: 3, tickRate: 30 }).run(8).end();
  const { result } = new Recording(file);
  const under = async (edits, from = file) =>
    await rerun(from, await loadMarbles(folder.path, edits), examinedBy(marbles, from));

  await step("finds nothing where only the declarations have changed", async () => {
    for (
      const [edits, added = [], removed = []] of [
        [{ "version: 1": "version: 2" }],
        [{ "table(4,": "table(9,", "bodies: 8": "bodies: 50", "maxPlayers: 4": "maxPlayers: 3" }],
        [{ "body: field.handle(), score: field.int": "score: field.int, body: field.handle()" }],
        [{
          "x: input.axis(), y: input.axis()":
            "jump: input.button(), y: input.axis(), x: input.axis()",
        }],
        [
          {
            "state: {": "state: { wind: field.vector,",
            "score: field.int": "a: field.int, score: field.int",
          },
          ["state.wind", "state.marbles[].a"],
        ],
        [
          {
            "score: field.int": "points: field.int, a: field.int",
            "marble.score": "marble.points",
            "{ score }": "{ points: score }",
          },
          ["state.marbles[].points", "state.marbles[].a"],
          ["state.marbles[].score"],
        ],
      ]
    ) {
      const report = await under(edits);
      assertEquals([report.difference, report.addedFields, report.removedFields], [
        null,
        added,
        removed,
      ]);
      assertEquals([report.rerun.finishedTick, report.rerun.result], [result.tick, result.result]);
    }
  });

  await step("names the first tick that differs, however briefly, in real units", async () => {
    for (const tick of [20, 21, 22, 47, 48, 49]) {
      const { difference } = await under({
        "state: {": "state: { wind: field.int,",
        "physics.step();": `physics.step();
          state.marbles.at(1) && (state.marbles.at(1).score += (world.tick === ${tick}) - (world.tick === ${
          tick + 1
        }));`,
      });
      const [{ path, recorded, rerun }] = difference.fields;
      assertEquals([difference.tick, path, rerun - recorded], [tick, "state.marbles[1].score", 1]);
    }
    const text = rerunLines(await under({ "radius: fixed(0.5)": "radius: fixed(0.25)" })).join(
      "\n",
    );
    assertMatch(text, /physics\.shapes\[\d+\]\.radius: 0\.5 \| 0\.25\n/);
  });

  await step("gives both results, whether it finishes earlier, never, or throws", async () => {
    const { rerun: earlier, recorded } = await under({ "GOAL = 3": "GOAL = 1" });
    assertEquals([recorded.result, Math.max(...earlier.result)], [result.result, 1]);
    assert(earlier.finishedTick < recorded.finishedTick);
    const never = await under({ "GOAL = 3": "GOAL = 99" });
    assertEquals([never.difference.tick, never.rerun.finishedTick], [result.tick, null]);
    const thrown = await under({
      "physics.step();": "physics.step(); world.tick < 9 || loseMarbles();",
    });
    assertMatch(
      rerunLines(thrown).join("\n"),
      /Rerun +threw on tick 9: The marbles.*\n.*\n +at loseMarbles/,
    );
    const unborn = await under({ "  result:": "setup: loseMarbles, result:" });
    assertEquals([unborn.compared, unborn.rerun.fault.tick], [false, 0]);
  });

  await step("rounds an input to its new range", async () => {
    const { notes, rerun: { result } } = await under({ "x: input.axis()": "x: input.axis(12)" });
    assertMatch(notes.join(), /input x has another range/);
    assertEquals(Math.max(...result), 3);
  });

  await step("tries the frame that the old rules threw on", async () => {
    const faulted = new Recorded(marbles).run(0.5).say(0, "throw").run(0.5).file;
    const same = await under({}, faulted), { tick } = same.recorded.fault;
    const fixed = await under({ '=== "throw"': '=== "never"' }, faulted);
    assertEquals([same.rerun.fault.tick, fixed.rerun.fault, fixed.rerun.lastTick], [
      tick,
      undefined,
      tick,
    ]);
  });

  await step("with no old rules, says when it cannot compare", async () => {
    for (const place of ["state: {", "table(4, {"]) {
      const report = await rerun(
        file,
        await loadMarbles(folder.path, { [place]: `${place} a: field.int,` }),
        [],
      );
      assertEquals([report.compared, report.difference, report.rerun.result], [
        false,
        null,
        result.result,
      ]);
    }
  });
});

Deno.test("with no old rules, a rerun has the tick from the hashes and the fields from a checkpoint", async () => {
  const file = new Recorded(tally, { tickRate: 10 }).run(11).end();
  assertEquals((await rerun(file, defineTally({ driftTick: 33 }), [])).difference, {
    tick: 33,
    fieldsTick: 100,
    fields: [{ path: "state.drift", recorded: 0, rerun: 1 }],
  });
});

Deno.test("a rerun crosses a gap if the world after it fits, and else ends there", async () => {
  const recorded = new Recorded(tally, { tickRate: 10 }).run(12).say(0, "score").run(1);
  recorded.end();
  const checkpoint = recorded.chunks.findLastIndex((it) => it.isCheckpoint);
  const file = concatBytes(recorded.chunks.toSpliced(40, checkpoint - 40).map((it) => it.bytes));
  const recording = new Recording(file), [gap] = recording.gaps, old = examinedBy(tally, file);
  const crossed = await rerun(file, defineTally({ version: 2 }), old);
  assertMatch(crossed.notes[0], /to 100 were not recorded\. The rerun goes on/);
  assertEquals(crossed.difference.fields, [{
    path: "state.seats[0].score",
    recorded: 1,
    rerun: 2,
  }]);

  using folder = scratchFolder();
  const ended = await rerun(file, await loadMarbles(folder.path), old);
  assertMatch(ended.notes.at(-1), /The rerun ends there/);
  assertEquals(ended.rerun.lastTick, gap.firstTick - 1);
  assertThrows(() => checkTick(recording, gap.firstTick), ReplayError, "were not recorded");
  assertEquals((await describe(recording, old, gap.lastTick)).changes, []);
});

Deno.test("show marks what a tick changed, added and removed, with its inputs, commands and events", async () => {
  const recorded = new Recorded(tally, { bots: false }).run(1).say(1, "score").run(1);
  recorded.match.cut(1, { seconds: 0.3 });
  recorded.run(1).match.clients[0].leave(recorded.match.nowMs);
  const file = recorded.run(1).end(),
    recording = new Recording(file),
    code = examinedBy(tally, file);
  const texts = [];
  for (let tick = 0; tick <= recording.lastTick; tick++) {
    texts.push(showLines(await describe(recording, code, tick), 60).join("\n"));
  }
  const only = (pattern: RegExp) => {
    const found = texts.filter((text) => pattern.test(text));
    assertEquals(found.length, 1, `${pattern}`);
    return found[0];
  };
  assertMatch(
    only(/^\* +score: 1, was 0$/m),
    /Commands:\n {2}seat 1: "score"\nEvents:\n {2}scored, key \d+: \{ seat: 1 \}$/,
  );
  assertMatch(
    only(/^\+ +\[1\]\n\+ +score: 0$/m),
    /seat 1 "Player 2": \{ move: 0 \}\n[^]*seat 1 joined/,
  );
  assertMatch(only(/^- +\[0\]: \{ score: 0, x: 0 \}$/m), /seat 0 left/);
  for (const { tick, inputs } of readFrames(recording)) {
    assertEquals(/"Player 2".* \(missed\)$/m.test(texts[tick]), inputs.at(-1)?.missed ?? false);
  }
  assert(texts.some((text) => text.includes("(missed)")));
  assertThrows(() => checkTick(recording, recording.lastTick + 1), ReplayError, "has no tick");
});
