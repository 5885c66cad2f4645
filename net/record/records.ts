// What each kind of record holds. The frequent ones are packed, and the rare ones are JSON, to
// which a later release can add members without a new format.
import { CommandFormat, type DeclaredCommands } from "../../engine/game/command_format.ts";
import { MAX_ID_BYTES, MAX_NAME_BYTES } from "../../engine/game/frame.ts";
import type { InputField } from "../../engine/game/input.ts";
import { type MatchConfig, MAX_TICK_RATE, MIN_TICK_RATE } from "../../engine/game/match_config.ts";
import { MAX_PLAYERS } from "../../engine/game/definition.ts";
import type { GameIdentity } from "../../engine/game/rules.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { decodeText, encodeText } from "../../engine/state/text.ts";
import { MalformedError, Reader, Writer } from "../protocol/bits.ts";
import { JsonObject } from "../protocol/json_object.ts";
import { MAX_TICK } from "../protocol/limits.ts";
import type { Slices } from "../protocol/slices.ts";
import { codeState } from "../protocol/state_codec.ts";
import { wrapInSlices, wrapRecord } from "./container.ts";

/** The first byte of each kind of record. */
export const KIND = {
  match: 1,
  frames: 2,
  checkpoint: 3,
  epoch: 4,
  result: 5,
  fault: 6,
  stop: 7,
  build: 128,
} as const;

export { FIRST_OPTIONAL_KIND } from "./container.ts";

/** One of a game's input fields, as far as a frame's bytes depend on it. */
export interface InputRange extends Pick<InputField, "kind" | "min" | "max"> {
  readonly name: string;
}

/** What each JSON record holds. */
export interface JsonRecords {
  /** The first record: all that tick 0 follows from, and all that it takes to read a frame. */
  readonly match: MatchConfig & {
    readonly id: string;
    readonly room: string;
    readonly isPublic: boolean;
    readonly epoch: number;
    readonly startedAt: string;
    readonly game: GameIdentity;
    readonly seats: number;
    readonly input: readonly InputRange[];
    /** For a game with typed commands. */
    readonly commands?: DeclaredCommands;
    /** For a match that was carried over from other rules, the tick of its first checkpoint. */
    readonly carriedAt?: number;
    /** In a game with views, what secret chance follows from. */
    readonly secret?: string;
  };
  /** The room was restored here. */
  readonly epoch: { readonly epoch: number };
  /** The game finished on `tick`, with these players seated. */
  readonly result: {
    readonly tick: number;
    readonly players: readonly { seat: number; id: string; name: string; team?: string }[];
    readonly result: unknown;
  };
  /** The game threw on `tick`, over this frame, or with no frame outside its `step`. */
  readonly fault: {
    readonly tick: number;
    readonly message: string;
    readonly frame?: number[];
    /** Set if the game did not throw: a call did not return, or its ticks took too long. */
    readonly overtime?: "hang" | "overrun";
  };
  /** The room closed. After `restarting` it may go on, and after any other reason it is over. */
  readonly stop: {
    readonly reason: string;
    /** In a game with `rematch`, the people's seats, with the longest seated first. */
    readonly seniority?: readonly number[];
  };
}

/** The frames of ticks in a row, each with the hash of the world after it. */
export interface FrameRun {
  readonly firstTick: number;
  readonly frames: Uint8Array[];
  readonly hashes: number[];
}

/** A seat as the next frame will find it. */
export interface SeatState {
  readonly seat: number;
  readonly id: string;
  readonly name: string;
  readonly missed: number;
  readonly words: readonly number[];
}

/** A whole world. Its seats are repeated outside the State, which only the game can read. */
export interface Checkpoint {
  readonly tick: number;
  readonly hash: number;
  readonly seats: readonly SeatState[];
  readonly state: Uint8Array;
}

/** A record's own length bounds its texts. */
function texts(object: JsonObject, ...names: string[]): void {
  for (const name of names) object.text(name, Infinity);
}

function counts(object: JsonObject, ...names: string[]): void {
  for (const name of names) object.integer(name, 0, Number.MAX_SAFE_INTEGER);
}

