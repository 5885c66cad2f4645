import type { Simulation } from "../../engine/game/simulation.ts";
import { Writer } from "../protocol/bits.ts";
import type { CloseReason } from "../protocol/close.ts";
import { finish, type Slices } from "../protocol/slices.ts";
import { type Chunk, concatBytes, PREAMBLE, PREAMBLE_2, wrapRecord } from "./container.ts";
import { checkpointRecord, jsonRecord, type JsonRecords, KIND, writeFrame } from "./records.ts";

/** The most play that a seek or a restore has to simulate. */
const CHECKPOINT_SECONDS = 10;
/** Characters that are kept of a fault's message. */
const MAX_MESSAGE_LENGTH = 1000;

export type { Chunk };

/** What a replay says of its match, beyond what the world knows. */
export type Heading = Pick<
  JsonRecords["match"],
  "id" | "room" | "isPublic" | "epoch" | "startedAt"
>;

/** Records one epoch of a match. Every call is on the tick's path, so none does I/O. */
export class Recorder {
  /** The world to open the room with. */
  readonly world: Simulation;
  readonly #chunks: Chunk[] = [];
  /** The records of the chunk that is being filled. */
  readonly #records: Uint8Array[] = [];
  /** The payload of the frames record that is being filled. */
  readonly #frames = new Writer(256);
  /** The frame that is sealed and not yet stepped. */
  #sealed: Uint8Array | undefined;
  /** A large world's checkpoint, coded a slice on each tick. The frames after it wait for it. */
  #coding: Slices<Uint8Array> | undefined;
  #hasResult: boolean;
  /** Whether a whole tick has been made since the last checkpoint, and nothing has gone wrong. */
  #wantsCheckpoint = false;

  /** Goes on with a replay that ends at `world`. */
  constructor(world: Simulation, { hasResult = false } = {}) {
    this.world = world;
    this.#hasResult = hasResult;
  }

  /** Starts a replay at `world`: tick 0, or a world that was carried over from other rules. */
  static begin(world: Simulation, { id, room, isPublic, epoch, startedAt }: Heading): Recorder {
    const recorder = new Recorder(world), { rules, config, secret } = world.match;
    const input = rules.input.fields.map(({ kind, min, max }, i) => {
      return { name: rules.input.names[i], kind, min, max };
    });
    const commands = rules.input.commands.declared;
    const match = { game: rules.identity, ...config, seats: rules.maxPlayers, input, commands };
    const carried = world.tick > 0 ? { carriedAt: world.tick } : {};
    const head = jsonRecord("match", {
      id,
      room,
      isPublic,
      epoch,
      startedAt,
      ...match,
      ...carried,
      secret,
    });
    // The requests to a door are among the commands.
    recorder.#records.push(commands ? PREAMBLE_2 : PREAMBLE, head);
    recorder.#checkpointNow();
    return recorder;
  }

  sealed(_tick: number, frame: Uint8Array): void {
    this.#sealed = frame;
  }

  stepped(world: Simulation, hash: number): void {
    writeFrame(this.#frames, world.tick, this.#sealed!, hash);
    this.#sealed = undefined;
    this.#wantsCheckpoint = true;
    // None follows the result, so that a store which keeps only the newest part keeps that too.
    if (world.tick % world.ticks(CHECKPOINT_SECONDS) === 0 && !this.#hasResult) {
      this.#beginCheckpoint(hash);
    }
    const slice = this.#coding?.next();
    if (slice?.done) this.#addCheckpoint(slice.value);
  }

  /** A restored room finishes again. The first result stands. */
  finished({ tick, players, result = null }: JsonRecords["result"]): void {
    if (!this.#hasResult) this.#add(jsonRecord("result", { tick, players, result }));
    this.#hasResult = true;
  }

  faulted(message: string, tick: number, overtime?: JsonRecords["fault"]["overtime"]): void {
    this.#wantsCheckpoint = false;
    const frame = this.#sealed && [...this.#sealed];
    message = message.slice(0, MAX_MESSAGE_LENGTH);
    this.#add(jsonRecord("fault", { tick, message, frame, overtime }));
  }

  /** The last call but for `take`. After `restarting`, the match goes on in another epoch. */
  closed(reason: CloseReason, seniority?: readonly number[]): void {
    // So that the next server has no ticks to play again, which edited code would play otherwise.
    if (reason === "restarting" && (this.#wantsCheckpoint || this.#coding) && !this.#hasResult) {
      this.#checkpointNow();
    }
    this.#add(jsonRecord("stop", { reason, seniority }));
  }

  /** Finishes a checkpoint that is being coded, so that `take` holds nothing back. */
  settle(): void {
    if (this.#coding) this.#addCheckpoint(finish(this.#coding));
  }

  /** What has been recorded since the last call, up to a checkpoint that is still being coded. */
  take(): Chunk[] {
    if (!this.#coding) this.#endChunk();
    return this.#chunks.splice(0);
  }

  #beginCheckpoint(hash: number): void {
    this.#wantsCheckpoint = false;
    this.#endChunk();
    this.#coding = checkpointRecord(this.world, hash);
  }

  #checkpointNow(): void {
    this.#beginCheckpoint(this.world.hash());
    this.settle();
  }

  #addCheckpoint(record: Uint8Array): void {
    this.#coding = undefined;
    // Joining a large one to the frames that have waited for it would be one more copy of it.
    if (this.#frames.length > 0) this.#chunks.push({ bytes: record, isCheckpoint: true });
    else this.#records.push(record);
  }

  /** What ends a match must not wait, so a checkpoint that is not yet whole is left out. */
  #add(record: Uint8Array): void {
    this.#coding = undefined;
    this.#endFrames();
    this.#records.push(record);
  }

  #endChunk(): void {
    this.#endFrames();
    if (this.#records.length === 0) return;
    const records = this.#records.splice(0);
    const bytes = records.length === 1 ? records[0] : concatBytes(records);
    this.#chunks.push({ bytes, isCheckpoint: bytes[0] === KIND.checkpoint });
  }

  #endFrames(): void {
    if (this.#frames.length === 0) return;
    this.#records.push(wrapRecord(KIND.frames, this.#frames.view()));
    this.#frames.truncate();
  }
}
