import type { Game } from "../../engine/game/contract.ts";
import type { FrameData } from "../../engine/game/frame.ts";
import { Match } from "../../engine/game/match.ts";
import { identityMismatch, rulesOf } from "../../engine/game/rules.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { decodeFrame } from "../protocol/frame_codec.ts";
import { decodeState } from "../protocol/state_codec.ts";
import { messageOf, ReplayError } from "./error.ts";
import type { Recording } from "./recording.ts";
import type { Checkpoint } from "./records.ts";

/** A world that moves through a recording, and is held to its hashes. */
export class Playhead {
  readonly world: Simulation;
  /** The frame that it took last. */
  readonly frame: FrameData;
  readonly #recording: Recording;
  /** False after an error, which leaves the world half made. */
  #isSound = true;

  /** Starts at tick 0. Throws a {@linkcode ReplayError} unless `game` is the recorded one. */
  constructor(recording: Recording, game: Game) {
    const rules = rulesOf(game), { seed, tickRate, settings, isPrivate, secret } = recording.match;
    expectGame(recording, game);
    this.#recording = recording;
    this.frame = rules.createFrame();
    try {
      this.world = new Match(game, { seed, tickRate, settings, isPrivate, secret }).createWorld();
    } catch (cause) {
      throw new ReplayError(`Tick 0 cannot be made: ${messageOf(cause)}`, { tick: 0, cause });
    }
    const start = recording.checkpointBy(0);
    if (start) this.expectHash(start.hash);
  }

  /** Goes on one tick, or over a gap. False at the end. */
  step(): boolean {
    const tick = this.world.tick + 1, frame = this.#recording.frameAt(tick);
    if (frame) {
      this.play(frame.bytes);
      this.expectHash(frame.hash);
    } else if (tick <= this.#recording.lastTick) {
      this.load(this.#recording.checkpointAfter(this.world.tick)!);
    } else return false;
    return true;
  }

  /** Goes to `tick`, or to the nearest later one that is recorded, or else to the last. */
  seek(tick: number): void {
    const { world } = this, checkpoint = this.#recording.checkpointBy(tick);
    if (!this.#isSound || world.tick > tick || world.tick < (checkpoint?.tick ?? 0)) {
      if (checkpoint) this.load(checkpoint);
      else world.copyFrom(world.match.origin);
      this.#isSound = true;
    }
    while (world.tick < tick && this.step());
  }

  /** Becomes the world in `checkpoint`. */
  load({ tick, hash, state }: Checkpoint): void {
    try {
      decodeState(state, this.world);
    } catch (cause) {
      throw this.#failure(tick, `has a checkpoint that cannot be read: ${messageOf(cause)}`, cause);
    }
    if (this.world.tick !== tick) throw this.#failure(tick, "has another tick's checkpoint.");
    this.expectHash(hash);
  }

  /** Takes one frame. What the game throws is the `cause` of the {@linkcode ReplayError}. */
  play(frame: Uint8Array): void {
    const tick = this.world.tick + 1;
    try {
      decodeFrame(frame, this.world, this.frame);
    } catch (error) {
      throw this.#failure(tick, `has a frame that cannot be read: ${messageOf(error)}`);
    }
    try {
      this.world.advance(this.frame);
    } catch (cause) {
      throw this.#failure(tick, `makes the game throw: ${messageOf(cause)}`, cause);
    }
  }

  /** Throws a {@linkcode ReplayError} unless the world has this hash. */
  expectHash(recorded: number): void {
    const hash = this.world.hash();
    if (hash === recorded) return;
    const hashes = `its hash is ${formatHash(hash)}, and ${formatHash(recorded)} was recorded`;
    throw this.#failure(this.world.tick, `does not play as it was recorded: ${hashes}.`);
  }

  #failure(tick: number, what: string, cause?: unknown): ReplayError {
    this.#isSound = false;
    return new ReplayError(`Tick ${tick} ${what}`, { tick, cause });
  }
}

/** Throws a {@linkcode ReplayError} unless `game` is the recorded one. `how` ends the advice. */
export function expectGame(recording: Recording, game: Game, how = ""): void {
  const mismatch = identityMismatch(rulesOf(game).identity, recording.match.game);
  if (!mismatch) return;
  const remedy = `To play it, use the game and the release that recorded it${how}.`;
  throw new ReplayError(`The replay was recorded with ${mismatch}. ${remedy}`);
}

/** A hash as eight hexadecimal digits. */
export function formatHash(hash: number): string {
  return (hash >>> 0).toString(16).padStart(8, "0");
}
