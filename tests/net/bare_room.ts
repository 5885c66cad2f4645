// One shard's match in virtual time, with the test as its lobby. Its callers speak the wire and keep
// no world, so a test decides every message that they send.
import { assertLessOrEqual } from "@std/assert";
import { setImmediate } from "node:timers/promises";
import { rulesOf } from "../../engine/game/rules.ts";
import { resolveSettings } from "../../engine/game/settings.ts";
import { defineGame, field, input, Random } from "../../mod.ts";
import { writeClientMessage, writeInputs } from "../../net/protocol/client_messages.ts";
import { concatBytes } from "../../net/protocol/concat_bytes.ts";
import { DocumentReceiver, DocumentSender } from "../../net/protocol/document.ts";
import { MAX_DATAGRAM_BYTES, WISHES_FORMAT } from "../../net/protocol/limits.ts";
import { Link } from "../../net/protocol/link.ts";
import { decodePresence, encodeWishes, NO_WISHES } from "../../net/protocol/presence.ts";
import { readServerMessages } from "../../net/protocol/server_messages.ts";
import { seatsOf } from "../../net/protocol/ticket.ts";
import { DEFAULT_ROOM_OPTIONS } from "../../net/room/room_options.ts";
import { LossyLink } from "../../net/simulator/lossy_link.ts";
import { plainCipher } from "../../net/simulator/plain_cipher.ts";
import { SimulatedShard } from "../../net/simulator/shard.ts";
import { VirtualClock } from "../../net/simulator/virtual_clock.ts";

export const MATCH = "20260101-000000-aaaaaaaaaa";
const TICK_MS = 100;

/** Its players work the room by text. It counts each seat's presses, and keeps what was said. */
export function parlour(changes = {}) {
  return defineGame({
    name: "parlour",
    version: 1,
    maxPlayers: 6,
    numbers: "plain",
    settings: { rounds: { min: 1, max: 9, default: 3 }, map: { oneOf: ["a", "b"], default: "a" } },
    input: { fire: input.button() },
    state: { shots: field.array(32, field.int), said: field.list(250, field.text(8)) },
    step(world, { commands }) {
      const { shots, said } = world.state;
      for (const { seat, input } of world.players) shots[seat] += input.fire.presses;
      for (const { seat, text } of commands) {
        if (said.length < 250) said.push(`${seat}${text}`);
        if (text === "finish") world.finish();
        if (["lock", "unlock", "unready"].includes(text)) world.room[text]();
      }
    },
    result: ({ players }) => players.size,
    bot: () => () => {},
    ...changes,
  });
}

export async function bareRoom(definition, { seed = 1, room = {}, ...opening } = {}) {
  const clock = new VirtualClock(() => setImmediate()), game = rulesOf(definition);
  const label = { id: opening.id ?? MATCH, room: "den", isPublic: false }, reports = [];
  const callers = [], serials = new Map();
  const listener = new Proxy({}, {
    get: (_, name) => (...args) => {
      reports.push([name, args.at(-1)]);
      if (name !== "lapsed" || serials.get(args[1].index) !== args[1].serial) return;
      scene.call("unseat", args[1].index, "left", "The seat was given up.");
    },
  });
  const options = { ...DEFAULT_ROOM_OPTIONS, cipher: plainCipher, ...room };
  const config = { index: 0, count: 1, tickRate: 1000 / TICK_MS, maxLoad: 1, maxStepMs: 1200 };
  const system = { clock, unixMs: () => 0, isoTime: () => "", random: new Random(seed) };
  const shard = new SimulatedShard(
    { game, listener, system, config: { ...config, room: options, records: true } },
    2,
  );
  let serial = 0, epoch = 1;
  const scene = {
    ...{ clock, shard, game, callers },
    get hosted() {
      return shard.rooms[0];
    },
    get world() {
      return shard.rooms[0].world;
    },
    run: (ms) => clock.run(ms),
    /** The last argument of each report of that name. */
    told: (name) => reports.filter(([it]) => it === name).map(([, what]) => what),
    call: (method, ...args) => shard.call(method, label.id, ...args),
    replay: () => concatBytes(scene.told("recorded").map(({ bytes }) => bytes)),
    restore: (bytes = scene.replay()) =>
      clock.wait(shard.call("restore", { label, epoch: ++epoch, bytes })),
    /** Gives the shard's answer to a join for `seats`. */
    admit(seats, { grant, ...arrival } = {}) {
      serial++;
      for (const seat of seats) serials.set(seat, serial);
      const grants = seats.map((seat) => ({ ...grantOf(seat, serial), ...grant }));
      return clock.wait(scene.call("admit", { grants, presence: true, ...arrival }));
    },
    dial(ticket, network = "lan") {
      return callers[callers.length] = new Caller(scene, ticket, network, seed + callers.length);
    },
    /** Joins, and gives that half a second. */
    async join(seats, { network, ...arrival } = {}) {
      const caller = scene.dial((await scene.admit(seats, arrival)).ticket, network);
      await clock.run(500);
      return caller;
    },
  };
  const settings = resolveSettings(game.schema.settings);
  await clock.wait(shard.call("open", { label, epoch, settings, bots: [], ...opening }));
  (function beat() {
    for (const caller of callers) caller.update(clock.now());
    clock.after(TICK_MS / 2, beat);
  })();
  return scene;
}

