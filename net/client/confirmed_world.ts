import type { Simulation } from "../../engine/game/simulation.ts";
import { diffBlocks, type Difference } from "../../engine/state/diff.ts";
import { invariant, InvariantError, invariants } from "../../engine/state/invariant.ts";
import { PatchError } from "../../engine/views/follower.ts";
import { MalformedError } from "../protocol/bits.ts";
import { MAX_REPORTED_FIELDS } from "../protocol/client_messages.ts";
import type { FramePart } from "../protocol/frame_parts.ts";
import {
  DOWNLOAD_GRACE_MS,
  FRAME_HISTORY_MS,
  MAX_BACKLOG_MS,
  MAX_DOWNLOAD_MS,
  MAX_EXTRA_HISTORY_MS,
} from "../protocol/limits.ts";
import type { Ack, Frames } from "../protocol/server_messages.ts";
import { decodeState } from "../protocol/state_codec.ts";
import { TickRing } from "../protocol/tick_ring.ts";
import { clamp } from "./clamp.ts";
import type { Emitter } from "./emitter.ts";
import { FrameStore } from "./frame_store.ts";
import type { ClientNotices } from "./notices.ts";
import { OwnRunner, type Runner } from "./runner.ts";
import { StateAssembler } from "./state_assembler.ts";
import type { ClientTotals } from "./stats.ts";

/** More missing frames than this are a download, and no passing loss. */
const LONG_GAP_MS = 1000;

/** The world as the server has it: advanced by frames, checked by hashes, replaced by States. */
export class ConfirmedWorld {
  readonly runner: Runner;
  readonly frames: FrameStore;
  /** It outlasts a session, so a download goes on after a rejoin. */
  readonly states = new StateAssembler();
  /** The tick that the client has come to. */
  tick = 0;
  /** The newest tick that the server is known to have sealed. */
  serverTick = 0;
  /** The newest tick on which this world is known to have been the server's; -1 before any State. */
  verifiedTick = -1;
  /** The tick on which it was found to differ, until a State mends that; else 0. */
  mismatchTick = 0;
  readonly #serverHashes: TickRing<number>;
  readonly #totals: ClientTotals;
  readonly #notices: Emitter<ClientNotices>;
  /** The world as it was when its hash first differed, kept to compare with the State. */
  #desynced: OwnRunner | undefined;
  /** Whether the world is so wrong that it can take no frame. */
  #isBroken = false;
  /** How old the last State was when it had come. So long a backlog more is still the quicker way. */
  #downloadTicks = 0;
  /** The server's tick when the first missing frame, or a State, last came. */
  #advancedTick = 0;
  #firstAckMs: number | undefined;
  #listenedMs = 0;

  constructor(runner: Runner, totals: ClientTotals, notices: Emitter<ClientNotices>) {
    const { match } = this.runner = runner;
    this.frames = new FrameStore(match.tickMs);
    this.#serverHashes = new TickRing(MAX_BACKLOG_MS / match.tickMs);
    this.#totals = totals;
    this.#notices = notices;
  }

  get world(): Simulation {
    return this.runner.world;
  }

