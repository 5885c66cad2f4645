import { assert, assertEquals, assertMatch, assertRejects } from "@std/assert";
import { phrasesIn } from "../../cli/sync_test/code/dictionary.ts";
import { parseModule } from "../../cli/sync_test/code/syntax.ts";
import { Finding } from "../../cli/sync_test/finding.ts";
import { defineGame, field, input } from "../../mod.ts";
import { test } from "./support.ts";

const TICK_RATE = 10, SEATS = 4, EVERYONE = 2 ** SEATS - 1;

/** A game that runs `fight` on each tick from the first on which `starts` is true. */
function waitingGame(starts, fight, parts = {}) {
  return defineGame({
    name: "waiting",
    version: 1,
    maxPlayers: SEATS,
    input: { steer: input.axis(), act: input.button() },
    state: { stage: field.oneOf("wait", "fight", "overtime"), a: field.int, b: field.int },
    step(world, frame) {
      if (world.state.stage === "fight") fight(world, frame);
      else if (starts(world, frame)) world.state.stage = "fight";
    },
    ...parts,
  });
}

function play(game, starts = () => {}) {
  const phrases = [...phrasesIn(parseModule(`(${starts})`).program)];
  return test(game, 30 * TICK_RATE, { players: SEATS, tickRate: TICK_RATE, depth: 1, phrases });
}

const everyone = ({ players }, holds) => [...players].filter(holds).length === SEATS;
const heldFor = ({ state }, seconds, holds) =>
  (state.a = holds ? state.a + 1 : 0) >= seconds * TICK_RATE;
const saying = (text) => (controls) => ({ tick }) =>
  tick === 5 && controls.sendCommand(text(controls.seat));

/** What a game may wait for, and a bot that does it. */
const WAITS = {
  "send a command": [({ state }, { commands }) => {
    for (const { seat, text } of commands) if (text === "lock") state.a |= 1 << seat;
    return state.a === EVERYONE;
  }, saying(() => "lock")],
  "pick a side": [({ state }, { commands }) => {
    for (const { seat, text } of commands) {
      const [, side] = /^join (north|south)$/.exec(text) ?? [];
      if (side) state.a |= 1 << seat;
      if (side) state.b = state.b & ~(1 << seat) | (side === "north" ? 1 << seat : 0);
    }
    return state.a === EVERYONE && state.b > 0 && state.b < EVERYONE;
  }, saying((seat) => seat % 2 ? "join north" : "join south")],
  "stand still": [
    (world) => heldFor(world, 8, everyone(world, ({ input }) => !input.steer && !input.act.down)),
    () => () => {},
  ],
  "hold a button": [
    (world) => heldFor(world, 1, everyone(world, ({ input }) => input.act.down)),
    (controls) => () => controls.setInput({ act: true }),
  ],
  "be ready, and neither come nor go": [
    (world, { changes }) =>
      heldFor(world, 12, changes.length === 0 && everyone(world, ({ ready }) => ready)),
    () => () => {},
  ],
};

for (const [what, [starts, bot]] of Object.entries(WAITS)) {
  Deno.test(`a game that waits for every seat to ${what} is played, and disrupted`, async () => {
    const slipsOnLeave = (_, { changes }) =>
      changes.some(({ kind }) => kind === "left") && Math.random();
    for (const parts of [{ bot }, {}]) {
      const game = waitingGame(starts, slipsOnLeave, parts);
      const { message } = await assertRejects(() => play(game, starts), Finding);
      assertMatch(message, /Math.random was called.*\n.*\nPlayed by: .*, disrupted/);
    }
  });
}

Deno.test("a game that its bots finish early still meets all that players do", async () => {
  for (const lastTick of [12, 20, 29, 45]) {
    const seen = new Set();
    const fight = (world, { changes, commands }) => {
      for (const { kind } of changes) seen.add(kind);
      for (const { text } of commands) seen.add(text);
      if (world.tick === lastTick) world.finish();
    };
    const { matches } = await play(
      waitingGame(({ tick }) => tick > 2, fight, { bot: saying(String) }),
    );
    for (const it of ["lost", "back", "left", "joined", "__proto__"]) assert(seen.has(it), it);
    assertEquals([...matches[0].phases], [["playing", 0], ["finished", lastTick]]);
  }
});

Deno.test("a game that any random input would end is played to its last tick too", async () => {
  const fight = (world) => everyone(world, ({ input }) => !input.steer) || world.finish();
  const game = waitingGame(() => true, fight, { bot: () => () => {}, minPlayers: SEATS });
  const { matches: [disrupted, calm], stages } = await play(game);
  assert(disrupted.ticks < 100);
  assertEquals([calm.ticks, ...calm.phases], [300, ["lobby", 0], ["playing", 2]]);
  assertEquals([...stages.fields[0].seen], ["wait", "fight"]);
});
