// Datagrams, thrown at a real room and a real client in the middle of a match.
import { equalBytes } from "@noble/ciphers/utils.js";
import type { Game } from "../../engine/game/contract.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import type { Random } from "../../engine/math/random.ts";
import { diffBlocks } from "../../engine/state/diff.ts";
import arena from "../../games/arena/mod.ts";
import football from "../../games/football/mod.ts";
import { StateAssembler } from "../../net/client/state_assembler.ts";
import { MalformedError, Reader, Writer } from "../../net/protocol/bits.ts";
import { TAG_BYTES } from "../../net/protocol/cipher.ts";
import { type ClientMessage, writeClientMessage } from "../../net/protocol/client_messages.ts";
import { STATE_PART_BYTES } from "../../net/protocol/limits.ts";
import { Encryption, MAX_PLAIN_BYTES, sessionOf } from "../../net/protocol/encryption.ts";
import { readServerMessages, writeServerMessage } from "../../net/protocol/server_messages.ts";
import { decodeState, encodeState } from "../../net/protocol/state_codec.ts";
import type { Ticket } from "../../net/protocol/ticket.ts";
import { concatBytes } from "../../net/record/container.ts";
import { plainCipher } from "../../net/simulator/plain_cipher.ts";
import { Simulator, type SimulatorOptions } from "../../net/simulator/simulator.ts";
import { asPart, somePresence, someWishes } from "./documents.ts";
import { mutateBytes } from "./mutate.ts";
import { check, type Note, type Target } from "./target.ts";

/** Cases that are made of each real datagram, at most. */
const BURST = 16;
/** A peer that has sent this many has often wedged itself, and makes way for a fresh one. */
const CASES_PER_SESSION = 300;

/** Before decryption: no changed datagram is believed or answered, by either end. */
export const encryptedDatagrams: Target = {
  share: 10,
  run(random, cases, note) {
    const match = liveMatch(random), { room, counters, peers: [peer] } = match;
    const stranger = { address: "elsewhere", send: () => check(false, "A forgery was answered.") };
    const forge = (isBelieved: (forgery: Uint8Array) => boolean) => (datagram: Uint8Array) => {
      for (let i = 0; i < BURST; i++, cases--) {
        const forgery = mutateBytes(random, datagram), isChanged = !equalBytes(forgery, datagram);
        check(!isChanged || !isBelieved(forgery), "A forgery was believed.");
        note(isChanged ? "dropped" : "unchanged");
      }
      return datagram;
    };
    peer.tamperUp = forge((forgery) => {
      const before = counters.datagramsIn + counters.drops.malformed;
      room.receive(forgery, stranger, match.nowMs);
      return counters.datagramsIn + counters.drops.malformed > before;
    });
    peer.tamperDown = forge((forgery) => {
      const before = peer.client.totals.droppedDatagrams;
      peer.client.receive(forgery, peer.localMs);
      return peer.client.totals.droppedDatagrams === before;
    });
    match.run({ seconds: 3600, until: () => cases <= 0 });
    checkUnharmed(match);
  },
};

/** After decryption, from a client that holds real keys: the room and the others play on. */
export const clientDatagrams: Target = {
  share: 17,
  run(random, cases, note) {
    const room = { datagramsPerSecond: 1e6 }, writer = new Writer();
    const match = liveMatch(random, { cipher: plainCipher, room }), { counters } = match;
    const { input } = match.simulation.match.rules;
    turnHostile(match, { end: "client", cases, note }, (plain, deliver) => {
      writeClientMessage(writer.truncate(), rareMessage(random, match.simulation), input);
      const sound = random.int(0, 1) ? plain : concatBytes([plain, writer.view()]);
      const before = counters.datagramsIn;
      deliver(mutateBytes(random, sound));
      return counters.datagramsIn > before;
    });
  },
};

/** After decryption, from a server that holds real keys: the client throws nothing. */
export const serverDatagrams: Target = {
  share: 15,
  run(random, cases, note) {
    // A frame that no room would seal may make the game throw, which closes the client as a fault.
    const listener = { faulted(): void {} };
    const match = liveMatch(random, { cipher: plainCipher, room: { stateEvery: 8 }, listener });
    turnHostile(match, { end: "server", cases, note }, (plain, deliver) => {
      const { totals } = match.clients[0], before = totals.droppedDatagrams;
      const { tick, match: { rules } } = match.simulation, writer = new Writer();
      if (random.int(0, 3) === 0) {
        writeServerMessage(writer, asPart(somePresence(random, rules.schema.settings ?? {}), tick));
      }
      deliver(mutateBytes(random, concatBytes([plain, writer.view()])));
      return totals.droppedDatagrams === before;
    });
  },
};