/** Each throws a `ShapeError` unless the record has the members of its kind. */
const CHECKS: Record<keyof JsonRecords, (record: JsonObject) => void> = {
  match(record) {
    texts(record, "id", "room", "startedAt");
    record.flag("isPublic");
    counts(record, "epoch");
    texts(record.object("game"), "name");
    counts(record.object("game"), "version", "simulation", "checksum");
    record.integer("seed", -(2 ** 31), 2 ** 31 - 1);
    record.integer("tickRate", MIN_TICK_RATE, MAX_TICK_RATE);
    record.scalars("settings");
    record.ifHas("isPrivate")?.flag("isPrivate");
    record.ifHas("secret")?.matching("secret", /^[0-9a-f]{64}$/, "32 bytes in hex");
    record.integer("seats", 1, MAX_PLAYERS);
    for (const field of record.objects("input")) {
      texts(field, "name", "kind");
      for (const end of ["min", "max"]) field.integer(end, -(2 ** 16), 2 ** 16);
    }
    for (const type of record.ifHas("commands")?.object("commands").objects("types") ?? []) {
      texts(type, "name");
    }
  },
  epoch: (record) => counts(record, "epoch"),
  result(record) {
    counts(record, "tick");
    for (const player of record.objects("players")) {
      counts(player, "seat");
      texts(player, "id", "name");
    }
  },
  fault(record) {
    counts(record, "tick");
    texts(record, "message");
    record.ifHas("frame")?.integers("frame", 0, 255);
  },
  stop(record) {
    texts(record, "reason");
    record.ifHas("seniority")?.integers("seniority", 0, MAX_PLAYERS - 1);
  },
};

/** A whole JSON record. */
export function jsonRecord<K extends keyof JsonRecords>(
  kind: K,
  value: JsonRecords[K],
): Uint8Array {
  return wrapRecord(KIND[kind], encodeText(JSON.stringify(value)));
}

/** What the payload of a JSON record holds. Throws a {@linkcode MalformedError}. */
export function readJson<K extends keyof JsonRecords>(
  kind: K,
  payload: Uint8Array,
): JsonRecords[K] {
  try {
    const value = JSON.parse(decodeText(payload));
    CHECKS[kind](new JsonObject(value, "it"));
    // It throws on a shape that is none.
    if (kind === "match") new CommandFormat(value.commands);
    return value;
  } catch {
    // Bad syntax is one more way not to have the shape.
    throw new MalformedError(`It is not a ${kind} record.`);
  }
}

/** Adds a tick to the payload of a frames record. */
export function writeFrame(payload: Writer, tick: number, frame: Uint8Array, hash: number): void {
  if (payload.length === 0) payload.varint(tick);
  payload.bytes(frame);
  payload.bits(hash, 32);
}

/** What the payload of a frames record holds. Throws a {@linkcode MalformedError}. */
export function readFrameRun(payload: Uint8Array): FrameRun {
  const reader = new Reader(payload);
  const run: FrameRun = { firstTick: reader.varint(MAX_TICK), frames: [], hashes: [] };
  do {
    run.frames.push(reader.bytes(payload.length));
    run.hashes.push(reader.bits(32) | 0);
  } while (!reader.done);
  return run;
}

/** A whole checkpoint record, of the world as it is at the first slice. */
export function* checkpointRecord(world: Simulation, hash: number): Slices<Uint8Array> {
  const writer = new Writer(), { size } = world.match.rules.input;
  writer.varint(world.tick);
  writer.bits(hash, 32);
  writer.varint(world.players.size);
  for (const { seat, id, name, missedTicks } of world.players) {
    writer.varint(seat);
    writer.text(id, MAX_ID_BYTES);
    writer.text(name, MAX_NAME_BYTES);
    writer.varint(missedTicks > 0 ? 1 : 0);
    for (let i = 0; i < size; i++) writer.zigzag(world.block.words[world.inputAt(seat) + i]);
  }
  const state = yield* codeState(world);
  writer.varint(state.length);
  return yield* wrapInSlices(KIND.checkpoint, [writer.view(), state]);
}

/** What the payload of a checkpoint holds. Throws a {@linkcode MalformedError}. */
export function readCheckpoint(payload: Uint8Array, match: JsonRecords["match"]): Checkpoint {
  const reader = new Reader(payload);
  const tick = reader.varint(MAX_TICK), hash = reader.bits(32) | 0;
  const seats = Array.from({ length: reader.varint(match.seats) }, () => ({
    seat: reader.varint(match.seats - 1),
    id: reader.text(MAX_ID_BYTES),
    name: reader.text(MAX_NAME_BYTES),
    missed: reader.varint(1),
    words: match.input.map(() => reader.zigzag()),
  }));
  return { tick, hash, seats, state: reader.bytes(payload.length) };
}
