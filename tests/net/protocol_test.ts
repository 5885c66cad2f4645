import { assertEquals, assertLessOrEqual, assertThrows } from "@std/assert";
import fc from "fast-check";
import { defineGame, field, input } from "../../mod.ts";
import { hexToBytes } from "../../deps.ts";
import { Match } from "../../engine/game/match.ts";
import { OwnRunner } from "../../net/client/runner.ts";
import { MalformedError, Reader, Writer } from "../../net/protocol/bits.ts";
import { encodeChat } from "../../net/protocol/chat.ts";
import {
  type ClientMessage,
  readClientMessages,
  writeClientMessage,
  writeInputs,
} from "../../net/protocol/client_messages.ts";
import { decodeFrame, encodeFrame } from "../../net/protocol/frame_codec.ts";
import { MAX_FRAME_BYTES, MAX_TICK, STATE_PART_BYTES } from "../../net/protocol/limits.ts";
import { ReplayWindow } from "../../net/protocol/replay_window.ts";
import { Encryption } from "../../net/protocol/encryption.ts";
import {
  readServerMessages,
  type ServerMessage,
  writeServerMessage,
} from "../../net/protocol/server_messages.ts";
import {
  addressPresence,
  decodePresence,
  decodeWishes,
  encodePresence,
  encodeWishes,
} from "../../net/protocol/presence.ts";
import { MAX_MESSAGE_BYTES } from "../../net/protocol/link.ts";
import { decodeState, encodeState } from "../../net/protocol/state_codec.ts";

const spec = Deno.readTextFileSync(new URL("../../docs/protocol.md", import.meta.url));
const hex = (bytes: Uint8Array) =>
  Array.from(bytes, (b) => b.toString(16).padStart(2, "0")).join("");

/** The bytes that the specification prints under `name`, or none. */
const vector = (name: string) => new RegExp(`^${name}: +(\\w+)$`, "m").exec(spec)?.[1] ?? "";

function assertVector(name: string, bytes: Uint8Array) {
  assertEquals(hex(bytes), vector(name), name);
}

const tally = defineGame({
  name: "tally",
  version: 1,
  maxPlayers: 2,
  input: { move: input.integer(-3, 3), fire: input.button() },
  state: { total: field.int },
  step(world) {
    for (const { input } of world.players) {
      world.state.total += input.move + 10 * input.fire.presses;
    }
  },
});
const match = new Match(tally, { seed: 7, tickRate: 60 }), { rules } = match;

function written<M>(messages: M[], write: (writer: Writer, message: M) => void) {
  const writer = new Writer();
  for (const message of messages) write(writer, message);
  return writer.copy();
}

const fromClient = (...messages: ClientMessage[]) =>
  written(messages, (writer, message) => writeClientMessage(writer, message, rules.input));
const fromServer = (...messages: ServerMessage[]) => written(messages, writeServerMessage);

Deno.test("the specification's client messages", () => {
  const messages: Record<string, ClientMessage> = {
    Input: {
      type: "input",
      seat: 1,
      ready: true,
      clientAckServerTick: 300,
      newestTick: 305,
      inputs: [Int32Array.of(-2, 0), Int32Array.of(-2, 0), Int32Array.of(-2, 3)],
    },
    FrameRequest: { type: "frameRequest", firstTick: 200, count: 3 },
    StateRequest: { type: "stateRequest", mismatchTick: 0 },
    StateAck: { type: "stateAck", tick: 300, firstMissing: 1, received: Uint8Array.of(2) },
    Command: { type: "command", number: 0, text: "héllo" },
    DesyncReport: {
      type: "desyncReport",
      mismatchTick: 9,
      differences: [{ field: "state.total", left: -1, right: 64 }],
    },
    Answer: { type: "challenge", token: 0x01020304 },
    Leave: { type: "close", reason: "left", detail: "" },
    SeatCommand: { type: "command", seat: 1, number: 2, text: "hi" },
    WishesPart: { type: "document", version: 3, part: 0, parts: 2, bytes: Uint8Array.of(9) },
    PresenceAck: { type: "documentAck", version: 3, received: 5 },
    HintRequest: { type: "hintRequest" },
    Intent: { type: "intent", seat: 1, tick: 306, input: Int32Array.of(-2, 3) },
    PartRequest: { type: "partRequest", tick: 300, firstPart: 1, count: 2 },
    ChatLine: {
      type: "chat",
      bytes: encodeChat({
        received: 2,
        first: 1,
        lines: [{ seat: 1, name: "", to: "team", text: "hi" }],
      }, 0),
    },
  };
  for (const [name, message] of Object.entries(messages)) {
    assertVector(name, fromClient(message));
    assertEquals(readClientMessages(new Reader(fromClient(message)), rules.input), [message]);
  }
});

