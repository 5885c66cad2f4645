import type { FrameData } from "../../engine/game/frame.ts";
import type { Match } from "../../engine/game/match.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { ViewFollower } from "../../engine/views/follower.ts";
import { decodeFrame } from "../protocol/frame_codec.ts";
import { decodeViewFrame } from "../protocol/view_frame.ts";

/** Runs the game for a confirmed world. Each `tick` is the one that its client has come to. */
export interface Runner {
  readonly match: Match;
  readonly world: Simulation;
  /** The frame that the world took last. */
  readonly frame: FrameData;
  /** Whether a patch then changed it, so that no prediction of that tick can have been right. */
  readonly isPatched?: boolean;
  /** Whether other clients have the same world, so that it may be ahead of this one, and change. */
  readonly isShared: boolean;
  /** Takes the frame of `tick`; false if only a State will do. Throws if the world cannot take it. */
  advance(tick: number, bytes: Uint8Array): boolean;
  hash(tick: number): number;
  /** For how many ticks in a row a seat's input has been missed; at least 1 if it was on `tick`. */
  missedTicks(tick: number, seat: number): number;
  replace(state: Simulation): void;
}

/** A world of the client's own. */
export class OwnRunner implements Runner {
  readonly match: Match;
  readonly world: Simulation;
  readonly frame: FrameData;
  readonly isShared = false;
  isPatched = false;
  /** Set in a game with views. */
  readonly #follower: ViewFollower | undefined;

  constructor(match: Match) {
    this.match = match;
    this.world = match.createWorld();
    this.frame = match.rules.createFrame();
    this.#follower = match.rules.views && new ViewFollower(this.world);
  }

  advance(_tick: number, bytes: Uint8Array): boolean {
    const { world, frame } = this, viewed = this.#follower && decodeViewFrame(bytes);
    decodeFrame(viewed?.frame ?? bytes, world, frame);
    if (viewed) this.#follower!.advance(frame, viewed.patch);
    else world.advance(frame);
    this.isPatched = !!viewed?.patch.length;
    return true;
  }

  hash(): number {
    return this.world.hash();
  }

  missedTicks(_tick: number, seat: number): number {
    return this.world.players.at(seat)?.missedTicks ?? 0;
  }

  replace(state: Simulation): void {
    this.world.copyFrom(state);
    // A State does not say so.
    if (this.#follower) this.world.isPartial = true;
  }
}
