import type { Game, Schema } from "../../engine/game/contract.ts";
import type { GameIdentity } from "../../engine/game/rules.ts";
import type { Settings } from "../../engine/game/settings.ts";
import type { RecordedBuild } from "./build.ts";
import { type Playback, startPlayback } from "./playback.ts";
import { expectGame } from "./playhead.ts";
import { readFrames, readPlayers, type RecordedFrame, type RecordedPlayer } from "./frames.ts";
import { type Gap, Recording } from "./recording.ts";
import { verify } from "./verify.ts";

export type { Playback };

/**
 * A recorded match. Only {@linkcode play} and {@linkcode verify} need its game, so all the rest can
 * be read of a replay of any age.
 *
 * ```ts no-assert
 * import { type Game, Replay } from "@tickwire/tickwire";
 *
 * function worldAtOneMinute(file: Uint8Array, game: Game) {
 *   const replay = Replay.open(file);
 *   const playback = replay.play(game);
 *   playback.seek(60 * replay.tickRate);
 *   return playback.world;
 * }
 * ```
 */
export class Replay {
  /** The match's id. */
  readonly match: string;
  /** The room's name. */
  readonly room: string;
  /** When the room opened, in ISO 8601. */
  readonly startedAt: string;
  /** The game that it was recorded with. */
  readonly game: GameIdentity;
  /** The builds that ran it, oldest first: one, unless it was restored under other code. */
  readonly builds: readonly RecordedBuild[];
  /** The match's seed. */
  readonly seed: number;
  /** Ticks in a second. */
  readonly tickRate: number;
  /** The room's settings. */
  readonly settings: Settings;
  /** The last tick that it holds. */
  readonly lastTick: number;
  /** The stretches that a failing disk or store lost. */
  readonly gaps: readonly Gap[];
  /** Whether it has no end: the server crashed, or is still writing it. */
  readonly cutShort: boolean;
  /** What the game's `result` gave; `undefined` if the match did not finish. */
  readonly result: unknown;
  readonly #recording: Recording;
  #players: RecordedPlayer[] | undefined;

  private constructor(file: Uint8Array) {
    const recording = this.#recording = new Recording(file), { match } = recording;
    this.match = match.id;
    this.room = match.room;
    this.startedAt = match.startedAt;
    this.game = match.game;
    this.builds = recording.builds;
    this.seed = match.seed;
    this.tickRate = match.tickRate;
    this.settings = match.settings;
    this.lastTick = recording.lastTick;
    this.gaps = recording.gaps;
    this.cutShort = recording.stopReason === undefined || recording.wholeBytes < file.length;
    this.result = recording.result?.result;
  }

  /**
   * Reads a `.replay` file's bytes, up to the last whole record. Throws a `ReplayError` if they are
   * damaged, of another kind, or of a newer format.
   */
  static open(file: Uint8Array): Replay {
    return new Replay(file);
  }

  /** Everyone who held a seat, in the order of joining. */
  get players(): readonly RecordedPlayer[] {
    return this.#players ??= readPlayers(this.#recording);
  }

  /** Every frame, in order. */
  frames(): IterableIterator<RecordedFrame> {
    return readFrames(this.#recording);
  }

  /** Plays all of it, and throws a `ReplayError` with the first tick that is not as recorded. */
  verify(game: Game): void {
    verify(this.#recording, this.#recorded(game));
  }

  /**
   * Starts playing at tick 0. Throws a `ReplayError` unless `game` and this engine are the recorded
   * ones. `playReplay`, of `tickwire/host`, plays a file of any release.
   */
  play<T extends Schema>(game: Game<T>): Playback<T> {
    return startPlayback(this.#recording, this.#recorded(game)) as unknown as Playback<T>;
  }

  /** The same, with only what the player in `seat` could see and hear, in a game with `views`. */
  playAs<T extends Schema>(game: Game<T>, seat: number): Playback<T> {
    return startPlayback(this.#recording, this.#recorded(game), seat) as unknown as Playback<T>;
  }

  #recorded(game: Game): Game {
    expectGame(this.#recording, game, `, as \`await playReplay(file)\` of tickwire/host does`);
    return game;
  }
}