Deno.test("the specification's server messages", () => {
  const messages: Record<string, ServerMessage> = {
    Ack: {
      type: "ack",
      serverTickProcessed: 300,
      serverLastInputTick: 304,
      serverStateHash: -2,
      frameRedundancy: 3,
    },
    Frames: { type: "frames", firstTick: 299, frames: [Uint8Array.of(), Uint8Array.of(1, 2)] },
    StatePart: { type: "state", tick: 300, part: 2, parts: 3, bytes: Uint8Array.of(9) },
    Challenge: { type: "challenge", token: 0x01020304 },
    Close: { type: "close", reason: "removed", detail: "Bye" },
    Follows: { type: "close", reason: "finished", detail: "", follows: true },
    Hints: { type: "hints", bytes: Uint8Array.of(0x31, 7) },
    FramePart: { type: "framePart", tick: 300, part: 2, parts: 3, bytes: Uint8Array.of(9) },
    ChatPage: {
      type: "chat",
      bytes: encodeChat({
        received: 1,
        first: 3,
        lines: [{ seat: 1, name: "Al", to: 0, text: "hi" }],
      }, 0),
    },
  };
  for (const [name, message] of Object.entries(messages)) {
    assertVector(name, fromServer(message));
    assertEquals(readServerMessages(new Reader(fromServer(message))), [message]);
  }
});

Deno.test("the specification's encrypted datagram", () => {
  const key = Uint8Array.from({ length: 32 }, (_, i) => i);
  const keys = { session: 0xa1b2c3d4, epoch: 258, sendKey: key, receiveKey: key };
  const sender = new Encryption(keys), receiver = new Encryption(keys);
  const plain = Uint8Array.of(0xe8, 3, 0, 0, 255, 0, 0, 0, 0, 2, 0);
  // Sequence number 65,537, of which the header shows only the low 16 bits.
  for (let seq = 0; seq <= 65536; seq++) {
    const datagram = sender.encrypt(plain);
    if (seq % 16384 === 0) receiver.decrypt(datagram);
  }
  const datagram = sender.encrypt(plain);
  assertVector("Plaintext", plain);
  assertVector("Datagram", datagram);
  assertEquals(receiver.decrypt(datagram), plain);
});

Deno.test("the specification's match: its frames, hashes and State", () => {
  const world = match.createWorld(), base = rules.createFrame(), frame = rules.createFrame();
  const hash = () => new Uint8Array(Int32Array.of(world.hash()).buffer);
  const ticks = [
    () => frame.changes.push({ kind: "joined", seat: 1, id: "a", name: "Al", data: "" }),
    () => {
      frame.inputs.set([-2, 3], 2);
      frame.commands.push({ seat: 1, text: "hi" });
    },
    () => frame.missed[1] = 1,
    () => {},
  ];
  assertVector("Hash 0", hash());
  for (const change of ticks) {
    world.repeatInto(base);
    world.repeatInto(frame);
    change();
    const bytes = encodeFrame(world, base, frame);
    decodeFrame(bytes, world, base);
    assertEquals(base, frame);
    world.advance(frame);
    assertVector(`Frame ${world.tick}`, bytes);
    assertVector(`Hash ${world.tick}`, hash());
  }
  assertVector("State", encodeState(world));
  const copy = match.createWorld();
  decodeState(encodeState(world), copy);
  assertEquals([copy.state.total, copy.hash()], [4, world.hash()]);
});

Deno.test("any values come back from their bits", () => {
  const value = fc.tuple(
    fc.constantFrom("bits", "varint", "zigzag"),
    fc.integer(),
    fc.integer({ min: 1, max: 32 }),
  );
  fc.assert(
    fc.property(fc.array(value), (values) => {
      const reader = new Reader(
        written(values, (writer, [kind, n, bits]) => writer[kind](n, bits)),
      );
      for (const [kind, n, bits] of values) {
        if (kind === "bits") assertEquals(reader.bits(bits), (n >>> 0) % 2 ** bits);
        else assertEquals(reader[kind]() | 0, n);
      }
      assertThrows(() => reader.bits(8), MalformedError);
    }),
    { seed: 1 },
  );
});

Deno.test("the replay window lets each number through once, in any order", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: -300, max: 300 }), { size: "large" }), (steps) => {
      const window = new ReplayWindow(), seen = new Set<number>();
      for (const step of steps) {
        const seq = Math.max(window.newest + step, 0);
        assertEquals(window.expand(seq % 65536), seq);
        assertEquals(window.has(seq), seen.has(seq) || seq <= window.newest - 256);
        if (!window.has(seq)) window.add(seq);
        seen.add(seq);
      }
    }),
    { seed: 1 },
  );
});

