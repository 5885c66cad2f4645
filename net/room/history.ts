import { FrameRing } from "../protocol/frame_ring.ts";
import { MAX_EXTRA_HISTORY_MS } from "../protocol/limits.ts";
import { MAX_FRAMES_PER_MESSAGE } from "../protocol/server_messages.ts";
import { HintBoard } from "./hint_board.ts";
import type { RoomWorld } from "./room_world.ts";
import { StateShelf } from "./state_shelf.ts";

/** A Frames message's type, first tick and count, at most. */
const FRAMES_HEADER_BYTES = 7;

/** What a room has to send, coded once for all its clients: recent frames, hints, and its world. */
export class History {
  readonly world: RoomWorld;
  /** The hash of the world. */
  hash: number;
  readonly states: StateShelf;
  readonly hints: HintBoard | undefined;
  readonly #frames: FrameRing;
  /** The longest that a State has been on its way. Clients count on that many more frames. */
  #extraTicks = 0;

  constructor(world: RoomWorld) {
    this.world = world;
    this.hash = world.hash();
    this.states = new StateShelf(world);
    if (world.hasHints) this.hints = new HintBoard(world);
    this.#frames = new FrameRing(world.tickMs);
  }

  /** Records the frame that the world has just taken. */
  add(frame: Uint8Array): void {
    const { world, states } = this;
    const ageTicks = Math.min(world.tick - states.oldestTick, MAX_EXTRA_HISTORY_MS / world.tickMs);
    if (ageTicks > this.#extraTicks) this.#frames.extendBy(this.#extraTicks = ageTicks);
    this.#frames.set(world.tick, frame);
    this.hash = world.hash();
    states.advance();
    this.hints?.sweep();
  }

  /** Whether the frame of `tick` is still held. */
  has(tick: number): boolean {
    return this.#frames.get(tick) !== undefined;
  }

  /** As many frames as fit a message of `bytes`, from tick `from` toward tick `to`, either way. */
  frames(from: number, to: number, bytes: number): Uint8Array[] {
    const frames: Uint8Array[] = [], step = to < from ? -1 : 1;
    bytes -= FRAMES_HEADER_BYTES;
    for (
      let tick = from;
      tick !== to + step && frames.length < MAX_FRAMES_PER_MESSAGE;
      tick += step
    ) {
      const frame = this.#frames.get(tick);
      if (!frame || (bytes -= frame.length + (frame.length < 128 ? 1 : 2)) < 0) break;
      frames.push(frame);
    }
    return step < 0 ? frames.reverse() : frames;
  }
}
