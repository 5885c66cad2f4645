// The replay of a game with views. Never record the fixture again: if this fails, mend the reader.
import { assertEquals, assertRejects } from "@std/assert";
import { pathToFileURL } from "node:url";
import { Replay } from "../../mod.ts";
import { examine } from "../../net/record/examiner.ts";
import { replayerOf } from "../../net/record/replayer.ts";
import { ReplayPlayer } from "../../ui/replay/replay_player.ts";
import { scratchFolder } from "../support/scratch.ts";
import { fixturePath } from "./marbles.ts";

const file = Deno.readFileSync(fixturePath("views/dice.replay")), replay = Replay.open(file);
/** On this tick seat 1 says "bluff", just after the last roll. */
const BLUFF_TICK = 116;

async function loadDice() {
  using folder = scratchFolder();
  const source = Deno.readTextFileSync(fixturePath("views/game.ts.txt"));
  const path = `${folder.path}/game.ts`;
  Deno.writeTextFileSync(path, source.replace("tickwire", import.meta.resolve("../../mod.ts")));
  return (await import(pathToFileURL(path).href)).default;
}

Deno.test("a stored secret gives the chance that it gave when it was recorded", async () => {
  replay.verify(await loadDice());
  assertEquals(replay.result, [358602644, 6, 5]);
});

Deno.test("a tick is shown whole, or as one seat was told it", async () => {
  const examiner = examine(replayerOf(await loadDice()), file);
  const frame = [...replay.frames()].find(({ tick }) => tick === BLUFF_TICK);
  const told = [];
  for (const seat of [undefined, 0, 1]) {
    const { world: { state }, commands } = await examiner.describe(BLUFF_TICK, frame, seat);
    told.push([state.joker, state.cups[0].die, commands.map(({ text }) => text)]);
  }
  assertEquals(told, [[358602644, 6, ["bluff"]], [0, 6, []], [0, 0, ["bluff"]]]);
  await assertRejects(() => examiner.describe(1, undefined, 2), Error, "no seat 2");
});

Deno.test("the viewer changes sides without leaving its tick", async () => {
  const player = new ReplayPlayer(replay, await loadDice());
  player.seek(125);
  const seen = [0, 1, undefined].map((seat) => {
    player.watchAs(seat);
    return [player.tick, ...Array.from(player.world.state.cups, ({ die }) => die)];
  });
  assertEquals(seen, [[125, 6, 0], [125, 0, 5], [125, 6, 5]]);
});
