import { assert, assertEquals, assertThrows } from "@std/assert";
import fc from "fast-check";
import { maxBits } from "../../engine/game/command_shape.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import { defineGame, field, fixed, input, OfflineMatch, Replay } from "../../mod.ts";
import { MalformedError, Reader, Writer } from "../../net/protocol/bits.ts";
import { readTypedCommand, writeTypedCommand } from "../../net/protocol/command_codec.ts";
import { AdaptedMatch } from "../../net/record/adapted_match.ts";
import { Recording } from "../../net/record/recording.ts";
import { Simulator } from "../../net/simulator/simulator.ts";

const COMMANDS = {
  move: { units: field.list(64, field.handle()), to: field.vector },
  add: { amount: field.range(-5, 1000) },
  lock: {},
  all: {
    ...{ int: field.int, fixed: field.fixed, number: field.number, on: field.bool },
    ...{ team: field.oneOf("red", "green", "blue"), note: field.text(6), one: field.handle() },
    bag: field.array(2, field.record({ path: field.list(3, field.vector) })),
  },
};

/** `digest` depends on the order of each seat's commands, of both kinds. */
function orders(changes = {}) {
  return defineGame({
    name: "orders",
    version: 1,
    maxPlayers: 3,
    numbers: "plain",
    input: { hold: input.button() },
    commands: COMMANDS,
    state: { digest: field.array(3, field.int), addedOn: field.int, texts: field.int },
    step({ state, tick }, { commands }) {
      for (const { seat, type, data, text } of commands) {
        if (type === "add") state.addedOn = tick;
        if (type === undefined) state.texts++;
        state.digest[seat] = fold(state.digest[seat], type ? data.amount ?? 0 : Number(text));
      }
    },
    ...changes,
  });
}

const fold = (digest, amount) => (digest * 31 + amount + 6) % 1_000_003;
const format = rulesOf(orders()).input.commands;

function coded(type, data) {
  const writer = new Writer();
  writeTypedCommand(writer, format.check(type, data), format);
  return writer.copy();
}

function live(network, seed, options = {}) {
  const match = new Simulator(orders(), { network, seed, bots: false, record: true, ...options });
  assert(match.run({ seconds: 10, until: () => match.clients.every((c) => c.status === "live") }));
  match.run({ seconds: 1 });
  return match;
}

Deno.test("every typed command comes off the wire as it went on, within its stated size", () => {
  const handle = fc.oneof(fc.nat(2 ** 30 - 1), fc.constantFrom(0, 2 ** 30 - 1));
  const real = fc.integer().map((raw) => raw / 65536), vector = fc.record({ x: real, y: real });
  const data = {
    move: { units: fc.array(handle, { maxLength: 64, size: "max" }), to: vector },
    add: { amount: fc.integer({ min: -5, max: 1000 }) },
    lock: {},
    all: {
      ...{ int: fc.integer(), fixed: real, on: fc.boolean(), one: handle },
      number: fc.double({ noNaN: true, noDefaultInfinity: true }).map((it) => it + 0),
      team: fc.constantFrom("red", "green", "blue"),
      note: fc.constantFrom("", "héllo", "abcdef"),
      bag: fc.array(fc.record({ path: fc.array(vector, { maxLength: 3 }) }), {
        minLength: 2,
        maxLength: 2,
      }),
    },
  };
  format.names.forEach((type, i) => {
    const check = (sent) => {
      const bytes = coded(type, sent), received = readTypedCommand(new Reader(bytes), format);
      assertEquals(received, { text: "", type, data: structuredClone(sent) });
      assert(bytes.length <= Math.ceil((format.nameBits + maxBits(format.shapes[i])) / 8));
    };
    fc.assert(fc.property(fc.record(data[type]), check), { seed: 1, numRuns: 150 });
  });
});

