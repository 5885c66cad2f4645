import { assert, assertEquals, assertMatch, assertRejects } from "@std/assert";
import { field } from "../../mod.ts";
import { gameWith, test } from "./support.ts";

const commands = {
  move: { units: field.list(3, field.handle()), to: field.vector },
  buy: { slot: field.range(2, 900), kind: field.oneOf("bow", "axe"), twice: field.bool },
  note: {
    text: field.text(8),
    marks: field.array(2, field.record({ size: field.number, count: field.int })),
  },
};
const idle = () => () => {};

Deno.test("random players send every typed command, with likely values and each range's ends", async () => {
  for (const [numbers, unit] of [["plain", 1], ["fixed", 65536]]) {
    const seen = { move: [], buy: [], note: [] };
    let handle;
    const step = (world, frame) => {
      handle = world.state.tanks.at(3).handle;
      for (const { type, data } of frame.commands) seen[type]?.push(data);
    };
    await test(gameWith(undefined, { numbers, commands, step }), 120, { tickRate: 10, depth: 1 });
    const xs = seen.move.map(({ to }) => to.x / unit), units = seen.move.map(({ units }) => units);
    assert(xs.includes(-32768) && xs.includes(0) && xs.some((x) => x > 0 && x < 1), numbers);
    assertEquals(new Set(units.map(({ length }) => length)), new Set([0, 1, 2, 3]));
    assert(units.flat().includes(handle) && units.flat().some((it) => it !== handle && it !== 0));
    assert([2, 900].every((end) => seen.buy.some(({ slot }) => slot === end)));
    assertEquals(new Set(seen.buy.map(({ kind, twice }) => kind + twice)).size, 4);
    assert(seen.note.some(({ marks }) => marks[1].size === Number.MAX_VALUE));
    assert(seen.note.some(({ text }) => text === "éééé"));
  }
});

Deno.test("mistakes behind a typed command are found, though the bot never sends it", async () => {
  async function messageFor(obey) {
    const step = ({ state }, frame) => {
      for (const { type, data } of frame.commands) if (type === "move") obey(state.tanks, data);
    };
    const game = gameWith(undefined, { numbers: "plain", commands, step, bot: idle });
    return (await assertRejects(() => test(game, 200, { tickRate: 10 }))).message;
  }
  let orders = 0;
  assertMatch(
    await messageFor((tanks) => tanks.at(3).cooldown = ++orders),
    /after a rollback, tanks\[3\].cooldown was 1 and is now 2/,
  );
  assertMatch(
    await messageFor((tanks, { units }) => units.forEach((unit) => tanks.get(unit).cooldown++)),
    /the game threw at .*commands_test.ts.*TypeError/,
  );
});
