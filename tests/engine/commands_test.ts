import { assert, assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import { Match } from "../../engine/game/match.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import { defineGame, field, input, OfflineMatch } from "../../mod.ts";
import { describeTick } from "../../net/record/inspect.ts";

const BASE = { name: "base", version: 1, maxPlayers: 2, input: { go: input.button() }, step() {} };

/** What `step` gets of the commands that `send` sends, and the warnings that this gives. */
function play(changes, send) {
  const { warn } = console, warnings = [], commands = [];
  console.warn = (message) => warnings.push(message);
  try {
    const game = defineGame({
      ...BASE,
      ...changes,
      step: (_, it) => commands.push(...it.commands),
    });
    const match = new OfflineMatch(game);
    send(match.addPlayer());
    match.step(2);
    return { commands, warnings, identity: rulesOf(game).identity };
  } finally {
    console.warn = warn;
  }
}

Deno.test("a game with text alone sends it, whatever else a callback is handed", () => {
  for (const extra of [0, null, [], new Event("click")]) {
    const { commands, warnings } = play({}, (it) => it.sendCommand("ready", extra));
    assertEquals([commands, warnings], [[{ seat: 0, text: "ready" }], []]);
  }
  const send = (it) => it.sendCommand("buy", { count: 1 });
  assertStringIncludes(play({}, send).warnings[0], "the game declares no commands");
  assertThrows(() => play({ numbers: "plain" }, send), TypeError, 'no command "buy"');
});

Deno.test("a game of release 1 may keep anything of its own under the name commands", () => {
  const { identity } = play({}, () => {});
  for (const own of ["go", 3, ["a"], () => {}, { cost: 3 }, { run() {} }, { help: { en: "Go" } }]) {
    assertEquals(play({ commands: { buy: own } }, () => {}).identity, identity);
    assertThrows(() => play({ commands: { buy: own }, numbers: "plain" }), TypeError, "commands");
  }
  assertThrows(() => play({ commands: { buy: field.int } }), TypeError, "fields by name");
  assertThrows(() => play({ commands: { buy: { a: field.int, b: 3 } } }), TypeError, "buy.b has");
});

Deno.test("a typed command's name with no fields goes as text, with a warning", () => {
  for (const [name, data] of [["surrender", undefined], ["recruit", 3]]) {
    const { commands, warnings } = play({ commands: { [name]: {} } }, (it) => {
      it.sendCommand(name, data);
    });
    assertEquals(commands, [{ seat: 0, text: name }]);
    assertStringIncludes(warnings[0], `write sendCommand("${name}", { ... })`);
  }
});

Deno.test("a command's vectors and records take whatever the state's take", () => {
  const pair = field.record({ n: field.int, at: field.vector });
  const fields = { to: field.vector, pair, path: field.list(2, field.vector) };
  const entity = { x: 1, y: 2, key: "tank" };
  const data = { to: entity, pair: { n: 1, at: entity, other: 2 }, path: [entity] };
  for (const numbers of ["plain", "fixed"]) {
    const changes = { numbers, commands: { move: fields }, state: fields };
    const { state } = new Match(defineGame({ ...BASE, ...changes })).createWorld();
    const { commands } = play(changes, (it) => assert(it.sendCommand("move", data)));
    assertEquals(commands[0].data, Object.assign(state, data).toJSON());
    const misspelt = (it) => it.sendCommand("move", { ...data, to: { x: 1, Y: 2 } });
    assertThrows(() => play(changes, misspelt), RangeError, "move.to.y holds");
  }
});

Deno.test("the inspector shows requests to the room among the commands", () => {
  const requests = [["room.ready", { ready: true }], ["room.team", { team: "blue" }]];
  for (const commands of [undefined, { lock: {} }]) {
    const game = defineGame({ ...BASE, commands, room: { teams: ["red", "blue"] } });
    const world = new Match(game).createWorld(), format = world.inputFormat.commands;
    const sent = requests.map((it) => ({ seat: 0, ...format.check(...it) }));
    const tick = describeTick({ world, frame: { changes: [], commands: sent } }, field);
    assertEquals(tick.commands.map(({ type, data }) => [type, data]), requests);
  }
});