Deno.test("an order for 40 units out of 1,000 takes under 80 bytes", () => {
  const units = Array.from({ length: 40 }, (_, i) => (1 + i % 4) << 17 | 8 + i * 25);
  assert(coded("move", { units, to: { x: 120.5, y: -33 } }).length < 80);
  assertEquals(coded("lock", {}).length, 1);
});

Deno.test("any bytes are either refused, or a command in range that codes to the same command", () => {
  let read = 0;
  const check = (bytes) => {
    let command;
    try {
      command = readTypedCommand(new Reader(bytes), format);
    } catch (error) {
      return assert(error instanceof MalformedError, error.stack);
    }
    read++;
    const again = coded(command.type, command.data);
    assertEquals(readTypedCommand(new Reader(again), format), command);
  };
  const byte = fc.oneof(fc.nat(255), fc.nat(3));
  const bytes = fc.array(byte, { maxLength: 90, size: "max" }).map((it) => Uint8Array.from(it));
  fc.assert(fc.property(bytes, check), { seed: 2, numRuns: 1500 });
  assert(read > 300);
});

Deno.test("a command that cannot be sent throws, names its field, and is not counted", () => {
  const match = new OfflineMatch(orders()), player = match.addPlayer(), to = { x: 0, y: 0 };
  for (
    const [type, data, message] of [
      ["add", { amount: 1001 }, "add.amount holds a whole number from -5 to 1000, not 1001"],
      ["add", { amount: NaN }, "add.amount"],
      ["add", { amount: "3" }, 'not "3"'],
      ["add", {}, "add.amount"],
      ["add", null, "add holds { amount }"],
      ["add", { amount: 1, amont: 2 }, 'Did you mean "amount"?'],
      ["ad", { amount: 1 }, 'no command "ad". Did you mean "add"?'],
      ["constructor", {}, "no command"],
      ["move", { units: Array(65).fill(0), to }, "move.units holds up to 64 items, not 65"],
      ["move", { units: [1, -1], to }, "move.units[1] holds a handle"],
      ["move", { units: [], to: { x: 40000, y: 0 } }, "move.to.x"],
      [{ type: "lock" }, undefined, "sendCommand takes text, or"],
    ]
  ) assertThrows(() => player.sendCommand(type, data), Error, message);
  match.step(2);
  assertEquals(match.world.players.at(0).commandCount, 0);
});

Deno.test("step gets a frozen copy, rounded as fields round, in either style of numbers", () => {
  for (
    const [numbers, x, expected] of [["plain", 0.1, 6554 / 65536], ["fixed", fixed(2), 131072]]
  ) {
    const seen = [], step = (_, { commands }) => seen.push(...commands);
    const match = new OfflineMatch(orders({ numbers, step })), player = match.addPlayer();
    const data = { units: [7], to: { x, y: -0 } };
    player.sendCommand("move", data);
    ["hello"].forEach(player.sendCommand);
    data.units.push(8);
    match.step(2);
    assertEquals(seen, [
      { seat: 0, text: "", type: "move", data: { units: [7], to: { x: expected, y: 0 } } },
      { seat: 0, text: "hello" },
    ]);
    assert(Object.isFrozen(seen[0].data.units) && Object.is(seen[0].data.to.y, 0));
  }
});

Deno.test("a declaration that cannot be is refused, and any change to one changes the identity", () => {
  for (
    const [commands, message] of [
      [{ move: { units: field.list(70, field.handle()) } }, "commands.move can take 269 bytes"],
      [{ move: { to: 3 } }, "commands.move.to has no type"],
      [{ move: field.vector }, "commands.move"],
      [["move"], "the fields of each"],
    ]
  ) assertThrows(() => orders({ commands }), Error, message);
  const checksums = [
    undefined,
    { a: {} },
    { b: {} },
    { a: { n: field.range(0, 3) } },
    { a: { n: field.range(1, 4) } },
    { a: { n: field.list(2, field.range(0, 3)) } },
  ].map((commands) => rulesOf(orders({ commands })).identity.checksum);
  assertEquals(new Set(checksums).size, checksums.length);
});