export function grantOf(index, serial = 0) {
  return { index, serial, player: { id: `p${index}`, name: `P${index}`, data: "" } };
}

class Caller {
  /** The seats that it sends Inputs for. */
  seats;
  ready = false;
  isSilent = false;
  /** The newest presence, with `you`, and the Close. */
  shown;
  closed;
  /** How many messages of each type it has had, and the bytes of the documents among them. */
  heard = {};
  documentBytes = 0;
  /** Goes in its next datagram. */
  extra = [];
  #scene;
  #link;
  #up;
  #down;
  #path;
  #tick = 0;
  #presses = new Map();
  #commands = new Map();
  #wishes = NO_WISHES;
  #sender = new DocumentSender(WISHES_FORMAT);
  #receiver = new DocumentReceiver();

  constructor(scene, ticket, network, seed) {
    const keys = { ...ticket, sendKey: ticket.clientKey, receiveKey: ticket.serverKey };
    this.ticket = ticket;
    this.seats = [...seatsOf(ticket)];
    this.#scene = scene;
    this.#link = new Link(keys, plainCipher);
    [this.#up, this.#down] = [new LossyLink(network, seed), new LossyLink(network, ~seed)];
    this.#path = { address: `${seed}`, send: (bytes) => this.#down.send(bytes, scene.clock.now()) };
  }

  get presence() {
    return this.shown?.presence;
  }

  wish(changes) {
    this.#wishes = { ...this.#wishes, ...changes };
    this.#sender.set(encodeWishes(this.#wishes, this.#scene.game.schema.settings));
  }

  press(seat = this.seats[0]) {
    this.#presses.set(seat, (this.#presses.get(seat) ?? 0) + 1);
  }

  /** Sends text, or a typed command, until the seat's count has passed it. */
  say(text, { seat = this.seats[0], data } = {}) {
    const number = Math.max(
      this.#countOf(seat),
      (this.#commands.get(seat)?.at(-1)?.number ?? -1) + 1,
    );
    const command = data
      ? { type: "typedCommand", tick: 0, body: { type: text, data } }
      : { type: "command", text };
    this.#commands.set(seat, [...this.#commands.get(seat) ?? [], { ...command, number, seat }]);
  }

  leave() {
    this.extra.push({ type: "close", reason: "left", detail: "" });
  }

  update(nowMs) {
    for (let bytes; (bytes = this.#down.take(nowMs));) this.#receive(bytes, nowMs);
    if (!this.isSilent && !this.closed) this.#send(nowMs);
    for (let bytes; (bytes = this.#up.take(nowMs));) this.#scene.shard.receive(bytes, this.#path);
  }

  #countOf(seat) {
    return this.#scene.hosted?.world.players.at(seat)?.commandCount ?? 0;
  }

  #receive(datagram, nowMs) {
    assertLessOrEqual(datagram.length, MAX_DATAGRAM_BYTES);
    if (this.isSilent) return;
    const messages = this.#link.decrypt(datagram, nowMs, readServerMessages);
    for (const message of typeof messages === "string" ? [] : messages) {
      const { type } = message;
      this.heard[type] = (this.heard[type] ?? 0) + 1;
      if (type === "ack") this.ack = message;
      if (type === "challenge") this.extra.push(message);
      if (type === "close") this.closed = message;
      if (type === "documentAck") this.#sender.acknowledge(message);
      if (type !== "document") continue;
      this.documentBytes += datagram.length;
      const whole = this.#receiver.receive(message);
      if (whole) this.shown = decodePresence(whole, this.#scene.game.schema.settings);
    }
  }

  #send(nowMs) {
    const writer = this.#link.begin(nowMs), { input } = this.#scene.game, { ready } = this;
    const clientAckServerTick = this.#tick = this.#scene.hosted?.world.tick ?? this.#tick;
    const inputs = (this.seats.length > 0 ? this.seats : [0]).map((seat) => {
      const word = Int32Array.of((this.#presses.get(seat) ?? 0) % 8 << 1),
        newestTick = this.#tick + 2;
      return { type: "input", seat, ready, clientAckServerTick, newestTick, inputs: [word] };
    });
    writeInputs(writer, inputs, input, 200);
    const commands = this.seats.flatMap((seat) =>
      this.#commands.get(seat)?.filter(({ number }) => number >= this.#countOf(seat)).slice(0, 4) ??
        []
    );
    const documents = [this.#sender.next(nowMs, 100), this.#receiver.takeAck()];
    for (const message of [...commands, ...documents, ...this.extra.splice(0)]) {
      if (message) writeClientMessage(writer, message, input);
    }
    const datagram = this.#link.encrypt(writer);
    assertLessOrEqual(datagram.length, MAX_DATAGRAM_BYTES);
    this.#up.send(datagram, nowMs);
  }
}
