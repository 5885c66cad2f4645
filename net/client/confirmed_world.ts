import type { FrameData } from "../../engine/game/frame.ts";
import type { Match } from "../../engine/game/match.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { diffBlocks, type Difference } from "../../engine/state/diff.ts";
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
  readonly #hashes: TickRing<number>;
  readonly #totals: ClientTotals;
  readonly #notices: Emitter<ClientNotices>;
  /** The world as it was when its hash first differed, kept to compare with the State. */
  #suspect: Simulation | undefined;
  /** The tick that the world should be on. */
  #tick = 0;
  /** Whether the world is so wrong that it can take no frame. */
  #isBroken = false;

  constructor(match: Match, totals: ClientTotals, notices: Emitter<ClientNotices>) {
    this.world = match.createWorld();
    this.frames = new FrameStore(match.tickMs);
    this.frame = match.rules.createFrame();
    this.#hashes = new TickRing(MAX_BACKLOG_MS / match.tickMs);
    this.#totals = totals;
    this.#notices = notices;
  }

  /** Whether frames alone cannot bring it up to date. */
  get isStranded(): boolean {
    const { tickMs } = this.world.match;
    return this.verifiedTick < 0 || this.#isBroken ||
      (this.serverTick - this.frames.completeTo) * tickMs > MAX_BACKLOG_MS ||
      (this.serverTick - this.world.tick) * tickMs >= FRAME_HISTORY_MS;
  }

  acknowledge({ serverTickProcessed, serverStateHash }: Ack): void {
    this.serverTick = Math.max(this.serverTick, serverTickProcessed);
    this.#hashes.set(serverTickProcessed, serverStateHash);
    if (this.world.tick !== this.#tick) this.#break();
  }

  /** Takes the next frame; false if it is missing, or the world cannot take it. */
  step(): boolean {
    const { world } = this, bytes = this.frames.get(this.#tick + 1);
    if (!bytes || this.#isBroken) return false;
    try {
      this.#tick++;
      this.#advance(world, bytes);
    } catch (error) {
      // The server sends only frames that its own world has taken, so this one must be wrong.
      this.#break();
      const isGames = !(error instanceof MalformedError);
      if (isGames) this.#notices.emit("fault", { error, tick: this.#tick });
      return false;
    }
    const expected = this.#hashes.get(this.#tick);
    if (expected === undefined || this.#suspect) return true;
    this.#totals.hashChecks++;
    if (world.hash() === expected) this.verifiedTick = this.#tick;
    else this.#accuse();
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
    this.verifiedTick = this.#tick = tick;
    this.serverTick = Math.max(this.serverTick, tick);
    this.frames.continueFrom(tick);
    if (this.#suspect) this.#compare(this.#suspect);
    return true;
  }

  #break(): void {
    this.#isBroken = true;
    if (!this.#suspect) this.#accuse();
  }

  #accuse(): void {
    this.#suspect = this.world.match.createWorld();
    this.#suspect.copyFrom(this.world);
    this.mismatchTick = Math.max(this.#tick, 1);
    this.#totals.desyncs++;
    this.#notices.emit("desync", { tick: this.mismatchTick });
  }

  #compare(suspect: Simulation): void {
    const notice = { tick: this.mismatchTick, differences: this.#differencesOf(suspect) };
    this.#suspect = undefined;
    this.mismatchTick = 0;
    this.#isBroken = false;
    this.#notices.emit("repair", notice);
  }

  /** Where `suspect` differs from the world, if frames can bring it to the same tick. */
  #differencesOf(suspect: Simulation): Difference[] {
    const { world, frames } = this;
    try {
      for (let bytes; suspect.tick < world.tick && (bytes = frames.get(suspect.tick + 1));) {
        this.#advance(suspect, bytes);
      }
    } catch {
      return [];
    }
    if (suspect.tick !== world.tick) return [];
    return diffBlocks(suspect.block, world.block, MAX_REPORTED_FIELDS);
  }

  #advance(world: Simulation, bytes: Uint8Array): void {
    decodeFrame(bytes, world, this.frame);
    world.advance(this.frame);
  }
}
