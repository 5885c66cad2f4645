import type { FrameData } from "../../../engine/game/frame.ts";
import { Savepoint } from "../../../engine/game/savepoint.ts";
import type { Simulation } from "../../../engine/game/simulation.ts";
import { decodeFrame } from "../../protocol/frame_codec.ts";
import { TickRing } from "../../protocol/tick_ring.ts";

/** A copy of the truth that takes each frame a fixed number of ticks later. */
export class LateWorld {
  readonly world: Simulation;
  readonly delayTicks: number;
  readonly #frames: TickRing<Uint8Array>;
  readonly #frame: FrameData;
  readonly #savepoint: Savepoint;
  /** The truth's tick, as of the last commit. */
  #trueTick: number;
  /** Whether a step has been begun since then, so that another is a second attempt. */
  #isStepping = false;

  constructor(truth: Simulation, delaySeconds: number) {
    this.world = truth.match.createWorld();
    this.world.copyFrom(truth);
    this.delayTicks = Math.max(Math.ceil(delaySeconds * truth.tickRate), 1);
    this.#frames = new TickRing(this.delayTicks + 1);
    this.#frame = truth.match.rules.createFrame();
    this.#savepoint = new Savepoint(this.world);
    this.#savepoint.save();
    this.#trueTick = truth.tick;
  }

  /** The tick that may be shown by now. At first that is before the world's, which then waits. */
  get dueTick(): number {
    return Math.max(this.#trueTick - this.delayTicks, 0);
  }

  /** Takes the frame that falls due with the truth's next, if any. It may be cut off, and redone. */
  step(): FrameData | undefined {
    if (this.#isStepping) this.#savepoint.restore();
    const { world } = this, bytes = this.#frames.get(this.#trueTick + 1 - this.delayTicks);
    if (!bytes) return undefined;
    this.#isStepping = true;
    decodeFrame(bytes, world, this.#frame);
    world.advance(this.#frame);
    return this.#frame;
  }

  /** The truth has taken this frame for good. */
  commit(frame: Uint8Array): void {
    this.#frames.set(++this.#trueTick, frame);
    if (this.#isStepping) this.#savepoint.save();
    this.#isStepping = false;
  }
}
