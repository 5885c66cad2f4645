import { assert, assertEquals, assertMatch, assertRejects } from "@std/assert";
import { details } from "../../cli/sync_test/report.ts";
import { gameWith, test } from "./support.ts";

const idle = () => () => {};
const roomWith = (parts) =>
  gameWith(() => {}, { maxPlayers: 4, minPlayers: 2, room: { teams: ["red", "blue"] }, ...parts });
const play = (game, seed = 1) => test(game, 100, { players: 4, tickRate: 10, depth: 1, seed });

Deno.test("a seat that is left in a locked room stays empty, and is taken once it opens", async () => {
  for (const [lockAt, unlockAt] of [[0, 5], [3, 70], [3, 999], [61, 66], [62, 66]]) {
    const joins = new Set();
    const game = roomWith({
      room: { teams: ["red", "blue"], standIn: true },
      bot: idle,
      setup: ({ room }) => lockAt === 0 && room.lock(),
      step({ tick, room }, { changes }) {
        if (changes.some(({ kind }) => kind === "joined")) joins.add(tick);
        if (tick === lockAt) room.lock();
        if (tick === unlockAt) room.unlock();
      },
    });
    await play(game);
    assert([...joins].every((tick) => tick <= lockAt || tick > unlockAt));
    assertEquals(joins.has(unlockAt + 1), unlockAt < 100, `locked from ${lockAt} to ${unlockAt}`);
  }
});

Deno.test("every match that is not disrupted leaves a lobby that waits for level teams of people", async () => {
  const game = roomWith({
    step: ({ tick, room }) => tick === 9 && room.unready(),
    canStart: ({ tick, players }) =>
      tick > 20 &&
      [...players].every(({ seat, team, bot }) => !bot && (team === "red") === !(seat % 2)),
  });
  for (const seed of [1, 2]) {
    const { matches } = await play(game, seed);
    const calm = matches.filter(({ name }) => !name.includes("disrupted"));
    assertEquals(calm.map(({ phases }) => phases.get("playing")), [21, 21, 21]);
  }
});

Deno.test("mistakes behind a change of team, of mind or to a bot are found", async () => {
  const signs = [
    (it) => it.seat === 3 && it.team === "red",
    (it) => !it.ready && !it.bot,
    (it) => it.bot,
  ];
  for (const sign of signs) {
    const game = roomWith({
      bot: idle,
      canStart: () => false,
      step: ({ tick, players }) => tick > 3 && [...players].some(sign) && Math.random(),
    });
    await assertRejects(() => play(game), Error, "Math.random");
  }
});

Deno.test("a game that never starts is told what it waited for", async () => {
  const reached = await play(roomWith({ bot: idle, canStart: () => "Red needs a keeper" }));
  const code = { doubtfulPowers: [], unparsed: [], ranOutsideRules: [], functionCount: 0 };
  assertMatch(details(reached, code, []).join("\n"), /never left its lobby.*Red needs a keeper/);
});

Deno.test("a canStart that changes the world is found, also in a lobby that ends", async () => {
  const canStart = ({ tick, state }) => (state.tanks.at(3).cooldown++, tick > 5);
  await assertRejects(() => play(roomWith({ canStart })), Error, "canStart changed the world");
});

Deno.test("what a server would only log of rematch.settings fails the test", async () => {
  const slips = [
    [() => ({ rounds: 10 }), "from 1 to 9"],
    [() => ({ round: 2 }), 'Did you mean "rounds"?'],
    [() => 2, "must return the settings"],
    [({ state }) => void state.tanks.spawn(), "rematch.settings changed the world"],
  ];
  for (const [settings, message] of slips) {
    const game = roomWith({
      settings: { rounds: { min: 1, max: 9, default: 3 } },
      rematch: { settings },
      step: (world) => world.tick === 5 && world.finish(),
    });
    await assertRejects(() => play(game), Error, message);
  }
});

Deno.test("the name of a typed command is not guessed as text", async () => {
  const texts = new Set();
  const game = roomWith({
    commands: { pick: {} },
    step: (_, { commands }) => commands.forEach(({ type, text }) => type ?? texts.add(text)),
  });
  await test(game, 30, { tickRate: 10, depth: 1, phrases: ["pick", "gg"] });
  assertEquals([texts.has("pick"), texts.has("gg")], [false, true]);
});