Deno.test("typed and text commands arrive once and in order, through loss, cuts and a restart", () => {
  for (let seed = 1; seed <= 4; seed++) {
    const match = live("awful", seed), expected = [0, 0, 0];
    let saved;
    for (let n = 0; n < 40; n++) {
      for (const client of match.clients) {
        const isText = (n + seed) % 3 === 0;
        assert(isText ? client.sendCommand(`${n}`) : client.sendCommand("add", { amount: n }));
        expected[client.seat] = fold(expected[client.seat], n);
      }
      if (n === 8) match.cut(0, { seconds: 3 });
      if (n === 25) (saved = match.simulation.match.createWorld()).copyFrom(match.simulation);
      if (n === 30) match.restartServer(saved);
      match.run({ seconds: 0.2 });
    }
    match.run({ seconds: 8 });
    for (const { state } of [match.world, ...match.clients.map(({ world }) => world)]) {
      assertEquals([...state.digest], expected, `seed ${seed}`);
    }
    assertEquals(match.report().desyncs, 0);
  }
});

Deno.test("a player's own typed command shows at once, on the tick that it really has", () => {
  for (const [tickRate, inputDelay] of [[60, 0], [20, 0], [60, 3]]) {
    const match = live("mobile", 3, { tickRate, client: { inputDelay } }), [own] = match.clients;
    let onTime = 0;
    for (let n = 0; n < 40; n++) {
      const before = own.world.state.digest[own.seat], sentOn = own.world.tick;
      own.sendCommand("add", { amount: n });
      match.run({ seconds: 1, until: () => own.world.state.digest[own.seat] !== before });
      const predictedOn = own.world.state.addedOn;
      assertEquals(predictedOn, sentOn + 1 + inputDelay);
      assertEquals(own.confirmed.state.digest[own.seat], before);
      // It is never shown twice, or taken back, while it is on its way.
      const shown = fold(before, n);
      assert(!match.run({ seconds: 0.6, until: () => own.world.state.digest[own.seat] !== shown }));
      if (match.world.state.addedOn === predictedOn) onTime++;
    }
    assert(onTime >= 38, `${onTime} of 40 at ${tickRate} Hz`);
  }
});

Deno.test("a command that was predicted rightly costs no rollback, and text is not predicted", () => {
  const match = live("lan", 1), [own] = match.clients, { rollbacks } = own.totals;
  own.sendCommand("add", { amount: 1 });
  match.run({ seconds: 1 });
  assertEquals([own.confirmed.state.digest[own.seat], own.totals.rollbacks], [7, rollbacks]);
  own.sendCommand("5");
  assert(match.run({ seconds: 1, until: () => own.world.state.texts > 0 }));
  assertEquals(own.confirmed.state.texts, 1);
});

Deno.test("a replay gives typed commands without its game, and other rules get those that fit", () => {
  const match = live("wifi", 1), [own] = match.clients;
  for (const amount of [3, 900]) own.sendCommand("add", { amount });
  own.sendCommand("lock", {});
  match.run({ seconds: 1 });
  const replay = Replay.open(match.replay()), frames = [...replay.frames()];
  replay.verify(orders());
  const told = (commands) => commands.map(({ type, data }) => [type, data]);
  assertEquals(told(frames.flatMap(({ commands }) => commands)), [
    ["add", { amount: 3 }],
    ["add", { amount: 900 }],
    ["lock", {}],
  ]);

  const edited = rulesOf(orders({ commands: { add: { amount: field.range(0, 10) } } }));
  const adapted = new AdaptedMatch(new Recording(match.replay()).match, edited);
  assertEquals(frames.flatMap((it) => told(adapted.frameOf(it).commands)), [["add", {
    amount: 3,
  }]]);
  assertEquals(adapted.notes.filter((note) => /command (add|lock)/.test(note)).length, 2);
});
