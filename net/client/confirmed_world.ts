import type { FrameData } from "../../engine/game/frame.ts";
import type { Match } from "../../engine/game/match.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { diffBlocks } from "../../engine/state/diff.ts";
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
  readonly #hashes: TickRing<number>;
  readonly #totals: ClientTotals;
  readonly #notices: Emitter<ClientNotices>;
  /** The world as it was when its hash first differed, kept to compare with the State. */
  #suspect: Simulation | undefined;

  constructor(match: Match, totals: ClientTotals, notices: Emitter<ClientNotices>) {
    this.world = match.createWorld();
    this.frames = new FrameStore(match.tickMs);
    this.frame = match.rules.createFrame();
    this.#hashes = new TickRing(MAX_BACKLOG_MS / match.tickMs);
    this.#totals = totals;
    this.#notices = notices;
  }

  /** The tick on which the hash differed, until a State mends that; else 0. */
  get mismatchTick(): number {
    return this.#suspect?.tick ?? 0;
  }

  /** Whether frames alone cannot bring it up to date. */
  get isStranded(): boolean {
    const { tickMs } = this.world.match;
    return this.verifiedTick < 0 ||
      (this.serverTick - this.frames.completeTo) * tickMs > MAX_BACKLOG_MS ||
      (this.serverTick - this.world.tick) * tickMs >= FRAME_HISTORY_MS;
  }

  acknowledge({ serverTickProcessed, serverStateHash }: Ack): void {
    this.serverTick = Math.max(this.serverTick, serverTickProcessed);
    this.#hashes.set(serverTickProcessed, serverStateHash);
  }

  /** Takes the next frame; false if it is missing. */
  step(): boolean {
    const { world } = this;
    if (!this.#advance(world)) return false;
    const expected = this.#hashes.get(world.tick);
    if (expected === undefined || this.#suspect) return true;
    this.#totals.hashChecks++;
    if (world.hash() === expected) this.verifiedTick = world.tick;
    else {
      this.#suspect = world.match.createWorld();
      this.#suspect.copyFrom(world);
      this.#totals.desyncs++;
      this.#notices.emit("desync", { tick: world.tick });
    }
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
    this.verifiedTick = tick;
    this.serverTick = Math.max(this.serverTick, tick);
    this.frames.continueFrom(tick);
    if (this.#suspect) this.#compare(this.#suspect);
    return true;
  }

  #compare(suspect: Simulation): void {
    const tick = suspect.tick, { world } = this;
    this.#suspect = undefined;
    while (suspect.tick < world.tick && this.#advance(suspect));
    const comparable = suspect.tick === world.tick;
    const differences = comparable
      ? diffBlocks(suspect.block, world.block, MAX_REPORTED_FIELDS)
      : [];
    this.#notices.emit("repair", { tick, differences });
  }

  #advance(world: Simulation): boolean {
    const bytes = this.frames.get(world.tick + 1);
    if (!bytes) return false;
    decodeFrame(bytes, world, this.frame);
    world.advance(this.frame);
    return true;
  }
}
