// What the inspector, `replay show` and `replay rerun` make of a plain game whose state has shapes.
import { assertEquals } from "@std/assert";
import { showLines } from "../../cli/replay/show.ts";
import { defineGame, field, input, OfflineMatch, Replay, table } from "../../mod.ts";
import { describeTick } from "../../net/record/inspect.ts";
import { rerun } from "../../net/record/rerun.ts";
import { examinedBy } from "./support.ts";

const mine = ({ member = {}, extraTick = 0 } = {}) =>
  defineGame({
    ...{ name: "mine", version: 1, maxPlayers: 1, numbers: "plain", input: { run: input.axis() } },
    state: {
      heroes: table(2, {
        bag: field.array(1, field.record({ ...member, weight: field.fixed, hp: field.number })),
      }),
      squad: field.list(4, field.handle()),
      small: field.grid(2, 1, field.vector),
      large: field.grid(100, 50, field.oneOf("air", "rock")),
    },
    commands: { dig: { at: field.vector, by: field.list(2, field.int) } },
    physics: { bodies: 2 },
    setup({ state, physics }) {
      Object.assign(state.heroes.spawn().bag[0], { weight: 0.35, hp: 1 / 3 });
      physics.bodies.create({ type: "static", position: { x: 1.1, y: -2 } });
    },
    step({ state, tick }, { commands }) {
      if (tick === extraTick) state.squad.push(0);
      for (const { data } of commands) {
        state.squad.push(state.heroes.at(0).handle);
        state.small.set(1, 0, data.at);
        state.large.set(41, 3, "rock");
      }
    },
  });

function recorded(game) {
  const match = new OfflineMatch(game, { record: true }), player = match.addPlayer();
  match.step(2);
  player.setInput({ run: -1 });
  player.sendCommand("dig", { at: { x: 0.1, y: 2 }, by: [7] });
  match.step(8);
  return match.replay();
}

Deno.test("a plain game's shapes, physics and typed commands are shown in real units", () => {
  const game = mine(), replay = Replay.open(recorded(game)), playback = replay.play(game);
  const frame = replay.frames().find(({ commands }) => commands.length > 0);
  playback.seek(frame.tick);
  const tick = describeTick({ world: playback.world, previous: playback.previous, frame }, field);
  assertEquals(tick.world.state.heroes, { 0: { bag: { 0: { weight: 0.35, hp: 1 / 3 } } } });
  assertEquals(Object.values(tick.world.physics.bodies)[0].position, { x: 1.1, y: -2 });
  assertEquals(tick.inputs[0].input, { run: -1 });
  assertEquals(tick.changes, [
    { path: "state.squad[0]", after: "state.heroes[0]" },
    { path: "state.small[0][1].x", before: 0, after: 0.1 },
    { path: "state.small[0][1].y", before: 0, after: 2 },
    { path: "state.large[3]", before: "0-99 air", after: "0-40 air, 41 rock, 42-99 air" },
  ]);
  assertEquals(showLines(tick, 60).at(-2), "  seat 0: dig { at: (0.1, 2), by: { 0: 7 } }");
});

Deno.test("a rerun takes a record's new member for a field, and a list's new item for a difference", async () => {
  const game = mine(), file = recorded(game);
  const edited = mine({ member: { wear: field.int }, extraTick: 7 });
  const { addedFields, difference } = await rerun(file, edited, examinedBy(game, file));
  assertEquals(addedFields, ["state.heroes[].bag[].wear"]);
  assertEquals([difference.tick, difference.fields.map(({ path }) => path)], [7, [
    "state.squad[1]",
  ]]);
});
