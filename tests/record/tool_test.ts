import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import type { Game } from "../../mod.ts";
import { Recording } from "../../net/record/recording.ts";
import { diffLines, infoLines, verifyLines } from "../../cli/replay/reports.ts";
import { runTask } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";
import tally, { defineTally } from "./games/tally.ts";
import { examinedBy, Recorded, TALLY } from "./support.ts";

function opened(file: Uint8Array) {
  return { path: "a.replay", file, recording: new Recording(file) };
}

async function diff(left: Uint8Array, right: Uint8Array, game?: Game): Promise<string> {
  const code = [left, right].map((file) => game ? examinedBy(game, file) : []);
  return (await diffLines(opened(left), opened(right), code)).lines.join("\n");
}

Deno.test("info shows the players, the length and the result", () => {
  const file = new Recorded(tally).run(62).say(0, "score").say(0, "finish").run(4).file;
  const text = infoLines(opened(file)).join("\n");
  assertMatch(text, /Length +0:01:05, 39\d\d ticks at 60 Hz/);
  assertMatch(text, /seat 1: "Player 2", id "player-1", from tick \d+/);
  assertMatch(text, /End +finished\nResult +\{"scores":\[1,0\]\}/);
});

Deno.test("diff names the tick, the input and the field at which two matches part", async () => {
  const [left, right] = [0, 1].map((move) => {
    const recorded = new Recorded(tally, { bots: false }).run(1);
    recorded.match.clients[1].setInput({ move });
    return recorded.run(1).end();
  });
  const text = await diff(left, right, tally);
  assertMatch(text, /^The replays part on tick 6\d:\n {2}players\[1\]\.input\.move: 0 \| 1\n/);
  assertStringIncludes(text, "seats[1].x: 0 | 1");
  assertStringIncludes(await diff(left, right), "Give --game");
  assertEquals(await diff(left, left), "The replays agree on all 119 ticks.");
});

Deno.test("diff finds the field of a desync, which no one game can play both sides of", async () => {
  const [sound, drifted] = [tally, defineTally({ driftTick: 100 })]
    .map((game) => new Recorded(game).run(11).end());
  assertMatch(
    await diff(sound, drifted, tally),
    /part on tick 100:\n.*\n.*tick 600:\n +state.drift: 0 \| 1$/,
  );
});

Deno.test("the replay of a fault repeats it, with its stack", async () => {
  const recorded = new Recorded(tally).run(1).say(0, "throw").run(1);
  const text = (await verifyLines(opened(recorded.file), examinedBy(tally, recorded.file))).join(
    "\n",
  );
  assertStringIncludes(text, `The fault repeats on tick ${recorded.hashes.length}:`);
  assertMatch(text, /The abacus fell over\.\n +at breakDown/);
});

Deno.test("the replay command exits 0 for sound files, 1 for bad ones, 2 for a wrong call", async () => {
  using folder = scratchFolder();
  const write = (name: string, bytes: Uint8Array) => {
    Deno.writeFileSync(`${folder.path}/${name}`, bytes);
    return `${folder.path}/${name}`;
  };
  const file = new Recorded(tally).run(2).end();
  const [sound, cut] = [write("sound", file), write("cut", file.subarray(0, -30))];
  const drifted = write("drifted", new Recorded(defineTally({ driftTick: 70 })).run(2).end());
  const bad = [write("empty", new Uint8Array(0)), write("damaged", file.with(700, ~file[700]))];
  const [good, failed, parted, wrong] = await Promise.all([
    runTask("replay", ["verify", "--game", TALLY.href, sound, cut]),
    runTask("replay", ["verify", "--game", TALLY.href, drifted, ...bad, "missing", folder.path]),
    runTask("replay", ["diff", sound, drifted]),
    runTask("replay", ["diff", sound]),
  ]);
  assertEquals([good.code, failed.code, parted.code, wrong.code], [0, 1, 1, 2]);
  assertMatch(good.stdout, /sound: every hash agrees, over 119 ticks\.\n.*\n +It was cut short/);
  const lines = failed.stderr.trimEnd().split("\n");
  const causes = [/Tick 70 does not/, /empty/, /damaged at byte/, /No such file/, /a directory/];
  assertEquals(lines.length, causes.length);
  causes.forEach((cause, i) => assertMatch(lines[i], cause));
  assertStringIncludes(parted.stdout, "part on tick 70");
});