/** The parts of a State, and the State in them: no world but the sender's comes out. */
export const stateParts: Target = {
  share: 10,
  run(random, cases, note) {
    const match = liveMatch(random, { cipher: plainCipher, players: 4 });
    const world = match.simulation;
    const state = encodeState(world), spare = world.match.createWorld();
    for (let i = 0; i < cases; i++) {
      const spoilsState = random.int(0, 1) === 0;
      const messages = partsOf(spoilsState ? mutateBytes(random, state) : state, world.tick);
      if (!spoilsState) {
        const at = random.int(0, messages.length - 1);
        messages.splice(at, random.int(0, 1), mutateBytes(random, messages[at]));
      }
      try {
        const isWhole = assemble(messages, spare);
        check(
          !isWhole || diffBlocks(spare.block, world.block).length === 0,
          "It took a wrong State.",
        );
        note(isWhole ? "whole" : "unfinished");
      } catch (error) {
        if (!(error instanceof MalformedError)) throw error;
        note("malformed");
      }
    }
  },
};

function liveMatch(random: Random, options: SimulatorOptions = {}): Simulator {
  const client = { mode: random.pick(["rollback", "lockstep"] as const) };
  const game = random.pick<Game>([arena, football]);
  const match = new Simulator(game, { seed: random.bits(), client, ...options });
  match.run({ seconds: 2 });
  return match;
}

/** The second client was sent nothing odd, and must have noticed nothing. */
function checkUnharmed(match: Simulator): void {
  const { status, totals } = match.clients[1];
  check(status === "live" && totals.desyncs === 0, "A bystander was harmed.");
}

/**
 * Puts a burst of what `forge` delivers in front of each datagram that one end of the first client's
 * session sends. `forge` says whether the other end took it.
 */
function turnHostile(
  match: Simulator,
  { end, cases, note }: { end: "client" | "server"; cases: number; note: Note },
  forge: (plain: Uint8Array, deliver: (plain: Uint8Array) => void) => boolean,
): void {
  const [peer] = match.peers, encryptions = new WeakMap<Ticket, Encryption>();
  const tamper = (real: Uint8Array): Uint8Array => {
    const ticket = peer.ticket!, { clientKey: key } = ticket;
    if (sessionOf(real) !== ticket.session) return real;
    const keys = { ...ticket, sendKey: key, receiveKey: key };
    const encryption = encryptions.get(ticket) ?? new Encryption(keys, plainCipher);
    encryptions.set(ticket, encryption);
    const plain = real.slice(Encryption.datagramBytes(0) - TAG_BYTES, -TAG_BYTES);
    const deliver = (forgery: Uint8Array): void => {
      const datagram = encryption.encrypt(forgery.subarray(0, MAX_PLAIN_BYTES));
      if (end === "client") match.room.receive(datagram, peer.path, match.nowMs);
      else peer.client.receive(datagram, peer.localMs);
    };
    // Only now and then until it is in, or it would never get in.
    const count = peer.client.status === "live" ? BURST : 1;
    for (let i = 0; i < count; i++, cases--) note(forge(plain, deliver) ? "read" : "malformed");
    return encryption.encrypt(plain);
  };
  peer[end === "client" ? "tamperUp" : "tamperDown"] = tamper;
  while (cases > 0 && match.world.phase !== "finished") {
    match.restartClient(0);
    const endCases = Math.max(cases - CASES_PER_SESSION, 0);
    match.run({ seconds: 1, until: () => cases <= endCases || !!peer.client.closed });
  }
  checkUnharmed(match);
}

/** A message that a sound match seldom has. */
function rareMessage(random: Random, { tick, match }: Simulation): ClientMessage {
  const past = Math.max(tick - random.int(0, 100), 0), count = random.int(0, 40);
  const differences = [{ field: "tanks[0].health", left: 1, right: -1 }];
  return random.pick<ClientMessage>([
    { type: "frameRequest", firstTick: past, count },
    { type: "stateRequest", mismatchTick: past },
    { type: "stateAck", tick, firstMissing: 0, received: Uint8Array.of(random.bits()) },
    { type: "command", number: count % 4, text: "team left" },
    { type: "desyncReport", mismatchTick: past, differences },
    { type: "challenge", token: random.bits() },
    { type: "command", seat: count % 3, number: count % 4, text: "team right" },
    {
      type: "input",
      seat: count % 3,
      ready: true,
      clientAckServerTick: past,
      newestTick: tick,
      inputs: [],
    },
    asPart(someWishes(random, match.rules.schema.settings ?? {}), tick),
    { type: "documentAck", version: count % 4, received: random.bits() >>> 0 },
  ]);
}

/** A State as the messages that carry it. */
function partsOf(state: Uint8Array, tick: number): Uint8Array[] {
  const parts = Math.max(Math.ceil(state.length / STATE_PART_BYTES), 1);
  return Array.from({ length: parts }, (_, part) => {
    const writer = new Writer(), at = part * STATE_PART_BYTES;
    const bytes = state.subarray(at, at + STATE_PART_BYTES);
    writeServerMessage(writer, { type: "state", tick, part, parts, bytes });
    return writer.view();
  });
}

/** Whether the messages make a State that has its hash. Throws a `MalformedError` if it has not. */
function assemble(messages: Uint8Array[], world: Simulation): boolean {
  const assembler = new StateAssembler();
  for (const message of messages.flatMap((bytes) => readServerMessages(new Reader(bytes)))) {
    const state = message.type === "state" && assembler.add(message);
    assembler.takeAck();
    if (!state) continue;
    decodeState(state, world);
    return true;
  }
  return false;
}