Deno.test("the longest frame fits beside an Ack, and so does a whole State part alone", () => {
  const tick = MAX_TICK, ack = { serverStateHash: -1, frameRedundancy: 60 };
  const live = fromServer(
    { type: "ack", serverTickProcessed: tick, serverLastInputTick: tick + 1023, ...ack },
    { type: "frames", firstTick: tick, frames: [new Uint8Array(MAX_FRAME_BYTES)] },
  );
  const bytes = new Uint8Array(STATE_PART_BYTES);
  const part = fromServer({ type: "state", tick, part: 8191, parts: 8192, bytes });
  assertLessOrEqual(Math.max(live.length, part.length), MAX_MESSAGE_BYTES);
});

const sides = defineGame({
  ...tally.schema,
  room: { teams: ["red", "blue"] },
  commands: { buy: { item: field.range(1, 5), at: field.vector } },
  settings: { rounds: { min: 1, max: 9, default: 3 }, fog: { default: false } },
});

Deno.test("the specification's typed command and door", () => {
  const world = new Match(sides, { seed: 7, tickRate: 60 }).createWorld(), { rules } = world.match;
  const body = { text: "", type: "buy", data: { item: 4, at: { x: 65536, y: -65536 } } };
  const writer = new Writer(), base = rules.createFrame(), frame = rules.createFrame();
  writeClientMessage(writer, { type: "typedCommand", number: 1, tick: 300, body }, rules.input);
  assertVector("Typed", writer.view());
  const entrant = { team: 1, isTeamFixed: false, isBot: false };
  frame.changes.push({ kind: "joined", seat: 1, id: "a", name: "Al", data: "", entrant });
  frame.commands.push({ seat: 1, text: "", type: "room.ready", data: { ready: true } });
  assertVector("Door frame", encodeFrame(world, base, frame));
  world.advance(frame);
  assertVector("Door hash", new Uint8Array(Int32Array.of(world.hash()).buffer));
});

Deno.test("the specification's double in a command", () => {
  const commands = { bid: { amount: field.number } };
  const auction = defineGame({ ...tally.schema, numbers: "plain", commands, step() {} });
  const body = { text: "", type: "bid", data: { amount: 1.5 } }, writer = new Writer();
  const format = new Match(auction, { seed: 7 }).rules.input;
  writeClientMessage(writer, { type: "typedCommand", number: 0, tick: 1, body }, format);
  assertVector("Double", writer.view());
});

Deno.test("the specification's patch", () => {
  const hidden = defineGame({ ...tally.schema, views: { audience: ({ seat }) => seat } });
  const runner = new OwnRunner(new Match(hidden, { seed: 7, tickRate: 60 }));
  runner.advance(1, hexToBytes(vector("View frame")));
  assertEquals([runner.world.tick, runner.world.state.total], [1, 100]);
});

Deno.test("the specification's documents", () => {
  const specs = sides.schema.settings;
  const wishes = { names: [{ seat: 1, name: "Bo" }], wantsRematch: true, settings: { rounds: 5 } };
  assertVector("Wishes", encodeWishes(wishes, specs));
  assertEquals(decodeWishes(encodeWishes(wishes, specs), specs), wishes);
  const plain = { isBot: false, isConnected: true, isNameFixed: false };
  const people = [
    { ...plain, key: 7, name: "Bo", seat: 1, isHost: true, wantsRematch: true },
    { ...plain, key: 8, name: "Cy", isHost: false, wantsRematch: false },
  ];
  const rematch = {
    settings: { rounds: 5, fog: false },
    hostMaySet: ["rounds"],
    isStarting: false,
  };
  const presence = { room: "den", isPrivate: true, isLocked: false, people, rematch };
  const bytes = addressPresence(encodePresence({ presence, startsAtTick: 900 }, specs), [7]);
  assertVector("Presence", bytes);
  assertEquals(decodePresence(bytes, specs), { presence, startsAtTick: 900, you: [7] });
});

Deno.test("four seats' inputs of any width fit a datagram, and only the oldest are left out", () => {
  for (let fields = 1; fields <= 25; fields += 3) {
    const axes = Array.from({ length: fields }, (_, i) => [`axis${i}`, input.axis(16)]);
    const wide = defineGame({ ...tally.schema, maxPlayers: 4, input: Object.fromEntries(axes) });
    const format = new Match(wide, { seed: 1 }).rules.input, writer = new Writer();
    const inputs = Array.from({ length: 60 }, (_, tick) => new Int32Array(fields).fill(tick + 1));
    const sent = [0, 1, 2, 3].map((seat) => {
      return {
        type: "input",
        seat,
        ready: false,
        clientAckServerTick: 2 ** 29,
        newestTick: 2 ** 29,
        inputs,
      };
    });
    writeInputs(writer, sent, format, 200);
    assertLessOrEqual(writer.length, MAX_MESSAGE_BYTES / 2);
    const read = readClientMessages(new Reader(writer.view()), format),
      kept = read[0].inputs.length;
    assertEquals(writer.length <= 200 || kept === 1, true);
    assertEquals(read, sent.map((it) => ({ ...it, inputs: inputs.slice(-kept) })));
  }
});