  /** Whether frames alone cannot bring it up to date. */
  get needsState(): boolean {
    if (this.verifiedTick < 0 || this.#isBroken) return true;
    const { tickMs } = this.runner.match, downloadMs = this.#downloadTicks * tickMs;
    const isStuck = (this.serverTick - this.#advancedTick) * tickMs > MAX_BACKLOG_MS;
    return (isStuck &&
      this.#missingMs > MAX_BACKLOG_MS + Math.min(downloadMs, MAX_EXTRA_HISTORY_MS)) ||
      (this.serverTick - this.tick) * tickMs >= FRAME_HISTORY_MS + downloadMs;
  }

  /** Whether it has a world, and a long run of the frames after it is still to come. */
  get isFetching(): boolean {
    return !this.needsState && this.#missingMs > LONG_GAP_MS;
  }

  get #missingMs(): number {
    return (this.serverTick - this.frames.completeTo) * this.runner.match.tickMs;
  }

  addFrames(message: Frames | FramePart): void {
    const { completeTo } = this.frames;
    if (message.type === "frames") this.frames.add(message);
    else this.frames.addPart(message);
    if (this.frames.completeTo > completeTo) this.#advancedTick = this.serverTick;
  }

  acknowledge({ serverTickProcessed, serverStateHash }: Ack, nowMs: number): void {
    this.#listenedMs = nowMs - (this.#firstAckMs ??= nowMs);
    this.serverTick = Math.max(this.serverTick, serverTickProcessed);
    this.#serverHashes.set(serverTickProcessed, serverStateHash);
    if (!this.runner.isShared && this.world.tick !== this.tick) this.#markBroken();
    // A State is of use only with all the frames after it.
    const arrivingTicks = this.#ageOf(this.states.tick ?? this.serverTick);
    this.frames.extendBy(Math.max(this.#downloadTicks, arrivingTicks));
  }

  /** Takes the next frame; false if it is missing, or the world cannot take it. */
  step(): boolean {
    const bytes = this.frames.get(this.tick + 1);
    if (!bytes || this.#isBroken) return false;
    this.tick++;
    if (invariants.enabled) {
      invariant(
        this.tick <= this.frames.completeTo,
        "frames are taken in order, with none missing",
      );
    }
    try {
      this.#isBroken = !this.runner.advance(this.tick, bytes);
    } catch (error) {
      if (error instanceof InvariantError) throw error;
      // The server sends only frames that its own world has taken, so this one must be wrong.
      this.#markBroken();
      const isFromGame = !(error instanceof MalformedError || error instanceof PatchError);
      if (isFromGame) this.#notices.emit("fault", { error, tick: this.tick });
      return false;
    }
    if (!this.#isBroken) this.#checkHash();
    return !this.#isBroken;
  }

  /** Replaces the world by a State, if that is sound. `scratch` is spoiled if it is not. */
  replace(tick: number, bytes: Uint8Array, scratch: Simulation): boolean {
    try {
      decodeState(bytes, scratch);
    } catch (error) {
      if (error instanceof MalformedError) return false;
      throw error;
    }
    if (scratch.tick !== tick) return false;
    this.runner.replace(scratch);
    if (invariants.enabled) {
      invariant(tick > this.verifiedTick, "a State is newer than what has been verified");
      invariant(this.world.hash() === scratch.hash(), "a restored world equals its State");
    }
    this.tick = tick;
    this.verifiedTick = tick;
    this.#isBroken = false;
    this.serverTick = Math.max(this.serverTick, tick);
    this.#advancedTick = this.serverTick;
    this.#downloadTicks = this.#ageOf(tick);
    this.frames.continueFrom(tick);
    if (this.#desynced) this.#reportRepair(this.#desynced);
    return true;
  }

  /** In ticks. It sizes the store, so it follows the time that has passed, and not a mere claim. */
  #ageOf(tick: number): number {
    const mostMs = Math.min(
      this.#listenedMs + FRAME_HISTORY_MS,
      MAX_DOWNLOAD_MS + DOWNLOAD_GRACE_MS,
    );
    return clamp(this.serverTick - tick, 0, mostMs / this.runner.match.tickMs);
  }

  /** Compares with the server's hash, if an Ack brought one for this tick. */
  #checkHash(): void {
    const expected = this.#serverHashes.get(this.tick);
    if (expected === undefined || this.#desynced) return;
    this.#totals.hashChecks++;
    if (this.runner.hash(this.tick) === expected) this.verifiedTick = this.tick;
    else this.#reportDesync();
  }

  #markBroken(): void {
    this.#isBroken = true;
    if (!this.#desynced) this.#reportDesync();
  }

  #reportDesync(): void {
    this.#desynced = new OwnRunner(this.runner.match);
    this.#desynced.replace(this.world);
    this.mismatchTick = Math.max(this.tick, 1);
    this.#totals.desyncs++;
    this.#notices.emit("desync", { tick: this.mismatchTick });
  }

  #reportRepair(desynced: OwnRunner): void {
    const notice = { tick: this.mismatchTick, differences: this.#differencesOf(desynced) };
    this.#desynced = undefined;
    this.mismatchTick = 0;
    this.#notices.emit("repair", notice);
  }

  /** Where `desynced` differs from the world, if frames can bring it to the same tick. */
  #differencesOf(runner: OwnRunner): Difference[] {
    const { world, frames } = this, desynced = runner.world;
    try {
      while (desynced.tick < world.tick) {
        const bytes = frames.get(desynced.tick + 1);
        if (!bytes) return [];
        runner.advance(desynced.tick + 1, bytes);
      }
    } catch {
      return [];
    }
    if (desynced.tick !== world.tick) return [];
    return diffBlocks(desynced.block, world.block, MAX_REPORTED_FIELDS);
  }
}
