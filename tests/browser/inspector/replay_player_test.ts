// The replay viewer's moves and keys, without a page.
import { assert, assertEquals } from "@std/assert";
import { defineGame, Replay } from "../../../mod.ts";
import { concatBytes } from "../../../net/record/container.ts";
import { stepBy } from "../../../ui/inspector/scrubber.ts";
import { runShortcut } from "../../../ui/page/shortcuts.ts";
import { ReplayPlayer } from "../../../ui/replay/replay_player.ts";
import { Recorded } from "../../record/support.ts";
import depot from "./depot.ts";

const recorded = new Recorded(depot, { bots: false, tickRate: 10, chunkSeconds: 0.5 }).run(2);
recorded.match.clients[0].setInput({ ring: true });
const file = recorded.say(1, "hello").run(23).end();
const open = (bytes = file, game = depot) => new ReplayPlayer(Replay.open(bytes), game);

Deno.test("a tick has its world, frame and events, however it was reached", () => {
  const player = open(), seen = [];
  const look = () => {
    const { world, previous, frame, events } = player.read().confirmed;
    assertEquals(previous?.hash(), recorded.hashes[world.tick - 1]);
    return { hash: world.hash(), frame, events };
  };
  for (let tick = 0; tick <= 40; tick++, stepBy(player, 1)) seen.push(look());
  assertEquals(seen.map(({ hash }) => hash), recorded.hashes.slice(0, 41));
  assertEquals(seen.flatMap(({ frame }) => frame?.commands ?? []), [{ seat: 1, text: "hello" }]);
  assertEquals(seen.flatMap(({ events }) => events).map(({ type }) => type), ["rang"]);
  for (let tick = 40; tick >= 0; tick--) {
    stepBy(player, -1);
    assertEquals(look(), seen[tick]);
  }
  stepBy(player, -1);
  assertEquals(player.tick, 0);
});

Deno.test("a step crosses a gap either way", () => {
  const resumed = recorded.chunks.findLastIndex((chunk) => chunk.isCheckpoint);
  const kept = recorded.chunks.filter((_, i) => i < 10 || i >= resumed);
  const player = open(concatBytes(kept.map((chunk) => chunk.bytes)));
  const [{ firstTick, lastTick }] = player.replay.gaps;
  player.seek(firstTick - 1);
  const ticks = [1, 1, -1, -1].map((way) => (stepBy(player, way), player.tick));
  assertEquals(ticks, [lastTick, lastTick + 1, lastTick, firstTick - 1]);
});

Deno.test("a replay that goes wrong stops on its last good tick, and a move clears the error", () => {
  const step = (world, frame) => {
    depot.schema.step(world, frame);
    if (world.tick === 30) world.state.rings++;
  };
  const moves = [
    (player) => player.seek(50),
    (player) => [...Array(20).keys()].forEach((i) => player.update(250 * i)),
  ];
  for (const move of moves) {
    const player = open(file, defineGame({ ...depot.schema, step }));
    move(player);
    assertEquals([player.failure.tick, player.isPaused], [30, true]);
    assertEquals(player.world.hash(), recorded.hashes[29]);
    stepBy(player, -1);
    assertEquals([player.failure, player.tick], [undefined, 28]);
  }
});

Deno.test("Space pauses, and the arrows skip, step and change the speed", () => {
  const replay = open(), targets = { scrubber: replay, replay };
  const press = (code, more) => {
    assert(runShortcut({ code, ...more }, targets));
    return [replay.tick, replay.isPaused, replay.speed];
  };
  assertEquals(press("ArrowRight"), [50, false, 1]);
  assertEquals(press("Space"), [50, true, 1]);
  assertEquals(press("Space", { repeat: true }), [50, true, 1]);
  assertEquals(press("ArrowLeft"), [49, true, 1]);
  assertEquals(press("ArrowRight", { shiftKey: true }), [59, true, 1]);
  assertEquals(press("ArrowUp"), [59, true, 2]);
  assertEquals(press("Space"), [59, false, 2]);
  assertEquals(press("Comma"), [58, true, 2]);
  // In live play they are the game's.
  for (const code of ["Space", "ArrowLeft", "ArrowUp"]) {
    assert(!runShortcut({ code }, { scrubber: replay }));
  }
});
