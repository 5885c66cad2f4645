import { carry, carrySettings } from "../../engine/game/carry.ts";
import type { SeatChange } from "../../engine/game/frame.ts";
import { Match } from "../../engine/game/match.ts";
import type { Rules } from "../../engine/game/rules.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { CarryError } from "../../engine/state/carry.ts";
import { machine } from "../../net/host/server/machine.ts";
import type { MatchLabel } from "../../net/lobby/listing.ts";
import { isHouseBot } from "../../net/lobby/shard/house_bots.ts";
import type { TimeLimit } from "../../net/lobby/shard/time_limit.ts";
import { randomSecret } from "../../net/lobby/system.ts";
import { FrameEncoder } from "../../net/protocol/frame_codec.ts";
import { type Chunk, concatBytes } from "../../net/record/container.ts";
import { ReplayError } from "../../net/record/error.ts";
import { readFrames } from "../../net/record/frames.ts";
import { Playhead } from "../../net/record/playhead.ts";
import { Recorder } from "../../net/record/recorder.ts";
import { Recording } from "../../net/record/recording.ts";
import { jsonRecord } from "../../net/record/records.ts";

/** A match's next epoch. */
export interface Sequel {
  /** The start of its replay. */
  readonly chunks: readonly Chunk[];
  /** What its room is restored from: those, and what the last room said as it stopped. */
  readonly bytes: Uint8Array;
  /** Why it could not go on from its last good tick, as a sentence. */
  readonly notice: string | undefined;
}

/** How a match is to go on. */
export interface SequelOptions {
  /** Whether to start from tick 0, even if its world could be carried over. */
  readonly restart: boolean;
  readonly tickRate: number;
  readonly limit: TimeLimit;
}

/** What it takes to go on with one match under other rules: the newest part of its record. */
export class KeptMatch {
  readonly label: MatchLabel;
  epoch = 1;
  #game: Rules;
  #head: Uint8Array | undefined;
  /** The newest checkpoint, and what follows it: ten seconds at most. */
  #tail: Uint8Array[] = [];
  /** What each seat's player joined with. No world has it, and a fresh start needs it. */
  readonly #joinData: string[] = [];

  constructor(label: MatchLabel, game: Rules) {
    this.label = label;
    this.#game = game;
  }

  /** The id of its present epoch's replay. Other rules need another file. */
  get replayId(): string {
    return this.#replayIdOf(this.epoch);
  }

  /** Whether the first chunk of that replay has come. */
  get hasHead(): boolean {
    return this.#head !== undefined;
  }

  append({ bytes, isCheckpoint }: Chunk): void {
    if (!this.#head) return void (this.#head = bytes);
    if (isCheckpoint && this.#tail.length > 0) {
      this.#read();
      this.#tail = [];
    }
    this.#tail.push(bytes);
  }

  /** Works out its next epoch under `game`, and changes nothing. Throws what that game throws. */
  sequel(game: Rules, options: SequelOptions): Sequel {
    const recording = this.#read(), { chunks, notice } = this.#follow(recording, game, options);
    const stop = jsonRecord("stop", { reason: "restarting", seniority: recording.seniority });
    return { chunks, bytes: concatBytes([...chunks.map(({ bytes }) => bytes), stop]), notice };
  }

  #follow(
    recording: Recording,
    game: Rules,
    { restart, tickRate, limit }: SequelOptions,
  ): Omit<Sequel, "bytes"> {
    const { world: last, notice } = this.#lastGoodWorld(recording), { config } = last.match;
    const settings = carrySettings(config.settings, this.#game, game);
    // Rules without `room` were told neither this, nor who is a bot.
    const isPrivate = !this.label.isPublic;
    const secret = (restart ? undefined : last.match.secret) ?? randomSecret(machine.random);
    const match = limit.run(
      "level or setup",
      () => new Match(game, { ...config, tickRate, settings, isPrivate, secret }),
    );
    const startAgain = (): Chunk[] => limit.run("step", () => this.#startAgain(match, last));
    if (restart) return { chunks: startAgain(), notice: "It has started again." };
    try {
      if (tickRate !== config.tickRate) throw new CarryError("the tick rate has changed");
      return { chunks: this.#begin(carry(last, match)).take(), notice };
    } catch (error) {
      if (!(error instanceof CarryError)) throw error;
      const why = `It has started again, because ${error.message}.`;
      return { chunks: startAgain(), notice: why };
    }
  }

  /** Moves on to that epoch. Its chunks must follow. */
  advance(game: Rules): void {
    this.epoch++;
    this.#game = game;
    this.#head = undefined;
    this.#tail = [];
  }

  #read(): Recording {
    const recording = new Recording(concatBytes([this.#head!, ...this.#tail]));
    for (const { changes } of readFrames(recording)) {
      for (const change of changes) {
        if (change.kind === "joined") this.#joinData[change.seat] = change.data;
      }
    }
    return recording;
  }

  #lastGoodWorld(recording: Recording): { world: Simulation; notice?: string } {
    const playhead = new Playhead(recording, this.#game);
    try {
      playhead.seek(recording.lastTick);
      return { world: playhead.world };
    } catch (error) {
      if (!(error instanceof ReplayError)) throw error;
      const checkpoint = recording.checkpoints.at(-1)!;
      playhead.load(checkpoint);
      const notice =
        `It has gone back to tick ${checkpoint.tick}, because the same inputs did not ` +
        `play the same way twice. Run sync-test.`;
      return { world: playhead.world, notice };
    }
  }

  /** A new match, whose first frame gives everyone in `last` the same seat. */
  #startAgain(match: Match, last: Simulation): Chunk[] {
    const world = match.createWorld(), recorder = this.#begin(world);
    const frame = match.rules.createFrame();
    for (const { seat, id, name } of last.players) {
      const player = { id, name, data: this.#joinData[seat] }, { door } = world.seating;
      const standing = { ...last.seating.door?.standingOf(seat), isBot: isHouseBot(id) };
      const entrant = door?.entrantOf({ ...player, ...standing });
      const joined: SeatChange = { kind: "joined", seat, ...player, entrant };
      if (seat < world.players.capacity) frame.changes.push(joined);
    }
    recorder.sealed(1, new FrameEncoder(world).encode(frame));
    world.advance(frame);
    recorder.stepped(world, world.hash());
    return recorder.take();
  }

  #begin(world: Simulation): Recorder {
    const epoch = this.epoch + 1, startedAt = new Date().toISOString();
    return Recorder.begin(world, { ...this.label, id: this.#replayIdOf(epoch), epoch, startedAt });
  }

  #replayIdOf(epoch: number): string {
    return epoch === 1 ? this.label.id : `${this.label.id}-${epoch}`;
  }
}
