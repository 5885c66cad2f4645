import { FRAME_HISTORY_MS } from "../protocol/limits.ts";
import { MAX_FRAMES_PER_MESSAGE } from "../protocol/server_messages.ts";
import { TickRing } from "../protocol/tick_ring.ts";
import type { RoomWorld } from "./room_world.ts";

/** A world, coded. */
export interface CodedState {
  readonly tick: number;
  readonly bytes: Uint8Array;
}

/** A Frames message's type, first tick and count, at most. */
const FRAMES_HEADER_BYTES = 7;

/** What a room has to send, coded once for all its clients: recent frames, and its world. */
export class History {
  readonly world: RoomWorld;
  /** The hash of the world. */
  hash: number;
  readonly #frames: TickRing<Uint8Array>;
  #state: CodedState | undefined;

  constructor(world: RoomWorld) {
    this.world = world;
    this.hash = world.hash();
    this.#frames = new TickRing(FRAME_HISTORY_MS / world.tickMs);
  }

  /** Records the frame that the world has just taken. */
  add(frame: Uint8Array): void {
    this.#frames.set(this.world.tick, frame);
    this.hash = this.world.hash();
    this.#state = undefined;
  }

  /** The world as it is now. */
  state(): CodedState {
    return this.#state ??= { tick: this.world.tick, bytes: this.world.snapshot() };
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
