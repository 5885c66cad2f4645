import type { FrameData } from "../../engine/game/frame.ts";
import type { Match } from "../../engine/game/match.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { diffBlocks, type Difference } from "../../engine/state/diff.ts";
import { invariant, InvariantError, invariants } from "../../engine/state/invariant.ts";
import { MalformedError } from "../protocol/bits.ts";
import { MAX_REPORTED_FIELDS } from "../protocol/client_messages.ts";
import { decodeFrame } from "../protocol/frame_codec.ts";
import { FRAME_HISTORY_MS, MAX_BACKLOG_MS } from "../protocol/limits.ts";
import type { Ack } from "../protocol/server_messages.ts";
import { decodeState } from "../protocol/state_codec.ts";
import { TickRing } from "../protocol/tick_ring.ts";
import type { Emitter } from "./emitter.ts";
import { FrameStore } from "./frame_store.ts";
import type { ClientNotices } from "./notices.ts";
import type { ClientTotals } from "./stats.ts";

/** The world as the server has it: advanced by frames, checked by hashes, replaced by States. */
export class ConfirmedWorld {
  readonly world: Simulation;
  readonly frames: FrameStore;
  /** The frame that the world took last. */
  readonly frame: FrameData;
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
  #desynced: Simulation | undefined;
  /** The tick that the world should be on. */
  #tick = 0;
  /** Whether the world is so wrong that it can take no frame. */
  #isBroken = false;

  constructor(match: Match, totals: ClientTotals, notices: Emitter<ClientNotices>) {
    this.world = match.createWorld();
    this.frames = new FrameStore(match.tickMs);
    this.frame = match.rules.createFrame();
    this.#serverHashes = new TickRing(MAX_BACKLOG_MS / match.tickMs);
    this.#totals = totals;
    this.#notices = notices;
  }

  /** Whether frames alone cannot bring it up to date. */
  get needsState(): boolean {
    const { tickMs } = this.world.match;
    return this.verifiedTick < 0 || this.#isBroken ||
      (this.serverTick - this.frames.completeTo) * tickMs > MAX_BACKLOG_MS ||
      (this.serverTick - this.world.tick) * tickMs >= FRAME_HISTORY_MS;
  }

  acknowledge({ serverTickProcessed, serverStateHash }: Ack): void {
    this.serverTick = Math.max(this.serverTick, serverTickProcessed);
    this.#serverHashes.set(serverTickProcessed, serverStateHash);
    if (this.world.tick !== this.#tick) this.#markBroken();
  }

  /** Takes the next frame; false if it is missing, or the world cannot take it. */
  step(): boolean {
    const { world } = this, bytes = this.frames.get(this.#tick + 1);
    if (!bytes || this.#isBroken) return false;
    this.#tick++;
    if (invariants.enabled) {
      invariant(
        this.#tick <= this.frames.completeTo,
        "frames are taken in order, with none missing",
      );
    }
    try {
      this.#advance(world, bytes);
    } catch (error) {
      if (error instanceof InvariantError) throw error;
      // The server sends only frames that its own world has taken, so this one must be wrong.
      this.#markBroken();
      const isFromGame = !(error instanceof MalformedError);
      if (isFromGame) this.#notices.emit("fault", { error, tick: this.#tick });
      return false;
    }
    this.#checkHash();
    return true;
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
    this.world.copyFrom(scratch);
    if (invariants.enabled) {
      invariant(tick > this.verifiedTick, "a State is newer than what has been verified");
      invariant(this.world.hash() === scratch.hash(), "a restored world equals its State");
    }
    this.#tick = tick;
    this.verifiedTick = tick;
    this.serverTick = Math.max(this.serverTick, tick);
    this.frames.continueFrom(tick);
    if (this.#desynced) this.#reportRepair(this.#desynced);
    return true;
  }

  /** Compares with the server's hash, if an Ack brought one for this tick. */
  #checkHash(): void {
    const expected = this.#serverHashes.get(this.#tick);
    if (expected === undefined || this.#desynced) return;
    this.#totals.hashChecks++;
    if (this.world.hash() === expected) this.verifiedTick = this.#tick;
    else this.#reportDesync();
  }

  #markBroken(): void {
    this.#isBroken = true;
    if (!this.#desynced) this.#reportDesync();
  }

  #reportDesync(): void {
    this.#desynced = this.world.match.createWorld();
    this.#desynced.copyFrom(this.world);
    this.mismatchTick = Math.max(this.#tick, 1);
    this.#totals.desyncs++;
    this.#notices.emit("desync", { tick: this.mismatchTick });
  }

  #reportRepair(desynced: Simulation): void {
    const notice = { tick: this.mismatchTick, differences: this.#differencesOf(desynced) };
    this.#desynced = undefined;
    this.mismatchTick = 0;
    this.#isBroken = false;
    this.#notices.emit("repair", notice);
  }

  /** Where `desynced` differs from the world, if frames can bring it to the same tick. */
  #differencesOf(desynced: Simulation): Difference[] {
    const { world, frames } = this;
    try {
      while (desynced.tick < world.tick) {
        const bytes = frames.get(desynced.tick + 1);
        if (!bytes) return [];
        this.#advance(desynced, bytes);
      }
    } catch {
      return [];
    }
    if (desynced.tick !== world.tick) return [];
    return diffBlocks(desynced.block, world.block, MAX_REPORTED_FIELDS);
  }

  #advance(world: Simulation, bytes: Uint8Array): void {
    decodeFrame(bytes, world, this.frame);
    world.advance(this.frame);
  }
}
